package argocd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

type application struct{}

func (application) Report(in *check.Input) change.Report {
	c := in.Custom
	sync, state, history := c.Status.Key("sync"), c.Status.Key("operationState"), c.Status.Key("history").List()
	var dry string
	if hydrated := c.Status.Get("sourceHydrator.lastSuccessfulOperation"); hydrated.Key("hydratedSHA").Text() == sync.Key("revision").Text() {
		dry = hydrated.Key("drySHA").Text()
	}
	r := change.Report{Sources: sources(c), Attempted: versionOf(sync, sync.Key("comparedTo"), dry)}
	synced := versionOf(state.Key("syncResult"), state.Key("syncResult"))
	last := len(history) - 1 // the history has the oldest first
	switch {
	case sync.Key("status").Text() == "Synced":
		r.Applied = r.Attempted
	case state.Key("phase").Text() == "Succeeded":
		r.Applied = synced
	case last >= 0:
		r.Applied = versionOf(history[last], history[last])
	}
	// Argo CD syncs only when manifests differ, so versions with the same last sync have the same manifests. A running
	// sync of another revision than the expected one may be ahead of the rest of the status.
	running := slices.Contains([]string{"Running", "Terminating"}, state.Key("phase").Text()) || c.Root.Key("operation").Exists()
	if !running || synced.Revision.Is(in.ExpectRevision) {
		r.Applied.Manifests = "those of " + synced.ID
	}
	r.Reused = slices.ContainsFunc(history[:max(0, last)], func(entry object.Value) bool {
		return versionOf(entry, entry).ID == r.Applied.ID
	})
	seen, failed := lastSyncFailed(c)
	if slices.Contains([]string{"Failed", "Error"}, state.Key("phase").Text()) {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.LastSyncFailed, "%s", seen))
		// The branch can move on while the expected revision's hooks are still running.
		if synced.Revision.Is(in.ExpectRevision) && !r.Attempted.Revision.Is(in.ExpectRevision) {
			r.Attempted, failed = synced, true
		}
	}
	// The phase stays Running while the controller retries, so Failed means that it has given up.
	if failed && !c.Root.Key("operation").Exists() {
		r.Failure = verdict.Failedf(verdict.Fault("SyncFailed"), "%s", seen)
	} else if cond := applicationErrorCondition(c); cond.Type != "" {
		r.Failure = verdict.Pendingf(verdict.Fault(cond.Type), "%s", verdict.Cut(cond.Message, 1000))
	}
	return r
}

// sources returns where the spec says that the manifests come from.
func sources(c *custom.Resource) (list []change.Source) {
	specs, revisions := c.Root.Get("spec.sources").List(), c.Status.Get("sync.revisions").List()
	if only := c.Root.Get("spec.source"); len(specs) == 0 && only.Exists() {
		specs = append(specs, only)
	}
	for i, spec := range specs {
		ref := cmp.Or(strings.TrimPrefix(spec.Key("targetRevision").Text(), "refs/heads/"), "HEAD")
		repository := change.RepositoryOf(spec.Key("repoURL").Text() + "/" + spec.Key("chart").Text())
		source := change.Source{Place: change.Place{Repository: repository, Ref: ref}}
		if i < len(revisions) {
			source.Revision = change.NewRevision(revisions[i].Text(), ref)
		}
		list = append(list, source)
	}
	return list
}

func (application) Manages(in *check.Input) custom.Management {
	c := in.Custom
	destination := c.Root.Get("spec.destination")
	server := strings.TrimSuffix(strings.TrimSuffix(destination.Key("server").Text(), "/"), ":443")
	if destination.Key("name").Text() != "in-cluster" && strings.TrimSuffix(server, ".cluster.local") != "https://kubernetes.default.svc" {
		return custom.Management{OtherCluster: true}
	}
	var m custom.Management
	// During a sync, a resource that is Synced may still be mended by a later wave.
	syncing := c.Status.Get("sync.status").Text() != "Synced"
	if syncing && c.Status.Get("operationState.phase").Text() == "Running" {
		m.Since = object.Timestamp(c.Status.Get("operationState.startedAt").Text()).Time()
	}
	for _, entry := range c.Status.Key("resources").List() {
		if entry.Key("hook").True() || entry.Key("requiresPruning").True() {
			continue
		}
		apiVersion := strings.TrimPrefix(entry.Key("group").Text()+"/"+cmp.Or(entry.Key("version").Text(), "v1"), "/")
		m.Listed = append(m.Listed, custom.Managed{
			Kind:    kinds.Ref{APIVersion: apiVersion, Kind: entry.Key("kind").Text()},
			Key:     object.Key{Namespace: entry.Key("namespace").Text(), Name: entry.Key("name").Text()},
			Pending: syncing, Outdated: entry.Key("status").Text() == "OutOfSync",
		})
	}
	return m
}
