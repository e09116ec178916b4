package track

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Fault is a controller's error that the expected change has caused.
type Fault struct {
	// Verdict is failed if nothing can clear the error, and otherwise pending.
	verdict.Verdict
	// Of distinguishes the errors of different steps, each of which gets its own error-grace.
	Of change.Subject
}

// OtherFault is a controller's error that does not end the wait.
type OtherFault struct {
	// Subject says what has the error and its reason, and Cause is the controller's message.
	Subject, Cause string
	// Advice says what is known about which change caused the error, and how to find out.
	Advice string
}

// arrivalAt returns what Blame needs to know of the change at the object.
func arrivalAt(in *Input, p *Position, above change.Delivery, wanted change.Wanted) change.Arrival {
	s := in.State
	a := change.Arrival{Delivery: above, Wanted: wanted, PushedBy: in.WaitBegan, ByImage: in.byImage()}
	if p.origin.Where == Sought && !wanted.IsSet() {
		a.Wanted.ExpectedRevision = in.Want.Revision
	}
	a.Offered = s.Offered.Is(a.Wanted.ExpectedRevision) || a.Wanted.Is(&s.Attempted)
	if since := p.origin.Since; !since.IsZero() {
		a.Delivery = a.Join(change.Delivery{Began: since})
		if since.Before(a.PushedBy) {
			a.PushedBy = since
		}
	}
	if s.Lag.Reason.IsSet() && !wanted.IsSet() {
		a.Phase = max(a.Phase, change.Underway)
	}
	if a.ByImage && len(s.Faults)+len(s.Holds) > 0 {
		p.AwaitsImage = in.Around.Below().Stage == change.Awaited
		if p.AwaitsImage || in.ImageIsNowhere {
			a.Phase = change.Outstanding
		}
	}
	return a
}

// blame finds the first fault that the expected change has caused. If there is none, it describes the first other
// fault. mayBring is a parent that may be about to apply a new spec to the object. The new spec may fix the fault, so
// the change counts as not arrived while mayBring is set.
func (p *Position) blame(in *Input, arrival change.Arrival, mayBring object.Ref) {
	if mayBring.Name != "" {
		arrival.Phase = change.Outstanding
	}
	// With no expectation, the object is judged like any other custom resource.
	if p.origin.Where == Nowhere && !arrival.ByImage {
		return
	}
	for _, f := range in.State.Faults {
		owner := change.Blame(f.Fault, arrival)
		// Once the change has been replaced, the stage stays Replaced unless the fault names the expected version.
		if owner == change.Yours && (p.Stage != change.Replaced || f.Of == change.OfVersion) {
			p.fail(f, arrival)
			return
		}
		p.Other = cmp.Or(p.Other, describe(f, owner, arrival))
	}
	if mayBring.Name != "" && p.Other.Cause != "" {
		p.Other.Advice = mayBring.String() + " applies its spec and has yet to see your commit, which may fix this error; set refresh to fetch it now"
	}
}

func (p *Position) fail(f deploy.Fault, arrival change.Arrival) {
	v := verdict.Pendingf(f.Reason, "%s", f.Message).WithAdvice(f.Advice)
	// If the controller gave up before the change arrived, it may be about to notice that the change has fixed the
	// cause.
	if f.GaveUp && !arrival.Predates(f.At) {
		v.State = verdict.Failed
	}
	switch {
	case !arrival.Wanted.IsSet():
	case f.Of == change.OfVersion && f.Version.Name != "":
		v.Message = f.Version.Name + " has failed: " + v.Message
	case f.Of == change.OfBranch:
		v.Message = fmt.Sprintf("it cannot apply %s: %s", arrival.Wanted.ExpectedRevision, v.Message)
	}
	if !arrival.ByImage {
		p.Stage = change.Failed
	}
	p.Fault, p.Other, p.Follows = &Fault{v, f.Of}, OtherFault{}, true
}

// describe explains a fault that does not end the wait: what is known about its cause, and how to find out more.
func describe(f deploy.Fault, owner change.Owner, arrival change.Arrival) OtherFault {
	subject := "its last attempt"
	if f.Of == change.OfVersion {
		subject = cmp.Or(f.Version.Name, subject)
	}
	r := OtherFault{Subject: subject + " has " + f.Reason.String(), Cause: f.Message}
	switch {
	case arrival.ByImage:
		r.Advice = "nothing ties this error to the expected image, so it does not end the wait; set expect-revision to fail on it"
	case arrival.Phase > change.Partial:
	case f.Of == change.OfBranch && arrival.Wanted.Is(&f.After):
		r.Advice = "this error came after your commit, so a later commit caused it"
	case owner != change.Unknown:
	case f.Of == change.OfBranch:
		r.Advice = "this error is older than the wait and names no commit, so an earlier commit may have caused it; " +
			"set refresh to find out"
	default:
		r.Advice = "this error is older than your change, and the controller's next try will show whether your change has fixed it"
	}
	return r
}

// findHold picks the hold that blocks the next step that the change has to take. A hold that needs someone to act is
// preferred to a hold that ends by itself.
func (p *Position) findHold(in *Input, arrival change.Arrival, hadChange bool) {
	s, next := in.State, deploy.Applying
	switch {
	case arrival.ByImage && (p.AwaitsImage || in.ImageIsNowhere):
		next, arrival.Phase = deploy.NewImages, in.From.Delivery.Phase
	case !arrival.Wanted.IsSet():
	case hadChange || arrival.Wanted.Is(&s.Attempted):
		next = deploy.Finishing
	case arrival.Offered:
		next = deploy.Starting
	default:
		next = deploy.Fetching
	}
	rank := func(hold deploy.Hold) int {
		switch stuck, blocks := hold.Reason.IsSet(), hold.Blocks&next != 0; {
		case stuck && blocks:
			return 3
		case stuck && next == deploy.NewImages: // it may block the image too, so it is reported
			return 2
		case blocks || next == deploy.NewImages:
			return 1
		}
		return 0
	}
	best := 0
	for _, hold := range s.Holds {
		if r := rank(hold); r > best {
			best, p.Hold.Hold = r, hold
			p.Hold.Counts = hold.Blocks&next != 0 && arrival.Phase <= change.Partial
		}
		// Under expect-image alone, the pods show for themselves whether the change is live.
		if hold.Blocks&deploy.Passing != 0 && !arrival.ByImage && !p.Behind.Reason.IsSet() {
			p.Behind = verdict.Pendingf(hold.Reason, "%s", hold.Message).WithAdvice(hold.Advice)
		}
	}
}
