package flux

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/deployer/helm"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// snapshots returns a HelmRelease's history, newest first.
func snapshots(c *custom.Resource) []object.Value {
	return slices.SortedStableFunc(slices.Values(c.Status.Key("history").List()), func(a, b object.Value) int {
		x, _ := a.Key("version").Int()
		y, _ := b.Key("version").Int()
		return cmp.Compare(y, x)
	})
}

// beforeRelease reports whether Ready says that helm-controller stopped before it ran Helm. The controller sets
// lastAttemptedRevision only after that point.
func beforeRelease(ready object.Condition) bool {
	return ready.False() && slices.Contains([]string{
		dependencyNotReady, "AccessDenied", "ArtifactFailed", "SourceNotReady", "ValuesError", "ChartMutateError",
		"RESTClientError", "ResourceManagerError", "InvalidCELExpression",
	}, ready.Reason)
}

func readRelease(v *deploy.View) deploy.State {
	c, ready := v.Custom, v.Custom.Current("Ready")
	s := baseState(v)
	s.Report, s.Work = releases(c), workFromConditions(c, ready.True())
	s.Manages = managedByRelease(c, s.Work.Phase)
	if !v.ReadsObject {
		return withPresentFaults(c, s, laggingConditions())
	}
	ch := readChart(v)
	s.Upstream = upstream(v, &ch.source, &ch.origin)
	if ch.access == lookup.Loading || ch.origin.access == lookup.Loading {
		s.Stale = lookup.Reading("chart")
		return s
	}
	s = withChart(ch.withPoller(v, s), &ch)
	switch behind := ch.behind(c); {
	case beforeRelease(ready):
		s.Faults = earlyFaults(c, &ch)
	case behind.Reason.IsSet():
		s.Stale = behind
	default:
		s = withRelease(c, s, &ch)
	}
	for _, fault := range ch.faults() {
		fault.Message = "its chart " + ch.ref.String() + " is not ready: " + fault.Message
		s.Faults = slices.Insert(s.Faults, 0, fault)
	}
	s.Faults = append(s.Faults, ch.origin.specFaults("its chart's source")...)
	s.Holds = slices.Concat(s.Holds, ch.holds(c), dependencyHolds(v))
	s = withPresentFaults(c, s, laggingConditions())
	running := c.Conditions.Get("Reconciling").Message
	s.AtWork = strings.HasPrefix(running, "Running 'upgrade'")
	if strings.HasPrefix(running, "Running '") && s.Stale.Reason.IsSet() {
		s.Holds = append(s.Holds, deploy.Busy("it must first finish its current action: "+c.Object.Quote(running)))
	}
	return s
}

// withChart adds where the chart comes from, and which chart version is available.
func withChart(s deploy.State, ch *chart) deploy.State {
	s.Offered = ch.version().Revision
	switch src := ch.revisionSource(); {
	case ch.Spec.Suspend:
		s.Gaps = append(s.Gaps, verdict.Gapf(verdict.Suspended, "its chart %s is suspended, so the wait does not cover a change to the chart", ch.ref))
	case src != nil:
		s.Sources = []deploy.Source{src.feed(change.NewRevision(ch.commit()))}
		s.Offered = s.Offered.With(src.version().Revision)
	case ch.access == lookup.Denied:
		s.Sources = []deploy.Source{{Follows: deploy.AnyRepository}}
	}
	return s
}

// earlyFaults returns an error that occurred before helm-controller ran Helm.
func earlyFaults(c *custom.Resource, ch *chart) []deploy.Fault {
	ready := c.Current("Ready")
	// If the chart object can be read, it reports its own fault. Otherwise only the message distinguishes a chart that
	// has failed from a chart that is slow.
	waits := strings.HasSuffix(ready.Message, "has not been reconciled") || strings.HasSuffix(ready.Message, "does not have an artifact")
	fault, failed := faultOf(c.Subject, "Ready")
	if !failed || ready.Reason == "SourceNotReady" && (ch.Object != nil || waits) || ch.rebuilding() {
		return nil
	}
	fault.Unapplied = true
	return []deploy.Fault{fault}
}

// withRelease adds the result of Helm's action on the present chart and spec, and the commit of that chart.
func withRelease(c *custom.Resource, s deploy.State, ch *chart) deploy.State {
	ready := c.Current("Ready")
	if commit := ch.commit(); commit != "" {
		// A later commit that changes none of these makes no new release.
		inputs := fmt.Sprint(ch.Status.Artifact.Revision, " ", c.Status.Key("lastAttemptedConfigDigest").Text(), " ", c.Object.Generation.N)
		s.Attempted.Revision, s.Attempted.Manifests = s.Attempted.Revision.Also(commit), inputs
		if ready.True() && s.Applied.ID != "" && s.Applied.ID == s.Attempted.ID {
			s.Applied.Revision, s.Applied.Manifests = s.Applied.Revision.Also(commit), inputs
			s.Applied.Detail = ", from " + change.NewRevision(commit).String()
		}
	}
	// After a rollback, Ready has the reason RollbackSucceeded, and Released or TestSuccess still has the cause. While
	// the next attempt runs, Ready is Unknown and those two conditions describe the previous attempt.
	if !isError(ready) && !c.Current("Stalled").True() {
		return s
	}
	fault, _ := faultOf(c.Subject, "Released", "TestSuccess", "Ready")
	fault.Of, fault.Version = change.OfVersion, s.Attempted
	// The upgrade is not the newest release in the history: that is the previous release, or the rollback.
	if c.Current("Released").False() && s.Attempted.ID == s.Applied.ID {
		chart, _, _ := strings.Cut(s.Attempted.Name, " (release ")
		fault.Version.Name, fault.Unapplied = "the upgrade to "+chart, true
	}
	if remedy := c.Current("Remediated"); remedy.True() && remedy.Reason == "RollbackSucceeded" {
		fault.Message, fault.Unapplied = fault.Message+"; Flux has rolled it back", true
	}
	s.Faults = []deploy.Fault{fault}
	return s
}

// releases reads the release that is deployed, and the chart that was last attempted.
func releases(c *custom.Resource) (r change.Report) {
	attempted := c.Status.Key("lastAttemptedRevision").Text()
	r.Attempted = change.VersionOf(change.NewRevision(attempted, c.Status.Key("lastAttemptedRevisionDigest").Text()))
	for i, snapshot := range snapshots(c) {
		chart, number := snapshot.Key("chartVersion").Text(), snapshot.Key("version").Text()
		version := change.VersionOf(change.NewRevision(chart, snapshot.Key("ociDigest").Text()).InRelease(number))
		version.ID, version.Name = version.ID+" "+number, fmt.Sprintf("%s (release %s)", version.Name, number)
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
	return r
}

// managedByRelease follows the inventory. It also follows Helm's own record while the release is not ready, since the
// record has the hooks and the new objects. Flux before 2.8 writes no inventory, so there the record is always needed,
// and the role must be able to read Secrets in the storage namespace.
func managedByRelease(c *custom.Resource, phase change.Phase) custom.Management {
	ready, spec := c.Current("Ready"), c.Root.Key("spec")
	m := custom.Management{Listed: inventory(c, phase), Rules: healthChecks(c), Destination: destination(c)}
	ignoresTests := spec.Get("test.ignoreFailures").True() && strings.HasPrefix(c.Current("Reconciling").Message, "Running 'test'")
	if ready.True() && c.Status.Key("inventory").Exists() || ignoresTests {
		return m
	}
	name := cmp.Or(spec.Key("releaseName").Text(), strings.TrimPrefix(spec.Key("targetNamespace").Text()+"-"+c.Object.Name, "-"))
	if history := snapshots(c); len(history) > 0 { // this name is also right where Flux has had to shorten it
		name = cmp.Or(history[0].Key("name").Text(), name)
	}
	m.Required = []custom.Managed{{
		Kind: helm.Kind.Ref(), Phase: phase, Optional: ready.False(), // an error before the install leaves no record
		Key: object.Key{Namespace: cmp.Or(c.Status.Key("storageNamespace").Text(), spec.Key("storageNamespace").Text(), c.Object.Namespace), Name: name},
	}}
	return m
}
