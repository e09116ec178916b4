package git

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// revertOf is what git revert writes into its message.
var revertOf = regexp.MustCompile(`This reverts commit ([0-9a-f]{7,64})\b`)

// logFormat gives a commit and its parents, then what a cherry-pick keeps of it, and then its message.
const logFormat = "--format=%H %P%n%at %s%n%B"

// isReverted goes by the files that the expected commit has changed, where they settle it, and otherwise by messages.
// between is the log of the commits that lead from the expected one to the other, newest first.
func (c *comparison) isReverted(between string) bool {
	own := []string{c.expected}
	if len(c.parents) > 0 {
		if reverted, settled := c.byFiles(); settled {
			return reverted
		}
		own = append(own, lines(c.run("rev-list", c.parents[0]+".."+c.expected))...) // those of a pull request, if the commit is its merge
	}
	_, original, _ := strings.Cut(c.run("log", "--max-count=1", logFormat, c.expected), "\n")
	return byMessages(own, between, func(commit, authorship string) bool {
		return strings.HasPrefix(original, authorship+"\n") && len(c.own) > 0 &&
			slices.Equal(c.changedFiles("--no-renames", commit+"^", commit), c.own)
	})
}

// byFiles settles it if all the files that the expected commit has changed are as it left them, or all are as it found them.
func (c *comparison) byFiles() (reverted, settled bool) {
	switch {
	case len(c.own) == 0:
		return false, false
	case c.firstOwnIn("--no-renames", c.expected, c.other) == "":
		return false, true
	}
	// A new file that has been moved since is gone from its path, just as if it had been reverted. A file that is back at a
	// path that the expected commit has taken it from is a revert all the same.
	renamesOwn := func(from, to string) bool { return c.firstOwnIn("--find-renames", "--diff-filter=R", from, to) != "" }
	reverted = c.firstOwnIn("--no-renames", c.parents[0], c.other) == "" && (!renamesOwn(c.other, c.expected) || renamesOwn(c.expected, c.other))
	return reverted, reverted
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

// adoptRevertedParts adds to the expected commit's files those of an earlier part of the same change that has been reverted
// since. A push often has several commits, and nothing in git marks where it began, so the commits of the same author that
// come just before the expected one are taken for its parts.
func (c *comparison) adoptRevertedParts(between string) {
	reverts := revertOf.FindAllStringSubmatch(between, -1)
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
