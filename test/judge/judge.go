// Package judge lets unit tests call check.Judge again and again on one object, with a virtual clock and with the
// related objects in memory.
package judge

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// ErrorGrace is the error-grace that a Wait starts with.
const ErrorGrace = 45 * time.Second

// Wait is a wait for one object. Tests may change its Input, but for the fields that Judge fills in from the Cluster.
type Wait struct {
	Cluster
	Input check.Input
	// Children is what the objects below a deployer are taken to have come to. Nothing upstream of it is on the path.
	Children track.Below
	// Answer is what has come of a refresh.
	Answer track.Answer
	links  []track.Link
}

// Upstream implements track.Neighbours.
func (w *Wait) Upstream(edge deploy.Edge) track.Standing {
	i := slices.IndexFunc(w.links, func(link track.Link) bool { return link.Edge.To == edge.To })
	if i < 0 {
		return track.Standing{}
	}
	return track.Standing{To: w.links[i]}
}

// Below implements track.Neighbours.
func (w *Wait) Below() track.Below { return w.Children }

// Asked implements track.Neighbours.
func (w *Wait) Asked(*deploy.Poller) track.Answer { return w.Answer }

// FedFrom has the object judged as a child of a target that has the expected revision from a place.
func (w *Wait) FedFrom(place change.Place) *Wait {
	w.Input.Link.Origin = track.Origin{Where: track.Found, Place: place, Since: w.Now}
	return w.AsChild()
}

// New begins a wait for ready, at 2030-01-01T00:00:00Z. Its target is the first of the objects, if there are any.
func New(t *testing.T, table *check.Table, docs ...string) *Wait {
	t.Helper()
	began := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	w := &Wait{Cluster: Cluster{t: t, Now: began, Access: map[string]lookup.Access{}, objects: map[string]stored{}}}
	w.Input = check.Input{Kinds: table, Began: began, Related: &w.Cluster, History: &check.History{}, Rules: &check.Rules{
		For: []condition.Condition{condition.Ready{}}, FailFast: true, Follow: true, MaxRestarts: 3, ErrorGrace: ErrorGrace,
	}}
	if len(docs) > 0 {
		target := w.get(w.Create(docs...))
		w.Target(target.kind, target.object.Name)
	}
	return w
}

// Target sets the object that is judged, which need not exist.
func (w *Wait) Target(kind kinds.Resource, name string) *Wait {
	w.Input.Kind, w.Input.Key = kind, object.Key{Namespace: Namespace, Name: name}
	return w
}

// AsChild has the object judged as one that a target manages and needs to be ready.
func (w *Wait) AsChild() *Wait {
	w.Input.Rules, w.Input.Origin, w.Input.Depth = w.Input.ForChildren(verdict.Required, false), check.Managed, 1
	return w
}

// For sets the wanted conditions.
func (w *Wait) For(texts ...string) *Wait {
	w.t.Helper()
	w.Input.For = parseAll(w.t, condition.Parse, texts)
	return w
}

// FailOn sets the conditions that fail the wait.
func (w *Wait) FailOn(texts ...string) *Wait {
	w.t.Helper()
	w.Input.FailOn = parseAll(w.t, condition.Parse, texts)
	return w
}

// ExpectImage sets the images that the wait is for.
func (w *Wait) ExpectImage(texts ...string) *Wait {
	w.t.Helper()
	w.Input.ExpectImages = parseAll(w.t, change.ParseExpected, texts)
	return w
}

// AllowLaterCommits has commit 2 expected under allow-later-commits. A commit is given as its one repeated digit.
func (w *Wait) AllowLaterCommits() *Wait {
	w.Input.ExpectRevision = change.ExpectedRevision{Text: "2222222", Later: change.NewAncestry(strings.Repeat("2", 40), change.UnlessReverted)}
	return w
}

// GitSays gives git's answer about some commits.
func (w *Wait) GitSays(relation change.Relation, digits ...string) *Wait {
	for _, digit := range digits {
		question := change.Question{Expected: strings.Repeat("2", 40), Commit: strings.Repeat(digit, 40)}
		w.Input.ExpectRevision.Later.Learn(change.Answer{Question: question, Relation: relation})
	}
	return w
}

func parseAll[T any](t *testing.T, parse func(string) (T, error), texts []string) (all []T) {
	t.Helper()
	for _, text := range texts {
		parsed, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, parsed)
	}
	return all
}

// After moves the clock on.
func (w *Wait) After(d time.Duration) *Wait {
	w.Now = w.Now.Add(d)
	return w
}

// Judge judges the object as it is now.
func (w *Wait) Judge() check.Output {
	in := w.Input
	in.Now, in.Object, w.Queries = w.Now, w.objects[in.Kind.Kind+"/"+in.Key.Name].object, nil
	in.Around = w
	out, answered := check.Judge(&in), w.links
	w.links = nil
	for _, child := range out.Children {
		if child.Link.IsUpstream() {
			w.links = append(w.links, child.Link)
		}
	}
	if !slices.Equal(w.links, answered) {
		return w.Judge()
	}
	return out
}

// Requires judges the object, and requires a state, a reason, and a text somewhere in what the verdict says.
func (w *Wait) Requires(state verdict.State, reason, text string) check.Output {
	w.t.Helper()
	out := w.Judge()
	said := strings.Join([]string{out.Message, out.Note, out.Warning, out.Hint, out.Advice}, "\n")
	if out.State != state || out.Reason.String() != reason || !strings.Contains(said, text) {
		w.t.Errorf("want state %d, reason %q and %q; got %+v", state, reason, text, out.Verdict)
	}
	return out
}

// RequiresChildren judges the object, and requires just these children, in any order. Each is written as
// "Kind/name role", with "namespace/" before the name if that is not Namespace. It returns them by "Kind/name".
// An upstream object counts only if a controller is waiting for it.
func (w *Wait) RequiresChildren(want ...string) map[string]check.Child {
	w.t.Helper()
	roles := map[verdict.Role]string{verdict.Explains: "explains", verdict.CanFail: "can-fail", verdict.Required: "required"}
	var got []string
	children := map[string]check.Child{}
	for _, child := range w.Judge().Children {
		if child.Link.IsUpstream() && !child.Link.Edge.Awaited {
			continue
		}
		name := child.Kind.Kind + "/" + strings.TrimPrefix(child.Namespace+"/", Namespace+"/") + child.Name
		got, children[name] = append(got, name+" "+roles[child.Role]), child
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		w.t.Errorf("want the children %q, got %q", want, got)
	}
	return children
}

// RequiresGaps judges the object, and requires that it passes with gaps of just these reasons.
func (w *Wait) RequiresGaps(want ...string) {
	w.t.Helper()
	out := w.Judge()
	var got []string
	for _, gap := range out.Gaps {
		got = append(got, gap.Reason.String())
	}
	if !out.State.Passes() || !slices.Equal(got, want) {
		w.t.Errorf("want a pass with the gaps %q; got %+v", want, out.Verdict)
	}
}

// Warnings joins the warnings among a verdict's notices.
func Warnings(out check.Output) string {
	var texts []string
	for _, notice := range out.Notices {
		if notice.Warning {
			texts = append(texts, notice.Text)
		}
	}
	return strings.Join(texts, "\n")
}
