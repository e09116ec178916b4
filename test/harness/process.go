package harness

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kubewait/kubewait/internal/cli"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/test/testcluster"
)

// Process is one run of kubewait. Tests order things by what it has printed, and never by how long it took.
type Process struct {
	scene          *testcluster.Scene
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
	statusFile     string
	// Status is a part of the status file. Ends fills it.
	Status struct {
		Result, Reason string
		Elapsed        float64 `json:"elapsedSeconds"`
		Unchecked      []status.Unchecked
		Objects        []struct {
			Value, State, Context string
			Pods                  []status.Pod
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

// Log is what kubewait has written to standard error so far.
func (p *Process) Log() string { return p.stderr.String() }

// Signal sends kubewait a signal.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Running reports whether kubewait has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// Reports waits until the log has the text, and requires that the wait is still going on.
func (p *Process) Reports(text string) *Process {
	p.scene.T.Helper()
	p.scene.Eventually("the log has "+text, func() bool { return strings.Contains(p.stderr.String(), text) || !p.Running() })
	return p.Outlasts(0)
}

// Outlasts gives a wrong verdict time to come, and requires that none does.
func (p *Process) Outlasts(d time.Duration) *Process {
	p.scene.T.Helper()
	if time.Sleep(d); !p.Running() {
		p.scene.T.Fatal("kubewait ended before the cluster got there")
	}
	return p
}

var schema = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile(filepath.Join(testcluster.Root(), "docs", "status.schema.json"))
})

// Ends requires the outcome in the exit code and in a valid status, and each pattern in the output.
func (p *Process) Ends(outcome result.Outcome, patterns ...string) *Process {
	p.scene.T.Helper()
	return p.ends(cli.ExitCode(outcome), outcome, patterns)
}

// EndsReport is Ends under report-only, where the exit code is 0.
func (p *Process) EndsReport(outcome result.Outcome, patterns ...string) *Process {
	p.scene.T.Helper()
	return p.ends(0, outcome, patterns)
}

func (p *Process) ends(want int, outcome result.Outcome, patterns []string) *Process {
	p.scene.T.Helper()
	p.scene.Eventually("kubewait ended", func() bool { return !p.Running() })
	if code := p.cmd.ProcessState.ExitCode(); code != want {
		p.scene.T.Fatalf("exit code %d, want %d and %s", code, want, outcome)
	}
	text := p.scene.Read(p.statusFile)
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = schema().Validate(doc)
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &p.Status)
	}
	if err != nil || p.Status.Result != string(outcome) {
		p.scene.T.Fatalf("the status is not a valid one for %s: %v\n%s", outcome, err, text)
	}
	p.Lacks("DATA RACE")
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(p.stderr.String() + p.stdout.String()) {
			p.scene.T.Errorf("the output lacks /%s/", pattern)
		}
	}
	return p
}

// Because requires the status's reason.
func (p *Process) Because(reason string) *Process {
	p.scene.T.Helper()
	if p.Status.Reason != reason {
		p.scene.T.Errorf("reason %q, want %q", p.Status.Reason, reason)
	}
	return p
}

// Objects requires the state of each target, with " in CONTEXT" after it for one of another context.
func (p *Process) Objects(want ...string) *Process {
	p.scene.T.Helper()
	var got []string
	for _, o := range p.Status.Objects {
		got = append(got, strings.TrimSuffix(o.State+" in "+o.Context, " in "))
	}
	if !slices.Equal(got, want) {
		p.scene.T.Errorf("the objects are %q, want %q", got, want)
	}
	return p
}

// Prints requires the whole of standard output.
func (p *Process) Prints(want string) *Process {
	p.scene.T.Helper()
	if got := p.stdout.String(); got != want {
		p.scene.T.Errorf("standard output is %q, want %q", got, want)
	}
	return p
}

// Lacks requires that none of the texts is in the output or in the status file.
func (p *Process) Lacks(texts ...string) *Process {
	p.scene.T.Helper()
	for _, text := range texts {
		if strings.Contains(p.stderr.String()+p.stdout.String()+p.scene.Read(p.statusFile), text) {
			p.scene.T.Errorf("the output has %q", text)
		}
	}
	return p
}
