// Package gitops feeds the real Flux, Argo CD and Argo Rollouts that the `controllers` script starts. Nothing polls, so
// a test decides when each controller looks. The package's own tests have the build tag "gitops", and
// `make test-gitops` runs them.
package gitops

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kubewait/kubewait/test/testcluster"
)

// GitServer and Registry are where the controllers reach the repositories and the artifacts. Nothing outside the cluster can.
const (
	GitServer = "127.0.0.1:8000"
	Registry  = "127.0.0.1:5050"
)

// Repo is a scene with a git repository, whose work tree is the folder "repo". Its methods end the test when they fail.
type Repo struct {
	*testcluster.Scene
	// URL is the repository's address for the controllers.
	URL string

	controllers, bare string
}

// Files maps paths in a repository to their text.
type Files map[string]string

// NewRepo makes an empty repository. Without the controllers it skips the test, or under CI fails it.
func NewRepo(s *testcluster.Scene) *Repo {
	s.T.Helper()
	controllers := os.Getenv("TEST_CONTROLLERS")
	if controllers == "" {
		const message = "the controllers are not running; run this through make"
		if os.Getenv("CI") != "" {
			s.T.Fatal(message)
		}
		s.T.Skip(message)
	}
	path := "/git/" + s.Namespace + ".git"
	r := &Repo{Scene: s, URL: "http://" + GitServer + path, controllers: controllers, bare: controllers + path}
	s.Write("repo/README.md", "A repository for a test.\n")
	r.git("init", "--initial-branch=main")
	r.git("init", "--initial-branch=main", "--bare", r.bare)
	return r
}

func (r *Repo) git(args ...string) string {
	r.T.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = filepath.Join(r.Dir, "repo")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.T.Fatalf("git %s: %v: %s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Push commits the files with all else that is in the work tree, and returns the commit.
func (r *Repo) Push(files ...Files) string {
	r.T.Helper()
	for _, some := range files {
		for path, text := range some {
			r.Write("repo/"+path, text)
		}
	}
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--message=Change something")
	return r.publish()
}

// Tag names the last commit. The next Push publishes it.
func (r *Repo) Tag(name string) { r.git("tag", name) }

// Remove takes a path out of the next commit.
func (r *Repo) Remove(path string) { r.git("rm", "-r", path) }

// Serve makes a file that the controllers can get over HTTP, and returns the address of its folder.
func (r *Repo) Serve(name, text string) string {
	r.T.Helper()
	folder := filepath.Join(r.controllers, "www", r.Namespace)
	if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)); err != nil {
		r.T.Fatal(err)
	}
	return "http://" + GitServer + "/" + r.Namespace
}

// Revert pushes a commit that undoes the last one, and returns it.
func (r *Repo) Revert() string {
	r.T.Helper()
	r.git("revert", "--no-edit", "HEAD")
	return r.publish()
}

func (r *Repo) publish() string {
	r.T.Helper()
	r.git("push", "--force", "--tags", r.bare, "main")
	return r.Head()
}

// Checkout makes a clone of depth 1, as a CI job has, and returns its folder.
func (r *Repo) Checkout() string {
	r.T.Helper()
	folder := filepath.Join(r.Dir, "checkout")
	r.git("clone", "--depth=1", "file://"+r.bare, folder)
	return folder
}

// Rewrite takes the last commit off the branch. The next Push publishes that.
func (r *Repo) Rewrite() { r.git("reset", "--hard", "HEAD^") }

// Head is the last commit.
func (r *Repo) Head() string {
	r.T.Helper()
	return r.git("rev-parse", "HEAD")
}

// Folder is a folder of a repository that holds these objects.
func Folder(name string, objects ...testcluster.Fields) Files {
	return Files{name + "/all.yaml": documents(objects...)}
}

// documents gives each object a comment, without which some readers would take the whole file for JSON.
func documents(objects ...testcluster.Fields) string {
	var text strings.Builder
	for _, o := range objects {
		text.WriteString("---\n# " + o["kind"].(string) + "\n" + o.String() + "\n")
	}
	return text.String()
}
