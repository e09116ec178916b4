package check

import (
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// builtin stands for the API group of every kind that comes with Kubernetes.
const builtin = "builtin"

func builtinKinds() Kinds {
	replicated := Kind{Ready: decoded(rolloutReady), Failure: workloadFailure, Listed: deploy.MustBeReady, stuck: podsOrCreationStuck}
	deployment, replicaSet := replicated, replicated
	deployment.intermediaries, deployment.stuck = []kinds.Resource{kinds.ReplicaSet}, podsStuck
	replicaSet.stuck, replicaSet.Listed = podsStuck, deploy.MustHaveImage
	return Kinds{
		"builtin Deployment":                       deployment,
		"builtin ReplicaSet ReplicationController": replicaSet,
		"builtin StatefulSet DaemonSet":            replicated,
		"builtin Job": {
			Ready: decoded(jobReady), Failure: jobFailure, Listed: deploy.MustBeReady,
			stuck: jobStuck, hint: jobHint, keepsProblems: true,
			AbsentAdvice: "a Job with ttlSecondsAfterFinished, or a Helm hook, may have finished and been deleted before the wait began; " +
				"kubewait allows for that if manifests has its TTL and other objects too",
		},
		"builtin Pod":     {Ready: podReady, Failure: podFailure, Listed: deploy.OnlyExplains, stuck: podsStuck},
		"builtin CronJob": {healthIssue: cronJobHealthIssue, Listed: deploy.MustHaveImage, intermediaries: []kinds.Resource{kinds.Job}},
		"builtin Ingress": {Ready: decoded(ingressReady), Listed: deploy.OnlyExplains, address: loadBalancerAddress, hasEvents: true},
		"builtin Service": {
			Ready: decoded(serviceReady), Listed: deploy.OnlyExplains, backends: servicePods, address: loadBalancerAddress, hasEvents: true,
		},
		"builtin PersistentVolumeClaim": {
			Ready: decoded(pvcReady), Listed: deploy.OnlyExplains, stuck: pvcStuck, hint: pvcHint, healthIssue: pvcHealthIssue, hasEvents: true,
		},
		"builtin PersistentVolume":          {Ready: inPhase("Available", "Bound")},
		"builtin Namespace":                 {Ready: inPhase("Active")},
		"builtin CustomResourceDefinition":  {Ready: hasCondition("Established")},
		"builtin APIService":                {Ready: hasCondition("Available")},
		"builtin Node":                      {Ready: hasCondition("Ready")},
		"builtin HorizontalPodAutoscaler":   {Ready: autoscalerReady, Listed: deploy.MustBeReady, stuck: autoscalerStuck, healthIssue: autoscalerHealthIssue},
		"builtin CertificateSigningRequest": {Ready: signingRequestReady, Failure: signingRequestFailure},
		"builtin Secret":                    {Ready: secretReady},
		"builtin PodDisruptionBudget":       {Ready: budgetReady},

		"builtin MutatingWebhookConfiguration ValidatingWebhookConfiguration": {Ready: decoded(webhooksReady)},
	}
}

// readWorkloadWith sets the kind's functions for pods, templates, revisions and status from w.
func (rule *Kind) readWorkloadWith(w workload.Kind) {
	if w.Pods != nil {
		rule.Pods = func(in *Input, why lookup.Purpose) workload.PodSet { return w.Pods(in.workload(), why) }
	}
	if w.Template != nil {
		rule.Template = func(in *Input) *object.Template { return w.Template(in.workload()) }
	}
	if w.Revisions != nil {
		rule.Revision = func(in *Input) string { return w.Revision(in.workload()) }
		rule.Revisions = func(in *Input, why lookup.Purpose) workload.RevisionHistory { return w.Revisions(in.workload(), why) }
	}
	if w.Status != nil {
		rule.status = func(in *Input, r *workload.Replicated) verdict.Verdict { return w.Status(in.workload(), r) }
	}
}

// decoded wraps a rule so that it gets the object decoded into a T. An object that cannot be decoded is never ready.
func decoded[T any](rule func(*Input, *T) verdict.Verdict) func(*Input) verdict.Verdict {
	return func(in *Input) verdict.Verdict {
		v, err := object.As[T](in.Object)
		if err != nil {
			return verdict.Pendingf(verdict.Malformed, "it is not a valid %s: %s", in.Kind.Kind, verdict.Brief(err.Error()))
		}
		return rule(in, v)
	}
}
