package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// comparison finds what has happened to the expected commit's files in a later commit. Only the expected commit's own
// files are compared, and for a merge the diff is against its first parent. So an override in another file is not seen.
type comparison struct {
	pair
	// own are the files that the expected commit has changed, sorted.
	own []string
	// run gives a command's output. The first failure is kept in err, and makes every result of the comparison void.
	run func(args ...string) string
	err error
}

func (s *scratch) compare(ctx context.Context, p pair) (*comparison, error) {
	c := &comparison{pair: p}
	c.run = func(args ...string) string {
		out, err := s.git(ctx, args...)
		c.err = cmp.Or(c.err, err)
		return out
	}
	if len(p.parents) == 0 {
		c.own = c.changedFiles("--root", "--no-commit-id", p.expected)
		return c, nil
	}
	if slices.Contains(s.boundary(), p.expected) {
		if err := s.fetch(ctx, p.expected, firstDepth); err != nil {
			return nil, err
		}
	}
	c.own = c.changedFiles("--no-renames", p.parents[0], p.expected)
	return c, nil
}

// changedFiles returns the sorted paths of a diff.
func (c *comparison) changedFiles(diff ...string) []string {
	out := c.run(append([]string{"diff-tree", "-r", "-z", "--name-only"}, diff...)...)
	return slices.Sorted(strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }))
}

// firstOwnIn returns the first of the expected commit's files that a diff has, or "".
func (c *comparison) firstOwnIn(diff ...string) string {
	for _, file := range c.changedFiles(diff...) {
		if _, isOwn := slices.BinarySearch(c.own, file); isOwn {
			return file
		}
	}
	return ""
}
