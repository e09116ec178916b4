// Package git asks the git on the PATH whether one commit contains another. It reads a checkout and never writes to it:
// what has to be fetched goes into a temporary repository that borrows the checkout's objects and its remotes'
// settings.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is the clone that a CI job has made.
type Checkout struct {
	dir    string
	owner  Owner
	isOpen bool
	// objects is the path of the object store. shallow is the path of the list of commits whose parents are missing.
	objects, shallow string
	// objectFormat is sha1 or sha256.
	objectFormat string
	// settings are the git settings that a fetch needs, credentials included. remotes are the remotes' names, origin
	// first.
	settings []setting
	remotes  []string
}

type setting struct{ key, value string }

// Owner says whose checkout may be used. A checkout's settings can name programs for git to run.
type Owner int

const (
	// TrustedOwner lets git's own safe.directory decide.
	TrustedOwner Owner = iota
	// AnyOwner is for a user who has explicitly asked for the checkout to be used. In a container, the checkout often
	// belongs to another user.
	AnyOwner
)

// At returns the checkout in a folder, without looking at it.
func At(dir string) *Checkout { return &Checkout{dir: dir} }

// Open reads where the checkout keeps its commits, and how it fetches, unless it has done so already.
func (c *Checkout) Open(ctx context.Context, owner Owner) error {
	if c.isOpen {
		return nil
	}
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not on the PATH; install it, or use the image whose tag ends in -git")
	}
	dir, err := filepath.Abs(c.dir)
	if err != nil {
		return err
	}
	c.dir, c.owner = dir, owner
	out, err := c.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow", "--show-object-format", "--show-cdup")
	fields := lines(out)
	switch {
	case failedWith(err, "dubious ownership", "unsafe repository"):
		return fmt.Errorf("git does not trust %s, which belongs to another user; add it to safe.directory, or set allow-later-commits: true", c)
	case err != nil:
		return fmt.Errorf("%s is not a git checkout; check the repository out before this step, or set checkout to its folder", c)
	case len(fields) < 3 || strings.HasPrefix(fields[0], "--"): // rev-parse repeats an option that it does not know
		return errors.New("git is older than 2.31; install a later one")
	}
	c.objects, c.shallow, c.objectFormat = fields[0], fields[1], fields[2]
	c.dir = filepath.Join(append([]string{dir}, fields[3:]...)...) // its top folder
	if out, err = c.git(ctx, "config", "--list", "--null"); err != nil {
		return fmt.Errorf("git cannot read the configuration of %s; run git config --list there to see why", c)
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		c.keepFetchSetting(key, value)
	}
	c.isOpen = true
	return nil
}

// keepFetchSetting stores a setting if it says where a remote is, or how to reach it.
func (c *Checkout) keepFetchSetting(key, value string) {
	section, rest, _ := strings.Cut(key, ".")
	if !slices.Contains([]string{"remote", "url", "http", "credential", "ssh", "protocol"}, section) && key != "core.sshcommand" {
		return
	}
	c.settings = append(c.settings, setting{key, value})
	switch name, isURL := strings.CutSuffix(rest, ".url"); {
	case section != "remote" || !isURL || slices.Contains(c.remotes, name):
	case name == "origin":
		c.remotes = slices.Insert(c.remotes, 0, name)
	default:
		c.remotes = append(c.remotes, name)
	}
}

// String is the checkout's folder, for a message.
func (c *Checkout) String() string { return fmt.Sprintf("%.300q", c.dir) }

// Resolve looks up an abbreviated hash or a tag in the checkout, and returns the commit's full hash.
func (c *Checkout) Resolve(ctx context.Context, name string) (commit string, found bool) {
	if name == "" || strings.ContainsAny(name, "^~:{") { // git would parse these as a revision expression
		return "", false
	}
	out, err := c.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return strings.TrimSpace(out), err == nil
}

// git runs a command that only reads the checkout. No protocol is allowed, so that a partial clone fetches nothing into
// itself.
func (c *Checkout) git(ctx context.Context, args ...string) (string, error) {
	if c.owner == AnyOwner {
		args = append([]string{"-c", "safe.directory=*"}, args...)
	}
	return run(ctx, c.dir, []string{"GIT_ALLOW_PROTOCOL="}, args)
}
