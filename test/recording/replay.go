package recording

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/object"
)

// latency is how long a replay takes to answer a request. A watch has none.
const latency = 2 * time.Millisecond

// Replay is a cluster.Cluster that serves a recording on a virtual clock. It has no outages, and after the recording's
// end nothing changes. It panics at a request that a real server would refuse.
type Replay struct {
	recording *Recording
	now       time.Duration
	queue     []delivery
	streams   map[cluster.ID]*stream
}

var _ cluster.Cluster = (*Replay)(nil)

type delivery struct {
	at time.Duration
	// event returns nil if it has been overtaken.
	event func() cluster.Event
}

// stream is a list and its watch, or the search of a log.
type stream struct {
	id     cluster.ID
	scope  cluster.Scope
	labels labels.Selector
	fields fields.Selector
	log    *cluster.Log
	// next is the first version that the stream has not looked at.
	next int
	// reads counts the stream's reads, and its end. What an earlier read had on its way is dropped.
	reads           int
	listed, watched bool
}

// Replay starts a replay at a time of the recording.
func (r *Recording) Replay(from time.Duration) *Replay {
	p := &Replay{recording: r, now: from, streams: map[cluster.ID]*stream{}}
	r.live.begin(p)
	return p
}

// Offset is the virtual clock's time within the recording.
func (p *Replay) Offset() time.Duration { return p.now }

// Now is the virtual clock's time, which agrees with the timestamps in the objects.
func (p *Replay) Now() time.Time { return p.recording.Start.Add(p.now) }

// Next moves the clock to the next event and returns it. If none comes by the deadline, it moves the clock there and
// returns nil.
func (p *Replay) Next(deadline time.Time) cluster.Event {
	limit := deadline.Sub(p.recording.Start)
	for len(p.queue) > 0 && p.queue[0].at <= limit {
		d := p.queue[0]
		p.now, p.queue = max(p.now, d.at), p.queue[1:]
		if event := d.event(); event != nil {
			return event
		}
	}
	p.now = max(p.now, limit)
	return nil
}

func (p *Replay) schedule(at time.Duration, event func() cluster.Event) {
	i := sort.Search(len(p.queue), func(i int) bool { return p.queue[i].at > at })
	p.queue = slices.Insert(p.queue, i, delivery{at, event})
}

// send schedules an event of a stream's present read.
func (p *Replay) send(s *stream, at time.Duration, event func() cluster.Event) {
	reads := s.reads
	p.schedule(at, func() cluster.Event {
		if s.reads != reads {
			return nil
		}
		return event()
	})
}

// Discover implements cluster.Cluster.
func (p *Replay) Discover() {
	p.schedule(p.now+latency, func() cluster.Event { return cluster.Discovered{Catalog: catalog()} })
}

// List implements cluster.Cluster.
func (p *Replay) List(id cluster.ID, scope cluster.Scope) {
	s := &stream{id: id, scope: scope}
	s.labels, s.fields = must(labels.Parse(scope.Selector)), must(fields.ParseSelector(scope.Fields))
	p.streams[id] = s
	p.list(s, 0)
}

// Watch implements cluster.Cluster.
func (p *Replay) Watch(id cluster.ID) {
	if s := p.streams[id]; !s.watched {
		s.watched = true
		p.watch(s)
	}
}

// Search implements cluster.Cluster. Only the logs of crashed containers have any lines.
func (p *Replay) Search(id cluster.ID, log cluster.Log) {
	p.streams[id] = &stream{id: id, log: &log}
	p.search(p.streams[id], 0)
}

// Refresh implements cluster.Cluster.
func (p *Replay) Refresh(id cluster.ID, round int) {
	if s := p.streams[id]; s.log != nil {
		p.search(s, round)
	} else {
		p.list(s, round)
	}
}

// Stop implements cluster.Cluster.
func (p *Replay) Stop(id cluster.ID) {
	p.streams[id].reads++
	p.streams[id].listed = false
}

// Tail implements cluster.Cluster, and does nothing.
func (p *Replay) Tail(cluster.Container) {}

func (p *Replay) list(s *stream, round int) {
	s.reads++
	s.listed = false
	p.send(s, p.now+latency, func() cluster.Event {
		if slices.Contains(p.recording.forbidden, s.scope.Kind.Kind) {
			return cluster.Denied{ID: s.id, Verb: "list", Err: fmt.Errorf("%s is forbidden", s.scope.Kind.Plural)}
		}
		list := cluster.List{Round: round, Took: latency}
		for _, v := range p.recording.Objects(s.scope.Kind, p.now) {
			if s.selects(v) {
				list.Objects = append(list.Objects, s.decode(v))
			}
		}
		if s.scope.Limit > 0 && len(list.Objects) > s.scope.Limit {
			return cluster.Denied{ID: s.id, Verb: "list", Err: fmt.Errorf("there are more than %d objects", s.scope.Limit)}
		}
		s.next, s.listed = p.recording.countUntil(p.now), true
		p.watch(s)
		return cluster.Listed{ID: s.id, List: list}
	})
}

// watch schedules the next change of an object that the stream selects, or that it selected until then.
func (p *Replay) watch(s *stream) {
	versions := p.recording.Versions
	for ; s.listed && s.watched && s.next < len(versions); s.next++ {
		v := &versions[s.next]
		selected := s.selects(v)
		if selected || v.previous > 0 && s.selects(&versions[v.previous-1]) {
			p.send(s, v.At, func() cluster.Event {
				s.next++
				p.watch(s)
				return cluster.Changed{ID: s.id, Object: s.decode(v), Gone: v.Deleted || !selected}
			})
			return
		}
	}
}

// search answers with what the log has at present, and again when a matching line is recorded later.
func (p *Replay) search(s *stream, round int) {
	s.reads++
	matches := func(at time.Duration) bool {
		return slices.ContainsFunc(p.recording.Log(s.log.Namespace, s.log.Pod, s.log.Container, at), s.log.Pattern.MatchString)
	}
	answer := func(at time.Duration) {
		p.send(s, at, func() cluster.Event { return cluster.Searched{ID: s.id, Matched: matches(at), Round: round} })
	}
	answer(p.now + latency)
	i := slices.IndexFunc(p.recording.Logs, func(l Log) bool { return matches(l.At) })
	if i >= 0 && p.recording.Logs[i].At > p.now+latency {
		answer(p.recording.Logs[i].At)
	}
}

func (s *stream) selects(v *Version) bool {
	scope := s.scope
	elsewhere := scope.Namespace != "" && scope.Namespace != v.Namespace
	if !v.Kind.Is(scope.Kind) || elsewhere || scope.Name != "" && scope.Name != v.Name {
		return false
	}
	has, is := labels.Set{}, fields.Set{}
	for name, value := range v.doc.part("metadata.labels") {
		has[name], _ = value.(string)
	}
	for _, term := range s.fields.Requirements() {
		is[term.Field] = v.doc.text(term.Field)
	}
	return s.labels.Matches(has) && s.fields.Matches(is)
}

func (s *stream) decode(v *Version) *object.Object {
	return must(object.Decode(v.JSON, s.scope.Kind, s.scope.Whole))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
