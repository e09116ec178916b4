package object

import (
	"cmp"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/quote"
)

// Event is the part of a core Event that kubewait reads.
type Event struct {
	Type    string `json:"type"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Subject struct {
		Kind string `json:"kind"`
		UID  string `json:"uid"`
	} `json:"involvedObject"`
	// Older components write count and lastTimestamp. Newer ones write eventTime, and series once the event repeats.
	Count  int       `json:"count"`
	Last   Timestamp `json:"lastTimestamp"`
	First  Timestamp `json:"eventTime"`
	Series struct {
		Count int       `json:"count"`
		Last  Timestamp `json:"lastObservedTime"`
	} `json:"series"`
}

// Event reads the object as an Event.
func (o *Object) Event() *Event {
	event, _ := As[Event](o)
	return event
}

// SafeMessage returns the message in a form that is safe to show. Quoted data is removed, since a controller's event
// can quote the spec of a rejected pod. The events of a Pod, a Service or a PersistentVolumeClaim are kept whole, since
// their braces hold a taint, a probe's output or a cloud provider's answer.
func (e *Event) SafeMessage() string {
	if kind := e.Subject.Kind; kind == "Pod" || kind == "Service" || kind == "PersistentVolumeClaim" {
		return strings.TrimSpace(e.Message)
	}
	return quote.WithoutData(e.Message)
}

// Times is how often the event has happened.
func (e *Event) Times() int { return max(1, e.Count, e.Series.Count) }

// Time is when the event last happened.
func (e *Event) Time() time.Time { return cmp.Or(e.Series.Last, e.Last, e.First).Time() }

// IsNoise reports whether the event adds nothing to a container's state: a back-off, or a probe that could not run
// because the container had just stopped.
func (e *Event) IsNoise() bool {
	return e.Reason == "BackOff" || strings.Contains(e.Message, "Error: ImagePullBackOff") || strings.Contains(e.Message, "Error: ErrImagePull") ||
		e.Reason == "Unhealthy" && (strings.Contains(e.Message, "no running task found") || strings.Contains(e.Message, "CONTAINER_EXITED"))
}
