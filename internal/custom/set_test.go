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
		_, line, _ := strings.Cut(c.Ready().Advice, "rules input: ")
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
		"dbState: Failed": verdict.Pending, "syncStatus: Error": verdict.Pending, "phase: Migrating": verdict.Pending,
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

func judgeBy(t *testing.T, rule, fields string) judgement {
	t.Helper()
	sources, err := ParseRules([]byte("{apiVersion: example.com/v1, kind: [Cache, Database], " + rule + "}"))
	if err != nil {
		t.Fatal(err)
	}
	rules, err := CompileRules(sources)
	if err != nil {
		t.Fatal(err)
	}
	c := database(t, fields)
	return Read(c.Subject, rules.For(c.Kind)).judge()
}

func TestVerdictsAreSentences(t *testing.T) {
	const fields = `spec: {replicas: 3}, status: {mode: Closed, why: the disk is full, readyReplicas: 1, members: [{up: false}],
		conditions: [{type: Ready, status: 'False', reason: Full}]}`
	for rule, want := range map[string]string{
		`current: "status.mode == 'Open'"`:                                   "its mode is Closed",
		`current: "status.mode == 'Open'", message: status.why`:              "its mode is Closed: the disk is full",
		`current: "status.mode == 'Open'", message: status.nothing`:          "its mode is Closed",
		`current: "status.mdoe == 'Open'"`:                                   "its mdoe is not set",
		`current: "status.readyReplicas == spec.replicas && !has(status.a)"`: "it has 1 of 3 ready replicas",
		`current: "condition('Available') || condition('Ready')"`:            "it has Ready=False (Full)",
		`current: "says(status.members.all(m, m.up), 'a member is down')"`:   "a member is down",
		`current: "status.members.all(m, m.up)"`:                             "the expression status.members.all(m, m.up) is false",
		`current: "true", paused: "status.mode == 'Closed'"`:                 "it is paused: its mode is Closed",

		`current: "status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')"`: "it has Ready=False (Full)",
	} {
		if got := judgeBy(t, rule, fields); got.Message != "by your rule for Database.example.com, "+want || got.State != verdict.Pending {
			t.Errorf("%s: got %+v", rule, got.Verdict)
		}
	}
}

func TestRuleThatCannotWorkIsInvalid(t *testing.T) {
	for _, rule := range []string{"current: status.mode", "current: 'status.mode > 3'", "current: 'true', stale: status.mode"} {
		if got := judgeBy(t, rule, "status: {mode: Open}"); got.Reason != verdict.InvalidInput || got.State != verdict.Failed || !got.isFailure {
			t.Errorf("%s: got %+v", rule, got.Verdict)
		}
	}
}

func TestBadRuleIsRefusedWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"message: 1 + 1": "not a string", "settle: soon": "give a duration", "follow: perhaps": "give true or false",
		"error: conditoin('Ready')": "conditoin", "kind: [[Database]]": "a list of names", "stale: condition()": "stale",
		"failed: status.mode.matches('(')": "regexp", "failed: status.phase == Broken": "Broken needs quotes",
		"failed: condition(Stalled)": "Stalled needs quotes", "failed: self.status.phase == 'Broken'": "there is no self",
	} {
		sources, err := ParseRules([]byte("- apiVersion: example.com/v1\n  current: 'true'\n  " + line))
		if err == nil {
			_, err = CompileRules(sources)
		}
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func BenchmarkFirstJudgement(b *testing.B) {
	kind := kinds.Of("postgresql.cnpg.io/v1", "Cluster")
	o, err := object.Decode([]byte(`{"metadata": {"name": "db"}, "spec": {"instances": 2}, "status": {"phase": "Creating"}}`), kind, true)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		Read(condition.Subject{Kind: kind, Object: o}, new(Builtin).For(kind)).Ready()
	}
}

func TestRuleThatIsAlwaysTrueLeavesFollowingAlone(t *testing.T) {
	rules, err := CompileRules([]Source{{APIVersion: "example.com/v1", Current: "true"}})
	if err != nil || rules.For(database(t, "spec: {}").Kind).Manages != nil {
		t.Errorf("the rule says what its kind manages: %v", err)
	}
}
