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
	// Phase says how far the controller has come with this object in what it is applying.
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
	// Listed objects are those of an inventory. Their kind decides whether they must be ready.
	Listed []Managed
	// Required objects must be ready, whatever their kind.
	Required []Managed
	// Hooks can fail the resource while it is not ready itself. They are judged only while they exist.
	Hooks []Managed
	// HookFailure says what it means when one of the hooks fails.
	HookFailure HookFailure
	// Explaining objects are only shown, whatever their kind.
	Explaining []Managed
	// Exemption finds the listed objects that the controller is told to leave alone. They are only shown.
	Exemption Exemption
	// AppliedAt is when the controller last made sure that the listed objects exist, if it also lists some that it is
	// told never to create.
	AppliedAt time.Time
	// DeploymentLabels pick Deployments in the resource's namespace that must be ready.
	DeploymentLabels map[string]string
	// Rules is the resource's own list of readiness rules for what it manages.
	Rules []Source
	// ByOwner asks for what the resource owns, by owner references.
	ByOwner bool
	// ExplainedBy is the kind of an object that the resource owns and keeps the cause of its state in. The newest such
	// object explains the resource while that is not ready, and can fail it.
	ExplainedBy kinds.Ref
	// Manifest says that the listed objects are the resource's own manifest. Then all of them have to be ready,
	// whatever their kind, and also under follow: false.
	Manifest bool
	// OnlyExplains says that the resource has failed for good, so that the listed objects can only say why.
	OnlyExplains bool
	// Advice says why the required objects may never go, under a wait for the resource's deletion.
	Advice string
	// Destination is set if what it manages is in another cluster.
	Destination *Destination
}

// Destination is another cluster that a controller deploys to, and what the controller reports from there.
type Destination struct {
	// Names are those that the cluster goes by, the most specific first. There is at least one.
	Names []string
	// Images are those of the pods there, if ListsImages says that the controller lists them.
	Images      []string
	ListsImages bool
	// Degraded says that something there has failed, and that the controller is not at work on it.
	Degraded bool
	// Unhealthy names what is not healthy, if the controller says.
	Unhealthy string
}

// HookFailure is what the failure of a hook, such as a Job, means to the controller that runs it. The crash states of a
// hook's pods count in any case.
type HookFailure int

const (
	// Final is a failure that the controller does not try again.
	Final HookFailure = iota
	// Retried is one that the controller may try again, so it gets error-grace.
	Retried
	// Weighed is one that the controller may tolerate, so only the controller's own verdict counts.
	Weighed
)

// Exemption tells from an object's own metadata that its controller leaves it alone. Its values must be comparable.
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
	// Image is the one that a container named Container must have.
	Container, Image string
}

// PodCheck returns what the resource's kind asks of its pods.
func (c *Resource) PodCheck() PodCheck {
	if c.rule.Pods == nil {
		return PodCheck{}
	}
	return c.rule.Pods(c)
}
