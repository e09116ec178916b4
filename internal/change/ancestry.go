package change

import (
	"slices"
	"strings"
)

// Relation is what a commit is to the expected one.
type Relation int

const (
	// Apart is an earlier commit, one of another history, or one of which git will never be able to tell.
	Apart Relation = iota
	// InDoubt is one of which git cannot tell at present, so that another answer may follow.
	InDoubt
	// Contains is the expected commit, or one that descends from it.
	Contains
	// Reverts is a descendant in which the expected commit has been reverted.
	Reverts
)

// Question asks what a commit is to the expected one. Both are whole hashes in lower case.
type Question struct{ Expected, Commit string }

// Answer is git's answer to a Question. Doubt says why git cannot tell.
type Answer struct {
	Question
	Relation Relation
	Doubt    string
}

// Ancestry is what git has said of the commits that controllers report, under allow-later-commits. It asks nothing
// itself: it notes each commit that it could not place, for the caller to ask about. A nil Ancestry knows no commit.
type Ancestry struct {
	expected   string
	relations  map[string]Relation
	unanswered []Question
	answers    int
}

// NewAncestry starts from the whole hash of the expected commit.
func NewAncestry(expected string) *Ancestry {
	return &Ancestry{expected: expected, relations: map[string]Relation{expected: Contains}}
}

// Learn takes an answer, and reports whether it is about this expected commit.
func (a *Ancestry) Learn(answer Answer) bool {
	if a == nil || answer.Expected != a.expected {
		return false
	}
	a.relations[answer.Commit] = answer.Relation
	a.answers++
	return true
}

// Answers counts the calls of Learn. What has been derived from the Ancestry is outdated when that grows.
func (a *Ancestry) Answers() int {
	if a == nil {
		return 0
	}
	return a.answers
}

// Unanswered returns the questions that have come up since the last call.
func (a *Ancestry) Unanswered() (questions []Question) {
	questions, a.unanswered = a.unanswered, nil
	return questions
}

// first returns the first of the commits that has this relation to the expected one, or "".
func (a *Ancestry) first(commits []string, relation Relation) string {
	if a == nil {
		return ""
	}
	for _, commit := range commits {
		if a.relationOf(commit) == relation {
			return commit
		}
	}
	return ""
}

func (a *Ancestry) relationOf(commit string) Relation {
	relation, known := a.relations[commit]
	switch question := (Question{a.expected, commit}); {
	case known:
	case len(commit) < len(a.expected): // the digits in a chart's version are too few to fetch a commit by
		for whole, relation := range a.relations {
			if strings.HasPrefix(whole, commit) {
				return relation
			}
		}
	case len(commit) == len(a.expected) && !slices.Contains(a.unanswered, question):
		a.unanswered = append(a.unanswered, question)
	}
	return relation
}
