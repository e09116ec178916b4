package wait

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// target is a Target in a running wait.
type target struct {
	Target
	run *run
	// kind is nil for a saved object.
	kind *kindState
	// member is set for a named target. A target with no name has one selection for each of its kinds.
	member     *member
	selections []*selection
}

// identity identifies an object across kinds and clusters, so that an object that is given twice counts once.
type identity struct {
	context *kubeContext
	kind    string
	key     object.Key
}

func (r *run) addTarget(given Target) {
	t := &target{Target: given, run: r}
	r.targets = append(r.targets, t)
	if t.Name == "" {
		r.selecting = append(r.selecting, t)
	} else {
		t.member = &member{run: r, context: r.context, target: t, key: object.Key{Namespace: t.namespace(), Name: t.Name}}
		if t.Manifest {
			t.member.origin = check.Manifest
		}
		r.join(t.member)
	}
	if m := t.member; t.Saved != nil {
		m.source, m.kind, m.key.Namespace = saved, kinds.Of(t.Kind.APIVersion, t.Kind.Kind), t.Namespace
		m.object, m.last = t.Saved, t.Saved
		return
	}
	t.kind = r.context.discovery.stateOf(t.Kind)
	t.kind.targets = append(t.kind.targets, t)
}

func (t *target) namespace() string {
	if t.Name == "" && t.run.AllNamespaces {
		return ""
	}
	return cmp.Or(t.Namespace, t.run.Namespace, t.run.context.namespace)
}

func (t *target) namespaceFor(kind kinds.Resource) string {
	if !kind.Namespaced {
		return ""
	}
	return t.namespace()
}

// resources returns the target's kinds, or nil if they depend on discovery that has not resolved them yet.
func (t *target) resources() []kinds.Resource {
	if t.kind != nil && (t.kind.resources != nil || t.Kind.APIVersion == "") {
		return t.kind.resources
	}
	return []kinds.Resource{t.Kind.Guess()}
}

// bind points the target at the resources that its kind has turned out to be.
func (t *target) bind(resources []kinds.Resource) {
	switch {
	case t.run.phase == phaseMet:
	case t.Name == "":
		t.selectAll(resources)
	case len(resources) > 1:
		t.run.engine.abort(result.Invalid, verdict.InvalidInput,
			fmt.Sprintf("targets: %q is several kinds, so it takes a selector and no name, as in %s -l app=web", t.Kind.Kind, t.Kind.Kind))
	case t.member.kind != resources[0]:
		t.bindMember(resources[0])
	}
}

func (t *target) bindMember(kind kinds.Resource) {
	r, m := t.run, t.member
	m.key.Namespace = t.namespaceFor(kind)
	id := identity{m.context, kind.ID(), m.key}
	if other := r.byIdentity[id]; other != nil && other != m {
		r.leave(m)
		return
	}
	r.byIdentity[id] = m
	m.readFrom(r.engine.sourceFor(kind), kind)
}

func (t *target) selectAll(resources []kinds.Resource) {
	for _, kind := range resources {
		sel := t.run.selections[kind.ID()]
		if sel == nil {
			sel = &selection{run: t.run, target: t, members: map[object.Key]*member{}}
			t.run.selections[kind.ID()], t.selections = sel, append(t.selections, sel)
		}
		if sel.target == t && sel.kind != kind {
			sel.bind(kind)
		}
	}
}

// members yields the run's members in no order.
func (r *run) members(yield func(*member) bool) {
	for _, t := range r.targets {
		if t.member != nil && t.member.state != removedState && !yield(t.member) {
			return
		}
		for _, sel := range t.selections {
			for _, m := range sel.members {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// membersInOrder yields the run's members in the order of its targets. A selection's members are sorted by namespace
// and name.
func (r *run) membersInOrder(yield func(*member) bool) {
	for _, t := range r.targets {
		if t.member != nil && t.member.state != removedState && !yield(t.member) {
			return
		}
		for _, sel := range t.selections {
			for _, m := range sel.inOrder() {
				if !yield(m) {
					return
				}
			}
		}
	}
}

func compareKeys(a, b *member) int {
	return cmp.Or(cmp.Compare(a.key.Namespace, b.key.Namespace), cmp.Compare(a.key.Name, b.key.Name))
}
