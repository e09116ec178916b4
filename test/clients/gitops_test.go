//go:build clients

package clients

import (
	"strings"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// resource installs a kind and makes an object of it, whose status the test writes in its controller's place.
func (s *shell) resource(group, version, kind, name string, spec, status Fields) string {
	s.T.Helper()
	plural := strings.ToLower(kind) + "s"
	crd := CRD(group).With(Fields{"metadata": Fields{"name": plural + "." + group}}, Spec(Fields{"names": Fields{"plural": plural, "kind": kind}}))
	crd["spec"].(Fields)["versions"].([]Fields)[0]["name"] = version
	s.Apply(crd)
	s.Until(plural+"."+group, "{.kind}", "List")
	s.Apply(Object(group+"/"+version, kind, name, Spec(spec)))
	s.SetStatus(plural+"."+group+"/"+name, status)
	return plural + "." + group + "/" + name
}

func TestPushAndWaitUnderAct(t *testing.T) {
	s := newShell(t)
	commit := s.checkout()
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait", "KUBEWAIT_MAX_RESTARTS=1")
	s.Apply(Deployment("web", Container(Idle, 0)))
	s.resource("kustomize.toolkit.fluxcd.io", "v1", "Kustomization", "shop", Fields{}, Conditions("Ready", "True").With(Fields{
		"observedGeneration": 1, "lastAppliedRevision": "main@sha1:" + commit, "lastAttemptedRevision": "main@sha1:" + commit,
		"inventory": Fields{"entries": []Fields{{"id": s.Namespace + "_web_apps_Deployment", "v": "v1"}}},
	}))
	s.resource("argoproj.io", "v1alpha1", "Application", "shop", Fields{"destination": Fields{"server": "https://kubernetes.default.svc"}}, Fields{
		"sync": Fields{"status": "Synced", "revision": commit}, "health": Fields{"status": "Healthy"},
		"resources": []Fields{{"group": "apps", "version": "v1", "kind": "Deployment", "namespace": s.Namespace, "name": "web"}},
	})
	flux, argo := s.recipe("Push and wait with Flux"), s.recipe("Push and wait with Argo CD")
	s.act(0, flux+argo, "kustomization.*/shop condition met", "application.*/shop condition met")
	s.Apply(Deployment("web", Container(Crash, 30)))
	for _, steps := range []string{flux, argo} {
		s.act(1, steps, "/shop failed after .*: CrashLoopBackOff", "└ deployment.apps/web", "cannot reach the database")
	}
}

func TestOperatorRecipes(t *testing.T) {
	s := newShell(t)
	database := s.resource("example.com", "v1", "Database", "orders", Fields{}, Fields{"phase": "Serving"})
	s.run(0, s.recipe("An operator's resource"), "orders condition met")
	s.SetStatus(database, Fields{"phase": "Broken"})
	s.run(3, s.recipe("An operator's resource"))

	spec := Deployment("web", Container(Idle, 0, Fields{"image": "busybox:1.37"}))["spec"].(Fields)
	s.resource("argoproj.io", "v1alpha1", "Rollout", "web", spec, Fields{"observedGeneration": "1", "abort": true, "phase": "Degraded", "message": "RolloutAborted: the analysis failed"})
	s.run(3, s.recipe("An Argo Rollout"), "failed after .*: RolloutAborted")
}
