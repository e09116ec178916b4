package wait

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/result"
)

const (
	// A list is recent for this long, and the lists of different targets are one look if they came this close to the first.
	recent   = time.Second
	together = 50 * time.Millisecond
	// mostRepeats bounds the rounds that are repeated because an object changed: some objects always do.
	mostRepeats = 3
	// lastLook is how long past the deadline the server may take to show that the timeout is true.
	lastLook = 2 * time.Second
)

// confirmation guards against deciding on a stale view. Watches lag each other and can go silent, so the caches
// together may show a state that never was. Unless a verdict has just come from the one watch that it rests on, or
// from the first lists, all that it rests on is read again, and the verdict must survive that.
type confirmation struct {
	outcome result.Outcome
	round   int
	streams []*stream
	// askedStep is the engine's step in which the round began, and repeats counts the rounds before it.
	askedStep, repeats int
	// waited is set once the first look has been found wanting.
	waited bool
	// lastRound is the round of the look at the deadline.
	lastRound int
}

func (r *run) unconfirm() {
	r.round, r.streams, r.repeats = 0, nil, 0
	r.waited = r.waited || r.firstLookDone()
}

// interrupted starts a confirmation over when one of its streams fails: the others' answers would be old by its end.
func (r *run) interrupted(s *stream) {
	if slices.Contains(r.streams, s) {
		r.unconfirm()
	}
}

func (r *run) confirmed(outcome result.Outcome, basis func() []*stream) bool {
	e := r.engine
	if r.outcome != outcome {
		r.outcome, r.round, r.streams = outcome, 0, nil
	}
	if r.round != 0 && !r.answered() {
		return false
	}
	streams := basis()
	if slices.ContainsFunc(streams, func(s *stream) bool { return s.state != live && s.state != absent }) {
		r.round, r.streams = 0, nil
		return false
	}
	// Objects that are the same before and after a moment were all so at that moment. One that changed proves nothing.
	changed := slices.ContainsFunc(streams, func(s *stream) bool { return s.changedStep > r.askedStep })
	switch {
	case r.round == 0 && r.fresh(streams):
		return true
	case r.round == 0:
		r.round, r.askedStep = e.newRound(), e.steps
	case changed && len(streams) > 1 && r.repeats < mostRepeats:
		r.round, r.askedStep, r.repeats = e.newRound(), e.steps, r.repeats+1
	}
	r.streams = streams
	for _, s := range streams {
		e.refresh(s, r.round)
	}
	return r.answered()
}

func (r *run) answered() bool {
	return !slices.ContainsFunc(r.streams, func(s *stream) bool { return s.round < r.round && s.state != denied })
}

func (r *run) fresh(streams []*stream) bool {
	e := r.engine
	if len(streams) == 1 && streams[0].eventStep == e.steps && !streams[0].replaying {
		return true
	}
	var firstTarget time.Time
	for _, s := range streams {
		if r.waited || s.replaying || s.heardAt.After(s.listedAt) || e.now.Sub(s.listedAt) > recent {
			return false
		}
		if len(s.named)+len(s.selections) == 0 {
			continue
		}
		if firstTarget.IsZero() {
			firstTarget = s.listedAt
		}
		if s.listedAt.Sub(firstTarget).Abs() > together {
			return false
		}
	}
	return true
}

// basis is the streams that a pass rests on.
func (r *run) basis() []*stream {
	set := r.selectionStreams()
	r.members(func(m *member) { m.addStreams(set, false) })
	return inOrder(set)
}

// blame is the streams that a member's failure rests on.
func (r *run) blame(m *member) []*stream {
	set := map[*stream]bool{}
	if m.selection != nil {
		set = r.selectionStreams()
	}
	if m.verdict.FromRelated {
		m.addStreams(set, true)
	} else if m.own != nil {
		set[m.own] = true
	}
	return inOrder(set)
}

func (r *run) selectionStreams() map[*stream]bool {
	set := map[*stream]bool{}
	for _, t := range r.selecting {
		for _, sel := range t.selections {
			if sel.stream != nil && (!r.AcceptsAbsence() || !sel.looked) {
				set[sel.stream] = true
			}
		}
	}
	return set
}

func (m *member) addStreams(set map[*stream]bool, advisory bool) {
	if m.own != nil {
		set[m.own] = true
	}
	for _, in := range m.interests {
		if advisory || !in.advisory {
			set[in.stream] = true
		}
	}
}

func inOrder(set map[*stream]bool) []*stream {
	return slices.SortedFunc(maps.Keys(set), func(a, b *stream) int { return cmp.Compare(a.id, b.id) })
}

// expire ends a run at its deadline: with a timeout if the server shows that nothing was missed, and else with an error.
func (r *run) expire() {
	e := r.engine
	if r.lastRound == 0 {
		r.lastRound = e.newRound()
	}
	var unheard []*link
	for _, s := range r.basis() {
		if s.state == lost || s.state == unserved && !e.reached || s.heardAt.Before(r.deadline.Add(-recent)) {
			e.refresh(s, r.lastRound)
			unheard = append(unheard, &s.link)
		}
	}
	if d := &e.discovery; d.asking && (d.state != live || d.heardAt.Before(r.deadline.Add(-lastLook))) && r.awaitsKind() {
		unheard = append(unheard, &d.link)
	}
	if i := slices.IndexFunc(unheard, func(l *link) bool { return l.state == lost && (l.id == 0 || l.lostAt.After(r.deadline)) }); i >= 0 {
		e.unreachable(unheard[i].err)
		return
	}
	late := e.due(r.deadline.Add(lastLook))
	switch {
	case len(unheard) > 0 && late && unheard[0].state == lost:
		e.unreachable(unheard[0].err)
	case len(unheard) > 0 && late:
		e.unreachable(nil)
	case late || len(unheard) == 0 && r.round == 0 && r.opening == 0:
		e.finish(r.timedOut(false))
	}
}

func (r *run) awaitsKind() bool {
	return !r.engine.reached || slices.ContainsFunc(r.targets, func(t *target) bool { return t.kind != nil && t.kind.resources == nil })
}
