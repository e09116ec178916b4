package track

import (
	"cmp"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// work records when a controller applied the change. Pods and Jobs that ran before then ran without the change.
type work struct {
	// began and done are the times of the reconciliation that brought the change. Later reconciliations do not count,
	// since a controller that only checks for drift looks just as busy.
	began, done time.Time
	// busySince is when kubewait first saw the reconciliation that is in progress.
	busySince time.Time
	// seenUnfinished says that kubewait saw the object before the controller had finished applying the change.
	seenUnfinished bool
}

// observe sets the deliveries that the position passes to the object's children. Under expect-revision the times come
// from the cluster where possible, so that a wait which starts late gives the same answer. Otherwise nothing says which
// reconciliation brought the change, so the first reconciliation that kubewait sees is assumed to have brought it.
func (w *work) observe(in *Input, p *Position, above change.Delivery, upstreamIsDone bool) {
	own := in.State.Work
	if p.Verdict.Reason == verdict.Loading || p.Behind.Reason == verdict.Loading {
		return
	}
	if !upstreamIsDone {
		w.began, w.done = time.Time{}, time.Time{}
	}
	busy := own.Phase != change.Delivered
	if !busy {
		w.busySince = time.Time{}
	} else if w.busySince.IsZero() {
		w.busySince = in.Now.Truncate(time.Second)
	}
	p.applying = above.Join(change.Delivery{Began: cmp.Or(own.Began, w.busySince)})

	byRevision := p.origin.Where != Nowhere
	switch {
	case !w.done.IsZero():
	case p.Stage == change.Awaited || p.Behind.Reason.IsSet() || above.Phase > change.Partial:
		w.seenUnfinished = w.seenUnfinished || byRevision
	case busy:
		w.began, w.seenUnfinished = p.applying.Began, true
	case !byRevision:
		if w.seenUnfinished {
			w.done = in.Now
		}
	case w.seenUnfinished:
		w.began, w.done = cmp.Or(own.Began, p.origin.Since, w.began, in.WaitBegan.Truncate(time.Second)), in.Now
	default:
		w.began, w.done = cmp.Or(own.Began, p.origin.Since), own.Done
	}
	p.delivered = above.Join(change.Delivery{Began: w.began, Done: w.done})
}
