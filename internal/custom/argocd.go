package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Argo CD, checked against argoproj.io/v1alpha1: the API types and the application controller at 37ee0097cf.
func argoCDRules() table {
	return table{
		"argoproj.io Application": {
			ready:  tests{field("status.health.status", "Healthy"), field("status.sync.status", "Synced")},
			unless: tests{field("operation"), field("status.operationState.phase", "Running", "Terminating"), lastSyncFailed, applicationError},
			stale: tests{
				annotated("argocd.argoproj.io/refresh"), annotated("argocd.argoproj.io/hydrate"),
				notCompared("source"), notCompared("sources"), notCompared("destination"), notCompared("ignoreDifferences"),
			},
			delivery: applicationDelivery, manages: applicationManages,
		},
		"argoproj.io ApplicationSet": {
			ready: tests{has("ResourcesUpToDate")}, unless: tests{has("ErrorOccurred"), has("RolloutProgressing"), has("InvalidRolloutConfig")}, manages: nothing,
		},
		"argoproj.io AppProject": static(),
	}
}

// notCompared tests that a part of the spec differs from the one that the status was compared to. An Application has
// no observedGeneration, and this is how its controller tells that it has to look again.
func notCompared(part string) test {
	return func(c *Resource) (string, bool) {
		spec, compared := c.root.Key("spec"), c.status.Get("sync.comparedTo")
		want, have := spec.Key(part), compared.Key(part)
		same := want.SameAs(have)
		switch {
		case compared.Empty(), part == "source" && !spec.Key("sources").Empty(), strings.HasPrefix(part, "source") && spec.Key("sourceHydrator").Exists():
			same = true
		case part == "destination": // some releases add the server that a cluster's name stands for
			same = !slices.ContainsFunc([]string{"server", "name", "namespace"}, func(name string) bool {
				return (name == "namespace" || !want.Key(name).Empty()) && want.Key(name).Text() != have.Key(name).Text()
			})
		case part == "ignoreDifferences" && have.Empty(): // older releases do not record it
			same = true
		}
		return fmt.Sprintf("spec.%s differs from status.sync.comparedTo.%[1]s, so its status is of an earlier spec", part), !same
	}
}

// revisionsOf reads the revision of a comparison, a sync or an entry of the history. With several sources it has several.
func revisionsOf(at object.Value) []string {
	texts := []string{at.Key("revision").Text()}
	for _, each := range at.Key("revisions").List() {
		texts = append(texts, each.Text())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// applicationRevision also goes by the tags and chart versions that the sources ask for, which resolve to it.
func applicationRevision(at, compared object.Value, more ...string) change.Revision {
	resolved := revisionsOf(at)
	if len(resolved) == 0 {
		return change.Revision{}
	}
	for _, source := range append(compared.Key("sources").List(), compared.Key("source")) {
		more = append(more, source.Key("targetRevision").Text())
	}
	revision := change.NewRevision(slices.Concat(resolved, more)...)
	revision.Text = strings.Join(resolved, ", ")
	return revision
}

// lastSyncFailed tests that the last sync failed, and was of the revision and the source that the status is about.
// operationState stays as it is until the next sync, however old it is.
func lastSyncFailed(c *Resource) (string, bool) {
	state := c.status.Key("operationState")
	_, failed := field("status.operationState.phase", "Failed", "Error")(c)
	return fmt.Sprintf("its last sync has the phase %s: %s", state.Key("phase").Text(), verdict.Cut(state.Key("message").Text(), 1000)), failed && c.lastSyncIsCurrent()
}

func (c *Resource) lastSyncIsCurrent() bool {
	state, sync := c.status.Key("operationState"), c.status.Key("sync")
	synced, compared := revisionsOf(state.Key("syncResult")), revisionsOf(sync)
	if len(synced) == 0 {
		synced = revisionsOf(state.Get("operation.sync"))
	}
	for _, part := range []string{"source", "sources"} {
		if was, is := state.Key("syncResult").Key(part), sync.Key("comparedTo").Key(part); !was.Empty() && !is.Empty() && !was.SameAs(is) {
			return false
		}
	}
	return len(synced) == 0 || len(compared) == 0 || slices.Equal(synced, compared)
}

// applicationError tests for a condition that says that the spec or the source cannot be used. An Application's
// conditions have no status: they hold while they are there.
func applicationError(c *Resource) (string, bool) {
	cond := c.applicationErrorCondition()
	return fmt.Sprintf("it has %s: %s", cond.Type, verdict.Cut(cond.Message, 1000)), cond.Type != ""
}

func (c *Resource) applicationErrorCondition() object.Condition {
	return cmp.Or(c.conditions.Get("InvalidSpecError"), c.conditions.Get("ComparisonError"))
}

func applicationDelivery(c *Resource) Delivery {
	sync, state := c.status.Key("sync"), c.status.Key("operationState")
	var dry string
	if hydrated := c.status.Get("sourceHydrator.lastSuccessfulOperation"); hydrated.Key("hydratedSHA").Text() == sync.Key("revision").Text() {
		dry = hydrated.Key("drySHA").Text()
	}
	d := Delivery{Attempted: applicationRevision(sync, sync.Key("comparedTo"), dry)}
	for _, entry := range c.status.Key("history").List() { // oldest first
		d.Earlier = append(d.Earlier, applicationRevision(entry, entry))
	}
	switch phase := state.Key("phase").Text(); {
	case sync.Key("status").Text() == "Synced":
		d.Applied = d.Attempted
	case phase == "Succeeded":
		d.Applied = applicationRevision(state.Key("syncResult"), state.Key("syncResult"))
	case len(d.Earlier) > 0:
		d.Applied = d.Earlier[len(d.Earlier)-1]
	}
	d.Earlier = d.Earlier[:max(0, len(d.Earlier)-1)]
	// The phase stays Running while the controller retries, so Failed means that it has given up.
	if seen, failed := lastSyncFailed(c); failed && !c.root.Key("operation").Exists() {
		d.Failure = verdict.Failedf(verdict.Fault("SyncFailed"), "%s", seen)
	} else if cond := c.applicationErrorCondition(); cond.Type != "" {
		d.Failure = verdict.Pendingf(verdict.Fault(cond.Type), "%s", verdict.Cut(cond.Message, 1000))
	}
	return d
}

func applicationManages(c *Resource) Management {
	destination := c.root.Get("spec.destination")
	server := strings.TrimSuffix(strings.TrimSuffix(destination.Key("server").Text(), "/"), ":443")
	if destination.Key("name").Text() != "in-cluster" && strings.TrimSuffix(server, ".cluster.local") != "https://kubernetes.default.svc" {
		return Management{Note: otherCluster}
	}
	var m Management
	// During a sync, a resource that is Synced may still be mended by a later wave.
	syncing := c.status.Get("sync.status").Text() != "Synced"
	if syncing && c.status.Get("operationState.phase").Text() == "Running" {
		m.Since = object.Timestamp(c.status.Get("operationState.startedAt").Text()).Time()
	}
	for _, entry := range c.status.Key("resources").List() {
		if entry.Key("hook").True() || entry.Key("requiresPruning").True() {
			continue
		}
		apiVersion := strings.TrimPrefix(entry.Key("group").Text()+"/"+cmp.Or(entry.Key("version").Text(), "v1"), "/")
		m.Listed = append(m.Listed, Managed{
			Kind:    kinds.Ref{APIVersion: apiVersion, Kind: entry.Key("kind").Text()},
			Key:     object.Key{Namespace: entry.Key("namespace").Text(), Name: entry.Key("name").Text()},
			Pending: syncing, Outdated: entry.Key("status").Text() == "OutOfSync",
		})
	}
	return m
}
