package check

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// podCrash is a problem of a pod, with the ID of the pod template that the workload had at the time.
type podCrash struct {
	verdict.Problem
	template string
}

// holdIfScaledDown keeps a workload from passing because it was scaled to zero while its pods were failing. That mends
// nothing, so it stays pending until it has a new template or ready pods.
func holdIfScaledDown(in *Input, v verdict.Verdict) verdict.Verdict {
	h := in.History
	if in.rule.Pods == nil || h.lastCrash == nil && !slices.ContainsFunc(v.Problems, verdict.Problem.IsCrash) {
		return v
	}
	template, _ := templateOf(in)
	if h.lastCrash != nil && h.lastCrash.template != template {
		h.lastCrash = nil
	}
	if wantedPods(in) > 0 {
		rememberCrash(in, v, template)
	} else if h.lastCrash != nil && v.State == verdict.Met {
		return verdict.Pendingf(h.lastCrash.Reason, "it was scaled to 0 while its pods were failing: %s", h.lastCrash.Summary)
	}
	return v
}

// rememberCrash keeps a crash until the workload is ready, or that pod and all that have restarted are.
func rememberCrash(in *Input, v verdict.Verdict, template string) {
	h, pods := in.History, map[string]*object.Object{}
	recovered := h.lastCrash != nil
	for _, pod := range podsOf(in, lookup.Purpose{Advisory: true}).Current {
		pods[pod.UID] = pod
		for run := range pod.Pod.Runs() {
			recovered = recovered && (run.Restarts == 0 && pod.UID != h.lastCrash.PodUID || pod.Pod.Finished() || in.podJudge().IsSettled(pod))
		}
	}
	if v.State == verdict.Met || recovered && pods[h.lastCrash.PodUID] != nil {
		h.lastCrash = nil
	}
	for _, p := range v.Problems {
		// A pod from before the change may be what the change scales down.
		if pod := pods[p.PodUID]; p.IsCrash() && pod != nil && in.blame(pod.Created.Time(), time.Time{}) == change.Yours {
			h.lastCrash = &podCrash{p, template}
			return
		}
	}
}
