// Package custom judges custom resources: by a rule for their kind if there is one, and otherwise by a general rule.
package custom

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Resource is one version of an object, read without a schema.
type Resource struct {
	condition.Subject
	// Root is the whole object, and the other fields are parts of it.
	Root, Status object.Value
	Observed     object.Generation
	Conditions   object.Conditions

	fields  map[string]any
	rule    Rule
	hasRule bool
	// acceptsStale is the input ignore-generation. IgnoreGeneration can also come from the rule.
	acceptsStale bool
	// judged caches the result of the rule.
	judged *judgement
}

// judgement is what a rule says of an object.
type judgement struct {
	verdict.Verdict
	// isFailure is also set for a failure that may clear, which is pending.
	isFailure bool
}

// Read decodes the object. The rule is nil for a kind that has none, which the general rule judges.
func Read(s condition.Subject, rule *Rule) *Resource {
	fields, status := s.Object.Unstructured(s.Kind), s.Object.Status()
	root := object.ValueOf(fields)
	c := &Resource{
		Subject: s, Root: root, Status: root.Key("status"), Observed: status.Observed, Conditions: status.Conditions, fields: fields,
		acceptsStale: s.IgnoreGeneration,
	}
	if rule != nil {
		c.rule, c.hasRule = *rule, true
		c.IgnoreGeneration = c.IgnoreGeneration || rule.ignoresGeneration
	}
	return c
}

// HasRule reports whether kubewait knows the kind.
func (c *Resource) HasRule() bool { return c.hasRule }

// Settle is how long the status must stay as it is to count.
func (c *Resource) Settle() time.Duration { return c.rule.Settle }

// Ready says whether the object is ready, which rule says so, and why. Ready returns pending for a failed object,
// because only Failure ends a wait.
func (c *Resource) Ready() verdict.Verdict {
	j := c.judge()
	if j.isFailure && j.Reason != verdict.InvalidInput {
		j.State = verdict.Pending
	}
	return j.Verdict
}

// Failure returns a failed verdict for a final state, and a pending verdict with a reason for a state that may clear.
func (c *Resource) Failure() verdict.Verdict {
	if j := c.judge(); j.isFailure {
		return j.Verdict
	}
	return verdict.Verdict{}
}

func (c *Resource) judge() judgement {
	if c.judged != nil {
		return *c.judged
	}
	j := c.applyRule()
	switch {
	case c.rule.userName != "":
		j.Rule, j.Message = "user", fmt.Sprintf("by your rule for %s, %s", c.rule.userName, j.Message)
	case c.hasRule:
		j.Rule = "built-in"
	default:
		j.Rule, j.Message = "general", j.Message+" (by the general rule)"
	}
	c.judged = &j
	return j
}

// applyRule evaluates every sort of rule: general, built-in, the user's and Flux's. Stalled=True fails the object under
// the general and built-in rules, but not under the user's or Flux's.
func (c *Resource) applyRule() judgement {
	rule := &c.rule
	if v, stale := c.StaleByRule(); stale {
		return judgement{v, v.Reason == verdict.InvalidInput}
	}
	if v, gaveUp := c.stalled(); gaveUp && rule.userName == "" {
		return judgement{v, true}
	}
	if v, stale := c.StatusIsStale(); stale {
		// Some controllers update observedGeneration only after a success, so their message may already be about the
		// new spec.
		if words := c.OperatorMessage(); words != "" && rule.message != nil {
			v.Message += "; its controller last said" + words
		}
		return judgement{Verdict: v}
	}
	if j, decided := c.decideBy(rule.InProgress, verdict.Pending, verdict.NotReady); decided {
		return j
	}
	for _, failure := range rule.Failures {
		state := verdict.Failed
		if failure.MayClear {
			state = verdict.Pending
		}
		if j, decided := c.decideBy(failure.When, state, verdict.Fault(failure.Reason)); decided {
			j.Message, j.isFailure = c.withOwnWords(j.Message), true
			return j
		}
	}
	paused := rule.Paused
	if paused == nil && rule.source == nil {
		paused = Test(isPaused)
	}
	if j, decided := c.decideBy(paused, verdict.Pending, verdict.Paused); decided {
		j.Message = "it is paused: " + j.Message
		return j
	}
	v := c.current()
	return judgement{v, v.Reason == verdict.InvalidInput}
}

// decideBy gives the object the state and the reason if the step holds. A step that cannot be evaluated also decides,
// as InvalidInput.
func (c *Resource) decideBy(step Step, state verdict.State, reason verdict.Reason) (j judgement, decided bool) {
	if step == nil {
		return j, false
	}
	v := step.ask(c)
	if v.Reason == verdict.InvalidInput {
		return judgement{v, true}, true
	}
	j.State, j.Reason, j.Message = state, reason, v.Message
	return j, v.State == verdict.Met
}

func (c *Resource) current() verdict.Verdict {
	rule := &c.rule
	switch {
	case rule.source == nil && c.withoutStatus():
		return c.noStatus()
	case rule.Judge != nil:
		return rule.Judge(c)
	case rule.Current == nil:
		return c.general()
	}
	v := rule.Current.ask(c)
	switch {
	case v.Reason == verdict.InvalidInput || rule.source == nil:
	case v.State == verdict.Met && rule.userName == "":
	case v.State != verdict.Met && rule.userName == "" && c.withoutStatus():
		return c.noStatus()
	default:
		v.Message = c.withOwnWords(v.Message)
	}
	return v
}

// stalled reads the condition by which a controller says that it has given up on the present spec.
func (c *Resource) stalled() (verdict.Verdict, bool) {
	stalled := c.Current("Stalled")
	if !stalled.True() {
		return verdict.Verdict{}, false
	}
	v := verdict.Failedf(verdict.Fault("Stalled"), "its controller has given up: %s", stalled.Why())
	ready := c.Current("Ready")
	if released := c.Current("Released"); released.False() { // after a Flux rollback, Ready describes only the rollback
		ready = released
	}
	if ready.False() && ready.Message != stalled.Message {
		v.Message += "; " + ready.Why()
	}
	return v, true
}

// StaleStatus reports whether the status describes an earlier spec, by its generation or by the kind's own signs.
func (c *Resource) StaleStatus() (verdict.Verdict, bool) { return c.StaleBy(c.rule.Stale) }

// StaleByRule is like StaleStatus, but ignores status.observedGeneration, because a condition may carry its own
// observedGeneration.
func (c *Resource) StaleByRule() (verdict.Verdict, bool) { return c.staleBySigns(c.rule.Stale) }

// StaleBy is like StaleStatus, but uses signs in place of the rule's Stale step.
func (c *Resource) StaleBy(signs Step) (verdict.Verdict, bool) {
	if v, stale := c.StatusIsStale(); stale {
		return v, true
	}
	return c.staleBySigns(signs)
}

func (c *Resource) staleBySigns(signs Step) (verdict.Verdict, bool) {
	if signs == nil || c.acceptsStale {
		return verdict.Verdict{}, false
	}
	switch v := signs.ask(c); {
	case v.Reason == verdict.InvalidInput:
		return v, true
	case v.State == verdict.Met:
		return condition.StaleStatus("%s", v.Message), true
	}
	return verdict.Verdict{}, false
}

// withoutStatus reports whether no controller has written a status. A status with only an observedGeneration of 0 or
// less is a default from the CRD's schema, and counts as none.
func (c *Resource) withoutStatus() bool {
	return c.Status.Empty() || len(c.Status.Keys()) == 1 && c.Observed.Known && c.Observed.N <= 0
}

func (c *Resource) noStatus() verdict.Verdict {
	if !c.hasRule && c.Kind.NoStatus {
		const why = "its kind has no rule and no status, so nothing shows that an operator has seen it; %s"
		return verdict.Metf("it exists, and its kind has no status").WithGap(verdict.NoRule, why, c.OfferStaticRule())
	}
	return verdict.Pendingf(verdict.NoStatus, "it has no status yet").
		WithAdvice("check that its operator is running; if this kind never gets a status, use --for=create")
}

// OfferStaticRule is the advice for a kind that may never get a status.
func (c *Resource) OfferStaticRule() string {
	const form = `if it only has to exist, add this line to the rules input: - {apiVersion: %s, kind: %s, current: "true"}`
	return fmt.Sprintf(form, c.Kind.APIVersion(), c.Kind.Kind)
}

// OperatorMessage returns ": " and the operator's free-text explanation, or "" if there is none. The rule's message
// expression, if there is one, selects the text.
func (c *Resource) OperatorMessage() string {
	text := cmp.Or(c.Status.Key("message").Text(), c.Status.Key("failureMessage").Text(), c.Status.Key("reason").Text())
	if c.rule.message != nil {
		text = c.rule.message.text(c)
	}
	if text == "" || c.IsSecret() {
		return ""
	}
	return ": " + c.Object.Quote(text)
}

func (c *Resource) withOwnWords(seen string) string {
	if words := c.OperatorMessage(); !strings.Contains(seen, strings.TrimPrefix(words, ": ")) {
		return seen + words
	}
	return seen
}
