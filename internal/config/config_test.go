package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/wait"
)

func plan(t *testing.T, environment map[string]string, args ...string) (wait.Plan, error) {
	c, err := Load(args, environment)
	if err != nil {
		return wait.Plan{}, err
	}
	p, _, err := c.Plan(t.Context(), strings.NewReader("pod/piped"))
	return p, err
}

func describe(targets []wait.Target) string {
	var list []string
	for _, t := range targets {
		list = append(list, t.Kind.Kind+"/"+t.Name)
	}
	return strings.Join(list, " ")
}

func TestSpellingsStrongestFirst(t *testing.T) {
	environment := map[string]string{"KUBEWAIT_MAX_RESTARTS": " 1\r\n", "INPUT_MAX_RESTARTS": " ", "KUBEWAIT_TIMOUT": "secret", "timeout": "1s"}
	for _, step := range []struct {
		variable, flag string
		want           Limit
	}{{"", "--max-restarts=", 1}, {"INPUT_MAX_RESTARTS", "-q", 2}, {"", "--max-restarts=-1", -1}} {
		environment[step.variable] = "2"
		c, err := Load([]string{step.flag}, environment)
		if err != nil || c.MaxRestarts != step.want || c.Timeout != Deadline(5*time.Minute) {
			t.Errorf("%+v: got %+v, %v", step, c.Entry, err)
		}
		if want := "KUBEWAIT_TIMOUT is not an input, and is ignored; the nearest is KUBEWAIT_TIMEOUT"; !slices.Equal(c.Warnings, []string{want}) {
			t.Errorf("the warnings are %q", c.Warnings)
		}
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, "1.5": 1500 * time.Millisecond, "1H 30m": 90 * time.Minute, "-1s": 168 * time.Hour} {
		if p, err := plan(t, nil, "pod/a", "--timeout", text); err != nil || p.Timeout() != want {
			t.Errorf("%s: got %s, %v", text, p.Timeout(), err)
		}
	}
	for args, want := range map[string]bool{
		"": true, "--for=condition=available": true, "--for=condition=Ready=false": false, "--for=delete": false, "--for-any=condition=Complete": true,
		"--fail-fast=OFF": false, "--for=create --fail-fast": true,
	} {
		if p, err := plan(t, nil, strings.Fields("pod/a "+args)...); err != nil || p.Waits[0].FailFast != want {
			t.Errorf("%s: fail-fast should be %t: %v", args, want, err)
		}
	}
	p, err := plan(t, map[string]string{"INPUT_SELECTOR": "tier in (a,b)\r\n\r\napp=web\n", "INPUT_TARGETS": "pods"}, "--for=cel=true &&\ntrue")
	if err != nil || p.Waits[0].Selector.String() != "app=web,tier in (a,b)" || len(p.Waits[0].For) != 1 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestTargets(t *testing.T) {
	for text, want := range map[string]string{
		"deploy/a job/b": "deploy/a job/b", "deploy a b": "deploy/a deploy/b", "deploy/a, deploy/b,": "deploy/a deploy/b", "deploy,sts": "deploy/ sts/",
		"deploy , sts web": "deploy/web sts/web", "- deploy/a\n- job b": "deploy/a job/b", "Deploy/Web role/Admin:X": "Deploy/web role/Admin:X",
	} {
		if p, err := plan(t, map[string]string{"KUBEWAIT_TARGETS": text}, "--all"); err != nil || describe(p.Waits[0].Targets) != want {
			t.Errorf("%q: got %+v, %v", text, p, err)
		}
	}
}

const ansible = `- type: pods
  selector: [app=my-app, "tier in (a,b)"]
  for: condition=Ready
  timeout: 60s
- &paused
  targets: deploy/web
  for: {type: Progressing, status: yes, reason: DeploymentPaused}
  Max_Restarts: 1
- {<<: *paused, targets: [ds/a, ds/b], for: delete, namespace: other, timeout: 1h}
- manifests: "-"
`

func TestWaits(t *testing.T) {
	for _, text := range []string{ansible, "\uFEFF# waits\r\n---\r\n" + strings.ReplaceAll(ansible, "\n", "  \r\n") + "-\n---\n", "  " + strings.ReplaceAll(ansible, "\n", "\n  ")} {
		p, err := plan(t, map[string]string{"INPUT_WAITS": text}, "cm", "-l", "top=level", "--for=create", "-n", "shop", "--max-restarts=7")
		var got []string
		for _, w := range p.Waits {
			got = append(got, fmt.Sprint(describe(w.Targets), "|", w.Namespace, "|", w.Selector, "|", w.Timeout, "|", w.MaxRestarts, "|", w.Deletes()))
		}
		want := []string{
			"cm/|shop|top=level|5m0s|7|false", "pods/|shop|app=my-app,tier in (a,b)|1m0s|7|false", "deploy/web|shop||5m0s|1|false",
			"ds/a ds/b|other||5m0s|1|true", "pod/piped|shop||5m0s|7|false",
		}
		if err != nil || !slices.Equal(got, want) || fmt.Sprint(p.Waits[2].For) != "[Progressing=True with reason DeploymentPaused]" {
			t.Errorf("%q:\ngot %q, %v", text, got, err)
		}
	}
}

func TestBadInput(t *testing.T) {
	for args, want := range map[string]string{
		"":                               "nothing to wait for",
		"pod/a|--timout=1":               "unknown flag --timout; the nearest is --timeout",
		"pod/a|--timeout":                "needs an argument",
		"pod/a|--timeout=soon":           `timeout: "soon": use a duration such as 90s`,
		"pod/a|--error-grace=-1":         "error-grace",
		"pod/a|--all=maybe":              `all: "maybe": use true or false`,
		"pod/a|--quorum=101%":            "percentage up to 100",
		"pod/a|--log-lines=99999":        "limit of 5000",
		"pod/a|-n|a_b":                   "cannot be a namespace",
		"pods":                           "add a selector",
		"pod/a|b":                        `"b", which is not kind/name`,
		"pod/a/b":                        "cannot be a name",
		"pod/web-*":                      "use a selector",
		"pod/..":                         "cannot be a name",
		"pod/a|-l|a=b":                   "cannot be combined with names",
		"pod/a|-A":                       "across namespaces",
		"pods|-l|a in (":                 `selector: "a in ("`,
		"pods|--field-selector=phase":    "status.phase=Running",
		"pod/a|--for=unschedulable":      "only for fail-on",
		"pod/a|--for=delete|--for=ready": "never holds together",
		"job/a|--for=condition=complete|--for=condition=Failed": "for-any",
		"-f|nowhere.yaml":                       `"nowhere.yaml": no such file`,
		"--local|-f|-":                          "local needs the whole object",
		"--local|pod/a":                         "takes no targets",
		"--for=create|--waits=- targets: pod/a": "do not inherit",
		"--waits=- targets: pod/a\n  timout: 1": `line 2: unknown key "timout"; the nearest is "timeout"`,
		"--waits=- targets: pod/a\n\n  for: x":  `line 3: for: "x" is not a condition`,
		"--waits=- type: pod/a\n  targets: b":   "line 2: targets is given twice",
		"--waits=- {targets: a/b, token: x}":    `unknown key "token"`,
		"--waits=- pod/a":                       "line 1: an entry is a map",
		"--waits=- {for: {status: True}}":       "no type",
		"--waits=- &a {<<: *a}":                 "an entry is a map",
		"--waits=[":                             "write a list",
	} {
		if _, err := plan(t, nil, strings.Split(args, "|")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", args, want, err)
		}
	}
}

func TestReportPathsSurviveBadInput(t *testing.T) {
	c, err := Load([]string{"--nope", "--timeout=soon", "--status-file=a", "--junit-file", "b"}, nil)
	if err == nil || c.StatusFile != "a" || c.JUnitFile != "b" {
		t.Errorf("got %+v, %v", c.Inputs, err)
	}
}

func FuzzTargets(f *testing.F) {
	for _, seed := range []string{"deploy/a job/b", "deploy,sts a, b", "- Widgets.v1.example.com", "role/a:B"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		targets, err := parseTargets(line)
		if err == nil && len(targets) == 0 {
			t.Error("no target and no error")
		}
		for _, target := range targets {
			if strings.ContainsAny(target.Kind.Kind+target.Name, "/%, \n") || target.Name == ".." {
				t.Errorf("%+v could change a request's path", target)
			}
			if target.Name == "" {
				continue
			}
			if again, err := parseTargets(describe([]wait.Target{target})); err != nil || len(again) != 1 || !reflect.DeepEqual(again[0], target) {
				t.Errorf("%+v reads back as %+v, %v", target, again, err)
			}
		}
	})
}

func FuzzWaits(f *testing.F) {
	f.Add(ansible)
	f.Add("targets: a/b\nselector: {a: b}\nfail-on: [{type: A}, log=x]\n---\n[]")
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parseWaits(text, values{"timeout": "1m"})
		if err != nil && !strings.HasPrefix(err.Error(), "waits") {
			t.Errorf("the error does not name the input: %v", err)
		}
		for _, e := range entries {
			if w, err := (&Config{}).compile(&e.Entry); err == nil && len(w.For)+len(w.ForAny) == 0 {
				t.Errorf("%+v would pass with no condition", e)
			}
		}
	})
}
