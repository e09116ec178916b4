package recording

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
)

// A script can also go on while it is replayed, for a controller that answers the wait's requests. It is then good for
// one replay.

// Request is one write that a wait has made.
type Request struct {
	At time.Duration
	// Name is the object's "Kind/name".
	Name        string
	Annotations map[string]string
}

// live is the part of a script that is written during its replay.
type live struct {
	script *Script
	replay *Replay
	// answer plays the controllers. Without it, each request is forbidden.
	answer   func(Request)
	requests []Request
	early    []func()
}

// begin does nothing to a recording that is no such script, since several replays may share it.
func (l *live) begin(p *Replay) {
	if l.script == nil {
		return
	}
	l.replay = p
	for _, schedule := range l.early {
		schedule()
	}
	l.early = nil
}

// OnRequest lets a wait annotate objects, and has a function play their controllers.
func (s *Script) OnRequest(answer func(Request)) *Script {
	s.live.answer = answer
	return s
}

// Requests returns the writes that the wait has made or tried.
func (s *Script) Requests() []Request { return s.live.requests }

// After has the script go on that long after its present time, or after the start if the replay has not begun.
func (s *Script) After(delay time.Duration, goOn func()) {
	p := s.live.replay
	if p == nil {
		s.live.early = append(s.live.early, func() { s.After(delay, goOn) })
		return
	}
	p.schedule(p.now+delay, func() cluster.Event {
		before := len(s.Versions)
		s.now = p.now
		goOn()
		for _, id := range slices.Sorted(maps.Keys(p.streams)) {
			if stream := p.streams[id]; stream.next == before { // its watch had come to the end
				p.watch(stream)
			}
		}
		return nil
	})
}

// Annotate implements cluster.Cluster.
func (p *Replay) Annotate(a cluster.Annotation) {
	l := &p.recording.live
	request := Request{At: p.now, Name: a.Kind.Kind + "/" + a.Key.Name, Annotations: a.Values}
	l.requests = append(l.requests, request)
	answer := cluster.Annotated{Kind: a.Kind, Key: a.Key, Err: cluster.ErrForbidden}
	if l.answer != nil {
		l.script.After(latency, func() {
			l.script.Patch(request.Name, fmt.Sprintf("metadata: {annotations: %s}", must(json.Marshal(a.Values))))
			answer.ResourceVersion, answer.Err = strconv.Itoa(len(l.script.Versions)), nil
			l.answer(request)
		})
	}
	p.schedule(p.now+2*latency, func() cluster.Event { return answer })
}
