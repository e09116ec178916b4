//go:build gitops

package gitops

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// These tests are of what is particular to Argo CD's API. They leave refresh and the namespace at their defaults.

func throughArgo(r *Repo, api ArgoAPI) *harness.Runner {
	runner := harness.New(r.Scene)
	runner.Access, runner.Env = os.DevNull, append(api.Inputs(), "KUBEWAIT_NAMESPACE=")
	return runner
}

// syncedApp returns a repository whose folder "app" is deployed at version 1, and its Application as a target.
func syncedApp(t *testing.T) (*Repo, string) {
	t.Parallel()
	r := NewRepo(NewScene(t))
	r.Push(Folder("app", Web("1"), Service("web")))
	r.StartArgo(r.Application("app"))
	return r, "app/" + r.AppName("app")
}

func uncheckedOf(p *harness.Process) (reasons string) {
	for _, u := range p.Status.Unchecked {
		reasons += u.Reason + " " + u.Name + ";"
	}
	return reasons
}

func TestTokenAloneFindsTheCommit(t *testing.T) {
	r, app := syncedApp(t)
	commit := r.Push(Folder("app", Web("2"), Service("web")))
	throughArgo(r, r.ArgoAPI(CI)).Start(app+" --strict").Ends(result.Met, commit[:7], "page: https://.*/applications/argocd/"+r.AppName("app"))
	r.RequireServing("2", 1)

	r.Push(Folder("app", Crashing("3"), Service("web")))
	p := throughArgo(r, r.ArgoAPI(NoLogs)).Start(app+harness.Quick).Ends(result.Failed, "exited with code 1").Lacks(CrashLog, "no ready endpoint")
	if n := strings.Count(p.Log(), "`logs, get`"); n != 1 {
		t.Errorf("the missing permission is named %d times", n)
	}
}

func TestLogsAreSearchedAndShownThroughArgoCD(t *testing.T) {
	r, app := syncedApp(t)
	r.Push(Folder("app", web("2", "echo first words; sleep 3; echo FATAL; "+Idle, 3600)))
	p := throughArgo(r, r.ArgoAPI(CI)).Start(app+" --fail-on=log=FATAL --live-logs").Ends(result.Failed, "FATAL")
	if n := strings.Count(strings.Split(p.Log(), "✗")[0], "first words"); n != 1 {
		t.Errorf("live-logs has shown a line %d times", n)
	}
}

func TestEventsExplainThroughArgoCD(t *testing.T) {
	r, app := syncedApp(t)
	r.Push(Folder("app", Web("2").With(PodSpec(Fields{"volumes": []Fields{{"name": "v", "configMap": Fields{"name": "absent"}}}}),
		Spec(Fields{"template": Spec(Fields{"containers": []Fields{
			Container(Idle, 0, Fields{"volumeMounts": []Fields{{"name": "v", "mountPath": "/v"}}}),
		}})}))))
	throughArgo(r, r.ArgoAPI(CI)).Start(app+" --fail-on=stuck"+harness.Quick).Ends(result.Failed, `"absent"`)
}

func TestHiddenApplicationsAreNoSilentPass(t *testing.T) {
	t.Parallel()
	r := NewRepo(NewScene(t))
	platform := Fields{"project": "platform"}
	commit := r.Push(Folder("root", r.Application("middle", platform)), Folder("middle", r.Application("app")), Folder("app", Web("1")))
	r.StartArgo(r.Application("root"))
	r.UntilSynced(r.App("app"), commit, "Healthy")
	runner, hidden := throughArgo(r, r.ArgoAPI(CI)), r.AppName("middle")

	for _, folder := range []string{"root", "app"} { // its parent, and its child
		p := runner.Start("app/"+r.AppName(folder)+" --expect-revision="+commit).Ends(result.Met, "applications, get")
		if got := uncheckedOf(p); got != "Forbidden "+hidden+";" {
			t.Errorf("%s has left unchecked: %s", folder, got)
		}
	}
	runner.Start("app/"+hidden+" --timeout=3s").Ends(result.Timeout, "does not exist, or the token lacks").Because("NotFound")
	runner.Start("app/" + hidden + " --for=delete --strict").Ends(result.Failed).Because("Forbidden")
}

func TestPodsThatTheProjectHidesAreAGap(t *testing.T) {
	t.Parallel()
	r := NewRepo(NewScene(t))
	r.DeleteAfter("-n", ArgoNamespace, "appproject/"+r.Namespace)
	r.createInArgo(Object(argoVersion, "AppProject", r.Namespace, Fields{"metadata": Fields{"namespace": ArgoNamespace}}, Spec(Fields{
		"sourceRepos": []string{"*"}, "destinations": []Fields{{"server": "*", "namespace": "*"}},
		"namespaceResourceWhitelist": []Fields{{"group": "apps", "kind": "Deployment"}},
	})))
	r.Push(Folder("app", Web("1")))
	r.StartArgo(r.Application("app", Fields{"project": r.Namespace}))
	r.Push(Folder("app", Web("2")))
	p := throughArgo(r, r.ArgoAPI(Admin)).Start("app/"+r.AppName("app")+" --expect-image="+Image("2")).Ends(result.Met, "namespaceResourceWhitelist")
	if r.RequireServing("2", 1); uncheckedOf(p) != "OutsideTree web;" {
		t.Errorf("it has left unchecked: %s", uncheckedOf(p))
	}
}

func TestApplicationSetThroughArgoCD(t *testing.T) {
	t.Parallel()
	r := NewRepo(NewScene(t))
	r.Push(Folder("app", Web("1")), Folder("other", Named("other", Idle)))
	r.StartSet(r.Namespace, "app", "other")
	set, runner := "appset/"+r.Namespace, throughArgo(r, r.ArgoAPI(CI))

	commit := r.Push(Folder("app", Web("2")))
	runner.Start(set+" --strict").Ends(result.Met, commit[:7])
	r.RequireServing("2", 1)
	r.Push(Folder("app", Crashing("3")))
	runner.Start("apps -l app="+r.Namespace+harness.Quick).Ends(result.Failed, CrashLog)
	throughArgo(r, r.ArgoAPI(NoLogs)).Start(set).Ends(result.Error, "`applicationsets, get`").Because("Forbidden")
}

func TestApplicationIsDeletedThroughArgoCD(t *testing.T) {
	r, app := syncedApp(t)
	p := throughArgo(r, r.ArgoAPI(CI)).Start(app + " --for=delete --strict").Reports("deletion has not been requested")
	r.Kubectl("delete " + r.App("app"))
	p.Ends(result.Met)
}

func TestFaultsOnTheWayToArgoCDAreRiddenOut(t *testing.T) {
	isStream := func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/stream/") }
	for name, disturb := range map[string]func(*Proxy){
		"an ingress answers 502": func(p *Proxy) {
			p.Inject(Refuse(http.StatusBadGateway, 0))
			p.Cut()
			time.Sleep(patience)
			p.Inject(nil)
		},
		"a proxy holds streams back": func(p *Proxy) {
			p.Inject(When(isStream, Hang))
			p.Cut()
		},
		"the connections go silent": (*Proxy).Freeze,
	} {
		t.Run(name, func(t *testing.T) {
			r, app := syncedApp(t)
			proxy, api := r.ArgoProxy()
			r.Push(Folder("app", Gated("2")))
			p := throughArgo(r, api).Start(app).Reports("has arrived")
			r.UntilPod("2")
			disturb(proxy)
			p.Outlasts(0)
			r.Ungate("2")
			p.Ends(result.Met)
			r.RequireServing("2", 1)
			if slices.ContainsFunc(proxy.Requests(), func(line string) bool { return !strings.HasPrefix(line, "GET ") }) {
				t.Error("it has sent more than GET")
			}
		})
	}
}

func TestNoSecretIsWrittenThroughArgoCD(t *testing.T) {
	t.Parallel()
	const marker = harness.Marker
	r := NewRepo(NewScene(t))
	secrets := Fields{"image": Image("{{ .Values.tag }}"), "args": []string{marker}, "env": []Fields{{"name": "PW", "value": "{{ .Values.password }}"}}}
	r.Push(Chart("1.0.0", Deployment("web", Container(Crash, 30, secrets)), Object("v1", "Secret", "db", Fields{"stringData": Fields{"a": marker}})))
	helm := Fields{
		"values": "password: " + marker, "valuesObject": Fields{"tag": "1", "db": Fields{"token": marker}},
		"parameters": []Fields{{"name": "apiKey", "value": marker}},
	}
	r.createInArgo(r.Application("app", Fields{"source": Fields{"path": "chart", "helm": helm}}))
	api := r.ArgoAPI(CI)
	runner := throughArgo(r, api)
	runner.Env = append(runner.Env, "ARGOCD_OPTS=--grpc-web --header 'X-Access: Basic "+marker+"x'")
	written := runner.WithEveryReport()
	line := "app/" + r.AppName("app") + harness.Quick
	// GitHub is told of each credential once, so that it can mask it.
	requireHidden := func(p *harness.Process) {
		t.Helper()
		all := written()
		for line := range strings.Lines(p.Log()) {
			if !strings.HasPrefix(line, "::add-mask::") {
				all += line
			}
		}
		if strings.Contains(all, marker) || strings.Contains(all, api.Token) {
			t.Errorf("a secret has been written:\n%s", all)
		}
	}
	requireHidden(runner.Start(line).Ends(result.Failed, CrashLog))

	r.Push(Files{"chart/templates/broken.yaml": `{{ fail (printf "cannot use %s" .Values.password) }}`})
	requireHidden(runner.Start(line).Ends(result.Failed, "cannot use"))
}
