// Package wait tracks a set of objects until their conditions hold. Engine is a state machine with no I/O and no
// clock; Run is the one goroutine around it.
package wait

import (
	"net/url"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Plan is everything that one invocation waits for.
type Plan struct {
	Waits []Wait
	Kinds *check.Table
	// Context is the top-level one, and OtherContexts are those that the waits and cluster-contexts name besides.
	Context        Context
	OtherContexts  []Context
	ConnectTimeout time.Duration
	// Whole keeps every field of the objects, to print them.
	Whole bool
}

// Context is one context of the kubeconfig.
type Context struct {
	// Name is as in result.Context.
	Name string
	// Namespace is for waits and targets that name none.
	Namespace string
}

// Wait is a set of objects and what must hold for all of them at one moment.
type Wait struct {
	check.Rules
	Targets []Target
	// Context is the name of the one that has the targets. It is empty for the top-level one.
	Context       string
	Namespace     string
	AllNamespaces bool
	// Selector and Fields narrow the targets that have no name. Selector is never nil.
	Selector labels.Selector
	Fields   string
	MinCount int
	// URLs have to answer once the objects hold, with ExpectText if that is set. A wait may have them alone.
	URLs       []*url.URL
	ExpectText string
	// IsAfterOthers holds the URLs back until the plan's other waits have passed. It is for the last wait alone.
	IsAfterOthers bool
	// Timeout is unused when Rules.Once is set. AppearTimeout is 0 for none.
	Timeout, AppearTimeout time.Duration
}

// Target is one object, or with no Name a selection of a kind.
type Target struct {
	Kind            kinds.Ref
	Namespace, Name string
	Manifest        bool
	// Declared is what its manifest says of it.
	Declared object.Declared
	// Optional targets are judged only while they exist.
	Optional bool
	// Saved is the object itself, when there is no cluster.
	Saved *object.Object
}

// HasTargets reports whether any wait is for objects.
func (p *Plan) HasTargets() bool {
	return slices.ContainsFunc(p.Waits, func(w Wait) bool { return len(w.Targets) > 0 })
}

// Timeout is the latest of the waits' deadlines, counted from the start.
func (p *Plan) Timeout() (longest time.Duration) {
	for i := range p.Waits {
		longest = max(longest, p.limit(&p.Waits[i]))
	}
	return longest
}

func (p *Plan) limit(w *Wait) time.Duration {
	if w.Once {
		return p.ConnectTimeout
	}
	return w.Timeout
}
