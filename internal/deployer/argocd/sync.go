package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// operation is an Application's last sync. It stays in the status until the next one, however old it is.
type operation struct {
	of      *object.Object
	state   object.Value
	phase   string
	started time.Time
	version change.Version
	// result has the revisions and the sources that it is of.
	result object.Value
	// current says that it is of the revision and the source that the rest of the status is about.
	current bool
	// leftOver says that its source has more fields than the compared one, and that it is current only if they are left
	// over from an earlier sync.
	leftOver bool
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
	op.current = (len(synced) == 0 || len(compared) == 0 || slices.Equal(synced, compared)) && (!differs || op.mayKeepOldFields(sync.Key("comparedTo")))
	op.leftOver = op.current && differs
	return op
}

// mayKeepOldFields reports whether the sync can be of a comparison's source though it has more fields. Argo CD clears the
// last sync's state when it begins one itself. One that an ApplicationSet or kubectl asks for is merged into that state,
// so its source keeps every field that has ever been removed from the spec.
func (op operation) mayKeepOldFields(compared object.Value) bool {
	by, request := op.state.Get("operation.initiatedBy"), op.state.Get("operation.sync")
	merged := by.Key("username").Text() == "applicationset-controller" || !by.Key("automated").True() && len(sourcesIn(request)) == 0
	return merged && compared.Key("sources").Empty() && subset{}.firstLacking("source", compared.Key("source"), op.result.Key("source")) == ""
}

// sourcesDiffer compares those of two syncs or comparisons, as far as both have them.
func sourcesDiffer(a, b object.Value) bool {
	x, y := sourcesIn(a), sourcesIn(b)
	return len(x) > 0 && len(y) > 0 && !slices.EqualFunc(x, y, func(x, y object.Value) bool { return x.SameAs(y, freeForm...) })
}

// sourcesIn reads those of a spec, a sync or a comparison. The field source counts only where sources is empty.
func sourcesIn(at object.Value) []object.Value {
	if only := at.Key("source"); at.Key("sources").Empty() && !only.Empty() {
		return []object.Value{only}
	}
	return at.Key("sources").List()
}

func timeAt(v object.Value, path string) time.Time {
	return object.Timestamp(v.Get(path).Text()).Time()
}

// isOf reports whether the sync is of the compared revision or of the expected one.
func (op operation) isOf(expected change.ExpectedRevision) bool {
	return op.current || op.version.Revision.Is(expected)
}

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

// overtaken reports whether the sync is of the expected revision, and the branch has moved on since it began. The failed
// sync of a later commit is someone else's, if the expected revision has had a good one before.
func (op operation) overtaken(in *check.Input, r *change.Report) bool {
	expected := in.ExpectRevision
	match := op.version.Revision.Match(expected)
	return match != "" && match != r.Attempted.Revision.Match(expected) &&
		(match == expected.Text || !op.failed() || !lastGoodSync(in.Custom, op).Revision.Is(expected))
}

// backsOff reports whether an attempt has failed, and the next one has not begun.
func (op operation) backsOff() bool {
	return op.phase == "Running" && op.state.Key("finishedAt").Exists()
}

// message leaves out the time of the next attempt, which would make each one read like another error. A failure is that of
// its first failed resource, since Argo CD's own words may only say that there is one.
func (op operation) message() string {
	text, _, _ := strings.Cut(op.state.Key("message").Text(), ". Retrying attempt #")
	for _, entry := range op.state.Get("syncResult.resources").List() {
		why, phase := entry.Key("message").Text(), entry.Key("hookPhase").Text()
		if failed := entry.Key("status").Text() == "SyncFailed" || phase == "Failed" || phase == "Error"; failed && (op.failed() || op.backsOff()) {
			if !strings.Contains(text, why) {
				text = nameOf(resourceOf(entry)) + ": " + why
			}
			break
		}
	}
	return op.of.Quote(wrapping.ReplaceAllString(text, ""))
}

func (op operation) describeFailure() string {
	return strings.TrimSuffix("Argo CD has given up its sync: "+op.message(), ": ")
}

// describeEarlierFailure is for an Application that is in sync, so that no other sync will take this one's place.
func (op operation) describeEarlierFailure() string {
	return fmt.Sprintf("its last sync, of %s, has failed, and stays the last until a manifest changes or you sync by hand: %s",
		cmp.Or(op.version.Name, "an unknown commit"), op.message())
}

func nameOf(resource custom.Managed) string {
	return strings.ToLower(resource.Kind.Kind) + "/" + resource.Name
}

// hooks returns those that are running or have failed, and whose kind can say why.
func (op operation) hooks() (list []custom.Managed) {
	for _, entry := range op.state.Get("syncResult.resources").List() {
		hook := resourceOf(entry)
		kind, phase := hook.Kind.Guess(), entry.Key("hookPhase").Text()
		if hook.Pending = true; entry.Key("hookType").Exists() && phase != "Succeeded" && (kind.Is(kinds.Job) || kind.Is(kinds.Pod) || kind.Custom()) {
			list = append(list, hook)
		}
	}
	return list
}

// syncing tests that a sync is asked for or is running.
func syncing(c *custom.Resource) (string, bool) {
	op := operationOf(c)
	return "its sync has not ended", op.requested || op.running()
}

// lastSyncFailed tests that the last sync failed, and was of the revision and the source that the status is about.
func lastSyncFailed(c *custom.Resource) (string, bool) {
	op := operationOf(c)
	return op.describeFailure(), op.failed() && op.current
}

// withSync adds the state of a sync that is of the compared revision, or of the expected one.
func withSync(in *check.Input, r change.Report, op operation) change.Report {
	if op.overtaken(in, &r) {
		r.Attempted = op.version
	}
	r.Unfinished = op.running() || op.failed()
	switch {
	case op.failed():
		r.Failure = verdict.Failedf(verdict.Fault("SyncFailed"), "%s", op.describeFailure())
		if op.leftOver { // the change may be the fix that has removed those fields, and may get a sync of its own
			r.Failure.State = verdict.Pending
		}
	case op.backsOff():
		r.Failure = verdict.Pendingf(verdict.Fault("SyncFailed"), "Argo CD is retrying its sync: %s", op.message())
		r.WaitsFor = r.Failure.Message
	case strings.HasPrefix(op.message(), "waiting for pruning confirmation"):
		r.Stuck = verdict.Pendingf(verdict.AwaitingSync, "its sync is %s", op.message()).
			WithAdvice("argocd app confirm-deletion lets it go on")
	case strings.HasPrefix(op.message(), "waiting for "):
		r.WaitsFor = "its sync is " + op.message()
	}
	r.OfChange = !in.NeedsRevision(&r) && !in.ChangeSince.IsZero() && !op.started.Before(in.ChangeSince)
	return r
}

// behindEarlierSync is the report while a sync of something else is running. Argo CD starts no other until that ends.
func behindEarlierSync(in *check.Input, r change.Report, op operation, seen *comparisons) change.Report {
	of := op.version.Name
	if op.version.ID == r.Attempted.ID {
		of = "its previous spec"
	}
	text := strings.TrimSuffix(fmt.Sprintf("an earlier sync, of %s, is still running: %s", of, op.message()), ": ")
	limit, _ := op.state.Get("operation.retry.limit").Int()
	ends := op.phase == "Terminating" || op.backsOff() && (limit >= 0 || op.state.Get("operation.retry.refresh").True())
	// With no revision to go by, a sync that began with the wait and was of the latest commit may be the change's own.
	mayBeOurs := op.started.Equal(seen.currentSync) && op.started.After(in.Began.Add(-justBefore))
	blocks := r.Attempted.Revision.Is(in.ExpectRevision) || !in.NeedsRevision(&r) && !mayBeOurs
	if r.WaitsFor = text; blocks && !ends && in.Custom.Status.Get("sync.status").Text() != "Unknown" {
		r.Stuck = verdict.Pendingf(verdict.BlockedByEarlierSync, "%s", text).
			WithAdvice("if that sync cannot end, argocd app terminate-op lets the next one begin; if it is only slow, raise error-grace")
	}
	if r.Attempted.ID != r.Applied.ID {
		r.Attempted = r.Applied
	}
	return r
}

// withNoSync says why an Application is out of sync while no sync is running.
func withNoSync(in *check.Input, r change.Report, op operation, seen *comparisons) change.Report {
	// startsWithin is how long Argo CD is given to begin a sync, or to compare again after one.
	const startsWithin = 3 * time.Second
	if in.NeedsRevision(&r) && !r.Attempted.Revision.Is(in.ExpectRevision) {
		return r
	}
	left := outOfSync(in.Custom, op)
	seen.idleSince = cmp.Or(seen.idleSince, in.Now)
	early := startsWithin - in.Now.Sub(seen.idleSince)
	switch why := whyNoSync(in, op, left); {
	case early > 0 && !in.Once && (why == "" || op.phase == "Succeeded" && op.current):
		r.Stuck.Recheck = early
	case why != "":
		r.Stuck = verdict.Pendingf(verdict.AwaitingSync, "%s is out of sync%s, and nothing will sync it: %s", r.Attempted.Name, left, why).
			WithAdvice("sync it, as with argocd app sync")
		if op.failed() && op.current {
			r.Stuck.Advice = "push a fix or, if the cause has gone, " + r.Stuck.Advice
		}
		if !r.Failure.Reason.IsSet() {
			r.Attempted = r.Applied
		}
	case left.onlyDeleting():
		r.WaitsFor = fmt.Sprintf("what it has pruned is still being deleted%s", left)
	default:
		r.WaitsFor = fmt.Sprintf("it is out of sync%s, and no sync has begun, as under a sync window or in a later step of an ApplicationSet", left)
	}
	return r
}

// differences are the resources that are out of sync.
type differences struct {
	names []string
	// toPrune counts those that the source no longer has. deleting and refused count those of them that the last sync
	// has deleted, and has left.
	toPrune, deleting, refused int
}

func outOfSync(c *custom.Resource, op operation) (d differences) {
	results := map[custom.Managed]string{}
	for _, entry := range op.state.Get("syncResult.resources").List() {
		results[resourceOf(entry)] = entry.Key("status").Text()
	}
	for _, entry := range c.Status.Key("resources").List() {
		if entry.Key("status").Text() != "OutOfSync" {
			continue
		}
		resource := resourceOf(entry)
		d.names = append(d.names, nameOf(resource))
		if entry.Key("requiresPruning").True() {
			switch d.toPrune++; results[resource] {
			case "Pruned":
				d.deleting++
			case "PruneSkipped":
				d.refused++
			}
		}
	}
	return d
}

func (d differences) onlyDeleting() bool { return len(d.names) > 0 && d.deleting == len(d.names) }

// String names the first few in parentheses, after a space.
func (d differences) String() string {
	const shown = 3
	switch {
	case len(d.names) == 0:
		return ""
	case len(d.names) > shown:
		return fmt.Sprintf(" (%s and %d more)", strings.Join(d.names[:shown], ", "), len(d.names)-shown)
	}
	return " (" + strings.Join(d.names, ", ") + ")"
}

func syncsItself(c *custom.Resource) bool {
	automated := c.Root.Get("spec.syncPolicy.automated")
	return automated.Exists() && automated.Key("enabled").Text() != "false"
}

// whyNoSync follows the controller's decision on auto-sync. It returns "" if a sync is to come, or is not needed.
func whyNoSync(in *check.Input, op operation, left differences) string {
	c := in.Custom
	automated := c.Root.Get("spec.syncPolicy.automated")
	attempted := op.phase != "" && op.current
	switch refusal := c.Conditions.Get("SyncError"); {
	case left.onlyDeleting():
	case attempted && op.failed():
		return "a sync that has failed is not started again for the same commit"
	case !syncsItself(c):
		if set := stepsOf(in); !set.rolling {
			return "auto-sync is off"
		} else if set.over {
			return "its ApplicationSet's RollingSync is past this Application for this commit"
		}
	case refusal.Type != "":
		return refusal.Said()
	case left.toPrune > 0 && left.toPrune == len(left.names) && !automated.Key("prune").True():
		return "that has to be pruned, and auto-sync does not prune"
	case attempted && left.refused > 0:
		return "the sync was not allowed to prune that"
	case attempted && !automated.Key("selfHeal").True():
		return "it has been synced, and selfHeal is off"
	}
	return ""
}
