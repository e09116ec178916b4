package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deployer/helm"
	"github.com/kubewait/kubewait/internal/object"
)

// snapshots returns a HelmRelease's history, newest first.
func snapshots(c *custom.Resource) []object.Value {
	return slices.SortedStableFunc(slices.Values(c.Status.Key("history").List()), func(a, b object.Value) int {
		x, _ := a.Key("version").Int()
		y, _ := b.Key("version").Int()
		return cmp.Compare(y, x)
	})
}

type helmRelease struct{}

func (helmRelease) Report(in *check.Input) (r change.Report) {
	c := in.Custom
	attempted := c.Status.Key("lastAttemptedRevision").Text()
	r.Attempted = change.VersionOf(change.NewRevision(attempted, c.Status.Key("lastAttemptedRevisionDigest").Text()))
	for i, snapshot := range snapshots(c) {
		chart, number := snapshot.Key("chartVersion").Text(), snapshot.Key("version").Text()
		version := change.VersionOf(change.NewRevision(chart, snapshot.Key("ociDigest").Text()).InRelease(number))
		version.ID += " " + number
		if i == 0 && (chart == attempted || attempted == "") {
			r.Attempted = version
		}
		if state := snapshot.Key("status").Text(); r.Applied.ID == "" && (state == helm.Deployed || state == "") {
			r.Applied = version
		} else if state != helm.Failed && chart == r.Applied.Revision.Text {
			r.Reused = true
		}
	}
	if r.Applied.ID == "" { // v2beta1 has no history
		r.Applied = change.VersionOf(change.NewRevision(c.Status.Key("lastAppliedRevision").Text()))
	}
	// After a rollback Ready has the reason RollbackSucceeded, and Released still has the cause. While the next attempt
	// runs, Ready is Unknown and Released is the previous attempt's.
	if c.Current("Ready").False() || c.Current("Stalled").True() {
		r.Failure = failure(c, "Released", "Ready")
	}
	return r
}

// Manages follows the inventory, which older controllers do not write. While the release is not ready it
// also follows Helm's own record, which has the hooks and the objects that are new.
func (helmRelease) Manages(in *check.Input) custom.Management {
	c := in.Custom
	if c.Root.Get("spec.kubeConfig").Exists() {
		return custom.Management{OtherCluster: true}
	}
	ready := c.Current("Ready")
	m := custom.Management{Listed: inventory(c, !ready.True())}
	if !ready.True() {
		m.Since = cmp.Or(c.Current("Reconciling").Changed, ready.Changed).Time()
	}
	if ready.True() && c.Status.Key("inventory").Exists() {
		return m
	}
	spec := c.Root.Key("spec")
	name := cmp.Or(spec.Key("releaseName").Text(), strings.TrimPrefix(spec.Key("targetNamespace").Text()+"-"+c.Object.Name, "-"))
	if history := snapshots(c); len(history) > 0 { // this name is also right where Flux has had to shorten it
		name = cmp.Or(history[0].Key("name").Text(), name)
	}
	m.Required = []custom.Managed{{
		Kind: helm.Kind.Ref(), Pending: !ready.True(),
		Key: object.Key{Namespace: cmp.Or(c.Status.Key("storageNamespace").Text(), spec.Key("storageNamespace").Text(), c.Object.Namespace), Name: name},
	}}
	return m
}
