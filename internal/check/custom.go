package check

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// custom is a custom resource, read without a schema.
type custom struct {
	*scene
	root, status object.Value
	observed     object.Generation
	conditions   object.Conditions
}

func readCustom(s *scene) *custom {
	root := object.ValueOf(s.Object.Unstructured(s.Kind))
	status := s.Object.Status()
	return &custom{scene: s, root: root, status: root.Key("status"), observed: status.Observed, conditions: status.Conditions}
}

// customReady applies, in order: the generation, a terminal state, a missing status, a pause, and then the kind's own
// rule or the general one.
func customReady(s *scene) verdict.Verdict {
	c := readCustom(s)
	rule, listed := ruleFor(s.Kind)
	if v, stale := c.staleStatus(); stale {
		return v
	}
	if v := c.failure(rule); v.State == verdict.Failed {
		return verdict.Pendingf(v.Reason, "%s", v.Message)
	}
	if seen, ok := anyHolds(c, rule.unless); ok {
		return verdict.Pendingf("NotReady", "%s", seen)
	}
	if _, ok := anyHolds(c, rule.static); ok {
		return verdict.Metf("it exists, and its kind reports no readiness")
	}
	if c.withoutStatus() {
		return c.noStatus(listed)
	}
	if seen, ok := c.paused(); ok {
		return verdict.Pendingf("Paused", "it is paused: %s", seen)
	}
	if len(rule.ready) == 0 {
		return c.general()
	}
	var parts []verdict.Verdict
	for _, test := range rule.ready {
		if seen, ok := test(c); ok {
			parts = append(parts, verdict.Metf("%s", seen))
		} else {
			parts = append(parts, verdict.Pendingf("NotReady", "%s", seen))
		}
	}
	return verdict.Join(parts, "; ")
}

// staleStatus is the generation gate. The status's own generation counts, and so do those of the conditions that
// sum it up; other conditions are often left at the generation in which they last changed.
func (c *custom) staleStatus() (verdict.Verdict, bool) {
	if v, stale := c.stale(c.observed); stale {
		if ready := c.conditions.Get("Ready"); !ready.Observed.Known || ready.Observed.Behind(c.Object.Generation) {
			return v, true
		}
	}
	return c.stale(c.conditions.Get("Ready").Observed)
}

// withoutStatus also covers the defaults that a schema fills in, which are not a controller's word.
func (c *custom) withoutStatus() bool {
	return c.status.Empty() || len(c.status.Keys()) == 1 && c.observed.Known && c.observed.N <= 0
}

func (c *custom) noStatus(listed bool) verdict.Verdict {
	v := verdict.Pendingf("NoStatus", "it has no status yet")
	v.Advice = "check that its operator is running; if this kind never gets a status, use --for=create"
	switch {
	case listed:
	case c.Kind.NoStatus:
		return verdict.Metf("it exists, and its kind has no status")
	case c.Origin == Manifest && !c.Local:
		if v.Recheck = c.ErrorGrace - c.Now.Sub(c.Object.Created.Time()); v.Recheck <= 0 {
			v = verdict.Metf("it exists")
			v.Warning = fmt.Sprintf("it has no status after error-grace (%s), so it is taken for a kind that gets none", c.ErrorGrace)
		}
	}
	return v
}

// customFailure is Failed for a state that the resource's API calls terminal.
func customFailure(s *scene) verdict.Verdict {
	rule, _ := ruleFor(s.Kind)
	if len(rule.failed) == 0 && !s.current("Stalled").True() {
		return verdict.Verdict{}
	}
	return readCustom(s).failure(rule)
}

func (c *custom) failure(rule rule) verdict.Verdict {
	if stalled := c.current("Stalled"); stalled.True() {
		return verdict.Failedf("Stalled", "it has %s", stalled)
	}
	if _, stale := c.staleStatus(); !stale {
		if seen, ok := anyHolds(c, rule.failed); ok {
			return verdict.Failedf("TerminalState", "%s%s", seen, c.ownWords())
		}
	}
	return verdict.Verdict{}
}

// ownWords is the operator's free-text explanation, if it gives one.
func (c *custom) ownWords() string {
	if text := cmp.Or(c.status.Key("message").Text(), c.status.Key("failureMessage").Text(), c.status.Key("reason").Text()); text != "" {
		return ": " + verdict.Brief(text)
	}
	return ""
}
