package check

import (
	"cmp"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// This file has no rule of its own on whose a fault is. It gives change.Blame what that needs to know of an object.

// deliveryAt returns how the change has come to an object at a stage. That is what its parent says, unless the object may
// be about to get a change that its parent cannot know of.
func deliveryAt(in *Input, stage change.Stage) change.Delivery {
	d := in.Link.Delivery
	if stage != change.Unrelated {
		return d
	}
	// Under expect-image alone, only a hook's own image shows that it is not running for the commit before.
	mayBeEarlierHook := in.HookFailure == custom.Retried && in.ExpectsOnlyImages()
	if mayBeEarlierHook || in.ImageIsNowhere || in.Link.Origin.Where == track.Sought {
		d.Phase = change.Outstanding
	}
	return d
}

// blame says whose the fault of something that runs is, given when that was made and when it last had a try.
func (in *Input) blame(made, tried time.Time) change.Owner {
	return change.Blame(change.Fault{Of: change.OfRun, Made: made, At: tried}, change.Arrival{Delivery: in.delivery})
}

// isToBlame reports whether a fault that an object or a pod has at present is the change's.
func (in *Input) isToBlame(o *object.Object) bool {
	return in.blame(o.Created.Time(), in.Now) == change.Yours
}

// isOwnFailureToBlame is isToBlame for the judged object. Its own failure is of the version before while a workload below
// it still awaits the expected image.
func (in *Input) isOwnFailureToBlame() bool {
	arrival := change.Arrival{Delivery: in.delivery}
	if in.ExpectsOnlyImages() && in.Around.Below().Stage == change.Awaited {
		arrival.Phase = change.Outstanding
	}
	return change.Blame(change.Fault{Of: change.OfRun, Made: in.Object.Created.Time(), At: in.Now}, arrival) == change.Yours
}

// isSpecFinal reports whether no parent is about to give the object another spec.
func (in *Input) isSpecFinal() bool { return in.Link.Delivery.Phase <= change.Partial }

// afterGrace fails an error that a controller retries, once error-grace has passed since the first one. A retry that
// is under way may succeed, so this is asked only while the error shows.
func afterGrace(in *Input, of change.Subject, v verdict.Verdict) verdict.Verdict {
	h := in.History
	if h.firstErrors == nil {
		h.firstErrors = map[change.Subject]time.Time{}
	}
	h.firstErrors[of] = cmp.Or(h.firstErrors[of], in.Now)
	if v.State == verdict.Pending && in.grace().IsOver(in.Now.Sub(h.firstErrors[of]), &v) {
		v.State, v.Advice = verdict.Failed, cmp.Or(in.grace().Advice(), v.Advice)
	}
	return v
}

// asHook gives a hook's own failure the weight that it has for the controller that runs it.
func asHook(in *Input, crash verdict.Verdict) verdict.Verdict {
	if crash.State != verdict.Failed || in.HookFailure == custom.Final {
		return crash
	}
	if crash.State = verdict.Pending; in.HookFailure == custom.Retried {
		return afterGrace(in, change.OfRun, crash)
	}
	return crash
}
