//go:build clients

package clients

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// standIn puts a script of that name first on the PATH.
func (s *shell) standIn(name, script string) {
	s.Write("stand-ins/"+name, "#!/bin/sh\n"+script+"\n")
	s.env = append(s.env, "PATH="+s.Dir+"/stand-ins:"+strings.TrimSpace(s.run(0, "echo $PATH")))
}

func TestEndToEndRecipeUnderAct(t *testing.T) {
	s := newShell(t)
	s.Write("repo/k8s/web.json", Deployment("web", Container("echo order 17 was refused; "+Idle, 0)).String())
	s.Write("repo/Makefile", "e2e:\n\t@echo the checkout test has failed; exit 1\n")
	s.standIn("kind", "echo the test cluster stands in")
	s.checkout()
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait")
	steps, _, _ := strings.Cut(s.recipe("An end-to-end job on a throwaway cluster"), "uses: actions/upload-artifact")
	s.act(1, steps+"run: grep -r 'order 17' diagnostics\n",
		"(?s)deployment.apps/web condition met.*the checkout test has failed.*│ order 17 was refused", `diagnostics/\S+:order 17`)
}

func TestPreviewCommentRecipeUnderAct(t *testing.T) {
	s := newShell(t)
	backend := Fields{"path": "/", "pathType": "Prefix", "backend": Fields{"service": Fields{"name": "web", "port": Fields{"number": 8080}}}}
	s.Apply(Deployment("web", Container(Idle, 0)), Service("web"), Object("networking.k8s.io/v1", "Ingress", "web", Spec(Fields{
		"rules": []Fields{{"host": "pr-7.example.com", "http": Fields{"paths": []Fields{backend}}}},
	})))
	s.SetStatus("ingress/web", Fields{"loadBalancer": Fields{"ingress": []Fields{{"hostname": "lb.example.com"}}}})
	// A proxy on loopback answers in the place of that host.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "http://pr-7.example.com/healthz" {
			http.NotFound(w, r)
		}
	}))
	defer proxy.Close()
	s.standIn("gh", `echo "gh $*"; cat "$5"`)
	s.checkout()
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait", "HTTP_PROXY="+proxy.URL, "http_proxy="+proxy.URL, "NO_PROXY=", "no_proxy=")
	recipe := strings.Replace(s.recipe("A preview's address and a comment"), "pr-${{ github.event.number }}", s.Namespace, 1)
	s.act(0, recipe, "http://pr-7.example.com/healthz met the conditions", "(?s)gh pr comment .*✅ kubewait: met.*ingress/web.*/healthz.*Preview: http://pr-7.example.com")
}

func TestRecipeWithNoCredentialsUnderAct(t *testing.T) {
	s := newShell(t)
	commit := s.checkout()
	var asked atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) > 2 {
			_, _ = fmt.Fprintf(w, `{"commit": %q}`, commit)
		} else {
			_, _ = io.WriteString(w, `{"commit": "the one before"}`)
		}
	}))
	defer site.Close()
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait", "KUBECONFIG=/dev/null")
	s.act(0, strings.Replace(s.recipe("With no credentials at all"), "https://shop.example.com", site.URL, 1), "the one before", "met the conditions")
	if n := asked.Load(); n != 5 {
		t.Errorf("it has asked %d times", n)
	}
}

func TestAtomicUpgradeRecipe(t *testing.T) {
	s := newShell(t)
	s.env = append(s.env, "KUBEWAIT_MAX_RESTARTS=1")
	s.Write("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
	deploy := func(code int, template string, patterns ...string) {
		t.Helper()
		s.Write("chart/templates/web.yaml", "# web\n"+template)
		s.run(code, s.recipe("In place of `helm upgrade --wait` and `--atomic`"), patterns...)
	}
	version := func(tag, script string, readyAfter int) string {
		return Deployment("web", Container(script, readyAfter, Fields{"image": "acme/web:" + tag})).String()
	}
	deploy(1, version("1", Crash, 30), "(?s)CrashLoopBackOff.*uninstalled.*release/shop met the conditions")
	s.run(1, "helm status shop")
	deploy(0, version("2", Idle, 0), "live: release 1, acme/web:2")
	deploy(1, version("3", Crash, 30), "(?s)CrashLoopBackOff.*met the conditions.*live: release 3, acme/web:2")
	deploy(1, `{{ fail "it does not render" }}`, "it does not render")
	s.run(0, "kubewait --helm-release shop --expect-revision=3 --strict")

	s.Write("chart/templates/web.yaml", "# web\n"+version("4", Idle, 2))
	s.run(0, s.recipe("Beside a running `helm upgrade`"), "live: release 4, acme/web:4")
	s.Write("chart/templates/web.yaml", "# web\n"+version("5", Crash, 30))
	s.run(3, strings.Replace(s.recipe("Beside a running `helm upgrade`"), "--wait", "--wait --timeout=40s", 1), "CrashLoopBackOff")
	deploy(1, version("6", Crash, 30), "live: release 7, acme/web:4") // and not the failed revision in between
}

// Every image is busybox here and no Service is routed, so the init container gets the binary and the API server's address
// from the test.
func TestInitContainerRecipe(t *testing.T) {
	s := newShell(t)
	s.Write("recipe/all.yaml", strings.ReplaceAll(s.recipe("An init container that waits for a migration"), "ghcr.io/OWNER/", "acme/"))
	s.Write("recipe/kustomization.yaml", Fields{"resources": []string{"all.yaml"}, "patches": []Fields{{"patch": Object("apps/v1", "Deployment", "web", Spec(Fields{
		"template": Spec(Fields{
			"volumes":    []Fields{{"name": "bin", "hostPath": Fields{"path": bin}}},
			"containers": []Fields{{"name": "web", "command": []string{"sleep", "9999"}}},
			"initContainers": []Fields{{
				"name": "migration", "command": []string{"/test/kubewait"}, "volumeMounts": []Fields{{"name": "bin", "mountPath": "/test"}},
				"env": []Fields{{"name": "KUBERNETES_SERVICE_HOST", "value": "10.88.0.1"}, {"name": "KUBERNETES_SERVICE_PORT", "value": "6443"}},
			}},
		}),
	})).String()}}}.String())
	s.run(0, "kubectl apply -k recipe")
	s.Eventually("the init container waits", func() bool {
		log, _ := s.Cluster.Kubectl("", "-n", s.Namespace, "logs", "deploy/web", "-c", "migration")
		return strings.Contains(log, "job/migrate-v2: it does not exist")
	})
	s.run(1, "kubewait deploy/web --timeout=0")
	s.Apply(Job("migrate-v2", "sleep 2"))
	if log := s.run(0, "kubewait deploy/web; kubectl logs deploy/web -c migration", "job/migrate-v2 met the conditions"); strings.Contains(log, "warning") {
		t.Errorf("the role lacks something:\n%s", log)
	}
}
