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
	s.Access = s.withPlugin(s.Write("plugin", `#!/bin/sh
echo '::error::signing in' >&2
[ -e used ] && token=`+token+` || token=expired
touch used
echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$token'"}}'`))
	s.Start("cm/a").Ends(result.Met).Lacks(token, "\n::error")

	// The token file is renewed only once its token has been refused.
	file := s.Write("token", "expired")
	proxy, _ := s.Proxied(true)
	proxy.Inject(When(func(r *http.Request) bool { return r.Header.Get("Authorization") != "Bearer renewed" }, func(w http.ResponseWriter, r *http.Request) bool {
		_ = os.WriteFile(file, []byte("renewed"), 0o600)
		return Refuse(http.StatusUnauthorized, 0)(w, r)
	}))
	s.Access = s.KubeconfigWith(func(cluster *api.Cluster, user *api.AuthInfo) {
		*cluster, *user = api.Cluster{Server: proxy.URL, CertificateAuthorityData: proxy.CA()}, api.AuthInfo{TokenFile: file}
	})
	s.Start("cm/a").Ends(result.Met)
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
		s.Access = kubeconfig
		s.Start("deploy/web").Ends(result.Error, want[1]).Because(want[0]).Lacks("wrong-t0ken")
	}
	s.Access = s.withPlugin("sleep", "15")
	s.Start("deploy/web --timeout=1s").Ends(result.Error, "credential plugin")
}

func TestWaysToGiveTheCluster(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a"))
	text, _ := os.ReadFile(s.Kubeconfig)
	token, ca := s.Token(Allow("get", "configmaps")), s.Write("ca.crt", string(s.Config.CAData))
	s.Access = ""
	for _, env := range [][]string{
		{"KUBEWAIT_KUBECONFIG_DATA=" + string(text)},
		{"INPUT_KUBECONFIG-DATA=" + base64.StdEncoding.EncodeToString(text)},
		{"KUBEWAIT_KUBECONFIG=" + s.Kubeconfig},
		{"KUBEWAIT_SERVER=" + s.Config.Host, "KUBEWAIT_TOKEN=" + token, "KUBEWAIT_CERTIFICATE_AUTHORITY=" + ca},
		{"KUBEWAIT_SERVER=" + s.Config.Host, "KUBEWAIT_TOKEN=" + token, "KUBEWAIT_CERTIFICATE_AUTHORITY=" + string(s.Config.CAData)},
	} {
		s.Env = env
		s.Start("cm/a").Ends(result.Met).Lacks(token)
	}
	s.Env, s.Access = nil, s.Kubeconfig
	s.Start("cm/a --as=nobody").Ends(result.Error, `User "nobody"`).Because("Forbidden")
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
	s.Access = s.KubeconfigWith(func(c *api.Cluster, _ *api.AuthInfo) {
		*c = api.Cluster{Server: "https://cluster.invalid/k8s-proxy/", TLSServerName: "example.com", CertificateAuthorityData: proxy.CA()}
	})
	s.Env = []string{"HTTPS_PROXY=" + tunnel.URL}
	if s.Start("cm/a hpa.v1.autoscaling/none --for-any=create --for-any=delete").Ends(result.Met, "cluster.invalid/k8s-proxy"); tunnels.Load() == 0 {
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
			s.Access = s.Role(rule)
			p := s.Start("cm a b --stable-for=2s").Reports("configmap/b: it does not exist")
			s.Apply(ConfigMap("b"))
			p.Ends(result.Met)
			p = s.Start("cm a b --for=delete").Reports("not been requested")
			s.Kubectl("delete cm a b")
			p.Ends(result.Met)
		})
	}
}

func TestMissingPermissionsAreNamed(t *testing.T) {
	s := parallel(t)
	release := s.held()
	s.Access = s.Role(Allow("get list watch", "deployments replicasets services"))
	p := s.Start("deploy/web").Reports("no permission to list pods in namespace " + s.Namespace)
	s.Start("deploy/web --timeout=0").Ends(result.Timeout, "no permission to list events")
	release()
	if log := p.Ends(result.Met).Log(); strings.Count(log, "no permission") != 1 {
		t.Error("the permission should be named once")
	}
	s.Apply(Service("web"), Job("migrate", "echo column exists | tee /dev/termination-log | tr c C; exit 3"))
	s.Start("svc/web").Ends(result.Met, "list endpointslices")
	for _, asked := range []string{"--quorum=1", "--wait-for-old-pods", "--for=log=x", "--fail-on=unschedulable"} {
		s.Start("deploy/web "+asked).Ends(result.Error, "no permission to list pods").Because("Forbidden")
	}
	s.Start("job/migrate").Ends(result.Error, "no permission to get jobs.batch in namespace "+s.Namespace)
	s.Start("deploy --all -A").Ends(result.Error, "list deployments.apps across the cluster")

	s.Access = s.Role(Allow("list watch", "deployments replicasets jobs pods events"))
	s.Start("job/migrate").Ends(result.Failed, "> column exists", "no permission to get pods/log")
	s.Start("deploy/web --for=log=x").Ends(result.Error, "pods/log")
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
	s.Start("deploy/web svc/web --as=ci --wait-for-old-pods").Ends(result.Met).Lacks("no permission")
	s.Start("job/migrate --as=ci").Ends(result.Failed, "cannot reach the database").Lacks("no permission")
}
