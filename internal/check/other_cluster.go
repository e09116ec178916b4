package check

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/verdict"
)

// ClusterContexts has the kubeconfig context of each other cluster that a controller deploys to.
type ClusterContexts map[string]string

// destinationKey normalises a cluster's name or server address, so that different spellings compare equal.
func destinationKey(name string) string {
	return strings.TrimSuffix(strings.TrimRight(strings.TrimPrefix(strings.ToLower(name), "https://"), "/"), ":443")
}

// With adds the context of a destination, and returns the map.
func (c ClusterContexts) With(destination, context string) ClusterContexts {
	if c == nil {
		c = ClusterContexts{}
	}
	c[destinationKey(destination)] = context
	return c
}

// For returns the context of the first name that is in the map. The names all refer to one cluster.
func (c ClusterContexts) For(names ...string) (context string, found bool) {
	for _, name := range names {
		if context, found = c[destinationKey(name)]; found {
			break
		}
	}
	return context, found
}

// contextAt returns the context in which another cluster is read, or "" if there is none.
func (in *Input) contextAt(d *custom.Destination) string {
	mapped, _ := in.ClusterContexts.For(d.Names...)
	return cmp.Or(in.Through, mapped)
}

// otherClusterGap is the gap for children in a cluster that cluster-contexts does not name.
func otherClusterGap(d *custom.Destination) verdict.Gap {
	return verdict.Gapf(verdict.OtherCluster, "it deploys to another cluster, so what it manages is not checked; %s follows it there", mappingFor(d))
}

func mappingFor(d *custom.Destination) string {
	return "cluster-contexts: " + verdict.Brief(d.Names[len(d.Names)-1]) + "=CONTEXT"
}

// withReportedHealth handles children in a cluster that kubewait cannot read. It relies on the health and the images
// that the controller reports for them.
func withReportedHealth(in *Input, out Output, d *custom.Destination) Output {
	out.Gaps = append(out.Gaps, otherClusterGap(d))
	out.Note = cmp.Or(out.Note, "it deploys to another cluster, so it is judged by what its controller reports")
	if len(in.ExpectImages) > 0 && !d.ListsImages {
		out.Notices = append(out.Notices, verdict.Notice{Warning: true, Text: fmt.Sprintf(
			"it deploys to another cluster and reports no images, so expect-image cannot be seen there without %s", mappingFor(d))})
	}
	images := in.ExpectImages.AmongPods(d.Images)
	out.Progress, out.Images, out.Arrived = images.Progress, d.Images, images.Arrived
	switch {
	case out.State == verdict.Failed:
		return out
	// Only the object's reported health shows that the pods with the image serve.
	case images.Stage == change.Applied && out.State == verdict.Met:
		if ready := in.rule.Ready(in); ready.State != verdict.Met {
			out.State, out.Reason, out.Message = verdict.Pending, ready.Reason, ready.Message
		}
	case images.Verdict.Reason.IsSet() && out.State == verdict.Met:
		out.State, out.Reason, out.Message, out.Advice = verdict.Pending, images.Verdict.Reason, images.Verdict.Message, images.Verdict.Advice
	case images.Verdict.Reason.IsSet():
		out.Message += "; " + images.Verdict.Message
	}
	// Degraded does not count while a parent is still applying a change, because the new spec may fix the object.
	degraded := d.Degraded && out.State == verdict.Pending && images.Stage != change.Awaited && in.isSpecFinal() &&
		(!in.Expects() || in.state.Work.Phase == change.Delivered)
	lasted := in.History.lasted("Degraded", degraded, in.Now)
	if out.State == verdict.Pending {
		out.Advice = cmp.Or(out.Advice, "its pods are in another cluster; with "+mappingFor(d)+" they are judged, and their logs shown")
		if !strings.Contains(out.Message, d.Unhealthy) {
			out.Message += "; " + d.Unhealthy
		}
	}
	if degraded {
		if out.Reason = verdict.Fault("Degraded"); in.FailFast && in.grace().IsOver(lasted, &out.Verdict) {
			out.State = verdict.Failed
		}
	}
	return out
}

// inContext returns the child, placed in another cluster's context.
func (child Child) inContext(context string) Child {
	// The source object is cleared, because a source with the same name in that cluster is a different object.
	// AppliedAt is cleared, because a missing child may mean a wrong cluster-contexts mapping, and must not be left out
	// as ignored by its controller.
	child.Context, child.Link.Origin.Place.Object, child.AppliedAt = context, "", time.Time{}
	return child
}
