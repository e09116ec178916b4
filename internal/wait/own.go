package wait

import (
	"slices"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// ownStream is where a member reads its own object from.
type ownStream struct {
	source source
	// stream is nil until the cache has granted a stream.
	stream *cache.Stream
	// changes and refreshes are the member's subscriptions, when it reads by name.
	changes, refreshes cache.Subscription
	// trustedFrom is the refresh round that the stream must have answered before a missing object counts as deleted.
	trustedFrom int
}

type source int

const (
	// byName reads the object from any stream that covers its name.
	byName source = iota
	// bySelection gets the object's versions from the member's selection.
	bySelection
	// byNameAlone reads just this name, to learn whether an object that left a selection's stream was deleted or only
	// stopped matching.
	byNameAlone
	// saved is an object from a file.
	saved
	// synthesized is an object that its rule builds from other objects, as a Helm release is built from its records.
	synthesized
	// forbidden is a child that may not be read, and is skipped.
	forbidden
)

func (e *Engine) sourceFor(kind kinds.Resource) source {
	if e.plan.Kinds.For(kind).Virtual != nil {
		return synthesized
	}
	return byName
}

// ownSubscriber is a member in its role as the subscriber to its own object.
type ownSubscriber member

func (o *ownSubscriber) ObjectChanged(version *object.Object, gone bool) bool {
	(*member)(o).saw(version, gone)
	return true
}

func (o *ownSubscriber) StreamChanged() { o.run.engine.mark((*member)(o)) }

// readFrom switches the member to another source, or to another version of its kind.
func (m *member) readFrom(from source, kind kinds.Resource) {
	m.releaseOwn()
	m.source, m.kind = from, kind
	m.run.engine.mark(m)
}

func (m *member) releaseOwn() {
	m.changes.Cancel()
	m.refreshes.Cancel()
	m.stream, m.trustedFrom = nil, 0
}

// readOwn makes sure that a member that is read by name has a stream, and brings m.object up to date with it.
func (m *member) readOwn() {
	if m.source != byName && m.source != byNameAlone || m.kind.Kind == "" {
		return
	}
	if m.stream != nil && m.stream.NeedsReplacing() {
		m.releaseOwn()
	}
	if m.stream == nil {
		m.subscribeOwn()
	}
	if m.stream != nil {
		m.context.warnIfUnserved(m.stream)
	}
	if !m.known() {
		return
	}
	m.refreshes.Cancel()
	m.object = m.stream.Get(m.key)
	if m.source == byNameAlone {
		m.selection.verified(m)
	}
}

func (m *member) subscribeOwn() {
	e := m.run.engine
	need := cache.Need{Scope: cluster.Scope{Kind: m.kind, Namespace: m.key.Namespace, Name: m.key.Name}, Alone: m.source == byNameAlone}
	need.Whole = e.readsWhole(m.kind, m.asChild == nil || m.run.KindRules.For(m.kind) != nil) ||
		m.asChild != nil && m.kind.Is(kinds.Pod) && m.asChild.HealthChecks.For(m.kind) != nil
	need.Next = e.podsToPrefetch(m.rules(), need.Scope)
	s := m.context.cache.Serve(need, (*ownSubscriber)(m))
	if s == nil {
		return
	}
	switch denied := s.State() == cache.Denied; {
	case denied && m.asChild != nil:
		m.source = forbidden
		m.denied(s, lookup.Purpose{Optional: !m.leavesGapIfForbidden()})
		return
	case denied:
		m.context.targetDenied(s)
		return
	}
	m.stream, m.changes = s, s.Subscribe(cache.Named(m.key), (*ownSubscriber)(m))
	switch o := s.Get(m.key); {
	case m.last != nil && s.Loaded() && (o == nil || m.source == byNameAlone):
		// Another stream has shown the object, and this stream may lag behind, so it is listed again.
		m.trustedFrom, m.refreshes = e.clock.NewRound(), s.Subscribe(cache.Refreshes(), (*ownSubscriber)(m))
		s.Refresh(m.trustedFrom)
	case o != nil:
		m.history.Saw(m.kind, o)
		m.last = o
	}
}

// podsToPrefetch returns the pods to list alongside a scope, for cache.Need.Next. Only Deployments get a prefetch,
// since they are the workload that a namespace has many of.
func (e *Engine) podsToPrefetch(rules *check.Rules, of cluster.Scope) (pods cluster.Scope) {
	if of.Kind.Is(kinds.Deployment) && of.Namespace != "" && !rules.Once && slices.ContainsFunc(rules.For, condition.Is[condition.Ready]) {
		pods = cluster.Scope{Kind: kinds.Pod, Namespace: of.Namespace, Whole: e.readsWhole(kinds.Pod, false)}
	}
	return pods
}

// known reports whether m.object can be trusted. Nothing is judged before a consistent list has covered it, because an
// object that has not been listed yet looks just like a deleted object.
func (m *member) known() bool {
	switch {
	case m.source == saved || m.source == synthesized:
		return true
	case m.stream == nil:
		return m.kind.Kind == "" && m.target.kind != nil && m.target.kind.state == kindAbsent
	}
	return m.stream.Loaded() && m.stream.Round >= m.trustedFrom
}
