package wait

import (
	"context"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/web"
)

const (
	// overrun is how much longer than finalListTimeout a step may keep judging past the deadline before it is halted.
	overrun = 500 * time.Millisecond
	// maxUnjudged is how many events about related objects are taken in before they are judged.
	maxUnjudged = 500
)

// Run drives the engine with events and the clock until it has a result, or ctx is cancelled.
func (e *Engine) Run(ctx context.Context, events <-chan cluster.Event, observer Observer) result.Result {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	e.reportedAt = time.Now() // the inputs may have taken long to read
	latest := e.start.Add(e.plan.Timeout() + finalListTimeout + overrun)
	e.halt = func() bool { return ctx.Err() != nil || time.Now().After(latest) }
	var answers <-chan change.Answer
	if e.sources.Git != nil {
		answers = e.sources.Git.Answers()
	}
	var heard <-chan web.Answer
	if e.sources.Web != nil {
		heard = e.sources.Web.Answers()
	}
	for {
		res, wakeAt := e.Step(time.Now())
		if res == nil && time.Now().After(latest) {
			e.setTime(time.Now())
			e.abort(result.Timeout, verdict.Fault("NotJudged"), "timed out waiting for the condition: judging the objects took until the deadline; use a cheaper expression")
			res = e.result
		}
		if wakeAt = e.Report(observer, wakeAt); res != nil {
			return *res
		}
		alarm.Reset(time.Until(wakeAt))

		select {
		case <-ctx.Done():
			return *e.Cancel(time.Now())
		case <-alarm.C:
		case answer := <-answers:
			e.Learn(answer)
		case answer := <-heard:
			e.ApplyURLAnswer(answer, time.Now())
		case ev := <-events:
			for n := 0; !e.Apply(ev, time.Now()) && len(events) > 0 && n < maxUnjudged; n++ {
				ev = <-events
			}
		}
	}
}
