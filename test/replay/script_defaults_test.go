package replay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/recording"
)

// manifests saves some objects, and returns the flag that reads them.
func manifests(t *testing.T, docs ...string) string {
	path := filepath.Join(t.TempDir(), "all.yaml")
	if err := os.WriteFile(path, []byte("---\n"+strings.ReplaceAll(strings.Join(docs, "\n---\n"), "\t", " ")), 0o600); err != nil {
		t.Fatal(err)
	}
	return "-f " + path
}

func declaredWeb(image string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: main, image: "` + image + `"}]}}}}`
}

func TestRaisedMinimumOfAnAutoscalerIsAwaited(t *testing.T) {
	s := newFluxScript()
	s.Create(`{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}},
		status: {currentReplicas: 1, conditions: [{type: AbleToScale, status: "True"}]}}`)
	s.Patch("Kustomization/app", `status: {`+inventory(web, "shop_web_autoscaling_HorizontalPodAutoscaler")+`}`)
	for _, target := range []string{"hpa/web", child} {
		requires(t, s.Script, target, timesOut("NotReady", "its minimum is 3, and deployment/web has 1 ready replica"))
	}
	s.At(time.Minute).Patch("Deployment/web", `status: {readyReplicas: 3}`)
	requires(t, s.Script, "hpa/web", passes(time.Minute))
	s.Patch("Deployment/web", `{spec: {replicas: 0}, status: {readyReplicas: 0}}`) // which switches the autoscaler off
	requires(t, s.Script, "hpa/web", passes(time.Minute))
	s.Forbid("HorizontalPodAutoscaler")
	requires(t, s.Script, child+" --expect-image=acme/web:1", passes(0, "Forbidden"))
}

func TestAutoscalerThatAnInventoryHasLeftOverHoldsNothingUp(t *testing.T) {
	s := newFluxScript()
	s.Create(`{kind: HorizontalPodAutoscaler, metadata: {name: old}, status: {conditions: [{type: AbleToScale, status: "False", reason: FailedGetScale}]}}`)
	s.Patch("Kustomization/app", `status: {`+inventory(web, "shop_old_autoscaling_HorizontalPodAutoscaler")+`}`)
	requires(t, s.Script, child, passes(0).saying("it cannot find its target"))
}

func TestJobThatRetriesIsStillStarting(t *testing.T) {
	s := recording.NewScript(shop, deployment("web")...)
	s.Create(`{kind: Job, metadata: {name: migrate}, spec: {selector: {matchLabels: {app: migrate}}}, status: {failed: 1}}`,
		`{kind: Pod, metadata: {name: first, labels: {app: migrate}, ownerReferences: [{kind: Job, name: migrate, uid: Job/migrate, controller: true}]},
			spec: {restartPolicy: Never, containers: [{name: main}]}, status: {phase: Failed, containerStatuses: [{name: main, state: {terminated: {exitCode: 1}}}]}}`)
	crash(s.At(0), "web", 0, 1)
	crash(s.At(time.Minute), "web", s.Now(), 5)
	requires(t, s, "deploy/web job/migrate", timesOut("", ""))
}

func TestWorkloadThatWasNeverReadyDoesNotPassAtZero(t *testing.T) {
	for wasReady, want := range map[string]ending{"False": timesOut("NotReady", "before any pod of its template was ready"), "True": passes(time.Minute)} {
		s := recording.NewScript(shop, deployment("web")...)
		s.Patch("Deployment/web", `{spec: {replicas: 2}, status: {availableReplicas: 0}}`)
		s.Patch("Pod/web", `status: {conditions: [{type: Ready, status: "`+wasReady+`"}]}`)
		s.At(time.Minute).Patch("Deployment/web", `{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0}}`)
		s.Patch("Pod/web", `metadata: {deletionTimestamp: `+s.Timestamp(s.Now())+`}`)
		requires(t, s, "deploy/web", want)
	}
}

func TestServiceOfAnIdleWorkloadHasNoMissingBackend(t *testing.T) {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: worker}, spec: {selector: {app: worker}}}`
	s := recording.NewScript(shop, service)
	requires(t, s, manifests(t, service), passes(0, "MissingBackend"))
	s.Create(deployment("worker")[0]).Patch("Deployment/worker", `spec: {replicas: 0}`)
	requires(t, s, manifests(t, service)+" --strict", passes(0))
	requires(t, s, "svc/worker", timesOut("NoEndpoints", ""))
}

func TestServiceLeavesACrashToItsWorkload(t *testing.T) {
	s := recording.NewScript(shop, deployment("web")...)
	s.Create(`{kind: Service, metadata: {name: a}, spec: {selector: {app: web}}}`, `{kind: Service, metadata: {name: b}, spec: {selector: {app: web}}}`)
	crash(s, "web", 0, 1)
	got := requires(t, s, "svc/a svc/b deploy/web", timesOut("CrashLoopBackOff", "deployments/web"))
	if a, b, web := got.Objects[0], got.Objects[1], got.Objects[2]; len(a.Pods)+len(b.Pods) != 0 || len(web.Pods) != 1 {
		t.Errorf("the pod is not shown just once: %+v", got.Objects)
	}
	requires(t, s, "svc/a", timesOut("CrashLoopBackOff", "exited with code 1"))
}

func TestCrashIsNotFinalWhileWhatItMayNeedIsStarting(t *testing.T) {
	for target, starting := range map[string]string{
		"job/db": `{kind: Job, metadata: {name: db}, status: {active: 1}}`,
		"sts/db": `{kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}}, status: {observedGeneration: 1, replicas: 1}}`,
	} {
		start := func() *recording.Script {
			s := recording.NewScript(shop, append(deployment("web"), starting)...)
			crash(s.At(0), "web", 0, 1)
			crash(s.At(10*time.Second), "web", s.Now(), 5)
			return s
		}
		requires(t, start(), "deploy/web", fails(10*time.Second, "CrashLoopBackOff", ""))
		requires(t, start(), "deploy/web "+target, timesOut("CrashLoopBackOff", ""))

		s := start().At(time.Minute)
		if target == "job/db" {
			s.Patch("Job/db", `status: {conditions: [{type: Complete, status: "True", lastTransitionTime: `+s.Timestamp(s.Now())+`}]}`)
		} else {
			s.Create(`{kind: Pod, metadata: {name: db-0, labels: {app: db}, ownerReferences: [{kind: StatefulSet, name: db, uid: StatefulSet/db, controller: true}]},
				status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: ` + s.Timestamp(s.Now()) + `}]}}`)
			s.Patch("StatefulSet/db", `status: {readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}`)
		}
		requires(t, s, "deploy/web "+target, timesOut("CrashLoopBackOff", ""))
		crash(s.At(2*time.Minute), "web", s.Now(), 6)
		requires(t, s, "deploy/web "+target, fails(2*time.Minute, "CrashLoopBackOff", "restarted 6 times"))
	}
}

func TestJobOfTheManifestsMayHaveRemovedItself(t *testing.T) {
	const job = `{apiVersion: batch/v1, kind: Job, metadata: {name: create}, spec: {ttlSecondsAfterFinished: 0}}`
	s := recording.NewScript(shop, deployment("web")...)
	requires(t, s, manifests(t, job, declaredWeb("acme/web:1")), passes(0, "JobVanished"))
	requires(t, s, manifests(t, job), timesOut("NotFound", "jobs/create"))
	requires(t, s, manifests(t, strings.Replace(job, "ttlSecondsAfterFinished", "backoffLimit", 1), declaredWeb("acme/web:1")), timesOut("NotFound", ""))
	requires(t, recording.NewScript(shop), manifests(t, job, declaredWeb("acme/web:1")), timesOut("NotFound", "deployments/web"))
}

func TestImageOfTheManifestsIsComparedWithTheOneThatRuns(t *testing.T) {
	s := recording.NewScript(shop, deployment("web")...)
	for image, differs := range map[string]bool{
		"acme/web:1": false, "docker.io/acme/web:1": false, "ghcr.io/acme/web:1": false, "acme/web:2": true, "other/web:1": true, "IMAGE": true,
	} {
		want := passes(0)
		if differs {
			want = passes(0, "ImageDiffers").saying("its manifest has the image " + image + ", and it has acme/web:1")
		}
		requires(t, s, manifests(t, declaredWeb(image)), want)
	}
	requires(t, s, manifests(t, `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: main, image: "acme/web:2"}]}}`), passes(0, "ImageDiffers"))
	requires(t, s, manifests(t, declaredWeb("IMAGE"))+" --expect-image=acme/web:1 --strict", passes(0))
}

func TestBareReleaseSaysHowToNameAHelmRelease(t *testing.T) {
	requires(t, recording.NewScript(shop), "release/shop", ending{result: result.Invalid, says: "release.helm.sh/NAME"})
}
