package e2e

import (
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func (s *scene) onGitHub(inputs ...string) {
	s.Env = append([]string{"GITHUB_ACTIONS=true", "GITHUB_OUTPUT=" + s.Write("outputs", ""), "GITHUB_STEP_SUMMARY=" + s.Write("summary", "")}, inputs...)
}

func (s *scene) fileHas(name string, texts ...string) {
	s.T.Helper()
	for _, text := range texts {
		if got := s.Read(name); !strings.Contains(got, text) {
			s.T.Errorf("%s lacks %q:\n%s", name, text, got)
		}
	}
}

func TestGitHubStep(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a", Fields{"data": Fields{"x": "two\nresult=forged"}}))
	s.onGitHub("INPUT_TARGETS=cm/a\r\n", "INPUT_FOR=jsonpath={.data.x}", "INPUT_SELECTOR=")
	s.Start("").Ends(result.Met, "::notice title=kubewait::").Lacks("::notice title=configmap")
	s.fileHas("outputs", "result=met\n", "count=1\n", `matched=[{"apiVersion":"v1","kind":"ConfigMap"`, "value<<kubewait_")
	s.fileHas("summary", "✅ kubewait: met", "configmap/a")
	s.Start("-o jsonpath={.data.x}").Ends(result.Met, "::stop-commands::").Prints("two\nresult=forged")
}

func TestPodLogsStayText(t *testing.T) {
	s := parallel(t)
	s.Apply(Job("evil", `echo ::add-mask::A; echo 'a ##[error]B'; printf 'b\r::error::C\n\033[2J</pre><img src=x>\n'; exit 1`))
	s.onGitHub()
	p := s.Start("job/evil").Ends(result.Failed, "::error title=job/evil%3A BackoffLimitExceeded::", "│ ::add-mask::A").Lacks("::group::", "\x1b", "\r")
	for _, command := range regexp.MustCompile(`(?m)^\s*::[\w-]+|##\[`).FindAllString(p.Log(), -1) {
		if command != "::error" && command != "::group" && command != "::endgroup" {
			t.Errorf("the runner would obey %q", command)
		}
	}
	if strings.Contains(s.Read("summary"), "<img") {
		t.Error("the summary has the pod's HTML")
	}

	s.Env = []string{"GITLAB_CI=true"}
	s.Start("job/evil cm/none --junit-file=out/junit.xml --dotenv-file=out/wait.env").Ends(result.Failed, `section_start:\d+:\w+\[collapsed=false\]`, "section_end:")
	s.fileHas("out/wait.env", "WAIT_RESULT=failed\nWAIT_REASON=BackoffLimitExceeded\nWAIT_COUNT=0\nWAIT_EXIT_CODE=1\nWAIT_VALUE=\n")
	s.fileHas("out/junit.xml", `tests="2" failures="1"`, "&lt;img src=x&gt;")
}

func TestSecretsStaySecret(t *testing.T) {
	s := parallel(t)
	const password = "hunter2hunter2"
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	s.Kubectl("apply -f " + s.Write("secret.json", Object("v1", "Secret", "db", Fields{"stringData": Fields{"password": password}}).String()))
	s.onGitHub("INPUT_JUNIT_FILE=junit.xml", "INPUT_DOTENV_FILE=wait.env")
	for condition, outcome := range map[string]result.Outcome{
		"jsonpath={.data.password}": result.Met, "jsonpath={.data.password}=" + encoded: result.Met, "jsonpath={.data.password}!=" + encoded: result.Timeout,
		"jsonpath={.metadata.annotations}=x": result.Timeout, "jsonpath={.data.password[?(@.x)]}": result.Timeout,
		"cel=object.data.password != '" + encoded + "'": result.Timeout, "cel=object.data[object.data.password] == 1": result.Timeout,
	} {
		s.Start("secret/db --timeout=0", "--for="+condition).Ends(outcome).Lacks(password, encoded)
		for _, name := range []string{"outputs", "summary", "junit.xml", "wait.env"} {
			if text := s.Read(name); strings.Contains(text, password) || strings.Contains(text, encoded) {
				t.Errorf("with %s, %s has the secret", condition, name)
			}
		}
	}
	s.Start("secret/db -o jsonpath={.data.password}").Ends(result.Met).Prints(encoded)
}

func TestCancelledStepHasOutputs(t *testing.T) {
	s := parallel(t)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		s.onGitHub()
		p := s.Start("deploy/web").Reports("does not exist")
		p.Signal(signal)
		p.Ends(result.Cancelled)
		s.fileHas("outputs", "result=cancelled\n", `"name":"web"`)
	}
}

func TestCredentialPluginThatHangsIsEnded(t *testing.T) {
	s := parallel(t)
	// The test's end of this pipe is at its end only when the plugin and its child have both gone.
	pipe := filepath.Join(s.Dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	s.Access = s.KubeconfigWith(func(_ *api.Cluster, user *api.AuthInfo) {
		*user = api.AuthInfo{Exec: &api.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: api.NeverExecInteractiveMode,
			Command: "sh", Args: []string{"-c", `exec 3>"$0"; sleep 600 & echo signing in >&2; wait`, pipe},
		}}
	})
	p := s.Start("cm/a")
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Close() }()
	p.Reports("signing in").Signal(syscall.SIGHUP)
	p.Ends(result.Cancelled)
	_ = held.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("the plugin is still running: %v", err)
	}
}

func TestReportThatCannotBeWritten(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a"))
	s.onGitHub()
	path := filepath.Join(s.Write("file", ""), "junit.xml")
	s.Start("cm/a --dotenv-file=wait.env --junit-file="+path).Ends(result.Error, regexp.QuoteMeta(path)).Because("ReportNotWritten")
	s.fileHas("wait.env", "WAIT_RESULT=error")
	s.fileHas("outputs", "result=error")
	s.Start("cm/none --timeout=0 --junit-file="+path).Ends(result.Timeout, regexp.QuoteMeta(path))
}
