package cache

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// recorder is a cluster that only notes what it is asked.
type recorder struct{ calls []string }

func (r *recorder) note(format string, args ...any) {
	r.calls = append(r.calls, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
}

func (r *recorder) List(_ cluster.ID, s cluster.Scope) {
	limit := ""
	if s.Limit > 0 {
		limit = "limited"
	}
	r.note("list %s %s %s %s %s", s.Kind.Plural, s.Namespace, s.Name, s.Selector, limit)
}

func (r *recorder) Watch(id cluster.ID)                 { r.note("watch %d", id) }
func (r *recorder) Search(id cluster.ID, _ cluster.Log) { r.note("search %d", id) }
func (r *recorder) Refresh(id cluster.ID, round int)    { r.note("refresh %d in round %d", id, round) }
func (r *recorder) Stop(id cluster.ID)                  { r.note("stop %d", id) }
func (r *recorder) Discover()                           { r.note("discover") }
func (r *recorder) Annotate(cluster.Annotation)         { r.note("annotate") }
func (r *recorder) Tail(cluster.Container)              { r.note("tail") }

// listener is a subscriber that notes what it is told.
type listener struct {
	heard       []string
	indifferent bool
}

func (l *listener) ObjectChanged(o *object.Object, gone bool) bool {
	text := o.UID + "@" + o.ResourceVersion
	if gone {
		text = o.UID + " gone"
	}
	l.heard = append(l.heard, text)
	return !l.indifferent
}

func (l *listener) StreamChanged() { l.heard = append(l.heard, "stream") }

// fixture is a cache on a virtual clock.
type fixture struct {
	*Cache
	*Clock
	t      *testing.T
	server recorder
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t}
	f.Clock = &Clock{}
	f.Cache = New("", &f.server, f.Clock)
	f.SetTime(time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC))
	return f
}

func (f *fixture) after(d time.Duration) *fixture {
	f.SetTime(f.now.Add(d))
	return f
}

// serve asks for some needs in one step, as the engine does, and returns the stream of each.
func (f *fixture) serve(needs ...Need) (streams []*Stream) {
	f.t.Helper()
	for _, n := range needs {
		f.Serve(n, &listener{})
	}
	f.Grant()
	for _, n := range needs {
		s := f.Serve(n, &listener{})
		if s == nil {
			f.t.Fatalf("no stream serves %+v after Grant", n)
		}
		streams = append(streams, s)
	}
	return streams
}

// pods returns a stream of pods that has been listed and is watched, with the calls for that forgotten.
func (f *fixture) pods(namespace string, objects ...*object.Object) *Stream {
	s := f.serve(named(kinds.Pod, namespace, ""))[0]
	s.Listed(cluster.List{Objects: objects})
	f.Maintain(true)
	f.server.calls = nil
	return s
}

// requiresCalls requires just these calls since it was last called.
func (f *fixture) requiresCalls(want ...string) {
	f.t.Helper()
	if !slices.Equal(f.server.calls, want) {
		f.t.Errorf("want the calls %q, got %q", want, f.server.calls)
	}
	f.server.calls = nil
}

// requiresHeard requires just these notices since it was last called, in any order and however often.
func (f *fixture) requiresHeard(l *listener, want ...string) {
	f.t.Helper()
	if slices.Sort(l.heard); !slices.Equal(slices.Compact(slices.Clone(l.heard)), slices.Sorted(slices.Values(want))) {
		f.t.Errorf("want a subscriber to hear %q, got %q", want, l.heard)
	}
	l.heard = nil
}

func listen(s *Stream, key Key) *listener {
	l := &listener{}
	s.Subscribe(key, l)
	return l
}

func named(kind kinds.Resource, namespace, name string) Need {
	return Need{Scope: cluster.Scope{Kind: kind, Namespace: namespace, Name: name}}
}

func labelled(kind kinds.Resource, selector string) Need {
	set, _ := labels.ConvertSelectorToLabelsMap(selector)
	return Need{Scope: cluster.Scope{Kind: kind, Namespace: "shop", Selector: selector}, Labels: set}
}

// pod returns a pod of the namespace shop whose UID is its name.
func pod(name, version, app string) *object.Object {
	return &object.Object{Meta: object.Meta{
		Namespace: "shop", Name: name, UID: name, ResourceVersion: version, Labels: map[string]string{"app": app},
	}}
}
