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

// childInfo links a child member to its parent. The parent either manages the child, or is downstream of the child on
// the change's path.
type childInfo struct {
	parent *member
	check.Child
	// depth is 1 for a target's child, and position is its index among its parent's children.
	depth, position int
	// exempt is set while the child's Exemption holds for its object.
	exempt bool
	// standing and seen are check.Output's Standing and Seen from the child's last judgement.
	standing track.Standing
	seen     track.Origin
	// crashGeneration is the parent's metadata.generation when the child was seen in a crash state. It is reset to nil
	// when the child passes.
	crashGeneration *object.Generation
}

// subtree is the state of a member that has children. Such a member's verdict combines the verdict on its own object
// with the children's verdicts.
type subtree struct {
	own       check.Output
	ownUnread unreadInputs
	children  []*member
	summaries summaries
	below     track.Below
	// cause is the child from which the member takes its failure or its reason.
	cause *member
	// blocker is the child that reports show as blocking the member. It is the cause if there is one, and otherwise,
	// while the change is under way, a child that is not ready.
	blocker *member
	// descendants has each object below a target once, however many parents list it. Only a target's subtree has it.
	descendants map[childKey]*member
	// When two parents list the same child, the child belongs to the parent that listed it first. waitingParents are
	// the other parents, which are judged again when a child is dropped. Only a target's subtree has this field.
	waitingParents map[*member]struct{}
	// dropped keeps the histories of descendants that are no longer listed, because a parent lists no children while
	// its status is stale. Only a target's subtree has this field.
	dropped map[identity]check.Dropped
}

// childKey identifies a child within one target's tree.
type childKey struct {
	identity
	role verdict.Role
	// before is the parent of an upstream member or a witness. Such a child answers that parent alone, so it is not
	// shared with other parents.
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
	for m.asChild != nil {
		m = m.asChild.parent
	}
	return m
}

func (m *member) depth() int {
	if m.asChild == nil {
		return 0
	}
	return m.asChild.depth
}

// role is the member's effect on its parent's verdict. A child's role is never stronger than its parent's role.
func (m *member) role() verdict.Role {
	if m.asChild == nil {
		return verdict.Required
	}
	if m.asChild.exempt {
		return verdict.Explains
	}
	return m.asChild.Role
}

func (m *member) rules() *check.Rules {
	r := m.run
	if m.asChild == nil {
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
	if child.Witness != check.NoWitness || child.Link.IsUpstream() && (m.asChild == nil || m.isUpstream()) {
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
		// A member that only explains is not followed into another cluster, since an outage there would end the wait.
		if given.Context != "" && m.role() == verdict.Explains {
			continue
		}
		given.Role = min(given.Role, m.role())
		key := m.keyOf(given)
		child := top.descendants[key]
		switch {
		case kept[child] || key.before == nil && m.descendsFrom(key.identity):
			continue
		// The upstream object is already judged as a required child elsewhere in the tree.
		case key.before == nil && given.Link.IsUpstream() && top.descendants[childKey{identity: key.identity, role: verdict.Required}] != nil:
			top.waitingParents[m] = struct{}{}
			continue
		case child == nil:
			child = m.newChild(given)
			top.descendants[key] = child
			if key.before == nil {
				child.history = top.dropped[key.identity].Resume(given.Inherited)
				delete(top.dropped, key.identity)
			}
		case child.asChild.parent != m:
			top.waitingParents[m] = struct{}{}
			continue
		case child.asChild.Child != given:
			child.asChild.Child, child.target.Optional = given, given.Optional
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

// noteCrash records whether an optional child, such as a child found by ownerReferences or labels, is crashing.
func (m *member) noteCrash(v verdict.Verdict) {
	switch {
	case m.asChild == nil || !m.asChild.Optional || m.asChild.parent.last == nil:
	case v.State.Passes() && m.asChild.crashGeneration != nil:
		m.asChild.crashGeneration = nil
		m.asChild.parent.markAfterRest() // this child may replace a deleted sibling
	case v.State.Passes():
	case m.object != nil && !m.object.Terminating() && (v.State == verdict.Failed || slices.ContainsFunc(v.Problems, verdict.Problem.IsCrash)):
		m.asChild.crashGeneration = new(m.asChild.parent.last.Generation)
	}
}

// deletedWhileCrashing reports whether a child that is no longer listed must still block its parent. Deleting a
// crashing child fixes nothing, unless the parent has a new spec or has created a replacement.
func (m *member) deletedWhileCrashing(siblings []*member) bool {
	of := m.asChild
	if of.crashGeneration == nil || m.role() != verdict.Required || m.object != nil && !m.object.Terminating() ||
		*of.crashGeneration != of.parent.last.Generation {
		return false
	}
	return !slices.ContainsFunc(siblings, func(other *member) bool {
		isNew := other.last == nil || other.last.Created > m.last.Created
		return other.asChild.Kind == of.Kind && other.asChild.crashGeneration == nil && isNew
	})
}

// descendsFrom reports whether the member or one of its ancestors is this object, as when a Kustomization lists itself.
func (m *member) descendsFrom(id identity) bool {
	return id == m.identity() || m.asChild != nil && m.asChild.parent.descendsFrom(id)
}

func (m *member) newChild(given check.Child) *member {
	child := &member{
		run: m.run, context: m.contextOf(given), target: &target{Target: Target{Kind: given.Kind, Optional: given.Optional}, run: m.run},
		origin: given.Origin, key: given.Key, asChild: &childInfo{parent: m, Child: given, depth: m.depth() + 1},
	}
	child.isBeingRead = child.context.isTree()
	m.run.engine.mark(child)
	return child
}

func (m *member) dropFrom(top *subtree) {
	m.releaseOwn()
	m.releaseReads()
	m.state = removedState
	key := m.asChild.parent.keyOf(m.asChild.Child)
	if history, lasts := m.history.Drop(m.asChild.Inherited, m.verdict.State.Passes()); lasts && key.before == nil {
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

// resolveChild finds the API resource for a child's kind. While the kind cannot be resolved, it returns false and the
// verdict to use instead.
func (m *member) resolveChild() (v verdict.Verdict, ok bool) {
	d := &m.context.discovery
	if m.kind.Kind != "" && (m.stream == nil || m.stream.State() != cache.Unserved) {
		return v, true
	}
	if m.kind.Kind != "" && m.role() == verdict.Required { // the CRD may be deleted, or serve another version
		d.want()
		d.markOnAnswer(m)
	}
	kind, access := m.Resolve(m.asChild.Kind)
	switch {
	case access == lookup.Loading:
		return verdict.Pendingf(verdict.Loading, "its kind has not been looked up"), false
	case access == lookup.Denied:
		if m.rules().Deletes() {
			return verdict.Metf("it is gone, as the server has no kind %s", m.asChild.Kind), false
		}
		if m.role() == verdict.Required { // the CRD may not be installed yet
			d.want()
		}
		return verdict.Pendingf(verdict.NotFound, "the server has no kind %s", m.asChild.Kind), false
	case kind != m.kind:
		if !kind.Namespaced {
			m.key.Namespace = ""
		}
		m.releaseOwn()
		m.kind, m.source = kind, m.run.engine.sourceFor(kind)
	}
	return v, true
}
