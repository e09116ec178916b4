package argocd

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/verdict"
)

// awaitsHydration tests for a request to the source hydrator. From Argo CD 3.5 a refresh leaves that annotation for good
// on an Application that has no hydrator.
func awaitsHydration(c *custom.Resource) (string, bool) {
	seen, requested := custom.Annotated("argocd.argoproj.io/hydrate")(c)
	return seen, requested && c.Root.Get("spec.sourceHydrator").Exists()
}

// notHydrated tests that the spec differs from the one that the hydrator last worked on, which makes it begin again.
func notHydrated(c *custom.Resource) (string, bool) {
	spec, last := c.Root.Get("spec.sourceHydrator"), c.Status.Get("sourceHydrator.currentOperation.sourceHydrator")
	return "the hydrator has not begun on its present spec", spec.Exists() && last.Exists() && !spec.SameAs(last, freeForm...)
}

// withSkippedHydration holds an Application whose dry source has changed with no new commit. Argo CD hydrates a commit
// only once, and for a second spec it reports the first one's result as a success. The baseline is the last successful
// hydration, as it was when its pair of commits was first seen.
func withSkippedHydration(in *check.Input, r change.Report) change.Report {
	c, first := in.Custom, &in.History.Baseline
	last := c.Status.Get("sourceHydrator.lastSuccessfulOperation")
	if !last.Key("drySHA").SameAs(first.Key("drySHA")) || !last.Key("hydratedSHA").SameAs(first.Key("hydratedSHA")) {
		*first = last
	}
	// A commit that is still to come gets a hydration of its own.
	dry := last.Key("drySHA").Text()
	if !c.Root.Get("spec.sourceHydrator").Exists() || in.NeedsRevision(&r) && !change.NewRevision(dry).Is(in.ExpectRevision) {
		return r
	}
	was, is := first.Get("sourceHydrator.drySource"), last.Get("sourceHydrator.drySource")
	changesManifests := func(key string) bool {
		return key != "repoURL" && key != "targetRevision" && !was.Key(key).SameAs(is.Key(key), freeForm...)
	}
	if !slices.ContainsFunc(append(was.Keys(), is.Keys()...), changesManifests) {
		return r
	}
	r.MayBlock = "its new drySource may not be live: " + change.NewRevision(dry).String() + " was hydrated before that came, and Argo CD does not hydrate a commit twice"
	if !in.ExpectsOnlyImages() { // an image shows for itself whether it is live
		r.Stuck = verdict.Pendingf(verdict.AwaitingSync, "%s", r.MayBlock).WithAdvice("push another commit; an empty one will do")
		r.Behind = r.Stuck
	}
	return r
}

// dryCommit returns the commit from which the source hydrator has made this one, or "".
func dryCommit(c *custom.Resource, hydrated string) string {
	if last := c.Status.Get("sourceHydrator.lastSuccessfulOperation"); last.Key("hydratedSHA").Text() == hydrated {
		return last.Key("drySHA").Text()
	}
	return ""
}

// withUnhydrated lets a hydrated commit stand for a later dry one that needs no hydration. From Argo CD 3.5 a commit that
// leaves the Application's paths alone is only noted in lastComparedDryRevision. So is one that is about to be
// hydrated, so the note counts only once it has stood for a while.
func withUnhydrated(in *check.Input, r change.Report, seen *comparisons) change.Report {
	const hydrationBeginsWithin = 30 * time.Second
	c := in.Custom
	dry := c.Status.Get("sourceHydrator.lastComparedDryRevision").Text()
	if !change.NewRevision(dry).Is(in.ExpectRevision) || r.Attempted.Revision.Is(in.ExpectRevision) || dryCommit(c, r.Attempted.ID) == "" ||
		c.Status.Get("sourceHydrator.currentOperation.phase").Text() != "Hydrated" {
		seen.unhydratedSince = time.Time{}
		return r
	}
	seen.unhydratedSince = cmp.Or(seen.unhydratedSince, in.Now)
	if r.Stuck.Recheck = hydrationBeginsWithin - in.Now.Sub(seen.unhydratedSince); r.Stuck.Recheck > 0 {
		r.WaitsFor = "the hydrator has seen " + change.NewRevision(dry).String() + ", and may yet hydrate it"
		return r
	}
	if r.Attempted.Revision = r.Attempted.Revision.Also(dry); r.Applied.ID == r.Attempted.ID {
		r.Applied.Revision = r.Attempted.Revision
	}
	return r
}
