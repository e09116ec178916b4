//go:build gitops

package gitops

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	"github.com/kubewait/kubewait/test/testcluster"
)

var readme = Files{"README.md": "More words.\n"}

func TestLaterCommitWithTheSameManifestsKeepsYours(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p := d.pushAndWait(Gated("2"))
		d.look()
		d.UntilPod("2")
		p.Reports("has arrived")
		later := d.Push(readme)
		d.look()
		p.Reports("leaves the manifests").Reports(later[:7])
		d.Ungate("2")
		p.Ends(result.Met)
		d.RequireServing("2", 1)
	})
}

func TestApplicationWhoseLastSyncIsYoursPasses(t *testing.T) {
	t.Parallel()
	r := NewRepo(testcluster.NewScene(t))
	mine := r.Push(Folder("app", Web("1")))
	r.StartArgo(r.Application("app"))
	later := r.Push(readme)
	r.Refresh(r.App("app"))
	r.UntilSynced(r.App("app"), later, "Healthy")
	for _, d := range []deployer{{Repo: r}, {Repo: r, env: r.ArgoAPI(CI).Inputs()}} {
		d.runner().Start(r.App("app")+" --expect-revision="+mine).Ends(result.Met, later[:7]+".* leaves the manifests of commit "+mine[:7])
	}
}

// skipYours pushes version 2 and then what others do, and starts a wait for the first before the controller looks.
func (d deployer) skipYours(others func()) (p *harness.Process, mine string) {
	d.T.Helper()
	mine = d.Push(Folder("app", Web("2")))
	checkout := d.Checkout()
	others()
	p = d.runner().Start(d.target + " --allow-later-commits --checkout=" + checkout + " --expect-revision=" + mine + harness.Quick)
	p.Reports("is expected").Outlasts(patience)
	d.look()
	return p, mine
}

func TestLaterCommitThatContainsYoursPasses(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p, mine := d.skipYours(func() { d.Push(readme) })
		p.Ends(result.Met, d.Head()[:7]+" contains commit "+mine[:7])
		d.RequireServing("2", 1)
	})
}

func TestLaterCommitThatCrashesFails(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p, mine := d.skipYours(func() { d.Push(Folder("app", Crashing("3"))) })
		p.Ends(result.Failed, CrashLog, d.Head()[:7]+" contains commit "+mine[:7])
	})
}

func TestLaterCommitThatRevertsYoursFails(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p, _ := d.skipYours(func() { d.Revert() })
		p.Ends(result.Failed).Because("RolledBack")
	})
}

func TestRewrittenBranchIsNotYours(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p, _ := d.skipYours(func() {
			d.Rewrite()
			d.Push(Folder("app", Web("3")))
		})
		d.UntilServing("3")
		p.Reports(d.Head()[:7]).Outlasts(patience)
	})
}
