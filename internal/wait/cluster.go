package wait

import (
	"regexp"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
)

// Cluster is what the engine asks for. No call blocks: the answers come back as events.
type Cluster interface {
	// Watch lists and then follows objects, through any fault, until the wait ends.
	Watch(ID, Scope)
	// Refresh has a watch read its objects again, and report that with this round.
	Refresh(id ID, round int)
	// Follow reads a log until a line matches or Stop is called.
	Follow(ID, Log)
	Stop(ID)
	// Discover asks for one Discovered event.
	Discover()
}

// ID names a watch or a log in events. Discovery is 0.
type ID int

// Scope is the objects of one watch. An empty Namespace is all of them.
type Scope struct {
	Kind             kinds.Resource
	Namespace, Name  string
	Selector, Fields string
	Whole            bool
}

// Log is one container's log and the line that is looked for.
type Log struct {
	Namespace, Pod, Container string
	Pattern                   *regexp.Regexp
}

// Event is news from the cluster.
type Event interface{ apply(*Engine) }

// Listed is a consistent read of all of a watch's objects.
type Listed struct {
	ID      ID
	Objects []*object.Object
	// Round is the last refresh that was asked for before the read began.
	Round int
	// Gap says that changes since the last event may have been missed, and Polled that there is no watch to miss them.
	Gap, Polled bool
	// Skew is how far the API server's clock is ahead of this machine's.
	Skew time.Duration
}

// Changed is one object that was added, changed or, with Gone, deleted.
type Changed struct {
	ID     ID
	Object *object.Object
	Gone   bool
}

// Lost says that a request failed and is being retried.
type Lost struct {
	ID  ID
	Err error
	// Answered is set when it was the API server itself that turned the request away for now.
	Answered bool
}

// Resumed says that a lost watch goes on from its last event.
type Resumed struct{ ID ID }

// Denied says that the objects, or the log, may not be read. It is final.
type Denied struct {
	ID   ID
	Verb string
	Err  error
}

// Unserved says that the server does not know the watch's kind at present.
type Unserved struct {
	ID    ID
	Round int
}

// Discovered is what the cluster serves.
type Discovered struct{ Catalog *kinds.Catalog }

// Scanned says that a log has a matching line, or has been read to its present end without one.
type Scanned struct {
	ID      ID
	Matched bool
}

// Aborted says that no retry can help. Outcome is Error or Invalid.
type Aborted struct {
	Outcome result.Outcome
	Reason  string
	Err     error
}
