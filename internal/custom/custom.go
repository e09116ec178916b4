// Package custom judges custom resources: by a rule for their kind if there is one, and otherwise by a general rule.
package custom

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// NoStatus is the reason of a resource whose controller has not written a status.
const NoStatus = "NoStatus"

// Resource is a custom resource, read without a schema.
type Resource struct {
	condition.Subject
	root, status object.Value
	observed     object.Generation
	conditions   object.Conditions
	rule         rule
	hasRule      bool
}

// Read decodes the object, and finds the rule for its kind.
func Read(s condition.Subject) *Resource {
	root, status := object.ValueOf(s.Object.Unstructured(s.Kind)), s.Object.Status()
	c := &Resource{Subject: s, root: root, status: root.Key("status"), observed: status.Observed, conditions: status.Conditions}
	c.rule, c.hasRule = ruleFor(s.Kind)
	return c
}

// HasRule reports whether kubewait knows the kind.
func (c *Resource) HasRule() bool { return c.hasRule }

// Ready applies, in order: the generation, a terminal state, a missing status, a pause, and then the kind's own
// rule or the general one.
func (c *Resource) Ready() verdict.Verdict {
	rule := c.rule
	if v, stale := c.StatusIsStale(); stale {
		return v
	}
	if v := c.Failure(); v.State == verdict.Failed {
		return verdict.Pendingf(v.Reason, "%s", v.Message)
	}
	if seen, ok := anyHolds(c, rule.unless); ok {
		return verdict.Pendingf("NotReady", "%s", seen)
	}
	if _, ok := anyHolds(c, rule.static); ok {
		return verdict.Metf("it exists, and its kind reports no readiness")
	}
	if c.withoutStatus() {
		return c.noStatus()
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

// withoutStatus also covers the defaults that a schema fills in, which are not a controller's word.
func (c *Resource) withoutStatus() bool {
	return c.status.Empty() || len(c.status.Keys()) == 1 && c.observed.Known && c.observed.N <= 0
}

func (c *Resource) noStatus() verdict.Verdict {
	if !c.hasRule && c.Kind.NoStatus {
		return verdict.Metf("it exists, and its kind has no status")
	}
	return verdict.Pendingf(NoStatus, "it has no status yet").
		WithAdvice("check that its operator is running; if this kind never gets a status, use --for=create")
}

// Failure is failed for a state that the resource's API calls terminal.
func (c *Resource) Failure() verdict.Verdict {
	if stalled := c.Current("Stalled"); stalled.True() {
		return verdict.Failedf("Stalled", "it has %s", stalled)
	}
	if _, stale := c.StatusIsStale(); !stale {
		if seen, ok := anyHolds(c, c.rule.failed); ok {
			return verdict.Failedf("TerminalState", "%s%s", seen, c.ownWords())
		}
	}
	return verdict.Verdict{}
}

// ownWords is the operator's free-text explanation, if it gives one.
func (c *Resource) ownWords() string {
	if text := cmp.Or(c.status.Key("message").Text(), c.status.Key("failureMessage").Text(), c.status.Key("reason").Text()); text != "" {
		return ": " + verdict.Brief(text)
	}
	return ""
}
