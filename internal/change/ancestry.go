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

// Ancestry is what git has said of the commits that controllers report, under allow-later-commits.
// A nil Ancestry knows no commit.
type Ancestry struct {
	expected  string
	relations map[string]Relation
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
	return true
}

// first returns the first of the commits that has this relation to the expected one, or "".
func (a *Ancestry) first(commits []string, relation Relation) string {
	if a == nil {
		return ""
	}
	for _, commit := range commits {
		if found, _ := a.relationOf(commit); found == relation {
			return commit
		}
	}
	return ""
}

// Questions returns what git has yet to say about the commits of some revisions.
func (a *Ancestry) Questions(revisions ...Revision) (questions []Question) {
	if a == nil {
		return nil
	}
	for _, revision := range revisions {
		for _, commit := range revision.commits {
			question := Question{a.expected, commit}
			// The digits in a chart's version are too few to fetch a commit by.
			if _, known := a.relationOf(commit); !known && len(commit) == len(a.expected) && !slices.Contains(questions, question) {
				questions = append(questions, question)
			}
		}
	}
	return questions
}

func (a *Ancestry) relationOf(commit string) (_ Relation, known bool) {
	for whole, relation := range a.relations {
		if strings.HasPrefix(whole, commit) {
			return relation, true
		}
	}
	return Apart, false
}
