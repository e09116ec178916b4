package check

import (
	"regexp"
	"strings"
	"time"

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
	Logged(pod *object.Object, container string, pattern *regexp.Regexp) (bool, Access)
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
	// Owner is one of the objects' OwnerKeys. Beside it, Labels only narrow what is fetched.
	Owner  string
	Labels map[string]string
	Purpose
}

// Purpose is why related objects are asked for.
type Purpose struct {
	// Advisory objects explain a wait or fail it early; a pass never rests on them.
	Advisory bool
	// Input names the input that cannot do without them.
	Input string
}

// OwnerKeys are the values of Query.Owner that find o: its controller's UID, and "Kind/name" for each owner.
// A Deployment's ReplicaSet is NAME-HASH, so a pod is also found by the Deployment's name when both owners are gone.
func OwnerKeys(o *object.Object) []string {
	var keys []string
	for _, owner := range o.Owners {
		keys = append(keys, owner.Kind+"/"+owner.Name)
		if owner.Controller {
			keys = append(keys, owner.UID)
		}
		if name, ok := strings.CutSuffix(owner.Name, "-"+o.Labels[templateHashLabel]); ok && owner.Kind == "ReplicaSet" {
			keys = append(keys, "Deployment/"+name)
		}
	}
	return keys
}
