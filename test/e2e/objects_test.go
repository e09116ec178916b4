package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestServiceAndIngress(t *testing.T) {
	s := parallel(t)
	backend := Fields{"service": Fields{"name": "web", "port": Fields{"number": 8080}}}
	s.Apply(Service("web", Spec(Fields{"type": "LoadBalancer"})), Service("off"), Object("networking.k8s.io/v1", "Ingress", "web", Spec(Fields{"defaultBackend": backend})))
	s.Start("ing/web svc/off --timeout=0").Ends(result.Timeout, "for: create", "no running pod has the labels app=off")
	s.Start("svc -l app=off").Ends(result.Met, "selects no running pod")
	p := s.Start("svc/web ing/web").Reports("no address")
	for _, what := range []string{"svc/web", "ing/web"} {
		s.SetStatus(what, Fields{"loadBalancer": Fields{"ingress": []Fields{{"hostname": "lb.example.com"}}}})
	}
	p.Reports("no ready endpoint")
	s.Apply(Deployment("web", Container(Idle, 0)))
	if value := p.Ends(result.Met).Status.Objects[0].Value; value != "lb.example.com" {
		t.Errorf("the value is %q", value)
	}
}

func TestWebhookNeedsItsCAAndItsBackend(t *testing.T) {
	s := parallel(t)
	hook := func(client Fields) Fields { // it has no rules, so it is never called
		return Object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", s.Namespace, Fields{"webhooks": []Fields{{
			"name": "check.example.com", "sideEffects": "None", "admissionReviewVersions": []string{"v1"},
			"clientConfig": client.With(Fields{"service": Fields{"namespace": s.Namespace, "name": "hook"}}),
		}}})
	}
	name := "validatingwebhookconfiguration/" + s.Namespace
	s.Apply(hook(Fields{}), Service("hook"))
	s.DeleteAfter(name)
	p := s.Start(name).Reports("no caBundle")
	s.Apply(hook(Fields{"caBundle": "Y2E="}))
	p.Reports("no ready endpoint")
	s.Apply(Deployment("hook", Container(Idle, 0)))
	p.Ends(result.Met)
}

func TestOtherBuiltInKinds(t *testing.T) {
	s := parallel(t)
	claim := func(name, class string) Fields {
		return Object("v1", "PersistentVolumeClaim", name, Spec(Fields{
			"storageClassName": class, "accessModes": []string{"ReadWriteOnce"}, "resources": Fields{"requests": Fields{"storage": "1Mi"}},
		}))
	}
	s.Widget("w")
	s.DeleteAfter("storageclass/" + s.Namespace)
	s.Apply(
		Object("storage.k8s.io/v1", "StorageClass", s.Namespace, Fields{"provisioner": "example.com/none", "volumeBindingMode": "WaitForFirstConsumer"}),
		claim("lazy", s.Namespace), claim("stuck", "nowhere"), Deployment("idle", Container(Idle, 0), Spec(Fields{"replicas": 0})),
		Object("policy/v1", "PodDisruptionBudget", "web", Spec(Fields{"minAvailable": 1})),
		Object("autoscaling/v2", "HorizontalPodAutoscaler", "web", Spec(Fields{"maxReplicas": 2, "scaleTargetRef": Fields{"apiVersion": "apps/v1", "kind": "Deployment", "name": "idle"}})),
	)
	s.Start("pvc/lazy deploy/idle pdb/web hpa/web sa/default apiservice/v1.apps ns/"+s.Namespace+" crd/"+s.Widgets()).
		Ends(result.Met, "bound only when a pod first uses it", "wants no pods", "8 objects")
	s.Start("nodes --all").Ends(result.Met)
	s.Start("pvc/stuck --timeout=0").Ends(result.Timeout, `StorageClass "nowhere" does not exist`)
}

func TestCustomResource(t *testing.T) {
	s := parallel(t)
	p := s.Start(s.Widgets() + "/w").Reports("the server has no kind")
	w := s.Widget("w")
	p.Reports("no status yet")
	s.SetStatus(w, Fields{"colour": "teal"})
	s.Start(w+" --timeout=0").Ends(result.Timeout, "teal", `kind: Widget, current: "status.colour == 'teal'"`)
	s.Patch(w, Spec(Fields{"size": 2}))
	s.SetStatus(w, Conditions("Ready", "True"), Fields{"observedGeneration": "1"})
	p.Reports("its status is of generation 1")
	s.Start(w + " --ignore-generation").Ends(result.Met)
	s.SetStatus(w, Fields{"observedGeneration": 2})
	p.Ends(result.Met)
	s.SetStatus(w, Conditions("Stalled", "True"))
	s.Start(w).Ends(result.Failed).Because("Stalled")
}

func TestConditionsHoldTogether(t *testing.T) {
	s := parallel(t)
	w := s.Widget("w", Conditions("Synced", "True", "Ready", "False"))
	s.Apply(ConfigMap("flag", Fields{"data": Fields{"state": "on"}}))
	both := s.Start(w + " --for=condition=Synced --for=condition=Ready").Reports("Ready=False")
	s.SetStatus(w, Conditions("Synced", "False", "Ready", "True"))
	both.Reports("Synced=False")
	s.SetStatus(w, Conditions("Synced", "True", "Ready", "True"))
	both.Ends(result.Met)

	p := s.Start(w, "--for=cel=status.members >= spec.size + 2", "--fail-on=jsonpath=.status.phase=Aborted").Reports("status.members is missing")
	s.SetStatus(w, Fields{"members": 2})
	p.Reports("status.members is 2, spec.size is 1")
	s.SetStatus(w, Fields{"members": 3, "phase": "Aborted"})
	p.Ends(result.Failed, `fail-on holds: \{.status.phase\} is "Aborted"`)
}

func TestSelectionIsLive(t *testing.T) {
	s := parallel(t)
	p := s.Start("cm,secret -l app=shard --min-count=3").Reports("nothing matches configmaps,secrets -l app=shard")
	s.Apply(ConfigMap("a", Labelled("shard")), ConfigMap("b", Labelled("shard")))
	p.Reports("matches only 2")
	s.Kubectl("label cm/a app-")
	s.Apply(ConfigMap("c", Labelled("shard")), Object("v1", "Secret", "d", Labelled("shard")))
	p.Ends(result.Met).Prints("configmap/b condition met\nconfigmap/c condition met\nsecret/d condition met\n")

	s.Start("deploy -l app=typo --timeout=0").Ends(result.Timeout, "app=typo").Because("NotFound")
	s.Start("deploy -l app=typo --min-count=0").Ends(result.Met).Prints("")
	s.Start("cm -A -l app=shard --field-selector=metadata.namespace=" + s.Namespace + ",metadata.name!=b -o name").Ends(result.Met).Prints("configmap/c\n")
	s.Start("cm --field-selector=data.x=y").Ends(result.Invalid, "field-selector")
}

func TestKubectlLines(t *testing.T) {
	s := parallel(t)
	s.RollOut(Deployment("web", Container(Idle, 0)))
	for _, line := range []string{
		"--for=condition=available Deployment.apps web",
		"--for condition=Available deployments.v1.apps/web --request-timeout=5s -v=2",
		"deploy --all --for=jsonpath={.status.readyReplicas}=1",
		`deploy/web --for=jsonpath={.status.conditions[?(@.type=="Available")].status}=True -o name`,
		"deploy/web --for=jsonpath=status.replicas -o jsonpath={.kind}/{.metadata.name}",
		"deploy/web --for=condition=Available -o go-template={{.spec.replicas}}",
		"deploy/web --for=condition=Available -o yaml",
		"deploy/web --for=condition=Available -o json --timeout=0",
	} {
		s.Start(line).Ends(result.Met).Prints(s.Kubectl("wait " + line))
	}
	s.Start("all -l app=web -o name").Ends(result.Met, "pod/web-", "deployment.apps/web\n", "replicaset.apps/web-")
}

func TestDelete(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("held", Fields{"metadata": Fields{"finalizers": []string{"example.com/backup"}}}), ConfigMap("a", Labelled("lock")), ConfigMap("b", Labelled("lock")))
	s.Kubectl("delete cm/held --wait=false")
	s.Start("cm/held --for=delete --timeout=0").Ends(result.Timeout, "example.com/backup")
	s.Start("cm/held --timeout=0").Ends(result.Timeout, "being deleted")
	s.Patch("cm/held", Fields{"metadata": Fields{"finalizers": nil}})
	s.Start("cm/held "+s.Widgets()+"/w --for=delete").Ends(result.Met, "the server has no kind")
	s.Start("deplyo/web --for=delete").Ends(result.Invalid, `did you mean "deploy"`)

	p := s.Start("cm -l app=lock --for=delete").Reports("configmap/b")
	s.Kubectl("label cm/a app-") // it stops matching, and is not gone
	s.Kubectl("delete cm/b")
	s.Apply(ConfigMap("b", Labelled("lock")), ConfigMap("later", Labelled("lock")))
	p.Reports("✓ configmap/b")
	s.Kubectl("delete cm/a")
	p.Ends(result.Met).Prints("configmap/a condition met\nconfigmap/b condition met\n")

	selected := s.Start("cm --field-selector=metadata.name=brief --for=create --for=delete").Reports("nothing matches")
	p = s.Start("cm/brief --for=create --for=delete").Reports("does not exist")
	s.Apply(ConfigMap("brief"))
	s.Kubectl("delete cm/brief")
	p.Ends(result.Met)
	selected.Ends(result.Met).Prints("configmap/brief condition met\n")
}

func TestCascadingDelete(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"Deployment", "DaemonSet"} {
		t.Run(kind, func(t *testing.T) {
			s := parallel(t)
			s.RollOut(Workload(kind, "agent", Container(SlowExit, 0), PodSpec(Fields{"terminationGracePeriodSeconds": 30})))
			s.Apply(Workload(kind, "agent-two", Container(Idle, 0)))
			s.Kubectl("delete " + kind + "/agent")
			s.Start(kind + "/agent --for=delete --wait-for-old-pods").Ends(result.Met)
			s.requires("pods -l app=agent", "{.items}", "[]")
		})
	}
}

func TestLogLine(t *testing.T) {
	s := parallel(t)
	script := "echo x >>/keep/runs; [ $(wc -l </keep/runs) -gt 1 ] || { sleep 2; exit 1; }; head -c 3000000 /dev/zero | tr '\\0' x; echo; echo listening on 8080; " + Idle
	s.Apply(Deployment("web", Container(script, 0), Spec(Fields{"replicas": 2})))
	s.Start("deploy/web", "--for=log=^listening on [0-9]+$").Ends(result.Met)
	s.Start("deploy/web --timeout=0", "--for=log=listening").Ends(result.Met)
	s.Start("deploy/web --timeout=0", "--for=log=never").Ends(result.Timeout, "0/2 pods have logged", "│ listening on 8080")
	s.Start("deploy/web", "--fail-on=log=listening").Ends(result.Failed, "fail-on holds: pod/web-")
	s.Start("deploy/web", "--fail-on=log=FATAL").Ends(result.Met)
}

func TestMoreLogsThanStreams(t *testing.T) {
	s := parallel(t)
	s.Apply(Pod("chatty", Unprobed("sleep 3; seq 30; "+Idle)))
	var conditions []string
	for n := range 30 {
		conditions = append(conditions, fmt.Sprintf("--for=log=^%d$", n+1))
	}
	s.Start("pod/chatty", conditions...).Ends(result.Met)
}

func TestManifestsAndWaits(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Idle, 0)), Service("web"), ConfigMap("lock"), ConfigMap("from-url"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, ConfigMap("from-url")) }))
	defer server.Close()
	s.Write("k8s/web.yaml", "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: web}\n---\n"+
		"apiVersion: batch/v1\nkind: Job\nmetadata: {name: gone, annotations: {helm.sh/hook: pre-install}}\n---\n"+
		"apiVersion: v1\nkind: Pod\nmetadata: {name: smoke, annotations: {helm.sh/hook: test}}\n")
	s.Write("k8s/overlay/other.yaml", "cm/other")
	s.Stdin = strings.NewReader("service/web\ndeployment.apps/web\n")
	s.Start("-f k8s -f - -f "+server.URL+" -o name").Ends(result.Met, "job/gone is left out", "skipped pod/smoke", "overlay is not read").
		Prints("deployment.apps/web\nservice/web\nconfigmap/from-url\n")

	s.Stdin = nil
	p := s.Start("--waits", "- {type: pods, selector: [app=web], for: condition=Ready}\n- {targets: cm/lock, for: delete}\n").Reports("✓ pod/web-")
	s.Kubectl("delete deploy/web --cascade=foreground") // an entry that is met stays met
	s.Kubectl("delete cm/lock")
	p.Ends(result.Met)
}

func TestManyNamesShareOneWatch(t *testing.T) {
	s := parallel(t)
	var names []string
	var objects []Fields
	for n := range 60 {
		names, objects = append(names, fmt.Sprint("c", n)), append(objects, ConfigMap(fmt.Sprint("c", n)))
	}
	s.Apply(objects[1:]...)
	var proxy *Proxy
	proxy, s.Access = s.Proxied(true)
	p := s.Start("cm", names...).Reports("configmap/c0")
	s.Apply(objects[0])
	p.Ends(result.Met)
	if requests := proxy.Requests(); len(requests) > 3 || strings.Count(strings.Join(requests, "\n"), "GET ") != len(requests) {
		t.Errorf("the requests were %q", requests)
	}
}
