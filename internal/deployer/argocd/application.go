package argocd

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// memory is what is kept about an Application between judgements.
type memory struct {
	// synced is the version that was last seen in sync. syncedAfter is the ID of the last successful sync at that time.
	synced      change.Version
	syncedAfter string
	comparisons comparisonHistory
	lastSeen    lastSeen
	// firstHydration is the last successful hydration, as it was when its pair of commits was first seen.
	firstHydration object.Value
}

func readApplication(v *deploy.View) deploy.State {
	c, op, kept := v.Custom, lastSync(v), deploy.Remembered[memory](v)
	unsynced := outOfSync(v, op)
	compared := versionOf(c, c.Status.Key("sync"), c.Status.Get("sync.comparedTo"))
	// After a revert, the Application is Synced while the running sync of the reverted commit has yet to apply
	// anything.
	inSync := unsynced.areSettled(c) && (!op.running() || op.current)

	s := deploy.State{Offered: compared.Revision, Sources: sources(c, op, compared), Upstream: parents(c, controlPlane(c))}
	newSpec, hasNewSpec := c.StaleBy(newSpecSigns())
	if s.Stale = newSpec; !hasNewSpec {
		s.Stale = staleAfterOtherSync(v, op)
	}
	s.Poller, s.Newest = applicationPoller(c), newest(c, s.Sources, hasNewSpec)
	s.Report = versions(c, op, compared, inSync)
	if !s.Stale.Reason.IsSet() {
		s.Report = kept.withLastInSync(s.Report, lastGoodSync(c, op), inSync)
	}
	s = withSync(c, s, op, unsynced)
	if op.isIdle() && len(unsynced.names) > 0 {
		s = withNoSync(v, s, op, unsynced)
	}
	s = withError(v, s, compared, &kept.comparisons)
	s = withHydration(c, s, &kept.firstHydration)
	s.Summary, s.Work = summary(v, unsynced), workOf(op, inSync)
	s.Manages = managed(v, op, s.Work.Phase)

	if seen, asked := awaitsRefresh(c); asked {
		s.Lag, s.Faults = condition.StaleStatus("%s", seen), nil
	}
	if _, hasNewSpec := c.StaleBy(newSpecSigns()); hasNewSpec {
		s.Faults = nil
	}
	return s
}

// versions reads what an Application has applied, and what it is working on.
func versions(c *custom.Resource, op operation, compared change.Version, inSync bool) change.Report {
	r := change.Report{Applied: compared, Attempted: compared}
	if !inSync {
		r.Applied = lastGoodSync(c, op)
	}
	// Argo CD syncs only when manifests differ, so versions with the same last sync have the same manifests. For the
	// same reason, a commit that changes only a hook gets no sync, and its hook does not run until someone syncs by
	// hand.
	switch {
	case op.isIdle() && op.succeeded():
		r.Applied.Manifests = "those of " + op.version.ID
	case op.isIdle() && inSync: // the last sync has failed, or is recorded only in status.history
		r.Applied.Manifests = "those of " + lastGoodSync(c, op).ID + ", and of an attempt at " + op.version.ID
	}
	if inSync && op.appliedAll() {
		r.Applied.SameManifestsAs = op.version.Revision
	}
	history := c.Status.Key("history").List()
	r.Reused = slices.ContainsFunc(history[:max(0, len(history)-1)], func(entry object.Value) bool {
		return versionOf(c, entry, entry).ID == r.Applied.ID
	})
	return r
}

// withLastInSync reports the version that was last in sync as the applied version, until another sync succeeds. A
// commit that changes no manifest gets no sync, so the status loses that commit as soon as the Application is out of
// sync or cannot be compared.
func (kept *memory) withLastInSync(r change.Report, lastGood change.Version, inSync bool) change.Report {
	switch {
	case inSync:
		kept.synced, kept.syncedAfter = r.Applied, lastGood.ID
	case kept.synced.ID != "" && lastGood.ID == kept.syncedAfter:
		r.Applied, r.Reused = kept.synced, false
	}
	return r
}

// staleAfterOtherSync distrusts a Synced status just after a sync of another revision has ended. The status is stale
// until the Application has been compared again. That comparison may use a cache that lacks what the sync applied, and
// nothing shows when the cache has caught up, so the status also stays stale for five seconds.
func staleAfterOtherSync(v *deploy.View, op operation) verdict.Verdict {
	const cachedFor = 5 * time.Second
	c := v.Custom
	if op.running() || op.current && !op.hasExtraFields || c.Status.Get("sync.status").Text() != "Synced" || op.isDryRun() || op.appliedNothing() {
		return verdict.Verdict{}
	}
	finished := timeAt(op.state, "finishedAt")
	if remaining := finished.Add(cachedFor).Sub(v.Now); remaining > 0 || op.awaitsComparison(c) {
		stale := verdict.Pendingf(verdict.StaleStatus, "a sync of %s has just ended, and may have put it out of sync", op.version.Name)
		stale.Recheck = max(0, remaining)
		return stale
	}
	return verdict.Verdict{}
}

// sources returns where the spec says that the manifests come from.
func sources(c *custom.Resource, op operation, compared change.Version) (list []deploy.Source) {
	specs := sourceSpecs(c)
	since := timeAt(c.Status, "reconciledAt")
	if op.version.ID == compared.ID {
		since = op.started
	}
	comparedEach, syncedEach := c.Status.Get("sync.revisions").List(), op.result.Key("revisions").List()
	for i, spec := range specs {
		source := deploy.Source{Since: since, TakenSince: op.started, Place: placeOf(spec, "targetRevision")}
		ref := source.Place.Ref
		if !change.IsFixed(ref) {
			source.Follows = source.Place.Repository
		}
		if len(specs) == 1 {
			source.Revision, source.Taken = compared.Revision.Also(dryCommits(c)...), op.version.Revision.With(lastGoodSync(c, op).Revision)
		}
		if len(comparedEach) == len(specs) {
			source.Revision = source.Revision.Also(comparedEach[i].Text(), ref)
		}
		if len(syncedEach) == len(specs) {
			source.Taken = source.Taken.Also(syncedEach[i].Text())
		}
		list = append(list, source)
	}
	return list
}

// placeOf reads an Application's source or a git generator. refField names the field that holds the ref.
func placeOf(spec object.Value, refField string) change.Place {
	ref := strings.TrimPrefix(strings.TrimPrefix(spec.Key(refField).Text(), "refs/heads/"), "refs/tags/")
	return change.Place{
		Repository: change.RepositoryOf(spec.Key("repoURL").Text() + "/" + spec.Key("chart").Text()),
		Ref:        cmp.Or(ref, change.DefaultBranch),
	}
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

func sourceSpecs(c *custom.Resource) []object.Value {
	if dry := c.Root.Get("spec.sourceHydrator.drySource"); dry.Exists() {
		return []object.Value{dry}
	}
	return sourcesIn(c.Root.Key("spec"))
}

// revisionsOf reads the revisions of a comparison, a sync or a history entry. There is one revision for each source.
func revisionsOf(at object.Value) []string {
	texts := []string{at.Key("revision").Text()}
	for _, each := range at.Key("revisions").List() {
		texts = append(texts, each.Text())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// versionOf reads the version of a comparison, a sync or a history entry. The version also matches the sources'
// targetRevision, and the dry commit that it was hydrated from. For a range such as 1.* in git or OCI, Argo CD reports
// only the commit or the digest, so the tag that the range picked cannot be expected.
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
