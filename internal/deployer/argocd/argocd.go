// Package argocd judges Argo CD's kinds. It is checked against argoproj.io/v1alpha1: the API types and the application
// controller at 37ee0097cf.
package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns Argo CD's kinds.
func Kinds() check.Kinds {
	has, field, annotated := custom.Has, custom.Field, custom.Annotated
	return check.Kinds{
		"argoproj.io Application": check.GitOpsKind(custom.Rule{
			Ready: custom.Tests{field("status.health.status", "Healthy"), field("status.sync.status", "Synced")},
			Unless: custom.Tests{
				field("operation"), field("status.operationState.phase", "Running", "Terminating"), lastSyncFailed, applicationError,
			},
			Stale: custom.Tests{
				annotated("argocd.argoproj.io/refresh"), awaitsHydration,
				notCompared("source"), notCompared("sources"), notCompared("destination"), notCompared("ignoreDifferences"),
			},
		}, application{}),
		"argoproj.io ApplicationSet": check.CustomKind(custom.Rule{
			Ready:   custom.Tests{has("ResourcesUpToDate")},
			Unless:  custom.Tests{has("ErrorOccurred"), has("RolloutProgressing"), has("InvalidRolloutConfig")},
			Manages: custom.Nothing,
		}),
		"argoproj.io AppProject": check.CustomKind(custom.Static()),
	}
}

// awaitsHydration tests for a request to the source hydrator. From Argo CD 3.5 a refresh leaves that annotation for good
// on an Application that has no hydrator.
func awaitsHydration(c *custom.Resource) (string, bool) {
	seen, requested := custom.Annotated("argocd.argoproj.io/hydrate")(c)
	return seen, requested && c.Root.Get("spec.sourceHydrator").Exists()
}

// notCompared tests that a part of the spec differs from the one that the status was compared to. An Application has
// no observedGeneration, and this is how its controller tells that it has to look again.
func notCompared(part string) custom.Test {
	return func(c *custom.Resource) (string, bool) {
		spec, compared := c.Root.Key("spec"), c.Status.Get("sync.comparedTo")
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

// versionOf also goes by the tags and chart versions that the sources ask for, which resolve to it.
func versionOf(at, compared object.Value, more ...string) change.Version {
	resolved := revisionsOf(at)
	if len(resolved) == 0 {
		return change.Version{}
	}
	for _, source := range append(compared.Key("sources").List(), compared.Key("source")) {
		more = append(more, source.Key("targetRevision").Text())
	}
	revision := change.NewRevision(slices.Concat(resolved, more)...)
	revision.Text = strings.Join(resolved, ", ")
	return change.VersionOf(revision)
}

// lastSyncFailed tests that the last sync failed, and was of the revision and the source that the status is about.
// operationState stays as it is until the next sync, however old it is.
func lastSyncFailed(c *custom.Resource) (string, bool) {
	state := c.Status.Key("operationState")
	_, failed := custom.Field("status.operationState.phase", "Failed", "Error")(c)
	return fmt.Sprintf("its last sync has the phase %s: %s", state.Key("phase").Text(), verdict.Cut(state.Key("message").Text(), 1000)), failed && lastSyncIsCurrent(c)
}

func lastSyncIsCurrent(c *custom.Resource) bool {
	state, sync := c.Status.Key("operationState"), c.Status.Key("sync")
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
func applicationError(c *custom.Resource) (string, bool) {
	cond := applicationErrorCondition(c)
	return fmt.Sprintf("it has %s: %s", cond.Type, verdict.Cut(cond.Message, 1000)), cond.Type != ""
}

func applicationErrorCondition(c *custom.Resource) object.Condition {
	return cmp.Or(c.Conditions.Get("InvalidSpecError"), c.Conditions.Get("ComparisonError"))
}
