package condition

import (
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Subject is the object that a condition is asked about.
type Subject struct {
	Kind   kinds.Resource
	Object *object.Object
	// IgnoreGeneration accepts a status that describes an earlier spec.
	IgnoreGeneration bool
}

// IsSecret reports whether values of the object, and values that it is compared with, must stay out of messages.
func (s Subject) IsSecret() bool { return s.Kind.Is(kinds.Secret) }

// Stale reports whether a status that observed this generation describes an earlier spec.
func (s Subject) Stale(observed object.Generation) (verdict.Verdict, bool) {
	if s.IgnoreGeneration || !observed.Behind(s.Object.Generation) {
		return verdict.Verdict{}, false
	}
	return StaleStatus("its status is of generation %d, and its spec of generation %d", observed.N, s.Object.Generation.N), true
}

// StaleStatus is the verdict on an object whose status describes an earlier spec.
func StaleStatus(format string, args ...any) verdict.Verdict {
	return verdict.Pendingf(verdict.StaleStatus, format, args...).
		WithAdvice("check that its controller is running; ignore-generation accepts a status that lags")
}

// Unobserved is like Stale, for kinds whose controller always writes status.observedGeneration. A missing
// observedGeneration then means that the controller has not seen the object.
func (s Subject) Unobserved() (verdict.Verdict, bool) {
	observed := s.Object.Status().Observed
	if !observed.Known || observed.N == 0 {
		return verdict.Pendingf(verdict.NotObserved, "its controller has not observed generation %d yet", max(1, s.Object.Generation.N)), true
	}
	return s.Stale(observed)
}

// StatusIsStale reports whether the status as a whole describes an earlier spec. The Ready condition's own generation
// comes first, because Flux moves status.observedGeneration only after a success. Other conditions do not count,
// because many controllers leave them at the generation in which they last changed.
func (s Subject) StatusIsStale() (verdict.Verdict, bool) {
	status := s.Object.Status()
	return s.Stale(observedBy(status.Conditions.Get("Ready"), status.Observed))
}

// Current returns the condition of the given type. It returns a zero condition if the condition is missing or describes
// an earlier spec.
func (s Subject) Current(kind string) object.Condition {
	status := s.Object.Status()
	c := status.Conditions.Get(kind)
	if _, stale := s.Stale(observedBy(c, status.Observed)); stale {
		return object.Condition{}
	}
	return c
}

// observedBy is the generation that a condition describes: its own if it has one, and otherwise the status's.
func observedBy(c object.Condition, status object.Generation) object.Generation {
	if c.Observed.Known {
		return c.Observed
	}
	return status
}
