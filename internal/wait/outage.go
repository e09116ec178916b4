package wait

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/result"
)

// outageNotice is how long a fault must last to be worth a line of log.
const outageNotice = 2 * time.Second

// health is how the API server has been answering.
type health struct {
	reached bool
	lastErr error
	// lost counts the links that are being retried, and since is when the first of them failed.
	lost     int
	since    time.Time
	reported bool
	// backAt is the end of the last fault.
	backAt time.Time
}

func (e *Engine) heard(l *link, state streamState) {
	e.setState(l, state)
	l.heardAt, e.reached = e.now, true
}

func (e *Engine) setState(l *link, state streamState) {
	switch {
	case state == lost && l.state != lost:
		if e.lost++; e.lost == 1 {
			e.since = e.now
		}
	case state != lost && l.state == lost:
		if e.lost--; e.lost == 0 {
			e.backAt = e.now
		}
	}
	l.state = state
}

func (e *Engine) watchHealth() {
	switch {
	case e.lost > 0 && !e.reported && e.due(e.since.Add(outageNotice)):
		e.reported = true
		e.notes = append(e.notes, result.Note{Level: result.Warning, Text: fmt.Sprintf("retrying: %v", e.lastErr)})
	case e.lost == 0 && e.reported:
		e.reported = false
		e.notes = append(e.notes, result.Note{Level: result.Info, Text: "the API server answers again"})
	}
	if e.cluster != nil && !e.reached && e.due(e.start.Add(e.plan.ConnectTimeout)) {
		e.abort(result.Error, "Unreachable", fmt.Sprintf("the API server was not reached within connect-timeout (%s): %v",
			e.plan.ConnectTimeout, cmp.Or(e.lastErr, ErrNoAnswer)))
	}
}

// ErrNoAnswer stands for a request that neither failed nor was answered.
var ErrNoAnswer = errors.New("no answer came; check the address, any proxy, and that a credential plugin is not waiting")

func (e *Engine) unreachable(cause error) {
	what := "the API server was out of reach at the deadline"
	if !e.reached {
		what = "the API server was not reached before the deadline"
	}
	e.abort(result.Error, "Unreachable", fmt.Sprintf("%s: %v", what, cmp.Or(cause, ErrNoAnswer)))
}
