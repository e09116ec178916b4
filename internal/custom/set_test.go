package custom

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// database is an object of generation 2, of a kind that has no rule.
func database(t *testing.T, fields string) *Resource {
	t.Helper()
	kind := kinds.Of("example.com/v1", "Database")
	data, err := yaml.YAMLToJSON([]byte("{metadata: {name: shop, generation: 2}, " + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	o, err := object.Decode(data, kind, true)
	if err != nil {
		t.Fatal(err)
	}
	return Read(condition.Subject{Kind: kind, Object: o}, nil)
}

func TestOfferedRuleHoldsForTheObject(t *testing.T) {
	for _, status := range []string{"{mode: Open}", "{sealed: false}", "{conditions: [{type: Sharded, status: 'True'}]}"} {
		c := database(t, "status: "+status)
		_, line, _ := strings.Cut(c.Ready().Advice, "line: ")
		var sources []Source
		err := yaml.UnmarshalStrict([]byte(line), &sources)
		rules, compileErr := CompileRules(sources)
		if err != nil || compileErr != nil || Read(c.Subject, rules.For(c.Kind)).judge().State != verdict.Met {
			t.Errorf("%s: %q does not pass: %v, %v", status, line, err, compileErr)
		}
	}
}

func TestUserRuleOrder(t *testing.T) {
	rules, err := CompileRules([]Source{{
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
		c := database(t, "data: {tags: [a]}, status: "+status)
		if v := Read(c.Subject, rules.For(c.Kind)).judge(); v.State != want {
			t.Errorf("%s: got %+v", status, v)
		}
	}
}

func TestRuleWithoutAKindCoversItsGroup(t *testing.T) {
	rules, err := CompileRules([]Source{
		{APIVersion: "example.com/v1", Current: "true"}, {APIVersion: "example.com/v1", Kind: "Database", Current: "false"},
	})
	if err != nil {
		t.Fatal(err)
	}
	c := database(t, "status: {}")
	for kind, want := range map[string]verdict.State{"Cache": verdict.Met, "Database": verdict.Pending} {
		if v := Read(c.Subject, rules.For(kinds.Of("example.com/v2", kind))).judge(); v.State != want {
			t.Errorf("%s: got %+v", kind, v)
		}
	}
	if rules.For(kinds.Of("other.example.com/v1", "Cache")) != nil || rules.For(kinds.Pod) != nil {
		t.Error("the rule covers another group")
	}
}

func TestOnlyAnInferredPassHasAGap(t *testing.T) {
	for status, gaps := range map[string]int{"{phase: Running}": 1, "{phase: Listening, conditions: [{type: Ready, status: 'True'}]}": 0} {
		if v := database(t, "status: "+status).Ready(); v.State != verdict.Met || len(v.Gaps) != gaps {
			t.Errorf("%s: got %+v", status, v)
		}
	}
}

func TestTroubleBesideASignOfReadiness(t *testing.T) {
	for status, want := range map[string]verdict.State{
		"dbState: Failed": verdict.Pending, "syncStatus: Error": verdict.Pending, "state: MIGRATING": verdict.Pending,
		"state: Migrating data":    verdict.Pending,
		"lastBackupStatus: Failed": verdict.Met, "cacheState: Stopped": verdict.Met, "state: Primary": verdict.Met,
	} {
		if v := database(t, "status: {available: true, "+status+"}").Ready(); v.State != want {
			t.Errorf("%s: got %+v", status, v)
		}
		if v := database(t, "status: {conditions: [{type: Ready, status: 'True'}], "+status+"}").Ready(); v.State != verdict.Met {
			t.Errorf("%s beside Ready: got %+v", status, v)
		}
	}
}
