package wait

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/suggest"
	"github.com/kubewait/kubewait/internal/verdict"
)

// checkExpectRevision refuses expect-revision where the targets' kinds are all known and none reports a revision.
func (r *run) checkExpectRevision() {
	if !r.ExpectRevision.IsGiven() {
		return
	}
	reportsRevision := func(kind kinds.Resource) bool { return r.engine.plan.Kinds.For(kind).ReportsRevision() }
	for _, t := range r.targets {
		if resources := t.resources(); resources == nil || slices.ContainsFunc(resources, reportsRevision) {
			return
		}
	}
	r.engine.abort(result.Invalid, verdict.InvalidInput, "expect-revision: no target is of a kind that reports a revision (a Flux Kustomization, "+
		"HelmRelease or source, an Argo CD Application or ApplicationSet, or a helm-release); for a workload use expect-image")
}

// unusedImage returns an item of expect-image whose repository no judged object uses.
func (r *run) unusedImage() (change.Image, bool) {
	i := slices.IndexFunc(r.ExpectImages, func(image change.Image) bool { return r.items[image.Repository].reached == 0 })
	if i < 0 {
		return change.Image{}, false
	}
	return r.ExpectImages[i], true
}

// describeUnused shows an expected image beside the image of the nearest repository that the objects do have.
func (r *run) describeUnused(want change.Image) string {
	byRepository, elsewhere := map[string]string{}, ""
	for m := range r.members {
		m.walk(func(m *member) {
			if i := slices.IndexFunc(m.verdict.Gaps, func(gap verdict.Gap) bool { return gap.Reason == verdict.OtherCluster }); i >= 0 {
				elsewhere = "; " + m.label() + ": " + m.verdict.Gaps[i].Message
			}
			for _, text := range m.verdict.Images {
				byRepository[change.ParseImage(text).Repository] = text
			}
		})
	}
	text := fmt.Sprintf("%s is expected, and no object has an image of %s", want.Text, want.Name())
	repositories := slices.Sorted(maps.Keys(byRepository))
	if mirrored := want.UnderAnyRegistry(); slices.ContainsFunc(repositories, mirrored.Covers) {
		found := byRepository[repositories[slices.IndexFunc(repositories, mirrored.Covers)]]
		return fmt.Sprintf("%s; there is %s, and %s matches that path under any registry", text, found, mirrored.Text)
	}
	// A repository with the same last path element, under another registry or project, is a better suggestion than a
	// similar spelling.
	nearest, _ := suggest.Nearest(want.Repository, repositories)
	if i := slices.IndexFunc(repositories, func(name string) bool { return path.Base(name) == path.Base(want.Repository) }); i >= 0 {
		nearest = repositories[i]
	}
	if nearest == "" {
		return text + elsewhere
	}
	return text + "; the nearest image in use is " + byRepository[nearest]
}

func (e *Engine) checkExpectations() {
	for _, r := range e.runs {
		r.checkExpectRevision()
		r.checkStrictExpectation()
	}
}

// mayHaveUnjudgedChildren reports whether some target may have children that have not been judged yet, because it is
// still waiting on a deployer.
func (r *run) mayHaveUnjudgedChildren() bool {
	for m := range r.members {
		v := &m.verdict
		inDeployer := v.Reason.IsSet() && !v.State.Passes() && m.deepestCause().isDeployer()
		if len(v.Images) == 0 && (inDeployer || v.State == verdict.Pending && v.Reason.Depth() >= verdict.Held) {
			return true
		}
	}
	return false
}

// judgedCommitsSuffix returns a suffix for the message of a pass. The suffix names the commits at which GitOps targets
// passed in waits that expect no revision or image. It is empty if there are no such targets.
func (e *Engine) judgedCommitsSuffix() string {
	const maxNamed = 3
	var versions []string
	for _, r := range e.runs {
		if r.Expects() || r.Local || !r.WantsHealth() {
			continue
		}
		for m := range r.membersInOrder {
			d := m.verdict.Deployed
			if d != nil && e.plan.Kinds.For(m.kind).Virtual == nil && len(versions) < maxNamed && !slices.Contains(versions, d.Version) {
				versions = append(versions, d.Version)
			}
		}
	}
	if len(versions) == 0 {
		return ""
	}
	judged := cmp.Or(strings.Join(slices.DeleteFunc(versions, func(name string) bool { return name == "" }), ", "), "what is there")
	return "; no commit was named, so " + judged + " was judged, which may be from before your change"
}
