package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// TestAPIServerRestart is not parallel, so it runs before the others begin.
func TestAPIServerRestart(t *testing.T) {
	s := alone(t)
	w := s.Widget("w")
	s.Apply(ConfigMap("lock"))
	rollout := s.held()
	ready, deleted := s.Start("deploy/web").Reports("0 of 1 pods"), s.Start(w+" cm/lock --for=delete").Reports("not been requested")
	if err := s.StopAPI(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.StartAPI() })
	ready.Reports("retrying")
	late := s.Start("cm/lock --connect-timeout=3m").Reports("retrying")
	if err := s.StartAPI(); err != nil {
		t.Fatal(err)
	}
	late.Ends(result.Met)
	s.Eventually("the API server is ready", func() bool { _, err := s.Cluster.Kubectl("", "get", "--raw", "/readyz"); return err == nil })
	s.Kubectl("delete cm/lock")
	deleted.Reports("✓ configmap/lock").Outlasts(4 * time.Second) // a CRD that is listed late has not been deleted
	s.Kubectl("delete " + w)
	deleted.Ends(result.Met)
	rollout()
	ready.Ends(result.Met, "answers again")
}

func TestExpiredContinueToken(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a", Labelled("x")), ConfigMap("b", Labelled("x")), ConfigMap("c", Labelled("x")))
	var proxy *Proxy
	proxy, s.Access = s.Proxied(true)
	var expire atomic.Bool
	proxy.Inject(func(w http.ResponseWriter, r *http.Request) bool {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=", "limit=2&was=", 1)
		return expire.Load() && r.URL.Query().Has("continue") && Refuse(410, 0)(w, r)
	})
	for _, expired := range []bool{false, true} {
		expire.Store(expired)
		s.Start("cm -l app=x -o name").Ends(result.Met).Prints("configmap/a\nconfigmap/b\nconfigmap/c\n")
	}
}

func TestCRDIsRemovedAndInstalledAgain(t *testing.T) {
	s := parallel(t)
	w := s.Widget("w", Conditions("Ready", "False"))
	p := s.Start(w).Reports("Ready=False")
	s.Kubectl("delete crd/" + s.Widgets())
	p.Reports("it was deleted").Outlasts(2 * time.Second)
	s.Widget("w", Conditions("Ready", "True"))
	p.Ends(result.Met)
}

func TestCRDChangesItsVersion(t *testing.T) {
	s := parallel(t)
	w := s.Widget("w", Conditions("Ready", "False"))
	named, selected := s.Start(w).Reports("Ready=False"), s.Start(s.Widgets()+" --all").Reports("Ready=False")
	deleted := s.Start(s.Widgets() + " --all --for=delete").Reports("not been requested")
	v1 := CRD(s.Group())["spec"].(Fields)["versions"].([]Fields)[0]
	s.Patch("crd/"+s.Widgets(), Spec(Fields{"versions": []Fields{v1.With(Fields{"served": false}), v1.With(Fields{"name": "v2", "storage": false})}}))
	w = "widgets.v2." + s.Group() + "/w"
	s.Until(w, "{.kind}", "Widget")
	deleted.Outlasts(6 * time.Second) // a version that has gone is not an object that has
	s.SetStatus(w, Conditions("Ready", "True"))
	named.Ends(result.Met)
	selected.Ends(result.Met)
	s.Kubectl("delete " + w)
	deleted.Ends(result.Met)
}

// TestBrokenAPIGroup is not parallel: a broken group also keeps namespaces from being deleted.
func TestBrokenAPIGroup(t *testing.T) {
	s := alone(t)
	w, group := s.Widget("w", Conditions("Ready", "True")), "broken."+s.Group()
	s.Apply(Object("apiregistration.k8s.io/v1", "APIService", "v1."+group, Spec(Fields{
		"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100, "insecureSkipTLSVerify": true,
		"service": Fields{"namespace": s.Namespace, "name": "none"},
	})))
	s.DeleteAfter("apiservice/v1." + group)
	s.Eventually("the group is listed", func() bool { return strings.Contains(s.Kubectl("get --raw /apis"), group) })
	proxy, legacy := s.Proxied(true)
	proxy.Inject(func(_ http.ResponseWriter, r *http.Request) bool {
		r.Header.Set("Accept", "application/json")
		return false
	})
	for _, s.Access = range []string{s.Kubeconfig, legacy} {
		s.Start(w).Ends(result.Met).Lacks("broken")
		s.Start("gadgets."+group+"/g --for=delete --timeout=0").Ends(result.Timeout, "fails discovery")
		s.Start("gadgets/g --for=delete --timeout=0").Ends(result.Timeout, "fails discovery")
		s.Start("gadgets.elsewhere.example.com/g --for=delete").Ends(result.Met)
	}
}

func TestManifestURLThatNeverAnswers(t *testing.T) {
	s := parallel(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { Hang(w, r) }))
	defer server.Close()
	s.Start("--timeout=1s -f " + server.URL + "/app.yaml").Ends(result.Timeout).Because("InputNotRead")
}

func TestPodsAreListedAsJSONWhereProtobufFails(t *testing.T) {
	s := parallel(t)
	s.RollOut(Deployment("web", Container(Idle, 0)))
	var proxy *Proxy
	proxy, s.Access = s.Proxied(true)
	proxy.Inject(When(func(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "protobuf") }, Refuse(406, 0)))
	s.Start("deploy/web --strict").Ends(result.Met)
}
