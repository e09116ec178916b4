package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// stuckNotice is how long a stuck state must last to get a warning, since objects that are applied together arrive in any order.
	stuckNotice = 3 * time.Second
	// slowestStart is how long an old pod that has no fault of its own may take to become Ready before it counts as broken.
	slowestStart = 5 * time.Minute
)

// judgeStuck looks for a state that will not clear until someone acts. It becomes the verdict's reason, and gets a
// warning. It ends the wait only under fail-on: stuck, since another controller may yet supply what is missing.
func (e *evaluation) judgeStuck(v *verdict.Verdict, pods podSet) {
	var stuck verdict.Verdict
	if e.rule.stuck != nil {
		stuck = e.rule.stuck(e, pods)
	}
	lasted := e.History.lasted("Stuck", stuck.Reason.IsSet(), e.Now)
	if !stuck.Reason.IsSet() {
		return
	}
	if stuck.Reason.Depth() >= v.Reason.Depth() {
		v.Reason, v.Advice = stuck.Reason, stuck.Advice
	}
	if !strings.Contains(v.Message, stuck.Message) {
		v.Message += "; " + stuck.Message
	}
	if len(stuck.Problems) > 0 {
		v.Problems = stuck.Problems
	}
	if lasted >= stuckNotice {
		e.notify(verdict.Notice{Warning: true, Topic: stuck.Reason.String(), Text: fmt.Sprintf("it is stuck with %s: %s", stuck.Reason, stuck.Message)})
	}
	v.RecheckIn(stuckNotice - lasted)
	if !slices.ContainsFunc(e.FailOn, condition.Is[condition.Stuck]) {
		return
	}
	left := max(e.ErrorGrace, e.FailOnGrace) - lasted
	if left <= 0 || e.Once {
		v.State, v.Reason, v.Advice = verdict.Failed, stuck.Reason, stuck.Advice
	}
	v.RecheckIn(left)
}

// podsStuck is the stuck states of a kind that has pods.
func podsStuck(e *evaluation, pods podSet) verdict.Verdict {
	if pods.access != Known {
		return verdict.Verdict{}
	}
	for _, pod := range unreadyPods(pods.current) {
		if !e.blamable(pod) || pod.Pod.Finished() {
			continue
		}
		if v := e.volumeStuck(pod); v.Reason.IsSet() {
			return v
		}
	}
	if e.Object.Pod != nil {
		return verdict.Verdict{}
	}
	return e.podsRejected(pods)
}

// creatorStuck is podsStuck for the kinds that report only in an event that they cannot create pods.
func creatorStuck(e *evaluation, pods podSet) verdict.Verdict {
	if v := podsStuck(e, pods); v.Reason.IsSet() || pods.access != Known {
		return v
	}
	if v := e.cannotCreate(pods); v.Reason.IsSet() || !e.Kind.Is(kinds.StatefulSet) {
		return v
	}
	return e.heldByOldPod(pods)
}

// quotedName returns NAME from `KIND "NAME" not found`.
func quotedName(message, kind string) (string, bool) {
	_, rest, _ := strings.Cut(message, kind+` "`)
	name, _, found := strings.Cut(rest, `" not found`)
	return name, found && len(validation.IsDNS1123Subdomain(name)) == 0
}

func (e *evaluation) volumeStuck(pod *object.Object) verdict.Verdict {
	missing := func(what, name string) verdict.Verdict {
		return verdict.Pendingf(verdict.Fault("FailedMount"), "a volume needs the %s %q, which does not exist", what, name).
			WithAdvice(fmt.Sprintf("create the %s in namespace %s, or correct its name in the pod's volumes", what, pod.Namespace))
	}
	if unscheduled := notScheduled(pod); unscheduled.Type != "" {
		if name, found := quotedName(unscheduled.Message, "persistentvolumeclaim"); found {
			return missing("PersistentVolumeClaim", name)
		}
		return e.pvcsStuck(pod, unscheduled)
	}
	for run := range pod.Pod.Runs() {
		if run.State.Waiting == nil || run.Restarts > 0 { // its volumes have been mounted
			return verdict.Verdict{}
		}
	}
	for _, event := range slices.Backward(e.warnings(pod)) {
		for _, kind := range []kinds.Resource{kinds.Secret, kinds.ConfigMap} {
			name, found := quotedName(event.Message, strings.ToLower(kind.Kind))
			if event.Reason != "FailedMount" || !found {
				continue
			}
			// The kubelet tries again only every two minutes in the end, so the event can outlast its cause.
			there, access := e.Related.Find(Query{Kind: kind, Namespace: pod.Namespace, Name: name, Purpose: Purpose{Advisory: true, Optional: true}})
			if access == Known && len(there) == 0 || access == Denied && !pod.Pod.Status.Conditions.Get("PodReadyToStartContainers").True() {
				return missing(kind.Kind, name)
			}
		}
	}
	return verdict.Verdict{}
}

// pvcsStuck looks at the claims of a pod that cannot be scheduled until they are bound.
func (e *evaluation) pvcsStuck(pod *object.Object, unscheduled object.Condition) verdict.Verdict {
	if !e.Explain || !strings.Contains(unscheduled.Message, "unbound") {
		return verdict.Verdict{}
	}
	why := Purpose{Advisory: true, Optional: true}
	for _, name := range pod.Pod.Spec.PVCs {
		found, _ := e.Related.Find(Query{Kind: kinds.PVC, Namespace: pod.Namespace, Name: name, Purpose: why})
		for _, o := range found {
			if v := e.classMissing(o, why); v.Reason.IsSet() {
				v.Message = fmt.Sprintf("the claim %q is Pending: %s", name, v.Message)
				return v
			}
		}
	}
	return verdict.Verdict{}
}

func pvcStuck(e *evaluation, _ podSet) verdict.Verdict { return e.classMissing(e.Object, Purpose{}) }

func (e *evaluation) classMissing(o *object.Object, why Purpose) verdict.Verdict {
	c, _ := object.As[pvc](o)
	if o.Status().Phase != "Pending" || c.Spec.StorageClass == "" || c.Spec.Volume != "" {
		return verdict.Verdict{}
	}
	classes, access := e.Related.Find(Query{Kind: kinds.StorageClass, Name: c.Spec.StorageClass, Purpose: why})
	if access != Known || len(classes) > 0 {
		return verdict.Verdict{}
	}
	return verdict.Pendingf(verdict.NewReason("StorageClassNotFound", verdict.RootCause), "its StorageClass %q does not exist", c.Spec.StorageClass).
		WithAdvice("kubectl get storageclass lists those that do; a claim's class cannot be changed, so the claim has to be made again")
}

// rejections is what has been seen of pods that the kubelet would not admit.
type rejections struct {
	// last is the newest such pod, and repeated is set once there has been another before it.
	last     *object.Object
	repeated bool
}

// podsRejected finds a workload whose pods the kubelet refuses again and again. The controller deletes or replaces
// each, so the history has to remember them.
func (e *evaluation) podsRejected(pods podSet) verdict.Verdict {
	h := &e.History.rejections
	var admitted object.Timestamp
	for _, pod := range pods.current {
		status := &pod.Pod.Status
		switch rejected := status.Phase == "Failed" && strings.HasPrefix(status.Message, "Pod was rejected"); {
		case !rejected && len(status.Containers) > 0:
			admitted = max(admitted, pod.Created)
		case !rejected || !e.blamable(pod) || pod.Created.Time().Before(e.Began.Add(-time.Minute)):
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
		*h = rejections{}
	}
	if !h.repeated {
		return verdict.Verdict{}
	}
	status := &h.last.Pod.Status
	return verdict.Pendingf(verdict.Fault(cmp.Or(status.Reason, "PodRejected")), "the kubelet keeps rejecting its pods: %s", verdict.Cut(strings.TrimPrefix(status.Message, "Pod was rejected: "), 300))
}

// cannotCreate goes by a FailedCreate event that is newer than all the object's pods, while it has too few of them.
func (e *evaluation) cannotCreate(pods podSet) verdict.Verdict {
	all := slices.Concat(pods.current, pods.old)
	if _, behind := e.controllerBehind(); behind || !e.lacksPods(all) || slices.ContainsFunc(all, (*object.Object).Terminating) {
		return verdict.Verdict{}
	}
	for _, event := range slices.Backward(e.warnings(e.Object)) {
		at := event.Time().Truncate(time.Second)
		outdated := at.Before(e.BlameFrom) || slices.ContainsFunc(all, func(pod *object.Object) bool { return !pod.Created.Time().Before(at) })
		if event.Reason == "FailedCreate" && !outdated {
			message := event.Message
			if _, cause, found := strings.Cut(message, "is forbidden: "); found { // what comes before has a generated name
				message = cause
			}
			return verdict.Pendingf(verdict.Fault("FailedCreate"), "it cannot create pods: %s", verdict.Cut(message, 500))
		}
	}
	return verdict.Verdict{}
}

func (e *evaluation) lacksPods(pods []*object.Object) bool {
	running := len(slices.DeleteFunc(slices.Clone(pods), func(pod *object.Object) bool { return pod.Pod.Finished() }))
	if e.Kind.Is(kinds.Job) {
		j, _ := object.As[job](e.Object)
		return running == 0 && !j.Spec.Suspend
	}
	w, _ := object.As[workload](e.Object)
	wanted, _ := w.wanted(e.Kind.Kind)
	return running < wanted
}

// heldByOldPod finds the update that a StatefulSet never starts, because it first waits for a broken old pod to be Ready.
func (e *evaluation) heldByOldPod(pods podSet) verdict.Verdict {
	w, _ := object.As[workload](e.Object)
	_, toUpdate := w.wanted(e.Kind.Kind)
	if _, behind := e.Unobserved(); behind || toUpdate == 0 || w.Spec.PodManagement == "Parallel" || len(unreadyPods(pods.current)) > 0 {
		return verdict.Verdict{}
	}
	for _, pod := range unreadyPods(pods.old) {
		problems := e.describePods([]*object.Object{pod})
		broken := slices.ContainsFunc(problems, func(p verdict.Problem) bool { return p.Severity > verdict.Routine || p.Restarts > 0 }) ||
			e.volumeStuck(pod).Reason.IsSet() || e.Now.Sub(pod.Created.Time()) > slowestStart
		if broken && !pod.Terminating() {
			v := verdict.Pendingf(verdict.Fault("StuckOnOldPod"), "pod/%s of an older revision is not Ready, and a StatefulSet does not replace a pod until it is", pod.Name).
				WithAdvice(fmt.Sprintf("kubectl -n %s delete pod %s", pod.Namespace, pod.Name))
			v.Problems = problems
			return v
		}
	}
	return verdict.Verdict{}
}
