package wait

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// outageNotice is how long a fault must last to be worth a line of log.
const outageNotice = 2 * time.Second

// errNoAnswer stands for a request that neither failed nor was answered.
var errNoAnswer = errors.New("no answer came; check the address, any proxy, and that a credential plugin is not waiting")

// checkHealth reports the start and the end of an outage, and ends the wait at connect-timeout.
func (e *Engine) checkHealth() {
	h := &e.cache.Health
	switch {
	case h.Lost > 0 && !e.outageReported && e.due(h.Since.Add(outageNotice)):
		e.outageReported = true
		e.notes = append(e.notes, result.Note{Level: result.Warning, Text: fmt.Sprintf("retrying: %v", h.LastErr)})
	case h.Lost == 0 && e.outageReported:
		e.outageReported = false
		e.notes = append(e.notes, result.Note{Text: "the API server answers again"})
	}
	if e.server != nil && !h.Reached && e.due(e.start.Add(e.plan.ConnectTimeout)) {
		e.abort(result.Error, verdict.Fault("Unreachable"), fmt.Sprintf("the API server was not reached within connect-timeout (%s): %v",
			e.plan.ConnectTimeout, cmp.Or(h.LastErr, errNoAnswer)))
	}
}

// unreachable ends the wait, because a stream could not be read at the deadline.
func (e *Engine) unreachable(s *cache.Stream) {
	what, cause := "the API server was out of reach at the deadline", errNoAnswer
	if !e.cache.Health.Reached {
		what = "the API server was not reached before the deadline"
	}
	if s.State() == cache.Lost {
		cause = s.Err
	}
	e.abort(result.Error, verdict.Fault("Unreachable"), fmt.Sprintf("%s: %v", what, cause))
}
