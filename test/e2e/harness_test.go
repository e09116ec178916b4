package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kubewait/kubewait/internal/cli"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	. "github.com/kubewait/kubewait/test/testcluster"
)

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "kubewait-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "kubewait")
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", binary, "../../cmd/kubewait").CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// quick makes crash states end a wait in seconds.
const quick = " --max-restarts=1 --error-grace=4s"

// scene runs kubewait in a test's namespace.
type scene struct {
	*Scene
	// kubeconfig, env and stdin are for the next run.
	kubeconfig string
	env        []string
	stdin      io.Reader
}

func parallel(t *testing.T) *scene {
	t.Parallel()
	return alone(t)
}

func alone(t *testing.T) *scene {
	s := NewScene(t)
	return &scene{Scene: s, kubeconfig: s.Kubeconfig}
}

// process is one run of kubewait. Tests order things by what it has printed, and never by how long it took.
type process struct {
	*scene
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
	statusFile     string
	status         struct {
		Result, Reason string
		Elapsed        float64 `json:"elapsedSeconds"`
		Objects        []struct {
			Value string
			Pods  []status.Pod
		}
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// start runs a line of arguments, split at spaces, and then more as they are.
func (s *scene) start(line string, more ...string) *process {
	s.T.Helper()
	p := &process{scene: s, ended: make(chan struct{}), statusFile: "status-" + rand.Text()[:6] + ".json"}
	p.cmd = exec.Command(binary, append(strings.Fields(line), more...)...)
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = s.Dir, s.stdin, &p.stdout, &p.stderr, time.Second
	p.cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.Dir, "KUBECONFIG=" + s.kubeconfig, "GORACE=atexit_sleep_ms=0",
		"KUBEWAIT_NAMESPACE=" + s.Namespace, "KUBEWAIT_TIMEOUT=3m", "KUBEWAIT_STATUS_FILE=" + p.statusFile,
	}, s.env...)
	if err := p.cmd.Start(); err != nil {
		s.T.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.ended)
	}()
	s.T.Cleanup(func() {
		_ = p.cmd.Process.Kill()
		if <-p.ended; s.T.Failed() {
			s.T.Logf("kubewait %s\n%s%s", line, &p.stderr, &p.stdout)
		}
	})
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// reports waits until the log has the text, and requires that the wait is still going on.
func (p *process) reports(text string) *process {
	p.T.Helper()
	p.Eventually("the log has "+text, func() bool { return strings.Contains(p.stderr.String(), text) || !p.running() })
	return p.outlasts(0)
}

// outlasts gives a wrong verdict time to come, and requires that none does.
func (p *process) outlasts(d time.Duration) *process {
	p.T.Helper()
	if time.Sleep(d); !p.running() {
		p.T.Fatal("kubewait ended before the cluster got there")
	}
	return p
}

var schema = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile("../../docs/status.schema.json")
})

// ends requires the outcome in the exit code and in a valid status, and each pattern in the output.
func (p *process) ends(outcome result.Outcome, patterns ...string) *process {
	p.T.Helper()
	p.Eventually("kubewait ended", func() bool { return !p.running() })
	if code := p.cmd.ProcessState.ExitCode(); code != cli.ExitCode(outcome) {
		p.T.Fatalf("exit code %d, want that of %s", code, outcome)
	}
	text := p.Read(p.statusFile)
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = schema().Validate(doc)
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &p.status)
	}
	if err != nil || p.status.Result != string(outcome) {
		p.T.Fatalf("the status is not a valid one for %s: %v\n%s", outcome, err, text)
	}
	p.lacks("DATA RACE")
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(p.stderr.String() + p.stdout.String()) {
			p.T.Errorf("the output lacks /%s/", pattern)
		}
	}
	return p
}

func (p *process) because(reason string) *process {
	p.T.Helper()
	if p.status.Reason != reason {
		p.T.Errorf("reason %q, want %q", p.status.Reason, reason)
	}
	return p
}

func (p *process) prints(want string) *process {
	p.T.Helper()
	if got := p.stdout.String(); got != want {
		p.T.Errorf("standard output is %q, want %q", got, want)
	}
	return p
}

func (p *process) lacks(texts ...string) *process {
	p.T.Helper()
	for _, text := range texts {
		if strings.Contains(p.stderr.String()+p.stdout.String()+p.Read(p.statusFile), text) {
			p.T.Errorf("the output has %q", text)
		}
	}
	return p
}

// held makes a Deployment that stays pending until the returned function is called.
func (s *scene) held() (release func()) {
	s.T.Helper()
	s.Apply(Deployment("web", Container(Idle, 0), PodSpec(Fields{"schedulingGates": []Fields{{"name": "example.com/hold"}}})))
	s.Until("pods", "{.items[*].kind}", "Pod")
	return func() {
		s.Patch(strings.TrimSpace(s.Kubectl("get pods -o name")), Spec(Fields{"schedulingGates": nil}))
		s.Until("deploy/web", "{.status.availableReplicas}", "1")
	}
}

func (s *scene) requires(what, path, want string) {
	s.T.Helper()
	if got := s.Kubectl("get "+what, "-o", "jsonpath="+path); got != want {
		s.T.Errorf("%s %s is %q, want %q", what, path, got, want)
	}
}
