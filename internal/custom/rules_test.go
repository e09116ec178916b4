package custom

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

type fields = map[string]any

// fixture is one entry of a file in testdata. Ready is an object of generation 2, and each other state is a list of
// JSON merge patches on it. The ready object without its status is the new one. A kind whose API has no way to show a
// change before its controller acts has no Changed.
type fixture struct {
	Kinds []string
	// Static kinds are ready with no status. NeedsNoStatus says that of the one ready object.
	Static, NeedsNoStatus bool
	Ready                 fields
	AlsoReady             []fields
	// Changed, Progress and Broken are pending: not yet seen by the controller, in progress, and failing while it retries.
	Changed, Progress, Broken []fields
	Failed                    []fields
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

// resource reads an object of a kind given as Kind.group.
func resource(t testing.TB, kindAndGroup string, body fields) *Resource {
	t.Helper()
	name, group, _ := strings.Cut(kindAndGroup, ".")
	kind := kinds.Of(group+"/v1", name)
	data, _ := json.Marshal(patched(fields{"metadata": fields{"name": "shop", "namespace": "apps", "generation": 2}}, body))
	o, err := object.Decode(data, kind, true)
	if err != nil {
		t.Fatal(err)
	}
	return Read(condition.Subject{Kind: kind, Object: o})
}

func fromYAML(t testing.TB, kindAndGroup, text string) *Resource {
	t.Helper()
	var body fields
	if err := yaml.Unmarshal([]byte(text), &body); err != nil {
		t.Fatal(err)
	}
	return resource(t, kindAndGroup, body)
}

func (f fixture) check(t *testing.T, kind string) {
	requires := func(state string, want verdict.State, patches ...fields) {
		for _, patch := range patches {
			c := resource(t, kind, patched(patched(fields{}, f.Ready), patch))
			v := c.Ready()
			if c.Failure().Reason.IsSet() {
				v.State = verdict.Failed
			}
			if v.State != want || !strings.Contains(v.Message, "(by the rule for "+c.Kind.Kind+")") {
				t.Errorf("%s, %s %v: got state %d, %s: %s", kind, state, patch, v.State, v.Reason, v.Message)
			}
		}
	}
	requires("ready", verdict.Met, append(f.AlsoReady, fields{})...)
	if !f.Static && !f.NeedsNoStatus {
		requires("new", verdict.Pending, fields{"status": nil})
	}
	requires("changed", verdict.Pending, f.Changed...)
	requires("in progress", verdict.Pending, f.Progress...)
	requires("broken", verdict.Pending, f.Broken...)
	requires("failed", verdict.Failed, f.Failed...)
	if !f.Static && len(f.Progress) == 0 {
		t.Errorf("%s has no fixture in progress", kind)
	}
}

func TestEveryRuleAgainstItsFixtures(t *testing.T) {
	untested := maps.Clone(index().byKey)
	for family := range families() {
		var fixtures []fixture
		data, err := os.ReadFile("testdata/" + family + ".yaml")
		if err = cmp.Or(err, yaml.UnmarshalStrict(data, &fixtures)); err != nil {
			t.Fatal(err)
		}
		for _, f := range fixtures {
			for _, kind := range f.Kinds {
				f.check(t, kind)
				key, _ := ruleKey(resource(t, kind, nil).Kind)
				delete(untested, key)
			}
		}
	}
	for key := range untested {
		t.Errorf("the rule for %s has no fixture", key)
	}
}

func TestRolloutProgress(t *testing.T) {
	const canary = `{spec: {replicas: 3, strategy: {canary: {steps: [setWeight: 20, pause: {duration: 1m}, pause: {}]}}},
		status: {phase: Paused, replicas: 6, updatedReplicas: 3, availableReplicas: 6, pauseConditions: [reason: CanaryPauseStep], currentStepIndex: %d}}`
	for step, want := range map[int]string{1: "RollingOut step 2 of 3 (pause 1m): 3/3 updated", 2: "AwaitingPromotion step 3 of 3 (pause): 3/3 updated"} {
		if v := fromYAML(t, "Rollout.argoproj.io", fmt.Sprintf(canary, step)).Ready(); !strings.HasPrefix(v.Reason.String()+" "+v.Message, want) || v.Ready != 3 {
			t.Errorf("step %d: got %+v", step, v)
		}
	}
}

func TestOfferedRuleHoldsForTheObject(t *testing.T) {
	for _, status := range []string{"{mode: Open}", "{sealed: false}", "{conditions: [{type: Sharded, status: 'True'}]}"} {
		c := fromYAML(t, "Database.example.com", "status: "+status)
		_, line, _ := strings.Cut(c.Ready().Advice, "line: ")
		var sources []RuleSource
		err := yaml.UnmarshalStrict([]byte(line), &sources)
		rules, compileErr := CompileRules(sources)
		if err != nil || compileErr != nil || rules.For(c.Kind).Judge(c.Subject).State != verdict.Met {
			t.Errorf("%s: %q does not pass: %v, %v", status, line, err, compileErr)
		}
	}
}

func TestUserRuleOrder(t *testing.T) {
	rules, err := CompileRules([]RuleSource{{
		APIVersion: "example.com/v9", Kind: "database", InProgress: "status.busy", Failed: "status.mode == 'Broken'",
		Current: "status.mode != 'Closed' && sets.contains(data.tags, ['a']) && data.tags.all(tag, size(tag) == 1)",
	}})
	if err != nil {
		t.Fatal(err)
	}
	for status, want := range map[string]verdict.State{
		"{mode: Open}": verdict.Met, "{mode: Closed}": verdict.Pending, "{mode: Broken}": verdict.Failed, "null": verdict.Pending,
		"{mode: Broken, busy: true}": verdict.Pending, "{mode: Broken, observedGeneration: 1}": verdict.Pending,
	} {
		c := fromYAML(t, "Database.example.com", "{data: {tags: [a]}, status: "+status+"}")
		if v := rules.For(c.Kind).Judge(c.Subject); v.State != want {
			t.Errorf("%s: got %+v", status, v)
		}
	}
}
