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

// Input is all that one judgement goes by.
type Input struct {
	// Subject has no Object if that is known not to exist.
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
	// Through is set for an Application that is read through Argo CD's API. It names the context that has what the
	// Application manages, in whichever cluster that is.
	Through string
	// IsInTree says that the object has been read from an Application's resource tree.
	IsInTree bool
	// Depth is 0 for a target, and counts the levels below it for a child.
	Depth int
	Inherited
	// Around has the answers of the objects that the last judgement led to. It is nil for an object that is judged alone.
	Around track.Neighbours
	// ImageIsNowhere says that no object of the wait uses the repository of an expected image yet.
	ImageIsNowhere bool
	// Others says whether something else of the wait, which the object's containers may need, is still starting.
	Others podhealth.Startup
	// Declared is what the object's manifest says of it, for one from manifests.
	Declared object.Declared
	// Optional objects are judged only while they exist.
	Optional bool
	// Explain is set once the wait has gone on for long enough to be worth requests that only explain it.
	Explain bool
	// History is kept by the caller from one judgement of the object to the next.
	History *History

	// Judge derives the fields below before it calls a rule that reads them.

	// Custom is the object, if it is a custom resource.
	Custom *custom.Resource
	rule   *Kind
	// state is what a deployer shows, and at is where the change stands in it. They are nil for any other kind.
	state *deploy.State
	at    *track.Position
	// isLatest says that the wait expects change.Latest, and ExpectRevision is what that has come to for this object.
	isLatest bool
	// hasHiddenPods says that a rule has asked for the object's pods, and that its resource tree leaves them out.
	hasHiddenPods bool
	// delivery is how the change has come to the object itself and to its pods.
	delivery change.Delivery
}

// Output is the result of one judgement.
type Output struct {
	verdict.Verdict
	Progress change.Progress
	// Object is the one that was judged in place of the input's: one that was made for a virtual kind, or the last
	// version of a Job or a hook that is gone.
	Object *object.Object
	// Children are for the caller to judge too, in place of those of the last judgement.
	Children []Child
	Tails    []Tail
	// Pods are the object's own, for a report.
	Pods []*object.Object
	// Startup is set for an object that the containers of others may need.
	Startup podhealth.Startup
	// Standing is an upstream object's answer to the one after it. Seen is where a child has seen the expected revision.
	Standing track.Standing
	Seen     track.Origin
	// Refresh is an object whose controller is to be asked to look.
	Refresh *deploy.Poller
	// NeedsRefresh says that the wait would have been quicker with that input.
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
