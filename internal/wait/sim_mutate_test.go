package wait_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestSimulationCatchesBrokenGates(t *testing.T) {
	if !*mutate {
		t.Skip("it compiles the engine once for each gate; run `make mutate`")
	}
	for _, m := range []struct{ gate, file, old, new, finding string }{
		{"generation", "../condition/subject.go", "if s.IgnoreGeneration || !observed.Behind", "if true || !observed.Behind", "false green"},
		{"sync", "own.go", "return m.stream.Loaded() && m.stream.Round >= m.trustedFrom", "return true", "false green"},
		{"confirmation", "confirm.go", "case c == nil && r.justRead(outcome, streams):", "case true:", "false green"},
		{"reread", "reread.go", "left <= 0 && !s.IsRefreshing()", "false", "late"},
		{"serving", "gate.go", "r.conditionsHold() && r.changeIsServing()", "r.conditionsHold()", "false green"},
		{"applied", "../change/stage.go", "p.Stage == Applied && met:", "p.Stage >= Applied:", "false green"},
		{"inheritance", "../track/origin.go", " || isFedFrom(s, origin.Place):", " || in.From.IsUpstream() && isFedFrom(s, origin.Place):", "false green"},
		{"upstream", "../track/upstream.go", "return origin.Place != change.Place{}", "return origin.Where == Above", "false green"},
		{"blame-phase", "../change/blame.go", "case a.Phase == Outstanding:", "case false:", "false red"},
		{"blame-revision", "../change/blame.go", "yoursOrEarlier(a.Wanted.Is(&f.Version))", "Yours", "not the change's"},
		{"blame-arrival", "../change/blame.go", "return yoursIf(f.GaveUp || !f.At.Before(a.Began))", "return Unknown", "missed fault"},
		{"revision", "../workload/pods.go", "rs == current)", "rs == current || true)", "another revision"},
	} {
		t.Run(m.gate, func(t *testing.T) {
			path, _ := filepath.Abs(m.file)
			source, err := os.ReadFile(path)
			if err != nil || !strings.Contains(string(source), m.old) {
				t.Fatalf("%s no longer has %q: %v", m.file, m.old, err)
			}
			broken, overlay := filepath.Join(t.TempDir(), "broken.go"), filepath.Join(t.TempDir(), "overlay.json")
			replace, _ := json.Marshal(map[string]map[string]string{"Replace": {path: broken}})
			for name, data := range map[string]string{broken: strings.Replace(string(source), m.old, m.new, 1), overlay: string(replace)} {
				if err := os.WriteFile(name, []byte(data), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			out, err := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-run", "TestSimulation$", ".", "-histories=6000").CombinedOutput()
			if err == nil || !strings.Contains(string(out), m.finding) {
				t.Fatalf("the simulation did not find %q:\n%s", m.finding, out)
			}
			_, tally, _ := strings.Cut(string(out), " histories, ")
			tally, _, _ = strings.Cut(tally, ":")
			t.Log(tally)
		})
	}
}
