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
	// maxOpenRequests is how many refresh requests may be unanswered at once in a cluster. A request that is older than
	// slowAnswer does not count towards the limit.
	maxOpenRequests = 5
	slowAnswer      = 10 * time.Second
	// maxNamedRequests is how many requests are logged.
	maxNamedRequests = 5
)

// refresher tracks the requests that the refresh input sends to a cluster's controllers. All the members of all the
// waits share the requests.
type refresher struct {
	byObject map[polledObject]*request
	// open are the requests that count towards maxOpenRequests, and queued are the members that wait for their turn.
	open   []*request
	queued []*member
	// named counts the requests that have been logged.
	named int
}

type polledObject struct {
	kind string
	object.Key
}

// request is the state of the refresh requests for one object.
type request struct {
	label string
	// sentAt is when the last request was sent, and pause is the least time before the next request.
	sentAt time.Time
	pause  time.Duration
	// isOpen is set from sentAt until the controller answers. version is the resourceVersion that the patch produced,
	// once the API server has returned it.
	isOpen  bool
	version string
	answers []answer
	// refusal says why the object cannot be refreshed.
	refusal string
	// isImpossible says that no permission would help, since Argo CD's API cannot refresh this kind.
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

// Asked implements track.Neighbours. A version of the object answers a request if it is no older than the patch and
// shows no pending request. If another wait has overwritten the request meanwhile, the answer to the newer request
// counts too.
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
	for _, each := range req.answers { // the member's stream may lag behind the stream that showed the answer
		if object.IsAtLeast(version, each.version) {
			a.AskedAt = k.cache.ServerTime(each.sentAt)
		}
	}
	a.IsRefused = req.refusal != ""
	return a
}

// requestRefresh asks a controller to poll its source, if a request is due. Otherwise the member is judged again when
// the next request is due.
func (m *member) requestRefresh(out *check.Output) {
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
	// Wait for the pending request. If that request predates the wait, its answer may come from a poll before the push,
	// so a new request follows it.
	case req.isOpen || p.IsOpen:
	case e.now.Before(req.sentAt.Add(req.pause)):
		e.setTimer(m, req.sentAt.Add(req.pause).Sub(e.now))
	// Send no repeat just before the deadline, or the timeout would blame the controller for not answering.
	case !req.sentAt.IsZero() && m.run.deadline.Sub(e.now) < finalListTimeout:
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

// reportRefusal tells the user that a refresh request was refused. The wait ends with an error only if it expects no
// revision or image, since it then has no other way to identify the change.
func (m *member) reportRefusal(req *request) {
	// refresh is on by default with Argo CD's API, so this is no warning. A pass reports what was not checked.
	if req.isImpossible {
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
	case errors.Is(ev.Err, cluster.ErrGone): // a parent may be about to recreate the object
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

// closeRequest frees the request's slot and marks the next queued members. The first to be judged takes the slot, and
// the others queue again.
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
