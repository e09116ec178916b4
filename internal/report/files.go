package report

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kubewait/kubewait/internal/status"
)

// Files holds the paths of the reports. A report with an empty path is not written.
type Files struct {
	Status, JUnit, Dotenv, Summary string
	// outputs and summary belong to a GitHub step, and are appended to.
	outputs, summary string
}

// WithGitHub adds the GitHub step's output and summary files, and a default path for the status file.
func (f Files) WithGitHub(environment map[string]string) Files {
	if !OnGitHub(environment) {
		return f
	}
	f.outputs, f.summary = environment["GITHUB_OUTPUT"], environment["GITHUB_STEP_SUMMARY"]
	if f.Status == "" && f.outputs != "" {
		folder := environment["RUNNER_TEMP"]
		if folder == "" {
			folder = filepath.Dir(f.outputs)
		}
		// With `uses: docker://`, later steps share only the workspace, and see it at another path. So the path is
		// relative.
		if environment["GITHUB_WORKSPACE"] == "/github/workspace" {
			folder = ".kubewait"
		}
		f.Status = filepath.Join(folder, "kubewait-"+rand.Text()[:10]+".json")
	}
	return f
}

// WriteReports writes the reports that the user asked for. A failure to write one report does not stop the rest.
func (f Files) WriteReports(s *status.Status) (warnings []string, err error) {
	var faults []error
	if f.Status != "" {
		data, _ := json.MarshalIndent(s, "", "  ") // plain structs always encode
		faults = append(faults, write("status-file", f.Status, append(data, '\n'), os.O_TRUNC))
	}
	if f.JUnit != "" {
		faults = append(faults, write("junit-file", f.JUnit, junit(s), os.O_TRUNC))
	}
	if f.Summary != "" {
		faults = append(faults, write("summary-file", f.Summary, []byte(pullRequestComment(s)), os.O_TRUNC))
	}
	if f.Dotenv != "" {
		var data []byte
		data, warnings = dotenv(s)
		faults = append(faults, write("dotenv-file", f.Dotenv, data, os.O_TRUNC))
	}
	return warnings, errors.Join(faults...)
}

// WriteSummary appends to a GitHub step's summary.
func (f Files) WriteSummary(s *status.Status) (warnings []string, err error) {
	if f.summary == "" {
		return nil, nil
	}
	return nil, write("the step's summary", f.summary, []byte(summary(s)), os.O_APPEND)
}

// WriteOutputs appends to a GitHub step's outputs. It can be called again, since the runner keeps an output's last
// value.
func (f Files) WriteOutputs(s *status.Status) (warnings []string, err error) {
	if f.outputs == "" {
		return nil, nil
	}
	text, warnings := githubOutputs(s, f.Status)
	return warnings, write("the step's outputs", f.outputs, []byte(text), os.O_APPEND)
}

func write(what, path string, data []byte, mode int) error {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	var f *os.File
	if err == nil {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	}
	if err == nil {
		_, err = f.Write(data)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: cannot write %s: %w", what, path, err)
	}
	return nil
}
