package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// run runs git with extra environment variables, and returns its standard output. Nothing that git starts can prompt,
// so a GIT_ASKPASS in the environment is not used.
func run(ctx context.Context, dir string, variables, args []string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = slices.Concat(slices.DeleteFunc(os.Environ(), namesRepository), variables, []string{
		"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	})
	detach(cmd)
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrWaitDelay) { // git has succeeded, and has left a helper such as an SSH master running
		err = nil
	}
	return string(out), err
}

// namesRepository reports whether a variable points git at a repository. Git sets such variables when it runs a hook.
func namesRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY"}, name)
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

var (
	errNoRemote    = errors.New("the checkout lacks that history, and has no remote to fetch it from")
	errNotOnRemote = errors.New("it does not have that commit, which may be of another repository")
	errTooDeep     = fmt.Errorf("your commit is not among its last %d commits, which is the limit", maxDepth)
)

// isFinal reports whether another try would fail in the same way.
func isFinal(err error) bool {
	return errors.Is(err, errNoRemote) || errors.Is(err, errNotOnRemote) || errors.Is(err, errTooDeep)
}

// failedWith reports whether a command has failed with one of these phrases on its standard error.
func failedWith(err error, phrases ...string) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(string(exit.Stderr), phrase) })
}

// whyNotFetched says in kubewait's own words why a fetch has failed. git's words are never passed on, since they can
// quote an address, a header or a server's answer with a credential in it.
func whyNotFetched(ctx context.Context, err error) error {
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the fetch did not end within %s", answerLimit)
	case !ran:
		return err
	case failedWith(err, "not our ref", "unadvertised object", "couldn't find remote ref"):
		return errNotOnRemote
	case failedWith(err, "Authentication failed", "could not read Username", "could not read Password", "Permission denied", "error: 401", "error: 403"):
		return errors.New("it refuses the checkout's credentials, or the checkout has none, as under persist-credentials: false")
	case failedWith(err, "Could not resolve", "Failed to connect", "Connection refused", "timed out"):
		return errors.New("it cannot be reached")
	case failedWith(err, "certificate", "Host key verification failed"):
		return errors.New("its certificate or host key is not trusted")
	}
	return fmt.Errorf("git fetch ended with %w; run it in the checkout to see why", exit)
}
