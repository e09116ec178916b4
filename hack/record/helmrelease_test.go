//go:build record

package record

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	"github.com/kubewait/kubewait/test/recording"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestHelmRelease(t *testing.T) {
	record(t, map[string]func(scene){
		"helmrelease-upgrades": func(s scene) {
			s.upgrade(nil, gitops.Web("2"))
			s.untilReleased("2")
		},
		"helmrelease-crashes": func(s scene) {
			s.upgrade(nil, gitops.Crashing("2"))
			s.UntilCondition("helmrelease/shop", "Stalled", "True")
		},
		"helmrelease-hook-fails": func(s scene) {
			s.upgrade(nil, gitops.Web("2"), gitops.FailingHook("helm.sh/hook", "pre-upgrade"))
			s.UntilCondition("helmrelease/shop", "Stalled", "True")
		},
		"helmrelease-rolled-back": func(s scene) {
			s.upgrade(Fields{"upgrade": Fields{"remediation": Fields{"remediateLastFailure": true}}}, gitops.NeverReady("2"))
			s.UntilCondition("helmrelease/shop", "Remediated", "True")
		},
		"helmrelease-is-reverted": func(s scene) {
			remediated := Fields{"timeout": "15s", "upgrade": Fields{"remediation": Fields{"remediateLastFailure": true}}}
			d := s.released(remediated)
			s.Push(s.values("missing", remediated))
			d.look()
			s.UntilCondition("helmrelease/shop", "Stalled", "True")
			time.Sleep(pause)
			s.pushed(d.target, s.Revert(), "1")
			d.look()
			s.untilReleased("1")
		},
		"helmrelease-under-root": func(s scene) {
			s.released().deploy("2", s.values("2"))
			s.untilReleased("2")
		},
		"helmrelease-takes-a-commit": func(s scene) {
			d := s.released()
			d.target = "helmrelease/shop"
			d.deploy("2", s.values("2"))
			s.untilReleased("2")
		},
		"helmrelease-chart-in-git": func(s scene) {
			s.released(perCommit).deploy("2", gitops.Chart("1.0.0", gitops.Web("2")))
			s.untilReleased("2")
		},
		"helmrelease-chart-is-broken": func(s scene) {
			s.released(perCommit).deploy("2", gitops.Files{"chart/Chart.yaml": "version: [\n"})
			s.UntilCondition("helmchart/"+s.Namespace+"-shop", "Ready", "False")
			s.Until("kustomization/root", "{.status.lastAppliedRevision}", s.Head())
		},
		"helmrelease-is-never-installed": func(s scene) {
			s.NeedsHelmController()
			s.Push(gitops.Chart("1.0.0"), gitops.Files{"chart/templates/all.yaml": `{{ required "a tenant is needed" .Values.tenant }}`})
			s.StartFlux()
			s.Apply(s.HelmRelease(Fields{}))
			s.Mark("pushed", recording.Values{"namespace": s.Namespace, "target": "helmrelease/shop", "revision": "1.0.0"})
			s.UntilCondition("helmrelease/shop", "Ready", "False")
		},
		"helmrelease-values-files": func(s scene) {
			s.upgrade(Fields{"chart": Spec(Fields{"valuesFiles": []string{"./chart/values.yaml"}})}, gitops.Web("2"))
			s.untilReleased("2")
		},
		"helmrelease-values-are-missing": func(s scene) {
			s.released().deploy("2", s.values("2", Fields{"valuesFrom": []Fields{{"kind": "ConfigMap", "name": "nowhere"}}}))
			s.untilReason("helmrelease/shop", "ValuesError")
		},
		"helmrelease-version-is-missing": func(s scene) {
			d := s.released()
			index := s.Source("HelmRepository", "charts", Fields{
				"url": s.Serve("index.yaml", "apiVersion: v1\nentries: {shop: [{name: shop, version: 1.0.0, urls: [shop.tgz]}]}\n"),
			})
			chart := Fields{"chart": Spec(Fields{"chart": "shop", "version": "9.9.9"}.With(gitops.FedBy("HelmRepository", "charts")))}
			d.deploy("2", gitops.Folder("root", index, s.HelmRelease(Fields{}, chart)))
			s.UntilCondition("helmchart/"+s.Namespace+"-shop", "Stalled", "True")
		},
		"helmrelease-oci-is-bumped": func(s scene) {
			s.bumpOCI("1.1.0")
			s.untilReleased("2")
		},
		"helmrelease-oci-is-missing": func(s scene) {
			s.bumpOCI("9.9.9")
			s.UntilCondition("ocirepository/shop", "Ready", "False")
		},
		"helmrelease-test-fails": func(s scene) {
			s.upgrade(Fields{"test": Fields{"enable": true}}, gitops.Web("2"), failingTest)
			s.UntilCondition("helmrelease/shop", "Stalled", "True")
		},
		"helmrelease-test-is-ignored": func(s scene) {
			s.upgrade(Fields{"test": Fields{"enable": true, "ignoreFailures": true}}, gitops.Web("2"), failingTest)
			s.UntilCondition("helmrelease/shop", "TestSuccess", "False")
		},
		"helmrelease-hook-is-rolled-back": func(s scene) {
			hook := gitops.FailingHook("helm.sh/hook", "pre-upgrade").With(gitops.Annotated("helm.sh/hook-delete-policy", "hook-failed"))
			s.upgrade(Fields{"upgrade": Fields{"remediation": Fields{"remediateLastFailure": true}}}, gitops.Web("2"), hook)
			s.UntilCondition("helmrelease/shop", "Stalled", "True")
		},
		"helmrelease-fix-during-upgrade": func(s scene) {
			d := s.released(perCommit)
			s.Push(gitops.Chart("1.0.0", gitops.Crashing("2")))
			s.Fetch()
			s.UntilRestarts("2", 1)
			d.deploy("3", gitops.Chart("1.0.0", gitops.Web("3")))
			s.untilReleased("3")
		},
	})
}

var (
	// perCommit has a chart in git built for each commit, whatever its version.
	perCommit   = Fields{"chart": Spec(Fields{"reconcileStrategy": "Revision"})}
	failingTest = Pod("smoke", Unprobed(gitops.FailingScript), gitops.Annotated("helm.sh/hook", "test"), Spec(Fields{"restartPolicy": "Never"}))
)

// values is the root's folder, with a HelmRelease of that tag.
func (s scene) values(tag string, spec ...Fields) gitops.Files {
	return gitops.Folder("root", s.HelmRelease(Fields{"tag": tag}, spec...))
}

// released is a root that holds a HelmRelease of a chart in the same repository.
func (s scene) released(spec ...Fields) deployer {
	s.NeedsHelmController()
	s.Push(gitops.Chart("1.0.0", gitops.Web("{{ .Values.tag }}")), s.values("1", spec...))
	s.StartFlux(s.Kustomization("root"))
	s.untilReleased("1")
	return s.flux("kustomization/root")
}

// bumpOCI publishes two versions of a chart, installs the first, and pushes a commit that asks for this one.
func (s scene) bumpOCI(version string) {
	s.NeedsHelmController()
	for published, tag := range map[string]string{"1.0.0": "1", "1.1.0": "2"} {
		for path, text := range gitops.Chart(published, gitops.Web(tag)) {
			s.Write("repo/packed/"+path, text)
		}
		s.Push()
		s.PushArtifact("packed", "shop", published)
	}
	release := s.HelmRelease(Fields{}, Fields{"chartRef": Fields{"kind": "OCIRepository", "name": "shop"}})
	delete(release["spec"].(Fields), "chart")
	s.Push(gitops.Folder("root", s.OCIRepository("shop", "1.0.0"), release))
	s.StartFlux(s.Kustomization("root"))
	s.untilReleased("1")
	s.flux("kustomization/root").deploy("2", gitops.Folder("root", s.OCIRepository("shop", version), release))
}

// upgrade installs version 1.0.0 of a chart, and then pushes these objects as its version 1.1.0.
func (s scene) upgrade(spec Fields, objects ...Fields) {
	s.NeedsHelmController()
	s.Push(gitops.Chart("1.0.0", gitops.Web("1")))
	s.StartFlux(s.HelmRelease(Fields{}, spec))
	s.Push(gitops.Chart("1.1.0", objects...))
	s.pushed("helmrelease/shop", "1.1.0", "2")
	s.Fetch()
}

func (s scene) untilReleased(tag string) {
	s.UntilServing(tag)
	s.UntilCondition("helmrelease/shop", "Ready", "True")
}
