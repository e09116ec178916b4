// Package custom judges custom resources: by a rule for their kind if there is one, and otherwise by a general rule.
package custom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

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

// IsStatic reports whether objects of a kind are known to be ready as soon as they exist.
func IsStatic(kind kinds.Resource) bool {
	r, _ := ruleFor(kind)
	return len(r.static) > 0 && len(r.ready)+len(r.unless) == 0
}

// Ready applies, in order: the generation, a failure, a missing status, a pause, and then the kind's own rule or the
// general one. The verdict says which rule that was, and which fields decided it.
func (c *Resource) Ready() verdict.Verdict { return c.attribute(c.ready()) }

func (c *Resource) attribute(v verdict.Verdict) verdict.Verdict {
	switch {
	case v.Message == "":
	case c.hasRule:
		v.Message += " (by the rule for " + c.Kind.Kind + ")"
	default:
		v.Message += " (by the general rule)"
	}
	return v
}

func (c *Resource) ready() verdict.Verdict {
	if v, stale := c.StaleStatus(); stale {
		return v
	}
	if v := c.failure(); v.Reason.IsSet() {
		return verdict.Pendingf(v.Reason, "%s", v.Message)
	}
	if seen, ok := anyHolds(c, c.rule.unless); ok {
		return verdict.Pendingf(verdict.NotReady, "%s", seen)
	}
	if _, ok := anyHolds(c, c.rule.static); ok {
		return verdict.Metf("it exists, and its kind reports no readiness")
	}
	if seen, ok := c.paused(); ok {
		return verdict.Pendingf(verdict.Paused, "it is paused: %s", seen)
	}
	switch {
	case c.withoutStatus():
		return c.noStatus()
	case c.rule.judge != nil:
		return c.rule.judge(c)
	case len(c.rule.ready) == 0:
		return c.general()
	}
	return c.all(c.rule.ready)
}

// all is met when every test holds.
func (c *Resource) all(list tests) verdict.Verdict {
	var parts []verdict.Verdict
	for _, test := range list {
		switch seen, ok := test(c); {
		case !ok:
			parts = append(parts, verdict.Pendingf(verdict.NotReady, "%s", seen))
		case seen != "":
			parts = append(parts, verdict.Metf("%s", seen))
		}
	}
	return verdict.Join(parts, "; ")
}

// StaleStatus reports whether the status describes an earlier spec, by its generation or by the kind's own signs.
func (c *Resource) StaleStatus() (verdict.Verdict, bool) {
	if v, stale := c.StatusIsStale(); stale {
		return v, true
	}
	return c.StaleByRule()
}

// StaleByRule is StaleStatus without the generation, which a condition may have its own of.
func (c *Resource) StaleByRule() (verdict.Verdict, bool) {
	if seen, stale := anyHolds(c, c.rule.stale); stale && !c.IgnoreGeneration {
		return condition.StaleStatus("%s", seen), true
	}
	return verdict.Verdict{}, false
}

// withoutStatus also covers the defaults that a schema fills in, which no controller wrote.
func (c *Resource) withoutStatus() bool {
	return c.status.Empty() || len(c.status.Keys()) == 1 && c.observed.Known && c.observed.N <= 0
}

func (c *Resource) noStatus() verdict.Verdict {
	if !c.hasRule && c.Kind.NoStatus {
		return verdict.Metf("it exists, and its kind has no status")
	}
	return verdict.Pendingf(verdict.NoStatus, "it has no status yet").
		WithAdvice("check that its operator is running; if this kind never gets a status, use --for=create")
}

// Failure is failed for a state that the resource's API calls terminal, and pending with a reason for one that can clear.
func (c *Resource) Failure() verdict.Verdict { return c.attribute(c.failure()) }

func (c *Resource) failure() verdict.Verdict {
	if _, stale := c.StaleByRule(); stale {
		return verdict.Verdict{}
	}
	if stalled := c.Current("Stalled"); stalled.True() {
		v := verdict.Failedf(verdict.Fault("Stalled"), "it has %s", stalled)
		if ready := c.Current("Ready"); ready.False() && ready.Message != stalled.Message {
			v.Message += ", and " + ready.String()
		}
		return v
	}
	if _, stale := c.StatusIsStale(); stale {
		return verdict.Verdict{}
	}
	for _, f := range c.rule.failed {
		if seen, ok := f.test(c); ok {
			if words := c.ownWords(); !strings.Contains(seen, strings.TrimPrefix(words, ": ")) {
				seen += words
			}
			v := verdict.Failedf(verdict.Fault(f.reason), "%s", seen)
			if slices.Contains(c.rule.clears, f.reason) {
				v.State = verdict.Pending
			}
			return v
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
