package check

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Origin is how an object came to be waited for.
type Origin int

// The origins of an object.
const (
	Named Origin = iota
	Manifest
	Selected
	// Managed objects are those that a GitOps object or an operator's resource manages.
	Managed
)

// Input is everything that one judgement depends on.
type Input struct {
	// Subject.Object is nil if the object is known not to exist.
	condition.Subject
	*Rules
	Kinds  *Table
	Key    object.Key
	Origin Origin
	// Selector is the label selector of a selection that has no field selector.
	Selector labels.Selector
	// Began and Now are by the API server's clock.
	Began, Now time.Time
	Related    lookup.Related
	// Catalog is nil until discovery has answered.
	Catalog *kinds.Catalog
	// Through is set for an Application that is read through Argo CD's API. It names the context from which the
	// Application's children are read, whichever cluster they are in.
	Through string
	// IsInTree says that the object has been read from an Application's resource tree.
	IsInTree bool
	// Depth is 0 for a target, and counts the levels below it for a child.
	Depth int
	Inherited
	// Around gives the state of the children and upstream objects that the last judgement named. It is nil for an
	// object that is judged on its own.
	Around track.Neighbours
	// ImageIsNowhere says that no object of the wait uses the repository of an expected image yet.
	ImageIsNowhere bool
	// Others says whether a Job or a StatefulSet of the same wait, which the object's containers may depend on, is
	// still starting.
	Others podhealth.Startup
	// Declared is what the manifest says about the object, if the object comes from the input manifests.
	Declared object.Declared
	// Optional objects are judged only while they exist.
	Optional bool
	// Explain is set once the wait has run long enough to justify requests that only explain it, such as for events.
	Explain bool
	// History is kept by the caller from one judgement of the object to the next.
	History *History

	// Judge derives the fields below before it calls a rule that reads them.

	// Custom is the object, if it is a custom resource.
	Custom *custom.Resource
	rule   *Kind
	// state is what a deployer reports, and position is how far the change has got in it. Both are nil for other kinds.
	state    *deploy.State
	position *track.Position
	// isLatest is set if the wait expects change.Latest. ExpectRevision then holds the revision that Latest resolves to
	// for this object.
	isLatest bool
	// hasHiddenPods is set if a rule has asked for the object's pods, and Argo CD's resource tree leaves them out.
	hasHiddenPods bool
	// delivery is how far the change has been delivered to the object and its pods.
	delivery change.Delivery
}

// Output is the result of one judgement.
type Output struct {
	verdict.Verdict
	Progress change.Progress
	// Object is set if something other than the input's object was judged: the object built for a virtual kind, or the
	// last version of a deleted Job or hook.
	Object *object.Object
	// Children are the objects that the caller must judge too. They replace the children of the last judgement.
	Children []Child
	Tails    []Tail
	// Pods are the object's pods. They are set only under report-only.
	Pods []*object.Object
	// Startup is set for a Job or a StatefulSet, which other objects' containers may depend on.
	Startup podhealth.Startup
	// Standing tells the next object downstream whether the change comes through this object, and whether it is
	// applied. Seen tells the parent in which source this object has seen the expected revision.
	Standing track.Standing
	Seen     track.Origin
	// Refresh is an object whose controller should be asked to check its source now.
	Refresh *deploy.Poller
	// NeedsRefresh is set if the input refresh would have made the wait quicker.
	NeedsRefresh bool
	// Questions are for git. The object has to be judged again when they are answered.
	Questions []change.Question
}

// Tail asks for a container's log to be read as it is written, until the wait ends.
type Tail struct {
	Pod              *object.Object
	Run              object.Run
	RunsToCompletion bool
}
