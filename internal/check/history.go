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
	// decoded is a deployer's object as it was last judged.
	decoded *custom.Resource
	// path is how the change has come through a deployer. It is nil for any other kind.
	path *track.History
	// firstErrors has when an error that is retried was first seen, for each subject of an error. A retry does not clear
	// it, and a success does.
	firstErrors map[change.Subject]time.Time
	// installed marks a virtual object that has been seen other than terminating, and sawWork one seen being applied.
	installed, sawWork bool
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

	pods   podhealth.History
	record podRecord
	// since is when each of the object's own recoverable states was first seen.
	since map[string]time.Time
	// problems outlive their pods, which a Job's controller deletes as it fails.
	problems   []verdict.Problem
	tracker    change.Tracker
	rejections rejections
	// changes are how the pod template with the ID changesOf differs from that of the revision before.
	changes   []string
	changesOf string
	// memory belongs to the object's deployer. Unlike the rest, no work by a parent clears it.
	memory deploy.Memory
	// rules are compiled from ruleSources, which are the object's own for what it manages.
	ruleSources []custom.Source
	rules       *custom.Set
	// mayOwnItsKind is the result of ownsOwnKind.
	mayOwnItsKind bool
	// owned holds "Kind/name" of what a departing object owned, which may go before its pods do.
	owned map[string]bool
}

// Dropped is the history of a child that its parent has stopped listing, as it does while its status is stale.
type Dropped struct {
	history History
	under   Inherited
}

// Drop returns what has to be kept of a child in case it is listed again. It reports false if there is nothing.
func (h *History) Drop(under Inherited, passes bool) (Dropped, bool) {
	return Dropped{*h, under}, !passes || h.record.isUnproven() || !h.memory.IsEmpty()
}

// Resume returns the history of a child that is listed again. A parent that has neither a new spec nor anything to apply,
// as after a refresh, does not start a grace over or lose a deleted hook's result.
func (d Dropped) Resume(under Inherited) History {
	if d.under != under {
		return History{record: d.history.record, memory: d.history.memory}
	}
	d.history.running = false // a Job may have ended and gone unseen
	return d.history
}

// Seen reports whether the object has ever been there.
func (h *History) Seen() bool { return h.seen }

// Gone reports whether the object that was first seen has been deleted since.
func (h *History) Gone() bool { return h.gone }

// Running reports whether the object is a Job that has been seen without a result.
func (h *History) Running() bool { return h.running }

// Disruptions counts what starts stable-for over: restarts of the current pods' containers, and Ready pods that were
// lost. It never goes down.
func (h *History) Disruptions() int { return h.pods.Disruptions() }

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

// has reports whether the state held when it was last asked about.
func (h *History) has(state string) bool {
	_, holds := h.since[state]
	return holds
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
