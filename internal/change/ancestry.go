package change

import (
	"slices"
	"strings"
)

// Allowance says which of the commits that descend from the expected one count as that.
type Allowance int

const (
	// UnlessReverted is allow-later-commits: true.
	UnlessReverted Allowance = iota
	// IfUntouched is auto, which asks that every file that the expected commit has changed is as that left it.
	IfUntouched
)

// Relation is what a commit is to the expected one.
type Relation int

const (
	// Apart is an earlier commit, one of another history, or one of which git will never be able to tell.
	Apart Relation = iota
	// InDoubt is one of which git cannot tell at present, so that another answer may follow.
	InDoubt
	// Contains is the expected commit, or a descendant that counts as that.
	Contains
	// Reverts is a descendant in which the expected commit has been reverted. It is found under UnlessReverted.
	Reverts
	// Overwrites is a descendant that has changed one of the expected commit's files. It is found under IfUntouched.
	Overwrites
	// NoCheckout is the answer about any commit where there is no checkout to ask.
	NoCheckout
)

// Question asks what a commit is to the expected one. Both are hex digits in lower case, and Commit is a whole hash.
type Question struct {
	Expected, Commit string
	Allowance        Allowance
}

// Answer is git's answer to a Question.
type Answer struct {
	Question
	Relation Relation
	// Doubt says why git cannot tell, and File is one that the commit overwrites.
	Doubt, File string
}

// Ancestry is what git has said of the commits that controllers report. A nil Ancestry knows no commit.
type Ancestry struct {
	expected  string
	allowance Allowance
	answers   map[string]Answer
	// noCheckout says why git cannot be asked, once that is known.
	noCheckout string
	// adopted is set in the Ancestry of Latest, which knows no commit itself. It has one for each commit that has been adopted.
	adopted map[string]*Ancestry
}

// NewAncestry starts from the hex digits of the expected commit.
func NewAncestry(expected string, allowance Allowance) *Ancestry {
	return &Ancestry{expected: expected, allowance: allowance, answers: map[string]Answer{expected: {Relation: Contains}}}
}

// NewLatestAncestry is the Ancestry of Latest.
func NewLatestAncestry(allowance Allowance) *Ancestry {
	return &Ancestry{allowance: allowance, adopted: map[string]*Ancestry{}}
}

func (a *Ancestry) of(commit string) *Ancestry {
	if a == nil {
		return nil
	}
	if a.adopted[commit] == nil {
		a.adopted[commit] = NewAncestry(commit, a.allowance)
	}
	return a.adopted[commit]
}

// AllowsAny reports whether the user has said that any later commit will do, whatever it changes.
func (a *Ancestry) AllowsAny() bool { return a != nil && a.allowance == UnlessReverted }

// Learn takes an answer, and reports whether it is to a question of this Ancestry.
func (a *Ancestry) Learn(answer Answer) bool {
	if a != nil && a.adopted != nil {
		return a.adopted[answer.Expected].Learn(answer)
	}
	if a == nil || answer.Expected != a.expected || answer.Allowance != a.allowance {
		return false
	}
	if answer.Relation == NoCheckout {
		a.noCheckout = answer.Doubt
	}
	a.answers[answer.Commit] = answer
	return true
}

// first returns the first of the commits that has this relation to the expected one, or "".
func (a *Ancestry) first(commits []string, relation Relation) string {
	if a == nil {
		return ""
	}
	for _, commit := range commits {
		if answer, _ := a.about(commit); answer.Relation == relation {
			return commit
		}
	}
	return ""
}

// Questions returns what git has yet to say about the commits of some revisions.
func (a *Ancestry) Questions(revisions ...Revision) (questions []Question) {
	const sha1Digits = 40
	if a == nil || a.adopted != nil || a.noCheckout != "" {
		return nil
	}
	for _, revision := range revisions {
		for _, commit := range revision.commits {
			question := Question{a.expected, commit, a.allowance}
			// The digits in a chart's version are too few to fetch a commit by, and those of a digest too many.
			isWhole := len(commit) == max(sha1Digits, len(a.expected))
			if _, known := a.about(commit); !known && isWhole && !slices.Contains(questions, question) {
				questions = append(questions, question)
			}
		}
	}
	return questions
}

func (a *Ancestry) about(commit string) (_ Answer, known bool) {
	for digits, answer := range a.answers {
		if strings.HasPrefix(digits, commit) || strings.HasPrefix(commit, digits) {
			return answer, true
		}
	}
	return Answer{}, false
}

// Advice says, after a semicolon, what would let a later commit count. It is empty if one counts already.
func (a *Ancestry) Advice() string {
	switch {
	case a == nil:
		return "; if a later commit that contains yours will do, set allow-later-commits"
	case a.noCheckout != "":
		return "; allow-later-commits would accept a later commit that leaves your files alone, but " + a.noCheckout
	}
	return ""
}
