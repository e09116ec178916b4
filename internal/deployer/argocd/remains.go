package argocd

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// cascading starts the name of each finalizer by which Argo CD deletes an Application's resources before the Application.
const cascading = "resources-finalizer.argocd.argoproj.io"

// lastSeen is what an Application had when it was last there.
type lastSeen struct {
	// workloads grows only, since Argo CD takes each resource off the list as it deletes it.
	workloads   []custom.Managed
	destination *custom.Destination
	cascades    bool
}

// remains returns the workloads whose pods have to be gone too under wait-for-old-pods. An Application with no finalizer
// goes at once and leaves them running.
func remains(v *deploy.View) (custom.Management, []verdict.Gap) {
	if !v.WaitForOldPods {
		return custom.Management{}, nil
	}
	last := &deploy.Remembered[memory](v).lastSeen
	if c := v.Custom; c != nil && !v.HasGone {
		last.destination = destination(c, operationOf(c))
		last.cascades = last.cascades || slices.ContainsFunc(c.Object.Finalizers, func(name string) bool { return strings.HasPrefix(name, cascading) })
		for _, entry := range c.Status.Key("resources").List() {
			resource := resourceOf(entry)
			isKnown := slices.ContainsFunc(last.workloads, func(other custom.Managed) bool { return other.Ref() == resource.Ref() })
			if leadsToPods(resource.Kind.Guess()) && !isKnown {
				last.workloads = append(last.workloads, resource)
			}
		}
	}
	if !v.WasSeen {
		const unknown = "it was gone before the wait began, so nothing shows which pods were its own, and without the finalizer " + cascading +
			" they are still running; wait for them by their namespace or their labels"
		return custom.Management{}, []verdict.Gap{verdict.Gapf(verdict.NotApplied, unknown)}
	}
	m := custom.Management{Required: last.workloads, Destination: last.destination, Exemption: kept{}}
	if !last.cascades {
		m.Advice = "the Application has no finalizer " + cascading + ", so Argo CD leaves its resources running when it is deleted"
	}
	return m, nil
}

func leadsToPods(kind kinds.Resource) bool {
	if kind.Custom() {
		return kind.Group == "argoproj.io" && (kind.Kind == "Rollout" || kind.Kind == "Application")
	}
	builtin := workload.Builtin(kind.Kind)
	return builtin.Pods != nil || builtin.Template != nil
}

// kept exempts the resources that Argo CD is told never to delete.
type kept struct{}

func (kept) Exempts(_ kinds.Resource, o *object.Object) bool {
	isKept := strings.Contains(o.Annotation("argocd.argoproj.io/sync-options"), "Delete=false") || o.Annotation("helm.sh/resource-policy") == "keep"
	return isKept && !o.Terminating()
}
