package custom

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Managed is an object that a custom resource names as one that it manages.
type Managed struct {
	Kind kinds.Ref
	object.Key
	// Phase says how far the controller has got with applying this object.
	Phase change.Phase
	// Optional objects are judged only while they exist.
	Optional bool
	// Images are those that a manifest gives the object.
	Images []string
}

// Ref names the object.
func (m Managed) Ref() object.Ref { return object.Ref{Kind: m.Kind, Key: m.Key} }

// Management is what a custom resource manages.
type Management struct {
	// Listed objects come from an inventory. Each object's kind decides whether it must be ready.
	Listed []Managed
	// Required objects must be ready, whatever their kind.
	Required []Managed
	// Hooks can fail the resource, but only while the resource is not ready. They are judged only while they exist.
	Hooks []Managed
	// HookFailure says what it means when one of the hooks fails.
	HookFailure HookFailure
	// Explaining objects are only shown, whatever their kind.
	Explaining []Managed
	// Exemption finds the listed objects that the controller is told to leave alone. They are only shown.
	Exemption Exemption
	// AppliedAt is when the controller last applied all the listed objects. It is set only for a controller whose list
	// can include objects that it is told never to create.
	AppliedAt time.Time
	// DeploymentLabels pick Deployments in the resource's namespace that must be ready.
	DeploymentLabels map[string]string
	// Rules is the resource's own list of readiness rules for what it manages.
	Rules []Source
	// ByOwner asks for what the resource owns, by owner references.
	ByOwner bool
	// ExplainedBy is the kind of an owned object whose status has the cause of the resource's state. While the resource
	// is not ready, the newest such object explains the resource, and can fail it.
	ExplainedBy kinds.Ref
	// Manifest is set if the listed objects are the resource's own manifest, as for a Helm release. All of them must
	// then be ready, whatever their kind, even under follow: false.
	Manifest bool
	// OnlyExplains is set if the resource has failed for good. The listed objects are then only shown, to explain the
	// failure.
	OnlyExplains bool
	// Advice says why the required objects may never be deleted. It is shown under for: delete.
	Advice string
	// Destination is set if the managed objects are in another cluster.
	Destination *Destination
}

// Destination is another cluster that a controller deploys to, and what the controller reports from there.
type Destination struct {
	// Names are the cluster's names and addresses, the most specific first. There is at least one.
	Names []string
	// Images are the images of the pods in that cluster. ListsImages is false if the controller does not report them.
	Images      []string
	ListsImages bool
	// Degraded is set if something in that cluster has failed, and the controller is not working on it.
	Degraded bool
	// Unhealthy names what is not healthy, if the controller says.
	Unhealthy string
}

// HookFailure is what the failure of a hook, such as a Job, means to the controller that runs it. The crash states of a
// hook's pods count in any case.
type HookFailure int

const (
	// Final means that the controller does not retry the hook.
	Final HookFailure = iota
	// Retried means that the controller may retry the hook, so the failure gets error-grace.
	Retried
	// MayBeTolerated means that the controller may tolerate the failure, so only the controller's own verdict counts.
	MayBeTolerated
)

// Exemption recognises, from an object's metadata, that its controller is told to leave it alone. Implementations must
// be comparable with ==.
type Exemption interface {
	Exempts(kinds.Resource, *object.Object) bool
}

// Manages returns what the resource manages.
func (c *Resource) Manages() Management {
	if c.rule.Manages != nil {
		return c.rule.Manages(c)
	}
	return Management{ByOwner: c.Object.Namespace != ""}
}

// Nothing is Rule.Manages for a kind that is not followed.
func Nothing(*Resource) Management { return Management{} }

// PodCheck is what a resource's pods must show before the resource is ready. It asks nothing if Labels is empty.
type PodCheck struct {
	Labels map[string]string
	// Ready is how many of the pods must be Ready.
	Ready int
	// Image is the image that the container named Container must have.
	Container, Image string
}

// PodCheck returns what the resource's kind asks of its pods.
func (c *Resource) PodCheck() PodCheck {
	if c.rule.Pods == nil {
		return PodCheck{}
	}
	return c.rule.Pods(c)
}
