package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// evaluation is one judgement of one object under the rules of its wait.
type evaluation struct {
	condition.Subject
	Context
	*Rules
	rule kindRule
	// resource is set by custom.
	resource *custom.Resource
}

// Judge gives the verdict on one object, which is nil if it is known not to exist. The order is fail-on, the wanted
// conditions, and crash states. So fail-on beats a condition that holds, and a condition that holds beats a crash state.
func (r *Rules) Judge(kind kinds.Resource, o *object.Object, context Context) verdict.Verdict {
	e := &evaluation{
		Subject: condition.Subject{Kind: kind, Object: o, IgnoreGeneration: r.AcceptStale},
		Context: context, Rules: r, rule: ruleFor(kind),
	}
	e.History.Saw(kind, o)
	if o == nil && e.rule.result != nil && !r.Deletes() {
		e.Object = e.History.finished
		if e.Object == nil && e.History.running && r.FailFast {
			return verdict.Failedf("JobVanished", "it was deleted before any result was seen")
		}
	}
	out, isOut := e.leftOut()
	if isOut && e.Object.Terminating() {
		return out
	}
	trigger := e.failOn()
	if isOut && trigger.State != verdict.Failed {
		return out
	}
	v := e.wantedVerdict()
	if trigger.State == verdict.Failed {
		trigger.Value = v.Value
		v = trigger
	}
	v.RecheckIn(trigger.Recheck)
	v.Hint = cmp.Or(v.Hint, trigger.Hint)
	if e.Object == nil {
		return v
	}
	if r.wants(needsObject) || v.State == verdict.Failed {
		e.diagnose(&v)
	}
	if e.IsSecret() {
		v.Value = ""
	} else if v.Value == "" && e.rule.address != nil {
		v.Value = e.rule.address(e)
	}
	return v
}

func needsObject(c condition.Condition) bool {
	return !condition.Is[condition.Create](c) && !condition.Is[condition.Delete](c)
}

// evaluate gives a verdict that is met when the condition holds.
func (e *evaluation) evaluate(c condition.Condition) verdict.Verdict {
	if e.Object == nil && needsObject(c) {
		return e.absent()
	}
	switch c := c.(type) {
	case condition.Ready:
		return e.ready()
	case condition.Create:
		return e.created()
	case condition.Delete:
		return e.deleted()
	case condition.Log:
		return e.logged(c.Pattern)
	case condition.Unschedulable:
		return e.unschedulable()
	case condition.Status:
		return e.statusCondition(c)
	case condition.Field:
		return c.Evaluate(e.Subject)
	}
	return verdict.Failedf(verdict.InputError, "the condition %T is not supported", c)
}

func (e *evaluation) ready() verdict.Verdict {
	switch {
	case e.beingDeleted():
		return e.stillThere()
	case e.rule.ready == nil:
		return verdict.Metf("it exists")
	}
	return e.rule.ready(e)
}

// beingDeleted reports whether the object is terminating. A Job's result stands while the Job is deleted.
func (e *evaluation) beingDeleted() bool {
	return e.Object.Terminating() && e.Object != e.History.finished
}

// statusCondition evaluates `condition=`, and adds a hint where `ready` is probably what the user wants.
func (e *evaluation) statusCondition(want condition.Status) verdict.Verdict {
	v := want.Evaluate(e.Subject)
	switch {
	case v.State == verdict.Met && e.Object.Pod != nil && condition.IsTrue("Ready")(want):
		if outdated, ok := e.podOutdated(); ok {
			return outdated
		}
	case v.Reason == condition.Missing && strings.EqualFold(want.Type, "Ready") && !e.Kind.Custom() && e.Kind.Kind != "Pod" && e.Kind.Kind != "Node":
		v.Hint = fmt.Sprintf("a %s never has a Ready condition; use --for=ready", e.Kind.Kind)
	case v.State == verdict.Met && e.Kind.Is(kinds.Deployment) && condition.IsTrue("Available")(want) &&
		!e.wants(condition.Is[condition.Ready]) && decoded(deploymentStatus)(e).State != verdict.Met:
		v.Hint = "condition=Available holds in mid-rollout, while old pods still serve; --for=ready waits for the new revision"
	}
	return v
}

func (e *evaluation) absent() verdict.Verdict {
	if e.History.Seen() {
		return verdict.Pendingf(verdict.NotFound, "it was deleted")
	}
	return verdict.Pendingf(verdict.NotFound, "it does not exist").WithAdvice(e.rule.absentAdvice)
}

// wantedVerdict joins for and for-any. Every condition is evaluated, so that each keeps its watches and its timers.
func (e *evaluation) wantedVerdict() verdict.Verdict {
	var parts, options []verdict.Verdict
	for _, c := range e.For {
		parts = append(parts, e.evaluate(c))
	}
	for _, c := range e.ForAny {
		options = append(options, e.evaluate(c))
	}
	if i := slices.IndexFunc(options, func(v verdict.Verdict) bool { return v.State == verdict.Met }); i >= 0 {
		parts = append(parts, options[i])
	} else if len(options) > 0 {
		parts = append(parts, verdict.Join(options, "; or "))
	}
	return verdict.Join(parts, "; ")
}

func loading(what string) verdict.Verdict {
	return verdict.Pendingf(verdict.Loading, "reading its %s", what)
}
