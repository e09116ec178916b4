// Package lookup is how a rule asks for the objects that it needs beyond the one that it judges.
package lookup

import (
	"regexp"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Related looks up what a verdict needs beyond the object itself. Asking is what makes the caller watch it.
type Related interface {
	Find(Query) ([]*object.Object, Access)
	// Count is how many objects the query's Owner has, or 0 if that is not known. It does not read them.
	Count(Query) int
	// OwnerKinds returns the kinds that own the objects of the query's kind and namespace.
	OwnerKinds(Query) []kinds.Ref
	// Resolve looks a kind up. One that the server does not have is Denied.
	Resolve(kinds.Ref) (kinds.Resource, Access)
	// Logged reports whether a line of the container's log has matched.
	Logged(pod *object.Object, run object.Run, pattern *regexp.Regexp, why Purpose) (bool, Access)
}

// Nothing is a Related that may read nothing.
type Nothing struct{}

// Find implements Related.
func (Nothing) Find(Query) ([]*object.Object, Access) { return nil, Denied }

// Count implements Related.
func (Nothing) Count(Query) int { return 0 }

// OwnerKinds implements Related.
func (Nothing) OwnerKinds(Query) []kinds.Ref { return nil }

// Resolve implements Related.
func (Nothing) Resolve(kinds.Ref) (kinds.Resource, Access) { return kinds.Resource{}, Denied }

// Logged implements Related.
func (Nothing) Logged(*object.Object, object.Run, *regexp.Regexp, Purpose) (bool, Access) {
	return false, Denied
}

// Access says whether an answer from Related can be relied on.
type Access int

// The kinds of answer.
const (
	Loading Access = iota
	Known
	// Denied means that the objects may not be read, or that there is no cluster to read them from.
	Denied
)

// Query finds objects by the first of Name, About, Owner and Labels that is set.
type Query struct {
	Kind      kinds.Resource
	Namespace string
	Name      string
	// About finds the Warning events of the object with this UID.
	About string
	// Owner is one of the objects' object.Meta.OwnerKeys. Beside it, Labels only narrow what is fetched.
	Owner  string
	Labels map[string]string
	// Or, beside Owner, is a second value for one of the Labels. The objects that have it are fetched too.
	Or Label
	// Membership, beside Owner, says that the verdict goes only by which objects there are, and by whether they are being
	// deleted or have finished.
	Membership bool
	// Whole asks for the data of a Secret or a ConfigMap, of which only the metadata is read otherwise.
	Whole bool
	Purpose
}

// Label is a label with its value.
type Label struct{ Key, Value string }

// Purpose is why related objects are asked for.
type Purpose struct {
	// Advisory objects explain a wait or fail it early; a pass never depends on them.
	Advisory bool
	// Input names the input that cannot do without them.
	Input string
	// Optional objects are done without, and with no warning, if they may not be read.
	Optional bool
	// Followed objects are those that the judged one manages. One warning covers all of those that may not be read.
	Followed bool
}

// Reading is the verdict on an object while something that it needs, such as its pods, has not been read.
func Reading(what string) verdict.Verdict {
	return verdict.Pendingf(verdict.Loading, "reading its %s", what)
}
