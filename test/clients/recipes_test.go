//go:build clients

package clients

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestHelmRelease(t *testing.T) {
	s := newShell(t)
	s.run(0, `cp -r "$ROOT/test/clients/testdata/chart" .`)
	const rendered = `helm template shop ./chart | kubewait -f - --max-restarts=1 --error-grace=5s`
	healthy := []string{"statefulset.apps/shop condition met", "service/shop condition met", "job.batch/shop-migrate condition met", "skipped pod/shop-test"}
	s.run(0, s.example("docs/helm.md", "# Helm releases"), "release.helm.sh/shop condition met", "live: release 1")
	s.run(0, rendered, healthy...)
	s.run(0, `{ helm get manifest shop; helm get hooks shop; } | kubewait -f -`, healthy...)
	s.run(0, `helm upgrade shop ./chart --dry-run=client 2>&1 | kubewait -f -`, healthy...)

	s.env = append(s.env, "KUBEWAIT_MAX_RESTARTS=1", "KUBEWAIT_ERROR_GRACE=5s")
	broken := []string{"statefulset/shop is not live after .*CrashLoopBackOff", "│ the schema is too new"}
	const lateExit = "export KUBEWAIT_NO_PROBE_DELAY=30s\n" // the chart has no probe, and a busy kubelet reports an exit late
	s.run(3, lateExit+strings.Replace(s.example("docs/helm.md", "# Helm releases"), "--install", "--install --set broken=true", 1), "release/shop is not live after .*CrashLoopBackOff", "✗ statefulset/shop", broken[1])
	s.run(3, lateExit+rendered, broken...)

	s.run(3, `! helm upgrade shop ./chart --set migration=false --wait=hookOnly; kubewait --helm-release shop`, "ReleaseFailed", "│ the migration ran")
	// A StatefulSet does not replace a broken pod by itself.
	s.run(0, `helm rollback shop 1; kubectl delete pod shop-0; kubewait --helm-release shop`, "live: release 4")
	s.run(3, `kubewait --helm-release shop --expect-revision 3`, "RolledBack")
	s.run(0, `helm upgrade shop ./chart --reset-values --set migration='sleep 4' & kubewait --helm-release shop --expect-revision 5; wait $!`, "pending-upgrade", "live: release 5")
	s.run(0, `helm uninstall shop; kubewait --helm-release shop --for=delete`)
	s.run(1, `kubewait --helm-release shop --timeout=0`, "NotFound")
}

func TestRecipes(t *testing.T) {
	s := newShell(t)
	s.Write("k8s/web.json", List(Deployment("web", Container(Idle, 1)), Service("web")).String())
	s.run(0, s.recipe("After `kubectl apply`"), "deployment.apps/web condition met", "service/web condition met")
	s.run(0, "kubectl apply -f k8s -o name | kubewait -f - --strict", "deployment.apps/web condition met", "service/web condition met")
	s.Write("k8s/kustomization.yaml", "resources: [web.json]\n")
	s.run(0, "kustomize build k8s | kubewait -f -; kubewait -f k8s", "(?s)2 objects met.*2 objects met")
	s.Write("k8s/kustomization.yaml", "resources: [web.json]\nnamePrefix: blue-\n")
	s.run(0, s.recipe("After `kubectl apply -k`"), "deployment.apps/blue-web condition met")
	s.run(1, "kubectl delete deploy/web; kubewait -f k8s --timeout=0", "use -k k8s")
	s.run(0, `mkdir plugins; cp "$(command -v kubewait)" plugins/kubectl-kubewait; PATH=$PWD/plugins:$PATH kubectl kubewait deploy/blue-web`, "condition met")
	s.run(0, `source <(kubewait completion bash); complete -p kubewait`, "--helm-release")

	s.Write("migrate.yaml", Job("migrate", "echo column exists; exit 1").String())
	s.run(3, s.recipe("A migration Job"), "BackoffLimitExceeded", "column exists")

	s.run(0, strings.ReplaceAll(s.recipe("Namespace teardown"), "review-42", s.Namespace), "namespace/"+s.Namespace+" condition met")
	s.run(1, "kubectl get namespace "+s.Namespace, "NotFound")
}

func TestIngressRecipe(t *testing.T) {
	s := newShell(t)
	backend := Fields{"service": Fields{"name": "web", "port": Fields{"number": 8080}}}
	s.Apply(Deployment("web", Container(Idle, 0)), Service("web"), Object("networking.k8s.io/v1", "Ingress", "web", Spec(Fields{"defaultBackend": backend})))
	s.SetStatus("ingress/web", Fields{"loadBalancer": Fields{"ingress": []Fields{{"hostname": "lb.example.com"}}}})
	var asked atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !asked.Swap(true) {
			http.NotFound(w, r) // an ingress controller that does not have the route yet
		}
	}))
	defer server.Close()
	s.run(0, strings.Replace(s.recipe("Whether the Ingress answers"), "https://shop.example.com", server.URL, 1),
		"ingress.networking.k8s.io/web condition met", "404", "✓ http.*/healthz +it answered 200")
}
