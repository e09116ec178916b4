// Package wait tracks a set of objects until their conditions hold. Engine is a state machine with no I/O and no clock;
// Run is the one goroutine around it.
//
// A run is one wait in progress, and a member is one object that a run judges. A run's first look is its judgement of
// the first lists. A witness is a child that is judged only to explain the health that its parent reports. A gap is
// something that a verdict could not check.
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
	// Context is the top-level context. OtherContexts are the additional contexts that the waits and cluster-contexts
	// name. kubewait cannot check that a context in cluster-contexts leads to the controller's destination. In a wrong
	// cluster, the wait times out on missing objects, or judges objects that have the same names.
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
	// Context is the name of the context that the targets are in. It is empty for the top-level context.
	Context       string
	Namespace     string
	AllNamespaces bool
	// Selector and Fields narrow the targets that have no name. Selector is never nil.
	Selector labels.Selector
	Fields   string
	MinCount int
	// URLs must answer once the objects meet the conditions, and contain ExpectText if it is set. A wait may have URLs
	// and no targets.
	URLs       []*url.URL
	ExpectText string
	// IsAfterOthers delays the URLs until the plan's other waits have passed. Only the last wait may set it.
	IsAfterOthers bool
	// Timeout is unused when Rules.Once is set. AppearTimeout is 0 for none.
	Timeout, AppearTimeout time.Duration
}

// Target is one object, or with no Name a selection of a kind.
type Target struct {
	Kind            kinds.Ref
	Namespace, Name string
	Manifest        bool
	// Declared is what the target's manifest says about it.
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
