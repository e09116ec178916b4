package track

import (
	"cmp"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// work is when a controller has applied the change. What ran before that ran without the change.
type work struct {
	// began and done are of the round of work that has brought the change. Later rounds do not count, since a controller
	// that only checks for drift looks just as busy.
	began, done time.Time
	// busySince is when kubewait first saw the round that is under way.
	busySince time.Time
	// witnessed says that the object has been seen before it was done.
	witnessed bool
}

// observe gives the position the deliveries of what the object manages. Under expect-revision their times are the
// cluster's where it has them, so that a wait which starts late gives the same answer. Otherwise nothing says which round
// of work was the change's, so the first one that kubewait sees is taken for it.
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
		w.witnessed = w.witnessed || byRevision
	case busy:
		w.began, w.witnessed = p.applying.Began, true
	case !byRevision:
		if w.witnessed {
			w.done = in.Now
		}
	case w.witnessed:
		w.began, w.done = cmp.Or(own.Began, p.origin.Since, w.began, in.WaitBegan.Truncate(time.Second)), in.Now
	default:
		w.began, w.done = cmp.Or(own.Began, p.origin.Since), own.Done
	}
	p.delivered = above.Join(change.Delivery{Began: w.began, Done: w.done})
}
