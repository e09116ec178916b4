package e2e

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestMissingVolumeIsStuck(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Idle, 0), PodSpec(Fields{"volumes": []Fields{{"name": "keep", "secret": Fields{"secretName": "tls"}}}})))
	patient := s.Start("deploy/web" + quick).Reports(`secret "tls" not found`)
	s.Start("deploy/web --fail-on=stuck" + quick).Ends(result.Failed).Because("FailedMount")
	patient.Outlasts(0)
}

func TestLiveLogsHaveEachLineOnce(t *testing.T) {
	s := parallel(t)
	p := s.Start("job/migrate --live-logs").Reports("does not exist")
	s.Apply(Job("migrate", "for i in 1 2 3; do echo step $i; sleep 1; done"))
	log := p.Ends(result.Met).Log()
	for _, line := range []string{"step 1", "step 2", "step 3"} {
		if strings.Count(log, line) != 1 {
			t.Errorf("%q is not in the log once", line)
		}
	}
}

func TestChangesAndDiagnosticsShowNoValues(t *testing.T) {
	s := parallel(t)
	s.RollOut(Deployment("web", Container(Idle, 0)))
	s.Apply(Deployment("web", Container(Crash, 30, image("1.37"), Fields{"env": []Fields{{"name": "DB_URL", "value": "hunter2"}}})))
	s.Start("deploy/web --diagnostics-dir=evidence"+quick).Ends(result.Failed, "changed: image busybox:1.36 → .*1.37.*DB_URL").Lacks("hunter2")
	var saved strings.Builder
	_ = fs.WalkDir(os.DirFS(s.Dir), "evidence", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			saved.WriteString(s.Read(path))
		}
		return err
	})
	if text := saved.String(); strings.Contains(text, "hunter2") || !strings.Contains(text, "DB_URL") || !strings.Contains(text, "cannot reach the database") {
		t.Errorf("the diagnostics hold:\n%s", text)
	}
}

// TestPodsReadTheSameInBothEncodings compares the hand-written protobuf decoder with the JSON one, on the real server's answers.
func TestPodsReadTheSameInBothEncodings(t *testing.T) {
	s := parallel(t)
	s.Apply(Job("failed", "echo bad >/dev/termination-log; exit 7"), Pod("changed", Container(Idle, 0)),
		Pod("claims", Container(Idle, 0), Spec(Fields{"volumes": []Fields{{"name": "keep", "persistentVolumeClaim": Fields{"claimName": "data"}}}})),
		Pod("crashing", Container(Crash, 30), Spec(Fields{
			"initContainers": []Fields{Unprobed("true", Fields{"name": "init"})}, "readinessGates": []Fields{{"conditionType": "example.com/lb"}},
		})))
	s.Until("pod/changed", "{.status.phase}", "Running")
	time.Sleep(time.Second) // the write of the new image must have a later timestamp than the pod
	s.Kubectl("set image pod/changed main=busybox:1.37")
	s.Until("pods", "{.items[*].status.containerStatuses[*].state.waiting.reason}", "CrashLoopBackOff")
	s.Until("job/failed", "{.status.failed}", "1")
	client, err := rest.HTTPClientFor(s.Config)
	if err != nil {
		t.Fatal(err)
	}
	get := func(name, accept string) []byte {
		request, _ := http.NewRequest(http.MethodGet, s.Config.Host+"/api/v1/namespaces/"+s.Namespace+"/pods/"+name, nil)
		request.Header.Set("Accept", accept)
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		body, _ := io.ReadAll(response.Body)
		return body
	}
	for name := range strings.FieldsSeq(s.Kubectl("get pods -o jsonpath={.items[*].metadata.name}")) {
		var want, got *object.Object
		s.Eventually("the pod is the same in two answers", func() bool {
			var envelope runtime.Unknown
			want, err = object.Decode(get(name, "application/json"), kinds.Pod, false)
			if err = errors.Join(err, envelope.Unmarshal(get(name, runtime.ContentTypeProtobuf)[4:])); err == nil {
				got, err = object.NewPodDecoder().Decode(envelope.Raw)
			}
			return err != nil || want.ResourceVersion == got.ResourceVersion
		})
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: %v\nprotobuf %+v\nJSON     %+v", name, err, got.Pod, want.Pod)
		}
	}
}

func TestPluginsTokenIsMasked(t *testing.T) {
	s := parallel(t)
	echo := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, _ = fmt.Fprint(w, Fields{"kind": "Status", "code": 403, "message": "not with " + r.Header.Get("Authorization")})
	}))
	defer echo.Close()
	const version = "client.authentication.k8s.io/v1"
	credential := Fields{"apiVersion": version, "kind": "ExecCredential", "status": Fields{"token": "from-the-plugin"}}
	s.Access = s.KubeconfigWith(func(cluster *api.Cluster, user *api.AuthInfo) {
		*cluster = api.Cluster{Server: echo.URL, InsecureSkipTLSVerify: true}
		*user = api.AuthInfo{Exec: &api.ExecConfig{APIVersion: version, Command: "echo", Args: []string{credential.String()}, InteractiveMode: api.NeverExecInteractiveMode}}
	})
	s.Start("cm/a").Ends(result.Error, `Bearer \*\*\*`).Lacks("from-the-plugin")
}

func TestDisableHTTP2(t *testing.T) {
	s := parallel(t)
	var proxy *Proxy
	proxy, s.Access = s.Proxied(true)
	proxy.Inject(When(func(r *http.Request) bool { return r.ProtoMajor == 2 }, Refuse(http.StatusForbidden, 0)))
	s.Start("sa/default").Ends(result.Error)
	s.Env = []string{"DISABLE_HTTP2=1"}
	s.Start("sa/default").Ends(result.Met)
}
