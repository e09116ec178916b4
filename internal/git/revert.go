package git

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
)

// revertOf is what git revert writes into its message.
var revertOf = regexp.MustCompile(`This reverts commit ([0-9a-f]{7,64})\b`)

// logFormat gives a commit and its parents, then what a cherry-pick keeps of it, and then its message.
const logFormat = "--format=%H %P%n%at %s%n%B"

// isReverted goes by the files that the expected commit has changed, where they settle it, and otherwise by messages.
// between is the log of the commits that lead from the expected one to the other, newest first.
func (s *scratch) isReverted(ctx context.Context, q change.Question, parents []string, between string) bool {
	own := []string{q.Expected}
	if len(parents) > 0 && (!slices.Contains(s.boundary(), q.Expected) || s.fetch(ctx, q.Expected, firstDepth) == nil) {
		if reverted, settled := s.byFiles(ctx, q, parents[0]); settled {
			return reverted
		}
		merged, _ := s.git(ctx, "rev-list", parents[0]+".."+q.Expected) // those of a pull request, if the commit is its merge
		own = append(own, lines(merged)...)
	}
	original, _ := s.git(ctx, "log", "--max-count=1", logFormat, q.Expected)
	return byMessages(own, between, func(commit, authorship string) bool {
		if _, rest, _ := strings.Cut(original, "\n"); !strings.HasPrefix(rest, authorship+"\n") {
			return false
		}
		picked, _ := s.changedFiles(ctx, commit+"^", commit)
		own, _ := s.changedFiles(ctx, q.Expected+"^", q.Expected)
		return len(own) > 0 && slices.Equal(picked, own)
	})
}

// byFiles settles it if all the files that the expected commit has changed are as it left them, or all are as it found them.
func (s *scratch) byFiles(ctx context.Context, q change.Question, parent string) (reverted, settled bool) {
	own, err := s.changedFiles(ctx, "--no-renames", parent, q.Expected)
	noneOfThemIn := func(diff ...string) bool {
		changed, err := s.changedFiles(ctx, diff...)
		return err == nil && !slices.ContainsFunc(own, func(file string) bool {
			_, found := slices.BinarySearch(changed, file)
			return found
		})
	}
	switch {
	case err != nil || len(own) == 0:
		return false, false
	case noneOfThemIn("--no-renames", q.Expected, q.Commit):
		return false, true
	}
	// A new file that has been moved since is gone from its path, just as if it had been reverted. A file that is back at a
	// path that the expected commit has taken it from is a revert all the same.
	renamesOwn := func(from, to string) bool { return !noneOfThemIn("--find-renames", "--diff-filter=R", from, to) }
	reverted = noneOfThemIn("--no-renames", parent, q.Commit) && (!renamesOwn(q.Commit, q.Expected) || renamesOwn(q.Expected, q.Commit))
	return reverted, reverted
}

// changedFiles returns the paths of a diff in order.
func (s *scratch) changedFiles(ctx context.Context, diff ...string) ([]string, error) {
	out, err := s.git(ctx, append([]string{"diff-tree", "-r", "-z", "--name-only"}, diff...)...)
	return slices.Sorted(strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })), err
}

// byMessages reports whether one of the own commits, or a merge that has brought them in, is reverted and has not been
// applied again. isPick tells a cherry-pick of the expected commit.
func byMessages(own []string, between string, isPick func(commit, authorship string) bool) bool {
	entries := strings.Split(strings.TrimSuffix(between, "\x00"), "\x00")
	own = append(own, mergesOf(own[0], entries)...)
	var reverted []string
	isReverted := func(commit string) bool {
		return slices.ContainsFunc(reverted, func(digits string) bool { return strings.HasPrefix(commit, digits) })
	}
	for _, entry := range entries {
		header, rest, _ := strings.Cut(entry, "\n")
		commit, _, _ := strings.Cut(header, " ")
		if isReverted(commit) { // a revert can be reverted in turn
			continue
		}
		authorship, message, _ := strings.Cut(rest, "\n")
		if isPick(commit, authorship) && !slices.ContainsFunc(mergesOf(commit, entries), isReverted) { // what has come before it no longer matters
			break
		}
		for _, match := range revertOf.FindAllStringSubmatch(message, -1) {
			reverted = append(reverted, match[1])
		}
	}
	return slices.ContainsFunc(own, isReverted)
}

// mergesOf returns the merges in a log that have brought a commit into a branch that did not have it.
func mergesOf(commit string, entries []string) (merges []string) {
	children, firstParent := map[string][]string{}, map[string]string{}
	for _, entry := range entries {
		header, _, _ := strings.Cut(entry, "\n")
		child, parents, _ := strings.Cut(header, " ")
		firstParent[child], _, _ = strings.Cut(parents, " ")
		for parent := range strings.FieldsSeq(parents) {
			children[parent] = append(children[parent], child)
		}
	}
	contains := map[string]bool{}
	for next := []string{commit}; len(next) > 0; next = next[1:] {
		if !contains[next[0]] {
			contains[next[0]], next = true, append(next, children[next[0]]...)
		}
	}
	for descendant := range contains {
		if descendant != commit && !contains[firstParent[descendant]] {
			merges = append(merges, descendant)
		}
	}
	return merges
}
