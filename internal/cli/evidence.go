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
	// cancelledBudget is how long they may take after a signal. A cancelled job is to end promptly, with its outputs written.
	cancelledBudget = 2 * time.Second
	// evidenceNotice is how long they may take before the log says why it is silent.
	evidenceNotice = 2500 * time.Millisecond
	// latestEvidence is how long after the timeout they may still be fetched.
	latestEvidence = 4500 * time.Millisecond
	// tailsBudget is how long the last lines of live logs may hold up a result, which can be a pass.
	tailsBudget = 2 * time.Second
)

// evidenceTime returns how long the evidence for a result may take, when that much time has passed since the start.
func evidenceTime(res result.Result, longestTimeout, passed time.Duration) time.Duration {
	left := cmp.Or(res.Timeout, longestTimeout) + latestEvidence - passed
	if res.Outcome == result.Cancelled {
		return min(left, cancelledBudget)
	}
	return min(left, evidenceBudget)
}

// collectEvidence finishes the live logs, adds logs and events to the status, and fills diagnostics-dir. There are no
// clients under local.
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

// isReport reports whether an outcome is that of a look under report-only, which says nothing of the step's success.
func (in *invocation) isReport(outcome result.Outcome) bool {
	return bool(in.config.ReportOnly) && (outcome == result.Met || outcome == result.Timeout || outcome == result.Failed)
}

// survey gathers the evidence of any wait, for the outputs, and beside that the events and logs of every object.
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
