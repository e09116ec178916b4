package deploy

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Poller is the object whose controller looks at a deployer's repository on a schedule, and can be asked to look now.
// It is a source in Flux, and the Application or the ApplicationSet itself in Argo CD.
type Poller struct {
	Kind   kinds.Resource
	Object *object.Object
	// Annotations are the controller's own, which make the request.
	Annotations map[string]string
	// IsOpen says that this version of the object has a request, whoever has made it, that the controller has not answered.
	IsOpen bool
	// ListsFolders says that the controller reads only the names of folders, so no edit of a file is waiting for its look.
	ListsFolders bool
}

// Ref names the object.
func (p *Poller) Ref() object.Ref { return object.Ref{Kind: p.Kind.Ref(), Key: p.Object.Key()} }

// Newest is what a deployer's source had when its controller last looked.
type Newest struct {
	// Revision is not set if that look has failed, or if its result is not known yet.
	Revision change.Revision
	// LookedAt is set where a controller can remove a request without having looked.
	LookedAt time.Time
	// CarriesChanges says that people change the object by pushing to this source, as they do to a branch. Any other object,
	// such as one with a chart from a registry, gets its changes in its spec.
	CarriesChanges bool
}
