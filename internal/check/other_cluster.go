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

// destinationKey makes the ways to write one name, or one server's address, equal.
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

// For returns the context of the first of a cluster's names that has one.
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

// unfollowed is the gap of what an object manages in a cluster that has no context.
func unfollowed(d *custom.Destination) verdict.Gap {
	return verdict.Gapf(verdict.OtherCluster, "it deploys to another cluster, so what it manages is not checked; %s follows it there", mappingFor(d))
}

func mappingFor(d *custom.Destination) string {
	return "cluster-contexts: " + verdict.Brief(d.Names[len(d.Names)-1]) + "=CONTEXT"
}

// withReported judges what an object manages in another cluster by what its controller reports of that.
func withReported(in *Input, out Output, d *custom.Destination) Output {
	out.Gaps = append(out.Gaps, unfollowed(d))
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
	case images.Stage == change.Applied && out.State == verdict.Met: // only its health shows that those pods serve
		if ready := in.rule.Ready(in); ready.State != verdict.Met {
			out.State, out.Reason, out.Message = verdict.Pending, ready.Reason, ready.Message
		}
	case images.Verdict.Reason.IsSet() && out.State == verdict.Met:
		out.State, out.Reason, out.Message, out.Advice = verdict.Pending, images.Verdict.Reason, images.Verdict.Message, images.Verdict.Advice
	case images.Verdict.Reason.IsSet():
		out.Message += "; " + images.Verdict.Message
	}
	// While a parent is still applying a change, the object may be about to get the spec that mends it.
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

// inContext returns a child as one of another cluster.
func (child Child) inContext(context string) Child {
	// A source of the same name there is another object. An object that is missing there may show a wrong mapping, so it
	// is not taken for one that its controller ignores.
	child.Context, child.Link.Origin.Place.Object, child.AppliedAt = context, "", time.Time{}
	return child
}
