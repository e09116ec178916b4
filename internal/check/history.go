package check

import (
	"cmp"
	"maps"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// History is what verdicts on one object need to know of its past. The zero value is an object not yet looked at.
type History struct {
	looked bool
	// absentAtFirst marks an object that was not there at the first look.
	absentAtFirst bool
	// wasPending marks one that has been seen not to meet the wait.
	wasPending bool
	// readyAtFirst has the UIDs of the pods that were ready when its pods were first read. It is kept only for the tag latest.
	readyAtFirst map[string]bool
	// awaited marks one that has been seen before the expected change was applied to it.
	awaited bool
	// changeBegan and appliedAt are when a parent began to apply a change, and when it was seen to be done. They are zero
	// if no parent has been at work during the wait.
	changeBegan, appliedAt time.Time
	// source is where the object has had the expected revision from.
	source change.Source
	// firstError is when an error that is retried was first seen. A retry does not clear it, and a success does.
	firstError time.Time
	// attempted marks a deployer that has been seen at work on the expected revision.
	attempted bool
	// uid is the first incarnation's, and gone says that it has been seen to go.
	uid        string
	seen, gone bool

	// running says that a Job was seen alive and without a result; finished is its last version with one.
	running  bool
	finished *object.Object
	// failedPod is the last version of a Pod that has failed, for a hook that its delete policy then removes.
	failedPod *object.Object

	// quotaHeld says that terminating pods held the quota at the last look, and quotaAllowance is the time given for that.
	quotaHeld      bool
	quotaAllowance time.Duration

	// pods has the UID of each current pod, and whether it is Ready.
	pods       map[string]bool
	containers map[containerKey]*containerHistory
	// lastCrash is set from a pod's crash or failure to start until that has cleared.
	lastCrash *podCrash
	// since is when each of the object's own recoverable states was first seen.
	since map[string]time.Time
	// problems outlive their pods, which a Job's controller deletes as it fails.
	problems    []verdict.Problem
	disruptions int
	tracker     change.Tracker
	rejections  rejections
	// changes are how the pod template with the ID changesOf differs from that of the revision before.
	changes   []string
	changesOf string
	// memory belongs to the package of the object's kind.
	memory memory
	// Baseline is a part of the object as its deployer has first seen it. Unlike the rest, no work by a parent clears it.
	Baseline object.Value
	// rules are compiled from ruleSources, which are the object's own for what it manages.
	ruleSources []custom.RuleSource
	rules       *custom.UserRules
	// mayOwnItsKind is the result of ownsOwnKind.
	mayOwnItsKind bool
	// owned holds "Kind/name" of what a departing object owned, which may go before its pods do.
	owned map[string]bool
}

type memory interface{ clone() memory }

type memoryOf[T any] struct{ value T }

func (m *memoryOf[T]) clone() memory { return new(*m) }

// Memory returns the value that a deployer keeps from one judgement of the object to the next. A kind uses one type.
// A judgement can be undone by restoring a shallow copy of it, so a map in it has to be replaced and not written to.
func Memory[T any](in *Input) *T {
	kept, ok := in.History.memory.(*memoryOf[T])
	if !ok {
		kept = &memoryOf[T]{}
		in.History.memory = kept
	}
	return &kept.value
}

// clone returns a copy of a deployer's history that a judgement of the original leaves as it is.
func (h *History) clone() History {
	copied := *h
	if copied.since = maps.Clone(h.since); h.memory != nil {
		copied.memory = h.memory.clone()
	}
	return copied
}

// Dropped is the history of a child that its parent has stopped listing, as it does while its status is stale.
type Dropped struct {
	history History
	under   Inherited
}

// Drop returns what has to be kept of a child in case it is listed again. It reports false if there is nothing.
func (h *History) Drop(under Inherited, passes bool) (Dropped, bool) {
	return Dropped{*h, under}, !passes || h.lastCrash != nil || h.Baseline.Exists()
}

// Resume returns the history of a child that is listed again. A parent that has neither a new spec nor anything to apply,
// as after a refresh, does not start a grace over or lose a deleted hook's result. A Kustomization that was asked to
// reconcile has applied its objects again, which may have mended the child, so it does.
func (d Dropped) Resume(under Inherited) History {
	if d.under.ArrivedInWait = under.ArrivedInWait; d.under != under {
		return History{lastCrash: d.history.lastCrash, Baseline: d.history.Baseline}
	}
	d.history.running = false // a Job may have ended and gone unseen
	return d.history
}

// Seen reports whether the object has ever been there.
func (h *History) Seen() bool { return h.seen }

// Gone reports whether the object that was first seen has been deleted since.
func (h *History) Gone() bool { return h.gone }

// HasHadChange reports whether the expected change had reached the object when it was last seen.
func (h *History) HasHadChange() bool { return h.tracker.Stage() > change.Awaited }

// Running reports whether the object is a Job that has been seen without a result.
func (h *History) Running() bool { return h.running }

// Disruptions counts what starts stable-for over: restarts of the current pods' containers, and Ready pods that were
// lost. It never goes down.
func (h *History) Disruptions() int { return h.disruptions }

// Saw records a version of the object, or with nil its absence.
func (h *History) Saw(kind kinds.Resource, o *object.Object) {
	if !h.looked {
		h.looked, h.absentAtFirst = true, o == nil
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

// sawParent records the first round of work by the object's parents. Later rounds do not count, since Flux reports each
// of its periodic reconciliations as one.
func (h *History) sawParent(in *Input) {
	// Where the parent does not say when it began, a pod from the wait's first second on is taken for the change's own.
	waitBegan := in.Began.Truncate(time.Second)
	switch {
	case !h.appliedAt.IsZero():
	case in.BlameFrom.Equal(farFuture):
		h.changeBegan = cmp.Or(h.changeBegan, waitBegan)
	case !in.BlameFrom.IsZero():
		h.changeBegan = in.BlameFrom
	case !h.changeBegan.IsZero():
		h.appliedAt = in.Now
	case in.ArrivedInWait:
		h.changeBegan, h.appliedAt = waitBegan, in.Now
	}
}

// sawAttempt starts error-grace over, once, when a deployer gets past the errors that kept it from beginning on the
// expected revision.
func (h *History) sawAttempt(ofExpected bool) {
	if ofExpected && !h.attempted {
		h.attempted, h.firstError = true, time.Time{}
	}
}

// predatesChange reports whether a pod is older than a change that a parent has applied during the wait.
func (h *History) predatesChange(pod *object.Object) bool {
	return pod.Created.Time().Before(h.changeBegan)
}

// sawResult keeps a Job's result for when the Job is gone. One that was already being deleted by hand when it was first
// seen is the previous deploy's, and counts for nothing.
func (h *History) sawResult(o *object.Object, result object.Condition) {
	known := h.running || h.finished != nil && h.finished.UID == o.UID
	switch {
	case result.Type == "":
		h.finished, h.running = nil, h.running || !o.Terminating()
	case known || !o.Terminating() || workload.HasTTL(o):
		h.finished, h.running = o, false
	}
}

// lasted returns how long the state has been seen, and forgets it when it no longer holds.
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

type containerKey struct{ pod, name string }

// containerHistory is kept only for containers that have restarted or are in trouble.
type containerHistory struct {
	// earlierRestarts came before the wait, to a container that was Ready when it began. They do not count.
	earlierRestarts int
	// inherited is the restart count of a crash loop that was there when the wait began, and else -1.
	inherited int
	restarts  int
	// since is when a recoverable crash state was first seen.
	since time.Time
	// cause is the last ErrImagePull message, which ImagePullBackOff replaces with one that may not say why.
	cause string
}
