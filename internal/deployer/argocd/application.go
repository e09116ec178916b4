package argocd

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

type application struct{}

func (application) Report(in *check.Input) change.Report {
	c, seen := in.Custom, check.Memory[comparisons](in)
	r, op := withUnhydrated(in, versions(c, in.ExpectRevision), seen), lastSync(in)
	r = withLastInSync(in, afterOtherSync(in, r, op), op, seen)
	seen.observe(in, &r, op)
	switch ours := op.current || op.overtaken(in, &r); {
	case op.running() && !ours:
		r = behindEarlierSync(in, r, op, seen)
	case op.running() || op.failed() && ours && !op.requested:
		r, seen.currentSync = withSync(in, r, op), op.started
	}
	if op.failed() {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.LastSyncFailed, "%s", op.describeEarlierFailure()))
	}
	// The failure of another revision's sync must not hide why the expected one gets none.
	if !r.Failure.Reason.IsSet() || in.NeedsRevision(&r) && !op.version.Revision.Is(in.ExpectRevision) {
		r = withError(in, r, seen)
	}
	if !op.running() && !op.requested && c.Status.Get("sync.status").Text() == "OutOfSync" {
		r = withNoSync(in, r, op, seen)
	} else {
		seen.idleSince = time.Time{}
	}
	// With no sync running, auto-sync or RollingSync may take up a later revision, whatever has kept it from this one.
	if r.Stuck.Reason != verdict.AwaitingSync || op.running() || in.ExpectsOnlyImages() && !syncsItself(c) && !stepsOf(in).rolling {
		r.Blocked = r.Stuck
	}
	return awaitParents(in, withSkippedHydration(in, r), &seen.specPassedDown)
}

// versions reads where an Application is fed from, what it has applied, and what it has last compared itself with.
func versions(c *custom.Resource, expected change.ExpectedRevision) change.Report {
	sync, history, op := c.Status.Key("sync"), c.Status.Key("history").List(), operationOf(c)
	r := change.Report{Sources: sources(c), Attempted: versionOf(c, sync, sync.Key("comparedTo"))}
	synced := inSync(c, op, expected)
	if r.Applied = r.Attempted; !synced {
		r.Applied = lastGoodSync(c, op)
	}
	// Argo CD syncs only when manifests differ, so versions with the same last sync have the same manifests. A running
	// sync of another revision than the expected one may be ahead of the rest of the status.
	switch idle := !op.running() && !op.requested; {
	case idle && op.succeeded() || op.version.Revision.Is(expected):
		r.Applied.Manifests = "those of " + op.version.ID
	case idle && synced: // its last sync has failed, or only the history has that
		r.Applied.Manifests = "those of " + lastGoodSync(c, op).ID + ", and of an attempt at " + op.version.ID
	}
	if synced && op.appliedAll() {
		r.Applied.Keeps = op.version.Revision
	}
	r.Reused = slices.ContainsFunc(history[:max(0, len(history)-1)], func(entry object.Value) bool {
		return versionOf(c, entry, entry).ID == r.Applied.ID
	})
	if op.version.Revision.Is(expected) {
		for i := range r.Sources {
			r.Sources[i].Since = op.started
		}
	}
	return r
}

// inSync reports whether the compared revision is in the cluster. A revert is Synced while the sync of the commit that it
// undoes has yet to apply that.
func inSync(c *custom.Resource, op operation, expected change.ExpectedRevision) bool {
	return c.Status.Get("sync.status").Text() == "Synced" && (!op.running() || op.isOf(expected))
}

// afterOtherSync holds an Application back from the end of another revision's sync until it has been compared again.
// The first comparison may be made from a cache that does not have what that sync has applied.
func afterOtherSync(in *check.Input, r change.Report, op operation) change.Report {
	const cachedFor = 5 * time.Second
	c := in.Custom
	ours := op.current && !op.leftOver || op.version.Revision.Is(in.ExpectRevision) && (op.failed() || !op.overtaken(in, &r))
	if op.running() || ours || c.Status.Get("sync.status").Text() != "Synced" || op.isDryRun() {
		return r
	}
	finished, compared := timeAt(op.state, "finishedAt"), timeAt(c.Status, "reconciledAt")
	if left := finished.Add(cachedFor).Sub(in.Now); left > 0 || !compared.IsZero() && compared.Before(finished) {
		r.Behind = verdict.Pendingf(verdict.StaleStatus, "a sync of %s has just ended, and may have put it out of sync", op.version.Name)
		r.Behind.Recheck = max(0, left)
	}
	return r
}

// lastGoodSync returns the version of the last sync that has succeeded. The history has the oldest first.
func lastGoodSync(c *custom.Resource, op operation) change.Version {
	switch history := c.Status.Key("history").List(); {
	case op.succeeded():
		return op.version
	case len(history) > 0:
		return versionOf(c, history[len(history)-1], history[len(history)-1])
	}
	return change.Version{}
}

// withLastInSync keeps the expected revision as the applied one until another sync succeeds. A commit that changes no
// manifest gets no sync, so the status forgets it as soon as the Application is out of sync or cannot be compared.
func withLastInSync(in *check.Input, r change.Report, op operation, seen *comparisons) change.Report {
	switch last := lastGoodSync(in.Custom, op).ID; {
	case r.Behind.Reason.IsSet():
	case inSync(in.Custom, op, in.ExpectRevision):
		seen.synced, seen.syncedAfter = r.Applied, last
	case seen.synced.Revision.Is(in.ExpectRevision) && last == seen.syncedAfter:
		r.Applied, r.Reused = seen.synced, false
	}
	return r
}

func sourceSpecs(c *custom.Resource) []object.Value {
	if dry := c.Root.Get("spec.sourceHydrator.drySource"); dry.Exists() {
		return []object.Value{dry}
	}
	return sourcesIn(c.Root.Key("spec"))
}

// sources returns where the spec says that the manifests come from.
func sources(c *custom.Resource) (list []change.Source) {
	specs := sourceSpecs(c)
	compared, synced := c.Status.Get("sync.revisions").List(), c.Status.Get("operationState.syncResult.revisions").List()
	for i, spec := range specs {
		ref := strings.TrimPrefix(strings.TrimPrefix(spec.Key("targetRevision").Text(), "refs/heads/"), "refs/tags/")
		source := change.Source{Place: change.Place{
			Repository: change.RepositoryOf(spec.Key("repoURL").Text() + "/" + spec.Key("chart").Text()),
			Ref:        cmp.Or(ref, change.DefaultBranch),
		}}
		for _, revisions := range [][]object.Value{compared, synced} {
			if len(revisions) == len(specs) {
				source.Revision = source.Revision.Also(revisions[i].Text(), ref)
			}
		}
		list = append(list, source)
	}
	return list
}

// revisionsOf reads the revision of a comparison, a sync or an entry of the history. With several sources it has several.
func revisionsOf(at object.Value) []string {
	texts := []string{at.Key("revision").Text()}
	for _, each := range at.Key("revisions").List() {
		texts = append(texts, each.Text())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// versionOf also goes by the tags and chart versions that the sources ask for, which resolve to it, and by the commit
// that it was hydrated from.
func versionOf(c *custom.Resource, at, compared object.Value) change.Version {
	resolved := revisionsOf(at)
	if len(resolved) == 0 {
		return change.Version{}
	}
	revision := change.NewRevision(resolved...).Also(dryCommit(c, resolved[0]))
	for _, source := range append(compared.Key("sources").List(), compared.Key("source")) {
		revision = revision.Also(source.Key("targetRevision").Text())
	}
	revision.Text = strings.Join(resolved, ", ")
	return change.VersionOf(revision)
}

func (application) Manages(in *check.Input) custom.Management {
	c, op := in.Custom, lastSync(in)
	m := custom.Management{Exemption: unchecked{}, HookFailure: custom.Retried, NamesOutdated: true, Destination: destination(in, op)}
	// During a sync, a resource that is Synced may still be mended by a later wave.
	status := c.Status.Get("sync.status").Text()
	if r := versions(c, in.ExpectRevision); (op.running() || op.failed()) && (op.current || op.overtaken(in, &r)) {
		m.Since, m.Hooks = op.started, op.hooks()
	}
	for _, entry := range c.Status.Key("resources").List() {
		resource := resourceOf(entry)
		resource.Pending = status != "Synced"
		resource.Outdated = entry.Key("status").Text() == "OutOfSync" || status == "Unknown"
		switch {
		case entry.Key("hook").True():
		case entry.Key("requiresPruning").True():
			if status == "OutOfSync" {
				m.Explaining = append(m.Explaining, resource)
			}
		case !entry.Key("status").Exists(): // Argo CD gives none to what it is told to skip
		default:
			m.Listed = append(m.Listed, resource)
		}
	}
	return m
}

// resourceOf reads an entry of status.resources, or of a sync's result.
func resourceOf(entry object.Value) custom.Managed {
	apiVersion := strings.TrimPrefix(entry.Key("group").Text()+"/"+cmp.Or(entry.Key("version").Text(), "v1"), "/")
	return custom.Managed{
		Kind: kinds.Ref{APIVersion: apiVersion, Kind: entry.Key("kind").Text()},
		Key:  object.Key{Namespace: entry.Key("namespace").Text(), Name: entry.Key("name").Text()},
	}
}

// unchecked exempts the objects that Argo CD is told to leave out of an Application's health.
type unchecked struct{}

func (unchecked) Exempts(_ kinds.Resource, o *object.Object) bool {
	return o.Annotation("argocd.argoproj.io/ignore-healthcheck") == "true"
}
