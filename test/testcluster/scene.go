package testcluster

import (
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Scene is one test's namespace and folder. Its methods end the test when they fail.
type Scene struct {
	*Cluster
	T         *testing.T
	Namespace string
	Dir       string
}

// NewScene makes a namespace. Without a cluster it skips the test, or under CI fails it.
func NewScene(t *testing.T) *Scene {
	t.Helper()
	c, err := Open()
	if errors.Is(err, ErrNone) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	s := &Scene{Cluster: c, T: t, Namespace: "test-" + strings.ToLower(rand.Text()[:8]), Dir: t.TempDir()}
	const namespaces = "/api/v1/namespaces"
	s.must("", c.Send(http.MethodPost, namespaces, Object("v1", "Namespace", s.Namespace)))
	t.Cleanup(func() { _ = c.Send(http.MethodDelete, namespaces+"/"+s.Namespace, Fields{}) })
	// No pod is admitted before the service account exists, so the test does not wait for its controller.
	s.must("", c.Send(http.MethodPost, namespaces+"/"+s.Namespace+"/serviceaccounts", Object("v1", "ServiceAccount", "default")))
	return s
}

// DeleteAfter removes an object outside the scene's namespace when the test ends.
func (s *Scene) DeleteAfter(what ...string) {
	s.T.Cleanup(func() { _, _ = s.Cluster.Kubectl("", append([]string{"delete", "--wait=false"}, what...)...) })
}

func (s *Scene) must(out string, err error) string {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
	return out
}

// Kubectl runs a line of kubectl, split at spaces, in the namespace.
func (s *Scene) Kubectl(line string, more ...string) string {
	s.T.Helper()
	return s.must(s.Cluster.Kubectl("", append(strings.Fields("-n "+s.Namespace+" "+line), more...)...))
}

// Apply creates or updates objects.
func (s *Scene) Apply(objects ...Fields) {
	s.T.Helper()
	s.must(s.Cluster.Kubectl(List(objects...).String(), "-n", s.Namespace, "apply", "--server-side", "--validate=false", "--force-conflicts", "-f", "-"))
}

// Patch merges fields into an object.
func (s *Scene) Patch(what string, fields Fields) {
	s.T.Helper()
	s.Kubectl("patch --type=merge "+what, "-p", fields.String())
}

// SetStatus merges fields into an object's status.
func (s *Scene) SetStatus(what string, status ...Fields) {
	s.T.Helper()
	s.Patch(what+" --subresource=status", Fields{"status": Fields{}.With(status...)})
}

// Until polls a JSONPath of `kubectl get` until its output holds the text.
func (s *Scene) Until(what, path, text string) {
	s.T.Helper()
	s.Eventually(what+" "+path+" holds "+text, func() bool {
		out, err := s.Cluster.Kubectl("", append(strings.Fields("-n "+s.Namespace+" get "+what), "-o", "jsonpath="+path)...)
		return err == nil && strings.Contains(out, text)
	})
}

// Eventually polls until something holds.
func (s *Scene) Eventually(what string, holds func() bool) {
	s.T.Helper()
	Eventually(s.T, what, holds)
}

// Eventually polls until something holds, and ends the test if that takes longer than any test's wait.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline, pause := time.Now().Add(4*time.Minute), 20*time.Millisecond; !holds(); pause = min(2*pause, time.Second) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
		time.Sleep(pause)
	}
}

// RollOut applies a workload and waits until kubectl finds it rolled out.
func (s *Scene) RollOut(workload Fields) {
	s.T.Helper()
	s.Apply(workload)
	s.Kubectl("rollout status --timeout=3m " + workload["kind"].(string) + "/" + workload["metadata"].(Fields)["name"].(string))
}

// Group is the API group of the scene's own CRD.
func (s *Scene) Group() string { return s.Namespace + ".example.com" }

// Widgets is the scene's own kind, whether or not it is installed.
func (s *Scene) Widgets() string { return "widgets." + s.Group() }

// Widget installs the scene's CRD and makes an object of it, whose target it returns.
func (s *Scene) Widget(name string, status ...Fields) string {
	s.T.Helper()
	s.Apply(CRD(s.Group()))
	s.DeleteAfter("crd/" + s.Widgets())
	s.Until(s.Widgets(), "{.kind}", "List")
	s.Apply(Object(s.Group()+"/v1", "Widget", name, Spec(Fields{"size": 1})))
	if len(status) > 0 {
		s.SetStatus(s.Widgets()+"/"+name, status...)
	}
	return s.Widgets() + "/" + name
}

// Write makes a file in the scene's folder and returns its path.
func (s *Scene) Write(name, text string) string {
	s.T.Helper()
	path := filepath.Join(s.Dir, name)
	return s.must(path, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)))
}

// Read returns a file of the scene's folder.
func (s *Scene) Read(name string) string {
	s.T.Helper()
	data, err := os.ReadFile(filepath.Join(s.Dir, name))
	return s.must(string(data), err)
}

// KubeconfigWith writes a changed copy of the kubeconfig and returns its path.
func (s *Scene) KubeconfigWith(change func(*api.Cluster, *api.AuthInfo)) string {
	s.T.Helper()
	file, err := clientcmd.LoadFromFile(s.Kubeconfig)
	s.must("", err)
	context := file.Contexts[file.CurrentContext]
	change(file.Clusters[context.Cluster], file.AuthInfos[context.AuthInfo])
	path := filepath.Join(s.Dir, "kubeconfig-"+rand.Text()[:6])
	return s.must(path, clientcmd.WriteToFile(*file, path))
}

// Token returns one for a service account that has only these rules, each made by Allow.
func (s *Scene) Token(rules ...Fields) string {
	s.T.Helper()
	const rbac = "rbac.authorization.k8s.io"
	name := "ci-" + strings.ToLower(rand.Text()[:6])
	s.Apply(Object("v1", "ServiceAccount", name), Object(rbac+"/v1", "Role", name, Fields{"rules": rules}),
		Object(rbac+"/v1", "RoleBinding", name, Fields{
			"roleRef":  Fields{"apiGroup": rbac, "kind": "Role", "name": name},
			"subjects": []Fields{{"kind": "ServiceAccount", "name": name, "namespace": s.Namespace}},
		}))
	return strings.TrimSpace(s.Kubectl("create token " + name))
}

// Role returns a kubeconfig for a Token.
func (s *Scene) Role(rules ...Fields) string {
	s.T.Helper()
	token := s.Token(rules...)
	return s.KubeconfigWith(func(_ *api.Cluster, user *api.AuthInfo) { *user = api.AuthInfo{Token: token} })
}

// Allow is a rule of a Role, with verbs and resources separated by spaces.
func Allow(verbs, resources string, names ...string) Fields {
	return Fields{"apiGroups": []string{"*"}, "verbs": strings.Fields(verbs), "resources": strings.Fields(resources), "resourceNames": names}
}

// Proxied starts a Proxy, and returns it with a kubeconfig that goes through it.
func (s *Scene) Proxied(http2 bool) (*Proxy, string) {
	s.T.Helper()
	p, err := s.Proxy(http2)
	s.must("", err)
	s.T.Cleanup(p.Stop)
	return p, s.KubeconfigWith(func(cluster *api.Cluster, user *api.AuthInfo) {
		*cluster, *user = api.Cluster{Server: p.URL, CertificateAuthorityData: p.CA()}, api.AuthInfo{Token: "the-proxy-has-its-own"}
	})
}
