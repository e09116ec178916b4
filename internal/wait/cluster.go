package wait

import (
	"errors"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
)

// Cluster is what the engine asks for. No call blocks: the answers come back as events.
type Cluster interface {
	cache.Source
	// Discover asks for one Discovered event.
	Discover()
	// Tail has a container's log read as it is written. It is called again whenever the container is judged.
	Tail(Container)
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

// Event is an answer from the cluster.
type Event interface{ apply(*Engine) }

// Listed is a consistent read of all of a stream's objects.
type Listed struct {
	ID cache.ID
	cache.List
}

// Changed is one object that was added, changed or, with Gone, deleted.
type Changed struct {
	ID     cache.ID
	Object *object.Object
	Gone   bool
}

// Searched says that a log has a matching line, or has been read to its present end without one.
type Searched struct {
	ID      cache.ID
	Matched bool
	Round   int
}

// Reached says that the API server has begun to answer, though the answer may take long to read.
type Reached struct{}

// Lost says that a request failed and is being retried.
type Lost struct {
	ID  cache.ID
	Err error
}

// Resumed says that a lost watch goes on from its last event.
type Resumed struct{ ID cache.ID }

// Denied says that the objects, or the log, may not be read. It is final.
type Denied struct {
	ID   cache.ID
	Verb string
	Err  error
}

// Unserved says that the server does not know the stream's kind at present.
type Unserved struct {
	ID    cache.ID
	Round int
}

// Discovered is what the cluster serves.
type Discovered struct{ Catalog *kinds.Catalog }

// Aborted says that no retry can help. Outcome is Error or Invalid.
type Aborted struct {
	Outcome result.Outcome
	Reason  string
	Err     error
}

// ErrLogUnavailable is wrapped by the error of a log that the kubelet does not have at present.
var ErrLogUnavailable = errors.New("the log is not available")
