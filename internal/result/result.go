// Package result holds what a wait produces, as plain data: its result, its progress and its notes.
package result

import (
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Outcome is how a wait ended.
type Outcome string

// The outcomes.
const (
	Met       Outcome = "met"
	Timeout   Outcome = "timeout"
	Invalid   Outcome = "invalid"
	Failed    Outcome = "failed"
	Error     Outcome = "error"
	Cancelled Outcome = "cancelled"
)

// Result is the end of a wait.
type Result struct {
	Outcome Outcome
	Reason  verdict.Reason
	Message string
	Elapsed time.Duration
	// Timeout is that of the wait which has timed out, if one has. For a timeout of 0 it is connect-timeout.
	Timeout time.Duration
	// Objects are in the targets' order, and include those that were left out.
	Objects []Object
	// Unchecked is what a pass has left out, or what a strict wait has failed for.
	Unchecked []Unchecked
	// Pods are all those of the namespace, in a report of everything.
	Pods []Pod
	// Empty is where a selection has matched nothing.
	Empty struct{ Context, Namespace string }
	// Shortfall says what a wait lacked beyond any one object, such as enough matches for min-count.
	Shortfall string
}

// Pod is a pod, and where it was read.
type Pod struct {
	Context Context
	*object.Object
}

// Context is the kubeconfig context that an object is read through.
type Context struct {
	// Name is empty for the top-level context, unless an input names it or there are others to tell it from.
	Name string
	// IsOther marks one that is not the top-level context. IsOneOfSeveral says that a message has to name it.
	IsOther, IsOneOfSeveral bool
	// ArgoCD is the address of Argo CD, if its API is read in place of a cluster's. There is then no kubeconfig, and the
	// objects that an Application manages have a context of their own, with that Application's key.
	ArgoCD      string
	Application object.Key
}

// Label adds the context to the name of something in it, where there are several.
func (c Context) Label(name string) string {
	if !c.IsOneOfSeveral || c.Name == "" {
		return name
	}
	return name + " (context " + c.Name + ")"
}

// Flag is what a command needs to work in the context, after a space. It is "" for a context with no name.
func (c Context) Flag(flag string) string {
	if c.Name == "" || c.ArgoCD != "" {
		return ""
	}
	return " " + flag + " " + quote.ShellWord(c.Name)
}

// Says starts a message about the context's cluster with its name, where there are several.
func (c Context) Says(message string) string {
	if !c.IsOneOfSeveral || c.Name == "" {
		return message
	}
	return "context " + c.Name + ": " + message
}

// Unchecked is a gap, and the object that it is about. One that is about an input has no Kind.
type Unchecked struct {
	Context Context
	Kind    kinds.Resource
	object.Key
	verdict.Gap
}

func (u Unchecked) String() string {
	if u.Name == "" {
		return u.Message
	}
	return u.Context.Label(ShortName(u.Kind, u.Name)) + ": " + u.Message
}

// Cancellation is the result of a wait that a signal ended.
func Cancellation() Result {
	return Result{Outcome: Cancelled, Reason: verdict.Fault("Cancelled"), Message: "the wait was cancelled"}
}

// Object is an object and its verdict.
type Object struct {
	Context Context
	Kind    kinds.Resource
	// Virtual is set for a kind that no cluster serves.
	Virtual *kinds.Virtual
	object.Key
	verdict.Verdict
	// Elapsed is when the object became met or failed. For a pending one it is the present.
	Elapsed time.Duration
	// Last is the last version that was seen, if any was.
	Last *object.Object
	// Pods are set for a report.
	Pods []*object.Object
	// ArrivedAfter is when the expected change was first seen. It is 0 if the change was there at the first look.
	ArrivedAfter time.Duration
	// Own is its verdict apart from those of its children.
	Own Own
	// Stage is how far the expected change has come in it and its children, and Stages when it was seen to get to each.
	Stage  change.Stage
	Stages []Reached
	// FetchedAfter is when its source was seen to have the expected revision, and DoneAfter when a deployer was
	// seen to have done what it has last done.
	FetchedAfter, DoneAfter time.Duration
	// ChangeBegan is when the change came to it, by its cluster's clock. It is zero if that was before the wait.
	ChangeBegan time.Time
	// AsksLive says that the wait is for a change or for readiness, and not only for some other condition.
	AsksLive bool
	// IsDeployer marks an object whose events only repeat its status.
	IsDeployer bool
	// Children are the objects that it manages, with the cause of its own verdict first.
	Children []Object
	// Role is a child's effect on its parent, and IsCause marks the child whose failure or reason is its parent's.
	Role    verdict.Role
	IsCause bool
	// IsUpstream marks a child that comes before its parent on the change's path.
	IsUpstream bool
	// Blamed marks the target that the result's reason and message are about.
	Blamed bool
}

// Own is an object's part in the verdict on it and what it manages.
type Own struct {
	State   verdict.State
	Stage   change.Stage
	Message string
}

// Reached is a stage, and when it was reached.
type Reached struct {
	Stage change.Stage
	After time.Duration
}

// String is the object's name as kubectl prints it.
func (o Object) String() string { return qualified(o.Kind.Singular(), o.Kind, o.Name) }

// Resource is the object's name as kubectl's timeout gives it, as in "deployments/web".
func (o Object) Resource() string { return o.Context.Label(qualified(o.Kind.Plural, o.Kind, o.Name)) }

// qualified puts a name for the kind before the name of an object. An address stands alone.
func qualified(prefix string, kind kinds.Resource, name string) string {
	if kind == kinds.URL {
		return name
	}
	return prefix + "/" + name
}

// ShortName is an object's name as people write it, with no API group.
func ShortName(kind kinds.Resource, name string) string {
	return qualified(strings.ToLower(kind.Kind), kind, name)
}

// Label is the object's name in a message.
func (o Object) Label() string { return o.Context.Label(ShortName(o.Kind, o.Name)) }

// Cause follows the causes down from the object, and returns the path. It starts with the object itself.
func (o *Object) Cause() []*Object {
	path := []*Object{o}
	for len(o.Children) > 0 && o.Children[0].IsCause {
		o = &o.Children[0]
		path = append(path, o)
	}
	return path
}
