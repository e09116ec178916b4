package check

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// fixture is an object and those related to it. The files in testdata were captured from Kubernetes 1.34, one object a
// line, with the subject first.
type fixture struct {
	docs    []map[string]any
	rules   Rules
	origin  Origin
	history History
	// children are those that the last verdict named.
	children []Child
	// access is the answer to every query, and absent hides the subject.
	access     lookup.Access
	absent     bool
	began, now time.Time
}

type fataler interface{ Fatal(...any) }

func newFixture(t fataler, docs ...[]byte) *fixture {
	f := &fixture{access: lookup.Known, rules: Rules{
		For: []condition.Condition{condition.Ready{}}, FailFast: true, MaxRestarts: 3, ErrorGrace: 45 * time.Second, NoProbeDelay: 5 * time.Second,
	}}
	for _, doc := range docs {
		var fields map[string]any
		if err := yaml.Unmarshal(doc, &fields); err != nil {
			t.Fatal(err)
		}
		f.docs = append(f.docs, fields)
	}
	f.began = time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC)
	f.now = f.began
	return f
}

func captured(t fataler, name string) *fixture {
	data, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return newFixture(t, slices.Collect(bytes.Lines(data))...)
}

// set replaces a field, given by a dotted path, in the objects of a kind. A list stands for its first item.
func (f *fixture) set(kind, path string, value any) *fixture {
	names := strings.Split(path, ".")
	for _, at := range f.docs {
		if at["kind"] != kind {
			continue
		}
		for _, name := range names[:len(names)-1] {
			if list, ok := at[name].([]any); ok {
				at = list[0].(map[string]any)
			} else {
				at = at[name].(map[string]any)
			}
		}
		at[names[len(names)-1]] = value
	}
	return f
}

func (f *fixture) want(t fataler, texts ...string) *fixture {
	f.rules.For = nil
	for _, text := range texts {
		c, err := condition.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		f.rules.For = append(f.rules.For, c)
	}
	return f
}

func decode(fields map[string]any) (kinds.Resource, *object.Object) {
	kind := kinds.Of(object.ValueOf(fields["apiVersion"]).Text(), object.ValueOf(fields["kind"]).Text())
	data, _ := json.Marshal(fields)
	o, _ := object.Decode(data, kind, true)
	return kind, o
}

func (f *fixture) judge() verdict.Verdict {
	kind, o := decode(f.docs[0])
	in := Input{Rules: &f.rules, Kinds: NewTable(), Key: o.Key(), Origin: f.origin, Began: f.began, Now: f.now, Related: f, History: &f.history}
	if in.Kind = kind; !f.absent {
		in.Object = o
	}
	out := Judge(&in)
	f.children = out.Children
	return out.Verdict
}

func (f *fixture) after(d time.Duration) *fixture {
	f.now = f.now.Add(d)
	return f
}

func (f *fixture) Find(q lookup.Query) (found []*object.Object, access lookup.Access) {
	for _, doc := range f.docs[1:] {
		kind, o := decode(doc)
		if f.access == lookup.Known && kind.Is(q.Kind) && (q.Name == "" || q.Name == o.Name) && (q.About == "" || q.About == o.Event().Subject.UID) &&
			(q.Owner == "" || slices.Contains(o.OwnerKeys(), q.Owner)) && labels.SelectorFromSet(q.Labels).Matches(labels.Set(o.Labels)) {
			found = append(found, o)
		}
	}
	return found, f.access
}

func (f *fixture) Logged(*object.Object, object.Run, *regexp.Regexp, lookup.Purpose) (bool, lookup.Access) {
	return false, f.access
}

func (f *fixture) requires(t *testing.T, state verdict.State, reason, text string) verdict.Verdict {
	t.Helper()
	v := f.judge()
	said := v.Message + v.Note + v.Warning + v.Hint + v.Advice
	for _, p := range v.Problems {
		said += p.Summary + p.Detail
	}
	if v.State != state || v.Reason.String() != reason || !strings.Contains(said, text) {
		t.Errorf("want state %d, reason %q and %q; got %+v", state, reason, text, v)
	}
	return v
}

func (f *fixture) OwnerKinds(q lookup.Query) (refs []kinds.Ref) {
	found, _ := f.Find(q)
	for _, o := range found {
		for _, owner := range o.Owners {
			refs = append(refs, kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind})
		}
	}
	return refs
}

func (f *fixture) Resolve(ref kinds.Ref) (kinds.Resource, lookup.Access) {
	return ref.Guess(), lookup.Known
}

func (f *fixture) Count(q lookup.Query) int {
	found, _ := f.Find(q)
	return len(found)
}
