package wait

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// maxVerified is the largest selection under for: delete whose objects are each looked up by name when they leave the
// filtered stream. A larger selection shares one unfiltered stream instead.
const maxVerified = 100

type selectionState int

const (
	// selectionUnread means that the first list has not come.
	selectionUnread selectionState = iota
	// selectionOpen means that objects join and leave.
	selectionOpen
	// selectionClosed means that no more objects join: for: delete applies to the objects that the first list matched.
	selectionClosed
	// selectionDenied means that --all skips the kind, because the kind cannot be listed.
	selectionDenied
)

// selection is the live set of one kind's objects that match a wait's selectors.
type selection struct {
	run          *run
	target       *target
	kind         kinds.Resource
	state        selectionState
	subscription cache.Subscription
	members      map[object.Key]*member
	// listError is why the list failed in selectionDenied. It is nil if the cause is a missing permission.
	listError error
	// sorted is the result of inOrder, until a member joins or leaves.
	sorted []*member
}

func (sel *selection) inOrder() []*member {
	if sel.sorted == nil {
		sel.sorted = slices.SortedFunc(maps.Values(sel.members), compareKeys)
	}
	return sel.sorted
}

// bind starts the selection, or moves it to another version of its kind when a CRD stops serving the current version.
func (sel *selection) bind(kind kinds.Resource) {
	sel.kind = kind
	sel.subscription.Cancel()
	for _, m := range sel.members {
		if sel.run.Deletes() {
			m.readFrom(byName, kind)
		} else {
			sel.drop(m)
		}
	}
	if sel.state != selectionClosed {
		sel.state = selectionUnread
		sel.StreamChanged()
	}
}

// StreamChanged implements cache.Subscriber.
func (sel *selection) StreamChanged() {
	e := sel.run.engine
	e.unbound, e.urgent = append(e.unbound, sel), true
}

// subscribe gets a stream for the selection if it has no usable stream, and processes the first list.
func (sel *selection) subscribe() {
	r, e := sel.run, sel.run.engine
	if r.phase == phaseMet || sel.state == selectionDenied || sel.state == selectionClosed && sel.subscription.Stream == nil {
		return
	}
	if s := sel.subscription.Stream; s == nil || s.NeedsReplacing() {
		sel.subscription.Cancel()
		scope := cluster.Scope{Kind: sel.kind, Namespace: sel.target.namespaceFor(sel.kind), Selector: r.Selector.String(), Fields: r.Fields, Whole: e.readsWhole(sel.kind, true)}
		switch s = r.context.cache.Serve(cache.Need{Scope: scope, Next: e.podsToPrefetch(&r.Rules, scope)}, sel); {
		case s == nil:
			return
		case sel.cannotBeListed(s):
			sel.skipKind(s)
			return
		case s.State() == cache.Denied:
			r.context.targetDenied(s)
			return
		}
		sel.subscription = s.Subscribe(cache.All(), sel)
		for _, m := range sel.members {
			if m.source == bySelection {
				m.stream = s
			}
		}
		sel.addAllFromStream()
		sel.avoidLookups()
	} else if sel.cannotBeListed(s) {
		sel.skipKind(s)
		return
	}
	if sel.state == selectionUnread && sel.subscription.Stream.Loaded() {
		sel.firstListRead()
	}
}

func (sel *selection) addAllFromStream() {
	if s := sel.subscription.Stream; s != nil {
		for _, o := range s.Find(cache.All()) {
			sel.ObjectChanged(o, false)
		}
	}
}

func (sel *selection) firstListRead() {
	sel.state = selectionOpen
	if !sel.run.AcceptsAbsence() {
		return
	}
	sel.state = selectionClosed
	sel.avoidLookups()
}

// avoidLookups moves the members of a large closed selection to an unfiltered stream. A filtered watch itself shows
// that a pod is deleted, so pods need no lookups.
func (sel *selection) avoidLookups() {
	if sel.state == selectionClosed && sel.filtered() && len(sel.members) > maxVerified && !sel.kind.Is(kinds.Pod) {
		sel.subscription.Cancel()
		for _, m := range sel.members {
			m.readFrom(byName, sel.kind)
		}
	}
}

// filtered reports whether the server filters the stream by a selector. A filtered watch reports an object that stops
// matching as deleted.
func (sel *selection) filtered() bool {
	scope := sel.subscription.Stream.Scope
	return scope.Selector != "" || scope.Fields != ""
}

func (sel *selection) matches(o *object.Object) bool {
	return sel.isInScope(o) && (!sel.target.isEverything() || !sel.isLeftToOwner(o))
}

func (sel *selection) isInScope(o *object.Object) bool {
	namespace := sel.target.namespaceFor(sel.kind)
	return (namespace == "" || namespace == o.Namespace) && sel.run.Selector.Matches(labels.Set(o.Labels))
}

// ObjectChanged implements cache.Subscriber. It lets an object join, change or leave.
func (sel *selection) ObjectChanged(o *object.Object, gone bool) bool {
	r, m := sel.run, sel.members[o.Key()]
	switch {
	case m == nil && (gone || sel.state == selectionClosed || !sel.matches(o)):
		return false
	case m == nil:
		sel.add(o)
	case m.source != bySelection || m.state == finalState:
		return false
	case gone && sel.filtered() && !o.Removed() && (r.Deletes() || r.FailsOnDelete() || m.history.Running()):
		m.readFrom(byNameAlone, sel.kind)
		r.engine.urgent = true
	case !r.Deletes() && !sel.matches(o):
		sel.drop(m)
	default:
		m.saw(o, gone)
	}
	return true
}

func (sel *selection) add(o *object.Object) {
	m := &member{run: sel.run, context: sel.run.context, target: sel.target, selection: sel, origin: check.Selected, kind: sel.kind, key: o.Key()}
	m.source, m.stream = bySelection, sel.subscription.Stream
	sel.members[m.key], sel.sorted = m, nil
	sel.run.join(m)
	m.saw(o, false)
}

// verified is called when a member that left the filtered stream has been looked up by name. Under for: delete, the
// member keeps watching its name. Otherwise the member is dropped if its object only stopped matching, and is judged as
// deleted if the object is gone.
func (sel *selection) verified(m *member) {
	if sel.run.Deletes() {
		return
	}
	m.history.Saw(m.kind, m.object)
	stillExists := m.object != nil && !m.history.Gone()
	m.releaseOwn()
	m.source, m.stream = bySelection, sel.subscription.Stream
	m.object = m.stream.Get(m.key)
	if m.object == nil && stillExists {
		sel.drop(m)
	}
}

// judged is called after each verdict on a member.
func (sel *selection) judged(m *member) {
	r := sel.run
	switch {
	case !r.Deletes() && m.object == nil && m.verdict.Reason == verdict.NotFound:
		sel.drop(m)
	case m.source == byNameAlone && m.history.Gone() && m.verdict.State == verdict.Met && sel.state == selectionClosed:
		m.release()
		m.state = finalState
	}
}

func (sel *selection) drop(m *member) {
	if m.verdict.State == verdict.Met && sel.kind.Is(kinds.Pod) {
		sel.run.restartStability()
	}
	delete(sel.members, m.key)
	sel.sorted = nil
	sel.run.leave(m)
	sel.run.engine.urgent = true
}
