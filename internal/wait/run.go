package wait

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// run is a Wait in progress. It keeps counts, so that an event costs the same however many members there are.
type run struct {
	*Wait
	engine   *Engine
	deadline time.Time

	targets   []*target
	selecting []*target
	named     map[identity]*member
	selected  map[string]*selection

	// byName and bySelector count members in each verdict.State.
	byName, bySelector [4]int
	// opening counts members that await a first answer, loading those that cannot pass without one, and
	// unseen the named ones that have never appeared.
	opening, loading, unseen int
	// blamed are the members that have failed, and the left-out pods of a failed Job.
	blamed map[*member]struct{}

	heldSince time.Time
	// appeared is set once the selections have had a member.
	appeared bool
	confirmation
	done bool
}

func (r *run) join(m *member) {
	r.count(m, +1)
	r.engine.mark(m)
}

func (r *run) leave(m *member) {
	if !m.left {
		r.count(m, -1)
		m.forget()
		m.left = true
	}
}

func (r *run) count(m *member, n int) {
	v := &m.verdict
	if m.origin == check.Selected {
		r.bySelector[v.State] += n
	} else {
		r.byName[v.State] += n
	}
	if m.opening {
		r.opening += n
	}
	if m.loading {
		r.loading += n
	}
	if v.Reason == verdict.NotFound && m.neverSeen {
		r.unseen += n
	}
	if v.State == verdict.Failed || v.State == verdict.LeftOut && v.Reason != "" {
		if r.blamed[m] = struct{}{}; n < 0 {
			delete(r.blamed, m)
		}
	}
}

// matching is the size of the selections.
func (r *run) matching() int {
	return r.bySelector[verdict.Pending] + r.bySelector[verdict.Met] + r.bySelector[verdict.Failed]
}

// selectionsRead reports whether the selections' members are known, and whether all their kinds are served.
func (r *run) selectionsRead() (read, served bool) {
	read, served = true, true
	for _, t := range r.selecting {
		k := t.kind
		served = served && k.resources != nil && !k.absent
		read = read && (k.resources != nil || k.absent) && (k.doubt == "" || !r.Deletes())
		for _, sel := range t.selections {
			read = read && sel.looked
		}
	}
	return read, served
}

func (r *run) holds() bool {
	if r.byName[verdict.Pending]+r.byName[verdict.Failed] > 0 {
		return false
	}
	if len(r.selecting) == 0 {
		return true
	}
	read, served := r.selectionsRead()
	n := r.matching()
	if !read || !r.AcceptsAbsence() && (!served || n < r.MinCount) {
		return false
	}
	return n == 0 || r.bySelector[verdict.Met] >= r.Quorum.Of(n)
}

// culprit is the member that has failed the wait, if one has.
func (r *run) culprit() *member {
	if len(r.blamed) == 0 {
		return nil
	}
	n := r.matching()
	expected := max(n, r.MinCount)
	tooFew := expected-r.bySelector[verdict.Failed] < r.Quorum.Of(expected)
	read, _ := r.selectionsRead()
	var candidates []*member
	for m := range r.blamed {
		switch {
		case m.opening: // its pods are about to explain it
		case m.verdict.State == verdict.LeftOut && (n > 0 || !read):
		case m.verdict.State == verdict.Failed && m.origin == check.Selected && !m.verdict.FromFailOn && (!tooFew || !read):
		default:
			candidates = append(candidates, m)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *member) int {
		return cmp.Or(a.decidedAt.Compare(b.decidedAt), cmp.Compare(a.key.Name, b.key.Name), cmp.Compare(a.kind.Kind, b.kind.Kind))
	})
}

// firstLookDone reports whether everything that was asked for at the start has been answered.
func (r *run) firstLookDone() bool {
	for _, t := range r.selecting {
		if k := t.kind; !k.looked || k.resources == nil && !k.absent && k.doubt == "" ||
			slices.ContainsFunc(t.selections, func(sel *selection) bool { return !sel.looked }) {
			return false
		}
	}
	return r.opening == 0 && r.loading == 0
}

func (r *run) missing() bool {
	return r.unseen > 0 || len(r.selecting) > 0 && !r.appeared && r.MinCount > 0 && !r.AcceptsAbsence()
}

// step ends the run if it can. A failure comes before a pass, and a pass before the deadline.
func (r *run) step() {
	e := r.engine
	r.appeared = r.appeared || r.matching() > 0
	switch culprit := r.culprit(); {
	case culprit != nil:
		// fail-on asks whether the object was ever so, and a second look could only lose that.
		if v := culprit.verdict; v.FromFailOn && !v.FromRelated || r.confirmed(result.Failed, func() []*stream { return r.blame(culprit) }) {
			e.finish(r.failure(culprit))
		}
	case r.stable():
		if r.confirmed(result.Met, r.basis) && r.stable() {
			r.retire()
		}
	case r.Once && r.firstLookDone():
		e.finish(r.timedOut(false))
	case r.AppearTimeout > 0 && r.missing() && r.firstLookDone() && e.due(e.start.Add(r.AppearTimeout)):
		if r.confirmed(result.Timeout, r.basis) {
			e.finish(r.timedOut(true))
		}
	default:
		r.unconfirm()
	}
	if !r.done && e.result == nil && e.due(r.deadline) {
		r.expire()
	}
}

// stable reports whether the conditions hold, and have for stable-for.
func (r *run) stable() bool {
	e := r.engine
	if !r.holds() {
		r.heldSince = time.Time{}
		return false
	}
	if r.StableFor == 0 {
		return true
	}
	if r.heldSince.IsZero() {
		r.heldSince = e.now
	}
	if !e.due(r.heldSince.Add(r.StableFor)) {
		return false
	}
	for _, s := range r.basis() {
		if s.gapAt.After(r.heldSince) {
			r.heldSince = s.gapAt
		}
	}
	return e.due(r.heldSince.Add(r.StableFor))
}

// retire freezes a run that is met: it stays met while the others go on.
func (r *run) retire() {
	r.done = true
	r.members(func(m *member) { m.forget() })
}

// members visits the members in no order.
func (r *run) members(visit func(*member)) {
	for _, t := range r.targets {
		for _, m := range t.members {
			if !m.left {
				visit(m)
			}
		}
		for _, sel := range t.selections {
			for _, m := range sel.members {
				visit(m)
			}
		}
	}
}
