package cli

import (
	"bytes"
	"errors"
	"slices"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/wait"
)

// publish writes the result everywhere that it goes, files first: a log's reader may be gone, or may not be reading.
func (in *invocation) publish(result wait.Result, s status.Status) int {
	warn := func(warnings []string) {
		for _, text := range warnings {
			in.log.Note(wait.Note{Level: wait.Warning, Text: text})
		}
	}
	warn(s.Warnings)
	s.Warnings = slices.Clone(in.log.Warnings())
	in.log.Sanitiser().Status(&s)
	// A pass that a later step cannot read is no pass.
	spoil := func(reason string, err error) (spoiled bool) {
		if spoiled = err != nil && wait.Outcome(s.Result) == wait.Met; spoiled {
			s.Result, s.Reason, s.Message, result.Message = string(wait.Error), reason, in.log.Sanitiser().Line(err.Error()), err.Error()
		}
		return spoiled
	}

	stdout, printErr := in.render(result)
	if spoil("OutputNotPrinted", printErr) {
		printErr = nil
	}
	files := report.Files{Status: in.config.StatusFile, JUnit: in.config.JUnitFile, Dotenv: in.config.DotenvFile}.WithGitHub(in.environment)
	warnings, reportErr := files.WriteReports(&s)
	if spoil("ReportNotWritten", reportErr) {
		_, _ = files.WriteReports(&s)
		reportErr = nil
	}
	stepWarnings, stepErr := files.WriteStep(&s)
	if spoil("ReportNotWritten", stepErr) {
		_, _ = files.WriteReports(&s)
		stepErr = nil
	}
	warn(append(warnings, stepWarnings...))

	in.log.Verdict(&s, result.Message)
	if err := errors.Join(printErr, reportErr, stepErr); err != nil {
		in.log.Error(err)
	}
	if err := in.print(stdout); spoil("OutputNotPrinted", err) {
		in.log.Error(err)
	}
	return ExitCode(wait.Outcome(s.Result))
}

func (in *invocation) render(result wait.Result) ([]byte, error) {
	var matched []wait.Object
	for _, o := range result.Objects {
		if o.State == check.Met {
			o.Name, o.Kind.Kind, o.Kind.Group = in.log.Word(o.Name), in.log.Word(o.Kind.Kind), in.log.Word(o.Kind.Group)
			matched = append(matched, o)
		}
	}
	if len(matched) == 0 {
		return nil, nil
	}
	var out bytes.Buffer
	err := in.printer.Print(&out, matched)
	return out.Bytes(), err
}

func (in *invocation) print(data []byte) (err error) {
	write := func() { _, err = in.Stdout.Write(data) }
	switch {
	case len(data) == 0:
	case in.printer.Whole():
		in.log.Verbatim(write, data[len(data)-1] != '\n')
	default:
		write()
	}
	return err
}
