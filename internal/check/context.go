package check

import (
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Origin is how an object came to be waited for.
type Origin int

// The origins of an object.
const (
	Named Origin = iota
	Manifest
	Selected
)

// Context is what a judgement needs beside the object.
type Context struct {
	Key    object.Key
	Origin Origin
	// Selector is the label selector of a selection that has no field selector.
	Selector labels.Selector
	// Began and Now are by the API server's clock.
	Began, Now time.Time
	Related    Related
	// History is kept by the caller from one judgement of the object to the next.
	History *History
}

// Related looks up what a verdict needs beyond the object itself. Asking is what makes the caller watch it.
type Related interface {
	Find(Query) ([]*object.Object, Access)
	// Logged reports whether a line of the container's log has matched.
	Logged(pod *object.Object, run object.Run, pattern *regexp.Regexp, why Purpose) (bool, Access)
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

// Query finds objects by Owner if that is set, else by Name, else by Labels.
type Query struct {
	Kind      kinds.Resource
	Namespace string
	Name      string
	// Owner is one of the objects' object.Meta.OwnerKeys. Beside it, Labels only narrow what is fetched.
	Owner  string
	Labels map[string]string
	Purpose
}

// Purpose is why related objects are asked for.
type Purpose struct {
	// Advisory objects explain a wait or fail it early; a pass never depends on them.
	Advisory bool
	// Input names the input that cannot do without them.
	Input string
}
