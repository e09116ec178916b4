// Package cli wires the other packages together and picks the exit code.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/version"
	"github.com/kubewait/kubewait/internal/wait"
	"github.com/kubewait/kubewait/internal/web"
)

// Process is what the operating system gives an invocation.
type Process struct {
	Args, Environ  []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Dial, if it is set, opens the connections to clusters in place of the network.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// ExitCode returns the process's exit code for an outcome. An unknown outcome gives the code for an error, never 0.
func ExitCode(outcome result.Outcome) int {
	switch outcome {
	case result.Met:
		return 0
	case result.Timeout:
		return 1
	case result.Invalid:
		return 2
	case result.Failed:
		return 3
	case result.Cancelled:
		return 130
	default:
		return 4
	}
}

// invocation is one run of kubewait.
type invocation struct {
	Process
	start       time.Time
	environment map[string]string
	config      *config.Config
	log         *report.Log
	stderr      *logWriter
	// cancelled is closed by a signal.
	cancelled <-chan struct{}
	prepared
}

// Run does all that kubewait does, and returns the exit code. Cancelling ctx cancels the wait.
func Run(ctx context.Context, p Process) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in := &invocation{Process: p, start: time.Now(), environment: env.ToMap(p.Environ), cancelled: ctx.Done()}
	var err error
	switch in.config, err = config.Load(p.Args, in.environment); {
	case in.config.Help:
		_, _ = io.WriteString(p.Stdout, config.Help())
		return 0
	case in.config.Version:
		_, _ = fmt.Fprintln(p.Stdout, "kubewait", version.String())
		return 0
	case in.config.Completion != "":
		return p.print(config.Completion(in.config.Completion))
	case in.config.RulesHelp:
		return p.print(rulesHelp(in.config.RuleKind))
	}
	in.stderr = newLogWriter(p.Stderr)
	defer in.stderr.flush(flushPatience)
	in.log = report.NewLog(in.stderr, in.environment, bool(in.config.Quiet || in.config.ReportOnly))
	in.warn(in.config.Warnings...)
	if err != nil {
		return in.publish(in.invalidResult(err))
	}
	return in.publish(in.wait(ctx))
}

// print writes the answer of a command that does not wait.
func (p Process) print(text string, err error) int {
	if err != nil {
		_, _ = fmt.Fprintln(p.Stderr, err)
		return ExitCode(result.Invalid)
	}
	_, _ = io.WriteString(p.Stdout, text)
	return 0
}

func (in *invocation) warn(warnings ...string) {
	for _, text := range warnings {
		in.log.Note(result.Note{Level: result.Warning, Text: text})
	}
}

func (in *invocation) earlyResult(outcome result.Outcome, reason verdict.Reason, message string) (result.Result, status.Status) {
	res := result.Result{Outcome: outcome, Reason: reason, Message: message, Elapsed: time.Since(in.start)}
	return res, explain.Describe(res)
}

func (in *invocation) invalidResult(err error) (result.Result, status.Status) {
	return in.earlyResult(result.Invalid, verdict.InvalidInput, err.Error())
}

func (in *invocation) wait(ctx context.Context) (result.Result, status.Status) {
	// Reading standard input, a URL or even a kubeconfig can hang, and not all of those reads can be interrupted. So
	// prepare runs in a goroutine, which is abandoned on a timeout or a signal. The timeout covers this reading too.
	limit := cmp.Or(time.Duration(in.config.Timeout), time.Duration(in.config.ConnectTimeout), time.Minute)
	ready := make(chan prepared, 1)
	go func() { ready <- prepare(ctx, in.config, in.Stdin) }()
	select {
	case in.prepared = <-ready:
	case <-ctx.Done():
	case <-time.After(time.Until(in.start.Add(max(limit, time.Second)))):
		return in.earlyResult(result.Timeout, verdict.Fault("InputNotRead"), fmt.Sprintf(
			"timed out after %s while reading the inputs; check that standard input is closed, and that each URL in manifests answers", limit))
	}
	if ctx.Err() != nil {
		res := result.Cancellation()
		return in.earlyResult(res.Outcome, res.Reason, res.Message)
	}
	in.log.Hide(slices.Concat(in.settings.Given, in.argo.Given, config.URLPasswords(&in.plan)), append(in.settings.Stored, in.argo.Stored...))
	if in.err != nil {
		return in.invalidResult(in.err)
	}
	for _, note := range in.notes {
		in.log.Note(note)
	}
	sources := wait.Sources{Clusters: map[string]cluster.Cluster{}, Web: web.New(ctx)}
	if in.config.Git != nil {
		history := in.config.Git.Start(ctx)
		defer history.Close()
		sources.Git = history
	}
	if !in.plan.HasTargets() {
		in.log.Note(result.Note{Text: in.describeTimeout() + ", with no cluster"})
	}
	if bool(in.config.Local) || !in.plan.HasTargets() {
		res := wait.New(in.plan, sources, in.start).Run(ctx, nil, in.log)
		s := explain.Describe(res)
		in.collectEvidence(ctx, nil, res, &s)
		return res, s
	}

	// The clients outlive a signal, since a cancelled wait still fetches its evidence.
	clientCtx, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	defer disconnect()
	events := make(chan cluster.Event, 256)
	connect := in.connectToClusters
	if in.config.ThroughArgoCD() {
		connect = in.connectToArgoCD
	}
	connected, err := connect(clientCtx, events, &sources)
	if err != nil {
		return in.earlyResult(result.Error, verdict.Fault("BadCredentials"), err.Error())
	}
	defer connected.close()
	sources.Missing = in.hintAtTypo(ctx, connected.clients())
	res := wait.New(in.plan, sources, in.start).Run(ctx, events, in.log)
	if folders := in.config.Kustomizations; res.Outcome == result.Timeout && len(folders) > 0 {
		in.log.Note(result.Note{Level: result.Hint, Text: fmt.Sprintf(
			"%s has a kustomization, which can change names and namespaces, and -f reads only its files; use -k %[1]s", folders[0])})
	}
	s := explain.Describe(res)
	in.collectEvidence(ctx, connected.clients(), res, &s)
	return res, s
}
