package cli

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/kubewait/kubewait/internal/diagnostics"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

const (
	// evidenceBudget is how long logs, events and the files of diagnostics-dir may take. A busy node needs seconds for a log.
	evidenceBudget = 10 * time.Second
	// cancelledBudget replaces evidenceBudget for a cancelled wait, which must end promptly with its outputs written.
	cancelledBudget = 2 * time.Second
	// evidenceNotice is how long fetching evidence may take before a log line explains the delay.
	evidenceNotice = 2500 * time.Millisecond
	// evidenceAfterTimeout is how long past the timeout evidence may still be fetched. So whatever hangs, kubewait has
	// written its reports and exited within 5 seconds of the timeout, provided that its output is being read.
	evidenceAfterTimeout = 4500 * time.Millisecond
	// tailsBudget is how long to wait for the last lines of live-logs. It is short because it also delays a pass.
	tailsBudget = 2 * time.Second
)

// evidenceTime returns how long fetching evidence may take. passed is the time since kubewait started. The deadline is
// based on the timeout of the wait that timed out, or else on the longest timeout.
func evidenceTime(res result.Result, longestTimeout, passed time.Duration) time.Duration {
	left := cmp.Or(res.Timeout, longestTimeout) + evidenceAfterTimeout - passed
	if res.Outcome == result.Cancelled {
		return min(left, cancelledBudget)
	}
	return min(left, evidenceBudget)
}

// collectEvidence finishes the live logs, adds logs and events to the status, and fills diagnostics-dir. A signal stops
// the collection, unless that signal cancelled the wait itself. With the local input, clients is empty.
func (in *invocation) collectEvidence(ctx context.Context, clients map[string]client, res result.Result, s *status.Status) {
	if res.Outcome == result.Cancelled {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, evidenceTime(res, in.plan.Timeout(), time.Since(in.start)))
	defer cancel()
	readers := map[string]explain.Reader{}
	if res.Outcome != result.Error {
		tailsCtx, cancel := context.WithTimeout(ctx, tailsBudget)
		defer cancel()
		var tails sync.WaitGroup
		defer tails.Wait()
		for name, client := range clients {
			readers[name] = client
			tails.Go(func() { client.FinishTails(tailsCtx) })
		}
	}
	if in.isReport(res.Outcome) {
		in.survey(ctx, readers, res, s)
		return
	}
	if res.Outcome == result.Met || res.Outcome == result.Invalid {
		return
	}
	saved := make(chan error, 1)
	var unmet []*result.Object
	for _, pair := range explain.Unmet(res, s) {
		unmet = append(unmet, pair.Result)
	}
	go func() { saved <- in.saveDiagnostics(ctx, readers, unmet) }()
	if len(readers) > 0 {
		notice := time.AfterFunc(evidenceNotice, func() {
			in.log.Note(result.Note{Text: "the wait is over; fetching logs and events for the report"})
		})
		defer notice.Stop()
		explain.Gather(ctx, readers, res, s, int(in.config.LogLines))
	}
	if err := <-saved; err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
}

func (in *invocation) saveDiagnostics(ctx context.Context, readers map[string]explain.Reader, unmet []*result.Object) error {
	if in.config.DiagnosticsDir == "" {
		return nil
	}
	return diagnostics.Save(ctx, readers, unmet, in.diagnosticsOptions())
}

func (in *invocation) diagnosticsOptions() diagnostics.Options {
	return diagnostics.Options{Dir: in.config.DiagnosticsDir, Logs: in.config.LogLines > 0, Clean: in.log.Sanitiser().Text}
}

// isReport reports whether report-only is set and the check completed. The step then exits 0 whatever the outcome.
func (in *invocation) isReport(outcome result.Outcome) bool {
	return bool(in.config.ReportOnly) && (outcome == result.Met || outcome == result.Timeout || outcome == result.Failed)
}

// survey collects the evidence for report-only: the usual evidence for the outputs, and in parallel the events and logs
// of every object.
func (in *invocation) survey(ctx context.Context, readers map[string]explain.Reader, res result.Result, s *status.Status) {
	var gathering sync.WaitGroup
	if len(readers) > 0 && res.Outcome != result.Met {
		gathering.Go(func() { explain.Gather(ctx, readers, res, s, int(in.config.LogLines)) })
	}
	survey, warnings := diagnostics.Survey(ctx, readers, &res, in.diagnosticsOptions(), int(in.config.LogLines))
	gathering.Wait()
	s.Survey = &survey
	for _, text := range warnings {
		if !slices.Contains(s.Warnings, text) {
			s.Warnings = append(s.Warnings, text)
		}
	}
}

// hintAtTypo returns a function that looks in the background for what the user may have meant by a missing target.
func (in *invocation) hintAtTypo(ctx context.Context, clients map[string]client) func(result.Object) {
	return func(o result.Object) {
		go func() {
			if hint := explain.FindMeant(ctx, clients[o.Context.Name], &o); hint != "" {
				in.log.Note(result.Note{Level: result.Hint, Text: hint})
			}
		}()
	}
}
