package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/suggest"
	"github.com/kubewait/kubewait/internal/workload"
)

// nearSelector looks for a workload whose pods have all of a Service's labels but one.
func nearSelector(in *Input, selector map[string]string) string {
	if !in.Explain {
		return ""
	}
	best, bestDistance := "", 0
	for _, kind := range []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet} {
		found, _ := in.Related.Find(lookup.Query{Kind: kind, Namespace: in.Key.Namespace, Purpose: lookup.Purpose{Advisory: true, Optional: true}})
		slices.SortFunc(found, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
		for _, o := range found {
			w, _ := object.As[workload.Replicated](o)
			have := w.Spec.Template.Meta.Labels
			off := slices.DeleteFunc(slices.Collect(maps.Keys(selector)), func(key string) bool { return have[key] == selector[key] })
			if len(off) == 0 {
				return fmt.Sprintf("it selects the pods of %s/%s, which has none running", kind.Singular(), o.Name)
			}
			key := off[0]
			label, distance := nearestLabel(key+"="+selector[key], have)
			// If the selector has a single label, every workload is one label off. So the label or the workload's name
			// must also be similar, unless the workload is the only one of its kind.
			alike := len(selector) > 1 || distance <= 3 || o.Name == in.Key.Name || len(found) == 1
			if len(off) == 1 && alike && (best == "" || distance < bestDistance) {
				best, bestDistance = fmt.Sprintf("its selector has %s=%s, and the pods of %s/%s have %s", key, selector[key], kind.Singular(), o.Name, label), distance
			}
		}
	}
	return best
}

// nearestLabel prefers the label with the same key.
func nearestLabel(wanted string, have map[string]string) (label string, distance int) {
	key, _, _ := strings.Cut(wanted, "=")
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(have)) {
		pairs = append(pairs, name+"="+have[name])
	}
	label, _ = suggest.Nearest(wanted, pairs)
	if value, ok := have[key]; ok {
		label = key + "=" + value
	}
	return label, suggest.Distance(wanted, label)
}

// resizeNote returns a note if a Bound PVC is still smaller than its spec requests, and "" otherwise.
func resizeNote(o *object.Object) string {
	c, _ := object.As[pvc](o)
	wanted, wantedErr := resource.ParseQuantity(c.Spec.Resources.Requests.Storage)
	have, haveErr := resource.ParseQuantity(c.Status.Capacity.Storage)
	if wantedErr != nil || haveErr != nil || have.Cmp(wanted) >= 0 {
		return ""
	}
	note := fmt.Sprintf("it awaits a resize from %s to %s", &have, &wanted)
	if o.Status().Conditions.Get("FileSystemResizePending").True() {
		return note + ", which finishes only when a pod mounts it"
	}
	return note + fmt.Sprintf("; to wait for that, use --for='jsonpath={.status.capacity.storage}=%s'", &wanted)
}

// pvcHint names a pending resize, which may be why a condition on the PVC's fields does not hold yet.
func pvcHint(in *Input) string {
	note, _, _ := strings.Cut(resizeNote(in.Object), ";")
	return note
}

func jobHint(in *Input) string {
	if j, _ := object.As[workload.Job](in.Object); j.Spec.Suspend && in.Origin != Managed {
		return fmt.Sprintf(`job/%s is suspended; unless a queue resumes it, run kubectl -n %s patch job %[1]s -p '{"spec":{"suspend":false}}'`, in.Key.Name, in.Key.Namespace)
	}
	return ""
}

// earlierRunNote returns a note if the Job finished before the wait began. The user may have expected a new run, but
// kubectl apply does not run an existing Job again.
func earlierRunNote(in *Input, result object.Condition) string {
	const margin = 5 * time.Second // a quick Job can finish between the apply and the wait
	finished := result.Changed.Time()
	if in.Local || in.Managed || in.History.tracker.Stage() == change.Applied || finished.IsZero() || finished.After(in.Began.Add(-margin)) {
		return ""
	}
	advice := "if you expected a new run, delete the Job before you apply it"
	if in.Object.Annotation("helm.sh/hook") != "" {
		advice = "if this hook is left from an earlier release, delete it or exclude it"
	}
	return fmt.Sprintf("it had finished at %s, before the wait began; %s", result.Changed, advice)
}
