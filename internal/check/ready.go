package check

import "github.com/kubewait/kubewait/internal/verdict"

// ready is `ready`: the object's own kind says that this revision is done.
type ready struct{}

func (ready) evaluate(s *scene) verdict.Verdict {
	if s.departing() {
		return s.stillThere()
	}
	if s.Kind.Custom() {
		return customReady(s)
	}
	if rule := builtinRule(s.Kind.Kind); rule != nil {
		return rule(s)
	}
	return verdict.Metf("it exists")
}

// departing reports whether the object is being deleted, which does not undo a Job's result.
func (s *scene) departing() bool { return s.Object.Terminating() && s.Object != s.History.finished }

func builtinRule(kind string) func(*scene) verdict.Verdict {
	switch kind {
	case "Deployment":
		return rollout(deploymentStatus)
	case "StatefulSet":
		return rollout(statefulSetStatus)
	case "DaemonSet":
		return rollout(daemonSetStatus)
	case "ReplicaSet", "ReplicationController":
		return rollout(replicaSetStatus)
	case "Pod":
		return podReady
	case "Job":
		return view(jobReady)
	case "Service":
		return view(serviceReady)
	case "Ingress":
		return view(ingressReady)
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return view(webhooksReady)
	case "PersistentVolumeClaim":
		return view(claimReady)
	case "PersistentVolume":
		return inPhase("Available", "Bound")
	case "Namespace":
		return inPhase("Active")
	case "CustomResourceDefinition":
		return hasCondition("Established")
	case "APIService":
		return hasCondition("Available")
	case "Node":
		return hasCondition("Ready")
	case "HorizontalPodAutoscaler":
		return autoscalerReady
	case "PodDisruptionBudget":
		return budgetReady
	}
	return nil
}
