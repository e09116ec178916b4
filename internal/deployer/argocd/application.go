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

// memory is what is kept of an Application from one look to the next.
type memory struct {
	// synced is the version that was last seen in sync, and syncedAfter is the ID of the last good sync then.
	synced      change.Version
	syncedAfter string
	looks       looks
	lastSeen    lastSeen
	// firstHydration is the last successful hydration, as it was when its pair of commits was first seen.
	firstHydration object.Value
}

func readApplication(v *deploy.View) deploy.State {
	c, op, kept := v.Custom, lastSync(v), deploy.Remembered[memory](v)
	left := outOfSync(v, op)
	compared := versionOf(c, c.Status.Key("sync"), c.Status.Get("sync.comparedTo"))
	// A revert is Synced while the sync of the commit that it undoes has yet to apply that.
	inSync := left.areSettled(c) && (!op.running() || op.current)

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
	s = withSync(c, s, op, left)
	if op.isIdle() && len(left.names) > 0 {
		s = withNoSync(v, s, op, left)
	}
	s = withError(v, s, compared, &kept.looks)
	s = withHydration(c, s, &kept.firstHydration)
	s.Summary, s.Work = summary(v, left), workOf(op, inSync)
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
	// Argo CD syncs only when manifests differ, so versions with the same last sync have the same manifests.
	switch {
	case op.isIdle() && op.succeeded():
		r.Applied.Manifests = "those of " + op.version.ID
	case op.isIdle() && inSync: // its last sync has failed, or only the history has that
		r.Applied.Manifests = "those of " + lastGoodSync(c, op).ID + ", and of an attempt at " + op.version.ID
	}
	if inSync && op.appliedAll() {
		r.Applied.Keeps = op.version.Revision
	}
	history := c.Status.Key("history").List()
	r.Reused = slices.ContainsFunc(history[:max(0, len(history)-1)], func(entry object.Value) bool {
		return versionOf(c, entry, entry).ID == r.Applied.ID
	})
	return r
}

// withLastInSync keeps the version that was last in sync as the applied one until another sync succeeds. A commit that
// changes no manifest gets no sync, so the status forgets it as soon as the Application is out of sync or cannot be compared.
func (kept *memory) withLastInSync(r change.Report, lastGood change.Version, inSync bool) change.Report {
	switch {
	case inSync:
		kept.synced, kept.syncedAfter = r.Applied, lastGood.ID
	case kept.synced.ID != "" && lastGood.ID == kept.syncedAfter:
		r.Applied, r.Reused = kept.synced, false
	}
	return r
}

// staleAfterOtherSync says that the status cannot be believed from the end of another revision's sync until the Application
// has been compared again, since the first comparison may be made from a cache that does not have what that sync has
// applied. Nothing in the status shows that the cache has caught up, so it is given some time too.
func staleAfterOtherSync(v *deploy.View, op operation) verdict.Verdict {
	const cachedFor = 5 * time.Second
	c := v.Custom
	if op.running() || op.current && !op.leftOver || c.Status.Get("sync.status").Text() != "Synced" || op.isDryRun() || op.appliedNothing() {
		return verdict.Verdict{}
	}
	finished := timeAt(op.state, "finishedAt")
	if left := finished.Add(cachedFor).Sub(v.Now); left > 0 || op.awaitsComparison(c) {
		stale := verdict.Pendingf(verdict.StaleStatus, "a sync of %s has just ended, and may have put it out of sync", op.version.Name)
		stale.Recheck = max(0, left)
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

// placeOf reads an Application's source or a git generator, which has its ref in this field.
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
