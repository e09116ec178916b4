package change

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// shortestCommit is how many hex digits of a commit are enough to name it.
const shortestCommit = 7

// Revision is one version of what a GitOps controller or Helm applies. It can go by several names at once: a commit,
// the tag that points at it, a chart version, a digest and a release number.
type Revision struct {
	// Text is the revision as its controller writes it.
	Text string
	// names match whole. commits match by a prefix, and are in lower case.
	names, commits []string
	// release is the number of the Helm release that has it, if one does.
	release string
}

// NewRevision reads a revision from its controller's texts. The first that is not empty is the one that is shown.
func NewRevision(texts ...string) Revision { return Revision{}.Also(texts...) }

// String names the revision for a person, as in "commit 4f2a9c1" or "chart 2.3.0". An artifact goes by the commit that it
// was built from, where that is known. Several sources have a name each.
func (r Revision) String() string {
	var names []string
	for text := range strings.SplitSeq(r.Text, ", ") {
		commit := slices.IndexFunc(r.commits, func(commit string) bool { return len(commit) == 40 })
		switch own := NewRevision(text).commits; {
		case isVersion(text) && !isHash(text):
			text = "chart " + text
		case len(own) == 0:
		case len(own[0]) == 40:
			text = "commit " + own[0][:shortestCommit]
		case commit >= 0 && text == r.Text:
			text = "commit " + r.commits[commit][:shortestCommit]
		default:
			text = "artifact " + text[:len(text)-len(own[0])+shortestCommit]
		}
		names = append(names, text)
	}
	return strings.Join(slices.Compact(names), " and ")
}

// Exact is the name by which the revision can be expected: its commit or its digest, without a branch or a tag that may
// move on, or else its version.
func (r Revision) Exact() string {
	if hash := r.Text[strings.LastIndexAny(r.Text, "@/")+1:]; isHash(hash) {
		return strings.TrimPrefix(hash, "sha1:")
	}
	return r.Text
}

// Also returns the revision with more names.
func (r Revision) Also(texts ...string) Revision {
	r.names, r.commits = slices.Clip(r.names), slices.Clip(r.commits)
	for _, text := range texts {
		if text != "" {
			r.Text = cmp.Or(r.Text, text)
			r.add(text)
		}
	}
	return r
}

// With returns the revision with the names of others too.
func (r Revision) With(others ...Revision) Revision {
	for _, other := range others {
		r.Text = cmp.Or(r.Text, other.Text)
		r.names, r.commits = slices.Concat(r.names, other.names), slices.Concat(r.commits, other.commits)
	}
	return r
}

// InRelease returns the revision as a Helm release has it, whose number names it too.
func (r Revision) InRelease(number string) Revision {
	r.release = number
	return r
}

// add takes apart Flux's REF@ALGORITHM:HEX and its older REF/HEX, and a chart version's +BUILD, where Flux puts the
// first 12 digits of a commit or a digest.
func (r *Revision) add(text string) {
	r.names = append(r.names, text)
	ref, hash := "", text
	if i := strings.LastIndexAny(text, "@/"); i >= 0 && isHash(text[i+1:]) {
		ref, hash = text[:i], text[i+1:]
	}
	if isHash(hash) {
		r.names = append(r.names, hash, ref)
		r.commits = append(r.commits, strings.ToLower(withoutAlgorithm(hash)))
	} else if _, build, ok := strings.Cut(text, "+"); ok {
		if build, _, _ = strings.Cut(build, "."); len(build) == 12 && isHex(build) {
			r.commits = append(r.commits, strings.ToLower(build))
		}
	}
}

func withoutAlgorithm(hash string) string { return hash[strings.Index(hash, ":")+1:] }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }

// isHash tells a whole SHA-1 or SHA-2 from a tag that happens to be made of hex digits, such as a date.
func isHash(text string) bool {
	digits := withoutAlgorithm(text)
	return slices.Contains([]int{40, 64, 96, 128}, len(digits)) && isHex(digits)
}

// isVersion reports whether a name has the form of a version or of a release's number.
func isVersion(name string) bool {
	numbers, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(name, "v"), "+", "-"), "-")
	return numbers != "" && strings.Trim(numbers, "0123456789.") == ""
}

// IsFixed reports whether a ref has the form of a version or of a commit, and so is taken not to move as a branch does.
func IsFixed(ref string) bool { return isVersion(ref) || isHash(ref) }

// shortRef is a branch or a tag without its refs/ prefix.
func shortRef(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "refs/tags/"), "refs/heads/")
}

// ExpectedRevision is expect-revision. The zero value expects none.
type ExpectedRevision struct {
	Text string
	// Later is set if a later commit may count as this one.
	Later *Ancestry
	// IsLatest is set in what Latest returns.
	IsLatest bool
	// AdoptedAt is set in what Become returns. A look at its place that is asked for from then on finds it or a later one.
	AdoptedAt time.Time
}

// Latest stands for the revision that a source will turn out to have after a refresh. No revision matches it.
func Latest() ExpectedRevision { return ExpectedRevision{Text: "the latest revision", IsLatest: true} }

// Become returns the revision that Latest has turned out to be. With no text, none is expected.
func (e ExpectedRevision) Become(text string, now time.Time) ExpectedRevision {
	if text == "" {
		return ExpectedRevision{}
	}
	found := ExpectedRevision{Text: text, AdoptedAt: now}
	if found.IsGitHash() {
		found.Later = e.Later.of(found.GitName())
	}
	return found
}

// IsGiven reports whether the user has named the revision.
func (e ExpectedRevision) IsGiven() bool { return e.IsSet() && !e.IsLatest }

// IsSet reports whether a revision is expected.
func (e ExpectedRevision) IsSet() bool { return e.Text != "" }

// String names it as Revision.String does. A bare number is a release's.
func (e ExpectedRevision) String() string {
	switch digits := e.GitName(); {
	case isHash(digits):
	case digits != "" && isHex(digits) && (len(digits) == shortestCommit || strings.ContainsAny(digits, "abcdef")):
		return "commit " + digits[:shortestCommit]
	case len(e.Text) < shortestCommit && strings.Trim(e.Text, "0123456789") == "":
		return "release " + e.Text
	case isVersion(e.Text):
		return "version " + e.Text
	}
	return NewRevision(e.Text).String()
}

// GitName is what git knows the expected commit by: its hex digits, or else a tag. It is "" for too few digits.
func (e ExpectedRevision) GitName() string {
	_, hash, _ := strings.Cut(e.Text, "@")
	switch digits := withoutAlgorithm(cmp.Or(hash, e.Text)); {
	case !isHex(digits):
		return "refs/tags/" + strings.TrimPrefix(e.Text, "refs/tags/")
	case len(digits) >= shortestCommit:
		return strings.ToLower(digits)
	}
	return ""
}

// IsCommit reports whether the revision is expected as a commit or a digest. Unlike a version or a branch, that means
// the same in every repository.
func (e ExpectedRevision) IsCommit() bool {
	name := e.GitName()
	return e.IsLatest || e.Later != nil || name != "" && isHex(name)
}

// IsGitHash reports whether the revision is expected by hex digits that are not marked as a digest.
func (e ExpectedRevision) IsGitHash() bool {
	name := e.GitName()
	return name != "" && isHex(name) && !strings.Contains(e.Text, "sha256:")
}

// Is reports whether this is the expected revision, or a later commit that counts as that.
func (r Revision) Is(expected ExpectedRevision) bool { return r.Match(expected) != "" }

// Match says by what this is the expected revision: the text that names that, or a later commit. Otherwise it is "".
func (r Revision) Match(expected ExpectedRevision) string {
	if text := expected.Text; text == "" || text == r.release || r.hasName(text) || r.hasCommit(text) {
		return text
	}
	commit := expected.Later.first(r.commits, Contains)
	if commit != "" && strings.HasPrefix(expected.Later.expected, commit) { // it is expected by its tag
		return expected.Text
	}
	return commit
}

// Reverts reports whether this is a later commit in which the expected one has been reverted.
func (r Revision) Reverts(expected ExpectedRevision) bool {
	return expected.Later != nil && !r.Is(expected) && expected.Later.first(r.commits, Reverts) != ""
}

// overwriting is git's answer that this later commit has changed a file of the expected one again, if it has.
func (r Revision) overwriting(expected ExpectedRevision) Answer {
	commit := expected.Later.first(r.commits, Overwrites)
	if commit == "" || r.Is(expected) {
		return Answer{}
	}
	answer, _ := expected.Later.about(commit)
	return answer
}

// Displaces reports whether this is a later commit that has undone the expected one, or may have.
func (r Revision) Displaces(expected ExpectedRevision) bool {
	return r.Reverts(expected) || r.overwriting(expected).File != ""
}

// isInDoubt reports whether git may yet find that this is a later commit which contains the expected one.
func (r Revision) isInDoubt(expected ExpectedRevision) bool {
	return expected.Later.first(r.commits, InDoubt) != ""
}

// ComparesWith reports whether Is gives a sure answer. A branch's name gives none, and nor does a version if a commit
// is expected, since it may be that commit's tag.
func (r Revision) ComparesWith(expected ExpectedRevision) bool {
	digits := withoutAlgorithm(expected.Text)
	return len(r.commits) > 0 || isVersion(r.Text) && (r.Is(expected) || len(digits) < shortestCommit || !isHex(digits))
}

// MovesWith reports whether expect-revision matches only by a name that any later revision would have too. Controllers
// write a branch and a tag alike, so beside a commit or a digest only a name like 1.2.3 is taken for a tag.
func (r Revision) MovesWith(expected string) bool {
	numbers, _, _ := strings.Cut(expected, "-")
	isTag := isVersion(expected) && (len(r.commits) == 0 || strings.Count(numbers, ".") >= 2) ||
		strings.HasPrefix(expected, "refs/tags/") || strings.HasPrefix(r.Text, "refs/tags/")
	return r.hasName(expected) && expected != r.release && !isTag && !r.hasCommit(expected) && len(NewRevision(expected).commits) == 0
}

// hasName takes a version with or without its v, and with any build that a controller has appended.
func (r Revision) hasName(expected string) bool {
	want := shortRef(expected)
	return slices.ContainsFunc(r.names, func(name string) bool {
		have := shortRef(name)
		switch {
		case have != name && want != expected: // a branch is not the tag of the same name
			return name == expected
		case !isVersion(want) || !strings.Contains(want, "."):
			return have == want && want != ""
		}
		rest, ok := strings.CutPrefix(strings.TrimPrefix(have, "v"), strings.TrimPrefix(want, "v"))
		return ok && (rest == "" || rest[0] == '+' || rest[0] == '.' && strings.Contains(want, "+"))
	})
}

// isTooShort reports whether expect-revision looks like a commit, but has too few digits to match one.
func isTooShort(expected string) bool {
	digits := withoutAlgorithm(expected)
	return len(digits) < shortestCommit && isHex(digits)
}

func (r Revision) hasCommit(expected string) bool {
	digits := strings.ToLower(expected)
	if algorithm, rest, ok := strings.Cut(digits, ":"); ok && slices.Contains([]string{"sha1", "sha256", "sha384", "sha512"}, algorithm) {
		digits = rest
	}
	return len(digits) >= shortestCommit && isHex(digits) && slices.ContainsFunc(r.commits, func(commit string) bool {
		return strings.HasPrefix(commit, digits) || strings.HasPrefix(digits, commit)
	})
}
