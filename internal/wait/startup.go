package wait

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/verdict"
)

// startups tracks the members that are still starting, such as a database or a migration Job. Other containers may
// crash until those members are done, so the crash rules need to know about them.
type startups struct {
	// starting has the name of each member that is starting. queue lists the members in the order in which they began,
	// and may still include members that are done.
	starting map[*member]string
	queue    []*member
	doneAt   time.Time
	// others is the value that judgements are given as check.Input.Others. crashing are the members to judge again when
	// the value changes.
	others   podhealth.Startup
	crashing map[*member]struct{}
}

func newStartups() startups {
	return startups{starting: map[*member]string{}, crashing: map[*member]struct{}{}}
}

// noteStartup records from a new judgement whether the member is starting, and whether it is crashing.
func (s *startups) noteStartup(m *member, own podhealth.Startup, problems []verdict.Problem) {
	if m.role() == verdict.Explains {
		return
	}
	switch _, was := s.starting[m]; {
	case own.Awaited == "" && was:
		s.noteEnd(m)
	case own.Awaited != "" && !was:
		s.starting[m], s.queue = own.Awaited, append(s.queue, m)
	}
	s.noteDone(own.DoneAt)
	if slices.ContainsFunc(problems, verdict.Problem.IsCrash) {
		s.crashing[m] = struct{}{}
	}
}

func (s *startups) noteEnd(m *member) {
	delete(s.starting, m)
	s.noteDone(m.context.cache.ServerTime(m.run.engine.now))
}

func (s *startups) noteDone(at time.Time) {
	if at.After(s.doneAt) {
		s.doneAt = at
	}
}

// propagateStartups updates r.others. If the value has changed, it marks the crashing members and reports whether there
// were any.
func (r *run) propagateStartups() (marked bool) {
	var awaited string
	for len(r.queue) > 0 && awaited == "" {
		first := r.queue[0]
		if r.starting[first] != "" && first.state == removedState { // for example, a hook that has ended
			r.noteEnd(first)
		}
		if awaited = r.starting[first]; awaited == "" {
			r.queue = r.queue[1:]
		}
	}
	now := podhealth.Startup{Awaited: awaited, DoneAt: r.doneAt}
	if now == r.others {
		return false
	}
	r.others, marked = now, len(r.crashing) > 0
	for m := range r.crashing {
		r.engine.mark(m)
	}
	clear(r.crashing)
	return marked
}
