package git

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/pattern"
)

// revertOf is what git revert writes into its message.
var revertOf = pattern.Lazy(`This reverts commit ([0-9a-f]{7,64})\b`)

// logFormat prints three parts: a commit with its parents, its author date and subject (which a cherry-pick keeps), and
// its message.
const logFormat = "--format=%H %P%n%at %s%n%B"

// isReverted reports whether the expected commit has been reverted. It compares the expected commit's files first, and
// reads commit messages if the files do not decide. So it misses a commit that sets your line back by hand and also
// changes another line of the same file. between is the result of logBetween.
func (c *comparison) isReverted(between string) bool {
	own := []string{c.expected}
	if len(c.parents) > 0 {
		if reverted, settled := c.byFiles(); settled {
			return reverted
		}
		// If the expected commit merges a pull request, add the pull request's commits.
		own = append(own, lines(c.run("rev-list", c.parents[0]+".."+c.expected))...)
	}
	_, original, _ := strings.Cut(c.run("log", "--max-count=1", logFormat, c.expected), "\n")
	return byMessages(own, between, func(commit, authorship string) bool {
		return strings.HasPrefix(original, authorship+"\n") && len(c.own) > 0 &&
			slices.Equal(c.changedFiles("--no-renames", commit+"^", commit), c.own)
	})
}

// byFiles decides by the files that the expected commit has changed. The commit is not reverted if they are all as it
// left them, and is reverted if they are all as they were before it. Otherwise settled is false.
func (c *comparison) byFiles() (reverted, settled bool) {
	switch {
	case len(c.own) == 0:
		return false, false
	case c.firstOwnIn("--no-renames", c.expected, c.other) == "":
		return false, true
	}
	// If the expected commit added a file that was moved later, the path is missing just as after a revert, but that is
	// no revert. If the expected commit itself moved a file, and the file is back at its old path, that is a revert.
	renamesOwn := func(from, to string) bool { return c.firstOwnIn("--find-renames", "--diff-filter=R", from, to) != "" }
	reverted = c.firstOwnIn("--no-renames", c.parents[0], c.other) == "" && (!renamesOwn(c.other, c.expected) || renamesOwn(c.expected, c.other))
	return reverted, reverted
}

// byMessages reports whether a commit in own, or a merge that brought it in, has been reverted and not applied again.
// isPick reports whether a commit is a cherry-pick of the expected commit.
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
		// The change was applied again here, so older reverts do not matter.
		if isPick(commit, authorship) && !slices.ContainsFunc(mergesOf(commit, entries), isReverted) {
			break
		}
		for _, match := range revertOf().FindAllStringSubmatch(message, -1) {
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

// addRevertedEarlierCommits handles a push of several commits, of which an earlier commit has been undone by git
// revert. It adds that commit's files to c.own. Git does not record where a push began, so the same author's commits
// just before the expected commit are assumed to be part of the push. Any other way of undoing those commits is not
// seen.
func (c *comparison) addRevertedEarlierCommits(between string) {
	reverts := revertOf().FindAllStringSubmatch(between, -1)
	if len(reverts) == 0 {
		return
	}
	log := lines(c.run("log", "--first-parent", fmt.Sprint("--max-count=", firstDepth), "--format=%H %ae", c.expected))
	var yours string
	for _, entry := range log {
		commit, author, _ := strings.Cut(entry, " ")
		if yours = cmp.Or(yours, author); author != yours {
			break
		}
		if slices.ContainsFunc(reverts, func(match []string) bool { return strings.HasPrefix(commit, match[1]) }) {
			c.own = append(c.own, c.changedFiles("--no-renames", commit+"^", commit)...)
		}
	}
	slices.Sort(c.own)
}
