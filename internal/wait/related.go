package wait

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// read is one lookup that a verdict made beyond the member's own object.
type read struct {
	cache.Subscription
	purpose lookup.Purpose
}

// relatedSubscriber is a member in its role as a subscriber to the objects and logs that its verdict read.
type relatedSubscriber member

func (r *relatedSubscriber) ObjectChanged(o *object.Object, gone bool) bool {
	if m := (*member)(r); m.isUrgentChange(o, gone) {
		m.run.engine.mark(m)
	} else {
		m.markAfterRest()
	}
	return true
}

func (r *relatedSubscriber) StreamChanged() { r.run.engine.mark((*member)(r)) }

func (m *member) subscribe(s *cache.Stream, key cache.Key, why lookup.Purpose) {
	m.reads = append(m.reads, read{s.Subscribe(key, (*relatedSubscriber)(m)), why})
}

// releaseReads cancels the last verdict's subscriptions. The next judgement subscribes again to what it needs.
func (m *member) releaseReads() {
	for i := range m.reads {
		m.reads[i].Cancel()
	}
	m.reads = m.reads[:0]
}

func (m *member) await(why lookup.Purpose, firstAnswer bool) lookup.Access {
	m.collecting.required = m.collecting.required || !why.Advisory
	m.collecting.firstAnswer = m.collecting.firstAnswer || firstAnswer
	return lookup.Loading
}

// Find implements lookup.Related.
func (m *member) Find(q lookup.Query) ([]*object.Object, lookup.Access) {
	key := keyOf(q)
	s, access := m.open(q, key)
	if access != lookup.Known {
		return nil, access
	}
	found := slices.DeleteFunc(s.Find(key), func(o *object.Object) bool {
		return q.Namespace != "" && o.Namespace != q.Namespace || q.Owner == "" && !o.HasLabels(q.Labels)
	})
	m.objectsRead = max(m.objectsRead, len(found), len(m.reads))
	if len(found) == 0 && m.mayBeHidden(q) {
		return nil, lookup.Denied
	}
	return found, lookup.Known
}

// Count implements lookup.Related.
func (m *member) Count(q lookup.Query) int {
	s, access := m.open(q, keyOf(q))
	if access != lookup.Known {
		return 0
	}
	return s.Count(keyOf(q))
}

// OwnerKinds implements lookup.Related.
func (m *member) OwnerKinds(q lookup.Query) []kinds.Ref {
	s, access := m.open(q, cache.None())
	if access != lookup.Known {
		return nil
	}
	return s.OwnerKinds()
}

// Resolve implements lookup.Related.
func (m *member) Resolve(ref kinds.Ref) (kinds.Resource, lookup.Access) {
	d := &m.context.discovery
	if found := m.run.engine.plan.Kinds.Resolve(ref); len(found) == 1 {
		return found[0], lookup.Known
	}
	if d.catalog != nil {
		if found := d.catalog.Resolve(ref); len(found) == 1 {
			return found[0], lookup.Known
		}
	}
	// A resource tree may not have the kind yet. A guess is enough, since the tree finds objects without their plural.
	if m.context.isTree() && ref.APIVersion != "" {
		return ref.Guess(), lookup.Known
	}
	d.markOnAnswer(m)
	if d.catalog != nil {
		return kinds.Resource{}, lookup.Denied
	}
	d.wanted = !d.inFlight
	return kinds.Resource{}, m.await(lookup.Purpose{}, true)
}

// open subscribes to the stream that serves a query, and returns it if it has contents.
func (m *member) open(q lookup.Query, key cache.Key) (*cache.Stream, lookup.Access) {
	e := m.run.engine
	if m.run.Local {
		return nil, m.noCluster(q.Purpose, q.Kind.String())
	}
	if q.Membership && key != cache.None() {
		key = key.Membership()
	}
	scope := cluster.Scope{Kind: q.Kind, Namespace: q.Namespace, Name: q.Name, Whole: q.Whole || e.readsWhole(q.Kind, false)}
	if q.About != "" {
		scope.Fields = "type=Warning"
	}
	scope.Owner = m.context.ownerToNarrowBy(q)
	s := m.context.cache.ServeLabelled(cache.Need{Scope: scope, Labels: q.Labels, Or: q.Or, Alone: q.Whole}, (*relatedSubscriber)(m))
	switch {
	case s == nil:
		return nil, m.await(q.Purpose, true)
	case s.State() == cache.Denied:
		m.denied(s, q.Purpose)
		return nil, lookup.Denied
	case s.State() == cache.Unserved && m.skipsUnserved(s, q.Purpose):
		// If the kind was never served, a pass is confirmed by another 404.
		m.subscribe(s, key, lookup.Purpose{Advisory: q.Advisory || s.Loaded(), Optional: true})
		return nil, lookup.Denied
	}
	m.subscribe(s, key, q.Purpose)
	m.context.warnIfUnserved(s)
	if !s.Loaded() {
		return nil, m.await(q.Purpose, s.State() == cache.Opening)
	}
	m.readPods = m.readPods || q.Kind.Is(kinds.Pod)
	return s, lookup.Known
}

// skipsUnserved reports whether a verdict skips a followed or optional stream that answers 404. If discovery lacks the
// kind too, as on a server with no apps group, the kind has no objects. If discovery lists the kind, it is treated as
// forbidden after absenceDelay. A stream that already has objects is skipped only if its CRD has been removed.
func (m *member) skipsUnserved(s *cache.Stream, why lookup.Purpose) bool {
	listed, lasted := m.context.discovery.mayServe(s.Scope.Kind.Ref()), m.context.hasStayedUnserved(s)
	switch {
	case !why.Followed && !why.Optional || why.Input != "":
		return false
	case s.Loaded():
		return s.Scope.Kind.Custom() && !listed && lasted
	case listed && lasted:
		m.denied(s, why)
	}
	return !listed || lasted
}

func keyOf(q lookup.Query) cache.Key {
	switch {
	case q.Name != "":
		return cache.Named(object.Key{Namespace: q.Namespace, Name: q.Name})
	case q.About != "":
		return cache.About(q.About)
	case q.Owner != "":
		return cache.OwnedBy(q.Namespace, q.Owner)
	case len(q.Labels) == 0:
		return cache.All()
	}
	label := slices.Max(slices.Collect(maps.Keys(q.Labels)))
	return cache.Labelled(q.Namespace, label, q.Labels[label])
}

// Logged implements lookup.Related.
func (m *member) Logged(pod *object.Object, run object.Run, pattern *regexp.Regexp, why lookup.Purpose) (bool, lookup.Access) {
	if m.run.Local {
		return false, m.noCluster(why, "logs")
	}
	s := m.context.cache.Search(cluster.Log{Namespace: pod.Namespace, Pod: pod.Name, PodUID: pod.UID, Container: run.Name, Pattern: pattern, Finished: pod.Pod.Finished() || run.Completed()})
	gone := s.State() == cache.Lost && pod.Pod.Finished() && errors.Is(s.Err, cluster.ErrLogUnavailable)
	why.Advisory = why.Advisory || gone
	m.subscribe(s, cache.None(), why)
	switch {
	case s.Matched:
		return true, lookup.Known
	case s.State() == cache.Denied:
		m.denied(s, why)
		return false, lookup.Denied
	case gone:
		m.context.note(result.Warning, "pod/%s has finished and its log is gone, so log= cannot search it", pod.Name)
		return false, lookup.Denied
	case s.State() != cache.Live:
		return false, m.await(why, m.run.Once && s.State() == cache.Opening)
	}
	return false, lookup.Known
}

// tail starts or continues streaming a container's log. For a long-running pod that was created over a minute before
// the wait, the log is shown from the start of the wait.
func (m *member) tail(t check.Tail) {
	e, pod, run := m.run.engine, t.Pod, t.Run
	if m.run.Local {
		return
	}
	container := cluster.Container{
		Namespace: pod.Namespace, Pod: pod.Name, PodUID: pod.UID, Name: run.Name, Restarts: run.Restarts,
		Running: run.State.Running != nil, Finished: pod.Pod.Finished() || run.Completed(), RunsToCompletion: t.RunsToCompletion,
	}
	if began := m.context.cache.ServerTime(e.start); !t.RunsToCompletion && pod.Created.Time().Before(began.Add(-time.Minute)) {
		container.Since = began
	}
	m.context.server.Tail(container)
}

func (m *member) noCluster(why lookup.Purpose, what string) lookup.Access {
	if why.Input != "" {
		m.run.engine.abort(result.Invalid, verdict.InvalidInput, fmt.Sprintf("%s needs to read %s, and local has no cluster to read them from", why.Input, what))
	}
	return lookup.Denied
}

// denied handles a missing permission. It ends the wait with an error if the wait needs the permission, and otherwise
// warns, unless the read is optional. report-only never ends for a missing permission.
func (m *member) denied(s *cache.Stream, why lookup.Purpose) {
	mayRefuse := !m.run.IsReport
	switch {
	case mayRefuse && why.Input != "":
		m.context.refuse(verdict.Forbidden, fmt.Sprintf("%s, which %s needs", missingPermission(s), why.Input))
	case why.Optional && why.Input == "":
		return
	case mayRefuse && m.role() == verdict.Required && m.whyNeeded(s) != "":
		m.context.refuse(verdict.Forbidden, fmt.Sprintf("%s, which the wait needs: %s", missingPermission(s), m.whyNeeded(s)))
	case m.isUpstream():
		text := fmt.Sprintf("%s; %s is not waited for, though the change may come through it", missingPermission(s), m.label())
		m.run.engine.noteOnce(m.context.Says("upstream"), result.Warning, m.context.Says(text))
	case why.Followed || m.asChild != nil:
		text := fmt.Sprintf("%s; unreadable objects that %s manages are skipped, and follow=false skips them all",
			missingPermission(s), m.root().label())
		m.run.engine.noteOnce(m.context.Says("following"), result.Warning, m.context.Says(text))
	default:
		m.context.note(result.Warning, "%s; the checks that need it are skipped", missingPermission(s))
	}
	if !why.Advisory {
		m.refusal = missingPermission(s)
	}
}

// whyNeeded says why it would be wrong to pass without a stream's objects. It returns "" if the objects can simply be
// reported as unchecked.
func (m *member) whyNeeded(s *cache.Stream) string {
	unready := func(m *member) bool {
		return m.history.Seen() && !m.verdict.State.Passes() && m.verdict.State != verdict.LeftOut
	}
	own := m.source == forbidden
	switch {
	case (own || m.readPods && s.Scope.Kind.Is(kinds.Pod) && m.rules().WantsHealth()) && unready(m):
		return m.label() + " was not done when it was last seen: " + m.verdict.Message
	case own && m.asChild != nil && m.asChild.Serves:
		return m.label() + " serves for " + m.asChild.parent.label()
	case own && len(m.run.ExpectImages) > 0 && !m.asChild.OtherImages && m.run.engine.plan.Kinds.For(m.kind).Listed >= deploy.MustBeReady:
		return m.label() + " may have the expected image"
	}
	for child := range m.children {
		if child.kind.Is(s.Scope.Kind) && child.role() == verdict.Required && unready(child) {
			return child.label() + " was not done when it was last seen: " + child.verdict.Message
		}
	}
	return ""
}
