//go:build record

package record

import (
	"testing"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestFlux(t *testing.T) {
	waits := Fields{"wait": true}
	afterRoot := Fields{"dependsOn": []Fields{{"name": "root"}}}
	record(t, map[string]func(scene){
		"flux-arrives":      func(s scene) { s.kustomization().arrives() },
		"flux-crashes":      func(s scene) { s.kustomization().crashes() },
		"flux-fix":          func(s scene) { s.kustomization().fixesACrash() },
		"flux-undone":       func(s scene) { s.kustomization().isUndone() },
		"flux-wait-arrives": func(s scene) { s.kustomization(waits).arrives() },
		"flux-wait-crashes": func(s scene) { s.kustomization(waits).crashes() },
		// The fix has to wait until the health check of the crashing commit has timed out.
		"flux-wait-fix":       func(s scene) { s.kustomization(waits).fixesACrash() },
		"flux-child-arrives":  func(s scene) { s.rootAndChild(afterRoot).arrives() },
		"flux-child-fix":      func(s scene) { s.rootAndChild(afterRoot).fixesACrash() },
		"flux-child-wait-fix": func(s scene) { s.rootAndChild(waits).fixesACrash() },
		"flux-does-not-build": func(s scene) {
			s.kustomization().deploy("2", doesNotBuild)
			s.Until("events", `{.items[?(@.reason=="BuildFailed")].reason}`, "BuildFailed BuildFailed") // It has been retried.
		},
		"flux-source": func(s scene) {
			s.Push()
			s.StartFlux()
			commit := s.Push(gitops.Folder("app", gitops.Web("2")))
			s.pushed("gitrepository/repo", commit, "2")
			s.Mark("fetched", nil)
			s.Fetch()
			s.Until("gitrepository/repo", "{.status.artifact.revision}", commit)
		},
	})
}

func (s scene) flux(target string) deployer {
	return deployer{s, target, s.Fetch, func(commit string) {
		s.Until("kustomization/app", "{.status.lastAppliedRevision}", commit)
		s.Kubectl("rollout status deploy/web --timeout=3m")
	}}
}

func (s scene) kustomization(spec ...Fields) deployer {
	commit := s.Push(gitops.Folder("app", gitops.Web("1")))
	s.StartFlux(s.Kustomization("app", spec...))
	d := s.flux("kustomization/app")
	d.settled(commit)
	return d
}

// rootAndChild is the layout of `flux bootstrap`, with these fields in the child's spec.
func (s scene) rootAndChild(spec Fields) deployer {
	commit := s.Push(gitops.Folder("root", s.Kustomization("app", spec)), gitops.Folder("app", gitops.Web("1")))
	s.StartFlux(s.Kustomization("root"))
	d := s.flux("kustomization/root")
	d.settled(commit)
	return d
}
