package replay

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/report"
)

var update = flag.Bool("update", false, "write the golden files anew")

// unreadable matches JSON, a whole commit, a path into a status, and a line that is too long.
var unreadable = regexp.MustCompile(`\{\\?"\w+\\?":|[0-9a-f]{40}|\bstatus\.\w+|(?m)^.{301,}$`)

// TestGolden keeps what a user reads for each recording, so that a change of wording shows in a diff.
func TestGolden(t *testing.T) {
	for name, ways := range outcomes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var out, messages strings.Builder
			for _, by := range []string{byRevision, byImage} {
				if want, ok := ways[by]; ok {
					s := load(t, name)
					s.log = report.NewLog(&out, nil, false)
					fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("$ kubewait %s --expect-%s=… %s", s.pushed["target"], by, want.flags)))
					got, _ := s.wait(t, by, 0, "--timeout=100s", want.flags)
					s.log.Sanitiser().Status(&got)
					s.log.Verdict(&got, "")
					if found := unreadable.FindString(out.String()); found != "" {
						t.Errorf("the log has %q", found)
					}
					fmt.Fprintf(&messages, "message=%s\n", got.Message)
					fmt.Fprintln(&out)
				}
			}
			text, path := out.String()+messages.String(), filepath.Join("golden", name+".txt")
			if *update {
				if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if kept, _ := os.ReadFile(path); string(kept) != text {
				t.Errorf("the output differs from %s; read the diff after `make golden`:\n%s", path, text)
			}
		})
	}
}

func TestReleaseThatIsBeingReplacedGetsNoTick(t *testing.T) {
	got, _ := load(t, "helmrelease-under-root").wait(t, byRevision, 0, "--timeout=5s")
	release := got.Objects[0].Children[0]
	if release.Label != "helmrelease/shop" || release.Step.State != "pending" {
		t.Errorf("%s has the step %+v", release.Label, release.Step)
	}
}
