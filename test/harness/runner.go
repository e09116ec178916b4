// Package harness builds kubewait, and runs it in a test's namespace of the throwaway cluster.
package harness

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/testcluster"
)

// Quick holds the flags that make crash states end a wait in seconds.
const Quick = " --max-restarts=1 --error-grace=4s"

var binary string

// Main builds kubewait and runs the tests. The binary has the race detector if the tests do.
func Main(m *testing.M) {
	folder, err := os.MkdirTemp("", "kubewait-binary")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "kubewait")
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	build := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", binary, "./cmd/kubewait")
	build.Dir = testcluster.Root()
	if out, err := build.CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// Runner runs kubewait in a scene. Its fields apply to the next run.
type Runner struct {
	*testcluster.Scene
	// Access is the kubeconfig that kubewait is given.
	Access string
	Env    []string
	Stdin  io.Reader
}

// New returns a Runner that gives kubewait the cluster's own kubeconfig.
func New(s *testcluster.Scene) *Runner { return &Runner{Scene: s, Access: s.Kubeconfig} }

// Start runs a line of arguments, split at spaces, and then more as they are.
func (r *Runner) Start(line string, more ...string) *Process {
	r.T.Helper()
	p, environ := newProcess(r.T)
	cmd := exec.Command(binary, append(strings.Fields(line), more...)...)
	cmd.Dir, cmd.WaitDelay = r.Dir, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Stdin, &p.stdout, &p.stderr
	cmd.Env = slices.Concat(environ, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir, "KUBECONFIG=" + r.Access, "GORACE=atexit_sleep_ms=0",
		"KUBEWAIT_NAMESPACE=" + r.Namespace,
	}, r.Env)
	if err := cmd.Start(); err != nil {
		r.T.Fatal(err)
	}
	p.signal = func(signal os.Signal) { _ = cmd.Process.Signal(signal) }
	p.await(cmd.Args[1:], func() int {
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode()
	})
	return p
}
