package argocd

import (
	"cmp"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
)

// awaitsHydration tests for a request to the source hydrator. From Argo CD 3.5 a refresh leaves that annotation for good
// on an Application that has no hydrator.
func awaitsHydration(c *custom.Resource) (string, bool) {
	seen, requested := custom.Annotated("argocd.argoproj.io/hydrate")(c)
	return seen, requested && c.Root.Get("spec.sourceHydrator").Exists()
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
		r.WaitsFor = "the hydrator has seen " + dry + ", and may yet hydrate it"
		return r
	}
	if r.Attempted.Revision = r.Attempted.Revision.Also(dry); r.Applied.ID == r.Attempted.ID {
		r.Applied.Revision = r.Attempted.Revision
	}
	return r
}
