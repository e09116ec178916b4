package cache

import (
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/object"
)

// State is what a stream's contents can be trusted for.
type State int

const (
	// Opening means that the first answer has not come. Any contents were copied from an abandoned shortcut.
	Opening State = iota
	// Live means that the contents were read, and that changes arrive as they happen.
	Live
	// Replaying means that a lost watch has resumed. Its events may be old, until the next list.
	Replaying
	// Lost means that a request failed and is being retried. The contents, if there are any, may be old.
	Lost
	// Unserved means that the server answered 404. A proxy or a starting server does that too, so it proves nothing.
	Unserved
	// Absent means that discovery agrees with the 404: the kind is not served, so it has no objects.
	Absent
	// Denied means that the objects or the log may not be read. It is final.
	Denied
	// Abandoned means that a shortcut has failed, and that its subscribers have to ask for their needs again. It is
	// final.
	Abandoned
	// Stopped means that nobody needed the stream any more. It is final.
	Stopped
)

// Stream is the cached contents of one list and watch, or the search of one log. The methods in this file are its state
// transitions.
type Stream struct {
	ID    cluster.ID
	Scope cluster.Scope
	// Log is set for the search of a log, and Matched once a line has matched.
	Log     *cluster.Log
	Matched bool

	// Err is why the stream is lost or denied, and Verb is what was denied.
	Err  error
	Verb string
	// LostSince is the first failure since the stream last worked, and LostAt is the latest.
	LostSince, LostAt time.Time
	// UnservedSince is when the latest unbroken series of 404s began.
	UnservedSince time.Time
	// HeardAt is when the server last sent current data for the stream. ListedAt is when the last full list arrived.
	HeardAt, ListedAt time.Time
	// ListAge is how old the last list was when it had fully arrived.
	ListAge time.Duration
	// ChangedAt is when its objects were first read, or last seen to change.
	ChangedAt time.Time
	// IsLossy is as in cluster.List.
	IsLossy bool
	// GapAt is the last time that a list showed that changes may have been missed.
	GapAt time.Time
	// Round is the last refresh that has been answered.
	Round int
	// EventEpoch is the cache's epoch at the last list, or at the last change that a subscriber depends on. ChangeEpoch
	// is the epoch at the last such change, so a list that changes nothing does not advance it.
	EventEpoch, ChangeEpoch int

	cache *Cache
	state State
	// askedRound is the last refresh that has been asked for.
	askedRound int
	// transient streams are stopped as soon as they have no subscriber.
	transient bool
	// serves are the scopes of the needs that lead to this stream.
	serves []cluster.Scope
	store
	subscribers map[Key]map[Subscriber]struct{}
}

// Health is how the API server has been answering, across all streams.
type Health struct {
	// Reached is set by the first answer of any kind.
	Reached bool
	LastErr error
	// Lost counts the streams that are being retried. Since is when the first of them failed, and BackAt is when the
	// last outage ended.
	Lost          int
	Since, BackAt time.Time
	// Slowest is the longest that the server has taken to answer a list.
	Slowest time.Duration
}

// Context is the name of the context that the stream reads from.
func (s *Stream) Context() string { return s.cache.Context }

// State returns the stream's state.
func (s *Stream) State() State { return s.state }

// NeedsReplacing reports whether a subscriber has to ask for its need again, which a narrower stream may serve.
func (s *Stream) NeedsReplacing() bool { return s.state == Denied || s.state == Abandoned }

// Readable reports whether a refresh of the stream can be expected to succeed. If a stream has only ever had 404s,
// another 404 counts as success, since the stream has no contents that could be stale.
func (s *Stream) Readable() bool {
	return s.state == Live || s.state == Replaying || s.state == Absent || s.state == Unserved && !s.Loaded()
}

func (s *Stream) become(state State) {
	h, now := s.cache.Health, s.cache.clock.now
	switch {
	case state == Lost && s.state != Lost:
		s.LostSince = now
		h.Lost++
		if h.Lost == 1 {
			h.Since = now
		}
	case state != Lost && s.state == Lost:
		h.Lost--
		if h.Lost == 0 {
			h.BackAt = now
		}
	}
	s.state = state
}

// Heard records that the server has sent current data for the stream.
func (s *Stream) Heard() {
	s.become(Live)
	s.HeardAt, s.cache.Health.Reached = s.cache.clock.now, true
}

// Listed replaces the stream's objects.
func (s *Stream) Listed(list cluster.List) {
	c, first, wasReadable := s.cache, !s.Loaded(), s.Readable()
	gap := list.Gap || s.state == Opening && !first
	c.skew, c.Health.Slowest = list.Skew, max(c.Health.Slowest, list.Took)
	s.Heard()
	s.ListedAt, s.ListAge, s.Round, s.EventEpoch = c.clock.now, list.Age, list.Round, c.clock.epoch
	s.IsLossy = list.IsLossy
	changed := s.replace(list.Objects) && !first
	if first || changed {
		s.ChangedAt = c.clock.now
	}
	if changed {
		s.ChangeEpoch = c.clock.epoch
	}
	if gap || changed && !list.Polled { // a refresh that finds what the watch had not reported is a gap too
		s.GapAt = c.clock.now
	}
	if first || !wasReadable {
		c.unwatched[s] = c.clock.now
		s.notifyAll()
	}
	s.notify(Refreshes())
}

// Changed stores one object from the watch, or with gone removes it.
func (s *Stream) Changed(o *object.Object, gone bool) {
	if s.state != Replaying {
		s.HeardAt = s.cache.clock.now
	}
	if s.put(o, gone) {
		s.EventEpoch, s.ChangeEpoch, s.ChangedAt = s.cache.clock.epoch, s.cache.clock.epoch, s.cache.clock.now
	}
}

// Searched records that a log has a matching line, or has been read to its present end without one.
func (s *Stream) Searched(matched bool, round int) {
	s.Heard()
	s.Matched, s.ListedAt, s.Round, s.EventEpoch = s.Matched || matched, s.cache.clock.now, round, s.cache.clock.epoch
	s.notifyAll()
}

// Failed records a request that failed and is being retried.
func (s *Stream) Failed(err error) {
	// Subscribers keep using the cached objects, so they are notified only if the stream has never been listed, or is a
	// log.
	notify := s.state == Opening || s.Log != nil
	s.become(Lost)
	s.Err, s.LostAt, s.cache.Health.LastErr = err, s.cache.clock.now, err
	if notify {
		s.notifyAll()
	}
}

// Resumed records that a lost watch has resumed from its last event.
func (s *Stream) Resumed() { s.become(Replaying) }

// Deny records that the stream may not be read, or that a shortcut has failed.
func (s *Stream) Deny(verb string, err error) {
	if s.Scope.IsShortcut() {
		s.become(Abandoned)
		if s.Loaded() {
			s.cache.abandoned[clusterWide(s.Scope)] = s
		}
	} else {
		s.Heard()
		s.become(Denied)
		s.Verb, s.Err = verb, err
	}
	delete(s.cache.unwatched, s)
	s.notifyAll()
}

// NotServed records a 404 for the stream's kind.
func (s *Stream) NotServed(round int) {
	s.HeardAt, s.Round = s.cache.clock.now, round
	if s.state != Unserved {
		s.UnservedSince = s.HeardAt
	}
	if s.state != Absent {
		s.become(Unserved)
		s.notifyAll()
	}
}

// ConfirmAbsent empties a stream that answers 404, once discovery agrees that its kind is not served.
func (s *Stream) ConfirmAbsent() {
	s.become(Absent)
	s.replace(nil)
	s.notifyAll()
}

// MayBeBehind reports whether the stream's last event may have been an old one.
func (s *Stream) MayBeBehind() bool {
	return s.state == Replaying || s.IsLossy && s.HeardAt.After(s.ListedAt)
}

// IsRefreshing reports whether a refresh has yet to be answered.
func (s *Stream) IsRefreshing() bool { return s.askedRound > s.Round }

// Refresh requests a new read of the stream, unless a read was already requested for this round or a later round.
func (s *Stream) Refresh(round int) {
	if s.askedRound < round {
		s.askedRound = round
		s.cache.source.Refresh(s.ID, round)
	}
}
