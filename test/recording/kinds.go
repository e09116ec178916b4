package recording

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubewait/kubewait/internal/kinds"
)

func custom(group, version, kind, plural string) kinds.Resource {
	return kinds.Resource{Group: group, Version: version, Kind: kind, Plural: plural, Namespaced: true}
}

// recorded are the kinds that a recording holds.
var recorded = []kinds.Resource{
	kinds.Pod, kinds.Event, kinds.Secret, kinds.Deployment, kinds.ReplicaSet, kinds.StatefulSet, kinds.DaemonSet, kinds.Job,
	kinds.ConfigMap,
	custom("flagger.app", "v1beta1", "Canary", "canaries"),
	custom("monitoring.coreos.com", "v1", "Prometheus", "prometheuses"),
	custom("source.toolkit.fluxcd.io", "v1", "GitRepository", "gitrepositories"),
	custom("source.toolkit.fluxcd.io", "v1", "HelmChart", "helmcharts"),
	custom("source.toolkit.fluxcd.io", "v1", "OCIRepository", "ocirepositories"),
	custom("source.toolkit.fluxcd.io", "v1", "HelmRepository", "helmrepositories"),
	custom("kustomize.toolkit.fluxcd.io", "v1", "Kustomization", "kustomizations"),
	custom("helm.toolkit.fluxcd.io", "v2", "HelmRelease", "helmreleases"),
	custom("argoproj.io", "v1alpha1", "Rollout", "rollouts"),
	custom("argoproj.io", "v1alpha1", "AnalysisRun", "analysisruns"),
	custom("argoproj.io", "v1alpha1", "ApplicationSet", "applicationsets"),
	{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application", Plural: "applications", Namespaced: true, NoStatus: true},
}

// served returns the kinds that a replay can have: those that are recorded, and those that only a Script has.
var served = sync.OnceValue(func() []kinds.Resource {
	return append(slices.Clone(recorded), kinds.CronJob, kinds.Ingress, kinds.Service,
		kinds.Of("autoscaling/v2", "HorizontalPodAutoscaler"), custom("fluxcd.controlplane.io", "v1", "ResourceSet", "resourcesets"))
})

// catalog is what a replay's discovery answers.
func catalog() *kinds.Catalog {
	c := &kinds.Catalog{}
	c.Entries = append(c.Entries, kinds.Builtin().Entries...)
	for _, kind := range served() {
		if kind.Custom() {
			c.Entries = append(c.Entries, kinds.Entry{Resource: kind})
		}
	}
	return c
}

// isWorthKeeping leaves out every Secret but Helm's records, every ConfigMap but those that Flagger tracks, and the
// events that report no trouble.
func isWorthKeeping(kind kinds.Resource, doc document) bool {
	switch kind {
	case kinds.Secret:
		return strings.HasPrefix(doc.text("type"), "helm.sh/release")
	case kinds.ConfigMap:
		return strings.HasPrefix(doc.text("metadata.name"), "settings")
	case kinds.Event:
		return doc.text("type") == "Warning"
	}
	return true
}

// trim removes the bulky fields that no rule reads.
func trim(kind kinds.Resource, doc document) {
	dropNulls(map[string]any(doc))
	doc.part("metadata").drop("managedFields")
	doc.part("metadata.annotations").drop("kubectl.kubernetes.io/last-applied-configuration")
	switch kind {
	case kinds.Event:
		doc.drop("source reportingComponent reportingInstance")
	case kinds.Pod:
		doc.part("spec").drop("volumes tolerations dnsPolicy enableServiceLinks preemptionPolicy priority schedulerName " +
			"securityContext serviceAccount serviceAccountName")
		doc.part("status").drop("hostIP hostIPs podIP podIPs qosClass")
		for _, c := range append(doc.list("spec.containers"), doc.list("status.containerStatuses")...) {
			c.drop("volumeMounts resources user containerID terminationMessagePath terminationMessagePolicy")
			c.part("state.terminated").drop("containerID")
			c.part("lastState.terminated").drop("containerID")
		}
	}
}
