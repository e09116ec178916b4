package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/pattern"
)

// firstDepth is how much history is fetched at first, and maxDepth how much if that does not reach the expected commit.
const firstDepth, maxDepth = 50, 2000

var (
	hash     = pattern.Lazy(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	parentOf = pattern.Lazy(`(?m)^parent (\w+)$`)
)

// pair is the expected commit and another one, as whole hashes.
type pair struct {
	expected, other string
	// parents are the expected commit's parents. They are read from the commit object, so they are known in a shallow
	// clone.
	parents []string
}

// relate answers a question from the local commits, and fetches only if those are not enough.
func (s *scratch) relate(ctx context.Context, q change.Question) (change.Answer, error) {
	if !hash().MatchString(q.Commit) {
		return change.Answer{}, errors.New("it is not a commit hash")
	}
	p, err := s.find(ctx, q)
	if err != nil {
		return change.Answer{Relation: change.NoCheckout}, err
	}
	if slices.Contains(p.parents, p.other) {
		return change.Answer{Relation: change.Apart}, nil
	}
	between, err := s.logBetween(ctx, p)
	if err != nil || between == "" {
		return change.Answer{Relation: change.Apart}, err
	}
	c, err := s.compare(ctx, p)
	if err != nil {
		return change.Answer{}, err
	}
	answer := change.Answer{Relation: change.Contains}
	if q.Allowance == change.IfUntouched {
		c.addRevertedEarlierCommits(between)
		if answer.File = c.firstOwnIn("--no-renames", p.expected, p.other); answer.File != "" {
			answer.Relation = change.Overwrites
		}
	} else if c.isReverted(between) {
		answer.Relation = change.Reverts
	}
	if c.err != nil {
		return change.Answer{}, fmt.Errorf("git cannot compare their files: %w", c.err)
	}
	return answer, nil
}

// find looks the expected commit up in the checkout.
func (s *scratch) find(ctx context.Context, q change.Question) (p pair, err error) {
	if err := s.Open(ctx, TrustedOwner); err != nil {
		return p, err
	}
	expected, found := s.Resolve(ctx, q.Expected)
	object, err := s.Checkout.git(ctx, "cat-file", "commit", expected)
	if !found || err != nil {
		return p, fmt.Errorf("the checkout %s does not have the expected commit; check that commit out, or set checkout to a clone that has it", s.Checkout)
	}
	p.expected, p.other = expected, q.Commit
	header, _, _ := strings.Cut(object, "\n\n")
	for _, match := range parentOf().FindAllStringSubmatch(header, -1) {
		p.parents = append(p.parents, match[1])
	}
	return p, nil
}

// logBetween returns the log of the commits that lead from the expected commit to the other commit, newest first. It is
// empty if the other commit does not descend from the expected commit. Commit dates are not used, since a committer's
// clock can be wrong.
func (s *scratch) logBetween(ctx context.Context, p pair) (string, error) {
	if s.path == "" {
		if err := s.create(ctx); err != nil {
			return "", err
		}
	}
	// A ref tells the remote that the commit is here already.
	if _, err := s.git(ctx, "update-ref", "refs/known/"+p.expected, p.expected); err != nil {
		return "", fmt.Errorf("git cannot read %.7s in the checkout", p.expected)
	}
	whole := s.hasAllBetween(ctx, p)
	for _, depth := range []int{firstDepth, maxDepth} {
		if whole {
			break
		}
		if err := s.fetch(ctx, p.other, depth); err != nil {
			return "", err
		}
		// To recognise an earlier commit, or a commit of another branch, git needs the expected commit's history too.
		whole = s.hasAllBetween(ctx, p) || s.fetch(ctx, p.expected, depth) == nil && s.hasAllBetween(ctx, p)
	}
	between, err := s.git(ctx, "log", "-z", "--ancestry-path", "--topo-order", logFormat, p.expected+".."+p.other)
	switch {
	case err != nil:
		return "", fmt.Errorf("git log has failed: %w", err)
	case between == "" && !whole:
		return "", errTooDeep
	}
	return between, nil
}

// hasAllBetween reports whether the other commit is present, with all its ancestors that are not also ancestors of the
// expected commit.
func (s *scratch) hasAllBetween(ctx context.Context, p pair) bool {
	// With --missing, a partial clone does not fetch the commit's whole history by itself.
	out, err := s.git(ctx, "rev-list", "--missing=allow-any", p.other, "^"+p.expected)
	boundary := s.boundary()
	return err == nil && !slices.ContainsFunc(lines(out), func(commit string) bool { return slices.Contains(boundary, commit) })
}
