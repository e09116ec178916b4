package e2e

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func (s *scene) withPlugin(command string, args ...string) string {
	return s.KubeconfigWith(func(_ *api.Cluster, user *api.AuthInfo) {
		*user = api.AuthInfo{Exec: &api.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: api.NeverExecInteractiveMode, Command: command, Args: args}}
	})
}

func TestCredentialsAreRenewed(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a"))
	token := s.Token(Allow("list watch", "configmaps"))
	// The plugin's first token has expired by the time it is used.
	s.kubeconfig = s.withPlugin(s.Write("plugin", `#!/bin/sh
echo '::error::signing in' >&2
[ -e used ] && token=`+token+` || token=expired
touch used
echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$token'"}}'`))
	s.start("cm/a").ends(result.Met).lacks(token, "\n::error")

	file := s.Write("token", "expired")
	s.kubeconfig = s.KubeconfigWith(func(_ *api.Cluster, user *api.AuthInfo) { *user = api.AuthInfo{TokenFile: file} })
	p := s.start("cm/a").reports("Unauthorized")
	s.Write("token", token)
	p.ends(result.Met)
}

func TestBadCredentialsAreNamed(t *testing.T) {
	s := parallel(t)
	proxy, _ := s.Proxied(true)
	for kubeconfig, want := range map[string][2]string{
		s.KubeconfigWith(func(_ *api.Cluster, u *api.AuthInfo) { *u = api.AuthInfo{Token: "wrong-t0ken"} }): {"Unauthorized", "has not expired"},
		s.KubeconfigWith(func(c *api.Cluster, _ *api.AuthInfo) { c.CertificateAuthorityData = proxy.CA() }): {"BadCertificate", "certificate-authority"},
		s.withPlugin("no-such-plugin"): {"CredentialPlugin", "(?s)no-such-plugin.*install"},
		s.withPlugin("false"):          {"CredentialPlugin", "exit code 1"},
	} {
		s.kubeconfig = kubeconfig
		s.start("deploy/web").ends(result.Error, want[1]).because(want[0]).lacks("wrong-t0ken")
	}
	s.kubeconfig = s.withPlugin("sleep", "10")
	s.start("deploy/web --timeout=1s").ends(result.Error, "credential plugin")
}

func TestWaysToGiveTheCluster(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a"))
	text, _ := os.ReadFile(s.Kubeconfig)
	token, ca := s.Token(Allow("get", "configmaps")), s.Write("ca.crt", string(s.Config.CAData))
	s.kubeconfig = ""
	for _, env := range [][]string{
		{"KUBEWAIT_KUBECONFIG_DATA=" + string(text)},
		{"INPUT_KUBECONFIG-DATA=" + base64.StdEncoding.EncodeToString(text)},
		{"KUBEWAIT_KUBECONFIG=" + s.Kubeconfig},
		{"KUBEWAIT_SERVER=" + s.Config.Host, "KUBEWAIT_TOKEN=" + token, "KUBEWAIT_CERTIFICATE_AUTHORITY=" + ca},
		{"KUBEWAIT_SERVER=" + s.Config.Host, "KUBEWAIT_TOKEN=" + token, "KUBEWAIT_CERTIFICATE_AUTHORITY=" + string(s.Config.CAData)},
	} {
		s.env = env
		s.start("cm/a").ends(result.Met).lacks(token)
	}
	s.env, s.kubeconfig = nil, s.Kubeconfig
	s.start("cm/a --as=nobody").ends(result.Error, `User "nobody"`).because("Forbidden")
}

func TestPathPrefixAndHTTPSProxy(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a"))
	proxy, _ := s.Proxied(true)
	proxy.Inject(func(w http.ResponseWriter, r *http.Request) bool {
		var prefixed bool
		r.URL.Path, prefixed = strings.CutPrefix(r.URL.Path, "/k8s-proxy")
		return !prefixed && Refuse(404, 0)(w, r)
	})
	// Go sends nothing for loopback through a proxy, so the server has a name, which only this tunnel resolves.
	var tunnels atomic.Int32
	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		upstream, err := net.Dial("tcp", proxy.Listener.Addr().String())
		if err != nil {
			return
		}
		tunnels.Add(1)
		client, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(upstream, client) }()
		_, _ = io.Copy(client, upstream)
	}))
	defer tunnel.Close()
	s.kubeconfig = s.KubeconfigWith(func(c *api.Cluster, _ *api.AuthInfo) {
		*c = api.Cluster{Server: "https://cluster.invalid/k8s-proxy/", TLSServerName: "example.com", CertificateAuthorityData: proxy.CA()}
	})
	s.env = []string{"HTTPS_PROXY=" + tunnel.URL}
	if s.start("cm/a hpa.v1.autoscaling/none --for-any=create --for-any=delete").ends(result.Met, "cluster.invalid/k8s-proxy"); tunnels.Load() == 0 {
		t.Error("the proxy was not used")
	}
}

func TestNarrowRoles(t *testing.T) {
	t.Parallel()
	for name, rule := range map[string]Fields{
		"get alone":      Allow("get", "configmaps"),
		"get by name":    Allow("get", "configmaps", "a", "b"),
		"watch by name":  Allow("list watch", "configmaps", "a", "b"),
		"list, no watch": Allow("list", "configmaps"),
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Apply(ConfigMap("a"))
			s.kubeconfig = s.Role(rule)
			p := s.start("cm a b --stable-for=2s").reports("configmap/b: it does not exist")
			s.Apply(ConfigMap("b"))
			p.ends(result.Met)
			p = s.start("cm a b --for=delete").reports("not been requested")
			s.Kubectl("delete cm a b")
			p.ends(result.Met)
		})
	}
}

func TestMissingPermissionsAreNamed(t *testing.T) {
	s := parallel(t)
	release := s.held()
	s.kubeconfig = s.Role(Allow("get list watch", "deployments replicasets services"))
	p := s.start("deploy/web").reports("no permission to list pods in namespace " + s.Namespace)
	s.start("deploy/web --timeout=0").ends(result.Timeout, "no permission to list events")
	release()
	if log := p.ends(result.Met).stderr.String(); strings.Count(log, "no permission") != 1 {
		t.Error("the permission should be named once")
	}
	s.Apply(Service("web"), Job("migrate", "echo column exists | tee /dev/termination-log | tr c C; exit 3"))
	s.start("svc/web").ends(result.Met, "list endpointslices")
	for _, asked := range []string{"--quorum=1", "--wait-for-old-pods", "--for=log=x", "--fail-on=unschedulable"} {
		s.start("deploy/web "+asked).ends(result.Error, "no permission to list pods").because("Forbidden")
	}
	s.start("job/migrate").ends(result.Error, "no permission to get jobs.batch in namespace "+s.Namespace)
	s.start("deploy --all -A").ends(result.Error, "list deployments.apps across the cluster")

	s.kubeconfig = s.Role(Allow("list watch", "deployments replicasets jobs pods events"))
	s.start("job/migrate").ends(result.Failed, "> column exists", "no permission to get pods/log")
	s.start("deploy/web --for=log=x").ends(result.Error, "pods/log")
}

// The role in docs/security.md is the one that is tested.
func TestDocumentedRoleIsEnough(t *testing.T) {
	s := parallel(t)
	page, _ := os.ReadFile("../../docs/security.md")
	_, role, _ := strings.Cut(string(page), "```yaml\n")
	role, _, _ = strings.Cut(role, "```")
	s.Kubectl("apply -f " + s.Write("role.yaml", role))
	s.Kubectl("create rolebinding kubewait --role=kubewait --user=ci")
	s.Apply(Deployment("web", Container("echo up; "+Idle, 0)), Service("web"), Job("migrate", Crash))
	s.start("deploy/web svc/web --as=ci --wait-for-old-pods").ends(result.Met).lacks("no permission")
	s.start("job/migrate --as=ci").ends(result.Failed, "cannot reach the database").lacks("no permission")
}
