package helm

import (
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// revision is a hand-made record of the release web. Its chart has the version 1.N.0 and the image web:N, where N is
// chart.
type revision struct {
	number, chart              int
	status, description, hooks string
	// more is appended to the manifest.
	more string
}

const chartManifest = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
  spec: {template: {spec: {containers: [{name: web, image: "web:%d"}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: dashboard, namespace: monitoring}}`

// in returns the Secret or the ConfigMap that stores the revision.
func (r revision) in(kind string) string {
	data, _ := io.ReadAll(pack(fmt.Sprintf(`{"info":{"status":%q,"description":%q,"last_deployed":"2030-01-01T00:00:00Z",
		"deleted":"2030-01-01T00:00:00Z"},
		"chart":{"metadata":{"name":"web","version":"1.%d.0"}},"config":{"db":{"password":"hunter2"}},"manifest":%q,"hooks":[%s]}`,
		r.status, r.description, r.chart, fmt.Sprintf(chartManifest, r.chart)+r.more, r.hooks)))
	if kind == "Secret" {
		data = base64.StdEncoding.AppendEncode(nil, data)
	}
	return fmt.Sprintf(`{apiVersion: v1, kind: %s, data: {release: %q}, metadata: {name: sh.helm.release.v1.web.v%d,
		labels: {owner: helm, name: web, version: "%[3]d", status: %s}}}`, kind, data, r.number, r.status)
}

func hook(kind, name, phase string) string {
	apiVersion := map[string]string{"Job": "batch/v1", "Pod": "v1", "ConfigMap": "v1"}[kind]
	return fmt.Sprintf(`{"manifest":"{apiVersion: %s, kind: %s, metadata: {name: %s}}",
		"last_run":{"started_at":"2030-01-01T00:00:00Z","phase":%q}}`, apiVersion, kind, name, phase)
}

func deployed(number int) revision { return revision{number: number, chart: number, status: Deployed} }

func rollback(number, to int) revision {
	return revision{number: number, chart: to, status: Deployed, description: fmt.Sprint("Rollback to ", to)}
}

func waitFor(t *testing.T, revisions ...revision) *judge.Wait {
	w := judge.New(t, check.NewTable(Kinds())).Target(Kind, "web")
	for _, r := range revisions {
		w.Create(r.in("Secret"))
	}
	return w
}

func TestStatesOfARelease(t *testing.T) {
	for _, test := range []struct {
		status       string
		state        verdict.State
		reason, text string
	}{
		{Deployed, verdict.Met, "", "release 10, of chart web 1.2.0, is deployed"},
		{"pending-install", verdict.Pending, "ReleasePending", "is pending-install"},
		{"pending-upgrade", verdict.Pending, "ReleasePending", "roll the release back"},
		{PendingRollback, verdict.Pending, "ReleasePending", "is pending-rollback"},
		{Failed, verdict.Failed, "ReleaseFailed", "release 10 has failed: what Helm says"},
		{Uninstalling, verdict.Pending, "Terminating", ""},
		{Uninstalled, verdict.Pending, "NotFound", "helm list --all"},
	} {
		for _, storage := range []string{"Secret", "ConfigMap"} {
			t.Run(test.status+" in a "+storage, func(t *testing.T) {
				w, newest := waitFor(t), revision{number: 10, chart: 2, status: test.status, description: "what Helm says"}
				w.Create(deployed(9).in(storage), newest.in(storage)) // 9 is the later one as text
				w.Requires(test.state, test.reason, test.text)
				for _, q := range w.Queries {
					if q.Whole && q.Name != "sh.helm.release.v1.web.v10" {
						t.Errorf("the data of more than the newest record is read: %+v", q)
					}
				}
			})
		}
	}
}

func TestFailedReleaseWithoutFailFast(t *testing.T) {
	w := waitFor(t, revision{number: 1, status: Failed})
	w.Input.FailFast = false
	w.Requires(verdict.Pending, "ReleaseFailed", "release 1 has failed")
}

func TestDescriptionIsCutBeforeItQuotesAValue(t *testing.T) {
	for description, want := range map[string]string{
		`data.key: Invalid value: "hunter2": too short`:  "data.key: Invalid value: …",
		`spec.type: Unsupported value: "hunter2"`:        "spec.type: Unsupported value: …",
		`cannot patch "web": {"data":{"key":"hunter2"}}`: `cannot patch "web": {…}`,
		`cannot convert map[key:hunter2]`:                "cannot convert map[…]",
		"the chart refuses hunter2 as a password":        "the chart refuses *** as a password",
	} {
		out := waitFor(t, revision{number: 1, status: Failed, description: description}).
			Requires(verdict.Failed, "ReleaseFailed", want)
		if shown := fmt.Sprint(out.Verdict, out.Object.Unstructured(Kind)); strings.Contains(shown, "hunter2") {
			t.Errorf("a value is shown in %s", shown)
		}
	}
}

func TestCreateAndDelete(t *testing.T) {
	waitFor(t).For("delete").Requires(verdict.Met, "", "")
	waitFor(t).For("create").Requires(verdict.Pending, "NotFound", "")
	waitFor(t, revision{number: 1, status: Failed}).For("create").Requires(verdict.Met, "", "")

	w := waitFor(t, deployed(1)).For("delete")
	w.Requires(verdict.Pending, "NotDeleted", "")
	w.Create(revision{number: 1, status: Uninstalled}.in("Secret"))
	w.Requires(verdict.Met, "", "")
}

func TestRecordsThatAreNotRead(t *testing.T) {
	w := waitFor(t, deployed(1)).For("delete")
	w.Access["Secret"] = lookup.Loading
	w.Requires(verdict.Pending, "Loading", "")

	// It is the purpose of the last query that ends a target's wait with an error, and only warns of a child.
	w.Access["Secret"] = lookup.Denied
	w.Requires(verdict.Unchecked, "", "may not be read")
	if why := w.Queries[len(w.Queries)-1].Purpose; why != (lookup.Purpose{Input: "helm-release"}) {
		t.Errorf("a target asks with %+v", why)
	}
	w.AsChild().Requires(verdict.Unchecked, "", "may not be read")
	if why := w.Queries[len(w.Queries)-1].Purpose; why != (lookup.Purpose{Followed: true}) {
		t.Errorf("a child asks with %+v", why)
	}
}

func TestConfigMapStorageNeedsNoAccessToSecrets(t *testing.T) {
	w := waitFor(t)
	w.Create(deployed(1).in("ConfigMap"))
	w.Access["Secret"] = lookup.Denied
	w.Requires(verdict.Met, "", "is deployed")
	for _, q := range w.Queries {
		if q.Kind.Kind == "Secret" && !q.Optional {
			t.Errorf("Secrets are asked for with %+v", q.Purpose)
		}
	}
}

func TestDamagedRecord(t *testing.T) {
	const record = "sh.helm.release.v1.web.v1"
	w := waitFor(t, deployed(1))
	w.Patch("Secret/"+record, `data: {release: aHVudGVyMg==}`)
	w.Requires(verdict.Pending, "BadReleaseRecord", record)
	if out := w.AsChild().Requires(verdict.Unchecked, "", "cannot be read"); !strings.Contains(out.Gaps[0].Message, record) {
		t.Errorf("got the gaps %+v", out.Gaps)
	}
	w.Create(deployed(1).in("Secret"))
	w.Requires(verdict.Met, "", "is deployed")
}

func TestExpectedChangeArrives(t *testing.T) {
	for _, test := range []struct{ revision, image, awaited string }{
		{revision: "2", awaited: "it has release 1, of chart 1.1.0, and release 2 is expected"},
		{revision: "1.2.0", awaited: "and version 1.2.0 is expected"},
		{image: "docker.io/library/web:2", awaited: "release 1 has the image web:1"},
	} {
		t.Run(test.revision+test.image, func(t *testing.T) {
			w := waitFor(t, revision{number: 1, chart: 1, status: Failed}) // this failure is not the change's
			w.ExpectImage(strings.Fields(test.image)...).Input.ExpectRevision.Text = test.revision
			if out := w.Requires(verdict.Pending, "AwaitingChange", test.awaited); out.Progress.Stage != change.Awaited {
				t.Errorf("got %+v", out.Progress)
			}
			w.RequiresChildren()
			w.Create(revision{number: 2, chart: 2, status: "pending-upgrade"}.in("Secret"))
			w.Requires(verdict.Pending, "ReleasePending", "release 2")
			w.Create(deployed(2).in("Secret"))
			if out := w.Requires(verdict.Met, "", ""); out.Progress.Stage != change.Applied || out.Arrived != "release 2" {
				t.Errorf("got %+v, and %q has arrived", out.Progress, out.Arrived)
			}
		})
	}
}

func TestRevisionIsReplacedDuringTheWait(t *testing.T) {
	for _, test := range []struct {
		name   string
		next   revision
		reason string
	}{
		{"an upgrade", deployed(3), "Superseded"},
		{"an upgrade with the same chart", revision{number: 3, chart: 2, status: Deployed}, "Superseded"},
		{"a rollback", rollback(3, 1), "RolledBack"},
		{"a rollback that has begun", revision{number: 3, chart: 1, status: PendingRollback}, "RolledBack"},
	} {
		for _, expect := range []struct{ revision, image string }{{}, {revision: "2"}, {revision: "1.2.0"}, {image: "web:2"}} {
			t.Run(fmt.Sprint(test.name, expect), func(t *testing.T) {
				w := waitFor(t, deployed(1), revision{number: 2, chart: 2, status: "pending-upgrade"})
				w.ExpectImage(strings.Fields(expect.image)...).Input.ExpectRevision.Text = expect.revision
				w.Requires(verdict.Pending, "ReleasePending", "")
				w.Create(test.next.in("Secret"))
				w.Requires(verdict.Failed, test.reason, "release 3")
				w.RequiresChildren()
			})
		}
	}
}

func TestExpectedRevisionAtTheFirstLook(t *testing.T) {
	for _, test := range []struct {
		expect string
		newest revision
		state  verdict.State
		reason string
	}{
		{"3", deployed(3), verdict.Met, ""},
		{"3", revision{number: 3, status: Failed}, verdict.Failed, "ReleaseFailed"},
		{"2", deployed(3), verdict.Failed, "Superseded"},
		{"2", rollback(3, 1), verdict.Failed, "RolledBack"},
		{"1", deployed(12), verdict.Failed, "Superseded"},
		{"1.1.0", rollback(3, 1), verdict.Met, ""},
		{"1.2.0", deployed(3), verdict.Pending, "AwaitingChange"}, // an older chart may still be installed
		{"1.3", deployed(3), verdict.Pending, "AwaitingChange"},
	} {
		t.Run(test.expect, func(t *testing.T) {
			w := waitFor(t, test.newest)
			w.Input.ExpectRevision.Text = test.expect
			w.Requires(test.state, test.reason, "")
		})
	}
}

func TestChildrenOfARelease(t *testing.T) {
	objects := []string{"Deployment/web required", "Service/web required", "ConfigMap/monitoring/dashboard required"}
	running := strings.Join([]string{
		hook("Job", "migrate", "Running"), hook("Pod", "probe", "Running"),
		hook("Job", "backup", "Succeeded"), hook("ConfigMap", "script", "Running"),
	}, ",")
	for name, test := range map[string]struct {
		status, hooks string
		want          []string
	}{
		"deployed":       {Deployed, running, objects},
		"pending":        {"pending-upgrade", running, append(objects, "Job/migrate can-fail", "Pod/probe can-fail")},
		"failed":         {Failed, "", []string{"Deployment/web explains", "Service/web explains"}},
		"failed by hook": {Failed, hook("Job", "migrate", "Failed"), []string{"Job/migrate can-fail"}},
		"uninstalling":   {Uninstalling, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := waitFor(t, revision{number: 1, status: test.status, hooks: test.hooks})
			written := w.Now
			w.After(time.Minute).Input.Follow = false // a release's own manifest is judged all the same
			for name, child := range w.RequiresChildren(test.want...) {
				// Until Helm has applied the manifest, an older pod may be the previous revision's.
				isHook := child.Role == verdict.CanFail
				mayBeOld := isHook || test.status == "pending-upgrade"
				if child.Origin != check.Manifest || child.Optional != isHook || (child.Link.Delivery == change.Delivery{Phase: change.Underway, Began: written}) != mayBeOld {
					t.Errorf("%s is %+v", name, child)
				}
			}
		})
	}
}

// The HelmRelease that manages a release reports its state and its revisions, so the release only leads to workloads.
func TestManagedRelease(t *testing.T) {
	w := waitFor(t, deployed(1)).AsChild()
	w.Input.ExpectRevision.Text, w.Input.Explain = "1.9.0", true
	w.RequiresChildren("Deployment/web required", "Service/web explains")
	w.Create(revision{number: 2, status: Failed}.in("Secret"))
	w.Requires(verdict.Met, "", "release 2")
	w.RequiresChildren("Deployment/web explains", "Service/web explains")
}

func TestRollbackFromTheExpectedImageFailsAtOnce(t *testing.T) {
	for _, status := range []string{Failed, "superseded"} {
		failed := revision{number: 2, chart: 2, status: status, description: "Upgrade failed: hunter2 is refused"}
		waitFor(t, deployed(1), failed, rollback(3, 1)).ExpectImage("web:2").
			Requires(verdict.Failed, "RolledBack", "release 3 has rolled back release 2, which had the image web:2: Upgrade failed: *** is refused")
		waitFor(t, deployed(1), failed, rollback(3, 1)).ExpectImage("web:4").Requires(verdict.Pending, "AwaitingChange", "")
		waitFor(t, deployed(1), failed, rollback(3, 1)).ExpectImage("web:1").RequiresGaps("RolledBack")
	}
}
