package check

import (
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// builtin stands for the API group of every kind that comes with Kubernetes.
const builtin = "builtin"

func builtinKinds() Kinds {
	deployment := workloadKind(deploymentStatus, deploymentPods, deploymentRevision, deploymentRevisions)
	deployment.intermediaries, deployment.stuck = []kinds.Resource{kinds.ReplicaSet}, podsStuck
	replicaSet := workloadKind(replicaSetStatus, replicaSetPods, nil, nil)
	replicaSet.Template, replicaSet.stuck, replicaSet.Listed = ownReplicaSetTemplate, podsStuck, mustHaveImage
	return Kinds{
		"builtin Deployment":                       deployment,
		"builtin ReplicaSet ReplicationController": replicaSet,
		"builtin StatefulSet":                      workloadKind(statefulSetStatus, statefulSetPods, statefulSetRevision, controllerRevisions),
		"builtin DaemonSet":                        workloadKind(daemonSetStatus, daemonSetPods, daemonSetRevision, controllerRevisions),
		"builtin Job": {
			Ready: decoded(jobReady), Failure: jobFailure, Listed: MustBeReady, Pods: jobPods, Template: jobTemplate,
			stuck: jobStuck, hint: jobHint, keepsProblems: true,
			AbsentAdvice: "a Job with ttlSecondsAfterFinished, or a Helm hook, may have finished and been deleted before the wait began",
		},
		"builtin Pod":     {Ready: podReady, Failure: podFailure, Listed: OnlyExplains, Pods: podItself, stuck: podsStuck},
		"builtin CronJob": {Template: jobTemplate, Listed: mustHaveImage, intermediaries: []kinds.Resource{kinds.Job}},
		"builtin Ingress": {Ready: decoded(ingressReady), Listed: OnlyExplains, address: loadBalancerAddress, hasEvents: true},
		"builtin Service": {
			Ready: decoded(serviceReady), Listed: OnlyExplains, backends: servicePods, address: loadBalancerAddress, hasEvents: true,
		},
		"builtin PersistentVolumeClaim": {
			Ready: decoded(pvcReady), Listed: OnlyExplains, stuck: pvcStuck, hint: pvcHint, hasEvents: true,
		},
		"builtin PersistentVolume":          {Ready: inPhase("Available", "Bound")},
		"builtin Namespace":                 {Ready: inPhase("Active")},
		"builtin CustomResourceDefinition":  {Ready: hasCondition("Established")},
		"builtin APIService":                {Ready: hasCondition("Available")},
		"builtin Node":                      {Ready: hasCondition("Ready")},
		"builtin HorizontalPodAutoscaler":   {Ready: autoscalerReady, stuck: autoscalerStuck},
		"builtin CertificateSigningRequest": {Ready: signingRequestReady, Failure: signingRequestFailure},
		"builtin Secret":                    {Ready: secretReady},
		"builtin PodDisruptionBudget":       {Ready: budgetReady},

		"builtin MutatingWebhookConfiguration ValidatingWebhookConfiguration": {Ready: decoded(webhooksReady)},
	}
}

func workloadKind(
	status func(*Input, *workload) verdict.Verdict, pods func(*Input, Purpose) PodSet,
	revision func(*Input) string, revisions func(*Input, Purpose) RevisionHistory,
) Kind {
	return Kind{
		Ready: rolloutReady(status), Failure: workloadFailure, Listed: MustBeReady, stuck: creatorStuck, replicated: true,
		Pods: pods, Template: workloadTemplate, Revision: revision, Revisions: revisions,
	}
}

// withUserRule replaces a kind's readiness and its own failures. Its pods and its children are judged as before.
func (rule Kind) withUserRule(user *custom.UserRule) *Kind {
	rule.Ready = func(in *Input) verdict.Verdict {
		v := user.Judge(in.Subject)
		if v.State == verdict.Failed && v.Reason != verdict.InvalidInput {
			v.State = verdict.Pending // it is failure that ends the wait, if fail-fast is on
		}
		return v
	}
	rule.Failure = func(in *Input) verdict.Verdict {
		if v := user.Judge(in.Subject); v.State == verdict.Failed {
			return v
		}
		return verdict.Verdict{}
	}
	return &rule
}

// decoded gives a rule the object as a struct. An object that does not fit the kind's schema is never ready.
func decoded[T any](rule func(*Input, *T) verdict.Verdict) func(*Input) verdict.Verdict {
	return func(in *Input) verdict.Verdict {
		v, err := object.As[T](in.Object)
		if err != nil {
			return verdict.Pendingf(verdict.Malformed, "it does not have the form of a %s: %s", in.Kind.Kind, verdict.Brief(err.Error()))
		}
		return rule(in, v)
	}
}
