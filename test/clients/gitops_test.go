//go:build gitops

package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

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

// goodThenCrashing pushes a good commit and then a crashing one, and has a recipe run after each. It must print the patterns.
func (s *shell) goodThenCrashing(r *gitops.Repo, folder string, run func(passes bool, patterns ...string)) {
	s.T.Helper()
	s.env = append(s.env, "COMMIT="+r.Push(gitops.Folder(folder, gitops.Web("2"))))
	run(true, "condition met")
	r.RequireServing("2", 1)

	s.env = append(s.env, "COMMIT="+r.Push(gitops.Folder(folder, gitops.Crashing("3"))))
	run(false, "is not live after .*CrashLoopBackOff", "✗ deployment/web", gitops.CrashLog)
}

// underAct runs a recipe's steps, after a function that makes the controller look.
func (s *shell) underAct(heading string, look func()) func(bool, ...string) {
	return func(passes bool, patterns ...string) {
		look()
		s.act(map[bool]int{false: 1}[passes], s.recipe(heading), patterns...)
	}
}

func (s *shell) inShell(script string) func(bool, ...string) {
	return func(passes bool, patterns ...string) { s.run(map[bool]int{false: 3}[passes], script, patterns...) }
}

// bootstrap lays the repository out as `flux bootstrap` does, with the folder "shop" in a child.
func bootstrap(r *gitops.Repo) {
	own := gitops.FedBy("GitRepository", "flux-system")
	source, root := r.GitRepository("flux-system"), r.Kustomization("flux-system", own)
	r.Push(gitops.Folder("flux-system", source, root, r.Kustomization("shop", own)))
	r.StartFlux(source, root)
	r.UntilServing("1")
}

// leastRole returns a kubeconfig that has only the roles of docs/security.md, in the scene's namespace and in others.
func (s *shell) leastRole(namespaces ...string) string {
	page, _ := os.ReadFile(filepath.Join(Root(), "docs", "security.md"))
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), 2)
	s.Kubectl("create serviceaccount gate")
	for _, namespace := range append(namespaces, s.Namespace) {
		for i, block := range blocks {
			name := fmt.Sprint(s.Namespace, "-", i)
			role := s.Write("role.yaml", regexp.MustCompile("name: kubewait.*").ReplaceAllString(block[1], "name: "+name))
			s.Kubectl("create -n "+namespace+" -f", role)
			s.Kubectl("create rolebinding " + name + " -n " + namespace + " --role " + name + " --serviceaccount " + s.Namespace + ":gate")
		}
	}
	token := strings.TrimSpace(s.Kubectl("create token gate"))
	return s.KubeconfigWith(func(_ *api.Cluster, user *api.AuthInfo) { *user = api.AuthInfo{Token: token} })
}

func TestBootstrappedFluxRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	bootstrap(r)
	s.goodThenCrashing(r, "shop", s.underAct("A bootstrapped Flux repository", func() { r.Reconcile("gitrepository/flux-system") }))
}

func TestFluxReconcileRecipeWithTheLeastRole(t *testing.T) {
	s, r := newGitOpsShell(t)
	bootstrap(r)
	s.env = append(s.env, "KUBEWAIT_KUBECONFIG="+s.leastRole())
	s.goodThenCrashing(r, "shop", s.inShell(s.recipe("`flux reconcile` before the wait")))
}

func TestOCIArtifactRecipe(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.Push(gitops.Folder("k8s", gitops.Web("1")))
	r.PushArtifact("k8s", "shop", "latest")
	r.StartFlux(r.OCIRepository("shop", "latest"), r.Kustomization("shop", gitops.FedBy("OCIRepository", "shop"), Fields{"path": "./"}))
	s.env = append(s.env, "ARTIFACT="+r.ArtifactURL("shop"), "REPOSITORY=shop")
	// Only the cluster's own network reaches the registry.
	script := strings.Replace(s.recipe("An OCI artifact"), "flux push", strings.Join(gitops.Inside(), " ")+" flux push", 1)
	s.goodThenCrashing(r, "k8s", s.inShell("cd repo\n"+script))
}

func named(name string) Fields { return Fields{"metadata": Fields{"name": name}} }

func TestApplicationRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop").With(named("shop")))
	s.goodThenCrashing(r, "shop", s.underAct("An Argo CD Application", func() {}))
}

func TestAppOfAppsRecipeWithTheLeastRole(t *testing.T) {
	s, r := newGitOpsShell(t)
	labelled := Fields{"metadata": Fields{"labels": Fields{"part-of": "store"}}}
	commit := r.Push(gitops.Folder("root", r.Application("shop").With(labelled)))
	r.StartArgo(r.Application("root").With(labelled, named("store")))
	r.UntilSynced(r.App("shop"), commit, "Healthy")
	s.env = append(s.env, "KUBEWAIT_KUBECONFIG="+s.leastRole(gitops.ArgoNamespace))
	s.goodThenCrashing(r, "shop", s.inShell(s.recipe("An app of apps")))
}

func TestApplicationSetRecipe(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.Push(gitops.Folder("other", ConfigMap("other")))
	r.StartSet("regions", "shop", "other")
	s.goodThenCrashing(r, "shop", s.inShell(s.recipe("An ApplicationSet")))
}

func TestRolloutRecipe(t *testing.T) {
	s := newShell(t)
	r := gitops.NewRepo(s.Scene)
	canary := func(image string) Fields {
		return gitops.Canary(Deployment("web", Container(Idle, 0, Fields{"image": image})))
	}
	s.Apply(canary("busybox:1.36"))
	r.UntilRollout("Healthy")
	r.ApplyRollout(canary("busybox:1.37"))
	s.run(0, s.recipe("A canary up to its pause"), "/web condition met")
	s.run(0, `[[ $(kubectl get rollout/web -o 'jsonpath={.status.phase} {.status.updatedReplicas}') == "Paused 1" ]]`)
	r.Abort()
	s.run(3, s.recipe("An Argo Rollout"), "is not live after .*RolloutAborted")

	r.Retry()
	r.Promote()
	s.run(0, s.recipe("An Argo Rollout"), "/web condition met")
}

func TestFlaggerRecipe(t *testing.T) {
	s := newShell(t)
	r := gitops.NewRepo(s.Scene)
	s.Apply(gitops.Web("1"), gitops.FlaggerCanary())
	r.UntilCanary("Initialized")
	s.run(0, s.recipe("A Flagger canary"), "/web condition met", "Flagger has promoted it")
	s.run(0, `[[ $(kubectl get canary/web -o 'jsonpath={.status.phase}') == Succeeded ]]`)

	s.Apply(gitops.FlaggerCanary(gitops.FailingAnalysis()))
	s.run(3, strings.ReplaceAll(s.recipe("A Flagger canary"), "web:2", "web:3"), "is not live after .*CanaryFailed", "smoke")
}

func TestBusyBranchRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	bootstrap(r)
	mine := r.Push(gitops.Folder("shop", gitops.Web("2")))
	checkout := r.Checkout()
	later := r.Push(gitops.Files{"README.md": "More words.\n"})
	r.Reconcile("gitrepository/flux-system")
	s.run(0, "mv repo theirs; mv "+checkout+" repo") // so github.sha is the commit that Flux has skipped
	s.act(0, s.recipe("A busy branch"), "the later commit "+later[:7]+" contains commit "+mine[:7])
}

func TestOtherClusterRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop", r.ArgoSpoke()).With(named("shop-eu")))
	s.env = append(s.env, "KUBECONFIG="+s.WithContexts(map[string]string{"eu": s.Kubeconfig}))
	recipe := strings.Replace(s.recipe("A controller in another cluster"), "https://eu.example.com", r.SpokeAddress(), 1)
	r.Push(gitops.Folder("shop", gitops.Crashing("2")))
	r.Refresh("-n argocd application.argoproj.io/shop-eu")
	s.act(1, recipe, gitops.CrashLog, "kubectl --context eu")
}

func TestRegionsRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartFlux(r.Kustomization("shop"))
	s.env = append(s.env, "KUBECONFIG="+s.WithContexts(map[string]string{"eu": s.Kubeconfig, "us": s.Kubeconfig, "ap": s.Kubeconfig}))
	s.act(0, s.recipe("Three regions in one step"), "3 objects met the conditions")
}
