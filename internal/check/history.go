package check

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// History is what the judgements of one object remember from one to the next. The zero value is an object that has not
// been observed yet.
type History struct {
	wasObserved bool
	// absentAtFirst is set if the object did not exist when it was first observed.
	absentAtFirst bool
	// wasPending is set once the object has been pending for a reason other than Loading.
	wasPending bool
	// readyAtFirst says, by UID, which pods were ready when the object's pods were first read. It is kept only when the
	// expected image has the tag latest.
	readyAtFirst map[string]bool
	// awaited is set once the object has been seen without the expected change.
	awaited bool
	// decoded caches the decoded form of a deployer's last version.
	decoded *custom.Resource
	// path is how the change has come through a deployer. It is nil for any other kind.
	path *track.History
	// firstErrors has, for each subject, when an error that the controller retries was first seen. The map survives
	// retries, and is cleared when the object's verdict is met.
	firstErrors map[change.Subject]time.Time
	// installed is set once a virtual object has been seen to exist and not be terminating. sawWork is set once a
	// deployer has been seen applying a change.
	installed, sawWork bool
	// uid is the UID that the object had when it was first seen. gone is set once that object is deleted or replaced.
	uid        string
	seen, gone bool

	// running is set for a Job that was seen without a result. finished is the last version of the Job that had a
	// result.
	running  bool
	finished *object.Object
	// failedPod is the last version of a failed Pod. It is kept because a hook's delete policy may delete the Pod.
	failedPod *object.Object

	// quotaHeld is set if terminating pods held the quota at the last judgement. quotaAllowance is the extra grace that
	// a ReplicaFailure gets because of those pods.
	quotaHeld      bool
	quotaAllowance time.Duration

	pods   podhealth.History
	record podRecord
	// since is when each of the object's own recoverable states was first seen.
	since map[string]time.Time
	// problems are the pods' last problems. They are kept because the Job controller deletes the pods when the Job
	// fails.
	problems   []verdict.Problem
	tracker    change.Tracker
	rejections rejections
	// changes are the differences from the previous revision, for the pod template whose ID is changesOf.
	changes   []string
	changesOf string
	// memory is private to the object's deployer package. Resume keeps it even when the parent has changed.
	memory deploy.Memory
	// rules are compiled from ruleSources, the readiness rules that the object declares for its children.
	ruleSources []custom.Source
	rules       *custom.Set
	// mayOwnItsKind is the result of ownsOwnKind.
	mayOwnItsKind bool
	// owned holds "Kind/name" of a deleted object and of what it owned, since those owners may be gone before their
	// pods are.
	owned map[string]bool
}

// Dropped is the history of a child that its parent has stopped listing, as a parent does while its status is stale.
type Dropped struct {
	history History
	under   Inherited
}

// Drop returns what to keep of a child in case its parent lists it again. It reports false if nothing needs to be kept.
func (h *History) Drop(under Inherited, passes bool) (Dropped, bool) {
	return Dropped{*h, under}, !passes || h.record.isUnproven() || !h.memory.IsEmpty()
}

// Resume returns the history of a child that is listed again. If the parent passes down the same values as before, as
// after a refresh, the whole history is kept, so that no grace period restarts and no deleted hook's result is lost.
// Otherwise only the pod record and the deployer's memory are kept.
func (d Dropped) Resume(under Inherited) History {
	if d.under != under {
		return History{record: d.history.record, memory: d.history.memory}
	}
	d.history.running = false // a Job may have finished and been deleted while it was not watched
	return d.history
}

// Seen reports whether the object has ever been there.
func (h *History) Seen() bool { return h.seen }

// Gone reports whether the object that was first seen has been deleted since.
func (h *History) Gone() bool { return h.gone }

// Running reports whether the object is a Job that has been seen without a result.
func (h *History) Running() bool { return h.running }

// Disruptions counts the events that restart stable-for: container restarts in the current pods, and Ready pods that
// were lost. The count never decreases.
func (h *History) Disruptions() int { return h.pods.Disruptions() }

// Saw records a version of the object, or with nil its absence.
func (h *History) Saw(kind kinds.Resource, o *object.Object) {
	if !h.wasObserved {
		h.wasObserved, h.absentAtFirst = true, o == nil
	}
	if o == nil {
		h.gone = h.seen
		return
	}
	if !h.seen {
		h.seen, h.uid = true, o.UID
	}
	h.gone = h.gone || o.UID != h.uid
	if kind.Is(kinds.Job) {
		h.sawResult(o, workload.JobResult(o))
	}
	if h.failedPod = nil; o.Pod != nil && o.Pod.Status.Phase == "Failed" {
		h.failedPod = o
	}
}

// sawResult keeps a Job's result for use after the Job is deleted. A finished Job without a TTL that was already
// terminating when first seen is left from the previous deploy, so its result is ignored.
func (h *History) sawResult(o *object.Object, result object.Condition) {
	known := h.running || h.finished != nil && h.finished.UID == o.UID
	switch {
	case result.Type == "":
		h.finished, h.running = nil, h.running || !o.Terminating()
	case known || !o.Terminating() || workload.HasTTL(o):
		h.finished, h.running = o, false
	}
}

// has reports whether the state held at the last call of lasted.
func (h *History) has(state string) bool {
	_, holds := h.since[state]
	return holds
}

// lasted records whether a state holds, and returns how long it has held without a break.
func (h *History) lasted(state string, holds bool, now time.Time) time.Duration {
	if !holds {
		delete(h.since, state)
		return 0
	}
	if h.since == nil {
		h.since = map[string]time.Time{}
	}
	if _, ok := h.since[state]; !ok {
		h.since[state] = now
	}
	return now.Sub(h.since[state])
}
