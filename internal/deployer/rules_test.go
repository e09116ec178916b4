package deployer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

type fields = map[string]any

// rulesFolder has the built-in rules with their fixtures. Those of the deployers are in testdata.
const rulesFolder = "../rules"

// fixture is one entry of a file of fixtures, whose form the README in rulesFolder describes.
type fixture struct {
	Kinds []string
	// Static kinds are ready with no status. NeedsNoStatus says that of the one ready object.
	Static, NeedsNoStatus bool
	Ready                 fields
	AlsoReady             []fields
	// These states are all pending.
	Changed, Progress, Paused, Broken []fields
	// Failed ends a wait at once. MayClear ends it only after error-grace.
	Failed, MayClear []fields
}

func patched(base, patch fields) fields {
	merged := maps.Clone(base)
	for name, value := range patch {
		below, isMap := value.(fields)
		old, wasMap := merged[name].(fields)
		switch {
		case value == nil:
			delete(merged, name)
		case isMap && wasMap:
			merged[name] = patched(old, below)
		default:
			merged[name] = value
		}
	}
	return merged
}

// subject is one object under `ready`, in a cluster where nothing else may be read.
type subject struct{ check.Input }

func kindOf(kindAndGroup string) kinds.Resource {
	name, group, _ := strings.Cut(kindAndGroup, ".")
	return kinds.Of(group+"/v1", name)
}

// resource makes an object of a kind given as Kind.group.
func resource(t testing.TB, kindAndGroup string, body fields) *subject {
	t.Helper()
	kind := kindOf(kindAndGroup)
	data, _ := json.Marshal(patched(fields{"metadata": fields{"name": "shop", "namespace": "apps", "generation": 2}}, body))
	o, err := object.Decode(data, kind, true)
	if err != nil {
		t.Fatal(err)
	}
	s := &subject{check.Input{
		Subject: condition.Subject{Kind: kind, Object: o}, Key: o.Key(), Kinds: Table(), History: &check.History{}, Explain: true,
		Rules: &check.Rules{For: []condition.Condition{condition.Ready{}}, FailFast: true, Follow: true, ErrorGrace: time.Minute},
		Now:   time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC),
	}}
	s.Related = lookup.Nothing{}
	return s
}

func fromYAML(t testing.TB, kindAndGroup, text string) *subject {
	t.Helper()
	var body fields
	if err := yaml.Unmarshal([]byte(text), &body); err != nil {
		t.Fatal(err)
	}
	return resource(t, kindAndGroup, body)
}

// isCEL finds a path or an expression in a message.
var isCEL = regexp.MustCompile(`\b(status|spec|metadata)\.\w|the expression`)

// check judges each state by the built-in rule, or by that rule as a user would give it back.
func (f fixture) check(t *testing.T, kind string, givenBack *custom.Set) {
	author := "built-in"
	if givenBack != nil {
		author = "user"
	}
	requires := func(state string, atOnce, afterGrace verdict.State, patches ...fields) {
		for _, patch := range patches {
			s := resource(t, kind, patched(patched(fields{}, f.Ready), patch))
			s.KindRules = givenBack
			v := check.Judge(new(s.Input))
			if atOnce == verdict.Met && v.Recheck > 0 { // the rule has a settle
				s.Now = s.Now.Add(v.Recheck)
				v = check.Judge(new(s.Input))
			}
			s.Now = s.Now.Add(s.ErrorGrace)
			later := check.Judge(new(s.Input))
			switch {
			case v.State != atOnce || later.State != afterGrace || v.Rule != author:
				t.Errorf("%s, %s %v, by the %s rule: got the states %d and %d, %s: %s", kind, state, patch, author, v.State, later.State, v.Reason, v.Message)
			case givenBack != nil:
			case isCEL.MatchString(v.Message):
				t.Errorf("%s, %s %v: %q is no sentence; give the term words with says()", kind, state, patch, v.Message)
			default:
				t.Logf("%s, %s: %s", kind, state, v.Message)
			}
		}
	}
	requires("ready", verdict.Met, verdict.Met, append(f.AlsoReady, fields{})...)
	if !f.Static && !f.NeedsNoStatus {
		requires("new", verdict.Pending, verdict.Pending, fields{"status": nil})
	}
	requires("changed", verdict.Pending, verdict.Pending, f.Changed...)
	requires("in progress", verdict.Pending, verdict.Pending, f.Progress...)
	requires("paused", verdict.Pending, verdict.Pending, f.Paused...)
	requires("broken", verdict.Pending, verdict.Pending, f.Broken...)
	requires("may clear", verdict.Pending, verdict.Failed, f.MayClear...)
	requires("failed", verdict.Failed, verdict.Failed, f.Failed...)
	if !f.Static && len(f.Progress) == 0 {
		t.Errorf("%s has no fixture in progress", kind)
	}
}

func readFixtures(t *testing.T, file string) (fixtures []fixture) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err = cmp.Or(err, yaml.UnmarshalStrict(data, &fixtures)); err != nil {
		t.Fatal(err)
	}
	return fixtures
}

func compileRules(t *testing.T, text string) ([]custom.Source, *custom.Set) {
	t.Helper()
	sources, err := custom.ParseRules([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	set, err := custom.CompileRules(sources)
	if err != nil {
		t.Fatal(err)
	}
	return sources, set
}

// TestFixtures judges each fixture by its built-in rule, and again by that rule as `kubewait help rules` prints it.
func TestFixtures(t *testing.T) {
	files, _ := filepath.Glob(rulesFolder + "/*/rules.yaml")
	if len(files) == 0 {
		t.Fatal("there are no rules in", rulesFolder)
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			sources, _ := compileRules(t, string(text))
			var builtin custom.Builtin
			tested := map[int]bool{}
			for _, f := range readFixtures(t, filepath.Join(filepath.Dir(file), "fixtures.yaml")) {
				for _, kind := range f.Kinds {
					rule := builtin.For(kindOf(kind))
					if rule == nil {
						t.Fatalf("no rule covers %s", kind)
					}
					printed, err := rule.Text(kindOf(kind))
					if err != nil {
						t.Fatal(err)
					}
					_, givenBack := compileRules(t, printed)
					f.check(t, kind, nil)
					f.check(t, kind, givenBack)
					tested[rule.Source().Line()] = true
				}
			}
			for _, source := range sources {
				if !tested[source.Line()] {
					t.Errorf("the rule in line %d has no fixture", source.Line())
				}
			}
		})
	}
}

func TestDeployersAgainstTheirFixtures(t *testing.T) {
	untested := Table().Deployers()
	files, _ := filepath.Glob("testdata/*.yaml")
	for _, file := range files {
		for _, f := range readFixtures(t, file) {
			for _, kind := range f.Kinds {
				f.check(t, kind, nil)
				untested = slices.DeleteFunc(untested, func(name string) bool { return name == kind })
			}
		}
	}
	if len(untested) > 0 {
		t.Errorf("these kinds have no fixture: %v", untested)
	}
}

func TestRolloutProgress(t *testing.T) {
	const canary = `{spec: {replicas: 3, strategy: {canary: {steps: [setWeight: 20, pause: {duration: 1m}, pause: {}]}}},
		status: {phase: Paused, replicas: 6, updatedReplicas: 3, availableReplicas: 6, pauseConditions: [reason: CanaryPauseStep], currentStepIndex: %d}}`
	for step, want := range map[int]string{1: "RollingOut step 2 of 3 (pause 1m): 3 of 3 new", 2: "AwaitingPromotion step 3 of 3 (pause): 3 of 3 new"} {
		if v := check.Judge(new(fromYAML(t, "Rollout.argoproj.io", fmt.Sprintf(canary, step)).Input)); !strings.HasPrefix(v.Reason.String()+" "+v.Message, want) || v.Ready != 3 {
			t.Errorf("step %d: got %+v", step, v)
		}
	}
}
