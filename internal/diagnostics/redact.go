package diagnostics

import (
	"net/url"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
)

// leftOut stands in a saved object for a field that is not known to be safe.
const leftOut = "(left out)"

// header starts each saved object.
const header = "# Only fields that are known to hold no secret are saved. Every other has the value " + leftOut + "."

// The allowlist of fields to save, by field name. A field is saved only if all its ancestors are listed in structures.
// So nothing under Helm values, a patch or a Secret's data is saved, whatever its name.
const (
	// structures hold maps, or lists of them, whose fields are judged in turn.
	structures = `metadata spec status ownerReferences template jobTemplate selector matchExpressions strategy updateStrategy
		rollingUpdate containers initContainers ephemeralContainers env envFrom valueFrom secretKeyRef configMapKeyRef fieldRef
		secretRef configMapRef ports resources livenessProbe readinessProbe startupProbe httpGet tcpSocket grpc volumes
		volumeMounts volumeClaimTemplates persistentVolumeClaim configMap secret imagePullSecrets tolerations schedulingGates
		readinessGates securityContext conditions containerStatuses initContainerStatuses state lastState running waiting
		terminated loadBalancer ingress sourceRef chartRef chart ref dependsOn healthChecks valuesFrom kubeConfig artifact
		inventory entries history source sources destination syncPolicy automated sync comparedTo health summary operationState
		syncResult canary blueGreen steps pause pauseConditions workloadRef`
	// plain fields hold a name, a count, a state or a time, or a list of those.
	plain = `apiVersion kind name namespace uid generation finalizers controller group version id v type status reason phase state
		observedGeneration replicas partition maxSurge maxUnavailable paused suspend completions parallelism backoffLimit active
		succeeded failed ready started restartCount exitCode signal image images imageID imagePullPolicy restartPolicy nodeName
		serviceAccountName priorityClassName qosClass operator effect optional fieldPath port containerPort targetPort protocol
		scheme successThreshold failureThreshold mountPath readOnly claimName secretName storageClassName accessModes volumeName
		runAsUser runAsGroup runAsNonRoot readOnlyRootFilesystem ip hostname podIP clusterIP schedule interval retryInterval
		timeout prune wait selfHeal targetNamespace releaseName chart chartName chartVersion reconcileStrategy branch tag semver
		commit digest revision revisions targetRevision project hookType hookPhase syncPhase requiresPruning setWeight duration
		currentStepIndex abort`
	// plainEndings are suffixes. A field whose name ends in one of them is plain too.
	plainEndings = "Replicas Seconds Timestamp Time At Revision Generation Scheduled"
	// labelled fields are maps of labels or of quantities.
	labelled = "labels matchLabels nodeSelector limits requests capacity"
	// keyed are the structures in which the field "key" holds a name, and not a secret.
	keyed = "secretKeyRef configMapKeyRef matchExpressions tolerations"
	// addresses are fields that are saved in part, by safeAddress.
	addresses = "url repoURL server path"
	// annotations lists the annotations that are saved.
	annotations = `deployment.kubernetes.io/revision kubectl.kubernetes.io/restartedAt meta.helm.sh/release-name
		meta.helm.sh/release-namespace helm.sh/hook argocd.argoproj.io/hook argocd.argoproj.io/sync-wave argocd.argoproj.io/tracking-id`
)

func among(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

// safePart returns the part of a field's value that may be saved. For a whole object, pass the name "spec".
func safePart(o *object.Object, name string, value any) any {
	switch node := value.(type) {
	case []any:
		kept := make([]any, len(node))
		for i, item := range node {
			if kept[i] = safePart(o, name, item); kept[i] == leftOut {
				return leftOut
			}
		}
		return kept
	case map[string]any:
		return safeFields(o, name, node)
	case string:
		if name == "message" {
			return o.Quote(node)
		}
		if among(addresses, name) {
			return safeAddress(name, node)
		}
	}
	hasEnding := func(ending string) bool { return strings.HasSuffix(name, ending) }
	if value == nil || among(plain, name) || slices.ContainsFunc(strings.Fields(plainEndings), hasEnding) {
		return value
	}
	return leftOut
}

// safeAddress keeps an address's scheme and host. A URL's path can be a secret, as it is for a webhook, so the path is
// kept only in the fields repoURL and path.
func safeAddress(name, text string) string {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Opaque != "" || strings.ContainsAny(address.Path, "@=") || address.Host == "" && name != "path":
		return leftOut
	case name != "path" && name != "repoURL":
		address.Path = ""
	}
	return quote.Address(address)
}

func safeFields(o *object.Object, name string, fields map[string]any) any {
	if len(fields) > 0 && name != "annotations" && !among(labelled, name) && !among(structures, name) {
		return leftOut
	}
	kept := map[string]any{}
	for key, value := range fields {
		_, isText := value.(string)
		switch {
		case key == "managedFields":
		case isText && (among(labelled, name) || name == "selector" || key == "key" && among(keyed, name) ||
			name == "annotations" && among(annotations, key)):
			kept[key] = value
		case among(structures, name):
			kept[key] = safePart(o, key, value)
		default:
			kept[key] = leftOut
		}
	}
	return kept
}
