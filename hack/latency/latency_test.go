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

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/client-go/rest"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/test/gitops"
	tc "github.com/kubewait/kubewait/test/testcluster"
)

const rounds = 11

// command is a line in which COMMIT stands for the commit. An early one starts before the controller has looked, and
// any other when the new pod exists, since it would pass on the previous commit.
type command struct {
	name, line string
	early      bool
}

var rolloutStatus = command{name: "`kubectl rollout status`", line: "kubectl rollout status deploy/web"}

func kubewait(target string) command {
	return command{"kubewait", filepath.Join(tc.Root(), "bin", "kubewait") + " --strict --expect-revision=COMMIT " + target, true}
}

func TestLatency(t *testing.T) {
	fmt.Println("| controller | command | median | range |\n|---|---|--:|--:|")
	flux := func(spec tc.Fields) *gitops.Repo {
		r := newRepo(t)
		r.StartFlux(r.Kustomization("app", spec))
		return r
	}
	r := flux(nil)
	measure(r, "Flux", r.Fetch, kubewait("kustomization/app"), rolloutStatus)

	r = flux(tc.Fields{"wait": true})
	measure(r, "Flux with `wait: true`", r.Fetch, kubewait("kustomization/app"),
		command{"`kubectl wait` for its revision", "kubectl wait kustomization/app --for=jsonpath={.status.lastAppliedRevision}=main@sha1:COMMIT", true})

	// This command has the Kustomization reconciled twice: for the new artifact, and for its own request.
	r = flux(tc.Fields{"wait": true})
	measure(r, "the same, started by `flux reconcile`", func() {}, kubewait("kustomization/app"),
		command{"`flux reconcile --with-source`", "flux reconcile kustomization app --with-source", true})

	r = newRepo(t)
	r.StartArgo(r.Application("app"))
	measure(r, "Argo CD", func() { r.Refresh(r.App("app")) }, kubewait(r.App("app")),
		command{name: "`kubectl wait` for Healthy", line: "kubectl wait --for=jsonpath={.status.health.status}=Healthy " + r.App("app")}, rolloutStatus)
}

func newRepo(t *testing.T) *gitops.Repo {
	r := gitops.NewRepo(tc.NewScene(t))
	r.Push(gitops.Folder("app", gitops.Web("0")))
	return r
}

// measure deploys one commit in each round, with all the commands waiting for it at once.
func measure(r *gitops.Repo, controller string, look func(), commands ...command) {
	r.UntilServing("0")
	delays := make([][]time.Duration, len(commands))
	for round := range rounds {
		tag := fmt.Sprint(round + 1)
		commit := r.Push(gitops.Folder("app", gitops.Gated(tag)))
		times, exits := whenMadeAndReady(r, tag), make([]<-chan time.Time, len(commands))
		startAll := func(early bool) {
			for i, c := range commands {
				if c.early == early {
					exits[i] = whenDone(r, strings.ReplaceAll(c.line, "COMMIT", commit))
				}
			}
		}
		startAll(true)
		look()
		r.UntilPod(tag)
		time.Sleep(2 * time.Second) // the controller reports that the rollout has begun
		startAll(false)
		time.Sleep(time.Duration(round) * 5 * time.Second / rounds) // Flux checks health every five seconds
		r.Ungate(tag)
		<-times
		readyAt := <-times
		for i, exit := range exits {
			delays[i] = append(delays[i], (<-exit).Sub(readyAt))
		}
	}
	for i, c := range commands {
		slices.Sort(delays[i])
		if delays[i][0] < 0 {
			r.T.Errorf("%s has passed before the pod was ready", c.name)
		}
		fmt.Printf("| %s | %s | %d ms | %d to %d ms |\n", controller, c.name, delays[i][rounds/2].Milliseconds(),
			delays[i][0].Milliseconds(), delays[i][rounds-1].Milliseconds())
		controller = ""
	}
}

// whenDone starts a command, which must succeed, and gives the time of its exit.
func whenDone(r *gitops.Repo, line string) <-chan time.Time {
	words := strings.Fields(line + " --timeout=2m")
	if !slices.Contains(words, "-n") {
		words = append(words, "-n", r.Namespace)
	}
	cmd, exit := exec.Command(words[0], words[1:]...), make(chan time.Time, 1)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir, "KUBECONFIG=" + r.Kubeconfig}
	go func() {
		if out, err := cmd.CombinedOutput(); err != nil {
			r.T.Errorf("%s: %v: %s", line, err, out)
		}
		exit <- time.Now()
	}()
	return exit
}

// whenMadeAndReady gives the time at which a watch first shows a pod of a version, and then that at which it is Ready.
func whenMadeAndReady(r *gitops.Repo, tag string) <-chan time.Time {
	client, err := rest.HTTPClientFor(r.Config)
	if err != nil {
		r.T.Fatal(err)
	}
	times := make(chan time.Time, 2)
	go func() {
		defer close(times)
		watch, err := client.Get(r.Config.Host + "/api/v1/namespaces/" + r.Namespace + "/pods?watch=true&timeoutSeconds=120")
		if err != nil {
			r.T.Error(err)
			return
		}
		defer func() { _ = watch.Body.Close() }()
		isMade := false
		for events := jsontext.NewDecoder(watch.Body); ; {
			var event struct {
				Pod object.Pod `json:"object"`
			}
			if err := json.UnmarshalDecode(events, &event); err != nil {
				r.T.Errorf("no pod of %s got ready: %v", gitops.Image(tag), err)
				return
			}
			if !slices.Contains(event.Pod.Spec.Images(), gitops.Image(tag)) {
				continue
			}
			if !isMade {
				isMade = true
				times <- time.Now()
			}
			if event.Pod.Ready() {
				times <- time.Now()
				return
			}
		}
	}()
	return times
}
