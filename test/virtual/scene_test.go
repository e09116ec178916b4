package virtual

import (
	"cmp"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/cli"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/test/harness"
	. "github.com/kubewait/kubewait/test/testcluster"
)

const (
	namespace = "shop"
	// http1 and http2 say what a proxy speaks.
	http1, http2 = false, true
)

// scene is one test's API server. Its methods name an object as kubectl does, such as "deploy/web".
type scene struct {
	// Proxy is the way to the server for the kubeconfig's current context, "test".
	*Proxy
	t          *testing.T
	server     *apiServer
	network    network
	kubeconfig *api.Config
	stdin      io.Reader
}

// play runs a test on the virtual clock.
func play(t *testing.T, isHTTP2 bool, test func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) }) // the clock stops with the test, so let what sleeps end first
		s := &scene{t: t, server: &apiServer{changed: make(chan struct{})}, network: network{}, kubeconfig: api.NewConfig()}
		s.kubeconfig.CurrentContext = "test"
		s.Proxy = s.addContext("test", isHTTP2)
		test(s)
	})
}

// addContext gives the kubeconfig a context that reaches the server through a proxy of its own.
func (s *scene) addContext(name string, isHTTP2 bool) *Proxy {
	proxy := NewProxy(s.network.listen(), s.server.handler(), isHTTP2)
	s.t.Cleanup(proxy.Stop)
	s.kubeconfig.Clusters[name] = &api.Cluster{Server: proxy.URL, CertificateAuthorityData: proxy.CA()}
	s.kubeconfig.AuthInfos[name] = &api.AuthInfo{Token: "a-t0ken"}
	s.kubeconfig.Contexts[name] = &api.Context{Cluster: name, AuthInfo: name, Namespace: namespace}
	return proxy
}

// Start runs kubewait with a line of arguments, split at spaces, and then more as they are.
func (s *scene) Start(line string, more ...string) *harness.Process {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "kubeconfig")
	if err := clientcmd.WriteToFile(*s.kubeconfig, path); err != nil {
		s.t.Fatal(err)
	}
	return harness.Call(s.t, cli.Process{
		Args: append(strings.Fields(line), more...), Environ: []string{"KUBEWAIT_KUBECONFIG=" + path},
		Stdin: s.stdin, Dial: s.network.dial,
	})
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// Create writes objects. An object's UID is its "Kind/name".
func (s *scene) Create(objects ...Fields) {
	for _, o := range objects {
		kind, meta := kinds.Of(o["apiVersion"].(string), o["kind"].(string)), o["metadata"].(Fields)
		own, _ := meta["namespace"].(string)
		key := object.Key{Namespace: cmp.Or(own, namespace), Name: meta["name"].(string)}
		s.server.write(version{kind: kind, key: key, fields: o.With(Fields{"metadata": Fields{
			"namespace": key.Namespace, "uid": kind.Kind + "/" + key.Name, "generation": 1, "creationTimestamp": now(),
		}})})
	}
}

// find returns the objects of that kind and name, in every namespace.
func (s *scene) find(what string) (found []version) {
	s.t.Helper()
	word, name, _ := strings.Cut(what, "/")
	history, _ := s.server.read()
	for _, entry := range servedKinds().Entries {
		for _, v := range existing(history) {
			isNamed := strings.EqualFold(word, entry.Kind) || strings.Join(entry.Aliases, " ") == word
			if isNamed && v.kind.Is(entry.Resource) && v.key.Name == name {
				found = append(found, v)
			}
		}
	}
	if len(found) == 0 {
		s.t.Fatalf("there is no %s", what)
	}
	return found
}

// Patch merges fields into an object. A patch of the spec raises the generation.
func (s *scene) Patch(what string, patch Fields) {
	s.t.Helper()
	for _, v := range s.find(what) {
		v.fields = v.fields.With(patch)
		if patch["spec"] != nil {
			generation := v.fields["metadata"].(Fields)["generation"].(int)
			v.fields = v.fields.With(Fields{"metadata": Fields{"generation": generation + 1}})
		}
		s.server.write(v)
	}
}

// SetStatus merges fields into an object's status.
func (s *scene) SetStatus(what string, status ...Fields) {
	s.t.Helper()
	s.Patch(what, Fields{"status": Fields{}.With(status...)})
}

// Delete removes objects at once.
func (s *scene) Delete(all ...string) {
	s.t.Helper()
	for _, what := range all {
		for _, v := range s.find(what) {
			v.isDeleted = true
			s.server.write(v)
		}
	}
}

// pathHas matches the requests whose path has a text.
func pathHas(text string) func(*http.Request) bool {
	return func(r *http.Request) bool { return strings.Contains(r.URL.Path, text) }
}

// delay lets each request through after a while.
func delay(d time.Duration) Fault {
	return func(http.ResponseWriter, *http.Request) bool {
		time.Sleep(d)
		return false
	}
}
