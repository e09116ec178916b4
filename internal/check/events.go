package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// maxPodsWithEvents is how many of an object's pods have their events read.
const maxPodsWithEvents = 20

// warningsOf returns the Warning events of an object, oldest first. Events are read only once Input.Explain is set.
func warningsOf(in *Input, o *object.Object) []*object.Event {
	if !in.Explain || o.Namespace == "" || o.UID == "" {
		return nil
	}
	// Events are required only under fail-on: stuck for a kind with pods, since some of those stuck states show only in
	// events.
	why := lookup.Purpose{Advisory: true, Optional: in.rule.Pods == nil || !slices.ContainsFunc(in.FailOn, condition.Is[condition.Stuck])}
	found, _ := in.Related.Find(lookup.Query{Kind: kinds.Event, Namespace: o.Namespace, About: o.UID, Purpose: why})
	slices.SortFunc(found, func(a, b *object.Object) int {
		return cmp.Or(a.Event().Time().Compare(b.Event().Time()), cmp.Compare(a.Name, b.Name))
	})
	events := make([]*object.Event, len(found))
	for i, event := range found {
		events[i] = event.Event()
	}
	return events
}

// unreadyPods returns the pods that are not Ready, sorted by name and limited to maxPodsWithEvents.
func unreadyPods(pods []*object.Object) []*object.Object {
	unready := slices.DeleteFunc(slices.Clone(pods), func(pod *object.Object) bool { return pod.Pod.Ready() })
	slices.SortFunc(unready, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	return unready[:min(len(unready), maxPodsWithEvents)]
}

// eventNotices turns the Warning events of the object and its unready pods into notices. It skips events that the
// message in said already quotes. Events that differ only in a pod's name or in numbers, such as an address, share a
// topic, and so are printed once.
func eventNotices(in *Input, pods []*object.Object, said string) (notices []verdict.Notice) {
	// An event from well before the wait belongs to an earlier change.
	since := in.Began.Add(-time.Minute)
	if in.History.awaited || in.delivery.Done.After(in.Began) {
		since = in.Began.Truncate(time.Second)
	}
	if in.state != nil && in.state.RunBegan.After(since) {
		since = in.state.RunBegan
	}
	for _, o := range append(unreadyPods(pods), in.Object) {
		for _, event := range warningsOf(in, o) {
			if event.Time().Before(since) || event.IsNoise() {
				continue
			}
			var message string
			if o == in.Object && in.Custom != nil {
				message = o.Quote(event.Message)
			} else {
				message = verdict.Cut(event.SafeMessage(), 500)
			}
			if message != "" && verdict.Repeats(said, message) {
				continue
			}
			withoutNames := strings.NewReplacer(o.Name, "", o.UID, "").Replace(message)
			topic := strings.Join(strings.FieldsFunc(event.Reason+" "+withoutNames, unicode.IsDigit), "")
			if event.Reason == "FailedCreate" { // its message has a generated name
				_, topic, _ = strings.Cut(topic, "is forbidden")
			}
			notices = append(notices, verdict.Notice{Topic: "event " + topic, Text: fmt.Sprintf("event %s: %s", event.Reason, message)})
		}
	}
	return notices
}
