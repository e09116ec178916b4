//go:build latency

package latency

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/hack/runner"
	"github.com/kubewait/kubewait/test/gitops"
	tc "github.com/kubewait/kubewait/test/testcluster"
)

const refreshRounds = 7

// TestRefresh times each command from the push to its exit. No controller polls meanwhile.
func TestRefresh(t *testing.T) {
	fmt.Println("| layout | command | from the push | of that, beyond the rollout | passed too early |\n|---|---|--:|--:|--:|")
	action, err := runner.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// bothWays gives a wait as a command and as a step of the action. Each input is written as NAME=VALUE.
	bothWays := func(inputs ...string) []command {
		inputs = append(inputs, "strict=true", "refresh=true", "expect-revision=COMMIT")
		return []command{
			{name: "kubewait", line: filepath.Join(tc.Root(), "bin", "kubewait") + " --" + strings.Join(inputs, " --")},
			{name: "the action", line: strings.Join(action.Step(runner.ByTag, t.TempDir(), inputs...), " ")},
		}
	}

	// flux reconcile waits for the pods only under wait: true, with which kubewait waits for Flux's health check too.
	for _, waits := range []bool{false, true} {
		r := newRepo(t)
		r.Push(gitops.Folder("root", r.GitRepository("own"), r.Kustomization("app", gitops.FedBy("GitRepository", "own"), tc.Fields{"wait": waits})))
		r.StartFlux(r.Kustomization("root"))
		layout, commands := "a Flux root, and a child with its own source", bothWays("namespace="+r.Namespace, "targets=kustomization/root")
		if waits {
			reconcile := "flux reconcile kustomization --with-source -n " + r.Namespace
			layout = "the same with `wait: true`"
			commands = append(commands, command{name: "`flux reconcile --with-source` for each", line: reconcile + " root && " + reconcile + " app"})
		}
		fromPush(r, layout, commands)
	}

	r := newRepo(t)
	r.Push(gitops.Folder("root", r.Application("app")))
	r.StartArgo(r.Application("root"))
	argocd := strings.Join(r.ArgoCommand(), " ")
	peer := fmt.Sprintf("%s app get %s --refresh && %[1]s app get %[3]s --refresh && %[1]s app wait %[3]s --sync --health --timeout=120",
		argocd, r.AppName("root"), r.AppName("app"))
	api := r.ArgoAPI(gitops.CI)
	commands := bothWays("targets=app/"+r.AppName("root"), "argocd-server="+api.Address, "argocd-token="+api.Token, "certificate-authority="+api.Authority)
	fromPush(r, "an app of apps, by token", append(commands, command{name: "`argocd app get --refresh` for each, and `argocd app wait`", line: peer}))
}

// fromPush gives each command commits of its own, in turn. The rollout lasts from the new pod's creation until it is Ready.
func fromPush(r *gitops.Repo, layout string, commands []command) {
	r.UntilServing("0")
	whole, beyond, early := make([][]time.Duration, len(commands)), make([][]time.Duration, len(commands)), make([]int, len(commands))
	for round := range refreshRounds {
		for i, c := range commands {
			tag := fmt.Sprint(round+1, "-", i)
			times := whenMadeAndReady(r, tag)
			time.Sleep(6*time.Second + time.Duration(round)*time.Second/refreshRounds) // the controllers come to rest
			commit := r.Push(gitops.Folder("app", gitops.Web(tag)))
			pushed := time.Now()
			cmd := exec.Command("sh", "-c", strings.ReplaceAll(c.line, "COMMIT", commit))
			cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir, "KUBECONFIG=" + r.Kubeconfig, "TEST_CLUSTER=" + os.Getenv("TEST_CLUSTER")}
			if out, err := cmd.CombinedOutput(); err != nil {
				r.T.Fatalf("%s: %v: %s", c.line, err, out)
			}
			exit := time.Now()
			made, ready := <-times, <-times
			if exit.Before(ready) {
				early[i]++
				continue
			}
			whole[i], beyond[i] = append(whole[i], exit.Sub(pushed)), append(beyond[i], exit.Sub(pushed)-ready.Sub(made))
		}
	}
	for i, c := range commands {
		if early[i] > 0 && (c.name == "kubewait" || c.name == "the action") {
			r.T.Errorf("%s has passed before the pod was ready", c.name)
		}
		fmt.Printf("| %s | %s | %s | %s | %d of %d |\n", layout, c.name, median(whole[i]), median(beyond[i]), early[i], refreshRounds)
		layout = ""
	}
}

func median(times []time.Duration) string {
	if len(times) == 0 {
		return ""
	}
	slices.Sort(times)
	return fmt.Sprintf("%.1f s", times[len(times)/2].Seconds())
}
