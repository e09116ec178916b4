// Package argocd judges Argo CD's kinds. It is checked against argoproj.io/v1alpha1: the API types and the application
// controller at 37ee0097cf.
package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns Argo CD's kinds.
func Kinds() deploy.Kinds {
	has := custom.Has
	return deploy.Kinds{
		"argoproj.io Application": {
			// Sync and health are judged through State.Summary, not by this rule.
			Rule: custom.Rule{
				Judge:      func(*custom.Resource) verdict.Verdict { return verdict.Metf("it is in sync and healthy") },
				InProgress: custom.Any{syncing, lastSyncFailed, hasError, custom.Field("status.sourceHydrator.currentOperation.phase", "Hydrating")},
				Stale:      append(custom.Any{awaitsRefresh}, newSpecSigns()...),
			},
			Read: readApplication, Reports: deploy.Revisions, Verb: "synced", Listed: deploy.MustBeReady, Remains: remains,
		},
		"argoproj.io ApplicationSet": {
			Rule: custom.Rule{
				Current:    custom.Says(has("ResourcesUpToDate"), "it has made its Applications"),
				InProgress: custom.Any{has("ErrorOccurred"), has("RolloutProgressing"), has("InvalidRolloutConfig")},
				Stale:      custom.Any{awaitsGenerators},
			},
			Read: readApplicationSet, Reports: deploy.RelayedRevisions, Listed: deploy.MustBeReady,
		},
	}
}

func awaitsRefresh(c *custom.Resource) (string, bool) {
	return "it has been asked to refresh, and has not done so yet", c.Object.Annotation(refresh) != ""
}

// newSpecSigns returns the tests for a status that does not reflect the Application's current spec.
func newSpecSigns() custom.Any {
	return custom.Any{
		awaitsHydration, notHydrated, notCompared("source"), notCompared("sources"), notCompared("destination"), notCompared("ignoreDifferences"),
	}
}

// freeForm are the fields of a source in which false, 0 and an empty text or list differ from no value.
var freeForm = []string{"valuesObject", "commonAnnotations", "commonLabels"}

// notCompared tests that a part of the spec differs from status.sync.comparedTo. An Application has no
// status.observedGeneration, and its controller uses this same test to notice a new spec.
func notCompared(part string) custom.Test {
	return func(c *custom.Resource) (string, bool) {
		spec, compared := c.Root.Key("spec"), c.Status.Get("sync.comparedTo")
		want, have := spec.Key(part), compared.Key(part)
		same := want.SameAs(have, freeForm...)
		switch {
		case c.Conditions.Get("InvalidSpecError").Type != "": // the controller does not compare a spec that it refuses
			same = true
		case compared.Empty(), part == "source" && !spec.Key("sources").Empty(), strings.HasPrefix(part, "source") && spec.Key("sourceHydrator").Exists():
			same = true
		case part == "destination": // some releases add the server that a cluster's name stands for
			same = !slices.ContainsFunc([]string{"server", "name", "namespace"}, func(name string) bool {
				return (name == "namespace" || !want.Key(name).Empty()) && want.Key(name).Text() != have.Key(name).Text()
			})
		case part == "ignoreDifferences" && have.Empty(): // older releases do not record it
			same = true
		}
		return fmt.Sprintf("Argo CD has yet to look at its new %s", part), !same
	}
}

// subset checks that a source has all the fields of another source. Extra fields are allowed.
type subset struct {
	// ofTemplate says that anything matches a key or a text with {{ in it.
	ofTemplate bool
	// exact says that the comparison is inside a free-form field.
	exact bool
}

func (s subset) matchesAnything(text string) bool {
	return s.ofTemplate && strings.Contains(text, "{{")
}

// firstLacking returns the path of a value in want that have does not have.
func (s subset) firstLacking(path string, want, have object.Value) (lacks string) {
	keys, items, others := want.Keys(), want.List(), have.List()
	switch {
	case len(keys) > 0:
		for _, key := range keys {
			if inner := (subset{s.ofTemplate, s.exact || slices.Contains(freeForm, key)}); !s.matchesAnything(key) {
				lacks = cmp.Or(lacks, inner.firstLacking(path+"."+key, want.Key(key), have.Key(key)))
			}
		}
	case len(items) > 0 && len(items) == len(others):
		for i, item := range items {
			lacks = cmp.Or(lacks, s.firstLacking(fmt.Sprintf("%s[%d]", path, i), item, others[i]))
		}
	case !want.Exists() || want.String() == "{}" && want.Text() == "" || s.matchesAnything(want.Text()):
	case !want.SameAs(have) || s.exact && !want.SameJSON(have):
		return path
	}
	return lacks
}
