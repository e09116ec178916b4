//go:build record

package record

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestArgoCD(t *testing.T) {
	record(t, map[string]func(scene){
		"argocd-arrives":       func(s scene) { s.application().arrives() },
		"argocd-crashes":       func(s scene) { s.application().crashes() },
		"argocd-fix":           func(s scene) { s.application().fixesACrash() },
		"argocd-undone":        func(s scene) { s.application().isUndone() },
		"argocd-child-arrives": func(s scene) { s.appOfApps().arrives() },
		"argocd-child-fix":     func(s scene) { s.appOfApps().fixesACrash() },
		"argocd-sibling-moves-on": func(s scene) {
			commit := s.Push(gitops.Folder("root", s.Application("app"), s.Application("other")),
				gitops.Folder("app", gitops.Web("1")), gitops.Folder("other", ConfigMap("other")))
			s.StartArgo(s.Application("root"))
			s.untilHealthy(commit)
			s.UntilSynced(s.App("other"), commit, "Healthy")
			commit = deployer{s, s.App("root"), func() {
				for _, folder := range []string{"root", "app", "other"} {
					s.Refresh(s.App(folder))
				}
			}, nil}.deploy("2", gitops.Folder("app", gitops.Gated("2")))
			s.UntilSynced(s.App("root"), commit, "Healthy")
			s.UntilSynced(s.App("other"), commit, "Healthy")
			s.UntilPod("2")
			later := s.Push(gitops.Files{"README": "only this has changed"})
			s.Mark("later", nil)
			s.Refresh(s.App("other"))
			s.UntilSynced(s.App("other"), later, "Healthy")
			s.Ungate("2")
			s.untilHealthy(commit)
		},
		"argocd-sync-fails": func(s scene) {
			d := s.application(Fields{"syncPolicy": Fields{"retry": Fields{"limit": 1}}})
			d.deploy("2", gitops.Folder("app", gitops.Web("2").With(Spec(Fields{"replicas": -1}))))
			s.Until(s.App("app"), "{.status.operationState.phase}", "Failed")
		},
	})
}

func (s scene) application(spec ...Fields) deployer {
	s.Push(gitops.Folder("app", gitops.Web("1")))
	s.StartArgo(s.Application("app", spec...))
	return deployer{s, s.App("app"), func() { s.Refresh(s.App("app")) }, s.untilHealthy}
}

// appOfApps has a child that is refreshed well after the root has synced each commit.
func (s scene) appOfApps() deployer {
	commit := s.Push(gitops.Folder("root", s.Application("app")), gitops.Folder("app", gitops.Web("1")))
	s.StartArgo(s.Application("root"))
	s.untilHealthy(commit)
	return deployer{s, s.App("root"), func() {
		s.Refresh(s.App("root"))
		s.UntilSynced(s.App("root"), s.Head(), "Healthy")
		time.Sleep(2 * pause)
		s.Refresh(s.App("app"))
	}, s.untilHealthy}
}

func (s scene) untilHealthy(commit string) { s.UntilSynced(s.App("app"), commit, "Healthy") }

func TestArgoRollouts(t *testing.T) {
	canary := func(tag string) []Fields { return []Fields{gitops.Canary(gitops.Web(tag))} }
	byReference := func(tag string) []Fields {
		rollout := gitops.Canary(gitops.Web(tag))
		delete(rollout["spec"].(Fields), "template")
		return []Fields{
			gitops.Web(tag).With(Spec(Fields{"replicas": 0})),
			rollout.With(Spec(Fields{"workloadRef": Fields{"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}})),
		}
	}
	record(t, map[string]func(scene){
		"rollout-promoted":     func(s scene) { s.pauseCanary(canary).promote() },
		"rollout-workload-ref": func(s scene) { s.pauseCanary(byReference).promote() },
		"rollout-aborted": func(s scene) {
			s.pauseCanary(canary).Mark("aborted", nil)
			s.Abort()
			s.UntilRollout("Degraded")
		},
		"rollout-analysis-fails": func(s scene) {
			metric := Fields{"name": "smoke", "provider": Fields{"job": Spec(Job("smoke", gitops.FailingScript)["spec"].(Fields))}}
			steps := []Fields{{"setWeight": 50}, {"analysis": Fields{"templates": []Fields{{"templateName": "smoke"}}}}}
			analysed := Spec(Fields{"strategy": Fields{"canary": Fields{"steps": steps}}})
			s.Apply(Object("argoproj.io/v1alpha1", "AnalysisTemplate", "smoke", Spec(Fields{"metrics": []Fields{metric}})), canary("1")[0].With(analysed))
			s.UntilRollout("Healthy")
			s.pushed("rollout/web", "", "2")
			s.Apply(canary("2")[0].With(analysed))
			s.UntilRollout("Degraded")
		},
	})
}

// pauseCanary rolls out version 1 of the objects, and takes version 2 as far as its pause.
func (s scene) pauseCanary(version func(tag string) []Fields) scene {
	s.Apply(version("1")...)
	s.UntilRollout("Healthy")
	s.pushed("rollout/web", "", "2")
	s.Apply(version("2")...)
	s.UntilRollout("Paused")
	time.Sleep(pause)
	return s
}

func (s scene) promote() {
	s.Mark("promoted", nil)
	s.Promote()
	s.UntilRollout("Healthy")
}
