// Package lookup lets a rule ask for objects other than the judged object, such as its pods.
package lookup

import (
	"regexp"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Related looks up the other objects that a verdict needs. A lookup also makes the engine watch those objects.
type Related interface {
	Find(Query) ([]*object.Object, Access)
	// Count returns how many objects the query's Owner has, or 0 if that is not known. It is cheaper than Find, because
	// it returns no objects.
	Count(Query) int
	// OwnerKinds returns the kinds that own the objects of the query's kind and namespace.
	OwnerKinds(Query) []kinds.Ref
	// Resolve looks a kind up in discovery. The access is Denied for a kind that the server does not serve.
	Resolve(kinds.Ref) (kinds.Resource, Access)
	// Logged reports whether a line of the container's log has matched.
	Logged(pod *object.Object, run object.Run, pattern *regexp.Regexp, why Purpose) (bool, Access)
}

// Nothing is a Related that denies every lookup.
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
	// Owner is a key from object.Meta.OwnerKeys. When Owner is set, Labels only narrow what is fetched.
	Owner  string
	Labels map[string]string
	// Or is a second value for one of the Labels, and is used only with Owner. Objects with that value are fetched too.
	Or Label
	// Membership is used only with Owner. It says that the verdict depends only on which objects exist, and on whether
	// they are terminating or finished.
	Membership bool
	// Whole asks for the data of a Secret or a ConfigMap. Otherwise only its metadata is read.
	Whole bool
	Purpose
}

// Label is a label with its value.
type Label struct{ Key, Value string }

// Purpose is why related objects are asked for.
type Purpose struct {
	// Advisory objects explain a wait or fail it early; a pass never depends on them.
	Advisory bool
	// Input names the user's input that cannot work without the objects, such as "quorum".
	Input string
	// Optional objects are skipped without a warning if reading them is forbidden.
	Optional bool
	// Followed objects are children of the judged object. All the children that may not be read share one warning.
	Followed bool
}

// Reading is the verdict on an object while something that it needs, such as its pods, has not been read.
func Reading(what string) verdict.Verdict {
	return verdict.Pendingf(verdict.Loading, "reading its %s", what)
}
