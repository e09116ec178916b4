//go:build clients

package clients

import (
	"strings"
	"testing"

	. "github.com/kubewait/kubewait/internal/testcluster"
)

func TestHelmRelease(t *testing.T) {
	s := newShell(t)
	s.run(0, `cp -r "$ROOT/internal/clients/testdata/chart" .`)
	const rendered = `helm template shop ./chart | kubewait -f - --max-restarts=1 --error-grace=5s`
	healthy := []string{"statefulset.apps/shop condition met", "service/shop condition met", "job.batch/shop-migrate condition met", "skipped pod/shop-test"}
	s.run(0, s.recipe("After `helm upgrade`"), healthy...)
	s.run(0, rendered, healthy...)

	s.env = append(s.env, "KUBEWAIT_MAX_RESTARTS=1", "KUBEWAIT_ERROR_GRACE=5s")
	broken := []string{"statefulset.apps/shop failed after .*: CrashLoopBackOff", "│ the schema is too new"}
	s.run(3, strings.Replace(s.recipe("After `helm upgrade`"), "--install", "--install --set broken=true", 1), broken...)
	s.run(3, rendered, broken...)
}

func TestRecipes(t *testing.T) {
	s := newShell(t)
	s.Write("k8s/web.json", List(Deployment("web", Container(Idle, 1)), Service("web")).String())
	s.run(0, s.recipe("After `kubectl apply`"), "deployment.apps/web condition met", "service/web condition met")
	s.Write("k8s/kustomization.yaml", "resources: [web.json]\n")
	s.run(0, "kustomize build k8s | kubewait -f -; kubewait -f k8s", "(?s)2 objects met.*2 objects met")

	s.Write("migrate.yaml", Job("migrate", "echo column exists; exit 1").String())
	s.run(3, s.recipe("A migration Job"), "BackoffLimitExceeded", "column exists")

	s.run(0, strings.ReplaceAll(s.recipe("Namespace teardown"), "review-42", s.Namespace), "namespace/"+s.Namespace+" condition met")
	s.run(1, "kubectl get namespace "+s.Namespace, "NotFound")
}
