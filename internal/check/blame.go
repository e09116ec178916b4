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

// change.Blame decides whether a fault belongs to the user's change. This file only collects the inputs for that
// decision.

// deliveryAt returns how far the change has been delivered to an object at the given stage. Normally the parent's link
// says so. An object that looks unrelated to the change counts as Outstanding if it may yet get the change without its
// parent knowing.
func deliveryAt(in *Input, stage change.Stage) change.Delivery {
	d := in.Link.Delivery
	if stage != change.Unrelated {
		return d
	}
	// Under expect-image alone, a hook without the expected image may still be running for the previous commit.
	mayBeEarlierHook := in.HookFailure == custom.Retried && in.ExpectsOnlyImages()
	if mayBeEarlierHook || in.ImageIsNowhere || in.Link.Origin.Where == track.Sought {
		d.Phase = change.Outstanding
	}
	return d
}

// blame says which change a fault of a pod or a workload belongs to. made is when the object was created, and tried is
// when it last tried to run.
func (in *Input) blame(made, tried time.Time) change.Owner {
	return change.Blame(change.Fault{Of: change.OfRun, Made: made, At: tried}, change.Arrival{Delivery: in.delivery})
}

// isToBlame reports whether a fault that the object has right now would be blamed on the user's change.
func (in *Input) isToBlame(o *object.Object) bool {
	return in.blame(o.Created.Time(), in.Now) == change.Yours
}

// isOwnFailureToBlame is isToBlame for the judged object. While a workload below the object still awaits the expected
// image, the object's own failure is blamed on the previous version.
func (in *Input) isOwnFailureToBlame() bool {
	arrival := change.Arrival{Delivery: in.delivery}
	if in.ExpectsOnlyImages() && in.Around.Below().Stage == change.Awaited {
		arrival.Phase = change.Outstanding
	}
	return change.Blame(change.Fault{Of: change.OfRun, Made: in.Object.Created.Time(), At: in.Now}, arrival) == change.Yours
}

// isSpecFinal reports whether no parent is about to give the object another spec.
func (in *Input) isSpecFinal() bool { return in.Link.Delivery.Phase <= change.Partial }

// afterGrace turns an error that a controller retries into a failure, once error-grace has passed since the first such
// error. Call it only while the status shows the error, because a retry that is under way may still succeed.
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

// asHook adjusts a hook's failure to how its controller treats it. A final failure stands, a retried failure gets
// error-grace, and a failure that the controller may tolerate stays pending.
func asHook(in *Input, crash verdict.Verdict) verdict.Verdict {
	if crash.State != verdict.Failed || in.HookFailure == custom.Final {
		return crash
	}
	if crash.State = verdict.Pending; in.HookFailure == custom.Retried {
		return afterGrace(in, change.OfRun, crash)
	}
	return crash
}
