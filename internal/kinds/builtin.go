package kinds

import (
	"strings"
	"sync"
)

// The kinds that the rules and the engine refer to.
var (
	Pod                = Resource{Version: "v1", Kind: "Pod", Plural: "pods", Namespaced: true}
	Service            = Resource{Version: "v1", Kind: "Service", Plural: "services", Namespaced: true}
	PVC                = Resource{Version: "v1", Kind: "PersistentVolumeClaim", Plural: "persistentvolumeclaims", Namespaced: true}
	ControllerRevision = Resource{Group: "apps", Version: "v1", Kind: "ControllerRevision", Plural: "controllerrevisions", Namespaced: true}
	Secret             = Resource{Version: "v1", Kind: "Secret", Plural: "secrets", Namespaced: true}
	ConfigMap          = Resource{Version: "v1", Kind: "ConfigMap", Plural: "configmaps", Namespaced: true}
	Event              = Resource{Version: "v1", Kind: "Event", Plural: "events", Namespaced: true}
	Deployment         = Resource{Group: "apps", Version: "v1", Kind: "Deployment", Plural: "deployments", Namespaced: true}
	StatefulSet        = Resource{Group: "apps", Version: "v1", Kind: "StatefulSet", Plural: "statefulsets", Namespaced: true}
	DaemonSet          = Resource{Group: "apps", Version: "v1", Kind: "DaemonSet", Plural: "daemonsets", Namespaced: true}
	ReplicaSet         = Resource{Group: "apps", Version: "v1", Kind: "ReplicaSet", Plural: "replicasets", Namespaced: true}
	Job                = Resource{Group: "batch", Version: "v1", Kind: "Job", Plural: "jobs", Namespaced: true}
	CronJob            = Resource{Group: "batch", Version: "v1", Kind: "CronJob", Plural: "cronjobs", Namespaced: true}
	EndpointSlice      = Resource{Group: "discovery.k8s.io", Version: "v1", Kind: "EndpointSlice", Plural: "endpointslices", Namespaced: true}
	Ingress            = Resource{Group: "networking.k8s.io", Version: "v1", Kind: "Ingress", Plural: "ingresses", Namespaced: true}
	Namespace          = Resource{Version: "v1", Kind: "Namespace", Plural: "namespaces"}
	StorageClass       = Resource{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass", Plural: "storageclasses"}
)

// URL is the pseudo-kind under which a result lists each address of the url input.
var URL = Resource{Kind: "URL"}

// builtin lists kinds that every supported cluster serves in one version: apiVersion, kind, plural, scope, short names.
// Waiting for these needs no discovery, which is the larger part of kubectl's start-up.
const builtin = `v1 Pod pods ns po
v1 Service services ns svc
v1 ConfigMap configmaps ns cm
v1 Secret secrets ns
v1 ServiceAccount serviceaccounts ns sa
v1 Endpoints endpoints ns ep
v1 Event events ns ev
v1 PersistentVolumeClaim persistentvolumeclaims ns pvc
v1 ReplicationController replicationcontrollers ns rc
v1 ResourceQuota resourcequotas ns quota
v1 LimitRange limitranges ns limits
v1 PersistentVolume persistentvolumes cluster pv
v1 Namespace namespaces cluster ns
v1 Node nodes cluster no
apps/v1 Deployment deployments ns deploy
apps/v1 StatefulSet statefulsets ns sts
apps/v1 DaemonSet daemonsets ns ds
apps/v1 ReplicaSet replicasets ns rs
batch/v1 Job jobs ns
batch/v1 CronJob cronjobs ns cj
autoscaling/v2 HorizontalPodAutoscaler horizontalpodautoscalers ns hpa
policy/v1 PodDisruptionBudget poddisruptionbudgets ns pdb
networking.k8s.io/v1 Ingress ingresses ns ing
networking.k8s.io/v1 NetworkPolicy networkpolicies ns netpol
networking.k8s.io/v1 IngressClass ingressclasses cluster
discovery.k8s.io/v1 EndpointSlice endpointslices ns
coordination.k8s.io/v1 Lease leases ns
rbac.authorization.k8s.io/v1 Role roles ns
rbac.authorization.k8s.io/v1 RoleBinding rolebindings ns
rbac.authorization.k8s.io/v1 ClusterRole clusterroles cluster
rbac.authorization.k8s.io/v1 ClusterRoleBinding clusterrolebindings cluster
storage.k8s.io/v1 StorageClass storageclasses cluster sc
scheduling.k8s.io/v1 PriorityClass priorityclasses cluster pc
apiextensions.k8s.io/v1 CustomResourceDefinition customresourcedefinitions cluster crd crds
apiregistration.k8s.io/v1 APIService apiservices cluster
admissionregistration.k8s.io/v1 MutatingWebhookConfiguration mutatingwebhookconfigurations cluster
admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration validatingwebhookconfigurations cluster`

// Builtin is the catalog that is known without asking the cluster. It has no categories, since CRDs join those.
var Builtin = sync.OnceValue(func() *Catalog {
	c := &Catalog{}
	for line := range strings.Lines(builtin) {
		f := strings.Fields(line)
		group, version := Ref{APIVersion: f[0]}.groupVersion()
		resource := Resource{Group: group, Version: version, Kind: f[1], Plural: f[2], Namespaced: f[3] == "ns"}
		c.Entries = append(c.Entries, Entry{Resource: resource, Aliases: f[4:]})
	}
	return c
})
