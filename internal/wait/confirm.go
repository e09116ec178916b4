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
	// recent is how long a list counts as a view of the present.
	recent = time.Second
	// together is how close first lists must be to count as one look.
	together = 50 * time.Millisecond
	// maxRepeats bounds the rounds that are repeated because an object changed, since some objects change all the time.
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

// confirmation is a second look at a verdict. Watches can lag behind each other or go silent, so the streams together
// may show a state that the cluster was never in. Before kubewait reports a verdict that depends on several streams or
// on a timer, it reads those streams again and checks that the verdict still holds.
type confirmation struct {
	outcome result.Outcome
	refresh
	// epoch is the cache's when the refresh was asked for.
	epoch int
	// repeats counts the rounds before this one.
	repeats int
}

// streamFailed starts a confirmation over when one of its streams fails, since the others' answers would be old by its end.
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
		// If no object changed between the two lists, they show one consistent state of the cluster. One did change,
		// so the streams are listed once more.
		c.round, c.epoch, c.repeats = clock.NewRound(), clock.Epoch(), c.repeats+1
	}
	r.confirming, c.streams = c, streams
	c.ask()
	return c.answered()
}

// justRead reports whether a verdict needs no second look: it has just come from the one stream that it depends on, or
// from the first lists.
func (r *run) justRead(outcome result.Outcome, streams []*cache.Stream) bool {
	e := r.engine
	if len(streams) == 1 && streams[0].EventEpoch == e.clock.Epoch() && !streams[0].MayBeBehind() {
		return true
	}
	// An object that was read before its parent may have been given a new spec in between, however close the lists were.
	if r.phase == phaseFirstLook && r.hasUpstream() {
		return false
	}
	for _, s := range streams {
		if r.phase != phaseFirstLook || s.State() == cache.Replaying || s.HeardAt.After(s.ListedAt) || e.now.Sub(s.ListedAt) > recent {
			return false
		}
	}
	// No watch runs yet, so what changed between an early list and a late one has not been heard of.
	var times []time.Time
	for s := range r.streamsOfOneLook(outcome) {
		if slices.Contains(streams, s) {
			times = append(times, s.ListedAt.Add(-s.ListAge))
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return len(times) == 0 || times[len(times)-1].Sub(times[0]) <= together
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

// streamsOfOneLook are those whose first lists must come together. A pass leaves out the pods and ReplicaSets that only
// double-check a workload's status, since they come a round trip after it and the status was true without them.
func (r *run) streamsOfOneLook(outcome result.Outcome) streamSet {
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
	// The objects on the way down to the cause are read again too, since they say that it is still theirs.
	for ; m.failedByChild(); m = m.tree.cause {
		m.addStreamsOfFailure(set)
	}
	m.addStreamsOfFailure(set)
	return set.inOrder()
}

// addStreamsOfFailure also adds those of what is upstream, which says that no other spec is on its way.
func (m *member) addStreamsOfFailure(set streamSet) {
	m.addStreams(set, neededForFailure)
	for child := range m.children {
		if child.isUpstream() && child.verdict.State == verdict.Met {
			child.addStreamsOfFailure(set)
		}
	}
}

// neededForFailure is every object that the verdict has read. A line of a log cannot be undone, and an optional read
// that has stopped working is done without.
func neededForFailure(rd read) bool {
	return rd.Stream.Log == nil && rd.Stream.Loaded() && (!rd.purpose.Optional || rd.Stream.Readable())
}

// neededForPass leaves out a log that has matched, since no later line can undo that.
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
