package git

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
)

const (
	// firstDepth is how much history is fetched at first, and maxDepth how much if that does not reach the expected commit.
	firstDepth, maxDepth = 50, 2000
	// clockSlack is how many seconds a commit may be dated before its ancestor.
	clockSlack = 3600
)

var (
	hash      = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	parentOf  = regexp.MustCompile(`(?m)^parent (\w+)$`)
	committed = regexp.MustCompile(`(?m)^committer .* (\d+) [-+]\d+$`)
)

// relate answers a question from the commits that are there, and fetches only if those cannot.
func (s *scratch) relate(ctx context.Context, q change.Question) (change.Relation, error) {
	if !hash.MatchString(q.Commit) || !hash.MatchString(q.Expected) {
		return change.Apart, errors.New("it is no commit's hash")
	}
	if s.path == "" {
		if err := s.create(ctx); err != nil {
			return change.Apart, err
		}
	}
	// A ref tells the remote that the commit is here already.
	_, refErr := s.git(ctx, "update-ref", "refs/known/"+q.Expected, q.Expected)
	object, err := s.git(ctx, "cat-file", "commit", q.Expected)
	header, _, _ := strings.Cut(object, "\n\n")
	date := committed.FindStringSubmatch(header)
	if err != nil || refErr != nil || date == nil {
		return change.Apart, fmt.Errorf("git cannot read %.7s in the checkout", q.Expected)
	}
	var parents []string // a commit names them though a shallow clone lacks them
	for _, match := range parentOf.FindAllStringSubmatch(header, -1) {
		parents = append(parents, match[1])
	}
	if slices.Contains(parents, q.Commit) {
		return change.Apart, nil
	}
	since, _ := strconv.ParseInt(date[1], 10, 64)
	whole := s.reachesBack(ctx, q, since-clockSlack)
	for _, depth := range []int{firstDepth, maxDepth} {
		if !whole {
			if err := s.fetch(ctx, q.Commit, depth); err != nil {
				return change.Apart, err
			}
			whole = s.reachesBack(ctx, q, since-clockSlack)
		}
	}
	between, err := s.git(ctx, "log", "-z", "--ancestry-path", "--topo-order", logFormat, q.Expected+".."+q.Commit)
	switch {
	case err != nil:
		return change.Apart, fmt.Errorf("git log has failed: %w", err)
	case between == "" && !whole:
		return change.Apart, errTooDeep
	case between == "":
		return change.Apart, nil
	case s.isReverted(ctx, q, parents, between):
		return change.Reverts, nil
	}
	return change.Contains, nil
}

// reachesBack reports whether the commit is here, with all of its history that could descend from the expected one.
func (s *scratch) reachesBack(ctx context.Context, q change.Question, since int64) bool {
	// With --missing, a partial clone does not fetch the commit's whole history by itself.
	out, err := s.git(ctx, "rev-list", "--missing=allow-any", "--timestamp", q.Commit, "^"+q.Expected)
	boundary := s.boundary()
	return err == nil && !slices.ContainsFunc(lines(out), func(line string) bool {
		date, commit, _ := strings.Cut(line, " ")
		seconds, _ := strconv.ParseInt(date, 10, 64)
		return seconds >= since && slices.Contains(boundary, commit)
	})
}
