package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// A controller such as Argo CD reports the health of all that it manages as one summary, such as Degraded, and often
// does not say which resource caused it. To find the cause, kubewait also judges the resources that the wait does not
// otherwise need. Those resources are called witnesses.

// Witness says why a child is judged only to explain its parent's summary.
type Witness int

const (
	// NoWitness is an ordinary child.
	NoWitness Witness = iota
	// Suspect is a witness that keeps its parent pending while the witness is unhealthy.
	Suspect
	// Excluded is a witness that exclude names. It can explain the summary, but never keeps its parent pending.
	Excluded
)

// ForWitnesses returns the rules for a witness. They ask only whether the witness is healthy now, with no expectation
// and no children.
func (r *Rules) ForWitnesses() *Rules {
	witness := r.ForChildren(verdict.Explains, true)
	witness.ExpectImages, witness.ExpectRevision = nil, change.ExpectedRevision{}
	witness.Follow, witness.FailFast, witness.NoProbeDelay, witness.StableFor = false, false, 0, 0
	return witness
}

// withSummary keeps an otherwise ready object pending while its controller's health summary is bad. The object passes
// if the only causes found do not matter to the wait, such as an excluded child.
func withSummary(in *Input, v verdict.Verdict) verdict.Verdict {
	summary := in.state.Summary
	if summary.Unready != "" {
		return verdict.Verdict{Reason: verdict.NotReady, Message: summary.Unready, Rule: v.Rule}
	}
	v.Note = summary.Note
	if summary.Health == "" {
		return v
	}
	below := in.Around.Below()
	if below.HarmlessCause != "" && !below.HasOtherCause {
		return v.WithNote(strings.TrimPrefix(v.Note+"; it is "+summary.Health+" because of "+below.HarmlessCause, "; "))
	}
	v = verdict.Verdict{Reason: verdict.NotReady, Message: "it is " + summary.Health, Rule: v.Rule}
	if below.Ready && !below.HasOtherCause {
		v.Reason, v.Message = verdict.Unexplained, v.Message+", though all that it manages looks ready"
		v.Advice = "if this lasts, argocd app get shows which resource its own health check objects to"
	}
	return v
}

// withWitnesses adds witnesses to the children when the summary is bad although every required child is ready.
func withWitnesses(in *Input, m custom.Management, children []Child) []Child {
	if in.state == nil || in.state.Summary.Health == "" {
		return children
	}
	isNeeded := func(child Child) bool {
		return child.Role == verdict.Required && !in.excludesChild(object.Ref{Kind: child.Kind, Key: child.Key})
	}
	if slices.ContainsFunc(children, isNeeded) && !in.Around.Below().Ready {
		return children
	}
	children = slices.DeleteFunc(children, func(child Child) bool { return child.Role == verdict.Explains })
	for _, managed := range slices.Concat(m.Listed, m.Explaining) {
		kind := in.Kinds.For(managed.Kind.Guess())
		child := namedChild(in, m, managed, verdict.Explains)
		child.Exemption, child.MayBeAbsent, child.Summary = m.Exemption, true, in.state.Summary.Health
		switch {
		case kind.Listed == deploy.NotFollowed:
			continue
		case in.excludesChild(managed.Ref()):
			child.Witness = Excluded
		case kind.Listed == deploy.MustBeReady && kind.healthIssue == nil || kind.Listed == deploy.ReadyIfThere:
			continue
		default:
			child.Witness = Suspect
		}
		children = append(children, child)
	}
	return children
}

// witnessVerdict converts the verdict on a witness into its effect on the parent. The result is pending if the witness
// holds the parent up, and met if the witness is not a cause of the summary. It is left out, with a note, if the
// witness explains the summary but does not matter to the wait.
func witnessVerdict(in *Input, v verdict.Verdict) Output {
	label := object.Ref{Kind: in.Kind.Ref(), Key: in.Key}.String()
	isEarlier := false
	if v.State == verdict.Met && in.rule.healthIssue != nil {
		var healthIssue verdict.Verdict
		if healthIssue, isEarlier = in.rule.healthIssue(in); healthIssue.Reason.IsSet() {
			v = healthIssue
		}
	}
	// A status that kubewait cannot interpret is not taken for the cause. Neither is a Service without endpoints, which
	// no controller counts as unhealthy.
	unknown := v.Reason == verdict.NoStatus || v.Reason == verdict.UnknownStatus || v.Reason == verdict.OnlyAccepted
	switch {
	case v.Reason == verdict.Loading:
	case v.State == verdict.Met || v.Reason == verdict.NoEndpoints || unknown && in.Witness == Suspect,
		(in.Witness == Excluded || isEarlier) && !mayExplain(in, v.Reason):
		v = verdict.Verdict{State: verdict.Met}
	case in.Witness == Excluded:
		v = verdict.Verdict{State: verdict.LeftOut, Note: label + ", which is excluded"}
	case isEarlier:
		v = verdict.Verdict{State: verdict.LeftOut, Note: label + ": " + v.Message + ", before your change"}
	default:
		v.State, v.Gaps = verdict.Pending, nil
		v.Advice = "it counts toward its parent's health; to ignore it, leave it out with exclude"
	}
	return Output{Verdict: v}
}

// mayExplain reports whether a witness that is pending for this reason could have caused the parent's summary. If not,
// something else is the cause, and the witness must not let the parent pass.
func mayExplain(in *Input, reason verdict.Reason) bool {
	switch in.Summary {
	case "Degraded": // any state of a custom resource may count as a failure for its parent
		return reason.Depth() >= verdict.Faulty || in.Kind.Custom()
	case "Progressing":
		return reason != lastRunFailed
	case "Missing":
		return reason == verdict.NotFound
	case "Suspended":
		return reason == verdict.Paused || reason == verdict.Suspended || reason == verdict.AwaitingPromotion
	}
	return false
}

var lastRunFailed = verdict.Fault("LastRunFailed")

// cronJobHealthIssue reports a CronJob whose last run has not succeeded. The status has no results, so it compares
// lastScheduleTime with lastSuccessfulTime.
func cronJobHealthIssue(in *Input) (_ verdict.Verdict, isEarlier bool) {
	c, _ := object.As[struct {
		Status struct {
			Active    []struct{}       `json:"active"`
			Scheduled object.Timestamp `json:"lastScheduleTime"`
			Succeeded object.Timestamp `json:"lastSuccessfulTime"`
		} `json:"status"`
	}](in.Object)
	scheduled := c.Status.Scheduled.Time()
	if !scheduled.After(c.Status.Succeeded.Time()) {
		return verdict.Verdict{}, false
	}
	// If the time of the change is unknown, the start of the wait is used.
	arrival := change.Arrival{Delivery: in.delivery}
	arrival.Began = cmp.Or(in.Link.Origin.Since, arrival.Began, in.Began)
	arrival.Done = arrival.Began
	isEarlier = change.Blame(change.Fault{Of: change.OfRun, Made: scheduled, At: scheduled}, arrival) != change.Yours
	if len(c.Status.Active) > 0 {
		// The status does not show whether the previous run failed, so this CronJob may explain Degraded as well as
		// Progressing.
		return verdict.Pendingf(verdict.Fault("NotComplete"), "its last run, of %s, has yet to succeed", c.Status.Scheduled), isEarlier
	}
	return verdict.Pendingf(lastRunFailed, "its last run has failed, at %s", c.Status.Scheduled), isEarlier
}

func autoscalerHealthIssue(in *Input) (v verdict.Verdict, isEarlier bool) {
	if note := autoscalerReady(in).Note; note != "" {
		v = verdict.Pendingf(verdict.Fault("NotReady"), "%s", note)
	}
	return v, false
}

func pvcHealthIssue(in *Input) (v verdict.Verdict, isEarlier bool) {
	if phase := in.Object.Status().Phase; phase != "Bound" {
		v = verdict.Pendingf(verdict.NotReady, "it is %s, and is bound only when a pod first uses it", phase)
	}
	return v, false
}
