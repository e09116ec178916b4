// Package cli wires the other packages together and picks the exit code.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/kube"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/version"
	"github.com/kubewait/kubewait/internal/wait"
)

// latest is how long after the timeout evidence may still be fetched.
const latest = 4 * time.Second

// Process is what the operating system gives an invocation.
type Process struct {
	Args, Environ  []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// ExitCode is the process's exit code for an outcome.
func ExitCode(outcome wait.Outcome) int {
	return map[wait.Outcome]int{wait.Met: 0, wait.Timeout: 1, wait.Invalid: 2, wait.Failed: 3, wait.Error: 4, wait.Cancelled: 130}[outcome]
}

// invocation is one run of kubewait.
type invocation struct {
	Process
	start       time.Time
	environment map[string]string
	config      *config.Config
	log         *report.Log
	prepared
}

// Run does all that kubewait does, and returns the exit code. Cancelling ctx cancels the wait.
func Run(ctx context.Context, p Process) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in := &invocation{Process: p, start: time.Now(), environment: env.ToMap(p.Environ)}
	var err error
	switch in.config, err = config.Load(p.Args, in.environment); {
	case in.config.Help:
		_, _ = io.WriteString(p.Stdout, config.Help())
		return 0
	case in.config.Version:
		_, _ = fmt.Fprintln(p.Stdout, "kubewait", version.String())
		return 0
	}
	in.log = report.NewLog(p.Stderr, in.environment, bool(in.config.Quiet))
	for _, warning := range in.config.Warnings {
		in.log.Note(wait.Note{Level: wait.Warning, Text: warning})
	}
	if err != nil {
		return in.publish(in.refuse(err))
	}
	return in.publish(in.wait(ctx))
}

func (in *invocation) early(outcome wait.Outcome, reason, message string) (wait.Result, status.Status) {
	result := wait.Result{Outcome: outcome, Reason: reason, Message: message, Elapsed: time.Since(in.start)}
	return result, explain.Describe(result)
}

func (in *invocation) refuse(err error) (wait.Result, status.Status) {
	return in.early(wait.Invalid, check.InputError, err.Error())
}

func (in *invocation) wait(ctx context.Context) (wait.Result, status.Status) {
	// Standard input, a URL and even a kubeconfig can hang, and cannot all be interrupted: they are left behind.
	limit := cmp.Or(time.Duration(in.config.Timeout), time.Duration(in.config.ConnectTimeout), time.Minute)
	ready := make(chan prepared, 1)
	go func() { ready <- prepare(ctx, in.config, in.Stdin) }()
	select {
	case in.prepared = <-ready:
	case <-ctx.Done():
	case <-time.After(time.Until(in.start.Add(max(limit, time.Second)))):
		return in.early(wait.Timeout, "InputNotRead", fmt.Sprintf(
			"timed out after %s while reading the inputs; check that standard input is closed, and that each URL in manifests answers", limit))
	}
	if ctx.Err() != nil {
		return in.early(wait.Cancelled, "Cancelled", "the wait was cancelled")
	}
	in.log.Hide(in.settings.Given, in.settings.Stored)
	if in.err != nil {
		return in.refuse(in.err)
	}
	for _, note := range in.notes {
		in.log.Note(note)
	}
	if in.config.Local {
		result := wait.New(in.plan, nil, in.start).Run(ctx, nil, in.log)
		return result, explain.Describe(result)
	}

	client, err := kube.Connect(ctx, in.settings, func(line string) { in.log.Note(wait.Note{Text: "credential plugin: " + line}) })
	if err != nil {
		return in.early(wait.Error, "BadCredentials", err.Error())
	}
	in.log.Note(wait.Note{Text: in.opening(client.Server())})
	result := wait.New(in.plan, client, in.start).Run(ctx, client.Events(), in.log)
	s := explain.Describe(result)
	if result.Outcome == wait.Failed || result.Outcome == wait.Timeout {
		ctx, cancel := context.WithDeadline(ctx, in.start.Add(in.plan.Timeout()+latest))
		defer cancel()
		explain.Gather(ctx, client, result, &s, int(in.config.LogLines))
	}
	return result, s
}

// opening says which cluster is used, since a wrong one looks just like objects that are not there yet.
func (in *invocation) opening(server string) string {
	text := fmt.Sprintf("waiting up to %s", in.plan.Timeout())
	if in.config.Timeout == 0 {
		text = "checking once"
	}
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	text += fmt.Sprintf(" on %s, namespace %s", server, cmp.Or(in.config.Namespace, in.plan.Namespace))
	if in.settings.Context != "" {
		text += ", context " + in.settings.Context
	}
	return text
}
