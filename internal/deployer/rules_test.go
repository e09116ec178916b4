package deployer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/deployer/argocd"
	"github.com/kubewait/kubewait/internal/deployer/flagger"
	"github.com/kubewait/kubewait/internal/deployer/flux"
	"github.com/kubewait/kubewait/internal/deployer/rollouts"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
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

func (f fixture) check(t *testing.T, kind string) {
	requires := func(state string, atOnce, afterGrace verdict.State, patches ...fields) {
		for _, patch := range patches {
			s := resource(t, kind, patched(patched(fields{}, f.Ready), patch))
			for _, want := range []verdict.State{atOnce, afterGrace} {
				if v := check.Judge(s.Input); v.State != want || v.Rule != "built-in" {
					t.Errorf("%s, %s %v: got state %d, %s: %s", kind, state, patch, v.State, v.Reason, v.Message)
				}
				s.Now = s.Now.Add(s.ErrorGrace)
			}
		}
	}
	requires("ready", verdict.Met, verdict.Met, append(f.AlsoReady, fields{})...)
	if !f.Static && !f.NeedsNoStatus {
		requires("new", verdict.Pending, verdict.Pending, fields{"status": nil})
	}
	requires("changed", verdict.Pending, verdict.Pending, f.Changed...)
	requires("in progress", verdict.Pending, verdict.Pending, f.Progress...)
	requires("broken", verdict.Pending, verdict.Pending, f.Broken...)
	requires("may clear", verdict.Pending, verdict.Failed, f.MayClear...)
	requires("failed", verdict.Failed, verdict.Failed, f.Failed...)
	if !f.Static && len(f.Progress) == 0 {
		t.Errorf("%s has no fixture in progress", kind)
	}
}

// kindsWithRules returns one kind for each key of the table's custom resources, as Kind.group.
func kindsWithRules() (list []string) {
	var keys []string
	for _, family := range custom.Families() {
		keys = slices.AppendSeq(keys, maps.Keys(family))
	}
	for _, family := range []deploy.Kinds{argocd.Kinds(), flagger.Kinds(), flux.Kinds(), rollouts.Kinds()} {
		keys = slices.AppendSeq(keys, maps.Keys(family))
	}
	for _, key := range slices.Sorted(slices.Values(keys)) {
		names := strings.Fields(strings.ReplaceAll(key, "*", "any"))
		for _, name := range names[1:] {
			list = append(list, name+"."+names[0])
		}
	}
	return list
}

func TestEveryRuleAgainstItsFixtures(t *testing.T) {
	table, tested := Table(), map[*check.Kind]bool{}
	files, _ := filepath.Glob("testdata/*.yaml")
	for _, file := range files {
		var fixtures []fixture
		data, err := os.ReadFile(file)
		if err = cmp.Or(err, yaml.UnmarshalStrict(data, &fixtures)); err != nil {
			t.Fatal(err)
		}
		for _, f := range fixtures {
			for _, kind := range f.Kinds {
				f.check(t, kind)
				tested[table.For(kindOf(kind))] = true
			}
		}
	}
	for _, kind := range kindsWithRules() {
		if !tested[table.For(kindOf(kind))] {
			t.Errorf("the rule for %s has no fixture", kind)
		}
	}
}

func TestRolloutProgress(t *testing.T) {
	const canary = `{spec: {replicas: 3, strategy: {canary: {steps: [setWeight: 20, pause: {duration: 1m}, pause: {}]}}},
		status: {phase: Paused, replicas: 6, updatedReplicas: 3, availableReplicas: 6, pauseConditions: [reason: CanaryPauseStep], currentStepIndex: %d}}`
	for step, want := range map[int]string{1: "RollingOut step 2 of 3 (pause 1m): 3 of 3 new", 2: "AwaitingPromotion step 3 of 3 (pause): 3 of 3 new"} {
		if v := check.Judge(fromYAML(t, "Rollout.argoproj.io", fmt.Sprintf(canary, step)).Input); !strings.HasPrefix(v.Reason.String()+" "+v.Message, want) || v.Ready != 3 {
			t.Errorf("step %d: got %+v", step, v)
		}
	}
}
