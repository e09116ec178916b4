//go:build clients || gitops

package clients

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/test/testcluster"
)

var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "kubewait-clients"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(bin) }()
	build := exec.Command("go", "build", "-o", bin, "../../cmd/kubewait")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// shell is a scene whose kubeconfig has its namespace, with kubewait on the PATH.
type shell struct {
	*testcluster.Scene
	env []string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	s := &shell{Scene: testcluster.NewScene(t)}
	text, err := os.ReadFile(s.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	s.env = []string{"KUBECONFIG=" + s.Write("kubeconfig", string(text)), "PATH=" + bin + ":" + os.Getenv("PATH"), "ROOT=" + testcluster.Root(), "NS=" + s.Namespace}
	s.run(0, `chmod 600 "$KUBECONFIG"; kubectl config set-context --current --namespace "$NS"`)
	return s
}

// scriptTimeout is well within the timeout of `go test`, which some recipes' own timeouts are not. A script that hangs
// gets SIGTERM, so its test fails with kubewait's report of what it was waiting for.
const scriptTimeout = "10m"

// run requires a script's exit code, and each pattern in its output.
func (s *shell) run(code int, script string, patterns ...string) string {
	s.T.Helper()
	cmd := exec.Command("timeout", "--kill-after=20s", scriptTimeout, "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = s.Dir, append(os.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != code {
		s.T.Fatalf("%s\nwant exit code %d, got %v:\n%s", script, code, err, out)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).Match(out) {
			s.T.Errorf("%s\nthe output lacks /%s/:\n%s", script, pattern, out)
		}
	}
	return string(out)
}

// copySource copies what a checkout has, as far as it is needed to build.
func (s *shell) copySource(to string) {
	s.run(0, `mkdir -p `+to+`; cd "$ROOT"; cp -r action.yml go.mod go.sum cmd internal templates "$OLDPWD/`+to+`"`)
}

// act runs steps as a workflow of the folder repo, in which the action is ./.
func (s *shell) act(code int, steps string, patterns ...string) {
	s.T.Helper()
	steps = strings.ReplaceAll(strings.ReplaceAll(steps, "OWNER/kubewait@v1", "./"), "\n", "\n  ")
	s.Write("repo/.github/workflows/deploy.yml", "on: push\njobs:\n deploy:\n  runs-on: ubuntu-latest\n  steps:\n  - uses: actions/checkout@v5\n  "+steps)
	s.run(code, `cd repo; ACT_DISABLE_VERSION_CHECK=1 act push -P ubuntu-latest=-self-hosted --action-offline-mode --no-cache-server \
		--action-cache-path "$PWD/../act" --artifact-server-addr 127.0.0.1 --cache-server-addr 127.0.0.1 --container-daemon-socket - \
		--env KUBECONFIG="$KUBECONFIG"`, patterns...)
}

// gitlab runs a pipeline in the folder repo.
func (s *shell) gitlab(pipeline string, patterns ...string) {
	s.T.Helper()
	s.Write("repo/.gitlab-ci.yml", strings.ReplaceAll(pipeline, "namespace: shop", "namespace: "+s.Namespace))
	s.run(0, `cd repo; git add -A
		gitlab-ci-local --shell-isolation --force-shell-executor --no-color --home "$PWD/../home" --variable KUBECONFIG="$KUBECONFIG"
		find .gitlab-ci-local -name junit.xml -exec grep -c '<testcase' {} ';'`, patterns...)
}

// checkout makes the folder repo a git repository of the source, and returns its commit.
func (s *shell) checkout() string {
	s.copySource("repo")
	return strings.TrimSpace(s.run(0, `cd repo; git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm test; git rev-parse HEAD`))
}

// recipe returns the first block of code under a heading of docs/recipes.md.
func (s *shell) recipe(heading string) string { return s.example("docs/recipes.md", "## "+heading) }

// example returns the first block of code after a line of a page.
func (s *shell) example(path, heading string) string {
	page, _ := os.ReadFile(filepath.Join(testcluster.Root(), path))
	_, section, _ := strings.Cut(string(page), heading+"\n")
	block := regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindStringSubmatch(section)
	if block == nil {
		s.T.Fatalf("there is no recipe %q", heading)
	}
	own := strings.NewReplacer("-n shop", "-n "+s.Namespace, "-n flux-system", "-n "+s.Namespace, "namespace: flux-system", "namespace: "+s.Namespace)
	return own.Replace(block[1])
}
