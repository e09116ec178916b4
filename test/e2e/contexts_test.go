package e2e

import (
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestObjectsOfTheSameNameInTwoClusters(t *testing.T) {
	s := parallel(t)
	second := s.SecondCluster()
	s.Access = s.WithContexts(map[string]string{"spoke": second.Kubeconfig})
	const waits = "--waits=[{targets: deploy/web}, {targets: deploy/web, context: spoke}]"
	web := Deployment("web", Container(Idle, 1))
	s.RollOut(web)
	s.Start("--timeout=0", waits).Ends(result.Timeout, `deployments/web \(context spoke\)`).Because("NotFound")

	second.Apply(web)
	p := s.Start("--timeout=0", waits).Ends(result.Timeout, "next: kubectl --context spoke -n "+s.Namespace)
	p.Objects("met", "pending in spoke")

	// The kind is served in the first cluster only.
	widget := s.Widget("w", Fields{"conditions": []Fields{{"type": "Ready", "status": "True"}}})
	s.Start("--timeout=0", "--waits=[{targets: "+widget+"}, {targets: "+widget+", context: spoke}]").
		Ends(result.Timeout, "context spoke: the server has no kind").Objects("met", "pending in spoke")

	p = s.Start("", "--waits=[{targets: cm/flag}, {targets: cm/flag, context: spoke}]")
	s.Apply(ConfigMap("flag"))
	p.Reports("✓ configmap/flag (context test)")
	second.Apply(ConfigMap("flag"))
	p.Ends(result.Met).Objects("met", "met in spoke")

	// The top-level token is another cluster's, and is not sent there.
	s.Start("--token=for-another-cluster", "--waits=[{targets: cm/flag, context: spoke}]").Ends(result.Met)
}

func TestContextsThatNoWaitNeedsGetNoRequest(t *testing.T) {
	s := parallel(t)
	proxy, proxied := s.Proxied(true)
	direct := s.KubeconfigWith(func(*api.Cluster, *api.AuthInfo) {})
	s.Access = s.WithContexts(map[string]string{"proxied": proxied, "direct": direct})
	s.Apply(ConfigMap("flag"))
	s.Start("cm/flag --cluster-contexts=prod=proxied").Ends(result.Met)
	s.Start("--context=proxied", "--waits=[{targets: cm/flag, context: direct}]").Ends(result.Met)
	s.Start("cm/flag --context=proxied", "--waits=[{targets: cm/flag, context: typo}]").
		Ends(result.Invalid, `waits, line 1: context: the kubeconfig has no context "typo"; it has: direct, proxied, test`)
	s.Start("cm/flag --context=proxied --cluster-contexts=prod=typo").Ends(result.Invalid, `cluster-contexts: .*no context "typo"`)
	if requests := proxy.Requests(); len(requests) > 0 {
		t.Errorf("it got the requests %q", requests)
	}
}
