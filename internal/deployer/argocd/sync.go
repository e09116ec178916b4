package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// operation is an Application's last sync. It stays in the status until the next sync, however old it is.
type operation struct {
	of      *object.Object
	state   object.Value
	phase   string
	started time.Time
	version change.Version
	// result has the sync's revisions and sources.
	result object.Value
	// current says that the sync is of the same revision and source as status.sync.
	current bool
	// ofPresentSpec says that the sync is of the current source, though perhaps at another revision.
	ofPresentSpec bool
	// hasExtraFields says that the sync's source has more fields than the compared source. current then rests on the
	// assumption that the extra fields are left over from an earlier sync.
	hasExtraFields bool
	// requested says that the Application asks for a sync, which may not have begun.
	requested bool
}

func operationOf(c *custom.Resource) operation {
	state, sync := c.Status.Key("operationState"), c.Status.Key("sync")
	op := operation{
		of: c.Object, state: state, phase: state.Key("phase").Text(), started: timeAt(state, "startedAt"),
		requested: c.Root.Key("operation").Exists(),
	}
	result := state.Key("syncResult")
	if len(revisionsOf(result)) == 0 { // as between two attempts
		result = state.Get("operation.sync")
	}
	synced, compared := revisionsOf(result), revisionsOf(sync)
	op.result, op.version = result, versionOf(c, result, result)
	differs := sourcesDiffer(result, sync.Key("comparedTo"))
	op.ofPresentSpec = !differs || op.mayKeepOldFields(sync.Key("comparedTo"))
	op.current = op.ofPresentSpec && (len(synced) == 0 || len(compared) == 0 || slices.Equal(synced, compared))
	op.hasExtraFields = op.current && differs
	return op
}

// mayKeepOldFields reports whether the sync can be of the compared source although its own source has more fields. Argo
// CD clears the last sync's state when it starts a sync itself. A sync that an ApplicationSet or kubectl patch requests
// is merged into the old state, so its source keeps every field that has been removed from the spec.
//
// The merge can also keep the marks of an earlier auto-sync or `argocd app sync`. A failed sync that kubectl patch
// requested then looks like an earlier sync, and the wait can pass with LastSyncFailed.
func (op operation) mayKeepOldFields(compared object.Value) bool {
	by, request := op.state.Get("operation.initiatedBy"), op.state.Get("operation.sync")
	merged := by.Key("username").Text() == "applicationset-controller" || !by.Key("automated").True() && len(sourcesIn(request)) == 0
	return merged && compared.Key("sources").Empty() && subset{}.firstLacking("source", compared.Key("source"), op.result.Key("source")) == ""
}

// sourcesDiffer compares the sources of two syncs or comparisons. It is false if either has no sources.
func sourcesDiffer(a, b object.Value) bool {
	x, y := sourcesIn(a), sourcesIn(b)
	return len(x) > 0 && len(y) > 0 && !slices.EqualFunc(x, y, func(x, y object.Value) bool { return x.SameAs(y, freeForm...) })
}

// sourcesIn reads the sources of a spec, a sync or a comparison. The field source counts only if sources is empty.
func sourcesIn(at object.Value) []object.Value {
	if only := at.Key("source"); at.Key("sources").Empty() && !only.Empty() {
		return []object.Value{only}
	}
	return at.Key("sources").List()
}

func timeAt(v object.Value, path string) time.Time { return v.Get(path).Time() }

func (op operation) running() bool { return op.phase == "Running" || op.phase == "Terminating" }

// failed means that the controller has given up, since the phase stays Running while it retries.
func (op operation) failed() bool { return op.phase == "Failed" || op.phase == "Error" }

// succeeded reports whether the sync has applied its revision.
func (op operation) succeeded() bool { return op.phase == "Succeeded" && !op.isDryRun() }

// appliedAll reports whether the sync has applied its revision, and not only some resources of it.
func (op operation) appliedAll() bool {
	return op.succeeded() && op.state.Get("operation.sync.resources").Empty()
}

func (op operation) isDryRun() bool { return op.state.Get("operation.sync.dryRun").True() }

// isOpen reports whether the sync is of the present spec, and is running or has failed.
func (op operation) isOpen() bool { return op.ofPresentSpec && (op.running() || op.failed()) }

// appliedNothing reports whether the sync's result shows that it has not got past its first hooks, or past its dry run.
func (op operation) appliedNothing() bool {
	results := op.state.Get("syncResult.resources").List()
	return op.failed() && len(results) > 0 && !slices.ContainsFunc(results, func(entry object.Value) bool {
		status := entry.Key("status").Text()
		return !entry.Key("hookType").Exists() && (status == "Synced" || status == "Pruned")
	})
}

// awaitsComparison reports whether the rest of the status is from before the end of the sync.
func (op operation) awaitsComparison(c *custom.Resource) bool {
	compared := timeAt(c.Status, "reconciledAt")
	return !compared.IsZero() && compared.Before(timeAt(op.state, "finishedAt"))
}

// backsOff reports whether an attempt has failed, and the next one has not begun.
func (op operation) backsOff() bool {
	return op.phase == "Running" && op.state.Key("finishedAt").Exists()
}

// message returns the sync's message without the time of the next attempt, which would make each retry look like a new
// error. For a failure it prefers the first failed resource's message, since Argo CD's own may only say that a resource
// has failed.
func (op operation) message() string {
	text, _, _ := strings.Cut(op.state.Key("message").Text(), ". Retrying attempt #")
	for _, entry := range op.state.Get("syncResult.resources").List() {
		why, phase := entry.Key("message").Text(), entry.Key("hookPhase").Text()
		if failed := entry.Key("status").Text() == "SyncFailed" || phase == "Failed" || phase == "Error"; failed && (op.failed() || op.backsOff()) {
			if !strings.Contains(text, why) {
				text = resourceOf(entry).Ref().String() + ": " + why
			}
			break
		}
	}
	return op.of.Quote(errorPrefixes().ReplaceAllString(text, ""))
}

func (op operation) describeFailure() string {
	return strings.TrimSuffix("Argo CD has given up its sync: "+op.message(), ": ")
}

// describeEarlierFailure describes a failed sync of an Application that is in sync, so no new sync will replace it.
func (op operation) describeEarlierFailure() string {
	return fmt.Sprintf("its last sync, of %s, has failed, and no new sync starts until a manifest changes or you sync by hand: %s",
		cmp.Or(op.version.Name, "an unknown commit"), op.message())
}

// hooks returns the hooks that have not succeeded, if their status can say why: Jobs, Pods and custom resources.
func (op operation) hooks() (list []custom.Managed) {
	for _, entry := range op.state.Get("syncResult.resources").List() {
		hook := resourceOf(entry)
		kind, phase := hook.Kind.Guess(), entry.Key("hookPhase").Text()
		hook.Phase = change.Partial
		if entry.Key("hookType").Exists() && phase != "Succeeded" && (kind.Is(kinds.Job) || kind.Is(kinds.Pod) || kind.Custom()) {
			list = append(list, hook)
		}
	}
	return list
}

// syncing tests that a sync is asked for or is running.
func syncing(c *custom.Resource) (string, bool) {
	op := operationOf(c)
	return "its sync has not ended", !op.isIdle()
}

// lastSyncFailed tests that the last sync failed, and was of the revision and the source that the status is about.
func lastSyncFailed(c *custom.Resource) (string, bool) {
	op := operationOf(c)
	return op.describeFailure(), op.failed() && op.current
}

// isIdle reports whether no sync is running, and none has been asked for.
func (op operation) isIdle() bool { return !op.running() && !op.requested }
