package replay

import (
	"testing"
	"time"
)

// These are the waits that end in another way through Argo CD's API, where an object that a script lacks may be hidden.

const throughAPI = " --argocd"

func (s argoScript) addSet(generator, status string) {
	s.Create(`{kind: ApplicationSet, metadata: {name: set}, status: {conditions: [{type: ResourcesUpToDate, status: "True"}], ` + status + `},
		spec: {generators: [{` + generator + `}], template: {spec: {` + argoSpec + `}}}}`)
}

func TestParentThatIsNotShownIsAGap(t *testing.T) {
	s := newArgoScript(`labels: {app.kubernetes.io/instance: hidden}`)
	s.syncs("app", "2")
	requires(t, s.Script, application+yours+throughAPI, passes(0, "Forbidden").saying("application/hidden"))
	requires(t, s.Script, application+yours+throughAPI+" --strict --exclude=application/hidden", passes(0))
}

func TestGeneratedApplicationThatIsNotShownIsAGap(t *testing.T) {
	s := newArgoScript(ownedByASet)
	s.addSet("list: {}", "resources: [{name: app}, {name: hidden}]")
	s.syncs("app", "2")
	requires(t, s.Script, "applicationset/set"+yours+throughAPI, passes(0, "Forbidden").saying("application/hidden"))
}

func TestGeneratorsThatCannotBeAskedAreAGapUnlessTheChangeIsNamed(t *testing.T) {
	for _, target := range []string{"applicationset/set", application} {
		for expects, want := range map[string]ending{yours: passes(time.Second), "": passes(time.Second, "EmptyExpectation")} {
			s := newArgoScript(ownedByASet).answers(nil)
			s.addSet(`git: {repoURL: "https://git.example.com/shop", revision: main}`, "resources: [{name: app}]")
			requires(t, s.Script, target+expects+throughAPI, want)
			requiresRequests(t, s.Script, "Application/app")
		}
	}
}

func TestListOfFoldersIsNoGapForAnApplication(t *testing.T) {
	s := newArgoScript(ownedByASet).answers(nil)
	s.addSet(`git: {repoURL: "https://git.example.com/shop", revision: main, directories: [{path: "*"}]}`, "resources: [{name: app}]")
	requires(t, s.Script, application+throughAPI+" --strict", passes(time.Second))
}

func TestEmptySelectionMayBeAHiddenOne(t *testing.T) {
	s := newArgoScript(withNoParent)
	requires(t, s.Script, "applications -l team=shop --for=delete"+throughAPI, passes(0, "Forbidden"))
}

func TestObjectOutsideTheTreeIsAGap(t *testing.T) {
	s := newArgoScript(withNoParent)
	s.Create(`{kind: Kustomization, metadata: {name: flux, generation: 1}, spec: {sourceRef: {kind: GitRepository, name: elsewhere}},
		status: {observedGeneration: 1, conditions: [{type: Ready, status: "True", observedGeneration: 1}],
		inventory: {entries: [{id: shop_api_apps_Deployment, v: v1}]}}}`)
	s.lists("app", webResource, "group: kustomize.toolkit.fluxcd.io, version: v1, kind: Kustomization, name: flux")
	s.syncs("app", "2")
	requires(t, s.Script, application+yours+throughAPI, passes(0, "OutsideTree", "OutsideTree").saying("deployment/api"))
}

func TestMissingResourceOfAnApplicationIsWaitedFor(t *testing.T) {
	s := newArgoScript(withNoParent)
	s.lists("app", webResource, "group: apps, kind: Deployment, name: absent")
	s.syncs("app", "2")
	requires(t, s.Script, application+yours+throughAPI, timesOut("NotFound", "deployment/absent"))
}
