package check

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// podRecord remembers whether the pods of one template have been ready or have crashed during the wait.
type podRecord struct {
	// template is the ID of the pod template.
	template string
	// wasReady is set once a pod has been ready. wasUnready is set once the change has created a pod, or has failed to
	// create any.
	wasReady, wasUnready bool
	// crash is a pod's crash or failure to start. It is reset to nil when the workload recovers.
	crash *verdict.Problem
}

// isUnproven reports whether a crash is unresolved, or the change has tried to run pods and none was ever ready.
func (r *podRecord) isUnproven() bool { return r.crash != nil || r.wasUnready && !r.wasReady }

// holdIfScaledDown keeps a workload from passing because it was scaled to zero while its pods were failing, or before
// any pod was ready. Scaling down fixes nothing, so the workload stays pending until it has a new template or ready
// pods.
func holdIfScaledDown(in *Input, v verdict.Verdict) verdict.Verdict {
	record := &in.History.record
	if in.rule.Pods == nil || v.Reason == verdict.Loading || v.State == verdict.Met && record.template == "" {
		return v
	}
	if template, _ := templateOf(in); record.template != template {
		*record = podRecord{template: template}
	}
	switch {
	case wantedPods(in) > 0:
		record.observe(in, v)
	case v.State != verdict.Met:
	case record.crash != nil:
		return verdict.Pendingf(record.crash.Reason, "it was scaled to 0 while its pods were failing: %s", record.crash.Summary)
	case record.isUnproven():
		return verdict.Pendingf(verdict.NotReady, "it was scaled to 0 before any pod of its template was ready")
	}
	return v
}

// observe updates the record from the current pods. A recorded crash is cleared when the workload is ready, or when the
// crashed pod and every pod that has restarted have settled or finished.
func (r *podRecord) observe(in *Input, v verdict.Verdict) {
	set := podsOf(in, lookup.Purpose{Advisory: true})
	pods := map[string]*object.Object{}
	recovered := r.crash != nil
	for _, pod := range set.Current {
		pods[pod.UID], r.wasReady = pod, r.wasReady || pod.Pod.Ready()
		for run := range pod.Pod.Runs() {
			recovered = recovered && (run.Restarts == 0 && pod.UID != r.crash.PodUID || pod.Pod.Finished() || in.podJudge().IsSettled(pod))
		}
	}
	if v.State == verdict.Met || recovered && pods[r.crash.PodUID] != nil {
		r.crash, r.wasReady = nil, true
	}
	// Older pods are ignored, because the purpose of the change may be to scale them down.
	isOfChange := func(pod *object.Object) bool {
		return !pod.Pod.Finished() && in.blame(pod.Created.Time(), time.Time{}) == change.Yours
	}
	cannotCreate := len(set.Current) == 0 && v.Reason.Depth() >= verdict.Faulty && in.isToBlame(in.Object)
	r.wasUnready = r.wasUnready || cannotCreate || slices.ContainsFunc(set.Current, isOfChange)
	for _, p := range v.Problems {
		if pod := pods[p.PodUID]; p.IsCrash() && pod != nil && isOfChange(pod) {
			r.crash = &p
			return
		}
	}
}
