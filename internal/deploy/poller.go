package deploy

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Poller is the object whose controller polls a deployer's repository, and can be asked to refresh at once. It is a
// source in Flux, and the Application or the ApplicationSet itself in Argo CD.
type Poller struct {
	Kind   kinds.Resource
	Object *object.Object
	// Annotations are the annotations to set in order to request a refresh.
	Annotations map[string]string
	// IsOpen says that this version of the object has a refresh request, from anyone, that the controller has not
	// answered.
	IsOpen bool
	// ListsFolders says that the controller reads only the names of folders, so an edit to a file needs no refresh.
	ListsFolders bool
}

// Ref names the object.
func (p *Poller) Ref() object.Ref { return object.Ref{Kind: p.Kind.Ref(), Key: p.Object.Key()} }

// Newest is what a deployer's source had at its controller's last fetch.
type Newest struct {
	// Revision is not set if the last fetch has failed, or if its result is not known yet.
	Revision change.Revision
	// LookedAt is when the last fetch began. It is set only for a controller that can clear a request without fetching.
	LookedAt time.Time
	// CarriesChanges says that people change the object by pushing to this source, such as a branch. Any other object,
	// such as a HelmRelease with a chart from a registry, is changed through its spec.
	CarriesChanges bool
}
