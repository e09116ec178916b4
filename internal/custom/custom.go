// Package custom judges custom resources: by a rule for their kind if there is one, and otherwise by a general rule.
package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Resource is a custom resource, read without a schema.
type Resource struct {
	condition.Subject
	// Root is the whole object, and the other fields are parts of it.
	Root, Status object.Value
	Observed     object.Generation
	Conditions   object.Conditions

	rule    Rule
	hasRule bool
}

// Read decodes the object. The rule is nil for a kind that has none, which the general rule judges.
func Read(s condition.Subject, rule *Rule) *Resource {
	root, status := object.ValueOf(s.Object.Unstructured(s.Kind)), s.Object.Status()
	c := &Resource{Subject: s, Root: root, Status: root.Key("status"), Observed: status.Observed, Conditions: status.Conditions}
	if rule != nil {
		c.rule, c.hasRule = *rule, true
	}
	return c
}

// HasRule reports whether kubewait knows the kind.
func (c *Resource) HasRule() bool { return c.hasRule }

// IsStatic reports whether objects of the rule's kind are ready as soon as they exist.
func (r *Rule) IsStatic() bool { return len(r.Static) > 0 && len(r.Ready)+len(r.Unless) == 0 }

// Ready applies, in order: the generation, a failure, a missing status, a pause, and then the kind's own rule or the
// general one. The verdict says which rule that was, and what decided it.
func (c *Resource) Ready() verdict.Verdict { return c.attribute(c.ready()) }

func (c *Resource) attribute(v verdict.Verdict) verdict.Verdict {
	switch {
	case v.Message == "":
	case c.hasRule:
		v.Rule = "built-in"
	default:
		v.Message, v.Rule = v.Message+" (by the general rule)", "general"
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
	if seen, ok := anyHolds(c, c.rule.Unless); ok {
		return verdict.Pendingf(verdict.NotReady, "%s", seen)
	}
	if _, ok := anyHolds(c, c.rule.Static); ok {
		return verdict.Metf("it exists, and its kind reports no readiness")
	}
	if seen, ok := c.paused(); ok && !c.rule.JudgesPauses {
		return verdict.Pendingf(verdict.Paused, "it is paused: %s", seen)
	}
	switch {
	case c.withoutStatus():
		return c.noStatus()
	case c.rule.Judge != nil:
		return c.rule.Judge(c)
	case len(c.rule.Ready) == 0:
		return c.general()
	}
	return c.All(c.rule.Ready)
}

// All is met when every test holds.
func (c *Resource) All(list Tests) verdict.Verdict {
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
func (c *Resource) StaleStatus() (verdict.Verdict, bool) { return c.StaleBy(c.rule.Stale) }

// StaleByRule is StaleStatus without the generation, which a condition may have its own of.
func (c *Resource) StaleByRule() (verdict.Verdict, bool) { return c.staleByTests(c.rule.Stale) }

// StaleBy is StaleStatus with other signs than the rule's.
func (c *Resource) StaleBy(tests Tests) (verdict.Verdict, bool) {
	if v, stale := c.StatusIsStale(); stale {
		return v, true
	}
	return c.staleByTests(tests)
}

func (c *Resource) staleByTests(tests Tests) (verdict.Verdict, bool) {
	if seen, stale := anyHolds(c, tests); stale && !c.IgnoreGeneration {
		return condition.StaleStatus("%s", seen), true
	}
	return verdict.Verdict{}, false
}

// withoutStatus also covers the defaults that a schema fills in, which no controller wrote.
func (c *Resource) withoutStatus() bool {
	return c.Status.Empty() || len(c.Status.Keys()) == 1 && c.Observed.Known && c.Observed.N <= 0
}

func (c *Resource) noStatus() verdict.Verdict {
	if !c.hasRule && c.Kind.NoStatus {
		return verdict.Metf("it exists, and its kind has no status").
			WithGap(verdict.NoRule, "its kind has no rule and no status, so nothing shows that an operator has seen it; %s", c.OfferStaticRule())
	}
	return verdict.Pendingf(verdict.NoStatus, "it has no status yet").
		WithAdvice("check that its operator is running; if this kind never gets a status, use --for=create")
}

// OfferStaticRule is the advice for a kind that may never get a status.
func (c *Resource) OfferStaticRule() string {
	return fmt.Sprintf(`if it only has to exist, give rules this line: - {apiVersion: %s, kind: %s, current: "true"}`, c.Kind.APIVersion(), c.Kind.Kind)
}

// Failure is failed for a state that the resource's API calls terminal, and pending with a reason for one that can clear.
func (c *Resource) Failure() verdict.Verdict { return c.attribute(c.failure()) }

func (c *Resource) failure() verdict.Verdict {
	if _, stale := c.StaleByRule(); stale {
		return verdict.Verdict{}
	}
	if stalled := c.Current("Stalled"); stalled.True() {
		v := verdict.Failedf(verdict.Fault("Stalled"), "its controller has given up: %s", stalled.Why())
		ready := c.Current("Ready")
		if released := c.Current("Released"); released.False() { // after Flux's rollback, Ready only says that this has succeeded
			ready = released
		}
		if ready.False() && ready.Message != stalled.Message {
			v.Message += "; " + ready.Why()
		}
		return v
	}
	if _, stale := c.StatusIsStale(); stale {
		return verdict.Verdict{}
	}
	for _, f := range c.rule.Failed {
		if seen, ok := f.Test(c); ok {
			if words := c.OwnWords(); !strings.Contains(seen, strings.TrimPrefix(words, ": ")) {
				seen += words
			}
			v := verdict.Failedf(verdict.Fault(f.Reason), "%s", seen)
			if slices.Contains(c.rule.Clears, f.Reason) {
				v.State = verdict.Pending
			}
			return v
		}
	}
	return verdict.Verdict{}
}

// OwnWords is the operator's free-text explanation, if it gives one.
func (c *Resource) OwnWords() string {
	if text := cmp.Or(c.Status.Key("message").Text(), c.Status.Key("failureMessage").Text(), c.Status.Key("reason").Text()); text != "" {
		return ": " + c.Object.Quote(text)
	}
	return ""
}
