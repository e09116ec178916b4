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
func withSync(c *custom.Resource, s deploy.State, op operation, left differences) deploy.State {
	if op.failed() && !op.appliedNothing() {
		s.Gaps = append(s.Gaps, verdict.Gapf(verdict.LastSyncFailed, "%s", op.describeEarlierFailure()))
	}
	if op.running() && !op.current {
		s = behindEarlierSync(c, s, op)
	}
	if !op.isOpen() || op.failed() && op.requested {
		return s
	}
	// A sync that has failed stays the last attempt only if the branch has moved on to a commit that needs none.
	s.Overtaken = !op.current
	if s.Overtaken && (op.running() || left.areSettled(c)) {
		s.Attempted = op.version
	}
	s.AtWork = op.current || op.running()

	fault := deploy.Fault{Reason: verdict.Fault("SyncFailed"), Fault: change.Fault{
		Of: change.OfVersion, Version: s.Attempted, Overtaken: s.Overtaken, Unapplied: !left.areSettled(c),
		At: cmp.Or(timeAt(op.state, "finishedAt"), op.started),
	}}
	if s.Overtaken {
		fault.Version, fault.After = op.version, lastGoodSync(c, op)
	}
	switch message := op.message(); {
	case op.failed():
		// Where fields are left over, the change may be the fix that has removed them, and may get a sync of its own.
		fault.Message, fault.GaveUp = op.describeFailure(), !op.leftOver
		s.Faults = append(s.Faults, fault)
	case op.backsOff():
		fault.Message = "Argo CD is retrying its sync: " + message
		s.Faults = append(s.Faults, fault)
	case strings.HasPrefix(message, "waiting for pruning confirmation"):
		s.Holds = append(s.Holds, deploy.Stuck(verdict.AwaitingSync, deploy.Finishing|deploy.NewImages, "its sync is "+message,
			"argocd app confirm-deletion lets it go on"))
	case strings.HasPrefix(message, "waiting for "):
		s.Holds = append(s.Holds, deploy.Busy("its sync is "+message))
	}
	return s
}

// behindEarlierSync is the state while a sync of something else is running. Argo CD starts no other until that ends.
// No such sync is known to block an image, since it may be the one that brings it.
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
func withNoSync(v *deploy.View, s deploy.State, op operation, left differences) deploy.State {
	c, names := v.Custom, firstFew(left.names)
	hold := deploy.Hold{Blocks: deploy.Applying}
	switch why := whyNoSync(v, op, left); {
	case op.succeeded() && op.awaitsComparison(c):
		return s
	case why != "":
		hold.Reason, hold.Advice = verdict.AwaitingSync, "sync it, as with argocd app sync"
		if left.toPrune > 0 {
			hold.Advice += " --prune, or leave what is to stay out of the wait with exclude"
		}
		if op.succeeded() && op.current && left.toPrune == 0 {
			hold.Advice += "; if a controller such as an autoscaler or Flagger sets a field, leave that out of git or add it to ignoreDifferences"
		}
		hold.Message = fmt.Sprintf("%s is out of sync (%s), and nothing will sync it: %s", s.Attempted.Name, names, why)
		if op.failed() && op.current {
			hold.Advice = "push a fix or, if the cause has gone, " + hold.Advice
		} else {
			s.Attempted = s.Applied
		}
		// Auto-sync or RollingSync may take up a later revision, whatever has kept it from this one.
		if !syncsItself(c) && !stepsOf(v).rolling {
			hold.Blocks |= deploy.NewImages
		}
	case left.onlyDeleting():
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

// whyNoSync follows the controller's decision on auto-sync. It returns "" if a sync is to come, or is not needed.
func whyNoSync(v *deploy.View, op operation, left differences) string {
	c := v.Custom
	automated := c.Root.Get("spec.syncPolicy.automated")
	attempted := op.phase != "" && op.current
	switch refusal := c.Conditions.Get("SyncError"); {
	case left.onlyDeleting():
	case attempted && op.failed():
		return "a sync that has failed is not started again for the same commit"
	case !syncsItself(c):
		if set := stepsOf(v); !set.rolling {
			return "auto-sync is off"
		} else if set.over {
			return "its ApplicationSet's RollingSync is past this Application for this commit"
		}
	case refusal.Type != "":
		return refusal.Said()
	case left.toPrune > 0 && left.toPrune == len(left.names) && !automated.Key("prune").True():
		return "that has to be pruned, and auto-sync does not prune"
	case attempted && !automated.Key("selfHeal").True():
		return "it has been synced, and selfHeal is off"
	}
	return ""
}
