package wait_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

// network is a cluster.Cluster that tells a world's history on a virtual clock. Until calmAt each stream is delayed on
// its own, goes silent, is cut, gets a 404, and then resumes or is listed again.
type network struct {
	rand   *rand.Rand
	world  *world
	now    time.Duration
	calmAt time.Duration
	queue  []delivery
	feeds  map[cluster.ID]*feed
	// polls and deniesEvents stand for a role that may not watch, and one that may not list events.
	polls, deniesEvents bool
	// isLossy stands for Argo CD's API. A cache that lags says which objects a list has, and changes are dropped.
	isLossy bool
}

type delivery struct {
	at time.Duration
	// do returns the event, or nil if it has been overtaken.
	do func() cluster.Event
}

type feed struct {
	id    cluster.ID
	scope cluster.Scope
	// next is the first change that has not been told, and epoch voids what an earlier connection had in flight.
	next, epoch, round, answered int
	listing, down, stopped       bool
	// log is set for a feed that searches a log.
	log *cluster.Log
}

const slowestList = 2 * time.Second

func (n *network) after(d time.Duration, do func() cluster.Event) {
	at := n.now + d
	i, _ := slices.BinarySearchFunc(n.queue, at, func(d delivery, at time.Duration) int {
		if d.at <= at {
			return -1
		}
		return 1
	})
	n.queue = slices.Insert(n.queue, i, delivery{at, do})
}

func (n *network) upTo(d time.Duration) time.Duration { return time.Duration(n.rand.Int64N(int64(d))) }

func (n *network) misbehaves(oneIn int) bool { return n.now < n.calmAt && n.rand.IntN(oneIn) == 0 }

func (n *network) List(id cluster.ID, scope cluster.Scope) {
	n.feeds[id] = &feed{id: id, scope: scope}
	n.list(n.feeds[id])
}

func (n *network) Refresh(id cluster.ID, round int) {
	f := n.feeds[id]
	if f.round = round; f.log != nil {
		n.search(f)
	} else if !f.listing {
		n.list(f)
	}
}

func (n *network) Discover() {
	n.after(n.upTo(300*time.Millisecond), func() cluster.Event {
		return cluster.Discovered{Catalog: &kinds.Catalog{Entries: []kinds.Entry{
			{Resource: widgetKind}, {Resource: kustomizationKind}, {Resource: applicationKind}, {Resource: repositoryKind},
		}}}
	})
}

func (n *network) Search(id cluster.ID, log cluster.Log) {
	n.feeds[id] = &feed{id: id, log: &log}
	n.search(n.feeds[id])
}

func (n *network) Watch(cluster.ID) {}

func (n *network) Tail(cluster.Container) {}

// Annotate is never called, since a history is fixed in advance and no wait in it has refresh.
func (n *network) Annotate(cluster.Annotation) {
	panic("a wait without refresh has written to the cluster")
}

func (n *network) Stop(id cluster.ID) {
	n.feeds[id].stopped = true
	n.feeds[id].epoch++
}

// search reads a log to its present end, slowly at times, and then again every few seconds until it matches.
func (n *network) search(f *feed) {
	f.epoch++
	round, epoch, delay := f.round, f.epoch, n.upTo(20*time.Millisecond)
	if n.misbehaves(3) {
		delay = n.upTo(slowestList)
	}
	n.after(delay, func() cluster.Event {
		if f.epoch != epoch {
			return nil
		}
		matched := n.world.loggedFatal(f.log.Pod, n.now)
		n.after(5*time.Second, func() cluster.Event {
			if f.epoch == epoch && !matched {
				n.search(f)
			}
			return nil
		})
		return cluster.Searched{ID: f.id, Matched: matched, Round: round}
	})
}

func (n *network) list(f *feed) {
	f.epoch++
	f.listing = true
	round, delay := f.round, n.upTo(20*time.Millisecond)
	if n.misbehaves(4) {
		delay = n.upTo(slowestList)
	}
	n.after(delay, func() cluster.Event {
		switch {
		case f.stopped:
			return nil
		case n.deniesEvents && f.scope.Kind == kinds.Event:
			return cluster.Denied{ID: f.id, Verb: "list", Err: errors.New("403")}
		case f.scope.Kind == widgetKind && n.misbehaves(20):
			f.down = true
			n.list(f)
			return cluster.Unserved{ID: f.id, Round: round}
		case n.misbehaves(10):
			f.down = true
			n.list(f)
			return cluster.Lost{ID: f.id, Err: errors.New("503")}
		}
		ev := cluster.Listed{ID: f.id, List: cluster.List{Round: round, Gap: f.down, Polled: n.polls, IsLossy: n.isLossy}}
		ev.Objects, f.next = n.world.list(f.scope, n.now)
		ev.Objects = n.withoutNewest(f, ev.Objects)
		n.after(n.upTo(10*time.Millisecond), func() cluster.Event {
			if f.listing, f.down, f.answered = false, false, round; f.round > round {
				n.list(f)
			} else {
				n.watch(f)
			}
			return ev
		})
		return nil
	})
}

// withoutNewest leaves out of a lossy list the pods and ReplicaSets that the resource tree has yet to get.
func (n *network) withoutNewest(f *feed, objects []*object.Object) []*object.Object {
	if !n.isLossy || f.scope.Kind != kinds.Pod && f.scope.Kind != kinds.ReplicaSet || !n.misbehaves(2) {
		return objects
	}
	cached, next := n.world.list(f.scope, n.now-n.upTo(5*time.Second))
	if next < f.next {
		n.listLater(f)
	}
	return slices.DeleteFunc(objects, func(o *object.Object) bool {
		return !slices.ContainsFunc(cached, func(other *object.Object) bool { return other.Name == o.Name })
	})
}

// listLater is the poll with which the transport renews a stream.
func (n *network) listLater(f *feed) {
	epoch := f.epoch
	n.after(n.upTo(25*time.Second), func() cluster.Event {
		switch {
		case f.epoch != epoch:
		case f.listing: // a stream has one request at a time
			n.listLater(f)
		default:
			n.list(f)
		}
		return nil
	})
}

// watch schedules the feed's next change, or a fault in its place.
func (n *network) watch(f *feed) {
	changes, epoch := n.world.changes, f.epoch
	for f.next < len(changes) && (changes[f.next].kind != f.scope.Kind || f.scope.Name != "" && f.scope.Name != changes[f.next].name) {
		f.next++
	}
	if f.next == len(changes) {
		return
	}
	c := &changes[f.next]
	delay := max(0, c.at-n.now) + n.upTo(5*time.Millisecond)
	if n.polls {
		n.after(delay+n.upTo(time.Second), func() cluster.Event {
			if f.epoch == epoch {
				n.list(f)
			}
			return nil
		})
		return
	}
	if n.isLossy && n.misbehaves(3) {
		// No poll makes up for a Deployment's status, since Argo CD does not update its tree for that.
		if c.kind != kinds.Deployment || f.scope.Name == "" {
			n.after(delay, func() cluster.Event {
				if f.epoch == epoch {
					n.listLater(f)
				}
				return nil
			})
		}
		f.next++
		n.watch(f)
		return
	}
	cut := n.misbehaves(6)
	switch {
	case cut && n.rand.IntN(3) == 0:
		delay += n.upTo(25 * time.Second) // silent first
	case n.misbehaves(3):
		delay += n.upTo(3 * time.Second)
	}
	n.after(delay, func() cluster.Event {
		switch {
		case f.epoch != epoch:
			return nil
		case cut:
			n.reconnect(f)
			return cluster.Lost{ID: f.id, Err: errors.New("cut")}
		}
		f.next++
		n.watch(f)
		return cluster.Changed{ID: f.id, Object: c.object(), Gone: c.leaves(f.scope)}
	})
}

func (n *network) reconnect(f *feed) {
	f.down = true
	epoch := f.epoch
	n.after(n.upTo(4*time.Second), func() cluster.Event {
		switch {
		case f.epoch != epoch:
			return nil
		case n.rand.IntN(2) == 0: // 410
			n.list(f)
			return nil
		}
		f.down = false
		n.watch(f)
		return cluster.Resumed{ID: f.id}
	})
}

// drive runs the engine as Run does, on the virtual clock.
func (n *network) drive(e *wait.Engine, epoch time.Time) *result.Result {
	for range 100_000 {
		res, wakeAt := e.Step(epoch.Add(n.now))
		if res != nil {
			return res
		}
		for stepDue := false; !stepDue; {
			if len(n.queue) == 0 || wakeAt.Sub(epoch) < n.queue[0].at {
				n.now = wakeAt.Sub(epoch)
				break
			}
			d := n.queue[0]
			n.now, n.queue = d.at, n.queue[1:]
			if ev := d.do(); ev != nil {
				e.Apply(ev, epoch.Add(n.now))
				stepDue = true
			}
		}
	}
	return nil
}
