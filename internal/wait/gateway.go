package wait

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Through a cluster.Gateway, which is Argo CD's API, the top-level context has only Applications and ApplicationSets. Each
// Application has a context of its own for what it manages, since two of them can have objects of the same name in different
// clusters. None of these contexts shows a whole cluster, so an object that one lacks may still exist.

const outsideTree = "Argo CD's API shows only the objects in an Application's resource tree"

// isPartial reports whether the context is a gateway's, or that of one of its Applications.
func (k *kubeContext) isPartial() bool { return k.ArgoCD != "" }

// isTree reports whether the context is that of an Application.
func (k *kubeContext) isTree() bool { return k.Application.Name != "" }

// below returns the context in which a gateway shows what the member manages, or nil if there is none.
func (m *member) below() *kubeContext {
	top, e := m.context, m.run.engine
	if !top.isPartial() || top.isTree() {
		return nil
	}
	name, server := e.sources.Gateway.Below(m.kind, m.key)
	if server == nil {
		return nil
	}
	if e.byName[name] == nil {
		k := &kubeContext{engine: e, server: server, Context: result.Context{Name: name, ArgoCD: top.ArgoCD, Application: m.key}}
		k.cache = cache.New(name, server, &e.clock)
		k.cache.Health, k.cache.NamesAlone = top.cache.Health, true // they have one server, and so one outage
		e.addContext(k)
	}
	return e.byName[name]
}

// contextOf returns that of one of the member's children.
func (m *member) contextOf(child check.Child) *kubeContext {
	if child.Context != "" {
		return m.run.use(child.Context)
	}
	if below := m.below(); below != nil && !m.run.engine.sources.Gateway.Serves(child.Kind.Guess()) {
		return m.run.use(below.Name)
	}
	return m.context
}

// ownerToNarrowBy returns the UID by which a gateway can pick the few objects that a query needs, each of which takes a request.
// Pods are picked by their labels.
func (k *kubeContext) ownerToNarrowBy(q lookup.Query) string {
	if !k.isPartial() {
		return ""
	}
	isByController := q.Name == "" && (!k.isTree() || q.Kind.Is(kinds.ReplicaSet) && !q.Membership && !strings.Contains(q.Owner, "/"))
	if isByController {
		return cmp.Or(q.About, q.Owner)
	}
	return q.About
}

// cannotShow reports whether a query that has found nothing may have missed something. What an object in a tree owns is
// in the tree too, unless Argo CD leaves its kind out, as it does by default with EndpointSlices.
func (m *member) cannotShow(q lookup.Query) bool {
	if !m.context.isPartial() || q.Name == "" && !q.Kind.Is(kinds.EndpointSlice) {
		return false
	}
	if !q.Advisory && !q.Optional && m.role() == verdict.Required {
		m.unseen = m.context.gapFor(q.Kind, q.Name)
	}
	return true
}

func (k *kubeContext) gapFor(kind kinds.Resource, name string) verdict.Gap {
	label := result.ShortName(kind, name)
	if name == "" {
		label = "its " + kind.Plural
	}
	if k.isTree() {
		return verdict.Gapf(verdict.OutsideTree, "%s could not be read, since %s", label, outsideTree)
	}
	return verdict.Gapf(verdict.Forbidden, "the token lacks `%s, get` for %s, or that does not exist", kind.Plural, label)
}

// isUnseen reports whether a child that has never been seen is more likely hidden than missing: it is upstream, or its parent
// has applied it. An Application's own resources belong in its tree, and so does what was found by its owner.
func (m *member) isUnseen() bool {
	if !m.context.isPartial() || m.of == nil || m.of.Optional || m.object != nil || m.history.Seen() || !m.known() {
		return false
	}
	isListedByApplication := m.context.isTree() && m.of.parent.context != m.context
	return !isListedByApplication && m.leavesGapIfForbidden() && (m.isUpstream() || m.of.Link.Delivery.Phase == change.Delivered)
}

// emptySelection is the gap of a pass on a selection that has never had an Application.
func (r *run) emptySelection() (gaps []result.Unchecked) {
	if r.context.isPartial() && len(r.selecting) > 0 && !r.appeared {
		text := fmt.Sprintf("nothing was seen to match %s, and Argo CD lists only what the token may get", r.describe())
		gaps = append(gaps, result.Unchecked{Gap: verdict.Gap{Reason: verdict.Forbidden, Message: text}})
	}
	return gaps
}

// allowForHidden amends the verdict on an Application that has never been seen, since the API gives the same answer for one
// that does not exist and for one that the token may not get.
func (m *member) allowForHidden(v *verdict.Verdict) {
	if m.history.Seen() || m.below() == nil {
		return
	}
	const either = "it does not exist, or the token lacks `applications, get` in its project"
	if v.Reason == verdict.NotFound {
		v.Message = either
	} else if v.State == verdict.Met {
		*v = v.WithGap(verdict.Forbidden, "it was never seen, so either %s", either)
	}
}
