//go:build gitops

package gitops

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	"github.com/kubewait/kubewait/test/testcluster"
)

func TestMain(m *testing.M) { harness.Main(m) }

// patience is the time that a wrong verdict is given to come. It is longer than the grace of harness.Quick.
const patience = 5 * time.Second

// deployer is a repository whose folder "app" a controller has deployed at version 1.
type deployer struct {
	*Repo
	target string
	// look makes the controller look at the repository.
	look func()
	// env is set if kubewait is to read through Argo CD's API.
	env []string
}

// runner gives kubewait either the cluster or Argo CD's API. In both it asks a controller to look only when it is told to.
func (d deployer) runner() *harness.Runner {
	r := harness.New(d.Scene)
	if d.env != nil {
		r.Access, r.Env = os.DevNull, append(slices.Clone(d.env), "KUBEWAIT_REFRESH=false")
	}
	return r
}

func startArgo(r *Repo, spec ...testcluster.Fields) deployer {
	r.StartArgo(r.Application("app", spec...))
	return deployer{Repo: r, target: r.App("app"), look: func() {
		// Annotating changes nothing while the previous refresh's annotation is still there.
		r.Until(r.App("app"), `[{.metadata.annotations.argocd\.argoproj\.io/refresh}]`, "[]")
		r.Refresh(r.App("app"))
	}}
}

func withEachDeployer(t *testing.T, test func(d deployer)) {
	here := func(*Repo) testcluster.Fields { return nil }
	withEachDeployerTo(t, here, here, test)
}

// withEachDeployerTo takes functions that say where each controller deploys to.
func withEachDeployerTo(t *testing.T, flux, argo func(*Repo) testcluster.Fields, test func(d deployer)) {
	t.Parallel()
	for name, start := range map[string]func(*Repo) deployer{
		"Flux": func(r *Repo) deployer {
			r.StartFlux(r.Kustomization("app", flux(r)))
			return deployer{Repo: r, target: "kustomization/app", look: r.Fetch}
		},
		"ArgoCD": func(r *Repo) deployer { return startArgo(r, argo(r)) },
		"ArgoAPI": func(r *Repo) deployer {
			d := startArgo(r, argo(r))
			d.env = r.ArgoAPI(CI).Inputs()
			return d
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := NewRepo(testcluster.NewScene(t))
			r.Push(Folder("app", Web("1")))
			d := start(r)
			r.UntilServing("1")
			test(d)
		})
	}
}

// pushAndWait pushes a version and starts a wait for its commit, which must go on while the controller has not looked.
func (d deployer) pushAndWait(version testcluster.Fields) *harness.Process {
	d.T.Helper()
	commit := d.Push(Folder("app", version))
	p := d.runner().Start(d.target + " --expect-revision=" + commit + harness.Quick)
	return p.Reports(commit[:7]).Outlasts(patience)
}

func TestCommitPassesOnlyOnceItsPodsServe(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p := d.pushAndWait(Gated("2"))
		d.look()
		d.UntilPod("2")
		p.Outlasts(patience)
		d.Ungate("2")
		p.Ends(result.Met)
		d.RequireServing("2", 1)
	})
}

func TestCrashingCommitFailsWithItsLog(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p := d.pushAndWait(Crashing("2"))
		d.look()
		p.Ends(result.Failed, "✗ deployment/web", CrashLog).Because("CrashLoopBackOff")
	})
}

func TestCommitThatFixesACrashPasses(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		d.Push(Folder("app", Crashing("2")))
		d.look()
		d.UntilRestarts("2", 1)
		p := d.pushAndWait(Web("3"))
		d.look()
		p.Ends(result.Met)
		d.RequireServing("3", 1)
	})
}

func TestReplacedCommitFails(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		p := d.pushAndWait(NeverReady("2"))
		d.look()
		d.UntilPod("2")
		p.Outlasts(patience)
		d.Push(Folder("app", Web("3")))
		d.look()
		p.Ends(result.Failed).Because("Superseded")
	})
}

func TestDeletedKustomizationIsGoneOnceItsObjectsAre(t *testing.T) {
	t.Parallel()
	r := NewRepo(testcluster.NewScene(t))
	held := testcluster.Fields{"metadata": testcluster.Fields{"finalizers": []string{"example.com/hold"}}}
	kept := Named("kept", testcluster.Idle).With(Annotated("kustomize.toolkit.fluxcd.io/prune", "disabled"))
	r.Push(Folder("app", Web("1").With(held), kept))
	r.StartFlux(r.Kustomization("app", testcluster.Fields{"prune": true}))
	const line = "kustomization/app --for=delete"
	early := harness.New(r.Scene).Start(line).Reports("its deletion has not been requested")
	r.Kubectl("delete kustomization/app")
	late := harness.New(r.Scene).Start(line).Reports("example.com/hold")
	early.Reports("example.com/hold")
	r.Patch("deploy/web", testcluster.Fields{"metadata": testcluster.Fields{"finalizers": nil}})
	early.Ends(result.Met)
	late.Ends(result.Met)
	r.Kubectl("get deploy/kept")
}
