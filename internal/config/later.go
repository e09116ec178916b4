package config

import (
	"context"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/git"
	"github.com/kubewait/kubewait/internal/wait"
)

const laterInput = "allow-later-commits"

// allowLaterCommits sets, for each wait, which later commits are accepted in place of the expected commit. With auto it
// does not run git: the checkout is opened only when the cluster shows a different commit. A checkout's settings can
// name programs to run, so auto uses only a checkout that git itself trusts. With true, any owner is accepted.
func (c *Config) allowLaterCommits(ctx context.Context, entries []locatedEntry, waits []wait.Wait) error {
	checkout := git.At(c.Checkout)
	var unused error
	for i, e := range entries {
		expected := &waits[i].ExpectRevision
		switch allow := e.AllowLaterCommits; {
		case !allow.Set && expected.IsLatest:
			expected.Later, c.Git = change.NewLatestAncestry(change.IfUntouched), checkout
		case !allow.Set && expected.IsGitHash():
			expected.Later, c.Git = change.NewAncestry(expected.GitName(), change.IfUntouched), checkout
		case !allow.Set || !bool(allow.Value):
		case !expected.IsSet(): // an entry of waits may only have inherited the input
			unused = e.locate(invalid(laterInput, "it needs a git commit in expect-revision; check what fills that"))
		case expected.IsLatest:
			if err := checkout.Open(ctx, git.AnyOwner); err != nil {
				return e.locate(&inputError{laterInput, err})
			}
			expected.Later, c.Git = change.NewLatestAncestry(change.UnlessReverted), checkout
		default:
			commit, err := findCommit(ctx, checkout, *expected)
			if err != nil {
				return e.locate(err)
			}
			expected.Later, c.Git = change.NewAncestry(commit, change.UnlessReverted), checkout
		}
	}
	if c.Git == nil {
		return unused
	}
	return nil
}

func findCommit(ctx context.Context, checkout *git.Checkout, expected change.ExpectedRevision) (string, error) {
	if err := checkout.Open(ctx, git.AnyOwner); err != nil {
		return "", &inputError{laterInput, err}
	}
	commit, found := checkout.Resolve(ctx, expected.GitName())
	if !found {
		return "", invalid(laterInput, "expect-revision %.300q is not a commit in the git checkout %s; give 7 or more digits of "+
			"a commit that is there, or set checkout to a clone of the repository that is deployed", expected.Text, checkout)
	}
	return commit, nil
}
