//go:build gitops

package gitops

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	"github.com/kubewait/kubewait/test/testcluster"
)

// pausedCanary starts a wait for version 2, and takes a Rollout as far as its pause. The wait must outlast that.
func pausedCanary(t *testing.T) (*Repo, *harness.Process) {
	t.Parallel()
	r := NewRepo(testcluster.NewScene(t))
	r.Apply(Canary(Web("1")))
	r.UntilRollout("Healthy")
	p := harness.New(r.Scene).Start("rollout/web --expect-image=" + Image("2")).Reports(Image("1"))
	r.Apply(Canary(Web("2")))
	r.UntilRollout("Paused")
	return r, p.Outlasts(patience)
}

func TestRolloutPassesOncePromoted(t *testing.T) {
	r, p := pausedCanary(t)
	r.Promote()
	p.Ends(result.Met)
	r.RequireServing("2", 2)
}

func TestAbortedRolloutFails(t *testing.T) {
	r, p := pausedCanary(t)
	r.Abort()
	p.Ends(result.Failed).Because("RolloutAborted")
}
