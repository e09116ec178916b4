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
// github.sha is the commit that the controller deploys. kubewait has only the documented roles.
func newGitOpsShell(t *testing.T) (*shell, *gitops.Repo) {
	s := newShell(t)
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait", "KUBEWAIT_MAX_RESTARTS=1")
	r := gitops.NewRepo(s.Scene)
	s.env = append(s.env, "KUBEWAIT_KUBECONFIG="+s.leastRole(gitops.ArgoNamespace))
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

func (s *shell) underAct(steps string) func(bool, ...string) {
	return func(passes bool, patterns ...string) { s.act(map[bool]int{false: 1}[passes], steps, patterns...) }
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
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), 3)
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
	s.goodThenCrashing(r, "shop", s.underAct(s.recipe("With Flux")))
}

// manifestsElsewhere gives the workflow a repository of its own. It returns that one's commit, and a function that pushes
// to the manifests.
func (s *shell) manifestsElsewhere(r *gitops.Repo) (commit string, push func(version Fields)) {
	s.run(0, "mv repo manifests")
	return s.checkout(), func(version Fields) {
		s.run(0, "mv repo source; mv manifests repo")
		r.Push(gitops.Folder("shop", version))
		s.run(0, "mv repo manifests; mv source repo")
	}
}

func TestTokenRecipeUnderActAndGitLab(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop"))
	api, target := r.ArgoAPI(gitops.CI), "app/"+r.AppName("shop")
	tag, push := s.manifestsElsewhere(r)
	s.env = append(s.env, "KUBEWAIT_KUBECONFIG="+os.DevNull, "ARGOCD_OPTS=--grpc-web --server-crt "+api.Authority)
	s.Write("repo/.secrets", "ARGOCD_TOKEN="+api.Token)
	recipe := strings.NewReplacer("argocd.example.com", api.Address, "app/shop", target).Replace(s.recipe("With only an Argo CD token"))
	push(gitops.Web(tag))
	s.act(0, recipe, "through Argo CD at", "condition met")
	r.RequireServing(tag, 1)

	s.Write("repo/.gitlab-ci-local-variables.yml", "KUBEWAIT_ARGOCD_TOKEN: "+api.Token)
	s.gitlab(fmt.Sprintf("include: [{local: templates/kubewait.yml, inputs: {image: kubewait, argocd-server: %q, targets: %s}}]", api.Address, target),
		"through Argo CD at", "condition met")

	push(gitops.Crashing(tag))
	s.act(1, recipe, "CrashLoopBackOff", gitops.CrashLog, "next: argocd app logs")
}

func TestManifestsElsewhereRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop"))
	own := strings.NewReplacer("argoproj.io/shop", "argoproj.io/"+r.AppName("shop"))
	tag, push := s.manifestsElsewhere(r)
	push(gitops.Web(tag))
	s.act(0, own.Replace(s.recipe("Manifests in another repository")), "condition met")
	r.RequireServing(tag, 1)
	push(gitops.Crashing(tag)) // the image stays the same
	s.act(1, own.Replace(s.recipe("Manifests in another repository")), "CrashLoopBackOff", gitops.CrashLog)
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

func TestApplicationRecipe(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop").With(named("shop")))
	s.goodThenCrashing(r, "shop", s.inShell(s.recipe("An Argo CD Application")))
}

// withArgoCommand has a script's argocd reach the test cluster's Argo CD.
func withArgoCommand(r *gitops.Repo, script string) string {
	return "argocd() { command " + strings.Join(r.ArgoCommand(), " ") + ` "$@"; }` + "\n" + script
}

func TestSetAndSyncRecipe(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.Push(gitops.Files{"shop/kustomization.yaml": "resources: [all.yaml]\n"})
	r.StartArgo(r.Application("shop"))
	s.Kubectl("patch "+r.App("shop")+" --type=merge -p", `{"spec": {"syncPolicy": null}}`)
	recipe := strings.ReplaceAll(s.recipe("`argocd app set` and `argocd app sync`"), "shop", r.AppName("shop"))
	s.run(0, withArgoCommand(r, recipe), "condition met")
	r.RequireServing("2", 1)
}

func TestPreviewRecipes(t *testing.T) {
	s, r := newGitOpsShell(t)
	s.env = append(s.env, "PREVIEW="+s.Namespace, "REPOSITORY="+r.URL, "BRANCH=main")
	s.DeleteAfter("-n", gitops.ArgoNamespace, "application.argoproj.io/"+s.Namespace)
	deploy := withArgoCommand(r, s.recipe("A preview environment"))
	s.run(0, deploy, "condition met")
	commit := r.Push(gitops.Folder("shop", gitops.Web("2")))
	s.run(0, deploy, commit[:7])
	r.RequireServing("2", 1)
	s.run(0, withArgoCommand(r, s.recipe("Tear down a preview environment")), "condition met")
	s.run(0, `kubewait -n "$PREVIEW" pods --all --for=delete --timeout=30s`)

	s.run(0, strings.Replace(deploy, "--set-finalizer", "", 1))
	s.run(1, `kubewait -n argocd "application.argoproj.io/$PREVIEW" --for=delete --wait-for-old-pods --timeout=15s &
		sleep 5; kubectl -n argocd delete "application.argoproj.io/$PREVIEW"; wait $!`, "has no finalizer", "deployment/web")
}

func TestAppOfAppsRecipe(t *testing.T) {
	s, r := newGitOpsShell(t)
	commit := r.Push(gitops.Folder("root", r.Application("shop")))
	r.StartArgo(r.Application("root").With(named("store")))
	r.UntilSynced(r.App("shop"), commit, "Healthy")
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
	s.run(0, "mv repo theirs; mv "+checkout+" repo") // so github.sha is the commit that Flux has skipped
	s.act(0, s.recipe("A busy branch"), "the later commit "+later[:7]+" contains commit "+mine[:7])
}

func TestOtherClusterRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartArgo(r.Application("shop", r.ArgoSpoke()).With(named("shop-eu")))
	s.env = append(s.env, "KUBEWAIT_KUBECONFIG=", "KUBECONFIG="+s.WithContexts(map[string]string{"eu": s.Kubeconfig}))
	recipe := strings.Replace(s.recipe("A controller in another cluster"), "https://eu.example.com", r.SpokeAddress(), 1)
	r.Push(gitops.Folder("shop", gitops.Crashing("2")))
	s.act(1, recipe, gitops.CrashLog, "kubectl --context eu")
}

func TestRegionsRecipeUnderAct(t *testing.T) {
	s, r := newGitOpsShell(t)
	r.StartFlux(r.Kustomization("shop"))
	s.env = append(s.env, "KUBEWAIT_KUBECONFIG=", "KUBECONFIG="+s.WithContexts(map[string]string{"eu": s.Kubeconfig, "us": s.Kubeconfig, "ap": s.Kubeconfig}))
	s.act(0, s.recipe("Three regions in one step"), "3 objects met the conditions")
}
