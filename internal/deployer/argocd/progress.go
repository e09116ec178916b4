package argocd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/verdict"
)

// withSync adds what the last sync says of the Application's work.
func withSync(c *custom.Resource, s deploy.State, op operation, unsynced differences) deploy.State {
	// Argo CD starts no sync for a commit that is already in sync. So after a revert, nothing shows whether a sync that
	// failed half-way still matters, and the pass lists it as a gap.
	if op.failed() && !op.appliedNothing() {
		s.Gaps = append(s.Gaps, verdict.Gapf(verdict.LastSyncFailed, "%s", op.describeEarlierFailure()))
	}
	if op.running() && !op.current {
		s = behindEarlierSync(c, s, op)
	}
	if !op.isOpen() || op.failed() && op.requested {
		return s
	}
	// If the last sync was of another revision, it is still the attempted version while it runs, or if it failed and
	// the branch has moved on to a commit that needs no sync.
	s.Overtaken = !op.current
	if s.Overtaken && (op.running() || unsynced.areSettled(c)) {
		s.Attempted = op.version
	}
	s.AtWork = op.current || op.running()

	fault := deploy.Fault{Reason: verdict.Fault("SyncFailed"), Fault: change.Fault{
		Of: change.OfVersion, Version: s.Attempted, Overtaken: s.Overtaken, Unapplied: !unsynced.areSettled(c),
		At: cmp.Or(timeAt(op.state, "finishedAt"), op.started),
	}}
	if s.Overtaken {
		fault.Version, fault.After = op.version, lastGoodSync(c, op)
	}
	switch message := op.message(); {
	case op.failed():
		// If the sync's source has extra fields, the change may be a fix that removed them, and may get a sync of its
		// own. The state looks the same whether the failure came before or after that fix, so the failure counts after
		// error-grace.
		fault.Message, fault.GaveUp = op.describeFailure(), !op.hasExtraFields
		s.Faults = append(s.Faults, fault)
	case op.backsOff():
		fault.Message = "Argo CD is retrying its sync: " + message
		s.Faults = append(s.Faults, fault)
	case strings.HasPrefix(message, "waiting for pruning confirmation"):
		s.Holds = append(s.Holds, deploy.Stuck(verdict.AwaitingSync, deploy.Finishing|deploy.NewImages, "its sync is "+message,
			"confirm it with argocd app confirm-deletion"))
	case strings.HasPrefix(message, "waiting for "):
		s.Holds = append(s.Holds, deploy.Busy("its sync is "+message))
	}
	return s
}

// behindEarlierSync adds the holds for a running sync of another revision or spec. Argo CD starts no new sync until
// that sync ends, and gives a sync no deadline. The holds do not block NewImages, since the running sync may be
// bringing the image.
func behindEarlierSync(c *custom.Resource, s deploy.State, op operation) deploy.State {
	of, blocks := op.version.Name, deploy.Starting
	if !op.ofPresentSpec {
		of, blocks, s.Attempted = "its previous spec", deploy.Applying, s.Applied
	}
	text := strings.TrimSuffix(fmt.Sprintf("an earlier sync, of %s, is still running: %s", of, op.message()), ": ")
	limit, _ := op.state.Get("operation.retry.limit").Int()
	ends := op.phase == "Terminating" || op.backsOff() && (limit >= 0 || op.state.Get("operation.retry.refresh").True())
	if !ends && c.Status.Get("sync.status").Text() != "Unknown" {
		s.Holds = append(s.Holds, deploy.Stuck(verdict.BlockedByEarlierSync, blocks, text,
			"if that sync cannot end, argocd app terminate-op lets the next one begin; if it is only slow, raise error-grace"))
	}
	s.Holds = append(s.Holds, deploy.Hold{Message: text, Blocks: blocks | deploy.Fetching})
	return s
}

// withNoSync says why an Application is out of sync while no sync is running.
func withNoSync(v *deploy.View, s deploy.State, op operation, unsynced differences) deploy.State {
	c, names := v.Custom, firstFew(unsynced.names)
	hold := deploy.Hold{Blocks: deploy.Applying}
	switch why := whyNoSync(v, op, unsynced); {
	case op.succeeded() && op.awaitsComparison(c):
		return s
	case why != "":
		hold.Reason, hold.Advice = verdict.AwaitingSync, "sync it, as with argocd app sync"
		if unsynced.toPrune > 0 {
			hold.Advice += " --prune, or leave what is to stay out of the wait with exclude"
		}
		if op.succeeded() && op.current && unsynced.toPrune == 0 {
			hold.Advice += "; if a controller such as an autoscaler or Flagger sets a field, leave that out of git or add it to ignoreDifferences"
		}
		hold.Message = fmt.Sprintf("%s is out of sync (%s), and nothing will sync it: %s", s.Attempted.Name, names, why)
		if op.failed() && op.current {
			hold.Advice = "push a fix or, if the cause has gone, " + hold.Advice
		} else {
			s.Attempted = s.Applied
		}
		// Auto-sync or RollingSync may still sync a later revision, so only an Application with neither blocks a new
		// image.
		if !syncsItself(c) && !stepsOf(v).rolling {
			hold.Blocks |= deploy.NewImages
		}
	case unsynced.onlyDeleting():
		hold.Message = fmt.Sprintf("what it has pruned is still being deleted (%s)", names)
	default:
		hold.Message = fmt.Sprintf("it is out of sync (%s), and no sync has begun, as under a sync window or in a later step of an ApplicationSet", names)
	}
	s.Holds = append(s.Holds, hold)
	return s
}

func syncsItself(c *custom.Resource) bool {
	automated := c.Root.Get("spec.syncPolicy.automated")
	return automated.Exists() && automated.Key("enabled").Text() != "false"
}

// whyNoSync mirrors the controller's decision on auto-sync. It returns "" if a sync is to come, or is not needed.
func whyNoSync(v *deploy.View, op operation, unsynced differences) string {
	c := v.Custom
	automated := c.Root.Get("spec.syncPolicy.automated")
	attempted := op.phase != "" && op.current
	switch refusal := c.Conditions.Get("SyncError"); {
	case unsynced.onlyDeleting():
	case attempted && op.failed():
		return "a sync that has failed is not started again for the same commit"
	case !syncsItself(c):
		if set := stepsOf(v); !set.rolling {
			return "auto-sync is off"
		} else if set.stepPassed {
			return "its ApplicationSet's RollingSync is past this Application for this commit"
		}
	case refusal.Type != "":
		return refusal.SafeMessage()
	case unsynced.toPrune > 0 && unsynced.toPrune == len(unsynced.names) && !automated.Key("prune").True():
		return "it needs pruning, and auto-sync does not prune"
	case attempted && !automated.Key("selfHeal").True():
		return "it has been synced, and selfHeal is off"
	}
	return ""
}
