package wait

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// onStream applies an event to its stream, unless the stream has been stopped, and requests a step before the next
// event.
func (k *kubeContext) onStream(id cluster.ID, apply func(*cache.Stream)) {
	if s := k.cache.Stream(id); s != nil {
		apply(s)
		k.engine.urgent = true
	}
}

// take passes an event on to the stream, or the part of the engine, that it is for.
func (k *kubeContext) take(event cluster.Event) {
	e := k.engine
	switch ev := event.(type) {
	case cluster.Changed:
		if s := k.cache.Stream(ev.ID); s != nil {
			s.Changed(ev.Object, ev.Gone)
		}
	case cluster.Listed:
		k.onStream(ev.ID, func(s *cache.Stream) { s.Listed(ev.List) })
	case cluster.Searched:
		k.onStream(ev.ID, func(s *cache.Stream) { s.Searched(ev.Matched, ev.Round) })
	case cluster.Resumed:
		k.onStream(ev.ID, (*cache.Stream).Resumed)
	case cluster.Denied:
		k.onStream(ev.ID, func(s *cache.Stream) { s.Deny(ev.Verb, ev.Err) })
	case cluster.Lost:
		k.onStream(ev.ID, func(s *cache.Stream) {
			s.Failed(ev.Err)
			for _, r := range e.runs {
				r.streamFailed(s)
			}
		})
	case cluster.Unserved:
		k.onStream(ev.ID, func(s *cache.Stream) {
			if s.NotServed(ev.Round); s.State() == cache.Unserved {
				k.discovery.want()
			}
		})
	case cluster.Annotated:
		k.annotated(ev)
	case cluster.Reached:
		k.cache.Health.Reached = true
	case cluster.Discovered:
		k.namespace = cmp.Or(k.namespace, ev.Namespace)
		k.discovered(ev.Catalog)
	case cluster.Aborted:
		if ev.Fault == cluster.BadFieldSelector {
			e.abort(result.Invalid, verdict.InvalidInput, k.Says(ev.Err.Error()))
		} else {
			k.refuse(verdict.Fault(string(ev.Fault)), ev.Err.Error())
		}
	}
}

// targetDenied ends the wait, because one of its targets may not be read.
func (k *kubeContext) targetDenied(s *cache.Stream) {
	text := missingPermission(s) + ", which the wait is for"
	if !errors.Is(s.Err, cluster.ErrForbidden) {
		text += fmt.Sprintf("; grant get, list and watch on it: %v", s.Err)
	}
	k.refuse(verdict.Forbidden, text)
}

// missingPermission describes the permission that a denied stream lacks, or the 404 that an unserved stream gets.
func missingPermission(s *cache.Stream) string {
	switch {
	case s.State() == cache.Denied && errors.Is(s.Err, cluster.ErrForbidden):
		return s.Err.Error()
	case s.State() == cache.Unserved:
		return fmt.Sprintf("the server answers 404 for %s, though its discovery lists them", s.Scope.Kind)
	case s.Scope.Namespace == "":
		return fmt.Sprintf("no permission to %s %s across the cluster", s.Verb, s.Scope.Kind)
	}
	return fmt.Sprintf("no permission to %s %s in namespace %s", s.Verb, s.Scope.Kind, s.Scope.Namespace)
}
