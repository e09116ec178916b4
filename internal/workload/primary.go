package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// PrimarySuffix is what Flagger appends to a workload's name, and to one label value, in its primary: the copy of the
// workload that serves traffic.
const PrimarySuffix = "-primary"

// podQuery finds the pods of a Deployment or a DaemonSet by the workload's name. Nothing on a workload shows that
// Flagger manages it, so the same request also fetches the pods of its primary, if there is one. Only Flagger's default
// selector labels are tried. With another label, the user has to name the Canary as a target too.
func podQuery(s Subject, w *Replicated, why lookup.Purpose) lookup.Query {
	labels := w.Spec.Selector.MatchLabels
	query := lookup.Query{Kind: kinds.Pod, Namespace: s.Namespace, Owner: s.Kind.Kind + "/" + s.Name, Labels: labels, Purpose: why}
	for _, key := range []string{"app", "name", "app.kubernetes.io/name"} { // Flagger takes the first of these
		if value := labels[key]; value != "" && len(value+PrimarySuffix) <= validation.LabelValueMaxLength {
			query.Or = lookup.Label{Key: key, Value: value + PrimarySuffix}
			break
		}
	}
	return query
}

// HasPrimary reports whether the workload NAME-primary has pods. It shares podQuery's request.
func HasPrimary(s Subject, why lookup.Purpose) bool {
	w, _ := object.As[Replicated](s.Object)
	query := podQuery(s, w, why)
	query.Owner += PrimarySuffix
	return s.Related.Count(query) > 0
}

// HasRolloutPods reports whether a workload's selector picks pods of a Rollout. It costs no request of its own.
func HasRolloutPods(s Subject, why lookup.Purpose) bool {
	w, _ := object.As[Replicated](s.Object)
	query := podQuery(s, w, why)
	query.Owner = object.OwnerKind("Rollout")
	pods, _ := s.Related.Find(query)
	return slices.ContainsFunc(pods, func(pod *object.Object) bool { return pod.HasLabels(w.Spec.Selector.MatchLabels) })
}
