package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kubewait/kubewait/internal/cli"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/test/testcluster"
)

// Process is one run of kubewait. Tests order things by what it has printed, and never by how long it took.
type Process struct {
	t              *testing.T
	stdout, stderr lockedBuffer
	signal         func(os.Signal)
	statusFile     string
	// ended is closed once exitCode and took have been set.
	ended    chan struct{}
	exitCode int
	took     time.Duration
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

// newProcess also returns the variables that every run is given.
func newProcess(t *testing.T) (_ *Process, environ []string) {
	p := &Process{t: t, ended: make(chan struct{}), statusFile: filepath.Join(t.TempDir(), "status.json")}
	return p, []string{"KUBEWAIT_TIMEOUT=3m", "KUBEWAIT_STATUS_FILE=" + p.statusFile}
}

// await takes the exit code in the background. It ends the run with the test, and shows the output if the test fails.
func (p *Process) await(args []string, exitCode func() int) {
	go func() {
		began := time.Now()
		p.exitCode = exitCode()
		p.took = time.Since(began)
		close(p.ended)
	}()
	p.t.Cleanup(func() {
		p.signal(os.Kill)
		<-p.ended
		if p.t.Failed() {
			p.t.Logf("kubewait %s\n%s%s", strings.Join(args, " "), &p.stderr, &p.stdout)
		}
	})
}

// Call runs kubewait within the test's own process, so that it can be on the virtual clock of testing/synctest.
func Call(t *testing.T, given cli.Process) *Process {
	p, environ := newProcess(t)
	ctx, cancel := context.WithCancel(context.Background())
	p.signal = func(os.Signal) { cancel() }
	given.Environ, given.Stdout, given.Stderr = append(environ, given.Environ...), &p.stdout, &p.stderr
	p.await(given.Args, func() int { return cli.Run(ctx, given) })
	return p
}

func (p *Process) statusText() string {
	p.t.Helper()
	data, err := os.ReadFile(p.statusFile)
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

// Took is how long a run that has ended took. Only a test on the virtual clock may assert it.
func (p *Process) Took() time.Duration { return p.took }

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
func (p *Process) Signal(signal os.Signal) { p.signal(signal) }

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
	p.t.Helper()
	testcluster.Eventually(p.t, "the log has "+text, func() bool { return strings.Contains(p.stderr.String(), text) || !p.Running() })
	return p.Outlasts(0)
}

// Outlasts gives a wrong verdict time to come, and requires that none does.
func (p *Process) Outlasts(d time.Duration) *Process {
	p.t.Helper()
	if time.Sleep(d); !p.Running() {
		p.t.Fatal("kubewait ended before the cluster got there")
	}
	return p
}

var schema = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile(filepath.Join(testcluster.Root(), "docs", "status.schema.json"))
})

// Ends requires the outcome in the exit code and in a valid status, and each pattern in the output.
func (p *Process) Ends(outcome result.Outcome, patterns ...string) *Process {
	p.t.Helper()
	return p.ends(cli.ExitCode(outcome), outcome, patterns)
}

// EndsReport is Ends under report-only, where the exit code is 0.
func (p *Process) EndsReport(outcome result.Outcome, patterns ...string) *Process {
	p.t.Helper()
	return p.ends(0, outcome, patterns)
}

func (p *Process) ends(want int, outcome result.Outcome, patterns []string) *Process {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(4 * time.Minute):
		p.t.Fatal("kubewait has outlived its timeout")
	}
	if code := p.exitCode; code != want {
		p.t.Fatalf("exit code %d, want %d and %s", code, want, outcome)
	}
	text := p.statusText()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = schema().Validate(doc)
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &p.Status)
	}
	if err != nil || p.Status.Result != string(outcome) {
		p.t.Fatalf("the status is not a valid one for %s: %v\n%s", outcome, err, text)
	}
	p.Lacks("DATA RACE")
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(p.stderr.String() + p.stdout.String()) {
			p.t.Errorf("the output lacks /%s/", pattern)
		}
	}
	return p
}

// Because requires the status's reason.
func (p *Process) Because(reason string) *Process {
	p.t.Helper()
	if p.Status.Reason != reason {
		p.t.Errorf("reason %q, want %q", p.Status.Reason, reason)
	}
	return p
}

// Objects requires the state of each target, with " in CONTEXT" after it for one of another context.
func (p *Process) Objects(want ...string) *Process {
	p.t.Helper()
	var got []string
	for _, o := range p.Status.Objects {
		got = append(got, strings.TrimSuffix(o.State+" in "+o.Context, " in "))
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("the objects are %q, want %q", got, want)
	}
	return p
}

// Prints requires the whole of standard output.
func (p *Process) Prints(want string) *Process {
	p.t.Helper()
	if got := p.stdout.String(); got != want {
		p.t.Errorf("standard output is %q, want %q", got, want)
	}
	return p
}

// Lacks requires that none of the texts is in the output or in the status file.
func (p *Process) Lacks(texts ...string) *Process {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.stderr.String()+p.stdout.String()+p.statusText(), text) {
			p.t.Errorf("the output has %q", text)
		}
	}
	return p
}
