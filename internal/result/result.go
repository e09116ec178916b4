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
	// Timeout is the timeout of the wait that timed out, if any did. For a timeout of 0 it is connect-timeout.
	Timeout time.Duration
	// Objects are in the targets' order, and include those that were left out.
	Objects []Object
	// Unchecked lists the checks that were skipped in a pass. With strict, they are why the wait failed.
	Unchecked []Unchecked
	// Pods are all the pods in the namespace. They are set only for report-only with no target.
	Pods []Pod
	// Empty is the context and namespace of a selection that matched nothing.
	Empty struct{ Context, Namespace string }
	// Shortfall describes an unmet requirement that is not about any one object, such as too few matches for min-count.
	Shortfall string
}

// Pod is a pod, and where it was read.
type Pod struct {
	Context Context
	*object.Object
}

// Context is the kubeconfig context that an object is read through.
type Context struct {
	// Name is empty for the top-level context, unless an input names that context or the waits use other contexts too.
	Name string
	// IsOther is true for any context but the top-level context. IsOneOfSeveral is true if the waits use several
	// contexts, so that messages have to name the context.
	IsOther, IsOneOfSeveral bool
	// ArgoCD is Argo CD's address, for a wait through Argo CD's API. No kubeconfig is used then. The objects that an
	// Application manages have their own context, in which Application is that Application's key.
	ArgoCD      string
	Application object.Key
}

// Label appends the context's name to a name, if the waits use several contexts.
func (c Context) Label(name string) string {
	if !c.IsOneOfSeveral || c.Name == "" {
		return name
	}
	return name + " (context " + c.Name + ")"
}

// Flag returns the flag that selects this context in a suggested command, as in " --context prod". It returns "" if the
// context has no name or is read through Argo CD's API.
func (c Context) Flag(flag string) string {
	if c.Name == "" || c.ArgoCD != "" {
		return ""
	}
	return " " + flag + " " + quote.ShellWord(c.Name)
}

// Says prefixes a message with the context's name, if the waits use several contexts.
func (c Context) Says(message string) string {
	if !c.IsOneOfSeveral || c.Name == "" {
		return message
	}
	return "context " + c.Name + ": " + message
}

// Unchecked is a skipped check, and the object that it is about. Kind is empty if the check is about an input.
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
	// Elapsed is when the object became met or failed. For a pending object it is the time waited so far.
	Elapsed time.Duration
	// Last is the last version that was seen, if any was.
	Last *object.Object
	// Pods are the object's pods. They are set only for report-only.
	Pods []*object.Object
	// ArrivedAfter is when the expected change was first seen. It is 0 if the object had the change from the start.
	ArrivedAfter time.Duration
	// Own is the object's verdict without its children's verdicts.
	Own Own
	// Stage is how far the expected change has come in the object and its children. Stages records when each stage was
	// first seen.
	Stage  change.Stage
	Stages []Reached
	// FetchedAfter is when the object's source was seen to have the expected revision. DoneAfter is when a deployer was
	// seen to finish its latest operation.
	FetchedAfter, DoneAfter time.Duration
	// ChangeBegan is when the change reached the object, by the cluster's clock. It is zero if the change came before
	// the wait.
	ChangeBegan time.Time
	// WantsRollout is true if the wait expects a change, or waits for the readiness of an object that is not a Job.
	WantsRollout bool
	// IsDeployer marks an object whose events only repeat its status.
	IsDeployer bool
	// Children are the objects that this object manages or gets the change through. If a child caused this object's
	// verdict, that child comes first.
	Children []Object
	// Role is how a child affects its parent's verdict. IsCause marks the child that the parent's failure or reason
	// comes from.
	Role    verdict.Role
	IsCause bool
	// IsUpstream marks a child that comes before its parent on the change's path.
	IsUpstream bool
	// Blamed marks the target that the result's reason and message are about.
	Blamed bool
}

// Own is an object's own verdict, before it is combined with the verdicts of its children.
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

// qualified returns "prefix/name", or only the name for a URL.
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

// Cause returns the chain from the object down through each child marked IsCause. The object itself comes first.
func (o *Object) Cause() []*Object {
	path := []*Object{o}
	for len(o.Children) > 0 && o.Children[0].IsCause {
		o = &o.Children[0]
		path = append(path, o)
	}
	return path
}
