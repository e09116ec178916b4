package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Marker is planted wherever a secret is known to have been.
const Marker = "m4rker7secret"

// WithEveryReport has kubewait write all that it can into the folder out. The function returns the text of that, and
// fails the test if the marker is in it.
func (r *Runner) WithEveryReport() (written func() string) {
	r.Write("out/outputs", "")
	r.Env = append(r.Env,
		"GITHUB_ACTIONS=true", "GITHUB_OUTPUT=out/outputs", "GITHUB_STEP_SUMMARY=out/summary", "KUBEWAIT_JUNIT_FILE=out/junit.xml",
		"KUBEWAIT_DOTENV_FILE=out/dotenv", "KUBEWAIT_DIAGNOSTICS_DIR=out/diagnostics",
	)
	return func() (all string) {
		folder := filepath.Join(r.Dir, "out")
		err := fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(filepath.Join(folder, path)) // a folder has none
			if all += string(data); strings.Contains(string(data), Marker) {
				r.T.Errorf("%s has the marker:\n%s", path, data)
			}
			return err
		})
		if err != nil {
			r.T.Fatal(err)
		}
		return all
	}
}
