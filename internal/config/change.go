package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/deployer/helm"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

// items splits a list whose items hold no spaces or commas, so that several can stand on a line.
func items(list List) (all []string) {
	for _, line := range list {
		all = append(all, strings.FieldsFunc(strings.TrimPrefix(line, "- "), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
	}
	return all
}

const revisionForm = "give one commit, tag, chart version, digest or release number, as in 4f2a9c1 or 1.4.2"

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
		return invalid("expect-revision", "%.300q is not one revision; %s", e.ExpectRevision, revisionForm)
	case strings.ContainsAny(revision, "$%{}`"):
		return invalid("expect-revision", "%.300q is a variable that nothing has expanded; on GitHub write ${{ github.sha }}, on GitLab set "+
			"KUBEWAIT_EXPECT_REVISION under variables, and in a shell use double quotes", revision)
	case strings.ContainsAny(revision, `,;"'“”‘’„«»<>[]*\`):
		return invalid("expect-revision", "%.300q has punctuation that no revision has; %s", revision, revisionForm)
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

// warnOfMergeCommit warns if expect-revision is a commit that no controller will see. On a pull request, GITHUB_SHA is
// a merge commit that is on no branch.
func (c *Config) warnOfMergeCommit(expected change.ExpectedRevision) (notes []result.Note) {
	event, digits := c.environment["GITHUB_EVENT_NAME"], expected.GitName()
	isPullRequest := strings.HasPrefix(event, "pull_request") && event != "pull_request_target"
	if isPullRequest && digits != "" && strings.HasPrefix(c.environment["GITHUB_SHA"], digits) {
		notes = append(notes, result.Note{Level: result.Warning, Text: "expect-revision is github.sha, which on a pull request is a merge " +
			"commit that is on no branch; give github.event.pull_request.head.sha"})
	}
	return notes
}

// useHelmSettings applies HELM_NAMESPACE and HELM_KUBECONTEXT to a wait for a Helm release, as helm would. The inputs
// take precedence.
func (c *Config) useHelmSettings(e *locatedEntry, w *wait.Wait) (err error) {
	if !slices.ContainsFunc(w.Targets, func(t wait.Target) bool { return t.Kind == helm.Kind.Ref() }) {
		return nil
	}
	if w.Namespace == "" {
		if w.Namespace, err = normaliseNamespace(strings.TrimSpace(c.environment["HELM_NAMESPACE"])); err != nil {
			return fmt.Errorf("HELM_NAMESPACE: %w", err)
		}
	}
	if name := strings.TrimSpace(c.environment["HELM_KUBECONTEXT"]); name != "" && e.Context+c.Context+c.Server == "" {
		locate := func(err error) error { return fmt.Errorf("HELM_KUBECONTEXT: %w", err) }
		w.Context, c.Contexts = name, append(c.Contexts, NamedContext{name, locate})
	}
	return nil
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
