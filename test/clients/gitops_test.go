//go:build gitops

package clients

import (
	"testing"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// newGitOpsShell has one repository for the action, the workflow and version 1 of the folder "shop", so that
// github.sha is the commit that the controller deploys.
func newGitOpsShell(t *testing.T) (*shell, *gitops.Repo) {
	s := newShell(t)
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait", "KUBEWAIT_MAX_RESTARTS=1")
	r := gitops.NewRepo(s.Scene)
	s.copySource("repo")
	r.Push(gitops.Folder("shop", gitops.Web("1")))
	return s, r
}

// pushAndWait runs a recipe after a good commit and after a crashing one. look makes the controller see each.
func (s *shell) pushAndWait(r *gitops.Repo, heading string, look func()) {
	s.T.Helper()
	r.Push(gitops.Folder("shop", gitops.Web("2")))
	look()
	s.act(0, s.recipe(heading), "/shop condition met")
	r.RequireServing("2", 1)

	r.Push(gitops.Folder("shop", gitops.Crashing("3")))
	look()
	s.act(1, s.recipe(heading), "/shop failed after .*: CrashLoopBackOff", "└ deployment.apps/web", gitops.CrashLog)
}

func TestFluxRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartFlux(r.Kustomization("shop"))
	s.pushAndWait(r, "Push and wait with Flux", r.Fetch)
}

func TestArgoCDRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop").With(Fields{"metadata": Fields{"name": "shop"}}))
	s.env = append(s.env, "KUBEWAIT_NAMESPACE="+gitops.ArgoNamespace)
	s.pushAndWait(r, "Push and wait with Argo CD", func() { r.Refresh("-n " + gitops.ArgoNamespace + " application/shop") })
}

func TestRolloutRecipe(t *testing.T) {
	s := newShell(t)
	r := gitops.NewRepo(s.Scene)
	canary := func(image string) Fields {
		return gitops.Canary(Deployment("web", Container(Idle, 0, Fields{"image": image})))
	}
	s.Apply(canary("busybox:1.36"))
	r.UntilRollout("Healthy")
	s.Apply(canary("busybox:1.37"))
	r.UntilRollout("Paused")
	r.Abort()
	s.run(3, s.recipe("An Argo Rollout"), "failed after .*: RolloutAborted")

	s.SetStatus("rollout/web", Fields{"abort": false}) // This is what `kubectl argo rollouts retry` does.
	r.UntilRollout("Paused")
	r.Promote()
	s.run(0, s.recipe("An Argo Rollout"), "/web condition met")
}
