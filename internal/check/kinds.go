package check

import (
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/helm"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// kindRule is all that kubewait knows of one kind. A function that is nil does not apply to the kind.
type kindRule struct {
	// ready says whether the object's present revision is done. Without it, an object is ready when it exists.
	ready func(*evaluation) verdict.Verdict
	// failure reads the crash states that the object itself reports. One that may still clear is pending with a reason.
	failure func(*evaluation) verdict.Verdict
	// stuck finds a state that will not clear until someone acts, and gives it as a reason.
	stuck func(*evaluation, podSet) verdict.Verdict
	// hint says at once why the object may not meet the wait.
	hint func(*evaluation) string
	// pods finds the object's pods.
	pods func(*evaluation, Purpose) podSet
	// backends finds the pods that serve the object without belonging to it. Their crash states end no wait.
	backends func(*evaluation, Purpose) ([]*object.Object, Access)
	// template is the object's pod template, revision names its present revision, and revisions reads its history.
	template  func(*evaluation) *object.Template
	revision  func(*evaluation) string
	revisions func(*evaluation, Purpose) revisionHistory
	// delivery reads the revisions of a GitOps object, for expect-revision.
	delivery func(*evaluation) custom.Delivery
	// children returns what the object manages. It is given the object's own verdict, and may add a note to it.
	children func(*evaluation, *verdict.Verdict) []Child
	// load makes the object of a kind that no cluster serves. If it cannot, it gives a verdict and false.
	load func(*evaluation) (*object.Object, verdict.Verdict, bool)
	// address is the object's value, when no JSONPath gives one.
	address func(*evaluation) string
	// result is the final condition of a kind that runs to completion. It is remembered after the object is deleted.
	result func(*object.Object) object.Condition
	// intermediaries are the kinds that stand between the object and its pods, owners first.
	intermediaries []kinds.Resource
	// replicated kinds keep a number of pods running, which a quorum can count.
	replicated bool
	// hasEvents is set for kinds without pods whose Warning events are worth printing during a wait.
	hasEvents bool
	// keepsProblems kinds delete their pods as they fail, so the pods' last problems are remembered.
	keepsProblems bool
	// absentAdvice says why an object of the kind may be missing.
	absentAdvice string
}

// ruleFor is the table of kinds.
func ruleFor(kind kinds.Resource) kindRule {
	switch {
	case kind == helm.Kind:
		return releaseRule()
	case kind.Kind == "Rollout" && kind.Group == "argoproj.io":
		return argoRolloutRule()
	case kind.Kind == "Canary" && kind.Group == "flagger.app":
		return canaryRule()
	case kind.Custom() && custom.ReportsRevision(kind):
		return deliveryRule()
	case kind.Custom():
		return customRule()
	}
	switch kind.Kind {
	case "Deployment":
		rule := workloadRule(deploymentStatus, deploymentPods, deploymentRevision, deploymentRevisions)
		rule.intermediaries, rule.stuck = []kinds.Resource{kinds.ReplicaSet}, podsStuck
		return rule
	case "StatefulSet":
		return workloadRule(statefulSetStatus, statefulSetPods, statefulSetRevision, controllerRevisions)
	case "DaemonSet":
		return workloadRule(daemonSetStatus, daemonSetPods, daemonSetRevision, controllerRevisions)
	case "ReplicaSet", "ReplicationController":
		rule := workloadRule(replicaSetStatus, replicaSetPods, nil, nil)
		rule.template, rule.stuck = ownReplicaSetTemplate, podsStuck
		return rule
	case "Pod":
		return kindRule{ready: podReady, failure: podFailure, stuck: podsStuck, pods: podItself}
	case "Job":
		return kindRule{
			ready: decoded(jobReady), failure: jobFailure, stuck: creatorStuck, hint: jobHint, pods: jobPods,
			template: jobTemplate, result: jobResult, keepsProblems: true,
			absentAdvice: "a Job with ttlSecondsAfterFinished, or a Helm hook, may have finished and been deleted before the wait began",
		}
	case "CronJob":
		return kindRule{template: jobTemplate, intermediaries: []kinds.Resource{kinds.Job}}
	case "Service":
		return kindRule{ready: decoded(serviceReady), backends: servicePods, address: loadBalancerAddress, hasEvents: true}
	case "Ingress":
		return kindRule{ready: decoded(ingressReady), address: loadBalancerAddress, hasEvents: true}
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return kindRule{ready: decoded(webhooksReady)}
	case "PersistentVolumeClaim":
		return kindRule{ready: decoded(pvcReady), stuck: pvcStuck, hint: pvcHint, hasEvents: true}
	case "PersistentVolume":
		return kindRule{ready: inPhase("Available", "Bound")}
	case "Namespace":
		return kindRule{ready: inPhase("Active")}
	case "CustomResourceDefinition":
		return kindRule{ready: hasCondition("Established")}
	case "APIService":
		return kindRule{ready: hasCondition("Available")}
	case "Node":
		return kindRule{ready: hasCondition("Ready")}
	case "HorizontalPodAutoscaler":
		return kindRule{ready: autoscalerReady}
	case "PodDisruptionBudget":
		return kindRule{ready: budgetReady}
	}
	return kindRule{}
}

func workloadRule(
	status func(*evaluation, *workload) verdict.Verdict, pods func(*evaluation, Purpose) podSet,
	revision func(*evaluation) string, revisions func(*evaluation, Purpose) revisionHistory,
) kindRule {
	return kindRule{
		ready: rolloutReady(status), failure: workloadFailure, stuck: creatorStuck, pods: pods, replicated: true,
		template: workloadTemplate, revision: revision, revisions: revisions,
	}
}

// withUserRule replaces a kind's readiness and its own failures. Its pods and its children are judged as before.
func (rule kindRule) withUserRule(user *custom.UserRule) kindRule {
	rule.ready = func(e *evaluation) verdict.Verdict {
		v := user.Judge(e.Subject)
		if v.State == verdict.Failed && v.Reason != verdict.InvalidInput {
			v.State = verdict.Pending // it is failure that ends the wait, if fail-fast is on
		}
		return v
	}
	rule.failure = func(e *evaluation) verdict.Verdict {
		if v := user.Judge(e.Subject); v.State == verdict.Failed {
			return v
		}
		return verdict.Verdict{}
	}
	return rule
}

// decoded gives a rule the object as a struct. An object that does not fit the kind's schema is never ready.
func decoded[T any](rule func(*evaluation, *T) verdict.Verdict) func(*evaluation) verdict.Verdict {
	return func(e *evaluation) verdict.Verdict {
		v, err := object.As[T](e.Object)
		if err != nil {
			return verdict.Pendingf(verdict.Malformed, "it does not have the form of a %s: %s", e.Kind.Kind, verdict.Brief(err.Error()))
		}
		return rule(e, v)
	}
}
