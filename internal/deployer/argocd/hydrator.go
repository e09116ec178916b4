package argocd

import (
	"fmt"
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// awaitsHydration tests for a request to the source hydrator. From Argo CD 3.5, a refresh leaves the hydrate annotation
// permanently on an Application that has no hydrator, so the annotation is ignored there.
func awaitsHydration(c *custom.Resource) (string, bool) {
	seen, requested := custom.Annotated(hydrate)(c)
	return seen, requested && c.Root.Get("spec.sourceHydrator").Exists()
}

// notHydrated tests that spec.sourceHydrator differs from the spec of the last hydration, so the hydrator will run
// again.
func notHydrated(c *custom.Resource) (string, bool) {
	spec, last := c.Root.Get("spec.sourceHydrator"), c.Status.Get("sourceHydrator.currentOperation.sourceHydrator")
	return "the hydrator has not begun on its present spec", spec.Exists() && last.Exists() && !spec.SameAs(last, freeForm...)
}

// dryCommit returns the dry commit from which the source hydrator made a hydrated commit, or "". If the hydrator pushes
// to hydrateTo and that branch is merged or squashed, nothing ties the new commit to the dry commit, so a wait for the
// dry commit times out. A fast-forward keeps the hash, and works.
func dryCommit(c *custom.Resource, hydrated string) string {
	if last := c.Status.Get("sourceHydrator.lastSuccessfulOperation"); last.Key("hydratedSHA").Text() == hydrated {
		return last.Key("drySHA").Text()
	}
	return ""
}

// dryCommits returns the dry commits that the hydrator has last seen, last worked on and last hydrated.
func dryCommits(c *custom.Resource) []string {
	status := c.Status.Key("sourceHydrator")
	return []string{
		status.Key("lastComparedDryRevision").Text(), status.Get("currentOperation.drySHA").Text(), status.Get("lastSuccessfulOperation.drySHA").Text(),
	}
}

// withHydration adds holds for the two cases in which the hydrator skips a change. first is kept between judgements.
func withHydration(c *custom.Resource, s deploy.State, first *object.Value) deploy.State {
	if !c.Root.Get("spec.sourceHydrator").Exists() {
		return s
	}
	status := c.Status.Key("sourceHydrator")
	last := status.Key("lastSuccessfulOperation")
	hydrated := change.NewRevision(last.Key("drySHA").Text())

	// From Argo CD 3.5, a commit that does not touch the Application's paths is recorded but not hydrated. A commit
	// that is about to be hydrated looks the same, so a wait for a skipped commit times out.
	seen := status.Key("lastComparedDryRevision").Text()
	if seen != "" && seen != hydrated.Text && status.Get("currentOperation.phase").Text() == "Hydrated" {
		s.Holds = append(s.Holds, deploy.Hold{Blocks: deploy.Fetching, Message: fmt.Sprintf(
			"the hydrator has seen %s and has not hydrated it; nothing shows whether it is about to or has no need to", change.NewRevision(seen))})
	}

	// Argo CD hydrates a commit only once. If drySource changes afterwards, Argo CD reports the earlier result as a
	// success for the new drySource. This shows only if kubewait saw the earlier result, so a skip before the first
	// read goes unnoticed and the wait passes. Applications that are hydrated together can look skipped although they
	// are live.
	if !last.Key("drySHA").SameAs(first.Key("drySHA")) || !last.Key("hydratedSHA").SameAs(first.Key("hydratedSHA")) {
		*first = last
	}
	was, is := first.Get("sourceHydrator.drySource"), last.Get("sourceHydrator.drySource")
	changesManifests := func(key string) bool {
		return key != "repoURL" && key != "targetRevision" && !was.Key(key).SameAs(is.Key(key), freeForm...)
	}
	if slices.ContainsFunc(append(was.Keys(), is.Keys()...), changesManifests) {
		text := "its new drySource may not be live: " + hydrated.String() + " was hydrated before drySource changed, and Argo CD does not hydrate a commit twice"
		s.Holds = append(s.Holds, deploy.Stuck(verdict.AwaitingSync, deploy.Applying|deploy.Passing, text, "push another commit; an empty one will do"))
	}
	return s
}
