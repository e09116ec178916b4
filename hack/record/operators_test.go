//go:build record

package record

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestFlagger(t *testing.T) {
	settings := func(colour string) Fields { return ConfigMap("settings", Fields{"data": Fields{"colour": colour}}) }
	readsSettings := PodSpec(Fields{"volumes": []Fields{{"name": "keep", "configMap": Fields{"name": "settings"}}}})
	record(t, map[string]func(scene){
		"flagger-promotes": func(s scene) {
			s.startCanary(gitops.Web("1"), gitops.FlaggerCanary())
			s.change("2", gitops.Web("2"))
			s.untilPromoted()
		},
		// Each apply gives the target pods, so that they are ready long before Flagger has looked.
		"flagger-target-has-replicas": func(s scene) {
			s.startCanary(gitops.Web("1"), gitops.FlaggerCanary())
			s.change("2", gitops.Web("2").With(Spec(Fields{"replicas": 1})))
			s.untilPromoted()
		},
		"flagger-config-changes": func(s scene) {
			s.startCanary(settings("red"), gitops.Web("1").With(readsSettings), gitops.FlaggerCanary())
			s.change("1", settings("blue"))
			s.untilPromoted()
		},
		"flagger-crashes": func(s scene) {
			s.startCanary(gitops.Web("1"), gitops.FlaggerCanary())
			s.change("2", gitops.Crashing("2"))
			s.UntilRestarts("2", 2)
		},
		"flagger-analysis-fails": func(s scene) {
			s.startCanary(gitops.Web("1"), gitops.FlaggerCanary(gitops.FailingAnalysis()))
			s.change("2", gitops.Web("2"))
			s.untilFailedTwice()
		},
		"flagger-fix": func(s scene) {
			s.startCanary(gitops.Web("1"), gitops.FlaggerCanary(gitops.FailingAnalysis()))
			s.Apply(gitops.Web("2"))
			s.UntilCanary("Failed")
			s.Patch("canary/web", Spec(Fields{"analysis": Fields{"webhooks": nil}}))
			s.change("3", gitops.Web("3"))
			s.untilPromoted()
		},
		"flagger-is-reverted": func(s scene) {
			s.startCanary(gitops.Web("1"), gitops.FlaggerCanary(gitops.FailingAnalysis()))
			s.Apply(gitops.Web("2"))
			s.UntilCanary("Failed")
			s.change("1", gitops.Web("1"))
			s.untilFailedTwice()
		},
		"flagger-under-flux": func(s scene) {
			files := func(tag string) gitops.Files { return gitops.Folder("app", gitops.Web(tag), gitops.FlaggerCanary()) }
			s.Push(files("1"))
			s.StartFlux(s.Kustomization("app"))
			s.UntilCanary("Initialized")
			s.pushed("kustomization/app", s.Push(files("2")), "2")
			s.Reconcile("gitrepository/repo")
			s.untilPromoted()
		},
	})
}

func (s scene) startCanary(objects ...Fields) {
	s.Apply(objects...)
	s.UntilCanary("Initialized")
	s.Eventually("the target's pod has gone", func() bool { return s.Kubectl("get pods -l app=web -o name") == "" })
}

// change starts the recording only after the apply, as a pipeline does its wait.
func (s scene) change(tag string, objects ...Fields) {
	s.Apply(objects...)
	time.Sleep(100 * time.Millisecond)
	s.pushed("deploy/web", "", tag)
}

func (s scene) untilPromoted() {
	s.UntilCanary("Promoting")
	s.Mark("promoted", nil)
	s.UntilCanary("Succeeded")
}

// untilFailedTwice lasts until Flagger has looked at a failed Canary again.
func (s scene) untilFailedTwice() {
	s.UntilCanary("Failed")
	s.Mark("failed", nil)
	time.Sleep(22 * time.Second)
}

func TestPrometheus(t *testing.T) {
	start := func(s scene) {
		s.Apply(gitops.Prometheus("1"))
		s.UntilPrometheus("Available", "True")
	}
	record(t, map[string]func(scene){
		"prometheus-updated": func(s scene) {
			start(s)
			s.pushed("prometheus/main", "", "2")
			s.Apply(gitops.Prometheus("2"))
			s.UntilServing("2")
			s.UntilPrometheus("Available", "True")
		},
		"prometheus-rejects-its-spec": func(s scene) {
			start(s)
			s.pushed("prometheus/main", "", "2")
			s.Apply(gitops.Prometheus("2", Spec(Fields{"additionalScrapeConfigs": Fields{"name": "absent", "key": "jobs.yaml"}})))
			s.UntilPrometheus("Reconciled", "False")
			time.Sleep(pause)
		},
	})
}
