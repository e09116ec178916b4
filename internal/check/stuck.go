package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

const (
	// stuckNotice is how long a stuck state must last to get a warning, since objects that are applied together arrive
	// in any order.
	stuckNotice = 3 * time.Second
	// slowestStart is how long an old pod that has no fault of its own may take to become Ready before it counts as
	// broken.
	slowestStart = 5 * time.Minute
)

// judgeStuck looks for a state that will not clear until someone acts. The state becomes the verdict's reason, and gets
// a warning. It ends the wait only under fail-on: stuck, because another controller may still supply what is missing,
// as when cert-manager writes a volume's Secret.
func judgeStuck(in *Input, v verdict.Verdict, pods workload.PodSet) verdict.Verdict {
	if in.rule.stuck == nil {
		return v
	}
	return withStuck(in, v, in.rule.stuck(in, pods), in.delivery.Phase != change.Outstanding)
}

// withStuck adds a stuck state to the verdict. counts is false when the state may not be final, as when a parent may be
// about to fix it. The state is then only named, and its timer is neither started nor reset, because Flux passes
// through that phase in every retry.
func withStuck(in *Input, v, stuck verdict.Verdict, counts bool) verdict.Verdict {
	if v.RecheckIn(stuck.Recheck); !stuck.Reason.IsSet() {
		in.History.lasted("Stuck", false, in.Now)
		return v
	}
	if stuck.Reason.Depth() >= v.Reason.Depth() {
		v.Reason, v.Advice = stuck.Reason, stuck.Advice
	}
	if !verdict.Repeats(v.Message, stuck.Message) {
		v.Message += "; " + stuck.Message
	}
	v.LacksSecret = stuck.LacksSecret
	if len(stuck.Problems) > 0 {
		v.Problems = stuck.Problems
	}
	if !counts {
		return v
	}
	lasted := in.History.lasted("Stuck", true, in.Now)
	if lasted >= stuckNotice {
		v.Notices = append(v.Notices, verdict.Notice{Warning: true, Topic: stuck.Reason.String(), Text: fmt.Sprintf("it is stuck with %s: %s", stuck.Reason, stuck.Message)})
	}
	v.RecheckIn(stuckNotice - lasted)
	if !slices.ContainsFunc(in.FailOn, condition.Is[condition.Stuck]) {
		return v
	}
	left := max(in.ErrorGrace, in.FailOnGrace) - lasted
	if left <= 0 || in.Once {
		v.State, v.Reason, v.Advice = verdict.Failed, stuck.Reason, stuck.Advice
	}
	v.RecheckIn(left)
	return v
}

// podsStuck looks for a missing volume source, and for pods that the kubelet keeps rejecting.
func podsStuck(in *Input, pods workload.PodSet) verdict.Verdict {
	if pods.Access != lookup.Known {
		return verdict.Verdict{}
	}
	for _, pod := range unreadyPods(pods.Current) {
		if !in.isToBlame(pod) || pod.Pod.Finished() {
			continue
		}
		if v := volumeStuck(in, pod); v.Reason.IsSet() {
			return v
		}
	}
	if in.Object.Pod != nil {
		return verdict.Verdict{}
	}
	return podsRejected(in, pods)
}

// podsOrCreationStuck adds two checks to podsStuck: a FailedCreate event, which is the only sign that a StatefulSet, a
// DaemonSet or a Job cannot create pods, and a StatefulSet that waits for a broken old pod.
func podsOrCreationStuck(in *Input, pods workload.PodSet) verdict.Verdict {
	if v := podsStuck(in, pods); v.Reason.IsSet() || pods.Access != lookup.Known {
		return v
	}
	if v := cannotCreate(in, pods); v.Reason.IsSet() || !in.Kind.Is(kinds.StatefulSet) {
		return v
	}
	return heldByOldPod(in, pods)
}

// jobStuck finds a pod in which one container has failed while a sidecar keeps running. The Job controller counts the
// failure only when the whole pod has ended.
func jobStuck(in *Input, pods workload.PodSet) verdict.Verdict {
	for _, pod := range unreadyPods(pods.Current) {
		var failed, running string
		for run := range pod.Pod.Runs() {
			switch ended := run.State.Terminated; {
			case run.Init:
			case run.State.Running != nil:
				running = run.Name
			case ended != nil && ended.ExitCode != 0 && cmp.Or(run.Spec.RestartPolicy, pod.Pod.Spec.RestartPolicy) == "Never":
				failed = run.Name
			}
		}
		if failed != "" && running != "" && in.isToBlame(pod) {
			return verdict.Pendingf(verdict.Fault("SidecarStillRunning"), "container %q has failed, and container %q keeps pod/%s running", failed, running, pod.Name).
				WithAdvice("make the sidecar an init container with restartPolicy: Always, so that it ends with the Job")
		}
	}
	return podsOrCreationStuck(in, pods)
}

// quotedName returns NAME from `KIND "NAME" not found`.
func quotedName(message, kind string) (string, bool) {
	_, rest, _ := strings.Cut(message, kind+` "`)
	name, _, found := strings.Cut(rest, `" not found`)
	return name, found && len(validation.IsDNS1123Subdomain(name)) == 0
}

func volumeStuck(in *Input, pod *object.Object) verdict.Verdict {
	missing := func(what, name string) verdict.Verdict {
		return verdict.Pendingf(verdict.Fault("FailedMount"), "a volume needs the %s %q, which does not exist", what, name).
			WithAdvice(fmt.Sprintf("create the %s in namespace %s, or correct its name in the pod's volumes", what, pod.Namespace))
	}
	if unscheduled := podhealth.NotScheduled(pod); unscheduled.Type != "" {
		if name, found := quotedName(unscheduled.Message, "persistentvolumeclaim"); found {
			return missing("PersistentVolumeClaim", name)
		}
		return pvcsStuck(in, pod, unscheduled)
	}
	for run := range pod.Pod.Runs() {
		if run.State.Waiting == nil || run.Restarts > 0 { // its volumes have been mounted
			return verdict.Verdict{}
		}
	}
	for _, event := range slices.Backward(warningsOf(in, pod)) {
		for _, kind := range []kinds.Resource{kinds.Secret, kinds.ConfigMap} {
			name, found := quotedName(event.Message, strings.ToLower(kind.Kind))
			if event.Reason != "FailedMount" || !found {
				continue
			}
			// The kubelet backs off to one retry in two minutes, so the event can outlast its cause. Check that the
			// object is still missing.
			there, access := in.Related.Find(lookup.Query{Kind: kind, Namespace: pod.Namespace, Name: name, Purpose: lookup.Purpose{Advisory: true, Optional: true}})
			if access == lookup.Known && len(there) == 0 || access == lookup.Denied && !pod.Pod.Status.Conditions.Get("PodReadyToStartContainers").True() {
				v := missing(kind.Kind, name)
				if kind.Is(kinds.Secret) {
					v.LacksSecret = name
				}
				return v
			}
		}
	}
	return verdict.Verdict{}
}

// pvcsStuck checks for a missing StorageClass when a pod cannot be scheduled because its PVCs are unbound.
func pvcsStuck(in *Input, pod *object.Object, unscheduled object.Condition) verdict.Verdict {
	if !in.Explain || !strings.Contains(unscheduled.Message, "unbound") {
		return verdict.Verdict{}
	}
	why := lookup.Purpose{Advisory: true, Optional: true}
	for _, name := range pod.Pod.Spec.PVCs {
		found, _ := in.Related.Find(lookup.Query{Kind: kinds.PVC, Namespace: pod.Namespace, Name: name, Purpose: why})
		for _, o := range found {
			if v := classMissing(in, o, why); v.Reason.IsSet() {
				v.Message = fmt.Sprintf("the claim %q is Pending: %s", name, v.Message)
				return v
			}
		}
	}
	return verdict.Verdict{}
}

func pvcStuck(in *Input, _ workload.PodSet) verdict.Verdict {
	return classMissing(in, in.Object, lookup.Purpose{})
}

func classMissing(in *Input, o *object.Object, why lookup.Purpose) verdict.Verdict {
	c, _ := object.As[pvc](o)
	if o.Status().Phase != "Pending" || c.Spec.StorageClass == "" || c.Spec.Volume != "" {
		return verdict.Verdict{}
	}
	classes, access := in.Related.Find(lookup.Query{Kind: kinds.StorageClass, Name: c.Spec.StorageClass, Purpose: why})
	if access != lookup.Known || len(classes) > 0 {
		return verdict.Verdict{}
	}
	return verdict.Pendingf(verdict.NewReason("StorageClassNotFound", verdict.RootCause), "its StorageClass %q does not exist", c.Spec.StorageClass).
		WithAdvice("kubectl get storageclass lists those that do; a claim's class cannot be changed, so the claim has to be made again")
}

// rejections is what has been seen of pods that the kubelet would not admit.
type rejections struct {
	// template is the ID of the rejected pods' template.
	template string
	// last is the newest rejected pod. repeated is set once a second pod has been rejected.
	last     *object.Object
	repeated bool
}

// podsRejected finds a workload whose pods the kubelet rejects repeatedly. The controller deletes or replaces each
// rejected pod, so the history has to remember them.
func podsRejected(in *Input, pods workload.PodSet) verdict.Verdict {
	h := &in.History.rejections
	if id, _ := templateOf(in); id != h.template {
		*h = rejections{template: id}
	}
	var admitted object.Timestamp
	for _, pod := range pods.Current {
		status := &pod.Pod.Status
		switch rejected := status.Phase == "Failed" && strings.HasPrefix(status.Message, "Pod was rejected"); {
		case !rejected && len(status.Containers) > 0:
			admitted = max(admitted, pod.Created)
		case !rejected || !in.isToBlame(pod) || pod.Created.Time().Before(in.Began.Add(-time.Minute)):
		case h.last == nil:
			h.last = pod
		case h.last.UID != pod.UID:
			h.repeated = true
			if pod.Created >= h.last.Created {
				h.last = pod
			}
		}
	}
	if h.last != nil && admitted > h.last.Created {
		h.last, h.repeated = nil, false
	}
	if !h.repeated {
		return verdict.Verdict{}
	}
	status := &h.last.Pod.Status
	return verdict.Pendingf(verdict.Fault(cmp.Or(status.Reason, "PodRejected")), "the kubelet keeps rejecting its pods: %s", verdict.Cut(strings.TrimPrefix(status.Message, "Pod was rejected: "), 300))
}

// cannotCreate reports a workload that has too few pods, and a FailedCreate event that is newer than all of them.
func cannotCreate(in *Input, pods workload.PodSet) verdict.Verdict {
	all := slices.Concat(pods.Current, pods.Old)
	if _, behind := controllerBehind(in); behind || !lacksPods(in, all) || slices.ContainsFunc(all, (*object.Object).Terminating) {
		return verdict.Verdict{}
	}
	for _, event := range slices.Backward(warningsOf(in, in.Object)) {
		at := event.Time().Truncate(time.Second)
		outdated := in.blame(at, in.Now) != change.Yours || slices.ContainsFunc(all, func(pod *object.Object) bool { return !pod.Created.Time().Before(at) })
		if event.Reason == "FailedCreate" && !outdated {
			message := event.SafeMessage()
			// The text before this has a generated name.
			if _, cause, found := strings.Cut(message, "is forbidden: "); found {
				message = cause
			}
			return verdict.Pendingf(verdict.Fault("FailedCreate"), "it cannot create pods: %s", verdict.Cut(message, 500))
		}
	}
	return verdict.Verdict{}
}

func lacksPods(in *Input, pods []*object.Object) bool {
	running := len(slices.DeleteFunc(slices.Clone(pods), func(pod *object.Object) bool { return pod.Pod.Finished() }))
	if in.Kind.Is(kinds.Job) {
		j, _ := object.As[workload.Job](in.Object)
		return running == 0 && !j.Spec.Suspend
	}
	w, _ := object.As[workload.Replicated](in.Object)
	wanted, _ := w.Wanted(in.Kind.Kind)
	return running < wanted
}

// heldByOldPod finds a StatefulSet whose update never starts, because the controller first waits for a broken old pod
// to be Ready.
func heldByOldPod(in *Input, pods workload.PodSet) (none verdict.Verdict) {
	w, _ := object.As[workload.Replicated](in.Object)
	_, toUpdate := w.Wanted(in.Kind.Kind)
	if _, behind := in.Unobserved(); behind || toUpdate == 0 || w.Spec.PodManagement == "Parallel" || len(unreadyPods(pods.Current)) > 0 {
		return verdict.Verdict{}
	}
	for _, pod := range unreadyPods(pods.Old) {
		problems := in.podJudge().Describe([]*object.Object{pod})
		broken := slices.ContainsFunc(problems, func(p verdict.Problem) bool { return p.Severity > verdict.Routine || p.Restarts > 0 }) ||
			volumeStuck(in, pod).Reason.IsSet() || in.Now.Sub(pod.Created.Time()) >= slowestStart
		none.RecheckIn(slowestStart - in.Now.Sub(pod.Created.Time()))
		if broken && !pod.Terminating() {
			v := verdict.Pendingf(verdict.Fault("StuckOnOldPod"), "pod/%s of an earlier version is not Ready, and a StatefulSet does not replace a pod until it is", pod.Name).
				WithAdvice(fmt.Sprintf("kubectl -n %s delete pod %s", pod.Namespace, pod.Name))
			v.Problems = problems
			return v
		}
	}
	return none
}
