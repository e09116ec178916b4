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

// cascadeFinalizer is the prefix of the finalizers that make Argo CD delete an Application's resources before the
// Application.
const cascadeFinalizer = "resources-finalizer.argocd.argoproj.io"

// lastSeen is what is remembered about an Application for use after it has been deleted.
type lastSeen struct {
	// workloads only grows, since Argo CD removes each resource from status.resources as it deletes the resource.
	workloads   []custom.Managed
	destination *custom.Destination
	cascades    bool
}

// remains returns the workloads whose pods must be deleted too under wait-for-old-pods. An Application with no
// finalizer is deleted at once and leaves its workloads running, so the wait times out.
func remains(v *deploy.View) (custom.Management, []verdict.Gap) {
	if !v.WaitForOldPods {
		return custom.Management{}, nil
	}
	last := &deploy.Remembered[memory](v).lastSeen
	if c := v.Custom; c != nil && !v.HasGone {
		last.destination = destination(c, operationOf(c))
		last.cascades = last.cascades || slices.ContainsFunc(c.Object.Finalizers, func(name string) bool { return strings.HasPrefix(name, cascadeFinalizer) })
		for _, entry := range c.Status.Key("resources").List() {
			resource := resourceOf(entry)
			isKnown := slices.ContainsFunc(last.workloads, func(other custom.Managed) bool { return other.Ref() == resource.Ref() })
			if leadsToPods(resource.Kind.Guess()) && !isKnown {
				last.workloads = append(last.workloads, resource)
			}
		}
	}
	if !v.WasSeen {
		const unknown = "it was gone before the wait began, so nothing shows which pods were its own, and without the finalizer " + cascadeFinalizer +
			" they are still running; wait for them by their namespace or their labels"
		return custom.Management{}, []verdict.Gap{verdict.Gapf(verdict.NotApplied, unknown)}
	}
	m := custom.Management{Required: last.workloads, Destination: last.destination, Exemption: neverDeleted{}}
	if !last.cascades {
		m.Advice = "the Application has no finalizer " + cascadeFinalizer + ", so Argo CD leaves its resources running when it is deleted"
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

// neverDeleted exempts the resources that Argo CD is told never to delete.
type neverDeleted struct{}

func (neverDeleted) Exempts(_ kinds.Resource, o *object.Object) bool {
	isKept := strings.Contains(o.Annotation("argocd.argoproj.io/sync-options"), "Delete=false") || o.Annotation("helm.sh/resource-policy") == "keep"
	return isKept && !o.Terminating()
}
