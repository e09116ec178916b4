package wait

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// finalListTimeout is how long past the deadline the server may take to answer the lists that show that no change
	// was missed. It is part of the 5 seconds after timeout within which kubewait has to exit.
	finalListTimeout = 3 * time.Second
	// logPatience is how long a log must have been failing at the deadline for the result to be an error.
	logPatience = 2 * time.Second
)

// checkDeadline ends a run at its deadline. Silent streams are listed again first. The result is a timeout if the
// server answers, and an error if it does not, since the cached state may be stale. For a server that is known to be
// slow, the lists start that much earlier.
func (r *run) checkDeadline() {
	e := r.engine
	askAt, slowest := r.deadline, time.Duration(0)
	for _, k := range r.contexts {
		slowest = max(slowest, k.cache.Health.Slowest)
	}
	if slowest > maxListAge {
		askAt = askAt.Add(-slowest - maxListAge)
	}
	if !e.due(askAt) {
		return
	}
	silent := r.refreshSilent(askAt)
	if !e.due(r.deadline) {
		return
	}
	failedAgain := slices.IndexFunc(silent, func(s *cache.Stream) bool {
		return s.State() == cache.Lost && (s == e.context(s.Context()).cache.Discovery || s.LostAt.After(r.deadline))
	})
	late := e.due(r.deadline.Add(finalListTimeout))
	switch {
	case failedAgain >= 0:
		e.unreachable(silent[failedAgain])
	case len(silent) > 0 && late:
		e.unreachable(silent[0])
	case late || len(silent) == 0 && r.confirming == nil && r.awaitingFirst == 0:
		r.timeOut()
	}
}

// refreshSilent returns the streams that are failing, or that have sent nothing since shortly before the given time. It
// requests one more list of each.
func (r *run) refreshSilent(since time.Time) (silent []*cache.Stream) {
	e := r.engine
	if r.lastRound == 0 {
		r.lastRound = e.clock.NewRound()
	}
	for _, s := range r.streamsOfPass() {
		failing := s.State() == cache.Lost || s.State() == cache.Unserved && !e.context(s.Context()).cache.Health.Reached
		if s.Log == nil && (failing || s.HeardAt.Before(since.Add(-maxListAge))) {
			s.Refresh(r.lastRound)
			silent = append(silent, s)
		}
	}
	for _, k := range r.contexts {
		d := k.cache.Discovery
		if k.discovery.inFlight && (d.State() != cache.Live || d.HeardAt.Before(since.Add(-finalListTimeout))) && r.awaitsKind(k) {
			silent = append(silent, d)
		}
	}
	return silent
}

func (r *run) awaitsKind(k *kubeContext) bool {
	return !k.cache.Health.Reached || k.discovery.catalog == nil && len(k.discovery.waiting) > 0 ||
		k == r.context && slices.ContainsFunc(r.targets, func(t *target) bool { return t.kind != nil && t.kind.resources == nil })
}

// timeOut ends the run with a timeout. The result is an error instead if the wait may only lack something that cannot
// be read: an expected image in a forbidden object, or a line in an unreadable log.
func (r *run) timeOut() {
	e := r.engine
	// A workload whose pods may not be read still shows its images in its template.
	mayHideImage := func(u result.Unchecked) bool {
		return u.Reason == verdict.Forbidden && e.plan.Kinds.For(u.Kind).Template == nil
	}
	if image, unused := r.unusedImage(); unused && r.conditionsHold() {
		for m := range r.membersInOrder {
			gaps := m.gaps(nil)
			if i := slices.IndexFunc(gaps, mayHideImage); i >= 0 {
				e.abort(result.Error, verdict.Forbidden, fmt.Sprintf("no object that may be read has %s: %s", image.Text, gaps[i]))
				return
			}
		}
	}
	for m := range r.membersInOrder {
		for _, rd := range m.reads {
			s := rd.Stream
			unreadable := s.Log != nil && s.State() == cache.Lost && e.now.Sub(s.LostSince) >= logPatience
			if unreadable && m.verdict.State == verdict.Pending && (!rd.purpose.Advisory || !errors.Is(s.Err, cluster.ErrLogUnavailable)) {
				e.abort(result.Error, verdict.Fault("LogUnreadable"),
					fmt.Sprintf("the log of %s, which log= needs, could not be read: %v", m.context.Label("pod/"+s.Log.Pod), s.Err))
				return
			}
		}
	}
	e.finish(r.timedOut(false))
}
