package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/change"
)

// askByDefault asks as allow-later-commits: auto does, with a checkout that has not been opened.
func askByDefault(t *testing.T, dir, mine, commit string) change.Answer {
	h := At(dir).Start(t.Context())
	defer h.Close()
	h.Ask(change.Question{Expected: mine[:7], Commit: commit, Allowance: change.IfUntouched})
	return <-h.Answers()
}

func TestLaterCommitCountsByDefaultIfItLeavesYourFiles(t *testing.T) {
	o := newOrigin(t)
	earlier := o.git("rev-parse", "HEAD^")
	mine := o.commit("app", "2")
	dir := o.clone()
	for _, c := range []struct {
		commit, file string
		want         change.Relation
	}{
		{earlier, "", change.Apart},
		{o.commit("README", "2"), "", change.Contains},
		{o.commit("app", "3"), "app", change.Overwrites},
		{o.commit("app", "2"), "", change.Contains},
		{o.revert(mine), "app", change.Overwrites},
	} {
		if got := askByDefault(t, dir, mine, c.commit); got.Relation != c.want || got.File != c.file || got.Doubt != "" {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestByDefaultOnlyATrustedCheckoutWithYourCommitIsAsked(t *testing.T) {
	o := newOrigin(t)
	without := o.clone()
	mine := o.commit("app", "2")
	reasons := map[string]string{t.TempDir(): "is not a git checkout", without: "does not have the expected commit"}
	if foreign := o.clone(); exec.Command("chown", "-R", "12345", foreign).Run() == nil { // only root can give a folder away
		reasons[foreign] = "does not trust"
	}
	later := o.commit("README", "2")
	for dir, want := range reasons {
		if got := askByDefault(t, dir, mine, later); got.Relation != change.NoCheckout || !strings.Contains(got.Doubt, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestCommitIsNotYoursWhileItsFilesCannotBeCompared(t *testing.T) {
	o := newOrigin(t)
	mine := o.commit("app", "2")
	undone := o.commit("app", "1")
	for _, dir := range []string{o.clone("--depth=2"), o.clone("--depth=100", "--filter=tree:0", "--no-checkout")} {
		o.gitIn(dir, "remote", "set-url", "origin", "http://127.0.0.1:1/shop")
		h := open(t, dir).Start(t.Context())
		h.Ask(change.Question{Expected: mine, Commit: undone})
		if got := <-h.Answers(); got.Relation != change.InDoubt || got.Doubt == "" {
			t.Errorf("got %+v", got)
		}
		h.Close()
	}
}

func TestCommitThatIsDatedAheadHasLaterOnes(t *testing.T) {
	o := newOrigin(t)
	o.commit("app", "2")
	amend := exec.Command("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--amend", "--no-edit")
	amend.Dir, amend.Env = o.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_COMMITTER_DATE=2090-01-01T00:00:00Z"}
	if err := amend.Run(); err != nil {
		t.Fatal(err)
	}
	ask := start(t, o.clone())
	for range firstDepth + 1 {
		o.git("commit", "--allow-empty", "--message=Nothing")
	}
	if got := ask(o.head()); got.Relation != change.Contains {
		t.Errorf("got %+v", got)
	}
}

func TestNewestQuestionIsAnsweredFirst(t *testing.T) {
	o := newOrigin(t)
	mine, dir := o.head(), o.clone()
	older, newer := o.commit("README", "2"), o.commit("README", "3")
	h := open(t, dir).Start(t.Context())
	defer h.Close()
	h.Ask(change.Question{Expected: mine, Commit: older}, change.Question{Expected: mine, Commit: newer})
	if first, second := <-h.Answers(), <-h.Answers(); first.Commit != newer || second.Commit != older {
		t.Errorf("got %+v, and then %+v", first, second)
	}
}

func TestRelativeTemporaryFolderIsNotTakenToBeInTheCheckout(t *testing.T) {
	o := &origin{t: t, dir: t.TempDir()}
	o.git("init")
	o.commit("app", "1")
	dir := o.clone()
	ask := start(t, dir) // which fails the test if the checkout changes
	t.Chdir(filepath.Dir(dir))
	t.Setenv("TMPDIR", ".")
	if got := ask(o.commit("README", "2")); got.Relation != change.Contains {
		t.Errorf("got %+v", got)
	}
}

func TestRevertOfAnEarlierCommitOfYourPushDoesNotCount(t *testing.T) {
	o := newOrigin(t)
	o.commit("theirs", "1")
	o.git("commit", "--amend", "--no-edit", "--author=Other <other@example.com>")
	theirs, first := o.head(), o.commit("app", "2")
	mine := o.commit("README", "2")
	dir := o.clone()
	if got := askByDefault(t, dir, mine, o.revert(theirs)); got.Relation != change.Contains {
		t.Errorf("after a revert of someone else's commit, got %+v", got)
	}
	if got := askByDefault(t, dir, mine, o.revert(first)); got.Relation != change.Overwrites || got.File != "app" {
		t.Errorf("got %+v", got)
	}
}
