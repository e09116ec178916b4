package flux

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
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

type helmRelease struct{}

// releaseMemory is what is kept of a HelmRelease from one judgement to the next.
type releaseMemory struct {
	definition definition
	built      build
	pruning    pruning
}

// beforeRelease reports whether Ready says that helm-controller has stopped short of Helm. It sets
// lastAttemptedRevision only after that point.
func beforeRelease(ready object.Condition) bool {
	return ready.False() && slices.Contains([]string{
		dependencyNotReady, "AccessDenied", "ArtifactFailed", "SourceNotReady", "ValuesError", "ChartMutateError",
		"RESTClientError", "ResourceManagerError", "InvalidCELExpression",
	}, ready.Reason)
}

func (helmRelease) Report(in *check.Input) change.Report {
	c := in.Custom
	r, ready := releases(c), c.Current("Ready")
	if r.Suspended = c.Root.Get("spec.suspend").True(); r.Suspended {
		r.Stuck, r.Blocked = suspended("it"), suspended("it")
	}
	if r.Suspended || !in.ReadsObject() {
		return r
	}
	ch, kept := readChart(in), check.Memory[releaseMemory](in)
	if ch.access == lookup.Loading || ch.origin.access == lookup.Loading {
		return reading(r, "chart")
	}
	r = withFeed(in, r, &ch)
	switch behind := ch.behind(in); {
	case beforeRelease(ready):
		r = withEarlyFailure(in, r, &ch)
	case behind.Reason.IsSet():
		r.Behind = behind
	default:
		r = withRelease(in, r, kept.built.commitOf(in, &ch))
	}
	_, newSpec := c.StatusIsStale()
	running := c.Conditions.Get("Reconciling").Message
	r.Unfinished = strings.HasPrefix(running, "Running 'upgrade'")
	if strings.HasPrefix(running, "Running '") && (newSpec || r.Behind.Reason.IsSet()) {
		r.WaitsFor = "it must first end the action that is under way: " + verdict.Brief(running)
	}
	r = withDependencies(in, ch.withFailure(in, r))
	if !in.Managed && len(r.Sources) > 0 {
		r = awaitDefinition(in, r, r.Sources[0].Place, true, &kept.definition)
	}
	return r
}

// withFeed adds the place of the chart, and says if the expected revision cannot come from there.
func withFeed(in *check.Input, r change.Report, ch *chart) change.Report {
	hasRevision := false
	if src := ch.feed(); src != nil {
		// A target can be named by its chart's version or its release's number, which nothing else in that place has.
		feed := src.feed(in.ExpectRevision)
		hasRevision = change.NewRevision(ch.commit()).Is(in.ExpectRevision) ||
			ch.inRepository() && feed.Revision.Is(in.ExpectRevision)
		if in.Managed && !ch.Spec.Suspend || !in.Managed && hasRevision {
			r.Sources = []change.Source{feed}
		}
	}
	hasRevision = hasRevision || ch.version().Revision.Is(in.ExpectRevision) || r.Attempted.Revision.Is(in.ExpectRevision)
	if in.NeedsRevision(&r) && !hasRevision && !in.History.HasHadChange() ||
		in.Custom.Current("Ready").Reason == "SourceNotReady" || ch.originIsAtFault(in) {
		if r.Stuck = ch.origin.stuck(in, "its chart's source"); !r.Stuck.Reason.IsSet() {
			r.Stuck = ch.stuck(in, "its chart")
		}
	}
	if ch.Spec.Suspend {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.Suspended, "its chart %s is suspended, so a change to that is not waited for", ch.ref))
	} else if ch.origin.specIsAtFault() { // new values can still come, with the chart that it has
		r.MayBlock = ch.origin.stuck(in, "its chart's source").Message
	}
	return r
}

// withEarlyFailure adds an error that has come before Helm. It is about the chart that is there now.
func withEarlyFailure(in *check.Input, r change.Report, ch *chart) change.Report {
	c := in.Custom
	ready := c.Current("Ready")
	// A chart that can be read has its own verdict. Without it, only the message tells a chart that fails from a slow one.
	waits := strings.HasSuffix(ready.Message, "has not been reconciled") || strings.HasSuffix(ready.Message, "does not have an artifact")
	if ready.Reason == "SourceNotReady" && (ch.Object != nil || waits) || ch.rebuilding() {
		return r
	}
	if r.Failure = failure(c.Subject, "Ready"); !r.Failure.Reason.IsSet() {
		return r
	}
	if predatesChange(in, &r, c.Subject) && r.Failure.State != verdict.Failed {
		return r
	}
	if r.OfChange = !in.NeedsRevision(&r); ch.version().ID != "" {
		r.Attempted = ch.version()
	}
	return r
}

// withRelease adds the result of Helm's action on the present chart and spec, and the commit of that chart.
func withRelease(in *check.Input, r change.Report, commit string) change.Report {
	c := in.Custom
	ready := c.Current("Ready")
	if r.Attempted.Revision = r.Attempted.Revision.Also(commit); ready.True() && r.Applied.ID != "" && r.Applied.ID == r.Attempted.ID && commit != "" {
		r.Applied.Revision, r.Applied.Detail = r.Applied.Revision.Also(commit), ", from "+change.NewRevision(commit).String()
	}
	// After a rollback Ready has the reason RollbackSucceeded, and another condition still has the cause. While the next
	// attempt runs, Ready is Unknown and those are the previous attempt's.
	if !isError(ready) && !c.Current("Stalled").True() {
		return r
	}
	r.Failure = failure(c.Subject, "Released", "TestSuccess", "Ready")
	if c.Current("Released").False() && r.Attempted.ID == r.Applied.ID { // the newest release is the one before, or the rollback
		r.Attempted.Name, _, _ = strings.Cut(r.Attempted.Name, " (release ")
		r.Attempted.Name = "the upgrade to " + r.Attempted.Name
	}
	if remedy := c.Current("Remediated"); remedy.True() && remedy.Reason == "RollbackSucceeded" {
		r.Failure.Message += "; Flux has rolled it back"
	}
	earlier := predatesChange(in, &r, c.Subject)
	if r.OfChange = !in.NeedsRevision(&r) && (!earlier || r.Failure.State == verdict.Failed); earlier {
		r.Failure.State = verdict.Pending // the change may have mended its values, which the controller is about to notice
	}
	return r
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

// Manages follows the inventory, which older controllers do not write. While the release is not ready it
// also follows Helm's own record, which has the hooks and the objects that are new.
func (helmRelease) Manages(in *check.Input) custom.Management {
	c := in.Custom
	ready := c.Current("Ready")
	m := custom.Management{Listed: inventory(c, !ready.True()), Rules: healthChecks(c), Destination: destination(c)}
	if !ready.True() {
		m.Since = cmp.Or(c.Current("Reconciling").Changed, ready.Changed).Time()
	}
	spec := c.Root.Key("spec")
	ignoresTests := spec.Get("test.ignoreFailures").True() && strings.HasPrefix(c.Current("Reconciling").Message, "Running 'test'")
	if ready.True() && c.Status.Key("inventory").Exists() || ignoresTests {
		return m
	}
	name := cmp.Or(spec.Key("releaseName").Text(), strings.TrimPrefix(spec.Key("targetNamespace").Text()+"-"+c.Object.Name, "-"))
	if history := snapshots(c); len(history) > 0 { // this name is also right where Flux has had to shorten it
		name = cmp.Or(history[0].Key("name").Text(), name)
	}
	m.Required = []custom.Managed{{
		Kind: helm.Kind.Ref(), Pending: !ready.True(), Optional: ready.False(), // an error before the install leaves no record
		Key: object.Key{Namespace: cmp.Or(c.Status.Key("storageNamespace").Text(), spec.Key("storageNamespace").Text(), c.Object.Namespace), Name: name},
	}}
	return m
}
