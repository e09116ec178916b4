package cli

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// publication is a result that is being written out.
type publication struct {
	*invocation
	result result.Result
	status status.Status
	// written are the writers that have been given the status.
	written []writer
	// faults are the write errors that the result does not mention.
	faults []error
}

type writer func(*status.Status) (warnings []string, err error)

// publish writes the result to every destination. Files come first, since the reader of a stream may have exited or
// stalled. The verdict comes last, at the end of the log, where a person looks.
func (in *invocation) publish(res result.Result, s status.Status) int {
	p := &publication{invocation: in, result: res, status: s}
	p.warn(s.Warnings...)
	p.status.Warnings = slices.Clone(p.log.Warnings())
	p.log.Sanitiser().Status(&p.status)

	stdout, err := p.render()
	p.recordFault("OutputNotPrinted", err)
	files := report.Files{Status: p.config.StatusFile, JUnit: p.config.JUnitFile, Dotenv: p.config.DotenvFile, Summary: p.config.SummaryFile}.WithGitHub(p.environment)
	for _, write := range []writer{files.WriteReports, files.WriteSummary, files.WriteOutputs} {
		warnings, err := write(&p.status)
		p.written = append(p.written, write)
		p.warn(warnings...)
		p.recordFault("ReportNotWritten", err)
	}

	p.log.EndProgress()
	p.recordFault("OutputNotPrinted", p.print(stdout))
	p.log.Verdict(&p.status, p.result.Message)
	if len(p.faults) > 0 {
		p.log.Error(errors.Join(p.faults...))
	}
	if p.isReport(p.status.Result) {
		return 0
	}
	return ExitCode(p.status.Result)
}

// recordFault handles an error in writing a report or the output. A pass becomes an error, since later steps cannot
// read the result, and the files written so far are written again. Any other result stays as it is.
func (p *publication) recordFault(reason string, err error) {
	switch {
	case err == nil:
	case p.status.Result != result.Met:
		p.faults = append(p.faults, err)
	default:
		p.result.Message = err.Error()
		p.status.Result, p.status.Reason, p.status.Message = result.Error, reason, p.log.Sanitiser().Line(err.Error())
		for _, write := range p.written {
			_, _ = write(&p.status) // a writer that failed before fails again
		}
	}
}

func (p *publication) render() ([]byte, error) {
	if !slices.ContainsFunc(p.result.Objects, func(o result.Object) bool { return o.State == verdict.Met }) {
		return nil, nil // there is no printer if the inputs were refused
	}
	if bool(p.config.ReportOnly) && p.config.Output == "" { // the report already lists each object
		return nil, nil
	}
	var out bytes.Buffer
	err := p.printer.Print(&out, func(yield func(result.Object) bool) {
		for _, o := range p.result.Objects {
			if o.Kind == kinds.URL { // a URL is not a name that kubectl accepts
				continue
			}
			o.Name, o.Kind.Kind, o.Kind.Group = report.Word(o.Name), report.Word(o.Kind.Kind), report.Word(o.Kind.Group)
			if o.State == verdict.Met && !yield(o) {
				return
			}
		}
	})
	return out.Bytes(), err
}

func (p *publication) print(data []byte) (err error) {
	write := func() { err = p.writeStdout(data) }
	switch {
	case len(data) == 0:
	case p.printer.Whole():
		p.log.Verbatim(write, data[len(data)-1] != '\n')
	default:
		write()
	}
	return err
}

// writeStdout waits for a slow reader of standard output until a signal arrives. If standard error is stalled too, it
// waits only until the timeout.
func (p *publication) writeStdout(data []byte) error {
	var deadline <-chan time.Time
	if !p.stderr.flush(flushPatience) {
		if p.printer.Whole() && report.OnGitHub(p.environment) { // the stop-commands line has not been written yet
			return errors.New("output: nothing is reading the step's log")
		}
		deadline = time.After(time.Until(p.start.Add(cmp.Or(p.result.Timeout, p.plan.Timeout()))))
	}
	done := make(chan error, 1)
	go func() {
		_, err := p.Stdout.Write(data)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-p.cancelled:
	case <-deadline:
	}
	select {
	case err := <-done:
		return err
	case <-time.After(flushPatience):
		return errors.New("output: nothing is reading standard output")
	}
}
