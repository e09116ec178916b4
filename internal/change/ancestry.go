package change

import (
	"slices"
	"strings"
)

// Allowance says which descendants of the expected commit count as the expected commit.
type Allowance int

const (
	// UnlessReverted is allow-later-commits: true. A descendant counts unless it reverts the expected commit.
	UnlessReverted Allowance = iota
	// IfUntouched is allow-later-commits: auto. A descendant counts if every file that the expected commit changed is
	// still as the expected commit left it.
	IfUntouched
)

// Relation is how a commit relates to the expected commit.
type Relation int

const (
	// Apart is an earlier commit, a commit of another history, or a commit whose relation git will never be able to
	// find.
	Apart Relation = iota
	// InDoubt means that git cannot find the relation at present. Another answer may follow.
	InDoubt
	// Contains is the expected commit, or a descendant that counts as the expected commit.
	Contains
	// Reverts is a descendant in which the expected commit has been reverted. It is found under UnlessReverted.
	Reverts
	// Overwrites is a descendant that has changed one of the expected commit's files. It is found under IfUntouched.
	Overwrites
	// NoCheckout is the answer about any commit where there is no checkout to ask.
	NoCheckout
)

// Question asks how Commit relates to the expected commit. Both are lower-case hex digits, and Commit is a full hash.
type Question struct {
	Expected, Commit string
	Allowance        Allowance
}

// Answer is git's answer to a Question.
type Answer struct {
	Question
	Relation Relation
	// Doubt says why git cannot find the relation. File is a file of the expected commit that Commit has changed again.
	Doubt, File string
}

// Ancestry is what git has said of the commits that controllers report. A nil Ancestry knows no commit.
type Ancestry struct {
	expected  string
	allowance Allowance
	answers   map[string]Answer
	// noCheckout says why git cannot be asked, once that is known.
	noCheckout string
	// adopted is set only in the Ancestry of Latest, which has no expected commit of its own. It holds an Ancestry for
	// each commit that a target has adopted as the latest revision.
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

func (a *Ancestry) forAdopted(commit string) *Ancestry {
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

// Learn stores an answer, and reports whether the answer is to a question of this Ancestry.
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

// firstWithRelation returns the first of the commits that has this relation to the expected commit, or "".
func (a *Ancestry) firstWithRelation(commits []string, relation Relation) string {
	if a == nil {
		return ""
	}
	for _, commit := range commits {
		if answer, _ := a.answerFor(commit); answer.Relation == relation {
			return commit
		}
	}
	return ""
}

// Questions returns a question for each commit of the revisions that git has not answered for yet.
func (a *Ancestry) Questions(revisions ...Revision) (questions []Question) {
	const sha1Digits = 40
	if a == nil || a.adopted != nil || a.noCheckout != "" {
		return nil
	}
	for _, revision := range revisions {
		for _, commit := range revision.commits {
			question := Question{a.expected, commit, a.allowance}
			// Only a full commit hash can be fetched. The digits in a chart's version are too few, and a digest has too
			// many.
			isWhole := len(commit) == max(sha1Digits, len(a.expected))
			if _, known := a.answerFor(commit); !known && isWhole && !slices.Contains(questions, question) {
				questions = append(questions, question)
			}
		}
	}
	return questions
}

func (a *Ancestry) answerFor(commit string) (_ Answer, known bool) {
	for digits, answer := range a.answers {
		if strings.HasPrefix(digits, commit) || strings.HasPrefix(commit, digits) {
			return answer, true
		}
	}
	return Answer{}, false
}

// Advice says what would let a later commit count, as a clause that starts with a semicolon. It is empty if later
// commits can count already.
func (a *Ancestry) Advice() string {
	switch {
	case a == nil:
		return "; if a later commit that contains yours will do, set allow-later-commits"
	case a.noCheckout != "":
		return "; a later commit that leaves your files alone would count as yours, but " + a.noCheckout
	}
	return ""
}
