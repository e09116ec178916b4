package wait

import (
	"maps"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// maxListAge is how long after a list its result still counts as current.
	maxListAge = time.Second
	// maxListSpread is how close in time the first lists must be to count as one snapshot of the cluster. Over a link
	// that is slower than this, children are listed too long after their parents, so the verdict is confirmed.
	maxListSpread = 50 * time.Millisecond
	// maxRepeats limits how often a confirmation is repeated because an object changed, since some objects change all
	// the time.
	maxRepeats = 3
)

// refresh is one round of reading streams again.
type refresh struct {
	round   int
	streams []*cache.Stream
}

func (f *refresh) ask() {
	for _, s := range f.streams {
		s.Refresh(f.round)
	}
}

func (f *refresh) answered() bool {
	return !slices.ContainsFunc(f.streams, func(s *cache.Stream) bool { return s.Round < f.round && s.State() < cache.Denied && !s.Matched })
}

// confirmation is a second check of a verdict. Watches can lag behind each other or go silent, so the streams together
// may show a state that the cluster was never in, and a timer can run out unnoticed on a silent connection. Before
// kubewait reports a verdict that depends on several streams or on a timer, it lists those streams again and checks
// that the verdict still holds. As a result, no verdict is given while a stream that it depends on is down.
type confirmation struct {
	outcome result.Outcome
	refresh
	// epoch is the cache's epoch when the refresh was requested.
	epoch int
	// repeats counts the rounds before this one.
	repeats int
}

// streamFailed restarts a confirmation when one of its streams fails, since the lists of the other streams would be
// stale by the time the failed stream recovers.
func (r *run) streamFailed(s *cache.Stream) {
	if r.confirming != nil && slices.Contains(r.confirming.streams, s) {
		r.keepWaiting()
	}
}

// confirm starts or continues the confirmation of an outcome, and reports whether it is complete.
func (r *run) confirm(outcome result.Outcome, dependsOn func() []*cache.Stream) bool {
	c, clock := r.confirming, &r.engine.clock
	if c != nil && c.outcome != outcome {
		c = nil
	}
	if c != nil && !c.answered() {
		return false
	}
	streams := dependsOn()
	switch {
	case slices.ContainsFunc(streams, func(s *cache.Stream) bool { return !s.Readable() }):
		r.confirming = nil
		return false
	case c == nil && r.justRead(outcome, streams):
		return true
	case c == nil:
		c = &confirmation{outcome: outcome, refresh: refresh{round: clock.NewRound()}, epoch: clock.Epoch()}
	case len(streams) > 1 && c.repeats < maxRepeats && slices.ContainsFunc(streams, func(s *cache.Stream) bool { return s.ChangeEpoch > c.epoch }):
		// Two rounds of lists show one consistent state of the cluster only if no object changed between them. An
		// object did change, so the streams are listed again.
		c.round, c.epoch, c.repeats = clock.NewRound(), clock.Epoch(), c.repeats+1
	}
	r.confirming, c.streams = c, streams
	c.ask()
	return c.answered()
}

// justRead reports whether a verdict needs no confirmation. That is the case if the verdict has just come from the only
// stream that it depends on, or from first lists that the server answered at nearly the same time.
func (r *run) justRead(outcome result.Outcome, streams []*cache.Stream) bool {
	e := r.engine
	if len(streams) == 1 && streams[0].EventEpoch == e.clock.Epoch() && !streams[0].MayBeBehind() {
		return true
	}
	// A target is read before its upstream objects, and may get a new spec in between, however close the lists are.
	if r.phase == phaseFirstLook && r.hasUpstream() {
		return false
	}
	for _, s := range streams {
		if r.phase != phaseFirstLook || s.State() == cache.Replaying || s.HeardAt.After(s.ListedAt) || e.now.Sub(s.ListedAt) > maxListAge {
			return false
		}
	}
	// No watch is running yet, so a change between an early list and a late list would be missed.
	var times []time.Time
	for s := range r.streamsOfSnapshot(outcome) {
		if slices.Contains(streams, s) {
			times = append(times, s.ListedAt.Add(-s.ListAge))
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return len(times) == 0 || times[len(times)-1].Sub(times[0]) <= maxListSpread
}

// hasUpstream reports whether the change comes to a target through another object.
func (r *run) hasUpstream() bool {
	for m := range r.members {
		for child := range m.children {
			if child.isUpstream() && child.verdict.State != verdict.LeftOut {
				return true
			}
		}
	}
	return false
}

type streamSet map[*cache.Stream]bool

func (set streamSet) inOrder() []*cache.Stream { return cache.InOrder(maps.Keys(set)) }

// streamsOfSnapshot returns the streams whose first lists must be close in time. For a pass, it leaves out the pods and
// ReplicaSets that only double-check a workload's status. Their lists come a round trip after the workload's, and the
// status is valid without them, so allowing the delay saves a confirmation.
func (r *run) streamsOfSnapshot(outcome result.Outcome) streamSet {
	counts := func(rd read) bool {
		kind := rd.Stream.Scope.Kind
		return outcome != result.Met || rd.purpose.Input != "" || rd.purpose.Followed || !kind.Is(kinds.Pod) && !kind.Is(kinds.ReplicaSet)
	}
	set := r.selectionStreams()
	for m := range r.members {
		m.walk(func(m *member) { m.addStreams(set, counts) })
	}
	return set
}

func (r *run) selectionStreams() streamSet {
	set := streamSet{}
	for _, sel := range r.selections {
		if s := sel.subscription.Stream; s != nil && sel.state != selectionClosed {
			set[s] = true
		}
	}
	return set
}

// streamsOfPass returns the streams that a pass depends on.
func (r *run) streamsOfPass() []*cache.Stream {
	set := r.selectionStreams()
	for m := range r.members {
		m.walk(func(m *member) {
			if m.role() == verdict.Required || m.isWitness() {
				m.addStreams(set, neededForPass)
			}
		})
	}
	return set.inOrder()
}

// streamsOfFailure returns the streams that a member's failure depends on.
func (r *run) streamsOfFailure(m *member) []*cache.Stream {
	set := streamSet{}
	if m.selection != nil {
		set = r.selectionStreams()
	}
	// The cause's ancestors are listed again too, to check that the cause is still their descendant.
	for ; m.failedByChild(); m = m.tree.cause {
		m.addStreamsOfFailure(set)
	}
	m.addStreamsOfFailure(set)
	return set.inOrder()
}

// addStreamsOfFailure adds the streams that the member's failure depends on. They include the streams of its upstream
// members, which show that no newer spec is about to be applied.
func (m *member) addStreamsOfFailure(set streamSet) {
	m.addStreams(set, neededForFailure)
	for child := range m.children {
		if child.isUpstream() && child.verdict.State == verdict.Met {
			child.addStreamsOfFailure(set)
		}
	}
}

// neededForFailure reports whether a read must be repeated to confirm a failure. Logs are left out, since a logged line
// cannot be undone. Optional reads that have stopped working are left out too.
func neededForFailure(rd read) bool {
	return rd.Stream.Log == nil && rd.Stream.Loaded() && (!rd.purpose.Optional || rd.Stream.Readable())
}

// neededForPass reports whether a read must be repeated to confirm a pass. Advisory reads are left out. A log that has
// matched is left out too, since no later line can undo the match.
func neededForPass(rd read) bool { return !rd.purpose.Advisory && !rd.Stream.Matched }

func (m *member) addStreams(set streamSet, include func(read) bool) {
	if m.stream != nil {
		set[m.stream] = true
	}
	for _, rd := range m.reads {
		if include(rd) {
			set[rd.Stream] = true
		}
	}
}
