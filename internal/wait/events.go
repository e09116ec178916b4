package wait

import (
	"fmt"
	"slices"

	"github.com/kubewait/kubewait/internal/result"
)

func (ev Listed) apply(e *Engine) {
	s := e.streams[ev.ID]
	e.skew, e.urgent = ev.Skew, true
	e.heard(&s.link, live)
	changed := e.replace(s, ev.Objects)
	if changed {
		s.changedStep = e.steps
	}
	// A refresh that finds what the watch had not told is a gap too.
	if ev.Gap || changed && !ev.Polled {
		s.gapAt = e.now
	}
	s.listedAt, s.round, s.replaying, s.eventStep = e.now, ev.Round, false, e.steps
	s.behind = slices.DeleteFunc(s.behind, func(m *member) bool {
		e.mark(m)
		return m.ownRound <= s.round
	})
}

func (ev Changed) apply(e *Engine) {
	s := e.streams[ev.ID]
	if !s.replaying {
		s.heardAt = e.now
	}
	if e.put(s, ev.Object, ev.Gone) {
		s.eventStep, s.changedStep = e.steps, e.steps
	}
}

func (ev Lost) apply(e *Engine) {
	l := e.link(ev.ID)
	if l == nil {
		return
	}
	wasOpening := l.state == opening
	e.setState(l, lost)
	l.err, l.lostAt = ev.Err, e.now
	e.lastErr, e.reached, e.urgent = ev.Err, e.reached || ev.Answered, true
	if s := e.streams[ev.ID]; s != nil {
		if wasOpening {
			e.markUsers(s)
		}
		for _, r := range e.runs {
			r.interrupted(s)
		}
	} else if log := e.logs.byID[ev.ID]; log != nil {
		e.markAll(log.users)
	}
}

func (ev Resumed) apply(e *Engine) {
	s := e.streams[ev.ID]
	e.setState(&s.link, live)
	s.replaying, e.urgent = true, true
}

func (ev Denied) apply(e *Engine) {
	l := e.link(ev.ID)
	if l == nil {
		return
	}
	e.heard(l, denied)
	l.err, l.verb, e.urgent = ev.Err, ev.Verb, true
	s := e.streams[ev.ID]
	if s == nil {
		e.markAll(e.logs.byID[ev.ID].users)
		return
	}
	e.markUsers(s)
	e.refuse(s)
}

// refuse deals with the targets of a watch that is denied. A role may allow each name and not the list.
func (e *Engine) refuse(s *stream) {
	fail := func(r *run) {
		if !r.done {
			e.abort(result.Error, "Forbidden", fmt.Sprintf("%s, which the wait is for; grant get, list and watch on it: %v", s.permission(), s.err))
		}
	}
	for _, sel := range s.selections {
		fail(sel.run)
	}
	for _, members := range s.named {
		for _, m := range members {
			if s.scope.Name != "" {
				fail(m.run)
			} else {
				m.follow(m.kind)
			}
		}
	}
}

func (s *stream) permission() string {
	return permission(s.verb, s.scope.Kind.String(), s.scope.Namespace)
}

func permission(verb, resource, namespace string) string {
	if namespace == "" {
		return fmt.Sprintf("no permission to %s %s across the cluster", verb, resource)
	}
	return fmt.Sprintf("no permission to %s %s in namespace %s", verb, resource, namespace)
}

func (ev Unserved) apply(e *Engine) {
	s := e.streams[ev.ID]
	state := unserved
	if s.state == absent {
		state = absent
	}
	e.setState(&s.link, state)
	s.heardAt, s.round, e.urgent = e.now, ev.Round, true
	if state == unserved {
		e.markUsers(s)
		e.discovery.wanted = true
	}
}

func (ev Scanned) apply(e *Engine) {
	if log := e.logs.byID[ev.ID]; log != nil {
		e.heard(&log.link, live)
		log.matched, e.urgent = log.matched || ev.Matched, true
		e.markAll(log.users)
	}
}

func (ev Aborted) apply(e *Engine) { e.abort(ev.Outcome, ev.Reason, ev.Err.Error()) }

func (e *Engine) link(id ID) *link {
	if s := e.streams[id]; s != nil {
		return &s.link
	}
	if log := e.logs.byID[id]; log != nil {
		return &log.link
	}
	if id == 0 {
		return &e.discovery.link
	}
	return nil // a log that has been stopped
}
