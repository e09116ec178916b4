package argocd

import (
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
)

// These annotations ask a controller to refresh. The controller removes each annotation when it has done so.
const (
	refresh    = "argocd.argoproj.io/refresh"
	hydrate    = "argocd.argoproj.io/hydrate"
	refreshSet = "argocd.argoproj.io/application-set-refresh"
)

// applicationPoller requests a refresh in the same way as `argocd app get --refresh`.
func applicationPoller(c *custom.Resource) *deploy.Poller {
	_, isRefreshing := awaitsRefresh(c)
	_, isHydrating := awaitsHydration(c)
	p := &deploy.Poller{Kind: c.Kind, Object: c.Object, Annotations: map[string]string{refresh: "normal"}, IsOpen: isRefreshing || isHydrating}
	if c.Root.Get("spec.sourceHydrator").Exists() {
		p.Annotations[hydrate] = "normal"
		p.IsOpen = p.IsOpen || c.Status.Get("sourceHydrator.currentOperation.phase").Text() == "Hydrating"
	}
	return p
}

// setPoller is nil for an ApplicationSet whose generators read nothing outside the cluster.
func setPoller(c *custom.Resource) *deploy.Poller {
	polls := func(g generator) bool {
		return slices.Contains([]string{"git", "pullRequest", "scmProvider", "plugin"}, g.kind)
	}
	generators := generatorsIn(c.Root.Get("spec.generators"))
	if !slices.ContainsFunc(generators, polls) {
		return nil
	}
	_, isOpen := awaitsGenerators(c)
	readsContents := slices.ContainsFunc(generators, func(g generator) bool { return polls(g) && g.Key("directories").Empty() })
	return &deploy.Poller{
		Kind: c.Kind, Object: c.Object, Annotations: map[string]string{refreshSet: "true"}, IsOpen: isOpen, ListsFolders: !readsContents,
	}
}

// newest returns what the last comparison has found. With several sources it prefers a source that follows a branch.
// With several branches it prefers a branch that has moved since the last sync.
func newest(c *custom.Resource, sources []deploy.Source, hasNewSpec bool) (n deploy.Newest) {
	specs, compared := sourceSpecs(c), revisionsOf(c.Status.Key("sync"))
	chosen := 0
	for i, source := range sources {
		if source.Follows == "" || !specs[i].Key("chart").Empty() {
			continue
		}
		hasMoved := i < len(compared) && !source.Taken.Is(change.ExpectedRevision{Text: compared[i]})
		if hasMoved || !n.CarriesChanges {
			chosen = i
		}
		n.CarriesChanges = true
	}
	if hasNewSpec {
		return n
	}
	if status := c.Status.Key("sourceHydrator"); c.Root.Get("spec.sourceHydrator").Exists() {
		// Before 3.5, a comparison can remove the request before the hydrator has seen it.
		if n.Revision = change.NewRevision(status.Key("lastComparedDryRevision").Text()); n.Revision.Text == "" {
			n.Revision, n.LookedAt = change.NewRevision(status.Get("currentOperation.drySHA").Text()), timeAt(status, "currentOperation.startedAt")
		}
		return n
	}
	// When a source cannot be fetched or rendered, the status has only the name of its branch.
	if len(compared) == len(specs) && len(compared) > 0 && change.IsFixed(compared[chosen]) {
		n.Revision = change.NewRevision(compared[chosen])
	}
	return n
}
