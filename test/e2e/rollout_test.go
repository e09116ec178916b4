package e2e

import (
	"slices"
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

var newImage = Fields{"image": "busybox:1.37"}

func TestUpdateIsNotPassedOnThePreviousRevision(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet"} {
		t.Run(kind, func(t *testing.T) {
			s := parallel(t)
			s.RollOut(Workload(kind, "web", Container(Idle, 0)))
			s.Apply(Workload(kind, "web", Container(Idle, 4, newImage)))
			s.Start(kind+"/web --wait-for-old-pods").Ends(result.Met, `\.apps/web condition met`)
			s.requires("pods", "{.items[*].spec.containers[0].image} {.items[*].status.containerStatuses[0].ready}", "busybox:1.37 true")
		})
	}
}

func TestOldPodsOfAPrunedReplicaSetDrain(t *testing.T) {
	s := parallel(t)
	noHistory := Spec(Fields{"revisionHistoryLimit": 0}).With(PodSpec(Fields{"terminationGracePeriodSeconds": 30}))
	s.RollOut(Deployment("web", Container(SlowExit, 0), noHistory))
	s.Apply(Deployment("web", Container(Idle, 0, newImage), noHistory))
	s.Start("deploy/web --wait-for-old-pods").Ends(result.Met)
	s.requires("pods", "{.items[*].spec.containers[0].image}", "busybox:1.37")
}

func TestRespelledQuantityIsTheSameRevision(t *testing.T) {
	s := parallel(t)
	for _, memory := range []string{"64Mi", "67108864"} {
		s.RollOut(Deployment("web", Container(Idle, 0, Fields{"resources": Fields{"limits": Fields{"memory": memory}}})))
	}
	s.Start("deploy/web").Ends(result.Met)
}

func TestPartitionAndOnDeleteKeepOldPods(t *testing.T) {
	s := parallel(t)
	two := Spec(Fields{"replicas": 2, "podManagementPolicy": "Parallel"})
	s.RollOut(Workload("StatefulSet", "db", Container(Idle, 0), two))
	s.Apply(Workload("StatefulSet", "db", Container(Idle, 2, newImage), two, Spec(Fields{"updateStrategy": Fields{"rollingUpdate": Fields{"partition": 1}}})))
	s.Start("sts/db --wait-for-old-pods").Ends(result.Met, "the partition keeps 1")
	s.requires("pods", "{.items[*].spec.containers[0].image}", "busybox:1.36 busybox:1.37")
	s.Patch("sts/db", Spec(Fields{"updateStrategy": Fields{"type": "OnDelete", "rollingUpdate": nil}}))
	s.Start("sts/db").Ends(result.Met, "OnDelete leaves 1 pod")
}

func TestPausedDeploymentSaysSo(t *testing.T) {
	s := parallel(t)
	s.RollOut(Deployment("web", Container(Idle, 0)))
	s.Apply(Deployment("web", Container(Idle, 0, newImage), Spec(Fields{"paused": true})))
	s.Until("deploy/web", "{.status.observedGeneration}", "2")
	s.Start("deploy/web --timeout=0").Ends(result.Timeout, "timed out waiting for the condition on deployments/web", "rollout resume").Because("Paused")
	s.Start("deploy/web --for=condition=progressing=unknown,reason=deploymentpaused").Ends(result.Met)
	s.Start("deploy/web --for=condition=Available").Ends(result.Met, "hint: condition=Available holds in mid-rollout")
	s.Start("deploy/web --for=condition=Ready --timeout=0").Ends(result.Timeout, "Deployment never has a Ready condition")
}

func TestCrashLoopIsExplained(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Crash, 30), Spec(Fields{"replicas": 3})))
	p := s.Start("deploy/web"+quick).Ends(result.Failed, `✗ deployment/web is not live after \S+: container "main" keeps crashing \(CrashLoopBackOff\)\n`, "0 of 3 pods are ready",
		`container "main" exited with code 1, restarted \d times? \(pod/web-`, "│ cannot reach the database", "next: kubectl -n .* logs web-")
	if pod := p.Prints("").Status.Objects[0].Pods[0]; pod.ExitCode == nil || *pod.ExitCode != 1 || !slices.Contains(pod.Logs, "cannot reach the database") {
		t.Errorf("the status has %+v", pod)
	}
}

func TestCrashStates(t *testing.T) {
	t.Parallel()
	sidecar := Unprobed(Crash, Fields{"name": "proxy", "restartPolicy": "Always"})
	for name, c := range map[string]struct {
		workload     Fields
		reason, says string
	}{
		"no probe":       {Deployment("web", Unprobed("sleep 1; exit 1")), "CrashLoopBackOff", "exited with code 1"},
		"exit 0":         {Deployment("web", Container("true", 30)), "CrashLoopBackOff", "exited with code 0"},
		"init container": {Deployment("web", Container(Idle, 0), PodSpec(Fields{"initContainers": []Fields{Unprobed(Crash, Fields{"name": "migrate"})}})), "CrashLoopBackOff", `(?s)init container "migrate".*cannot reach`},
		"sidecar":        {Deployment("web", Container(Idle, 60), PodSpec(Fields{"initContainers": []Fields{sidecar}})), "CrashLoopBackOff", `container "proxy"`},
		"termination":    {Deployment("web", Container("echo bad licence >/dev/termination-log; exit 7", 30)), "CrashLoopBackOff", "> bad licence"},
		"out of memory":  {Deployment("web", Container("exec tail /dev/zero", 30, Fields{"resources": Fields{"limits": Fields{"memory": "32Mi"}}})), "OOMKilled|CrashLoopBackOff", "code 137"},
		"missing image":  {Deployment("web", Container(Idle, 0, Fields{"image": "busybox:missing"})), "ImagePullBackOff", "(?s)busybox:missing.*not found.*has been pushed"},
		"bad image name": {Deployment("web", Container(Idle, 0, Fields{"image": "Not An Image"})), "InvalidImageName", "must be lowercase"},
		"missing secret": {Deployment("web", Container(Idle, 0, Fields{"envFrom": []Fields{{"secretRef": Fields{"name": "db-password"}}}})), "CreateContainerConfigError", "db-password"},
		"no command":     {Deployment("web", Container(Idle, 0, Fields{"command": []string{"/nope"}})), "RunContainerError", "/nope"},
		"no account":     {Deployment("web", Container(Idle, 0), PodSpec(Fields{"serviceAccountName": "nobody"})), "ReplicaFailure", "nobody"},
		"deadline":       {Deployment("web", Container(Idle, 600), Spec(Fields{"progressDeadlineSeconds": 5})), "ProgressDeadlineExceeded", "timed out progressing"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Apply(c.workload)
			s.Start("deploy/web --no-probe-delay=30s"+quick).Ends(result.Failed, `is not live after .*(`+c.reason+`)\)`, c.says)
		})
	}
}

func TestSecretThatComesLateFailsNothing(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Idle, 0, Fields{"envFrom": []Fields{{"secretRef": Fields{"name": "db"}}}})))
	p := s.Start("deploy/web --error-grace=3m").Reports("CreateContainerConfigError") // a busy kubelet retries late
	s.Apply(Object("v1", "Secret", "db"))
	p.Ends(result.Met)
}

func TestUnschedulablePodHasTheSchedulersMessage(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Idle, 0), PodSpec(Fields{"nodeSelector": Fields{"no": "node"}})))
	s.Start("deploy/web --fail-on=unschedulable").Ends(result.Failed, "node affinity/selector").Because("Unschedulable")
}

func TestCrashStateIsTheReasonOfATimeout(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Idle, 0, Fields{"image": "Not An Image"})))
	s.Until("pods", "{.items[*].status.containerStatuses[*].state.waiting.reason}", "InvalidImageName")
	s.Start("deploy/web --fail-fast=false --timeout=0").Ends(result.Timeout, "must be lowercase").Because("InvalidImageName")
}

func TestTimeoutShowsTheFailingProbe(t *testing.T) {
	s := parallel(t)
	probe := Fields{"readinessProbe": Fields{"exec": Fields{"command": []string{"sh", "-c", "echo no backend; false"}}}}
	s.Apply(Deployment("web", Container("echo warming up; "+Idle, 0, probe)))
	s.Until("events", "{.items[*].message}", "no backend")
	s.Until("pods", "{.items[*].status.phase}", "Running")
	s.Start("deploy/web --timeout=0").Ends(result.Timeout, "has not passed its probes", "│ warming up", "> Readiness probe failed: no backend")
	s.Start("deploy/web --timeout=0 --log-lines=0").Ends(result.Timeout).Lacks("warming up")
}

func TestJobs(t *testing.T) {
	t.Parallel()
	t.Run("fails", func(t *testing.T) {
		s := parallel(t)
		s.Apply(Job("migrate", "echo column exists; exit 3"))
		s.Start("job/migrate --for=condition=Complete").Ends(result.Failed, "exited with code 3", "│ column exists").Because("BackoffLimitExceeded")
		s.Start("job/migrate --for-any=condition=Complete --for-any=condition=Failed").Ends(result.Met)
		s.Start("pods -l app=migrate --for=condition=Ready").Ends(result.Failed, "its Job migrate has Failed", "column exists")
	})
	t.Run("passes on a retry", func(t *testing.T) {
		s := parallel(t)
		s.Apply(Job("migrate", "echo x >>/keep/runs; [ $(wc -l </keep/runs) -gt 2 ]", Spec(Fields{"backoffLimit": 6}), PodSpec(Fields{"restartPolicy": "OnFailure"})))
		s.Start("job/migrate" + quick).Ends(result.Met)
	})
	t.Run("is removed by its TTL", func(t *testing.T) {
		s := parallel(t)
		named, selected := s.Start("job/migrate cm/later").Reports("job/migrate: it does not exist"), s.Start("jobs --all --min-count=2").Reports("nothing matches")
		s.Apply(Job("migrate", "true", Spec(Fields{"ttlSecondsAfterFinished": 0})))
		s.Eventually("the Job is gone", func() bool { return s.Kubectl("get jobs -o name") == "" })
		s.Apply(ConfigMap("later"), Job("seed", "true"))
		named.Ends(result.Met).Prints("job.batch/migrate condition met\nconfigmap/later condition met\n")
		selected.Ends(result.Met).Prints("job.batch/migrate condition met\njob.batch/seed condition met\n")
		s.Start("job/migrate --timeout=0").Ends(result.Timeout, "ttlSecondsAfterFinished")
	})
	t.Run("vanishes", func(t *testing.T) {
		s := parallel(t)
		s.Apply(Job("migrate", Idle))
		p := s.Start("job/migrate").Reports("0/1 completions")
		expecting := s.Start("job/migrate --expect-image=busybox:1.36").Reports("0/1 completions")
		s.Kubectl("delete job/migrate")
		p.Ends(result.Failed).Because("JobVanished")
		expecting.Ends(result.Failed).Because("JobVanished")
	})
}

func TestPods(t *testing.T) {
	s := parallel(t)
	never := Spec(Fields{"restartPolicy": "Never"})
	s.Apply(Pod("done", Unprobed("true"), never), Pod("broken", Unprobed(Crash), never), Pod("up", Container(Idle, 0)))
	s.Start("pod/done pod/up").Ends(result.Met)
	s.Until("pods broken done", "{.items[*].status.phase}", "Failed Succeeded") // a busy kubelet reports an exit late
	s.Start("pod/done --for=condition=Ready").Ends(result.Failed).Because("PodCompleted")
	s.Start("pod/broken").Ends(result.Failed, "cannot reach the database")
	s.Start("pods -l app!=broken --for=condition=Ready").Ends(result.Met, "pod/done is left out").Prints("pod/up condition met\n")
}
