package condition

import (
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// statusReads is how a JSONPath or an expression reads an object's status.
type statusReads struct {
	// status is set when it reads anything under status but observedGeneration.
	status bool
	// generation is set when the expression reads metadata.generation, and so is assumed to check for a stale status
	// itself.
	generation bool
}

// stale reports whether the part of the status that a JSONPath or an expression reads describes an earlier spec. If the
// text quotes the type of a status condition, that condition's own observedGeneration decides.
func (r statusReads) stale(s Subject, text string) (verdict.Verdict, bool) {
	if !r.status || r.generation || s.IgnoreGeneration {
		return verdict.Verdict{}, false
	}
	status := s.Object.Status()
	named := false
	for _, c := range status.Conditions {
		if c.Observed.Known && (strings.Contains(text, `"`+c.Type+`"`) || strings.Contains(text, "'"+c.Type+"'")) {
			if v, stale := s.Stale(c.Observed); stale {
				return v, true
			}
			named = true
		}
	}
	switch {
	case named:
		return verdict.Verdict{}, false
	case s.Kind.Group == "apps" && s.Kind.Kind != "ControllerRevision" && s.Object.Generation.Known:
		return s.Unobserved()
	case status.Observed.Known || status.Conditions.Get("Ready").Observed.Known:
		return s.StatusIsStale()
	}
	var newest object.Generation
	for _, c := range status.Conditions {
		if c.Observed.Known && c.Observed.N >= newest.N {
			newest = c.Observed
		}
	}
	return s.Stale(newest)
}
