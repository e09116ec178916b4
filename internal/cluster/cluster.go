// Package cluster defines what kubewait asks of a cluster and the events that answer it. The engine and the transport
// both import this package, and neither imports the other.
package cluster

import (
	"errors"
	"regexp"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// ID names a stream in calls to a Cluster and in its events. The discovery stream is 0.
type ID int

// Cluster is one API server. No call blocks: the answers come back as events.
type Cluster interface {
	// List starts a stream of objects with a consistent list, which is retried through any fault.
	List(ID, Scope)
	// Watch lets a stream go on from its list to a watch. A wait that ends at its first look never calls it.
	Watch(ID)
	// Search starts a stream that reads a log until a line matches.
	Search(ID, Log)
	// Refresh has a stream read its objects or its log again, and report this round with the answer.
	Refresh(id ID, round int)
	// Stop ends a stream. Answers that are already on their way may still arrive.
	Stop(ID)
	// Discover asks for one Discovered event.
	Discover()
	// Tail has a container's log read as it is written. It is called again whenever the container is judged.
	Tail(Container)
	// Annotate asks for one Annotated event. It is the only write, and is retried through any fault that may pass.
	// Its error is errors.ErrUnsupported if the API has no way to ask that kind.
	Annotate(Annotation)
}

// Gateway is Argo CD's API. It serves only Argo CD's kinds, and shows other objects below the Application that manages them.
type Gateway interface {
	Cluster
	Address() string
	// Serves reports whether it has the objects of a kind itself.
	Serves(kinds.Resource) bool
	// Below returns the cluster as one of its objects shows it, and the name that the events of that cluster carry. It
	// returns nil for a kind that shows none.
	Below(kinds.Resource, object.Key) (name string, below Cluster)
}

// Annotation is a request to an object's controller, in that controller's own annotations.
type Annotation struct {
	Kind   kinds.Resource
	Key    object.Key
	Values map[string]string
}

// Scope is the objects of one list and watch. An empty Namespace is all of them.
type Scope struct {
	Kind             kinds.Resource
	Namespace, Name  string
	Selector, Fields string
	// Owner is set only through a Gateway. It is one of the objects' object.Meta.OwnerKeys, or the UID that events are about.
	Owner string
	// Whole keeps every field of the objects. Otherwise a pod keeps what the rules read, and a Secret or a ConfigMap
	// keeps its metadata.
	Whole bool
	// Limit is the most objects that the first list of a shortcut may have. It is 0 for any other stream.
	Limit int
}

// IsShortcut reports whether narrower streams could serve the same needs. A shortcut is not retried: it is Denied
// when it is over its limit, and on any failure but a watch that has expired.
func (s Scope) IsShortcut() bool { return s.Limit > 0 }

// Log is one container's log, across its restarts, and the line that is looked for.
type Log struct {
	Namespace, Pod, PodUID, Container string
	Pattern                           *regexp.Regexp
	// Finished is set for a container that will not run again, whose log is read only once.
	Finished bool
}

// Container is one whose log is tailed, and its present state.
type Container struct {
	Namespace, Pod, PodUID, Name string
	Restarts                     int
	// Running is set while it writes its log, and Finished when it never will again.
	Running, Finished bool
	// RunsToCompletion is set for a Job's container, whose last lines are kept.
	RunsToCompletion bool
	// Since is where its log is started from. It is zero for the whole log.
	Since time.Time
}

// Tail is the end of a container's log.
type Tail struct {
	Namespace, Pod, PodUID, Container string
	Previous                          bool
	Lines                             int
}

var (
	// ErrLogUnavailable is wrapped by the error of a log that the kubelet does not have at present.
	ErrLogUnavailable = errors.New("the log is not available")
	// ErrForbidden starts the error of a request for evidence, or of an Annotation, that lacks a permission. The
	// error of a Denied stream may start with it too, and then says all that there is to say.
	ErrForbidden = errors.New("no permission")
	// ErrGone is the error of an Annotation whose object has been deleted.
	ErrGone = errors.New("the object is gone")
)
