package wait

import (
	"context"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Observer is told how a wait is going.
type Observer interface {
	Note(result.Note)
	Progress(result.Progress)
}

const (
	// progressDelay lets a burst of changes, or a wait that is over at once, pass without a line for each.
	progressDelay = 200 * time.Millisecond
	// idleProgress keeps a live view's clock moving.
	idleProgress = time.Second
	// overrun is how long after the look at the deadline a step may still be judging.
	overrun = 500 * time.Millisecond
	// maxUnjudged is how many events about related objects are taken in before they are judged.
	maxUnjudged = 500
)

// Run drives the engine with events and the clock until it has a result, or ctx is cancelled.
func (e *Engine) Run(ctx context.Context, events <-chan cluster.Event, observer Observer) result.Result {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	reported := time.Now()
	latest := e.start.Add(e.plan.Timeout() + lastLook + overrun)
	e.halt = func() bool { return ctx.Err() != nil || time.Now().After(latest) }
	var answers <-chan change.Answer
	if e.sources.Git != nil {
		answers = e.sources.Git.Answers()
	}
	for {
		now := time.Now()
		res, wakeAt := e.Step(now)
		if res == nil && time.Now().After(latest) {
			e.setTime(time.Now())
			e.abort(result.Timeout, verdict.Fault("NotJudged"), "timed out waiting for the condition: judging the objects took until the deadline; use a cheaper expression")
			res = e.result
		}
		for _, note := range e.Notes() {
			observer.Note(note)
		}
		if res != nil {
			return *res
		}
		reportAt := reported.Add(idleProgress)
		if len(e.changes) > 0 {
			reportAt = reported.Add(progressDelay)
		}
		if !now.Before(reportAt) {
			observer.Progress(e.Progress(now))
			reported, reportAt = now, now.Add(idleProgress)
		}
		if wakeAt.IsZero() || reportAt.Before(wakeAt) {
			wakeAt = reportAt
		}
		alarm.Reset(time.Until(wakeAt))

		select {
		case <-ctx.Done():
			return *e.Cancel(time.Now())
		case <-alarm.C:
		case answer := <-answers:
			e.Learn(answer)
		case ev := <-events:
			for n := 0; !e.Apply(ev, time.Now()) && len(events) > 0 && n < maxUnjudged; n++ {
				ev = <-events
			}
		}
	}
}
