package wait

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// selection is the live set of one kind's objects that match a wait's selectors.
type selection struct {
	run     *run
	target  *target
	kind    kinds.Resource
	stream  *stream
	members map[object.Key]*member
	// looked is set once the first list is in.
	looked bool
}

// bind starts the selection, or moves it to another version of its kind when a CRD stops serving one.
func (sel *selection) bind(kind kinds.Resource) {
	r := sel.run
	if old := sel.stream; old != nil {
		old.selections = slices.DeleteFunc(old.selections, func(other *selection) bool { return other == sel })
	}
	sel.kind, sel.stream = kind, nil
	for _, m := range sel.members {
		if r.Deletes() {
			m.follow(kind)
		} else {
			sel.drop(m)
		}
	}
	if sel.looked && r.AcceptsAbsence() {
		return // it takes no more members
	}
	sel.looked = false
	n := need{group: sel.target.group(kind), fields: r.Fields}
	// A watch reports an object that stops matching as deleted, so a deletion is watched for without the labels.
	if !r.Deletes() {
		n.selector = r.Selector.String()
	}
	r.engine.request(n, sel.attach)
}

func (sel *selection) attach(s *stream) {
	sel.stream = s
	s.selections = append(s.selections, sel)
	for _, o := range s.objects {
		sel.saw(o, false)
	}
	if sel.looked = s.loaded(); s.state == denied {
		sel.run.engine.refuse(s)
	}
}

// saw lets an object join, change or leave, and reports whether it is or was a member.
func (sel *selection) saw(o *object.Object, gone bool) bool {
	r, m := sel.run, sel.members[o.Key()]
	if r.done {
		return false
	}
	namespace := sel.target.group(sel.kind).namespace
	matches := (namespace == "" || namespace == o.Namespace) && r.Selector.Matches(labels.Set(o.Labels))
	switch {
	case m != nil && r.Deletes():
		return false // it is followed by name
	case m != nil && (!matches || gone && r.Fields != ""):
		sel.drop(m)
	case m != nil:
		m.saw(o, gone)
	case !matches || gone || sel.looked && r.AcceptsAbsence():
		return false
	default:
		sel.add(o)
	}
	return true
}

func (sel *selection) add(o *object.Object) {
	m := &member{run: sel.run, target: sel.target, selection: sel, origin: check.Selected, kind: sel.kind, key: o.Key()}
	sel.members[m.key] = m
	sel.run.join(m)
	m.saw(o, false)
	if sel.run.Deletes() {
		m.follow(sel.kind)
	} else {
		m.own = sel.stream
	}
}

func (sel *selection) drop(m *member) {
	delete(sel.members, m.key)
	sel.run.leave(m)
	sel.run.engine.urgent = true
}
