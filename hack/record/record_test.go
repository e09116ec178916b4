//go:build record

package record

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	"github.com/kubewait/kubewait/test/recording"
	"github.com/kubewait/kubewait/test/testcluster"
)

const (
	largestFile = 150_000
	// pause is how long a controller is kept from looking, and how long a recording goes on after its scenario.
	pause = 3 * time.Second
)

// scene is one scenario's repository and recorder.
type scene struct {
	*gitops.Repo
	*recording.Recorder
}

// record runs each scenario, and saves it under its name if it gets to its end.
func record(t *testing.T, scenarios map[string]func(scene)) {
	t.Parallel()
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := gitops.NewRepo(testcluster.NewScene(t))
			recorder, err := recording.Record(repo.Config, recording.Options{
				Namespace: repo.Namespace, Applications: "app=" + repo.Namespace,
				Rewrite: strings.NewReplacer(
					filepath.Join(os.Getenv("TEST_CONTROLLERS"), "home"), "/tmp",
					gitops.GitServer, "git.example.com", "127.0.0.1:9090", "source-controller.example.com",
					gitops.Registry, "registry.example.com", "127.0.0.1:1:", "webhook.example.com:",
				),
			})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(recorder.Stop)
			s := scene{repo, recorder}
			scenario(s)
			time.Sleep(pause)
			s.save(name)
		})
	}
}

func (s scene) save(name string) {
	text, err := s.Finish()
	if err != nil {
		s.T.Fatal(err)
	}
	for _, private := range []string{"127.0.0.1", os.Getenv("TEST_CLUSTER"), s.Dir, s.Config.BearerToken} {
		if bytes.Contains(text, []byte(private)) {
			s.T.Fatalf("the recording has %q, which belongs to this machine", private)
		}
	}
	if len(text) > largestFile {
		s.T.Fatalf("the recording has %d bytes, and may have %d", len(text), largestFile)
	}
	path := filepath.Join(testcluster.Root(), "test", "replay", "testdata", name+".jsonl")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		s.T.Fatal(err)
	}
}

// pushed starts the recording, with what a wait for the change needs: its target, its revision and its version's tag.
// The target's arguments may name another namespace. The controller is then left alone for a while.
func (s scene) pushed(target, revision, tag string) {
	s.Mark("pushed", recording.Values{
		"namespace": s.Namespace, "target": target, "revision": revision, "image": gitops.Image(tag),
	})
	time.Sleep(pause)
}

// deployer is a controller that has deployed version 1 of the folder "app".
type deployer struct {
	scene
	target string
	// look makes the controllers look at the repository.
	look func()
	// settled waits until the controllers have nothing more to write about a good commit.
	settled func(commit string)
}

// deploy pushes the change that the recording is about, and has the controllers look.
func (d deployer) deploy(tag string, files gitops.Files) (commit string) {
	commit = d.Push(files)
	d.pushed(d.target, commit, tag)
	d.look()
	return commit
}

func (d deployer) goodCommit(tag string) {
	commit := d.deploy(tag, gitops.Folder("app", gitops.Web(tag)))
	d.UntilServing(tag)
	d.settled(commit)
}

func (d deployer) arrives() { d.goodCommit("2") }

func (d deployer) crashes() {
	d.deploy("2", gitops.Folder("app", gitops.Crashing("2")))
	d.UntilRestarts("2", 2)
}

func (d deployer) fixesACrash() {
	d.Push(gitops.Folder("app", gitops.Crashing("2")))
	d.look()
	d.UntilRestarts("2", 2)
	d.goodCommit("3")
}

func (d deployer) isUndone() {
	d.deploy("2", gitops.Folder("app", gitops.NeverReady("2")))
	d.UntilPod("2")
	time.Sleep(pause)
	revert := d.Revert()
	d.Mark("reverted", recording.Values{"revision": revert})
	d.look()
	d.settled(revert)
}
