package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/helm"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Flux, checked against kustomize.toolkit.fluxcd.io/v1, helm.toolkit.fluxcd.io/v2 and source.toolkit.fluxcd.io/v1: the
// API types and reconcilers of kustomize-controller 186fb3b, helm-controller 0f61a86,
// source-controller 39b711b1, image-reflector-controller debe2aa and notification-controller 2e46958.
func fluxRules() table {
	unanswered := tests{
		unanswered("reconcile.fluxcd.io/requestedAt", "status.lastHandledReconcileAt"),
	}
	reconciled := rule{
		ready: tests{has("Ready")}, unless: tests{has("Reconciling"), has("ArtifactOutdated")}, stale: unanswered, manages: nothing,
	}
	with := func(delivery func(*Resource) Delivery, manages func(*Resource) Management) rule {
		r := reconciled
		r.delivery, r.manages = delivery, manages
		return r
	}
	helmRepository := reconciled
	helmRepository.static = tests{field("spec.type", "oci")} // it is only data, and is not reconciled
	return table{
		"kustomize.toolkit.fluxcd.io Kustomization":                             with(kustomizationDelivery, kustomizationManages),
		"helm.toolkit.fluxcd.io HelmRelease":                                    with(helmReleaseDelivery, helmReleaseManages),
		"source.toolkit.fluxcd.io GitRepository OCIRepository HelmChart Bucket": with(sourceDelivery, nothing),
		"source.toolkit.fluxcd.io HelmRepository":                               helmRepository,
		"source.toolkit.fluxcd.io *":                                            reconciled,
		"image.toolkit.fluxcd.io *":                                             reconciled,
		"notification.toolkit.fluxcd.io Receiver":                               reconciled,
		// From v1beta3 on, these two are only data.
		"notification.toolkit.fluxcd.io Alert Provider": {static: tests{not(field("status.conditions"))}, ready: tests{has("Ready")}, manages: nothing},
	}
}

// unanswered tests that a request in an annotation has not been copied to the status yet. A suspended object answers none.
func unanswered(annotation, path string) test {
	return func(c *Resource) (string, bool) {
		request := c.Object.Annotation(annotation)
		return fmt.Sprintf("its annotation %s is %q, and %s has not answered it", annotation, verdict.Brief(request), path),
			request != "" && request != c.root.Get(path).Text() && !c.root.Get("spec.suspend").True()
	}
}

// fluxFailure reads a failed reconciliation from the first of these conditions that is False.
func (c *Resource) fluxFailure(conditionTypes ...string) verdict.Verdict {
	for _, kind := range conditionTypes {
		// A dependency that is not ready is waited for, and is no fault of this revision.
		if cond := c.Current(kind); cond.False() && cond.Reason != "DependencyNotReady" && !strings.HasPrefix(cond.Reason, "Progressing") {
			v := verdict.Pendingf(verdict.Fault(cmp.Or(cond.Reason, "ReconciliationFailed")), "%s", verdict.Cut(cmp.Or(cond.Message, cond.String()), 1000))
			if c.Current("Stalled").True() {
				v.State = verdict.Failed
			}
			return v
		}
	}
	if stalled := c.Current("Stalled"); stalled.True() {
		return verdict.Failedf(verdict.Fault(cmp.Or(stalled.Reason, "Stalled")), "%s", verdict.Cut(cmp.Or(stalled.Message, stalled.String()), 1000))
	}
	return verdict.Verdict{}
}

func kustomizationDelivery(c *Resource) Delivery {
	applied, attempted := c.status.Key("lastAppliedRevision").Text(), c.status.Key("lastAttemptedRevision").Text()
	d := Delivery{
		Applied:   change.NewRevision(applied, c.status.Key("lastAppliedOriginRevision").Text()),
		Attempted: change.NewRevision(attempted), Failure: c.fluxFailure("Ready"),
	}
	for _, entry := range c.status.Key("history").List() {
		revision := change.NewRevision(entry.Get("metadata.revision").Text(), entry.Get("metadata.originRevision").Text())
		if revision.Text == attempted {
			d.Attempted = revision
		}
	}
	// lastAppliedRevision moves only after the health checks, which run when the revision is already in the cluster.
	checking := c.Current("Ready").Reason == "HealthCheckFailed" || attempted != "" && strings.Contains(c.Current("Healthy").Message, attempted)
	switch {
	case attempted == applied || attempted == "":
		d.Attempted = d.Applied
	case checking:
		d.Applied, d.Earlier = d.Attempted, []change.Revision{d.Applied}
	}
	return d
}

func kustomizationManages(c *Resource) Management {
	if c.root.Get("spec.kubeConfig").Exists() {
		return Management{Note: otherCluster}
	}
	d, ready := kustomizationDelivery(c), c.Current("Ready")
	// A new spec is applied with no new revision, and status.observedGeneration moves when that has succeeded.
	_, newSpec := c.Stale(c.observed)
	checking := ready.Reason == "HealthCheckFailed" || strings.EqualFold(c.Current("Healthy").Status, "Unknown")
	m := Management{Listed: c.inventory(d.Applied.Text != d.Attempted.Text || newSpec && !ready.True() && !checking)}
	for _, entry := range c.root.Get("spec.healthCheckExprs").List() {
		m.Rules = append(m.Rules, RuleSource{
			APIVersion: entry.Key("apiVersion").Text(), Kind: entry.Key("kind").Text(),
			InProgress: entry.Key("inProgress").Text(), Failed: entry.Key("failed").Text(), Current: entry.Key("current").Text(),
		})
	}
	return m
}

// inventory reads status.inventory. It skips an entry that is malformed.
func (c *Resource) inventory(pending bool) (listed []Managed) {
	for _, entry := range c.status.Get("inventory.entries").List() {
		if m, ok := parseInventoryEntry(entry.Key("id").Text(), entry.Key("v").Text()); ok {
			m.Pending = pending
			listed = append(listed, m)
		}
	}
	return listed
}

// parseInventoryEntry reads NAMESPACE_NAME_GROUP_KIND. Only the name can hold an underscore.
func parseInventoryEntry(id, version string) (m Managed, ok bool) {
	parts := strings.Split(id, "_")
	n := len(parts)
	if n < 4 {
		return m, false
	}
	m.Namespace, m.Name = parts[0], strings.Join(parts[1:n-2], "_")
	m.Kind = kinds.Ref{APIVersion: strings.TrimPrefix(parts[n-2]+"/"+cmp.Or(version, "v1"), "/"), Kind: parts[n-1]}
	return m, m.Name != "" && m.Kind.Kind != ""
}

// snapshots returns a HelmRelease's history, newest first.
func (c *Resource) snapshots() []object.Value {
	return slices.SortedStableFunc(slices.Values(c.status.Key("history").List()), func(a, b object.Value) int {
		x, _ := a.Key("version").Int()
		y, _ := b.Key("version").Int()
		return cmp.Compare(y, x)
	})
}

func helmReleaseDelivery(c *Resource) Delivery {
	attempted := c.status.Key("lastAttemptedRevision").Text()
	d := Delivery{Attempted: change.NewRevision(attempted, c.status.Key("lastAttemptedRevisionDigest").Text())}
	for i, snapshot := range c.snapshots() {
		version := snapshot.Key("chartVersion").Text()
		revision := change.NewRevision(version, snapshot.Key("ociDigest").Text(), snapshot.Key("version").Text())
		if i == 0 && (version == attempted || attempted == "") {
			d.Attempted = revision
		}
		if state := snapshot.Key("status").Text(); d.Applied.Text == "" && (state == helm.Deployed || state == "") {
			d.Applied = revision
		} else if state != helm.Failed {
			d.Earlier = append(d.Earlier, revision)
		}
	}
	if d.Applied.Text == "" { // v2beta1 has no history
		d.Applied = change.NewRevision(c.status.Key("lastAppliedRevision").Text())
	}
	// After a rollback Ready has the reason RollbackSucceeded, and Released still has the cause. While the next attempt
	// runs, Ready is Unknown and Released is the previous attempt's.
	if c.Current("Ready").False() || c.Current("Stalled").True() {
		d.Failure = c.fluxFailure("Released", "Ready")
	}
	return d
}

// helmReleaseManages follows the inventory, which older controllers do not write. While the release is not ready it
// also follows Helm's own record, which has the hooks and the objects that are new.
func helmReleaseManages(c *Resource) Management {
	if c.root.Get("spec.kubeConfig").Exists() {
		return Management{Note: otherCluster}
	}
	ready := c.Current("Ready")
	m := Management{Listed: c.inventory(!ready.True())}
	if !ready.True() {
		m.Since = cmp.Or(c.Current("Reconciling").Changed, ready.Changed).Time()
	}
	if ready.True() && c.status.Key("inventory").Exists() {
		return m
	}
	spec := c.root.Key("spec")
	name := cmp.Or(spec.Key("releaseName").Text(), strings.TrimPrefix(spec.Key("targetNamespace").Text()+"-"+c.Object.Name, "-"))
	if history := c.snapshots(); len(history) > 0 { // this name is also right where Flux has had to shorten it
		name = cmp.Or(history[0].Key("name").Text(), name)
	}
	m.Required = []Managed{{
		Kind: helm.Ref, Pending: !ready.True(),
		Key: object.Key{Namespace: cmp.Or(c.status.Key("storageNamespace").Text(), spec.Key("storageNamespace").Text(), c.Object.Namespace), Name: name},
	}}
	return m
}

// sourceDelivery takes a failure to be a revision's only if the spec pins that revision. A fetch that fails cannot say
// what it would have found.
func sourceDelivery(c *Resource) Delivery {
	artifact, ref := c.status.Key("artifact"), c.root.Get("spec.ref")
	d := Delivery{Applied: change.NewRevision(
		artifact.Key("revision").Text(), artifact.Key("metadata").Key("org.opencontainers.image.revision").Text(),
		c.status.Key("observedSourceArtifactRevision").Text(),
	)}
	d.Attempted = d.Applied
	if failure := c.fluxFailure("Ready"); failure.Reason.IsSet() {
		// In Flux's order of precedence, a digest or a commit comes first, then a name, then a range, then a tag.
		pinned := cmp.Or(ref.Key("digest").Text(), ref.Key("commit").Text(), strings.TrimPrefix(ref.Key("name").Text(), "refs/tags/"),
			ref.Key("semver").Text(), ref.Key("tag").Text(), c.root.Get("spec.version").Text())
		if pinned != "" {
			d.Attempted, d.Failure = change.NewRevision(pinned), failure
		}
	}
	return d
}
