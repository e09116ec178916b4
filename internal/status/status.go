// Package status is the result of a wait as it is published: the status JSON, and what the other reports add to it.
package status

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/result"
)

// SchemaVersion changes only with a change that breaks readers. Within a version, fields may be added, but no field is
// removed or changes its meaning. docs/status.schema.json describes the JSON.
const SchemaVersion = 1

// MaxExplained is how many objects get logs and events, the failed ones first.
const MaxExplained = 10

// The states of an object.
const (
	Met     = "met"
	Pending = "pending"
	Failed  = "failed"
)

// Status is the whole result.
type Status struct {
	SchemaVersion int            `json:"schemaVersion"`
	Result        result.Outcome `json:"result"`
	Reason        string         `json:"reason"`
	Message       string         `json:"message"`
	Elapsed       Seconds        `json:"elapsedSeconds"`
	Objects       []Object       `json:"objects"`
	// Unchecked lists the checks that were skipped in a pass. With strict, they are why the wait failed.
	Unchecked []Unchecked `json:"unchecked"`
	// LeftOut are objects that did not count, such as evicted pods and absent hooks.
	LeftOut  []LeftOut `json:"leftOut,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	// Truncated says that detail was dropped to fit a size limit.
	Truncated bool `json:"truncated,omitempty"`

	// Shortfall describes an unmet requirement that is not about any one object, such as too few matches for min-count.
	Shortfall string `json:"-"`
	// Survey is set under report-only.
	Survey *Survey `json:"-"`
}

// Ref identifies an object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	// Context is empty for the top-level context.
	Context string `json:"context,omitempty"`
}

// Object is one object's verdict and the evidence for it.
type Object struct {
	Ref
	State   string  `json:"state"`
	Reason  string  `json:"reason"`
	Message string  `json:"message"`
	Value   string  `json:"value"`
	Elapsed Seconds `json:"elapsedSeconds"`
	Note    string  `json:"note,omitempty"`
	Hint    string  `json:"hint,omitempty"`
	Pods    []Pod   `json:"pods"`
	Events  []Event `json:"events"`
	// Images and Revision are what the object runs, and ArrivedAfter is when it was seen to get the expected change.
	Images       []string `json:"images,omitempty"`
	Revision     string   `json:"revision,omitempty"`
	ArrivedAfter Seconds  `json:"arrivedSeconds,omitempty"`
	// Stages are the stages of the expected change that the object was seen to reach.
	Stages []Stage `json:"stages,omitempty"`
	// Rule says which rule has judged a custom resource.
	Rule string `json:"rule,omitempty"`
	// Changes describe how the object's pod template differs from the previous rollout's.
	Changes []string `json:"changes,omitempty"`
	// URL is where a person would open an Ingress or a route.
	URL string `json:"url,omitempty"`
	// Page is an Application's address in Argo CD's web interface, for a wait through Argo CD's API.
	Page string `json:"page,omitempty"`
	// Upstream marks a child that the parent does not manage. The change reaches the parent through this child.
	Upstream bool `json:"upstream,omitempty"`
	// Children are the objects that this object manages, and the objects upstream of it. If a child caused this
	// object's verdict, that child comes first.
	Children []Object `json:"children,omitempty"`

	// Step is the object's row in the path of the change. Source is the row of the source that fetched the change.
	Step   Step  `json:"-"`
	Source *Step `json:"-"`
	// Version names what a deployer has applied, and Serving are the images that a workload's Ready pods have.
	Version string   `json:"-"`
	Serving []string `json:"-"`
	// Awaited is true if the change has not reached the object yet. WantsRollout is as in result.Object. FromPods is
	// true if the problem in Pods[0] explains the object's reason.
	Awaited, WantsRollout, FromPods bool `json:"-"`
	// IsCause marks the child that the parent's failure or reason comes from. OnlyExplains marks a child that is shown
	// as evidence, but is not waited for.
	IsCause, OnlyExplains bool `json:"-"`
	// Priority orders the objects that did not pass. The object that the result is about has the highest priority.
	Priority int `json:"-"`

	// Label is as in "deployment/web", and Resource as in "deployments/web". If the waits use several contexts, both
	// include the context's name.
	Label    string `json:"-"`
	Resource string `json:"-"`
	// FullName is as in "deployment.apps/web", with the context too.
	FullName string `json:"-"`
	// Next is a command that shows more.
	Next string `json:"-"`
}

// Stage is a stage of the expected change, and when an object was seen to reach it.
type Stage struct {
	Name  string  `json:"name"`
	After Seconds `json:"afterSeconds"`
}

// Step is one object's own progress with the change, without its children's progress.
type Step struct {
	Label, Text string
	// State is Met once the object's own part is done. After is how long after the start of the wait that happened.
	State string
	After Seconds
}

// LeftOut is an object that did not count, and why.
type LeftOut struct {
	Ref
	Message string `json:"message"`
	Label   string `json:"-"`
}

// Unchecked is something that was not checked. Its Ref is empty if it is about an input.
type Unchecked struct {
	Ref
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Pod describes one pod problem. Name is one pod with the problem, and Alike counts the other pods that have it.
type Pod struct {
	Name      string `json:"name"`
	Container string `json:"container"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
	// Detail is the container's termination message, or the kubelet's or the scheduler's.
	Detail   string   `json:"detail,omitempty"`
	ExitCode *int     `json:"exitCode,omitempty"`
	Restarts int      `json:"restarts"`
	Alike    int      `json:"alike,omitempty"`
	Logs     []string `json:"logs"`
	// IsFault is false for a state that healthy pods pass through too.
	// Earlier is as in verdict.Problem.
	IsFault, Earlier bool `json:"-"`
}

// Event is a warning event.
type Event struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Count   int    `json:"count"`
}

// Seconds is a duration that is written as a number of seconds.
type Seconds time.Duration

// MarshalJSON implements json.Marshaler.
func (s Seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(time.Duration(s).Milliseconds())/1000, 'f', -1, 64), nil
}

// String rounds for a person: "0.4s", "41s", "2m5s".
func (s Seconds) String() string {
	if d := time.Duration(s); d >= 9950*time.Millisecond {
		return d.Round(time.Second).String()
	}
	return strconv.FormatFloat(time.Duration(s).Seconds(), 'f', 1, 64) + "s"
}

// Matched returns the objects that met their conditions.
func (s *Status) Matched() []*Object { return s.In(Met) }

// In returns the objects in a state.
func (s *Status) In(state string) []*Object {
	var objects []*Object
	for i := range s.Objects {
		if s.Objects[i].State == state {
			objects = append(objects, &s.Objects[i])
		}
	}
	return objects
}

// Value is the first matched object's value.
func (s *Status) Value() string {
	if matched := s.Matched(); len(matched) > 0 {
		return matched[0].Value
	}
	return ""
}

// URL returns the URL of the first matched target that has a URL, or else of the first met descendant that has a URL.
func (s *Status) URL() string {
	for _, o := range slices.Concat(s.Matched(), slices.Collect(s.All)) {
		if o.URL != "" && o.State == Met {
			return o.URL
		}
	}
	return ""
}

// Culprits returns the targets that a result is about, highest Priority first. After a failure they are the failed
// targets. After a timeout or a cancellation they are all the targets that are not met.
func (s *Status) Culprits() (objects []*Object) {
	switch s.Result {
	case result.Failed:
		objects = s.In(Failed)
	case result.Timeout, result.Cancelled:
		objects = append(s.In(Failed), s.In(Pending)...)
	default:
	}
	slices.SortStableFunc(objects, func(a, b *Object) int { return cmp.Compare(b.Priority, a.Priority) })
	return objects
}

// Explained is Culprits without any failed target that has the same cause as an earlier target, so that each failure is
// explained once.
func (s *Status) Explained() []*Object {
	causes := map[Ref]bool{}
	return slices.DeleteFunc(s.Culprits(), func(o *Object) bool {
		isRepeated := o.State == Failed && causes[o.Cause().Ref]
		causes[o.Cause().Ref] = true
		return isRepeated
	})
}

// All yields every object, each target before what it manages.
func (s *Status) All(yield func(*Object) bool) {
	for i := range s.Objects {
		if !s.Objects[i].walk(yield) {
			return
		}
	}
}

// All yields the object and all that it manages.
func (o *Object) All(yield func(*Object) bool) { o.walk(yield) }

func (o *Object) walk(yield func(*Object) bool) bool {
	if !yield(o) {
		return false
	}
	for i := range o.Children {
		if !o.Children[i].walk(yield) {
			return false
		}
	}
	return true
}

// Cause follows the children marked IsCause, and returns the object that this object's reason comes from.
func (o *Object) Cause() *Object {
	for len(o.Children) > 0 && o.Children[0].IsCause {
		o = &o.Children[0]
	}
	return o
}

// Blamed returns the object whose message best explains why o is not met. That is normally the deepest cause. But if
// the deepest cause is merely not ready, the first object on the way that has itself failed is blamed instead.
func (o *Object) Blamed() *Object {
	cause := o.Cause()
	for o != cause && (o.Step.State != Failed || cause.State == Failed || cause.FromPods && cause.Pods[0].IsFault) {
		o = &o.Children[0]
	}
	return o
}

// LastLogLine returns the last non-blank log line of the container that the object's reason comes from, or "". If
// neither the object nor its cause has pods, the line comes from a child of the cause whose container has exited, such
// as the Job of a failed analysis.
func (o *Object) LastLogLine() string {
	if len(o.Pods) > 0 && !o.Pods[0].Earlier {
		for _, line := range slices.Backward(o.Pods[0].Logs) {
			if strings.TrimSpace(line) != "" {
				return line
			}
		}
	}
	if cause := o.Cause(); cause != o && len(o.Pods)+len(cause.Pods) == 0 {
		for i := range cause.Children {
			if child := &cause.Children[i]; child.State != Met && len(child.Pods) > 0 && child.Pods[0].ExitCode != nil {
				return child.LastLogLine()
			}
		}
	}
	return ""
}

// ExitCode returns the exit code of the container that the result blames, or "" if there is no such code.
func (s *Status) ExitCode() string {
	if culprits := s.Culprits(); len(culprits) > 0 && s.Result != result.Cancelled {
		if pods := culprits[0].Cause().Pods; len(pods) > 0 && pods[0].ExitCode != nil {
			return strconv.Itoa(*pods[0].ExitCode)
		}
	}
	return ""
}
