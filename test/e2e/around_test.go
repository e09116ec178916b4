package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestURLIsInEveryReport(t *testing.T) {
	s := parallel(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != marker {
			t.Errorf("the site was sent the credentials %q", r.Header.Get("Authorization"))
		}
		http.Error(w, "##[error]build-1 for "+marker, map[string]int{"/up": http.StatusOK, "/down": http.StatusBadGateway}[r.URL.Path])
	}))
	defer site.Close()
	address := strings.Replace(site.URL, "//", "//bot:"+marker+"@", 1)
	s.Apply(ConfigMap("a"))
	const files = " --junit-file=junit.xml --summary-file=summary.md"
	s.Start("cm/a --expect-text=build-1 --url="+address+"/up"+files).Ends(result.Met, "✓ "+site.URL+"/up +it answered 200").
		Objects("met", "met").Prints("configmap/a condition met\n").Lacks(marker)
	s.fileHas("junit.xml", `name="`+site.URL+`/up"`)

	s.Access = os.DevNull
	s.Start("--timeout=0 --url="+address+"/down"+files).Ends(result.Timeout, `502 Bad Gateway: ## \[error\]build-1`).Because("URLNotReady").Lacks(marker)
	s.fileHas("summary.md", "502 Bad Gateway")
}

func TestAllIsEachThingThatRunsOnce(t *testing.T) {
	s := parallel(t)
	widget := s.Widget("w", Fields{"phase": "Broken"})
	owner := func(apiVersion, kind, name, uid string) Fields {
		return Fields{"metadata": Fields{"ownerReferences": []Fields{{"apiVersion": apiVersion, "kind": kind, "name": name, "uid": uid, "controller": true}}}}
	}
	s.Apply(Object("batch/v1", "CronJob", "backup", Spec(Fields{
		"schedule": "0 0 1 1 *", "jobTemplate": Fields{"spec": Job("backup", "exit 1")["spec"]},
	})))
	uidOf := func(what string) string { return s.Kubectl("get " + what + " -o jsonpath={.metadata.uid}") }
	s.Apply(Deployment("web", Container(Idle, 0)), Pod("bare", Container(Idle, 0)), ConfigMap("settings"), Job("seed", "true"),
		Deployment("owned", Container(Idle, 0), owner(s.Group()+"/v1", "Widget", "w", uidOf(widget))),
		Job("backup-1", "exit 1", owner("batch/v1", "CronJob", "backup", uidOf("cronjob/backup"))))
	rules := "--rules=[{apiVersion: " + s.Group() + "/v1, kind: Widget, current: status.phase == 'Serving'}]"
	p := s.Start("--all", rules).Reports("widget/w")
	s.SetStatus(widget, Fields{"phase": "Serving"})
	p.Ends(result.Met).Prints("deployment.apps/web condition met\njob.batch/seed condition met\npod/bare condition met\n" +
		"widget." + s.Group() + "/w condition met\n")

	s.Access = s.Role(Allow("list watch", "deployments replicasets statefulsets daemonsets jobs pods"))
	unchecked := s.Start("--all", rules).Ends(result.Met, "no permission to list these kinds").Status.Unchecked
	if !slices.ContainsFunc(unchecked, func(u status.Unchecked) bool { return u.Reason == "Forbidden" && u.Kind == "Widget" }) {
		t.Errorf("unchecked is %+v", unchecked)
	}
	s.Access = s.Role(Allow("get", "configmaps"))
	s.Start("--all").Ends(result.Error).Because("Forbidden")
}

func TestAllHasThePodsOfAnOwnerThatItDoesNotJudge(t *testing.T) {
	s := parallel(t)
	uid := s.Kubectl("get " + s.Widget("w", Fields{}) + " -o jsonpath={.metadata.uid}")
	owners := []Fields{{"apiVersion": s.Group() + "/v1", "kind": "Widget", "name": "w", "uid": uid, "controller": true}}
	s.Apply(Deployment("web", Container(Idle, 0)), Pod("member", Container(Crash, 30), Fields{"metadata": Fields{"ownerReferences": owners}}))
	s.Start("--all --max-restarts=1").Ends(result.Failed, "pod/member")

	s.Access = s.Role(Allow("list watch", "deployments replicasets statefulsets daemonsets jobs pods"))
	s.Start("--all --max-restarts=1", "--rules=[{apiVersion: "+s.Group()+"/v1, kind: Widget, current: 'true'}]").Ends(result.Failed, "pod/member")
}

func TestFailedHelmTestIsReportedAndFailsNoLaterWait(t *testing.T) {
	s := parallel(t)
	hook := Fields{"metadata": Fields{"annotations": Fields{"helm.sh/hook": "test"}}, "spec": Fields{"restartPolicy": "Never"}}
	s.Apply(Deployment("web", Container(Idle, 0)), Pod("test", Container("echo no answer; exit 1", 0), hook))
	s.Until("pod/test", "{.status.phase}", "Failed")
	s.Start("--all").Ends(result.Met)
	s.Start("--report-only").EndsReport(result.Failed, "(?s)✗ pod/test.*no answer")
}

func TestURLBesideWaitsIsAskedAfterThem(t *testing.T) {
	s := parallel(t)
	var asked atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer site.Close()
	inputs := []string{"--url=" + site.URL + "/a," + site.URL + "/b", "--waits=[{targets: cm/late}]"}
	s.Start("--timeout=0", inputs...).Ends(result.Timeout, "configmaps/late")
	p := s.Start("", inputs...).Reports("configmap/late")
	if n := asked.Load(); n > 0 {
		t.Errorf("it has asked %d times already", n)
	}
	s.Apply(ConfigMap("late"))
	p.Ends(result.Met, site.URL+"/b")
	s.Start("--timeout=0", inputs...).Ends(result.Met)
}

func TestReportHasEveryLogAndExitsWithZero(t *testing.T) {
	s := parallel(t)
	const diesOnce = "[ -e /keep/ran ] || { touch /keep/ran; echo the first run dies; exit 4; }; echo order 17 was refused; " + Idle
	keeps := Fields{"volumeMounts": []Fields{{"name": "keep", "mountPath": "/keep"}}}
	s.Apply(Deployment("api", Container(Idle, 0, Fields{"image": "acme/missing:1"})), Job("seed", "echo seeded with password="+marker+"; exit 3"))
	s.RollOut(Deployment("web", Container(diesOnce, 0, keeps)))
	s.Until("job/seed", "{.status.conditions[*].type}", "Failed")
	s.Until("events", "{.items[*].message}", "Failed to pull")
	written := s.WithEveryReport()
	s.Start("--report-only").EndsReport(result.Failed,
		"(?s)2 of 3 objects are not ready.*✗ job/seed.*seeded with.*::group::✓ deployment/web.*the first run dies.*order 17 was refused",
		"event Failed.*acme/missing").Lacks(marker, "::error")
	if all := written(); !strings.Contains(all, "the first run dies") || !strings.Contains(all, "order 17") || !strings.Contains(all, "result=failed") {
		t.Errorf("a log or an output is missing:\n%s", all)
	}
	s.Start("deploy/web --report-only").EndsReport(result.Met, "order 17").Lacks("job/seed")
}
