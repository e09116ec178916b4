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
	// generation is set when it compares the generations itself.
	generation bool
}

// stale reports whether the part of the status that a condition reads describes an earlier spec. A status condition
// that the text names in quotes goes by its own generation.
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
