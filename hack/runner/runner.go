// Package runner starts the action as a GitHub runner with a warm tool cache does, so that the benchmarks can time it.
package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kubewait/kubewait/test/testcluster"
)

const (
	// ByTag is the ref that most workflows use.
	ByTag = "v1"
	// ByCommit is a ref that pins the action, which makes the launcher check its cache at each start.
	ByCommit = "0123456789012345678901234567890123456789"
)

// Runner is a runner's work folder.
type Runner struct{ dir string }

// New lays out the action in a folder, under both refs, and builds a release's binary into the tool cache.
func New(dir string) (Runner, error) {
	binary := filepath.Join(dir, "tools/kubewait/OWNER/kubewait/1.0.0/amd64/kubewait")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/kubewait")
	build.Dir, build.Env, build.Stderr = testcluster.Root(), append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return Runner{}, err
	}
	data, err := os.ReadFile(binary)
	checksums := fmt.Sprintf("%x  kubewait_1.0.0_linux_amd64.tar.gz\n", sha256.Sum256(data))
	r := Runner{dir}
	for _, ref := range []string{ByTag, ByCommit} {
		err = errors.Join(err,
			write(r.actionPath(ref)+"/internal/version/VERSION", "1.0.0\n"),
			write(r.actionPath(ref)+"/internal/action/checksums.txt", checksums))
	}
	return r, err
}

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func (r Runner) actionPath(ref string) string { return r.dir + "/_actions/OWNER/kubewait/" + ref }

// Step returns the command line of a step that uses the action. Each input is written as NAME=VALUE, and temporary is
// the folder for the step's own files.
func (r Runner) Step(ref, temporary string, inputs ...string) []string {
	args := []string{
		"env", "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + r.actionPath(ref), "GITHUB_SERVER_URL=http://127.0.0.1:1",
		"GITHUB_OUTPUT=" + temporary + "/outputs", "GITHUB_STEP_SUMMARY=" + temporary + "/summary",
		"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=" + temporary, "RUNNER_TOOL_CACHE=" + r.dir + "/tools",
	}
	for _, input := range inputs {
		name, value, _ := strings.Cut(input, "=")
		args = append(args, "INPUT_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"="+value)
	}
	return append(args, "bash", filepath.Join(testcluster.Root(), "internal/action/launch.sh"))
}
