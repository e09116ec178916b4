//go:build record

package record

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

const hookType = "argocd.argoproj.io/hook"

// TestArgoPath has what can hold up a commit in an Application, an app of apps or an ApplicationSet.
func TestArgoPath(t *testing.T) {
	record(t, map[string]func(scene){
		"argocd-does-not-render": func(s scene) {
			s.application().deploy("2", doesNotBuild)
			s.untilNotRendered()
		},
		"argocd-child-does-not-render": func(s scene) {
			s.appOfApps().deploy("2", doesNotBuild)
			s.untilNotRendered()
		},
		"argocd-renders-again": func(s scene) {
			d := s.application()
			s.Push(doesNotBuild)
			d.look()
			s.untilNotRendered()
			s.Remove("app/kustomization.yaml")
			d.look = func() {
				time.Sleep(pause) // which makes it longer than a replay's error-grace
				s.Refresh(s.App("app"))
			}
			d.arrives()
		},
		"argocd-is-refreshed-often": func(s scene) {
			d := s.appOfApps()
			d.deploy("missing", gitops.Folder("app", gitops.Web("missing")))
			for range 20 {
				time.Sleep(time.Second)
				s.Refresh(s.App("root"))
			}
		},
		"argocd-branch-is-gone": func(s scene) {
			d := s.application()
			s.Patch(s.App("app"), Spec(Fields{"source": Fields{"targetRevision": "gone"}}))
			d.deploy("2", gitops.Folder("app", gitops.Web("2")))
			s.untilNotRendered()
		},
		"argocd-sync-is-retried": func(s scene) {
			s.application().deploy("2", gitops.Folder("app", gitops.Web("2").With(Spec(Fields{"replicas": -1}))))
			s.untilSync("{.status.operationState.retryCount}", "2")
		},
		"argocd-hook-fails": func(s scene) {
			hook := gitops.FailingHook(hookType, "PreSync").With(gitops.Annotated("argocd.argoproj.io/hook-delete-policy", "HookFailed"))
			s.application().deploy("2", gitops.Folder("app", gitops.Web("2"), hook))
			s.untilSync("{.status.operationState.retryCount}", "1")
		},
		"argocd-retry-deletes-its-hook": func(s scene) {
			d := s.application(Fields{"syncPolicy": Fields{"retry": Fields{"limit": 1, "backoff": Fields{"duration": "2s"}}}})
			d.deploy("2", gitops.Folder("app", gitops.Web("2"), gitops.FailingHook(hookType, "PreSync")))
			s.untilSync("{.status.operationState.retryCount}", "1")
			s.Kubectl("wait --for=delete job/migrate")
			d.look() // its status is stale for a moment, and lists nothing
			s.untilSync("{.status.operationState.phase}", "Failed")
		},
		"argocd-hook-image-is-missing": func(s scene) {
			hook := gitops.FailingHook(hookType, "PreSync").With(PodSpec(Fields{"containers": []Fields{Unprobed("true", Fields{"image": "missing:1"})}}))
			s.application().deploy("2", gitops.Folder("app", gitops.Web("2"), hook))
			s.Until("pods -l app=migrate", "{.items[*].status.containerStatuses[0].state.waiting.reason}", "Image")
		},
		"argocd-hook-has-failed-before": func(s scene) {
			d := s.application(Fields{"syncPolicy": Fields{"retry": Fields{"limit": 0}}})
			s.Push(gitops.Folder("app", gitops.Web("2"), gitops.FailingHook(hookType, "PostSync")))
			d.look()
			s.untilSync("{.status.operationState.phase}", "Failed")
			d.settled(d.deploy("2", gitops.Files{"README": "only this has changed"}))
		},
		"argocd-hook-is-reverted": func(s scene) {
			d := s.application(Fields{"syncPolicy": Fields{"retry": Fields{"limit": 0}}})
			s.Push(gitops.Folder("app", gitops.Web("2"), gitops.FailingHook(hookType, "PreSync")))
			d.look()
			s.untilSync("{.status.operationState.phase}", "Failed")
			revert := s.Revert()
			s.pushed(d.target, revert, "1")
			d.look()
			d.settled(revert)
		},
		"argocd-has-no-auto-sync": func(s scene) {
			d := s.application()
			s.Patch(s.App("app"), Spec(Fields{"syncPolicy": nil}))
			d.deploy("2", gitops.Folder("app", gitops.Web("2")))
			s.untilSync("{.status.sync.status}", "OutOfSync")
		},
		"argocd-waits-behind-a-sync": func(s scene) {
			d := s.application()
			first := gitops.Annotated("argocd.argoproj.io/sync-wave", "-1")
			s.Push(gitops.Folder("app", gitops.Web("2"), gitops.Named("db", Crash).With(first)))
			d.look()
			s.untilSync("{.status.operationState.message}", "waiting for healthy state")
			d.deploy("2", gitops.Folder("app", gitops.Web("2"), gitops.Named("db", Idle).With(first)))
			s.Until("pods -l app=db", "{.items[*].status.containerStatuses[0].restartCount}", "2")
		},
		"argocd-prune-is-refused": func(s scene) {
			s.prune(gitops.Annotated("argocd.argoproj.io/sync-options", "Prune=false"))
		},
		"argocd-prune-is-held": func(s scene) {
			s.T.Cleanup(func() { s.Patch("deploy/old", Fields{"metadata": Fields{"finalizers": nil}}) })
			s.prune(Fields{"metadata": Fields{"finalizers": []string{"example.com/hold"}}})
		},
		"argocd-skips-objects": func(s scene) {
			d := s.application()
			skipped := gitops.Named("skipped", Idle).With(gitops.Annotated(hookType, "Skip"))
			unchecked := gitops.Named("unchecked", Crash).With(gitops.Annotated("argocd.argoproj.io/ignore-healthcheck", "true"))
			d.settled(d.deploy("2", gitops.Folder("app", gitops.Web("2"), skipped, unchecked)))
		},
		"argocd-canary-pauses": func(s scene) {
			s.canaryInApplication(gitops.Web("2"))
			s.UntilRollout("Paused")
		},
		"argocd-canary-crashes": func(s scene) {
			s.canaryInApplication(Deployment("web", Container("sleep 6; "+Crash, 1, Fields{"image": gitops.Image("2")})))
			s.UntilRestarts("2", 2)
			s.Until("pods", "{.items[*].status.containerStatuses[0].state.terminated.exitCode}", "1")
		},
		"applicationset-arrives": func(s scene) { s.applicationSet().arrives() },
		"applicationset-crashes": func(s scene) { s.applicationSet().crashes() },
		"applicationset-does-not-render": func(s scene) {
			s.Push(gitops.Folder("app", gitops.Web("1")))
			deployer{s, s.StartSet(s.Namespace, "app"), func() { s.Refresh(s.App("app")) }, nil}.deploy("2", doesNotBuild)
			s.untilNotRendered()
		},
	})
}

func (s scene) untilSync(path, text string) { s.Until(s.App("app"), path, text) }

func (s scene) untilNotRendered() { s.untilSync("{.status.conditions[*].type}", "ComparisonError") }

// prune pushes version 2, which no longer has a Deployment with these fields.
func (s scene) prune(fields Fields) {
	s.Write("repo/app/old.yaml", "# Deployment\n"+gitops.Named("old", Idle).With(fields).String())
	d := s.application()
	s.Remove("app/old.yaml")
	d.deploy("2", gitops.Folder("app", gitops.Web("2")))
	s.UntilServing("2")
}

func (s scene) canaryInApplication(next Fields) {
	s.Push(gitops.Folder("app", gitops.Canary(gitops.Web("1"))))
	s.StartArgo(s.Application("app"))
	deployer{s, s.App("app"), func() { s.Refresh(s.App("app")) }, nil}.deploy("2", gitops.Folder("app", gitops.Canary(next)))
}

// applicationSet has two Applications. The one with the workload is refreshed well after the other.
func (s scene) applicationSet() deployer {
	s.Push(gitops.Folder("app", gitops.Web("1")), gitops.Folder("other", ConfigMap("other")))
	return deployer{s, s.StartSet(s.Namespace, "app", "other"), func() {
		s.Refresh(s.App("other"))
		s.UntilSynced(s.App("other"), s.Head(), "Healthy")
		time.Sleep(pause)
		s.Refresh(s.App("app"))
	}, s.untilHealthy}
}
