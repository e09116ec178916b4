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

// Through a cluster.Gateway, which is Argo CD's API, the top-level context has only Applications and ApplicationSets.
// Each Application has its own context for the objects that it manages, since two Applications can have objects of the
// same name in different clusters. None of these contexts shows a whole cluster, so an object that is missing from a
// context may still exist.

const outsideTree = "Argo CD's API shows only the objects in an Application's resource tree"

// isPartial reports whether the context is read through a gateway, and so shows only part of a cluster.
func (k *kubeContext) isPartial() bool { return k.ArgoCD != "" }

// isTree reports whether the context is an Application's resource tree.
func (k *kubeContext) isTree() bool { return k.Application.Name != "" }

// treeContext returns the context of the member's resource tree, or nil if the member is not an Application that is
// read through a gateway.
func (m *member) treeContext() *kubeContext {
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
		k.cache.Health, k.cache.StreamPerName = top.cache.Health, true // same server, so same outages
		e.addContext(k)
	}
	return e.byName[name]
}

// contextOf returns the context that a child of the member is read from.
func (m *member) contextOf(child check.Child) *kubeContext {
	if child.Context != "" {
		return m.run.use(child.Context)
	}
	if below := m.treeContext(); below != nil && !m.run.engine.sources.Gateway.Serves(child.Kind.Guess()) {
		return m.run.use(below.Name)
	}
	return m.context
}

// ownerToNarrowBy returns the owner by which a gateway can narrow a query. Narrowing matters because a gateway needs
// one request for each object. Pods are narrowed by their labels instead.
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

// mayBeHidden reports whether a query that found nothing may have missed objects that the gateway does not show. If a
// pass needs the query, it also records a gap. A resource tree includes the objects that its objects own, unless Argo
// CD excludes their kind, as it does by default with EndpointSlices.
func (m *member) mayBeHidden(q lookup.Query) bool {
	if !m.context.isPartial() || q.Name == "" && !q.Kind.Is(kinds.EndpointSlice) {
		return false
	}
	if !q.Advisory && !q.Optional && m.role() == verdict.Required {
		m.hiddenGap = m.context.gapFor(q.Kind, q.Name)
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
	return verdict.Gapf(verdict.Forbidden, "the token lacks `%s, get` for %s, or it does not exist", kind.Plural, label)
}

// isProbablyHidden reports whether a child that has never been seen is more likely hidden by the gateway than missing.
// That is assumed if the child is upstream, or if its parent has already applied it. It is not assumed for an
// Application's own resources or for children found by ownerReferences, which a resource tree always shows.
func (m *member) isProbablyHidden() bool {
	if !m.context.isPartial() || m.asChild == nil || m.asChild.Optional || m.object != nil || m.history.Seen() || !m.known() {
		return false
	}
	isListedByApplication := m.context.isTree() && m.asChild.parent.context != m.context
	return !isListedByApplication && m.leavesGapIfForbidden() && (m.isUpstream() || m.asChild.Link.Delivery.Phase == change.Delivered)
}

// emptySelection returns a gap if a selection through a gateway has never matched anything, since Argo CD lists only
// the Applications that the token may get.
func (r *run) emptySelection() (gaps []result.Unchecked) {
	if r.context.isPartial() && len(r.selecting) > 0 && !r.appeared {
		text := fmt.Sprintf("nothing was seen to match %s, and Argo CD lists only what the token may get", r.describe())
		gaps = append(gaps, result.Unchecked{Gap: verdict.Gap{Reason: verdict.Forbidden, Message: text}})
	}
	return gaps
}

// noteMayBeForbidden amends the verdict on an Application that has never been seen. Argo CD's API gives the same answer
// whether the Application does not exist or the token may not get it.
func (m *member) noteMayBeForbidden(v *verdict.Verdict) {
	if m.history.Seen() || m.treeContext() == nil {
		return
	}
	const either = "it does not exist, or the token lacks `applications, get` in its project"
	if v.Reason == verdict.NotFound {
		v.Message = either
	} else if v.State == verdict.Met {
		*v = v.WithGap(verdict.Forbidden, "it was never seen, so either %s", either)
	}
}
