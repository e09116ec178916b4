//go:build latency

package latency

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/hack/runner"
	"github.com/kubewait/kubewait/test/gitops"
	tc "github.com/kubewait/kubewait/test/testcluster"
)

// manyDeployments syncs an Application whose Deployments each have that many pods, which have no probe to load the node.
func manyDeployments(t *testing.T, count, replicas int) *gitops.Repo {
	r := gitops.NewRepo(tc.NewScene(t))
	var objects []tc.Fields
	for i := range count {
		container := tc.Fields{"name": "app", "image": gitops.Image("1"), "command": []string{"sleep", "9999"}}
		objects = append(objects, tc.Deployment(fmt.Sprint("web-", i), container).With(tc.Spec(tc.Fields{"replicas": replicas})))
	}
	r.Push(gitops.Folder("app", objects...))
	r.StartArgo(r.Application("app"))
	time.Sleep(15 * time.Second) // no-probe-delay passes, and the controllers come to rest
	return r
}

func throughAPI(r *gitops.Repo, api gitops.ArgoAPI, flags string) []string {
	return strings.Fields(fmt.Sprintf("%s --argocd-server=%s --argocd-token=%s --certificate-authority=%s app/%s %s",
		filepath.Join(tc.Root(), "bin", "kubewait"), api.Address, api.Token, api.Authority, r.AppName("app"), flags))
}

// execute runs a command, and requires its exit code.
func execute(r *gitops.Repo, code int, args []string) (took, cpu time.Duration) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir}
	began := time.Now()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		r.T.Fatalf("%s: %v: %s", args[0], err, out)
	}
	return time.Since(began), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// megabytes is a command's peak memory, as GNU time reports it.
func megabytes(r *gitops.Repo, args []string) float64 {
	execute(r, 0, append([]string{"time", "--quiet", "--format=%M", "--output=" + filepath.Join(r.Dir, "usage")}, args...))
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(r.Read("usage")), 64)
	return kilobytes * 1024 / 1e6
}

func middle(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// TestArgoAPI times whole processes on a healthy Application, in turn.
func TestArgoAPI(t *testing.T) {
	const rounds = 21
	action, err := runner.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	fmt.Println("| Deployments | command | median | peak memory | requests |\n|--:|---|--:|--:|--:|")
	for _, count := range []int{1, 50} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			r := manyDeployments(t, count, 1)
			api, named := r.ArgoAPI(gitops.CI), "--expect-revision="+r.Head()
			commands := []struct {
				name, flags string
				args        []string
			}{
				{"kubewait with `expect-revision`", named, throughAPI(r, api, named)},
				{"kubewait, which refreshes first", "-q", throughAPI(r, api, "-q")},
				{"the same through the action", "", action.Step(runner.ByTag, r.Dir, "targets=app/"+r.AppName("app"),
					"argocd-server="+api.Address, "argocd-token="+api.Token, "certificate-authority="+api.Authority)},
				{"`argocd app wait`", "", append(r.ArgoCommand(), "app", "wait", r.AppName("app"))},
			}
			times := make([][]time.Duration, len(commands))
			for range rounds {
				for i, c := range commands {
					took, _ := execute(r, 0, c.args)
					times[i] = append(times[i], took)
					time.Sleep(300 * time.Millisecond) // the controller ends what a refresh has begun
				}
			}
			for i, c := range commands {
				requests := ""
				if c.flags != "" { // argocd speaks gRPC, which the proxy does not
					proxy, proxied := r.ArgoProxy()
					execute(r, 0, throughAPI(r, proxied, c.flags))
					requests = fmt.Sprint(len(proxy.Requests()))
				}
				fmt.Printf("| %d | %s | %d ms | %.0f MB | %s |\n", count, c.name, middle(times[i]).Milliseconds(), megabytes(r, c.args), requests)
			}
		})
	}
}

// TestArgoAPIIdle counts the requests of the second minute of a wait in which nothing happens.
func TestArgoAPIIdle(t *testing.T) {
	r := manyDeployments(t, 10, 1)
	proxy, api := r.ArgoProxy()
	counts := make(chan int, 2)
	for _, at := range []time.Duration{time.Minute, 2 * time.Minute} {
		time.AfterFunc(at, func() { counts <- len(proxy.Requests()) })
	}
	execute(r, 0, throughAPI(r, api, "--stable-for=125s --expect-revision="+r.Head()))
	first, second := <-counts, <-counts
	fmt.Printf("An idle wait on 10 Deployments sends %d requests in a minute.\n", second-first)
}

// TestArgoAPIScale compares the CPU time of waits on Deployments with no pods.
func TestArgoAPIScale(t *testing.T) {
	var cpu [2]time.Duration
	for i, count := range []int{50, 500} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			r := manyDeployments(t, count, 0)
			var times []time.Duration
			for range 5 {
				_, used := execute(r, 0, throughAPI(r, r.ArgoAPI(gitops.CI), "--expect-revision="+r.Head()))
				times = append(times, used)
			}
			cpu[i] = middle(times)
		})
	}
	fmt.Printf("50 Deployments take %s of CPU, and 500 take %s, which is %.1f times as much.\n", cpu[0], cpu[1], cpu[1].Seconds()/cpu[0].Seconds())
}
