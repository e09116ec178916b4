package wait

import (
	"slices"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// parentage is what a member has when another member has led to it: one that manages it, or one that it is upstream of.
type parentage struct {
	parent *member
	check.Child
	// depth is 1 for a target's child, and position is its index among its parent's children.
	depth, position int
	// exempt is set while the child's Exemption holds for its object.
	exempt bool
	// standing and seen are as in check.Output, from its last judgement.
	standing track.Standing
	seen     track.Origin
	// crashGeneration is its parent's generation when the child was seen in a crash state. It is nil once the child passes.
	crashGeneration *object.Generation
}

// subtree is what a member has when it manages others. Its verdict is then its own combined with theirs.
type subtree struct {
	own       check.Output
	ownUnread unreadInputs
	children  []*member
	summaries summaries
	below     track.Below
	// cause is the child whose failure or whose reason is the member's.
	cause *member
	// holder is the child that a report goes on to. That is the cause or, while the change is under way, any that is not ready.
	holder *member
	// descendants has each object below a target once, however many parents list it. Only a target's subtree has it.
	descendants map[childKey]*member
	// When two parents list the same child, the first one judges it. waitingParents are the others, which are judged
	// again if the first drops it. Only a target's subtree has them.
	waitingParents map[*member]struct{}
	// dropped has the histories of descendants that are no longer listed, as all are while a parent's
	// status is stale. Only a target's subtree has it.
	dropped map[identity]check.Dropped
}

// childKey identifies a child within one target's tree.
type childKey struct {
	identity
	role verdict.Role
	// before is the member that needs this one's answer, as its upstream or as its witness. No other shares it.
	before   *member
	relation deploy.Relation
}

// childRules is the key of the rules that a run has derived for its children.
type childRules struct {
	role        verdict.Role
	ofSelection bool
	ofWitness   bool
}

func (m *member) root() *member {
	for m.of != nil {
		m = m.of.parent
	}
	return m
}

func (m *member) depth() int {
	if m.of == nil {
		return 0
	}
	return m.of.depth
}

// role is the member's effect on its parent. It is no stronger than its parent's own.
func (m *member) role() verdict.Role {
	if m.of == nil {
		return verdict.Required
	}
	if m.of.exempt {
		return verdict.Explains
	}
	return m.of.Role
}

func (m *member) rules() *check.Rules {
	r := m.run
	if m.of == nil {
		return &r.Rules
	}
	key := childRules{m.role(), m.root().selection != nil, m.isWitness()}
	switch {
	case r.childRules[key] != nil:
	case key.ofWitness:
		r.childRules[key] = r.ForWitnesses()
	default:
		r.childRules[key] = r.ForChildren(key.role, key.ofSelection)
	}
	return r.childRules[key]
}

func (m *member) keyOf(child check.Child) childKey {
	id := identity{m.contextOf(child), child.Kind.Guess().ID(), child.Key}
	if child.Witness != check.NoWitness || child.Link.IsUpstream() && (m.of == nil || m.isUpstream()) {
		return childKey{identity: id, before: m, relation: child.Link.Edge.Relation}
	}
	return childKey{identity: id, role: child.Role}
}

// setChildren adds the children that are new and drops those that are no longer listed, with their subscriptions.
func (m *member) setChildren(listed []check.Child) {
	if m.tree == nil && len(listed) == 0 {
		return
	}
	if m.tree == nil {
		m.tree = &subtree{}
	}
	top := m.root().tree
	if top.descendants == nil {
		top.descendants, top.waitingParents, top.dropped = map[childKey]*member{}, map[*member]struct{}{}, map[identity]check.Dropped{}
	}
	delete(top.waitingParents, m)
	kept := map[*member]bool{}
	var children []*member
	for _, given := range listed {
		if given.Context != "" && m.role() == verdict.Explains { // a cluster that is down would end the wait
			continue
		}
		given.Role = min(given.Role, m.role())
		key := m.keyOf(given)
		child := top.descendants[key]
		switch {
		case kept[child] || key.before == nil && m.descendsFrom(key.identity):
			continue
		case key.before == nil && given.Link.IsUpstream() && top.descendants[childKey{identity: key.identity, role: verdict.Required}] != nil: // it is judged there
			top.waitingParents[m] = struct{}{}
			continue
		case child == nil:
			child = m.newChild(given)
			top.descendants[key] = child
			if key.before == nil {
				child.history = top.dropped[key.identity].Resume(given.Inherited)
				delete(top.dropped, key.identity)
			}
		case child.of.parent != m:
			top.waitingParents[m] = struct{}{}
			continue
		case child.of.Child != given:
			child.of.Child, child.target.Optional = given, given.Optional
			m.run.engine.mark(child)
		}
		kept[child], children = true, append(children, child)
	}
	for _, child := range m.tree.children {
		switch {
		case kept[child]:
		case child.deletedWhileCrashing(children):
			children = append(children, child)
		default:
			child.dropFrom(top)
		}
	}
	m.tree.children = children
}

// noteCrash remembers that a child that was found by its owner or its labels is crashing.
func (m *member) noteCrash(v verdict.Verdict) {
	switch {
	case m.of == nil || !m.of.Optional || m.of.parent.last == nil:
	case v.State.Passes() && m.of.crashGeneration != nil:
		m.of.crashGeneration = nil
		m.of.parent.markAfterRest() // it may now take the place of a sibling that was deleted
	case v.State.Passes():
	case m.object != nil && !m.object.Terminating() && (v.State == verdict.Failed || slices.ContainsFunc(v.Problems, verdict.Problem.IsCrash)):
		m.of.crashGeneration = new(m.of.parent.last.Generation)
	}
}

// deletedWhileCrashing reports whether a child has to hold its parent up though it is no longer listed. Deleting what
// crashes mends nothing, unless the parent has a new spec or has made something in its place.
func (m *member) deletedWhileCrashing(siblings []*member) bool {
	of := m.of
	if of.crashGeneration == nil || m.role() != verdict.Required || m.object != nil && !m.object.Terminating() ||
		*of.crashGeneration != of.parent.last.Generation {
		return false
	}
	return !slices.ContainsFunc(siblings, func(other *member) bool {
		isNew := other.last == nil || other.last.Created > m.last.Created
		return other.of.Kind == of.Kind && other.of.crashGeneration == nil && isNew
	})
}

// descendsFrom reports whether the member or one of its ancestors is this object, as when a Kustomization lists itself.
func (m *member) descendsFrom(id identity) bool {
	return id == m.identity() || m.of != nil && m.of.parent.descendsFrom(id)
}

func (m *member) newChild(given check.Child) *member {
	child := &member{
		run: m.run, context: m.contextOf(given), target: &target{Target: Target{Kind: given.Kind, Optional: given.Optional}, run: m.run},
		origin: given.Origin, key: given.Key, of: &parentage{parent: m, Child: given, depth: m.depth() + 1},
	}
	child.isBeingRead = child.context.isTree()
	m.run.engine.mark(child)
	return child
}

func (m *member) dropFrom(top *subtree) {
	m.releaseOwn()
	m.releaseReads()
	m.state = leftState
	key := m.of.parent.keyOf(m.of.Child)
	if history, lasts := m.history.Drop(m.of.Inherited, m.verdict.State.Passes()); lasts && key.before == nil {
		top.dropped[key.identity] = history
	}
	delete(top.descendants, key)
	delete(top.waitingParents, m)
	for child := range m.children {
		child.dropFrom(top)
	}
	for parent := range top.waitingParents {
		m.run.engine.mark(parent)
	}
}

// children yields the member's children.
func (m *member) children(yield func(*member) bool) {
	if m.tree != nil {
		slices.Values(m.tree.children)(yield)
	}
}

// walk visits the member and all its descendants.
func (m *member) walk(visit func(*member)) {
	visit(m)
	for child := range m.children {
		child.walk(visit)
	}
}

// resolveChild finds the resource of a child's kind. It reports false, with a verdict, while it cannot.
func (m *member) resolveChild() (v verdict.Verdict, ok bool) {
	d := &m.context.discovery
	if m.kind.Kind != "" && (m.stream == nil || m.stream.State() != cache.Unserved) {
		return v, true
	}
	if m.kind.Kind != "" && m.role() == verdict.Required { // its CRD may have gone, or may serve another version now
		d.want()
		d.tell(m)
	}
	kind, access := m.Resolve(m.of.Kind)
	switch {
	case access == lookup.Loading:
		return verdict.Pendingf(verdict.Loading, "its kind has not been looked up"), false
	case access == lookup.Denied:
		if m.rules().Deletes() {
			return verdict.Metf("it is gone, as the server has no kind %s", m.of.Kind), false
		}
		if m.role() == verdict.Required { // its CRD may be on its way
			d.want()
		}
		return verdict.Pendingf(verdict.NotFound, "the server has no kind %s", m.of.Kind), false
	case kind != m.kind:
		if !kind.Namespaced {
			m.key.Namespace = ""
		}
		m.releaseOwn()
		m.kind, m.source = kind, m.run.engine.sourceFor(kind)
	}
	return v, true
}
