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
	// names must match in full. commits match by a prefix, and are in lower case.
	names, commits []string
	// release is the number of the Helm release that has this revision, if any.
	release string
}

// NewRevision reads a revision from the texts that its controller writes. The first non-empty text is shown to users.
func NewRevision(texts ...string) Revision { return Revision{}.Also(texts...) }

// String names the revision for a person, as in "commit 4f2a9c1" or "chart 2.3.0". An artifact is named by the commit
// that it was built from, if that commit is known. A revision of several sources has a name for each source.
func (r Revision) String() string {
	var names []string
	for text := range strings.SplitSeq(r.Text, ", ") {
		commit := slices.IndexFunc(r.commits, func(commit string) bool { return len(commit) == 40 })
		switch own := NewRevision(text).commits; {
		case isVersion(text) && !isHash(text):
			text = "chart " + text
		case len(own) == 0:
		case len(own[0]) == 40, isHex(text): // a digest has its algorithm before it, and a SHA-256 commit has none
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

// Exact returns a name that identifies only this revision: its commit or digest, without a branch or tag that may move,
// or else its version.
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

// With returns the revision with the names of the other revisions added.
func (r Revision) With(others ...Revision) Revision {
	for _, other := range others {
		r.Text = cmp.Or(r.Text, other.Text)
		r.names, r.commits = slices.Concat(r.names, other.names), slices.Concat(r.commits, other.commits)
	}
	return r
}

// InRelease returns the revision with the number of a Helm release as one more name.
func (r Revision) InRelease(number string) Revision {
	r.release = number
	return r
}

// add records the names and commits in a text. It parses Flux's REF@ALGORITHM:HEX and the older REF/HEX. It also reads
// a chart version's +BUILD, where Flux puts the first 12 digits of a commit or a digest.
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

// IsFixed reports whether a ref looks like a version or a commit. Such a ref is assumed not to move, unlike a branch.
func IsFixed(ref string) bool { return isVersion(ref) || isHash(ref) }

// shortRef is a branch or a tag without its refs/ prefix.
func shortRef(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "refs/tags/"), "refs/heads/")
}

// ExpectedRevision is expect-revision. The zero value expects none.
type ExpectedRevision struct {
	Text string
	// Later is set if a later commit may count as the expected commit.
	Later *Ancestry
	// IsLatest is set in what Latest returns.
	IsLatest bool
	// AdoptedAt is set by Adopt. A refresh of the same place that is requested after this time finds this revision or
	// a later revision.
	AdoptedAt time.Time
}

// Latest stands for the revision that a source will turn out to have after a refresh. No revision matches it.
func Latest() ExpectedRevision { return ExpectedRevision{Text: "the latest revision", IsLatest: true} }

// Adopt turns Latest into the revision that a refresh has found. With an empty text, no revision is expected.
func (e ExpectedRevision) Adopt(text string, now time.Time) ExpectedRevision {
	if text == "" {
		return ExpectedRevision{}
	}
	found := ExpectedRevision{Text: text, AdoptedAt: now}
	if found.IsGitHash() {
		found.Later = e.Later.forAdopted(found.GitName())
	}
	return found
}

// IsGiven reports whether the user has named the revision.
func (e ExpectedRevision) IsGiven() bool { return e.IsSet() && !e.IsLatest }

// IsSet reports whether a revision is expected.
func (e ExpectedRevision) IsSet() bool { return e.Text != "" }

// String names the expected revision as Revision.String does. A bare number is the number of a Helm release.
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

// GitName returns git's name for the expected commit: its hex digits, or else a tag. It is "" for too few digits.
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

// IsCommit reports whether the revision is expected as a commit or a digest. Unlike a version or a branch, a commit or
// a digest means the same in every repository.
func (e ExpectedRevision) IsCommit() bool {
	name := e.GitName()
	return e.IsLatest || e.Later != nil || name != "" && isHex(name)
}

// IsGitHash reports whether the revision is expected by hex digits that are not marked as a digest.
func (e ExpectedRevision) IsGitHash() bool {
	name := e.GitName()
	return name != "" && isHex(name) && !strings.Contains(e.Text, "sha256:")
}

// Is reports whether this is the expected revision, or a later commit that counts as the expected revision.
func (r Revision) Is(expected ExpectedRevision) bool { return r.Match(expected) != "" }

// Match returns expected.Text if this is the expected revision, and the later commit if this is a later commit that
// counts. Otherwise it returns "".
func (r Revision) Match(expected ExpectedRevision) string {
	if text := expected.Text; text == "" || text == r.release || r.hasName(text) || r.hasCommit(text) {
		return text
	}
	commit := expected.Later.firstWithRelation(r.commits, Contains)
	// The expected commit itself, named by a tag.
	if commit != "" && strings.HasPrefix(expected.Later.expected, commit) {
		return expected.Text
	}
	return commit
}

// Reverts reports whether this is a later commit in which the expected commit has been reverted.
func (r Revision) Reverts(expected ExpectedRevision) bool {
	return expected.Later != nil && !r.Is(expected) && expected.Later.firstWithRelation(r.commits, Reverts) != ""
}

// overwriting returns git's answer if this is a later commit that has changed a file of the expected commit again.
func (r Revision) overwriting(expected ExpectedRevision) Answer {
	commit := expected.Later.firstWithRelation(r.commits, Overwrites)
	if commit == "" || r.Is(expected) {
		return Answer{}
	}
	answer, _ := expected.Later.answerFor(commit)
	return answer
}

// Displaces reports whether this is a later commit that has reverted the expected commit, or changed one of its files.
func (r Revision) Displaces(expected ExpectedRevision) bool {
	return r.Reverts(expected) || r.overwriting(expected).File != ""
}

// isInDoubt reports whether git may yet find that this is a later commit which contains the expected one.
func (r Revision) isInDoubt(expected ExpectedRevision) bool {
	return expected.Later.firstWithRelation(r.commits, InDoubt) != ""
}

// ComparesWith reports whether the result of Is can be trusted. It cannot for a revision that is only a branch's name.
// It cannot for a version either when a commit is expected, since the version may be that commit's tag.
func (r Revision) ComparesWith(expected ExpectedRevision) bool {
	digits := withoutAlgorithm(expected.Text)
	return len(r.commits) > 0 || isVersion(r.Text) && (r.Is(expected) || len(digits) < shortestCommit || !isHex(digits))
}

// MovesWith reports whether expect-revision matches only by a name that any later revision would have too, such as a
// branch. Controllers write a branch and a tag alike, so next to a commit or a digest only a name like 1.2.3 is assumed
// to be a tag. Any other tag has to be given as refs/tags/NAME.
func (r Revision) MovesWith(expected string) bool {
	numbers, _, _ := strings.Cut(expected, "-")
	isTag := isVersion(expected) && (len(r.commits) == 0 || strings.Count(numbers, ".") >= 2) ||
		strings.HasPrefix(expected, "refs/tags/") || strings.HasPrefix(r.Text, "refs/tags/")
	return r.hasName(expected) && expected != r.release && !isTag && !r.hasCommit(expected) && len(NewRevision(expected).commits) == 0
}

// hasName matches a name in full. A version matches with or without its v, and with any +BUILD that a controller has
// appended.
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
