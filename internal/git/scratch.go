package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// scratch is a temporary bare repository that starts with all of a checkout's commits, without copying them.
type scratch struct {
	*Checkout
	// path is empty until the repository has been made.
	path string
}

func (s *scratch) create(ctx context.Context) error {
	parent, err := filepath.Abs(os.TempDir()) // git runs in the checkout, where a relative TMPDIR is another folder
	if err == nil {
		s.path, err = os.MkdirTemp(parent, "kubewait-git")
	}
	if err != nil {
		return fmt.Errorf("%w; set TMPDIR to a folder that can be written", err)
	}
	_, err = s.git(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+s.objectFormat)
	if err == nil {
		err = os.WriteFile(filepath.Join(s.path, "objects", "info", "alternates"), []byte(s.objects+"\n"), 0o600)
	}
	boundary, readErr := os.ReadFile(s.shallow)
	if err == nil && !errors.Is(readErr, fs.ErrNotExist) {
		err = errors.Join(readErr, os.WriteFile(filepath.Join(s.path, "shallow"), boundary, 0o600))
	}
	if err != nil {
		s.remove()
	}
	return err
}

func (s *scratch) remove() {
	_ = os.RemoveAll(s.path) // the CI runner deletes any leftovers
	s.path = ""
}

// boundary returns the commits whose parents the repository lacks.
func (s *scratch) boundary() []string {
	data, _ := os.ReadFile(filepath.Join(s.path, "shallow")) // a whole history has no such file
	return lines(string(data))
}

// git runs a command in the temporary repository. The checkout's settings are passed in environment variables, so no
// credential is written to a file. Those settings include the user's and the system's, so git is told not to read the
// global and system files again.
func (s *scratch) git(ctx context.Context, args ...string) (string, error) {
	// Version 2 of the protocol lets any commit be fetched by its hash.
	settings := append(slices.Clip(s.settings), setting{"protocol.version", "2"}, setting{"credential.interactive", "false"})
	variables := []string{
		"GIT_DIR=" + s.path, "TMPDIR=" + filepath.Dir(s.path), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_PARAMETERS=",
		fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)),
	}
	for i, each := range settings {
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, each.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, each.value))
	}
	return run(ctx, s.dir, variables, args) // a remote's address can be a path relative to the checkout
}

// fetch gets a commit, and its history to that depth, from the first of the checkout's remotes that has it.
func (s *scratch) fetch(ctx context.Context, commit string, depth int) error {
	why := errNoRemote
	for _, remote := range s.remotes {
		_, err := s.git(ctx, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", fmt.Sprint("--depth=", depth),
			"--", remote, commit+":refs/known/"+commit)
		if err == nil {
			return nil
		}
		if isFinal(why) { // report a failure that a retry may fix, if there is any
			why = fmt.Errorf("remote %s: %w", remote, whyNotFetched(ctx, err))
		}
	}
	return why
}
