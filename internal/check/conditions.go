package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

func needsObject(c condition.Condition) bool {
	return !condition.Is[condition.Create](c) && !condition.Is[condition.Delete](c)
}

// evaluate gives a verdict that is met when the condition holds.
func evaluate(in *Input, c condition.Condition) verdict.Verdict {
	if in.Object == nil && needsObject(c) {
		return absent(in)
	}
	switch c := c.(type) {
	case condition.Ready:
		return judgeReady(in)
	case condition.Create:
		return judgeCreated(in)
	case condition.Delete:
		return judgeDeleted(in)
	case condition.Log:
		return judgeLogged(in, c.Pattern)
	case condition.Unschedulable:
		return judgeUnschedulable(in)
	case condition.Status:
		if v, stale := staleByRule(in); stale {
			return v
		}
		return statusCondition(in, c)
	case condition.Field:
		if v, stale := staleByRule(in); stale && c.ReadsStatus() {
			return v
		}
		return c.Evaluate(in.Subject)
	}
	return verdict.Verdict{} // the tracker judges superseded, and diagnose judges stuck
}

// staleByRule reports whether a custom resource's status is out of date, by signs other than observedGeneration: the
// stale step of its rule, or a deployer's status that lags behind its spec or its sources.
func staleByRule(in *Input) (verdict.Verdict, bool) {
	if !in.Kind.Custom() {
		return verdict.Verdict{}, false
	}
	if v, stale := in.Custom.StaleByRule(); stale {
		return v, true
	}
	return in.statusBehind()
}

// staleStatus is like staleByRule, but also compares observedGeneration with metadata.generation.
func staleStatus(in *Input) (verdict.Verdict, bool) {
	if v, stale := in.Custom.StatusIsStale(); stale {
		return v, true
	}
	return staleByRule(in)
}

func judgeReady(in *Input) verdict.Verdict {
	switch {
	case beingDeleted(in):
		return notYetDeleted(in)
	case in.rule.Ready == nil:
		return verdict.Metf("it exists")
	}
	return in.rule.Ready(in)
}

// beingDeleted reports whether the object is terminating. It is false for a finished Job and for a failed hook pod,
// whose results still count while they are deleted.
func beingDeleted(in *Input) bool {
	return in.Object.Terminating() && in.Object != in.History.finished && (!in.IsHook || in.Object != in.History.failedPod)
}

// statusCondition evaluates `condition=`, and adds a hint where `ready` is probably what the user wants.
func statusCondition(in *Input, want condition.Status) verdict.Verdict {
	v := want.Evaluate(in.Subject)
	switch {
	case v.State == verdict.Met && in.Object.Pod != nil && condition.IsTrue("Ready")(want):
		if outdated, ok := podOutdated(in); ok {
			return outdated
		}
	case v.Reason == verdict.ConditionMissing && strings.EqualFold(want.Type, "Ready") && !in.Kind.Custom() && in.Kind.Kind != "Pod" && in.Kind.Kind != "Node":
		v.Hint = fmt.Sprintf("the kind %s never has a Ready condition; use --for=ready", in.Kind.Kind)
	case v.Reason == verdict.ConditionMissing && strings.EqualFold(want.Type, "Available") && in.rule.Pods != nil && !in.Kind.Custom() && !in.Kind.Is(kinds.Deployment):
		v.Hint = fmt.Sprintf("the kind %s never has an Available condition; use --for=ready", in.Kind.Kind)
	case v.State == verdict.Met && in.Kind.Is(kinds.Deployment) && condition.IsTrue("Available")(want) &&
		!in.wants(condition.Is[condition.Ready]) && decoded(in.rule.status)(in).State != verdict.Met:
		v.Hint = "condition=Available holds in mid-rollout, while old pods still serve; --for=ready waits for the new pods"
	}
	return v
}

func absent(in *Input) verdict.Verdict {
	if in.History.Seen() {
		return verdict.Pendingf(verdict.NotFound, "it was deleted")
	}
	return verdict.Pendingf(verdict.NotFound, "it does not exist").WithAdvice(in.rule.AbsentAdvice)
}

// wantedVerdict joins for and for-any. Every condition is evaluated, so that each keeps its watches and its timers.
func wantedVerdict(in *Input) (v verdict.Verdict, readyDecides bool) {
	parts := make([]verdict.Verdict, 0, 2) // a verdict is large, and this many stay on the stack
	var options []verdict.Verdict
	for _, c := range in.For {
		parts = append(parts, evaluate(in, c))
	}
	metOtherwise := false
	for _, c := range in.ForAny {
		v := evaluate(in, c)
		options, metOtherwise = append(options, v), metOtherwise || v.State == verdict.Met && !condition.Is[condition.Ready](c)
	}
	readyDecides = slices.ContainsFunc(in.For, condition.Is[condition.Ready]) || !metOtherwise && in.wants(condition.Is[condition.Ready])
	if i := slices.IndexFunc(options, func(v verdict.Verdict) bool { return v.State == verdict.Met }); i >= 0 {
		parts = append(parts, options[i])
	} else if len(options) > 0 {
		parts = append(parts, verdict.Join(options, "; or "))
	}
	return verdict.Join(parts, "; "), readyDecides
}
