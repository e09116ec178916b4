package wait_test

import (
	"errors"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

var everything = wait.Target{Kind: wait.Everything}

func TestEverythingLeavesAFailedRunOnlyToAnOwnerThatKeepsRuns(t *testing.T) {
	// A ClusterIssuer has a rule, but is not in the namespace. A Widget has none.
	for owner, keepsRuns := range map[string]bool{
		"CronJob": true, "ScheduledBackup": true, "Kustomization": true, "ClusterIssuer": false, "Widget": false,
	} {
		t.Run(owner, func(t *testing.T) {
			c := newMemoryCluster()
			c.deployments(1)
			c.write(kinds.Job, "run", owner+"/o", failedJob)
			c.start(check.Rules{}, everything)
			if c.pass(time.Minute); keepsRuns {
				c.requires(t, result.Met, "ConditionsMet")
			} else {
				c.requires(t, result.Failed, "DeadlineExceeded")
			}
		})
	}
}

func TestEverythingIsNotGoneWhileAPodOutlastsItsOwner(t *testing.T) {
	c := newMemoryCluster()
	c.write(kinds.Pod, "web-1", "ReplicaSet/web", unreadyPod)
	w := readyWait(check.Rules{}, everything)
	w.For = conditions("delete")
	c.startAll(w)
	c.outlasts(t, time.Minute)
	c.remove(kinds.Pod, "web-1")
	c.pass(time.Minute)
	c.requires(t, result.Met, "ConditionsMet")
}

func TestOnlyAReportGoesOnWithoutAKindWhoseListFails(t *testing.T) {
	for _, isReport := range []bool{true, false} {
		c := newMemoryCluster()
		c.deployments(1)
		c.holdsBack = kustomizationKind
		c.start(check.Rules{Once: true, IsReport: isReport}, everything)
		c.tell(func(id cluster.ID, scope cluster.Scope) cluster.Event {
			if scope.Kind != kustomizationKind {
				return nil
			}
			return cluster.Lost{ID: id, Err: errors.New("the conversion webhook is down")}
		})
		if !isReport {
			c.outlasts(t, time.Second)
			continue
		}
		if c.requires(t, result.Met, "ConditionsMet"); len(c.result.Unchecked) != 1 || c.result.Unchecked[0].Kind != kustomizationKind {
			t.Errorf("unchecked is %v", c.result.Unchecked)
		}
	}
}
