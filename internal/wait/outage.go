package wait

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

var unreachable = verdict.Fault("Unreachable")

// outageNotice is how long a fault must last before it is logged. It is also the longest time to wait for one cluster's
// first answers after another cluster has decided the result.
const outageNotice = 2 * time.Second

// errNoAnswer stands for a request that neither failed nor was answered.
var errNoAnswer = errors.New("no answer came; check the address, any proxy, and that a credential plugin is not waiting")

// outage is the engine's record of a cluster that does not answer.
type outage struct {
	outageReported bool
	// silent is set while the cluster is one of several, and has not answered within outageNotice of being needed.
	silent bool
}

// checkHealth reports the start and the end of an outage. It ends the wait with an error if the cluster has not been
// reached within connect-timeout. Until then, waits in other clusters continue and can fail the step.
func (k *kubeContext) checkHealth() {
	e, h := k.engine, k.cache.Health
	if k.server == nil || k.isTree() || !k.isNeeded() {
		return
	}
	silent := k.IsOneOfSeveral && !h.Reached && e.due(k.neededAt.Add(outageNotice))
	if silent && !k.silent { // stop delaying a failure in another cluster for this cluster's first answers
		e.markAll(func(m *member) bool { return m.context == k })
	}
	k.silent = silent
	switch {
	case !k.outageReported && (silent || h.Lost > 0 && e.due(h.Since.Add(outageNotice))):
		k.outageReported = true
		e.notes = append(e.notes, result.Note{Level: result.Warning, Text: k.Says(fmt.Sprintf("retrying: %v", cmp.Or(h.LastErr, errNoAnswer)))})
	case k.outageReported && !silent && h.Lost == 0:
		k.outageReported = false
		e.notes = append(e.notes, result.Note{Text: k.Says("the API server answers again")})
	}
	if !h.Reached && e.due(k.neededAt.Add(e.plan.ConnectTimeout)) {
		e.abort(result.Error, unreachable, k.Says(fmt.Sprintf("the API server was not reached within connect-timeout (%s): %v",
			e.plan.ConnectTimeout, cmp.Or(h.LastErr, errNoAnswer))))
	}
}

// unreachable ends the wait, because a stream could not be read at the deadline.
func (e *Engine) unreachable(s *cache.Stream) {
	k := e.context(s.Context())
	what, cause := "the API server was out of reach at the deadline", errNoAnswer
	if !k.cache.Health.Reached {
		what = "the API server was not reached before the deadline"
	}
	if s.State() == cache.Lost {
		cause = s.Err
	}
	e.abort(result.Error, unreachable, k.Says(fmt.Sprintf("%s: %v", what, cause)))
}

// refusal is an error from one cluster that no retry can fix. It ends the wait after the waits that do not use that
// cluster have judged their first lists, so that the result includes their state.
type refusal struct {
	result.Result
	by *kubeContext
	at time.Time
}

// refuse records that the context's cluster has refused something that a wait cannot do without.
func (k *kubeContext) refuse(reason verdict.Reason, message string) {
	if e := k.engine; e.refusal == nil && k.isNeeded() {
		e.refusal = &refusal{result.Result{Outcome: result.Error, Reason: reason, Message: k.Says(message)}, k, e.now}
		e.checkRefusal()
	}
}

func (e *Engine) checkRefusal() {
	if e.refusal != nil && e.otherRunsHaveListed(e.refusal.at) {
		e.finish(e.refusal.Result)
	}
}

// otherRunsHaveListed reports whether a result that was decided at decidedAt can be given: no other run is waiting for
// lists, or outageNotice has passed.
func (e *Engine) otherRunsHaveListed(decidedAt time.Time) bool {
	return !slices.ContainsFunc(e.runs, (*run).awaitsLists) || e.due(decidedAt.Add(outageNotice))
}

// isRefused reports whether the run reads from the cluster that caused the refusal. Such a run can have no verdict.
func (r *run) isRefused() bool {
	return r.engine.refusal != nil && slices.Contains(r.contexts, r.engine.refusal.by)
}
