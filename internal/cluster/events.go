package cluster

import (
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Event is an answer from the cluster. It is one of the types in this file.
type Event interface{ isEvent() }

// From wraps an event with the name of the kubeconfig context that it comes from.
type From struct {
	Context string
	Event
}

// List is a consistent read of all of a stream's objects.
type List struct {
	Objects []*object.Object
	// Round is the last refresh that was asked for before the read began.
	Round int
	// Gap says that changes since the last event may have been missed. Polled says that the stream has no watch.
	Gap, Polled bool
	// IsLossy says that the stream's changes come from a cache, as Argo CD's do, which can lag behind the cluster and
	// drop changes. That cache also decides which objects the list has, but each object has been read from the cluster.
	IsLossy bool
	// Skew is how far the API server's clock is ahead of this machine's, and Took is how long the read took.
	Skew, Took time.Duration
	// Age is how long ago the server began to answer. A large list shows the objects as they were at that time.
	Age time.Duration
}

// Listed carries a stream's List.
type Listed struct {
	ID ID
	List
}

// Changed is one object that was added, changed or, with Gone, deleted.
type Changed struct {
	ID     ID
	Object *object.Object
	Gone   bool
}

// Searched says that a log has a matching line, or has been read to its present end without one.
type Searched struct {
	ID      ID
	Matched bool
	Round   int
}

// Reached says that the API server has begun to answer, though the answer may take long to read.
type Reached struct{}

// Lost says that a request failed and is being retried.
type Lost struct {
	ID  ID
	Err error
}

// Resumed says that a lost watch has resumed from its last event.
type Resumed struct{ ID ID }

// Denied says that the objects, or the log, may not be read, or that a shortcut has failed. It is final.
type Denied struct {
	ID   ID
	Verb string
	Err  error
}

// Unserved says that the server does not know the stream's kind at present.
type Unserved struct {
	ID    ID
	Round int
}

// Discovered is what the cluster serves.
type Discovered struct {
	Catalog *kinds.Catalog
	// Namespace is set by a Gateway, for the targets that name none.
	Namespace string
}

// Annotated answers an Annotation, with the resourceVersion of the patched object or with an error.
type Annotated struct {
	Kind            kinds.Resource
	Key             object.Key
	ResourceVersion string
	Err             error
}

// Aborted says that a request failed in a way that no retry can fix.
type Aborted struct {
	Fault Fault
	Err   error
}

// Fault says why a request was aborted.
type Fault string

// The faults that retrying does not fix.
const (
	BadCertificate   Fault = "BadCertificate"
	BadFieldSelector Fault = "BadFieldSelector"
	CredentialPlugin Fault = "CredentialPlugin"
	Forbidden        Fault = "Forbidden"
	Refused          Fault = "Refused"
	Unauthorized     Fault = "Unauthorized"
)

func (Listed) isEvent()     {}
func (Changed) isEvent()    {}
func (Searched) isEvent()   {}
func (Reached) isEvent()    {}
func (Lost) isEvent()       {}
func (Resumed) isEvent()    {}
func (Denied) isEvent()     {}
func (Unserved) isEvent()   {}
func (Discovered) isEvent() {}
func (Annotated) isEvent()  {}
func (Aborted) isEvent()    {}
