package cli

import (
	"bytes"
	"errors"
	"slices"

	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// publication is a result on its way out.
type publication struct {
	*invocation
	result result.Result
	status status.Status
	// faults are those that the result does not tell of.
	faults []error
}

// publish writes the result everywhere that it goes. Files come first, since the reader of a stream may be gone or
// not be reading, and the verdict last, where a person looks.
func (in *invocation) publish(res result.Result, s status.Status) int {
	p := &publication{invocation: in, result: res, status: s}
	p.warn(s.Warnings)
	p.status.Warnings = slices.Clone(p.log.Warnings())
	p.log.Sanitiser().Status(&p.status)

	stdout, err := p.render()
	p.spoiled("OutputNotPrinted", err)
	files := report.Files{Status: p.config.StatusFile, JUnit: p.config.JUnitFile, Dotenv: p.config.DotenvFile}.WithGitHub(p.environment)
	for _, write := range []func(*status.Status) ([]string, error){files.WriteReports, files.WriteStep} {
		warnings, err := write(&p.status)
		if p.warn(warnings); p.spoiled("ReportNotWritten", err) {
			_, _ = files.WriteReports(&p.status) // those that can be written must not say "met"
		}
	}

	p.log.EndProgress()
	p.spoiled("OutputNotPrinted", p.print(stdout))
	p.log.Verdict(&p.status, p.result.Message)
	if len(p.faults) > 0 {
		p.log.Error(errors.Join(p.faults...))
	}
	return ExitCode(p.status.Result)
}

func (p *publication) warn(warnings []string) {
	for _, text := range warnings {
		p.log.Note(result.Note{Level: result.Warning, Text: text})
	}
}

// spoiled records a fault, and reports whether it has changed the result: a pass that a later step cannot read is no pass.
func (p *publication) spoiled(reason string, err error) bool {
	if err == nil {
		return false
	}
	if p.status.Result != result.Met {
		p.faults = append(p.faults, err)
		return false
	}
	p.result.Message = err.Error()
	p.status.Result, p.status.Reason, p.status.Message = result.Error, reason, p.log.Sanitiser().Line(err.Error())
	return true
}

func (p *publication) render() ([]byte, error) {
	var matched []result.Object
	for _, o := range p.result.Objects {
		if o.State == verdict.Met {
			o.Name, o.Kind.Kind, o.Kind.Group = report.Word(o.Name), report.Word(o.Kind.Kind), report.Word(o.Kind.Group)
			matched = append(matched, o)
		}
	}
	if len(matched) == 0 {
		return nil, nil
	}
	var out bytes.Buffer
	err := p.printer.Print(&out, matched)
	return out.Bytes(), err
}

func (p *publication) print(data []byte) (err error) {
	write := func() { _, err = p.Stdout.Write(data) }
	switch {
	case len(data) == 0:
	case p.printer.Whole():
		p.log.Verbatim(write, data[len(data)-1] != '\n')
	default:
		write()
	}
	return err
}
