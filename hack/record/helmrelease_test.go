//go:build record

package record

import (
	"testing"

	"github.com/kubewait/kubewait/test/gitops"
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
		"helmrelease-under-root": func(s scene) {
			s.NeedsHelmController()
			values := func(tag string) gitops.Files { return gitops.Folder("root", s.HelmRelease(Fields{"tag": tag})) }
			s.Push(gitops.Chart("1.0.0", gitops.Web("{{ .Values.tag }}")), values("1"))
			s.StartFlux(s.Kustomization("root"))
			s.untilReleased("1")
			s.flux("kustomization/root").deploy("2", values("2"))
			s.untilReleased("2")
		},
	})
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
