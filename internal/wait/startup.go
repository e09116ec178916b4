package wait

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/verdict"
)

// startups keeps what a run's containers may be waiting for, such as a database, and which members that matters to.
type startups struct {
	// starting has the name of each such member. queue has them in the order in which they began, with some that have ended.
	starting map[*member]string
	queue    []*member
	doneAt   time.Time
	// others is what the members have been told, and crashing are those that have to be judged again when that changes.
	others   podhealth.Startup
	crashing map[*member]struct{}
}

func newStartups() startups {
	return startups{starting: map[*member]string{}, crashing: map[*member]struct{}{}}
}

// noteStartup takes a member's new judgement.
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

// tellOfStartups has the crashing members judged again if what is starting has changed, and reports whether there are any.
func (r *run) tellOfStartups() (marked bool) {
	var awaited string
	for len(r.queue) > 0 && awaited == "" {
		first := r.queue[0]
		if r.starting[first] != "" && first.state == leftState { // as a hook is when it ends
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
