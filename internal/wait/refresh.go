package wait

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// The pause before an object is asked again doubles from firstRefreshPause to longestRefreshPause.
	firstRefreshPause   = 5 * time.Second
	longestRefreshPause = time.Minute
	// maxOpenRequests is how many controllers' answers are awaited at once in a cluster. One that takes longer than
	// slowAnswer no longer holds the others back.
	maxOpenRequests = 5
	slowAnswer      = 10 * time.Second
	// maxNamedRequests is how many requests the log tells of.
	maxNamedRequests = 5
)

// refresher has the requests to a cluster's controllers. All the members of all the waits share them.
type refresher struct {
	byObject map[polledObject]*request
	// open are the requests that count towards maxOpenRequests, and queued are the members that wait for their turn.
	open   []*request
	queued []*member
	// named counts the requests that the log has told of.
	named int
}

type polledObject struct {
	kind string
	object.Key
}

// request is all that has been asked of one object.
type request struct {
	label string
	// sentAt is when it was last asked, and pause is how long after that it may be asked again.
	sentAt time.Time
	pause  time.Duration
	// isOpen lasts from then until the answer. version is the resourceVersion that the patch has made, once that is known.
	isOpen  bool
	version string
	answers []answer
	// refusal says why it cannot be asked.
	refusal string
	// isImpossible says that no permission would help, since the API has no way to ask.
	isImpossible bool
	// readers are judged again when the API server has taken or refused the patch.
	readers []*member
}

// answer is the first version of an object that was seen to answer a request.
type answer struct {
	version string
	sentAt  time.Time
}

func (r *refresher) requestFor(p *deploy.Poller) *request {
	key := polledObject{p.Kind.ID(), p.Object.Key()}
	if r.byObject == nil {
		r.byObject = map[polledObject]*request{}
	}
	if r.byObject[key] == nil {
		r.byObject[key] = &request{label: p.Ref().String()}
	}
	return r.byObject[key]
}

// Asked implements track.Neighbours. A version of the object answers a request if it has come after the patch and has no
// open request. Another wait may have replaced the request meanwhile, and then the answer to that one does as well.
func (m *member) Asked(p *deploy.Poller) (a track.Answer) {
	k := m.context
	req, version := k.refresher.requestFor(p), p.Object.ResourceVersion
	if !slices.Contains(req.readers, m) {
		req.readers = append(req.readers, m)
	}
	if req.isOpen && !p.IsOpen && object.IsAtLeast(version, req.version) {
		req.answers = append(req.answers, answer{version, req.sentAt})
		k.closeRequest(req)
	}
	for _, each := range req.answers { // the member's stream may lag behind the one that has shown an answer
		if object.IsAtLeast(version, each.version) {
			a.AskedAt = k.cache.ServerTime(each.sentAt)
		}
	}
	a.IsRefused = req.refusal != ""
	return a
}

// refresh asks a controller to look, if it is time for that. Otherwise the member is judged again when it is.
func (m *member) refresh(out *check.Output) {
	k, e, p := m.context, m.run.engine, out.Refresh
	if m.role() == verdict.Explains {
		return
	}
	if out.NeedsRefresh {
		e.note(result.Hint, "a controller has not seen the change yet, and may take minutes to look; refresh: true (--refresh) asks it to look now")
	}
	if p == nil {
		return
	}
	r := &k.refresher
	req := r.requestFor(p)
	r.open = slices.DeleteFunc(r.open, func(other *request) bool { return e.now.Sub(other.sentAt) >= slowAnswer })
	switch {
	case req.refusal != "":
		m.reportRefusal(req)
	case req.isOpen || p.IsOpen: // a request from before the wait may be answered by a look from before the push
	case e.now.Before(req.sentAt.Add(req.pause)):
		e.setTimer(m, req.sentAt.Add(req.pause).Sub(e.now))
	case !req.sentAt.IsZero() && m.run.deadline.Sub(e.now) < lastLook: // the timeout would blame the controller for an open request
	case len(r.open) >= maxOpenRequests:
		if !slices.Contains(r.queued, m) {
			r.queued = append(r.queued, m)
		}
		e.setTimer(m, r.open[0].sentAt.Add(slowAnswer).Sub(e.now))
	default:
		if req.sentAt.IsZero() && r.named < maxNamedRequests {
			r.named++
			k.note(result.Event, "asking %s to look at its repository", req.label)
		}
		req.isOpen, req.version, req.sentAt = true, "", e.now
		req.pause = min(max(2*req.pause, firstRefreshPause), longestRefreshPause)
		r.open = append(r.open, req)
		k.server.Annotate(cluster.Annotation{Kind: p.Kind, Key: p.Object.Key(), Values: p.Annotations})
	}
}

// reportRefusal ends a wait that has nothing else to go by.
func (m *member) reportRefusal(req *request) {
	if req.isImpossible { // refresh is that API's default, so a pass says what it has left unchecked
		m.context.note(result.Event, "%s", req.refusal)
		return
	}
	if r := m.run; r.ExpectRevision.IsLatest && len(r.ExpectImages) == 0 && !m.isUpstream() {
		m.context.refuse(verdict.Forbidden, req.refusal+"; without that, refresh needs expect-revision or expect-image")
		return
	}
	m.context.note(result.Warning, "%s; the wait goes on until the controller looks by itself", req.refusal)
}

// annotated takes the API server's answer to a patch.
func (k *kubeContext) annotated(ev cluster.Annotated) {
	req := k.refresher.byObject[polledObject{ev.Kind.ID(), ev.Key}]
	req.version = ev.ResourceVersion
	switch {
	case errors.Is(ev.Err, cluster.ErrForbidden):
		req.refusal = fmt.Sprintf("no permission to patch %s in namespace %s, which refresh needs", ev.Kind, ev.Key.Namespace)
	case errors.Is(ev.Err, cluster.ErrGone): // a parent may be about to make it again
	case errors.Is(ev.Err, errors.ErrUnsupported):
		req.refusal, req.isImpossible = "Argo CD's API cannot ask "+req.label+" to look, so its controller looks by itself", true
	case ev.Err != nil:
		req.refusal = fmt.Sprintf("the request that asks %s to refresh was refused: %s", req.label, verdict.Brief(ev.Err.Error()))
	}
	if ev.Err != nil {
		k.closeRequest(req)
	}
	for _, m := range req.readers {
		if req.refusal != "" && m.run.Refresh && m.state < finalState {
			m.reportRefusal(req)
		}
		k.engine.mark(m)
	}
	k.engine.urgent = true
}

// closeRequest lets the queued members have their turn. One of them takes it, and the others queue again.
func (k *kubeContext) closeRequest(req *request) {
	r := &k.refresher
	req.isOpen = false
	r.open = slices.DeleteFunc(r.open, func(other *request) bool { return other == req })
	next := r.queued[:min(len(r.queued), maxOpenRequests)]
	r.queued = r.queued[len(next):]
	for _, m := range next {
		k.engine.mark(m)
	}
}
