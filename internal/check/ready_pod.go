package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

func podReady(in *Input) verdict.Verdict {
	pod := in.Object.Pod
	if pod == nil {
		return verdict.Pendingf(verdict.Malformed, "it is not a valid Pod")
	}
	if pod.Status.Phase == "Succeeded" {
		return verdict.Metf("it has succeeded")
	}
	if pod.Status.Phase == "Failed" {
		return verdict.Pendingf(verdict.NotReady, "its phase is Failed")
	}
	if !pod.Ready() {
		return verdict.Pendingf(verdict.NotReady, "it is %s and not Ready", cmp.Or(pod.Status.Phase, "Pending"))
	}
	if v, stale := in.Stale(pod.Status.Observed); stale {
		return v
	}
	if v, outdated := podOutdated(in); outdated {
		return v
	}
	if v, starting := in.podJudge().StillStarting(in.Object); starting {
		return v
	}
	return verdict.Verdict{State: verdict.Met, Message: "it is Ready"}
}

// podOutdated reports whether a Ready pod is about to be restarted or replaced. The readiness of such a pod says
// nothing about the change.
func podOutdated(in *Input) (verdict.Verdict, bool) {
	pod := in.Object.Pod
	// The kubelet stops all the containers that have a new image before it starts one of them.
	if changed := pod.ImageWrittenAt.Time(); !changed.IsZero() && !restartedAfter(pod, changed) {
		left := pod.RestartDeadline().Sub(in.Now)
		for run := range pod.Runs() {
			if run.State.Running != nil && !run.ReportsSpecImage() && (left > 0 || in.Local) {
				v := verdict.Pendingf(verdict.RollingOut, "container %q still runs %s, and its spec has %s", run.Name, run.Image, run.Spec.Image)
				v.Recheck = left
				return v, true
			}
		}
	}
	if in.Origin == Selected {
		return ownerIsUpdating(in)
	}
	return verdict.Verdict{}, false
}

func restartedAfter(pod *object.Pod, t time.Time) bool {
	for run := range pod.Runs() {
		if run.Restarts > 0 && run.State.Running != nil && run.State.Running.StartedAt.Time().After(t) {
			return true
		}
	}
	return false
}

// ownerIsUpdating keeps a selected pod pending while its workload is rolling out. Between two replacements every
// existing pod can be Ready, so the selection would otherwise pass too early.
func ownerIsUpdating(in *Input) (verdict.Verdict, bool) {
	kind, owner := workloadOfPod(in)
	if owner == nil || owner.Terminating() {
		return verdict.Verdict{}, false
	}
	w, _ := object.As[workload.Replicated](owner)
	wanted, toUpdate := w.Wanted(kind.Kind)
	if _, behind := (condition.Subject{Kind: kind, Object: owner, IgnoreGeneration: in.IgnoreGeneration}).Unobserved(); behind {
		return verdict.Pendingf(verdict.RollingOut, "the controller of its %s %s has not observed the latest spec", kind.Kind, owner.Name), true
	}
	updated, updating, replaced := w.Status.Updated, w.Status.Replicas > w.Status.Updated, false
	switch kind {
	case kinds.StatefulSet:
		ordinal, _ := strconv.Atoi(strings.TrimPrefix(in.Key.Name, owner.Name+"-"))
		updating = updated < toUpdate && w.Status.CurrentRevision != w.Status.UpdateRevision
		replaced = toUpdate > 0 && ordinal-w.Spec.Ordinals.Start >= wanted-toUpdate && in.Object.Labels[workload.RevisionHashLabel] != w.Status.UpdateRevision
	case kinds.DaemonSet:
		updated = w.Status.NodesUpdated
		updating = updated < toUpdate && w.Meta.Annotations.TemplateGeneration != "1"
	}
	// The whole rollout need not finish under a quorum, or if the selector picks only some of the workload's pods.
	wholeWorkload := in.Quorum.N == 0 && in.Selector != nil && in.Selector.Matches(labels.Set(w.Spec.Template.Meta.Labels))
	if replaced || updating && wholeWorkload && !w.Spec.Paused {
		return verdict.Pendingf(verdict.RollingOut, "its %s %s is being updated, and %d of %d pods are new", kind.Kind, owner.Name, updated, wanted), true
	}
	return verdict.Verdict{}, false
}

// workloadOfPod returns the Deployment, StatefulSet or DaemonSet that the pod belongs to, if it has one.
func workloadOfPod(in *Input) (kinds.Resource, *object.Object) {
	owner := in.Object.Controller()
	if owner.Kind == "" {
		return kinds.Resource{}, nil
	}
	kind, name := kinds.Of(owner.APIVersion, owner.Kind), owner.Name
	if deployment, ok := strings.CutSuffix(name, "-"+in.Object.Labels[object.TemplateHashLabel]); ok && kind == kinds.ReplicaSet {
		kind, name = kinds.Deployment, deployment
	}
	if kind != kinds.Deployment && kind != kinds.StatefulSet && kind != kinds.DaemonSet {
		return kind, nil
	}
	found, _ := in.Related.Find(lookup.Query{Kind: kind, Namespace: in.Key.Namespace, Name: name})
	if len(found) == 0 || kind != kinds.Deployment && found[0].UID != owner.UID {
		return kind, nil
	}
	return kind, found[0]
}

func podFailure(in *Input) verdict.Verdict {
	switch pod := in.Object.Pod; {
	case pod == nil:
	case pod.Status.Phase == "Failed" && (in.Origin != Selected || in.Object.Controller().UID == ""):
		return verdict.Failedf(verdict.Fault(cmp.Or(pod.Status.Reason, "PodFailed")), "its phase is Failed")
	case pod.Status.Phase == "Succeeded" && in.Origin != Selected && in.wants(condition.IsTrue("Ready")):
		return verdict.Failedf(verdict.Fault("PodCompleted"), "it has succeeded, so it will never be Ready").WithAdvice("--for=ready accepts a pod that has succeeded")
	}
	return verdict.Verdict{}
}

// leftOut reports whether a pod of a selection will never be Ready and so is not counted: it is terminating, it has
// failed and has a controller, or it has succeeded under condition=Ready. Under wait-for-old-pods, a terminating pod
// stays pending instead.
func leftOut(in *Input) (verdict.Verdict, bool) {
	if in.Origin != Selected || in.Object == nil || in.Object.Pod == nil || in.Deletes() ||
		!in.wants(condition.Is[condition.Ready]) && !in.wants(condition.Is[condition.Status]) {
		return verdict.Verdict{}, false
	}
	status, owner := &in.Object.Pod.Status, in.Object.Controller()
	v := verdict.Verdict{State: verdict.LeftOut}
	switch {
	case in.Object.Terminating() && in.WaitForOldPods:
		return notYetDeleted(in), true
	case in.Object.Terminating():
		v.Message = "it is terminating"
	case status.Phase == "Succeeded" && slices.ContainsFunc(in.For, condition.IsTrue("Ready")):
		v.Message = "it has succeeded"
	case status.Phase == "Failed" && owner.UID != "":
		v.Message = fmt.Sprintf("it has failed (%s), and belongs to %s %s", cmp.Or(status.Reason, "Error"), owner.Kind, owner.Name)
	default:
		return verdict.Verdict{}, false
	}
	if status.Phase == "Failed" && owner.Kind == "Job" && in.FailFast {
		jobs, _ := in.Related.Find(lookup.Query{Kind: kinds.Job, Namespace: in.Key.Namespace, Name: owner.Name, Purpose: lookup.Purpose{Advisory: true}})
		if len(jobs) == 1 && jobs[0].UID == owner.UID && workload.JobResult(jobs[0]).Type == "Failed" {
			// The Reason tells the caller that the wait has failed if nothing else matches.
			result := workload.JobResult(jobs[0])
			v.Reason, v.Message = verdict.Fault(cmp.Or(result.Reason, "JobFailed")), fmt.Sprintf("its Job %s has %s", owner.Name, result)
			v.Problems = in.podJudge().Problems(&in.History.pods, []*object.Object{in.Object}, &v)
		}
	}
	return v, true
}
