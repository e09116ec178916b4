package check

import (
	"strings"

	"github.com/kubewait/kubewait/internal/diff"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func canaryRule() kindRule {
	rule := customRule()
	rule.ready, rule.failure = canaryReady, canaryFailure
	return rule
}

// canaryReady holds back a Flagger Canary that has not noticed a change yet. Flagger looks only at intervals, and its
// status has no generation, so until then the phase is the previous release's. The change shows as a difference between
// the target's pod template and the primary's, which is a copy of the last one that was promoted.
func canaryReady(e *evaluation) verdict.Verdict {
	v := customReady(e)
	workloads := e.custom().Manages().Required
	if v.State != verdict.Met || len(workloads) != 2 || !e.Follow {
		return v
	}
	var templates []*object.Template
	for _, managed := range workloads {
		found, _ := e.Related.Find(Query{Kind: managed.Kind.Guess(), Namespace: managed.Namespace, Name: managed.Name, Purpose: Purpose{Followed: true}})
		if len(found) == 0 {
			return v
		}
		w, _ := object.As[workload](found[0])
		templates = append(templates, &w.Spec.Template)
	}
	if differences := diff.Promotion(templates[1], templates[0]); len(differences) > 0 {
		e.passedOver = true
		return verdict.Pendingf(verdict.NotObserved, "Flagger has not noticed the change to %s yet: %s", workloads[0].Name, strings.Join(differences, ", "))
	}
	return v
}

// canaryFailure is an analysis that fails during the wait. One that had failed before may be the previous release's.
func canaryFailure(e *evaluation) verdict.Verdict {
	status := e.Object.Status()
	switch {
	case status.Phase != "Failed":
		e.History.analysing = status.Phase != "Succeeded" && status.Phase != "Initialized"
	case e.History.analysing:
		return verdict.Failedf(verdict.Fault("CanaryFailed"), "its analysis has failed, and Flagger has rolled it back: %s", verdict.Brief(status.Conditions.Get("Promoted").Message))
	}
	return verdict.Verdict{}
}
