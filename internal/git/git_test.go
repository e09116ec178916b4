package git

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubewait/kubewait/internal/change"
)

// origin is a repository that others push to.
type origin struct {
	t       *testing.T
	dir     string
	commits int
}

func newOrigin(t *testing.T) *origin {
	t.Helper()
	t.Parallel()
	o := &origin{t: t, dir: filepath.Join(t.TempDir(), "shop")}
	o.gitIn("", "init", "--initial-branch=main", o.dir)
	o.git("config", "uploadpack.allowFilter", "true")
	o.commit("app", "1")
	o.commit("README", "1")
	return o
}

func (o *origin) gitIn(dir string, args ...string) string {
	o.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		o.t.Fatalf("git %s: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (o *origin) git(args ...string) string { return o.gitIn(o.dir, args...) }
func (o *origin) head() string              { return o.git("rev-parse", "HEAD") }

// commit gives a file a version, in its first of many lines, and returns the commit.
func (o *origin) commit(file, version string) string {
	o.t.Helper()
	return o.commitText(file, version+strings.Repeat("\nline", 10))
}

func (o *origin) commitText(file, text string) string {
	o.t.Helper()
	if err := os.WriteFile(filepath.Join(o.dir, file), []byte(text), 0o644); err != nil {
		o.t.Fatal(err)
	}
	o.git("add", "--all")
	// Each has an author date of its own, since a commit with another's date, subject and files is taken for its cherry-pick.
	o.commits++
	o.git("commit", "--message=Change "+file, fmt.Sprintf("--date=@%d", 1_700_000_000+o.commits))
	return o.head()
}

func (o *origin) revert(commit string, options ...string) string {
	o.git(append(append([]string{"revert", "--no-edit"}, options...), commit)...)
	return o.head()
}

// clone makes a checkout as a CI job has it: of depth 1, with a detached head.
func (o *origin) clone(options ...string) string {
	dir := filepath.Join(o.t.TempDir(), "checkout")
	o.git(append(append([]string{"clone", "--depth=1"}, options...), "file://"+o.dir, dir)...)
	o.gitIn(dir, "update-ref", "--no-deref", "HEAD", "HEAD")
	return dir
}

func filesOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, path)) // a folder has none
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func open(t *testing.T, dir string) *Checkout {
	t.Helper()
	c := At(dir)
	if err := c.Open(t.Context(), AnyOwner); err != nil {
		t.Fatal(err)
	}
	return c
}

// start returns a function that asks about the checkout's head. The test fails if the checkout changes.
func start(t *testing.T, dir string) (ask func(commit string) change.Answer) {
	t.Helper()
	before := filesOf(t, dir)
	c := open(t, dir)
	expected, _ := c.Resolve(t.Context(), "HEAD") // which no input can name
	h := c.Start(t.Context())
	t.Cleanup(func() {
		made := h.scratch.path
		h.Close()
		if _, err := os.Stat(made); err == nil || !maps.Equal(before, filesOf(t, dir)) {
			t.Errorf("the checkout has changed, or %q is left", made)
		}
	})
	return func(commit string) change.Answer {
		h.Ask(change.Question{Expected: expected, Commit: commit})
		return <-h.Answers()
	}
}

func TestRelations(t *testing.T) {
	const bothEnds = "\nline\nline\nline\nline\nline\nline\nline\nline\nline\nanother line"
	for name, test := range map[string]struct {
		// theirs returns the commit that is asked about. The checkout has mine, which has given app the version 2.
		theirs func(o *origin, mine string) string
		want   change.Relation
	}{
		"the next commit": {func(o *origin, _ string) string { return o.commit("README", "2") }, change.Contains},
		"a later version": {func(o *origin, _ string) string { return o.commit("app", "3") }, change.Contains},
		"the parent":      {func(o *origin, mine string) string { return o.git("rev-parse", mine+"^") }, change.Apart},
		"an earlier one":  {func(o *origin, mine string) string { return o.git("rev-parse", mine+"^^") }, change.Apart},
		"past the first fetch": {func(o *origin, _ string) string {
			for range firstDepth + 1 {
				o.git("commit", "--allow-empty", "--message=Nothing")
			}
			return o.head()
		}, change.Contains},
		"a merge of an old branch": {func(o *origin, mine string) string {
			o.git("switch", "--create", "old", mine+"^^")
			o.commit("other", "1")
			o.git("merge", "--no-edit", "main")
			return o.head()
		}, change.Contains},
		"a rewritten branch with the same files": {func(o *origin, _ string) string {
			o.git("commit", "--amend", "--message=Reworded")
			return o.head()
		}, change.Apart},
		"a revert": {func(o *origin, mine string) string { return o.revert(mine) }, change.Reverts},
		"a commit after a revert": {func(o *origin, mine string) string {
			o.revert(mine)
			return o.commit("README", "2")
		}, change.Reverts},
		"a revert with no message": {func(o *origin, _ string) string { return o.commit("app", "1") }, change.Reverts},
		"a revert after another change to the file": {func(o *origin, mine string) string {
			o.commitText("app", "2"+bothEnds)
			return o.revert(mine)
		}, change.Reverts},
		"a revert of the revert": {func(o *origin, mine string) string {
			o.commitText("app", "2"+bothEnds)
			return o.revert(o.revert(mine))
		}, change.Contains},
		"a revert that is applied again by hand": {func(o *origin, mine string) string {
			o.revert(mine)
			return o.commit("app", "2")
		}, change.Contains},
		"a revert that is picked again": {func(o *origin, mine string) string {
			o.revert(mine)
			o.git("cherry-pick", mine)
			return o.commit("app", "3")
		}, change.Contains},
		"a revert of the merge that brought its pick": {func(o *origin, mine string) string {
			o.revert(mine)
			o.git("switch", "--create", "again")
			o.git("cherry-pick", mine)
			o.git("switch", "main")
			o.git("merge", "--no-ff", "--no-edit", "again")
			o.revert(o.head(), "--mainline=1")
			return o.commitText("app", "1"+bothEnds)
		}, change.Reverts},
		"a revert of the merge that brought it": {func(o *origin, mine string) string {
			o.git("switch", "--create", "trunk", mine+"^")
			o.git("merge", "--no-ff", "--no-edit", mine)
			merge := o.head()
			o.commitText("app", "2"+bothEnds)
			return o.revert(merge, "--mainline=1")
		}, change.Reverts},
		"a revert with no message, at the end of the first fetch": {func(o *origin, _ string) string {
			for range firstDepth - 2 {
				o.git("commit", "--allow-empty", "--message=Nothing")
			}
			return o.commit("app", "1")
		}, change.Reverts},
		"a revert of another commit": {func(o *origin, _ string) string { return o.revert(o.commit("README", "2")) }, change.Contains},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrigin(t)
			mine := o.commit("app", "2")
			clones := []string{o.clone(), o.clone("--filter=blob:none", "--no-checkout"), o.clone("--filter=tree:0", "--no-checkout"), o.clone("--depth=100")}
			theirs := test.theirs(o, mine)
			for i, dir := range clones {
				if got := start(t, dir)(theirs); got.Relation != test.want || got.Doubt != "" {
					t.Errorf("clone %d: got %+v, want the relation %d", i, got, test.want)
				}
			}
		})
	}
}

func TestRevertOfACommitOfYourMerge(t *testing.T) {
	o := newOrigin(t)
	o.git("switch", "--create", "feature")
	inside := o.commit("app", "2")
	o.commit("README", "2")
	o.git("switch", "main")
	o.git("merge", "--no-ff", "--no-edit", "feature")
	if ask := start(t, o.clone()); ask(o.revert(inside)).Relation != change.Reverts {
		t.Error("it is not taken for a revert")
	}
}

func TestMovingYourNewFileIsNoRevert(t *testing.T) {
	o := newOrigin(t)
	o.commit("new", "1")
	ask := start(t, o.clone())
	o.git("mv", "new", "moved")
	if got := ask(o.commit("README", "2")); got.Relation != change.Contains {
		t.Errorf("got %+v", got)
	}
}

func TestOneCheckoutAnswersInAnyOrder(t *testing.T) {
	o := newOrigin(t)
	earlier := o.git("rev-parse", "HEAD^")
	mine := o.commit("app", "2")
	ask := start(t, o.clone())
	later, reverted := o.commit("README", "2"), o.revert(mine)
	got := fmt.Sprint(ask(reverted).Relation, ask(earlier).Relation, ask(later).Relation)
	if want := fmt.Sprint(change.Reverts, change.Apart, change.Contains); got != want {
		t.Errorf("got the relations %s, want %s", got, want)
	}
}

func TestDoubts(t *testing.T) {
	o := newOrigin(t)
	dir, alone := o.clone(), o.clone()
	o.gitIn(alone, "remote", "remove", "origin")
	for _, test := range []struct{ dir, commit, want string }{
		{dir, strings.Repeat("ab", 20), "remote origin: it does not have that commit"},
		{alone, o.commit("README", "2"), "has no remote"},
		{dir, "--upload-pack=touch injected", "it is not a commit hash"},
	} {
		if got := start(t, test.dir)(test.commit); got.Relation == change.Contains || !strings.Contains(got.Doubt, test.want) {
			t.Errorf("%s: got %+v, want the doubt %q", test.commit, got, test.want)
		}
	}
}

// serve has the origin served over HTTP to one user. It repeats a wrong credential, as a careless server might.
func (o *origin) serve(password string, hangs *atomic.Bool) *httptest.Server {
	backend := &cgi.Handler{
		Path: filepath.Join(o.git("--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + filepath.Dir(o.dir), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, given, _ := r.BasicAuth(); {
		case hangs.Swap(false):
			<-r.Context().Done()
		case given != password || len(r.Header.Values("Authorization")) != 1:
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, "wrong password "+given, http.StatusUnauthorized)
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	o.t.Cleanup(server.Close)
	return server
}

func TestCredentialsOfTheCheckout(t *testing.T) {
	o := newOrigin(t)
	address := o.serve("hunter2", new(atomic.Bool)).URL + "/shop"
	const header = "AUTHORIZATION: basic Y2k6aHVudGVyMg==" // ci:hunter2
	withUser := func(password string) string { return strings.Replace(address, "//", "//ci:"+password+"@", 1) }
	tests := map[string]struct {
		configure func(dir string)
		doubt     string
	}{
		"in the address": {configure: func(dir string) { o.gitIn(dir, "remote", "set-url", "origin", withUser("hunter2")) }},
		"in a header":    {configure: func(dir string) { o.gitIn(dir, "config", "http."+address+".extraheader", header) }},
		"in a file that only this folder includes": {configure: func(dir string) {
			file := filepath.Join(t.TempDir(), "credentials")
			o.gitIn(dir, "config", "--file", file, "http."+address+".extraheader", header)
			o.gitIn(dir, "config", "includeIf.gitdir:"+dir+"/.git.path", file)
		}},
		"from a helper": {configure: func(dir string) {
			o.gitIn(dir, "config", "credential.helper", "!f() { echo username=ci; echo password=hunter2; }; f")
		}},
		"wrong": {func(dir string) { o.gitIn(dir, "remote", "set-url", "origin", withUser("hunter3")) }, "refuses the checkout's credentials"},
		"none":  {func(string) {}, "refuses the checkout's credentials"},
	}
	clones := map[string]string{}
	for name, test := range tests {
		clones[name] = o.clone()
		o.gitIn(clones[name], "remote", "set-url", "origin", address)
		test.configure(clones[name])
	}
	later := o.commit("README", "2")
	for name, test := range tests {
		got := start(t, clones[name])(later)
		if (got.Relation == change.Contains) != (test.doubt == "") || !strings.Contains(got.Doubt, test.doubt) || strings.Contains(got.Doubt, "hunter") {
			t.Errorf("%s: got %+v, want the doubt %q", name, got, test.doubt)
		}
	}
}

func TestCloseEndsAFetchThatHangs(t *testing.T) {
	o := newOrigin(t)
	var hangs atomic.Bool
	hangs.Store(true)
	dir, mine := o.clone(), o.head()
	o.gitIn(dir, "remote", "set-url", "origin", o.serve("", &hangs).URL+"/shop")
	c := open(t, dir)
	h := c.Start(t.Context())
	h.Ask(change.Question{Expected: mine, Commit: o.commit("README", "2")})
	for hangs.Load() {
		o.head() // it passes a moment
	}
	h.Close() // the server's Close then returns only if git's helper has gone too
	if h.scratch.path != "" {
		t.Errorf("%s is left", h.scratch.path)
	}
}

func TestCheckoutOfAnotherUser(t *testing.T) {
	o := newOrigin(t)
	dir := o.clone()
	if exec.Command("chown", "-R", "12345", dir).Run() != nil {
		t.Skip("only root can give a folder away")
	}
	if got := start(t, dir)(o.commit("README", "2")); got.Relation != change.Contains {
		t.Errorf("got %+v", got)
	}
}

func TestResolve(t *testing.T) {
	o := newOrigin(t)
	o.git("tag", "--annotate", "--message=Release", "v1.2.3")
	mine := o.head()
	c := open(t, o.clone())
	for text, want := range map[string]bool{
		mine: true, strings.ToUpper(mine[:7]): true, "sha1:" + mine: true, "main@sha1:" + mine: true, "v1.2.3": true, "refs/tags/v1.2.3": true,
		mine[:6]: false, strings.Repeat("ab", 20): false, "1.2.4": false, "--all": false, ":/Change": false, "HEAD": false, "main": false,
	} {
		if commit, found := c.Resolve(t.Context(), change.ExpectedRevision{Text: text}.GitName()); found != want || found && commit != mine {
			t.Errorf("%s: got %q and %t, want %t", text, commit, found, want)
		}
	}
	if err := At(t.TempDir()).Open(t.Context(), AnyOwner); err == nil || !strings.Contains(err.Error(), "is not a git checkout") {
		t.Errorf("an empty folder: got %v", err)
	}
}

func TestRenameThatIsUndoneByHandIsARevert(t *testing.T) {
	o := newOrigin(t)
	o.commit("job-v1", "1")
	o.git("mv", "job-v1", "job-v2")
	mine := o.commit("app", "2")
	ask := start(t, o.clone())
	o.git("revert", "--no-commit", mine)
	o.git("commit", "-m", "Go back")
	if got := ask(o.head()); got.Relation != change.Reverts {
		t.Errorf("got %+v", got)
	}
}
