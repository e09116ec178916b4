package wait

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// target is a Target in a running wait.
type target struct {
	Target
	run  *run
	kind *kindState
	// members is the one member of a named target. A selection's are in selections, one for each kind.
	members    []*member
	selections []*selection
}

// identity tells objects of all kinds apart, so that one that is given twice counts once.
type identity struct {
	kind string
	key  object.Key
}

func (e *Engine) addTarget(r *run, given Target, byRef map[kinds.Ref]*kindState) {
	t := &target{Target: given, run: r}
	r.targets = append(r.targets, t)
	if t.Name == "" {
		r.selecting = append(r.selecting, t)
	} else {
		m := &member{run: r, target: t, key: object.Key{Namespace: t.namespace(), Name: t.Name}}
		if t.Manifest {
			m.origin = check.Manifest
		}
		t.members = []*member{m}
		r.join(m)
		if t.Saved != nil {
			m.kind, m.key, m.object = kinds.Of(t.Kind.APIVersion, t.Kind.Kind), object.Key{Namespace: t.Namespace, Name: t.Name}, t.Saved
			return
		}
	}
	if byRef[t.Kind] == nil {
		byRef[t.Kind] = &kindState{ref: t.Kind}
		e.discovery.kinds = append(e.discovery.kinds, byRef[t.Kind])
	}
	t.kind = byRef[t.Kind]
	t.kind.targets = append(t.kind.targets, t)
}

func (t *target) namespace() string {
	if t.Name == "" && t.run.AllNamespaces {
		return ""
	}
	return cmp.Or(t.Namespace, t.run.Namespace, t.run.engine.plan.Namespace)
}

func (t *target) group(kind kinds.Resource) group {
	if !kind.Namespaced {
		return group{kind: kind}
	}
	return group{kind, t.namespace()}
}

// bind points the targets of a kind at the resources that it has turned out to be.
func (e *Engine) bind(k *kindState, resources []kinds.Resource) {
	k.resources, k.looked = resources, true
	for _, t := range k.targets {
		switch {
		case t.run.done:
		case t.Name == "":
			t.selectAll(resources)
		case len(resources) > 1:
			e.abort(result.Invalid, verdict.InputError, fmt.Sprintf("targets: %q is several kinds, so it takes a selector and no name, as in %s -l app=web", t.Kind.Kind, t.Kind.Kind))
		case t.members[0].kind != resources[0]:
			t.members[0].bind(resources[0])
		}
	}
}

func (t *target) selectAll(resources []kinds.Resource) {
	for _, kind := range resources {
		sel := t.run.selected[kind.ID()]
		if sel == nil {
			sel = &selection{run: t.run, target: t, members: map[object.Key]*member{}}
			t.run.selected[kind.ID()], t.selections = sel, append(t.selections, sel)
		}
		if sel.target == t && sel.kind != kind {
			sel.bind(kind)
		}
	}
}

// each yields the target's members in a fixed order.
func (t *target) each(yield func(*member) bool) {
	members := slices.Clone(t.members)
	for _, sel := range t.selections {
		members = append(members, slices.SortedFunc(maps.Values(sel.members), func(a, b *member) int {
			return cmp.Or(cmp.Compare(a.key.Namespace, b.key.Namespace), cmp.Compare(a.key.Name, b.key.Name))
		})...)
	}
	for _, m := range members {
		if !m.left && !yield(m) {
			return
		}
	}
}
