package replay

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
)

// whereGitSays is a checkout in which commit 3 has this answer, and any other is apart from yours.
func whereGitSays(answer change.Answer) *checkout {
	return &checkout{knows: map[string]change.Answer{commit("3"): answer}}
}

// teammateIsFirst has Flux go from commit 1 straight to commit 3.
func teammateIsFirst() fluxScript {
	s := newFluxScript()
	s.At(time.Minute)
	s.fetches("repo", "3")
	s.applies("root", "3")
	s.applies("app", "3")
	return s
}

func TestTeammatesCommitByDefault(t *testing.T) {
	for _, target := range []string{child, "kustomization/root"} {
		for answer, want := range map[change.Answer]ending{
			{Relation: change.Contains}:                            passes(time.Minute).saying("the later commit 3333333 contains commit 2222222"),
			{Relation: change.Overwrites, File: "app/web.yaml"}:    fails(time.Minute, "Superseded", "has changed app/web.yaml again"),
			{Relation: change.InDoubt, Doubt: "it is unreachable"}: timesOut("AwaitingChange", "it has commit 3333333"),
		} {
			requiresWithGit(t, teammateIsFirst().Script, whereGitSays(answer), target+yours, want)
		}
		requires(t, teammateIsFirst().Script, target+yours, timesOut("AwaitingChange", "it has commit 3333333"))
		off := target + yours + " --allow-later-commits=false"
		requiresWithGit(t, teammateIsFirst().Script, whereGitSays(change.Answer{Relation: change.Contains}), off, timesOut("AwaitingChange", ""))
	}
}

func TestLaterCommitThatIsBeingRolledBackHasReplacedNothing(t *testing.T) {
	for _, answer := range []change.Answer{{Relation: change.Overwrites, File: "web.yaml"}, {Relation: change.Reverts}} {
		s := newArgoScript(withNoParent)
		s.syncs("app", "3")
		s.sees("app", "2")
		s.Patch("Application/app", "status: {sync: {status: OutOfSync}}")
		s.At(time.Minute)
		s.syncs("app", "2")
		requiresWithGit(t, s.Script, whereGitSays(answer), application+yours, passes(time.Minute))
	}
}

func TestParentMaySkipYourCommit(t *testing.T) {
	s := childIsFirst()
	s.At(time.Minute)
	s.fetches("repo", "3")
	s.applies("root", "3")
	s.applies("app", "3")
	requiresWithGit(t, s.Script, whereGitSays(change.Answer{Relation: change.Contains}), child+yours, passes(time.Minute))
}

func TestGitIsNotAskedWhileNoOtherCommitIsSeen(t *testing.T) {
	s, git := childIsFirst(), &checkout{}
	s.applies("root", "2")
	if requiresWithGit(t, s.Script, git, child+yours, passes(0)); len(git.asked) > 0 {
		t.Errorf("it was asked %v", git.asked)
	}
}

func TestPassWithNoExpectationSaysWhatItJudged(t *testing.T) {
	requires(t, newFluxScript().Script, child, passes(0).saying("no commit was named, so commit 1111111 was judged"))
}
