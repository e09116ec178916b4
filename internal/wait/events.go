package wait

import (
	"fmt"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/result"
)

// onStream applies an event to its stream, unless that has been stopped, and has the result judged before the next event.
func (e *Engine) onStream(id cache.ID, apply func(*cache.Stream)) {
	if s := e.cache.Stream(id); s != nil {
		apply(s)
		e.urgent = true
	}
}

func (ev Listed) apply(e *Engine) { e.onStream(ev.ID, func(s *cache.Stream) { s.Listed(ev.List) }) }

func (ev Changed) apply(e *Engine) {
	if s := e.cache.Stream(ev.ID); s != nil {
		s.Changed(ev.Object, ev.Gone)
	}
}

func (ev Searched) apply(e *Engine) {
	e.onStream(ev.ID, func(s *cache.Stream) { s.Searched(ev.Matched, ev.Round) })
}

func (Reached) apply(e *Engine) { e.cache.Health.Reached = true }

func (ev Lost) apply(e *Engine) {
	e.onStream(ev.ID, func(s *cache.Stream) {
		s.Failed(ev.Err)
		for _, r := range e.runs {
			r.streamFailed(s)
		}
	})
}

func (ev Resumed) apply(e *Engine) { e.onStream(ev.ID, (*cache.Stream).Resumed) }

func (ev Denied) apply(e *Engine) {
	e.onStream(ev.ID, func(s *cache.Stream) { s.Deny(ev.Verb, ev.Err) })
}

func (ev Unserved) apply(e *Engine) {
	e.onStream(ev.ID, func(s *cache.Stream) {
		s.NotServed(ev.Round)
		if s.State() == cache.Unserved {
			e.discovery.want()
		}
	})
}

func (ev Aborted) apply(e *Engine) { e.abort(ev.Outcome, ev.Reason, ev.Err.Error()) }

// targetDenied ends the wait, because one of its targets may not be read.
func (e *Engine) targetDenied(s *cache.Stream) {
	e.abort(result.Error, "Forbidden", fmt.Sprintf("%s, which the wait is for; grant get, list and watch on it: %v", missingPermission(s), s.Err))
}

// missingPermission says what a denied stream would have needed.
func missingPermission(s *cache.Stream) string {
	switch {
	case s.Log != nil:
		return "no permission to get pods/log in namespace " + s.Log.Namespace
	case s.Scope.Namespace == "":
		return fmt.Sprintf("no permission to %s %s across the cluster", s.Verb, s.Scope.Kind)
	}
	return fmt.Sprintf("no permission to %s %s in namespace %s", s.Verb, s.Scope.Kind, s.Scope.Namespace)
}
