// Package cache keeps the objects that a wait reads. It decides which lists and watches serve the wait's needs, tells
// subscribers what has changed, and stops what nobody reads any more. It does no I/O and reads no clock.
package cache

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
)

const (
	// idleLimit is how long a stream with no subscriber is kept, since a rule often asks for the same objects again.
	idleLimit = 10 * time.Second
	// watchDelay is how long a stream may go without its watch while other first lists are awaited.
	watchDelay = time.Second
)

// Cache is the streams of one cluster.
type Cache struct {
	// Context is the name of the cluster's kubeconfig context.
	Context string
	// Discovery has no objects. It holds the state of the requests for the server's kinds.
	Discovery *Stream
	Health    *Health
	// StreamPerName gives each need that names an object its own stream. It is for a source that reads objects one by
	// one anyway, as Argo CD's API does.
	StreamPerName bool

	source cluster.Cluster
	clock  *Clock
	// skew is how far the API server's clock is ahead of this machine's.
	skew time.Duration

	streams map[cluster.ID]*Stream
	logs    map[logKey]*Stream
	planner
	// idle has the streams with no subscriber, and unwatched has the streams that are listed but not watched yet. The
	// values say since when.
	idle, unwatched map[*Stream]time.Time
}

type logKey struct {
	pod, container, pattern string
	finished                bool
}

func keyOf(l *cluster.Log) logKey {
	return logKey{l.PodUID, l.Container, l.Pattern.String(), l.Finished}
}

// New returns an empty cache.
func New(context string, source cluster.Cluster, clock *Clock) *Cache {
	c := &Cache{
		Context: context, Health: &Health{}, source: source, clock: clock,
		streams: map[cluster.ID]*Stream{}, logs: map[logKey]*Stream{}, idle: map[*Stream]time.Time{}, unwatched: map[*Stream]time.Time{},
		planner: planner{
			served: map[cluster.Scope]*Stream{}, narrowed: map[cluster.Scope]*Stream{},
			prefetched: map[cluster.Scope]*Stream{}, abandoned: map[cluster.Scope]*Stream{},
		},
	}
	c.Discovery = &Stream{cache: c}
	c.streams[0] = c.Discovery
	return c
}

// ServerTime converts a time on this machine to the API server's clock.
func (c *Cache) ServerTime(t time.Time) time.Time { return t.Add(c.skew) }

// Stream returns the stream with that ID, or nil if it has been stopped.
func (c *Cache) Stream(id cluster.ID) *Stream { return c.streams[id] }

// Streams yields the streams that have not been stopped, in no order.
func (c *Cache) Streams() iter.Seq[*Stream] { return maps.Values(c.streams) }

// Search returns the stream that looks for a pattern in a log, and starts it if there is none.
func (c *Cache) Search(log cluster.Log) *Stream {
	key, whileRunning := keyOf(&log), keyOf(&log)
	whileRunning.finished = false
	if s := c.logs[whileRunning]; s != nil && s.Matched {
		return s
	}
	s := c.logs[key]
	if s == nil {
		s = c.newStream()
		s.Log, s.transient, c.logs[key] = &log, true, s
		c.source.Search(s.ID, log)
	}
	return s
}

func (c *Cache) newStream() *Stream {
	c.clock.lastID++
	s := &Stream{ID: c.clock.lastID, cache: c, subscribers: map[Key]map[Subscriber]struct{}{}}
	c.streams[s.ID], c.idle[s] = s, c.clock.now
	return s
}

// Maintain stops idle streams and starts the watches that are due. With watchAll, every watch is due. Maintain returns
// when it should be called again, or the zero time.
func (c *Cache) Maintain(watchAll bool) (next time.Time) {
	due := func(at time.Time) bool {
		if c.clock.now.Before(at) && (next.IsZero() || at.Before(next)) {
			next = at
		}
		return !c.clock.now.Before(at)
	}
	clear(c.abandoned)
	for _, s := range InOrder(maps.Keys(c.idle)) {
		switch {
		case len(s.subscribers) > 0 || s.NeedsReplacing(): // a refused stream is kept, so that it is not retried
			delete(c.idle, s)
		case s.transient || due(c.idle[s].Add(idleLimit)):
			c.stop(s)
		}
	}
	for _, s := range InOrder(maps.Keys(c.unwatched)) {
		if watchAll || due(c.unwatched[s].Add(watchDelay)) {
			delete(c.unwatched, s)
			c.source.Watch(s.ID)
		}
	}
	return next
}

func (c *Cache) stop(s *Stream) {
	s.become(Stopped)
	delete(c.streams, s.ID)
	delete(c.idle, s)
	delete(c.unwatched, s)
	if s.Log != nil {
		delete(c.logs, keyOf(s.Log))
	}
	c.forget(s)
	c.source.Stop(s.ID)
}

// InOrder sorts streams by their IDs, so that the same events always lead to the same requests.
func InOrder(streams iter.Seq[*Stream]) []*Stream {
	return slices.SortedFunc(streams, func(a, b *Stream) int { return cmp.Compare(a.ID, b.ID) })
}
