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
	// Watch lets a stream continue from its list to a watch. A wait that its first lists decide never calls Watch.
	Watch(ID)
	// Search starts a stream that reads a log until a line matches.
	Search(ID, Log)
	// Refresh makes a stream read its objects or its log again. The answer carries the given round.
	Refresh(id ID, round int)
	// Stop ends a stream. Answers that are already on their way may still arrive.
	Stop(ID)
	// Discover asks for one Discovered event.
	Discover()
	// Tail streams a container's log as it is written. It is called again whenever the container is judged.
	Tail(Container)
	// Annotate patches an object's annotations, and answers with one Annotated event. It is the only write, and is
	// retried after temporary faults. The event's error is errors.ErrUnsupported if the API cannot refresh that kind.
	Annotate(Annotation)
}

// Gateway is Argo CD's API. It serves only Argo CD's kinds, and shows other objects below the Application that manages
// them.
type Gateway interface {
	Cluster
	Address() string
	// Serves reports whether the gateway serves a kind directly, and not only within an Application's resource tree.
	Serves(kinds.Resource) bool
	// Below returns an Application's resource tree as a Cluster, and the context name that the tree's events carry. It
	// returns nil for a kind that has no resource tree.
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
	// Owner narrows the scope through a Gateway, and is otherwise empty. It is a key from object.Meta.OwnerKeys, or for
	// events the UID of the involved object.
	Owner string
	// Whole keeps every field of the objects. Otherwise a pod keeps what the rules read, and a Secret or a ConfigMap
	// keeps its metadata.
	Whole bool
	// Limit is the most objects that the first list of a shortcut may have. It is 0 for any other stream.
	Limit int
}

// IsShortcut reports whether the scope is a shortcut: one cluster-wide list in place of the lists of many namespaces. A
// shortcut is not retried, since each namespace can be read by itself instead. It is Denied when it is over its limit,
// and on any failure except an expired watch.
func (s Scope) IsShortcut() bool { return s.Limit > 0 }

// Log is one container's log, across its restarts, and the line that is looked for.
type Log struct {
	Namespace, Pod, PodUID, Container string
	Pattern                           *regexp.Regexp
	// Finished is set for a container that will not run again, whose log is read only once.
	Finished bool
}

// Container is a container whose log is tailed, with its present state.
type Container struct {
	Namespace, Pod, PodUID, Name string
	Restarts                     int
	// Running is set while the container runs, and Finished when it will never run again.
	Running, Finished bool
	// RunsToCompletion is set for a Job's container, whose last lines are kept.
	RunsToCompletion bool
	// Since is the time from which the log is read. It is zero for the whole log.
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
	// ErrForbidden is wrapped, as a prefix, by the error of an Annotation or a request for evidence that lacks a
	// permission. If a Denied stream's error wraps it, that error is a complete message and is shown as it is.
	ErrForbidden = errors.New("no permission")
	// ErrGone is the error of an Annotation whose object has been deleted.
	ErrGone = errors.New("the object is gone")
)
