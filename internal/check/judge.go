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

	// What has been read of the object so far.
	resource *custom.Resource
	release  release
	template *object.Template
	live     verdict.Live
	images   imageMatch
	notices  []verdict.Notice

	// ownRevision is set when the controller is at work on the expected revision, or has applied it.
	ownRevision bool
	// passedOver is set when the object is what the expected change replaces. Nothing of it is blamed or followed.
	passedOver bool
	// templateUnobserved is set when the template comes from another object, whose latest spec the controller has not seen.
	templateUnobserved bool
	// readyDecides is set when the wait needs the object to be ready, so that it needs its children to be too.
	readyDecides bool
}

func (e *evaluation) notify(n verdict.Notice) { e.notices = append(e.notices, n) }

// Judge gives the verdict on one object, which is nil if it is known not to exist.
func (r *Rules) Judge(kind kinds.Resource, o *object.Object, context Context) verdict.Verdict {
	e := &evaluation{
		Subject: condition.Subject{Kind: kind, Object: o, IgnoreGeneration: r.AcceptStale},
		Context: context, Rules: r, rule: ruleFor(kind),
	}
	if user := cmp.Or(r.KindRules.For(kind), context.InheritedRules.For(kind)); user != nil {
		e.rule = e.rule.withUserRule(user)
	}
	if v, ok := e.findObject(); !ok {
		return v
	}
	v := e.judge()
	v.Live, v.Repositories, v.Notices = e.live, e.images.repositories, append(v.Notices, e.notices...)
	return v
}

// findObject sets the object that is judged, where that is not the one in the cache: a Helm release, or a finished Job
// that has been deleted. It gives a verdict and false if there is none to judge.
func (e *evaluation) findObject() (v verdict.Verdict, ok bool) {
	if e.rule.load != nil {
		if e.Object, v, ok = e.rule.load(e); !ok {
			return v, false
		}
		e.Related.Synthesized(e.Object)
	}
	h := e.History
	h.Saw(e.Kind, e.Object)
	if e.Object != nil || e.rule.result == nil || e.Deletes() {
		return v, true
	}
	e.Object = h.finished
	switch {
	case e.Object == nil && h.running && e.FailFast && !e.Managed && !h.change.awaiting:
		return verdict.Failedf(verdict.JobVanished, "it was deleted before any result was seen"), false
	case e.Object == nil && e.Managed && !e.Optional:
		return verdict.Metf("it is not there").WithNote("it is a Job that is gone, so it is taken to have finished"), false
	}
	return v, true
}

// judge goes in this order: the expected change, fail-on, the wanted conditions, crash states, and children. So fail-on
// beats a condition that holds, and a condition that holds beats a crash state.
func (e *evaluation) judge() verdict.Verdict {
	if e.Object == nil {
		return e.judgeConditions()
	}
	if out, isOut := e.leftOut(); isOut {
		if e.Object.Terminating() {
			return out
		}
		if !e.failOn().Reason.IsSet() {
			return out
		}
	}
	e.readLive()
	v, decided := e.checkChange()
	e.History.change.awaiting = decided && !e.ownRevision
	if decided {
		e.passedOver, e.readyDecides = !e.ownRevision, e.wants(condition.Is[condition.Ready])
		e.describeReplaced(&v)
	} else {
		v = e.judgeConditions()
	}
	e.follow(&v)
	return v
}

func (e *evaluation) judgeConditions() verdict.Verdict {
	trigger, v := e.failOn(), e.wantedVerdict()
	if v.State == verdict.Met && len(e.images.mine) > 0 {
		v = e.checkRunningImages(e.images, v)
	}
	if trigger.Reason.IsSet() {
		trigger.Value = v.Value
		v = trigger
	}
	v.RecheckIn(trigger.Recheck)
	v.Hint = cmp.Or(v.Hint, trigger.Hint)
	if e.Object == nil {
		return v
	}
	// A paused object that has the expected image is not running it, so that one is waited for.
	if e.Origin == Managed && (v.Reason == verdict.Paused || v.Reason == verdict.Suspended) && len(e.images.mine) == 0 {
		e.passedOver = true
		return verdict.Verdict{State: verdict.Unchecked, Message: v.Message, Note: "it is paused or suspended, so it is not waited for"}
	}
	if e.wants(needsObject) || v.State == verdict.Failed {
		e.diagnose(&v)
	}
	if trigger.Reason == verdict.FailOnGrace && v.State != verdict.Failed {
		v.Reason = trigger.Reason
	}
	if v.State != verdict.Met && v.Hint == "" && e.rule.hint != nil {
		v.Hint = e.rule.hint(e)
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
		if v, stale := e.staleByRule(); stale {
			return v
		}
		return e.statusCondition(c)
	case condition.Field:
		if v, stale := e.staleByRule(); stale && c.ReadsStatus() {
			return v
		}
		return c.Evaluate(e.Subject)
	}
	return verdict.Verdict{} // checkChange and diagnose judge superseded and stuck
}

// staleByRule reports whether a custom resource shows in its own way that its status describes an earlier spec.
func (e *evaluation) staleByRule() (verdict.Verdict, bool) {
	if !e.Kind.Custom() {
		return verdict.Verdict{}, false
	}
	return e.custom().StaleByRule()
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
	case v.Reason == verdict.ConditionMissing && strings.EqualFold(want.Type, "Ready") && !e.Kind.Custom() && e.Kind.Kind != "Pod" && e.Kind.Kind != "Node":
		v.Hint = fmt.Sprintf("a %s never has a Ready condition; use --for=ready", e.Kind.Kind)
	case v.Reason == verdict.ConditionMissing && strings.EqualFold(want.Type, "Available") && e.rule.pods != nil && !e.Kind.Custom() && !e.Kind.Is(kinds.Deployment):
		v.Hint = fmt.Sprintf("a %s never has an Available condition; use --for=ready", e.Kind.Kind)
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
	metOtherwise := false
	for _, c := range e.ForAny {
		v := e.evaluate(c)
		options, metOtherwise = append(options, v), metOtherwise || v.State == verdict.Met && !condition.Is[condition.Ready](c)
	}
	e.readyDecides = slices.ContainsFunc(e.For, condition.Is[condition.Ready]) || !metOtherwise && e.wants(condition.Is[condition.Ready])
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
