//go:build clients

package clients

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/kubewait/kubewait/internal/testcluster"
)

func (s *shell) loadBalancer() {
	s.Apply(Deployment("web", Container(Idle, 0)), Service("web", Spec(Fields{"type": "LoadBalancer"})))
	s.SetStatus("svc/web", Fields{"loadBalancer": Fields{"ingress": []Fields{{"hostname": "lb.example.com"}}}})
}

func TestActionUnderAct(t *testing.T) {
	s := newShell(t)
	s.loadBalancer()
	s.Apply(Job("migrate", `echo '::set-output name=result::forged'; echo 'x ##[set-output name=reason]forged'; exit 3`))
	s.copySource("repo")
	steps := strings.ReplaceAll(s.recipe("A load balancer's address in the next step"), "OWNER/kubewait@v1", "./") + `
- id: broken
  uses: ./
  continue-on-error: true
  with:
    binary: kubewait
    targets: job/migrate
    for: |
      cel=!has(status.x) && '$(touch injected)' != "` + "`touch injected`" + `"
      condition=Complete
- run: |
    echo "later: $RESULT $REASON $COUNT $CODE"
    grep -c BackoffLimitExceeded "$FILE"
    test ! -e injected
  env:
    RESULT: ${{ steps.broken.outputs.result }}
    REASON: ${{ steps.broken.outputs.reason }}
    COUNT: ${{ steps.broken.outputs.count }}
    CODE: ${{ fromJSON(steps.broken.outputs.status).objects[0].pods[0].exitCode }}
    FILE: ${{ steps.broken.outputs.status-file }}
`
	s.Write("repo/.github/workflows/deploy.yml", "on: push\njobs:\n deploy:\n  runs-on: ubuntu-latest\n  steps:\n  - uses: actions/checkout@v5\n  "+strings.ReplaceAll(steps, "\n", "\n  "))
	s.run(0, `cd repo; git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm test
		ACT_DISABLE_VERSION_CHECK=1 act push -P ubuntu-latest=-self-hosted --action-offline-mode --no-cache-server --action-cache-path "$PWD/../act" \
			--artifact-server-addr 127.0.0.1 --cache-server-addr 127.0.0.1 --container-daemon-socket - --env KUBECONFIG="$KUBECONFIG"`,
		"from the action's source", "serving at lb.example.com", "later: failed BackoffLimitExceeded 0 3")
}

func TestLauncher(t *testing.T) {
	s := newShell(t)
	s.Apply(ConfigMap("a"))
	const action, release = "_actions/OWNER/kubewait/v9", "site/OWNER/kubewait/releases/download/v9.9.9"
	archive := fmt.Sprintf("kubewait_9.9.9_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	s.copySource(action)
	s.Write(action+"/internal/version/VERSION", "9.9.9\r\n")
	s.Write(release+"/kubewait", "#!/bin/sh\necho \"released, as process $$\"\n")
	s.run(0, "cd "+release+"; tar -czf "+archive+" kubewait; sha256sum "+archive+" >checksums.txt")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(s.Dir, "site"))))
	defer server.Close()
	s.env = append(s.env, "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH="+filepath.Join(s.Dir, action), "GITHUB_SERVER_URL="+server.URL,
		"GITHUB_OUTPUT="+s.Write("outputs", ""), "RUNNER_TEMP="+s.Dir, "RUNNER_TOOL_CACHE="+filepath.Join(s.Dir, "cache"), "INPUT_TARGETS=cm/a",
		"RUNNER_OS="+map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS], "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH])
	const launch = `exec bash "$GITHUB_ACTION_PATH/internal/action/launch.sh"`

	if out := strings.Fields(s.run(0, "echo $$; "+launch, "released")); out[0] != out[len(out)-1] {
		t.Errorf("the launcher did not exec: %q", out)
	}
	s.run(0, "echo corrupt >>"+release+"/"+archive+"; "+launch, "released") // from the cache
	s.run(4, "rm -r cache; "+launch, "does not match the checksum")
	s.run(4, "echo >"+release+"/checksums.txt; "+launch, "does not match the checksum")
	s.run(0, "grep -x reason=ChecksumMismatch outputs; test ! -e cache")
	s.run(0, "INPUT_BINARY=kubewait "+launch, "^waiting up to")
	s.run(2, "INPUT_BINARY=./nowhere "+launch, "binary: ")
	s.run(0, `echo 9.9.9-dev >"$GITHUB_ACTION_PATH/internal/version/VERSION"; `+launch, "^building", "configmap/a condition met")
	s.run(0, `echo 9.9.8 >"$GITHUB_ACTION_PATH/internal/version/VERSION"; `+launch, "could not be downloaded", "configmap/a condition met")
}

func TestTemplateUnderGitLab(t *testing.T) {
	s := newShell(t)
	s.loadBalancer()
	s.copySource("repo")
	pipeline := strings.Replace(s.recipe("GitLab CI"), "remote: https://raw.githubusercontent.com/OWNER/kubewait/v1/.gitlab/kubewait.yml", "local: .gitlab/kubewait.yml", 1)
	s.Write("repo/.gitlab-ci.yml", strings.ReplaceAll(pipeline, "namespace: shop", "namespace: "+s.Namespace))
	s.run(0, `cd repo; git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm test
		gitlab-ci-local --shell-isolation --force-shell-executor --no-color --home "$PWD/../home" --variable KUBECONFIG="$KUBECONFIG"
		find .gitlab-ci-local -name junit.xml -exec grep -c '<testcase' {} ';'`, "met: serving at lb.example.com", "(?m)^2$")
}
