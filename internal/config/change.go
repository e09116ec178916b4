package config

import (
	"context"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/deployer/helm"
	"github.com/kubewait/kubewait/internal/git"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/wait"
)

// items splits a list whose items hold no spaces or commas, so that several can stand on a line.
func items(list List) (all []string) {
	for _, line := range list {
		all = append(all, strings.FieldsFunc(strings.TrimPrefix(line, "- "), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
	}
	return all
}

// addExpectations reads the inputs that say which change the wait is for, and what is followed.
func (e *Entry) addExpectations(r *check.Rules) error {
	const maxItems = 1000
	images, exclusions := items(e.ExpectImage), items(e.Exclude)
	revision := strings.TrimSpace(strings.Trim(e.ExpectRevision, `"'`))
	switch {
	case len(images) > maxItems:
		return invalid("expect-image", "it has more than %d items, which is the limit", maxItems)
	case len(exclusions) > maxItems:
		return invalid("exclude", "it has more than %d items, which is the limit", maxItems)
	case strings.ContainsFunc(revision, unicode.IsSpace) || revision == "" && e.ExpectRevision != "":
		return invalid("expect-revision", "%.300q is not one revision; give one commit, tag, chart version, digest or release number", e.ExpectRevision)
	}
	for _, text := range images {
		image, err := change.ParseExpected(strings.Trim(text, `"'`))
		if err != nil {
			return &inputError{"expect-image", err}
		}
		r.ExpectImages = append(r.ExpectImages, image)
	}
	for _, text := range exclusions {
		exclusion, err := check.ParseExclusion(text)
		if err != nil {
			return &inputError{"exclude", err}
		}
		r.Exclude = append(r.Exclude, exclusion)
	}
	r.ExpectRevision.Text, r.Follow = revision, bool(e.Follow)
	return nil
}

// allowLaterCommits finds the expected commit of each wait that has that input in the checkout. An entry of waits that
// expects no revision may only have inherited the input.
func (c *Config) allowLaterCommits(ctx context.Context, entries []placed, waits []wait.Wait) (err error) {
	const input = "allow-later-commits"
	var unused error
	for i, e := range entries {
		expected := &waits[i].ExpectRevision
		switch {
		case !bool(e.AllowLaterCommits):
			continue
		case !expected.IsSet():
			unused = e.locate(invalid(input, "it needs a git commit in expect-revision; check what fills that"))
			continue
		case c.Git == nil:
			if c.Git, err = git.Open(ctx, c.Checkout); err != nil {
				return &inputError{input, err}
			}
		}
		commit, found := c.Git.Resolve(ctx, expected.GitName())
		if !found {
			return e.locate(invalid(input, "expect-revision %.300q is no commit in the git checkout %s; give 7 or more digits of "+
				"a commit that is there, or set checkout to a clone of the repository that is deployed", expected.Text, c.Git))
		}
		expected.Later = change.NewAncestry(commit)
	}
	if c.Git == nil {
		return unused
	}
	return nil
}

func isBlank(text string) bool { return len(items(List{text})) == 0 }

// emptyExpectations finds an expectation that is set and empty, as when the variable that fills it has no value.
func (c *Config) emptyExpectations(e *placed) (gaps []verdict.Gap) {
	for _, given := range [][2]string{{"expect-image", strings.Join(e.ExpectImage, " ")}, {"expect-revision", e.ExpectRevision}} {
		input, spelling := given[0], c.blank[given[0]]
		isKey := e.lines[input] != 0 // of an entry of waits
		if isKey {
			spelling = input
		}
		if spelling != "" && (!isKey || isBlank(given[1])) {
			gaps = append(gaps, verdict.Gapf(verdict.EmptyExpectation, "%s is empty, so any version passes; check what fills it", spelling))
		}
	}
	return gaps
}

// releases returns a target for each item of helm-release.
func (e *Entry) releases(local bool) (targets []wait.Target, err error) {
	for _, name := range items(e.HelmRelease) {
		name = strings.ToLower(name)
		switch {
		case local:
			return nil, invalid("helm-release", "a release is read from the cluster, and local has none")
		case len(validation.IsDNS1123Subdomain(name))+len(validation.IsValidLabelValue(name)) > 0:
			return nil, invalid("helm-release", "%.300q cannot be a release's name; give the name alone, as in shop, and its namespace in namespace", name)
		}
		targets = append(targets, wait.Target{Kind: helm.Kind.Ref(), Name: name})
	}
	return targets, nil
}
