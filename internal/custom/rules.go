package custom

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// ruleFor looks for the kind's own rule, and then its group's.
func ruleFor(kind kinds.Resource) (rule, bool) {
	if r, ok := rules()[kind.Group+" "+kind.Kind]; ok {
		return r, true
	}
	r, ok := rules()[kind.Group+" *"]
	return r, ok
}

var rules = sync.OnceValue(func() map[string]rule {
	byKind := map[string]rule{}
	for _, family := range []table{argoCDRules(), argoRolloutsRules(), fluxRules(), flaggerRules(), ruleTable()} {
		for key, r := range family {
			names := strings.Fields(key)
			for _, kind := range names[1:] {
				byKind[names[0]+" "+kind] = r
			}
		}
	}
	return byKind
})

// ruleTable is keyed by an API group and its kinds, with * for the rest of the group. An empty rule leaves the kind to
// the general one, and says that it does get a status. The terms are in terms.go.
func ruleTable() table {
	general, static := rule{}, static()
	isReady := rule{ready: tests{has("Ready")}}
	return table{
		"argoproj.io Workflow":                                 {ready: tests{phase("Succeeded")}, failed: terminal(phase("Failed", "Error"))},
		"argoproj.io CronWorkflow":                             {static: tests{always}, unless: tests{has("SpecError"), has("SubmissionError")}},
		"argoproj.io EventBus":                                 {ready: tests{has("Configured"), has("Deployed")}},
		"argoproj.io EventSource Sensor":                       {ready: tests{has("Deployed")}},
		"argoproj.io WorkflowTemplate ClusterWorkflowTemplate": static,

		// Certificates and secrets
		"cert-manager.io *": general,
		"cert-manager.io CertificateRequest": {
			ready: tests{has("Ready")}, failed: terminal(has("Denied"), has("InvalidRequest"), has("Ready=False,reason=Failed")),
		},
		"acme.cert-manager.io Order Challenge": {
			ready: tests{field("status.state", "valid")}, failed: terminal(field("status.state", "invalid", "expired", "errored")),
		},
		"external-secrets.io ExternalSecret ClusterExternalSecret PushSecret SecretStore ClusterSecretStore": isReady,
		"bitnami.com SealedSecret":                       {ready: tests{has("Synced")}},
		"secrets-store.csi.x-k8s.io SecretProviderClass": static,

		// Gateway API, OpenShift routes and Istio
		"gateway.networking.k8s.io GatewayClass": {ready: tests{has("Accepted")}},
		"gateway.networking.k8s.io Gateway": {
			ready:  tests{has("Accepted"), has("Programmed"), when(field("status.listeners"), each("listeners", "", "Accepted Programmed ResolvedRefs"))},
			unless: tests{has("ResolvedRefs=False")},
		},
		"gateway.networking.k8s.io HTTPRoute GRPCRoute TCPRoute TLSRoute UDPRoute": {
			ready: tests{each("parents", "Accepted", "ResolvedRefs Programmed"), covers("status.parents", "spec.parentRefs", "")},
		},
		"gateway.networking.k8s.io BackendTLSPolicy": {ready: tests{each("ancestors", "Accepted", "ResolvedRefs")}},
		"gateway.networking.k8s.io ReferenceGrant":   static,
		"route.openshift.io Route":                   {ready: tests{each("ingress", "Admitted", "")}},
		"networking.istio.io *":                      static,
		"security.istio.io *":                        static,
		"telemetry.istio.io *":                       static,

		// Crossplane. Managed and composite resources follow the general rule, by Ready and Synced.
		"pkg.crossplane.io Provider Configuration Function":                      {ready: tests{has("Installed"), has("Healthy")}},
		"pkg.crossplane.io DeploymentRuntimeConfig ControllerConfig ImageConfig": static,
		"apiextensions.crossplane.io CompositeResourceDefinition": {
			ready: tests{has("Established"), when(field("spec.claimNames"), has("Offered"))},
		},
		"apiextensions.crossplane.io Composition CompositionRevision EnvironmentConfig": static,

		// Cluster API, which has Available from v1beta2 on where it had Ready, and Karpenter
		"cluster.x-k8s.io Cluster": {
			ready: tests{phase("Provisioned"), either(has("Ready"), has("Available"))}, unless: tests{has("RollingOut")},
			failed: terminal(field("status.failureReason")),
		},
		"cluster.x-k8s.io Machine":     {ready: tests{phase("Running"), has("Ready")}, failed: terminal(field("status.failureReason"))},
		"cluster.x-k8s.io MachinePool": general,
		"cluster.x-k8s.io MachineDeployment": {
			ready: tests{phase("Running"), replicas("readyReplicas"), replicas("replicas"), either(replicas("updatedReplicas"), replicas("upToDateReplicas"))},
		},
		"cluster.x-k8s.io MachineHealthCheck": {ready: tests{same("status.currentHealthy", "status.expectedMachines")}},
		"karpenter.sh NodeClaim NodePool":     {ready: tests{has("Ready")}, unless: tests{has("Disrupting")}},

		// Serving and scaling
		"serving.knative.dev *":                     isReady,
		"serving.knative.dev Service Configuration": {ready: tests{has("Ready")}, manages: knativeManages},
		"eventing.knative.dev *":                    general,
		"serving.kserve.io InferenceService": {
			ready: tests{has("Ready"), when(field("status.modelStatus.transitionStatus"), field("status.modelStatus.transitionStatus", "UpToDate"))},
		},
		"serving.kserve.io ServingRuntime ClusterServingRuntime":     static,
		"keda.sh ScaledObject ScaledJob":                             {ready: tests{has("Ready")}, unless: tests{has("Fallback")}},
		"keda.sh TriggerAuthentication ClusterTriggerAuthentication": static,

		// Data stores and brokers
		"kafka.strimzi.io KafkaNodePool": {ready: tests{replicas("replicas")}},
		"kafka.strimzi.io *":             general,
		"postgresql.cnpg.io Cluster": {
			ready:  tests{has("Ready"), phase("Cluster in healthy state"), same("status.readyInstances", "spec.instances")},
			unless: tests{annotated("cnpg.io/hibernation", "on"), annotated("cnpg.io/reconciliationLoop", "disabled")},
		},
		"postgresql.cnpg.io Backup":                                    {ready: tests{phase("completed")}, failed: terminal(phase("failed"))},
		"postgresql.cnpg.io ScheduledBackup ImageCatalog":              static,
		"rabbitmq.com RabbitmqCluster":                                 {ready: tests{has("AllReplicasReady"), has("ClusterAvailable"), has("ReconcileSuccess")}},
		"rabbitmq.com *":                                               general,
		"minio.min.io Tenant":                                          {ready: tests{field("status.currentState", "Initialized")}},
		"snapshot.storage.k8s.io VolumeSnapshot VolumeSnapshotContent": general,
		"elasticsearch.k8s.elastic.co Elasticsearch": {
			ready: tests{phase("Ready"), field("status.health", "green"), covers("status.availableNodes", "spec.nodeSets", "count")},
		},

		// Prometheus operator
		"monitoring.coreos.com Prometheus PrometheusAgent Alertmanager ThanosRuler": {ready: tests{has("Available"), has("Reconciled")}},
		"monitoring.coreos.com *": static,

		// OLM and OpenShift
		"operators.coreos.com Subscription": {
			// With manual approval, an upgrade that awaits it is the steady state of an installed operator.
			ready:   tests{field("status.installedCSV"), either(field("status.state", "AtLatestKnown"), has("InstallPlanPending,reason=RequiresApproval"))},
			unless:  tests{has("ResolutionFailed"), has("InstallPlanFailed"), has("BundleUnpackFailed")},
			manages: subscriptionManages,
		},
		"operators.coreos.com ClusterServiceVersion": {ready: tests{phase("Succeeded")}},
		"operators.coreos.com InstallPlan":           {ready: tests{phase("Complete")}, failed: terminal(phase("Failed"))},
		"operators.coreos.com CatalogSource":         {ready: tests{field("status.connectionState.lastObservedState", "READY")}},
		"operators.coreos.com OperatorGroup":         static,
		"apps.openshift.io DeploymentConfig": {
			ready: tests{has("Progressing,reason=NewReplicationControllerAvailable"), replicas("availableReplicas"), replicas("replicas")},
		},
		"build.openshift.io Build":       {ready: tests{phase("Complete")}, failed: terminal(phase("Failed", "Error", "Cancelled"))},
		"build.openshift.io BuildConfig": static,
		"image.openshift.io ImageStream": static,

		// Work that runs to completion
		"tekton.dev PipelineRun TaskRun": {ready: tests{has("Succeeded")}, failed: terminal(has("Succeeded=False"))},
		"tekton.dev Pipeline Task":       static,
		"velero.io Backup Restore":       {ready: tests{phase("Completed")}, failed: terminal(phase("Failed", "FailedValidation", "PartiallyFailed"))},
		"velero.io Schedule":             {ready: tests{phase("Enabled")}},
	}
}

// Kinds lists the kinds that have a rule, each as its group, a space, and its name or "*".
func Kinds() []string { return slices.Sorted(maps.Keys(rules())) }

// knativeManages picks the Deployment of the newest revision. Those of earlier revisions may stay, broken or not.
func knativeManages(c *Resource) Management {
	revision := c.status.Key("latestCreatedRevisionName").Text()
	if len(validation.IsValidLabelValue(revision)) > 0 || revision == "" {
		return Management{}
	}
	return Management{DeploymentLabels: map[string]string{"serving.knative.dev/revision": revision}}
}

// subscriptionManages names the ClusterServiceVersion, which owns the operator's Deployments.
func subscriptionManages(c *Resource) Management {
	name := cmp.Or(c.status.Key("installedCSV").Text(), c.status.Key("currentCSV").Text())
	return Management{Required: []Managed{{
		Kind: kinds.Ref{APIVersion: "operators.coreos.com/v1alpha1", Kind: "ClusterServiceVersion"}, Key: object.Key{Namespace: c.Object.Namespace, Name: name},
	}}}
}
