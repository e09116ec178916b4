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

// A controller such as Argo CD sums up the health of all that it manages in one word, and often does not say which
// resource that word is due to. kubewait then looks at the resources that the wait does not otherwise need, as witnesses.

// Witness says why a child is judged only to explain its parent's summary.
type Witness int

const (
	// NoWitness is any other child.
	NoWitness Witness = iota
	// Suspect holds its parent up if it is not healthy.
	Suspect
	// Excluded is one that exclude names, so it holds nothing up.
	Excluded
)

// ForWitnesses returns the rules by which a witness is asked whether it is healthy as it stands.
func (r *Rules) ForWitnesses() *Rules {
	witness := r.ForChildren(verdict.Explains, true)
	witness.ExpectImages, witness.ExpectRevision = nil, change.ExpectedRevision{}
	witness.Follow, witness.FailFast, witness.NoProbeDelay, witness.StableFor = false, false, 0, 0
	return witness
}

// withSummary holds back an object that is otherwise ready while its controller's summary is bad, unless all that
// explains the summary is something that does not hold the wait.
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
	if below.Excuse != "" && !below.Accused {
		return v.WithNote(strings.TrimPrefix(v.Note+"; it is "+summary.Health+" because of "+below.Excuse, "; "))
	}
	v = verdict.Verdict{Reason: verdict.NotReady, Message: "it is " + summary.Health, Rule: v.Rule}
	if below.Ready && !below.Accused {
		v.Reason, v.Message = verdict.Unexplained, v.Message+", though all that it manages looks ready"
		v.Advice = "if this lasts, argocd app get shows which resource its own health check objects to"
	}
	return v
}

// withWitnesses adds the witnesses to an object's children, once none of those that the wait needs explains its summary.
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
		child.Exemption, child.Dispensable, child.Summary = m.Exemption, true, in.state.Summary.Health
		switch {
		case kind.Listed == deploy.NotFollowed:
			continue
		case in.excludesChild(managed.Ref()):
			child.Witness = Excluded
		case kind.Listed == deploy.MustBeReady && kind.blemish == nil || kind.Listed == deploy.ReadyIfThere:
			continue
		default:
			child.Witness = Suspect
		}
		children = append(children, child)
	}
	return children
}

// testimony turns the verdict on a witness into what it says of its parent's summary. It is pending if the witness holds
// the parent up, met if it has nothing to say, and left out with a note if it explains the summary and holds nothing up.
func testimony(in *Input, v verdict.Verdict) Output {
	label := object.Ref{Kind: in.Kind.Ref(), Key: in.Key}.String()
	isEarlier := false
	if v.State == verdict.Met && in.rule.blemish != nil {
		var blemish verdict.Verdict
		if blemish, isEarlier = in.rule.blemish(in); blemish.Reason.IsSet() {
			v = blemish
		}
	}
	// A status that kubewait cannot read accuses nothing, and no controller holds it against a Service that it has no pods.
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
		v.Advice = "its controller counts it toward the health of what applies it; if the wait need not, leave it out with exclude"
	}
	return Output{Verdict: v}
}

// mayExplain reports whether a witness that is pending for this reason can be why its parent has its summary. If it cannot,
// the cause is something else, so the witness excuses nothing.
func mayExplain(in *Input, reason verdict.Reason) bool {
	switch in.Summary {
	case "Degraded": // kubewait does not know which states of a custom resource its parent takes for failures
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

// cronJobBlemish finds a last run that has failed. A CronJob's status has only the times of its runs.
func cronJobBlemish(in *Input) (_ verdict.Verdict, isEarlier bool) {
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
	// With no time for the change, the start of the wait stands for it.
	arrival := change.Arrival{Delivery: in.delivery}
	arrival.Began = cmp.Or(in.Link.Origin.Since, arrival.Began, in.Began)
	arrival.Done = arrival.Began
	isEarlier = change.Blame(change.Fault{Of: change.OfRun, Made: scheduled, At: scheduled}, arrival) != change.Yours
	if len(c.Status.Active) > 0 {
		// Nothing shows whether the run before this one has failed, so either summary may be due to it.
		return verdict.Pendingf(verdict.Fault("NotComplete"), "its last run, of %s, has yet to succeed", c.Status.Scheduled), isEarlier
	}
	return verdict.Pendingf(lastRunFailed, "its last run has failed, at %s", c.Status.Scheduled), isEarlier
}

func autoscalerBlemish(in *Input) (v verdict.Verdict, isEarlier bool) {
	if note := autoscalerReady(in).Note; note != "" {
		v = verdict.Pendingf(verdict.Fault("NotReady"), "%s", note)
	}
	return v, false
}

func pvcBlemish(in *Input) (v verdict.Verdict, isEarlier bool) {
	if phase := in.Object.Status().Phase; phase != "Bound" {
		v = verdict.Pendingf(verdict.NotReady, "it is %s, and is bound only when a pod first uses it", phase)
	}
	return v, false
}
