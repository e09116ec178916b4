package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kubewait/kubewait/test/testcluster"
)

const (
	byTag = "v1"
	// byCommit is a ref that pins the action, which makes the launcher check its cache at each start.
	byCommit = "0123456789012345678901234567890123456789"
)

func (b *bench) runIn(folder string, args ...string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = folder, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	must(0, cmd.Run())
}

// installAction lays out the action as a runner does, under both refs, with a release's binary in the tool cache.
func (b *bench) installAction() {
	const archive = "kubewait_1.0.0_linux_amd64.tar.gz"
	cache := filepath.Join(b.dir, "tools/kubewait/OWNER/kubewait/1.0.0/amd64")
	b.runIn(testcluster.Root(), "go", "build", "-ldflags=-s -w", "-o", cache+"/kubewait", "./cmd/kubewait")
	checksums := fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(cache+"/kubewait"))), archive)
	for _, ref := range []string{byTag, byCommit} {
		root := "_actions/OWNER/kubewait/" + ref + "/internal/"
		b.file(root+"version/VERSION", []byte("1.0.0\n"))
		b.file(root+"action/checksums.txt", []byte(checksums))
	}
}

// action is the action's launcher with some inputs, each written as NAME=VALUE.
func (b *bench) action(ref string, inputs ...string) command {
	return command{"the action", func(server, ca string) []string {
		temporary := must(os.MkdirTemp(b.dir, "runner"))
		args := []string{
			"env", "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + b.dir + "/_actions/OWNER/kubewait/" + ref,
			"GITHUB_OUTPUT=" + temporary + "/outputs", "GITHUB_STEP_SUMMARY=" + temporary + "/summary", "GITHUB_SERVER_URL=http://127.0.0.1:1",
			"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=" + temporary, "RUNNER_TOOL_CACHE=" + b.dir + "/tools",
			"INPUT_KUBECONFIG=" + b.Kubeconfig, "INPUT_SERVER=" + server, "INPUT_CERTIFICATE_AUTHORITY=" + ca,
		}
		for _, input := range inputs {
			name, value, _ := strings.Cut(input, "=")
			args = append(args, "INPUT_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"="+value)
		}
		return append(args, "bash", filepath.Join(testcluster.Root(), "internal/action/launch.sh"))
	}}
}

// bothWays times a wait through the command and through the action. No value may have a space.
func (b *bench) bothWays(work string, rounds int, inputs ...string) {
	b.compare(work, rounds, b.kubewait("--"+strings.Join(inputs, " --")), b.action(byTag, inputs...))
}

func (b *bench) launcher() {
	inputs := []string{"targets=deploy/d0", "namespace=one"}
	pinned := b.action(byCommit, inputs...)
	pinned.name = "the action, pinned by commit"
	all := b.compare("1 ready Deployment", 15, b.kubewait("deploy/d0 -n one"), b.action(byTag, inputs...), pinned)
	b.bar("the launcher: milliseconds that it adds", float64((all[1].time - all[0].time).Milliseconds()), 150)
	b.bar("the same, pinned by commit", float64((all[2].time - all[0].time).Milliseconds()), 150)
}
