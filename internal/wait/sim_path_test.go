package wait_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/wait"
)

// A path of controllers between a commit and the Deployment: each hop lists the next one, and the last lists the
// Deployment. They share one source, and each gets to a commit in its own time, as the real ones do. Commit N has the
// image web:N, and the wait is for commit 2.

var (
	kustomizationKind = kinds.Of("kustomize.toolkit.fluxcd.io/v1", "Kustomization")
	applicationKind   = kinds.Of("argoproj.io/v1alpha1", "Application")
)

// simHop is the commits that one controller has attempted and applied.
type simHop struct{ attempted, applied int }

// simPath is the kind of the hops, and how many there are. A world with none changes its Deployment directly.
type simPath struct {
	kind   kinds.Resource
	length int
}

func commitHash(n int) string { return strings.Repeat(fmt.Sprint(n), 40) }

// serves reports whether enough pods with this image are really Ready, whatever any status says.
func (t *truth) serves(image int) bool {
	serving := slices.DeleteFunc(slices.Clone(t.pods), func(p simPod) bool { return !p.ready || p.image != image })
	return len(serving) >= simReplicas
}

func pathScenario(r *rand.Rand, s *scenario) {
	s.path = simPath{[]kinds.Resource{kustomizationKind, applicationKind}[r.IntN(2)], 1 + r.IntN(3)}
	w := &s.wait
	w.Targets, w.Follow, w.StableFor = []wait.Target{target(s.path.kind.Kind, "hop0")}, true, 0
	expects := r.IntN(4)
	if expects != 0 {
		w.ExpectRevision.Text = commitHash(2)
	}
	if expects < 2 {
		w.ExpectImages = expectedImage()
	}
	s.holds = func(_, t *truth) bool { return t.serves(2) }
	s.settled = func(t *truth) bool {
		return t.deploymentReady() && !slices.ContainsFunc(t.hops[:s.path.length], func(h simHop) bool { return h != simHop{2, 2} })
	}
	s.mayFail = func(states []truth) bool { return states[len(states)-1].commit > 2 }
}

func (w *world) writeHop(i int) {
	hop, name, next := w.now.hops[i], fmt.Sprint("hop", i), fmt.Sprint("hop", i+1)
	listed := w.path.kind
	if i == w.path.length-1 {
		listed, next = kinds.Deployment, "web"
	}
	attempted, applied, done := commitHash(hop.attempted), commitHash(hop.applied), hop.attempted == hop.applied
	body := fmt.Sprintf(`,"spec":{"sourceRef":{"kind":"GitRepository","name":"repo"}},"status":{`+
		`"lastAttemptedRevision":"main@sha1:%s","lastAppliedRevision":"main@sha1:%s","conditions":[{"type":"Ready","status":%q}],`+
		`"inventory":{"entries":[{"id":"shop_%s_%s_%s","v":%q}]}}`,
		attempted, applied, map[bool]string{true: "True", false: "Unknown"}[done], next, listed.Group, listed.Kind, listed.Version)
	if w.path.kind == applicationKind {
		body = fmt.Sprintf(`,"spec":{"source":{"repoURL":"repo"},"destination":{"name":"in-cluster"}},"status":{`+
			`"health":{"status":"Healthy"},"sync":{"revision":%q,"status":%[2]q},"history":[{"revision":%q}],`+
			`"resources":[{"namespace":"shop","name":%q,"group":%q,"kind":%q,"version":%q,"status":%[2]q}]}`,
			attempted, map[bool]string{true: "Synced", false: "OutOfSync"}[done], applied, next, listed.Group, listed.Kind, listed.Version)
	}
	w.record(w.path.kind, name, name, "", body, false)
}

// advanceHop takes one controller a step toward the latest commit, and reports whether there was one to take.
func (w *world) advanceHop(i int) bool {
	t := &w.now
	switch hop := &t.hops[i]; {
	case i == w.path.length-1 && t.image < hop.attempted:
		t.revision, t.image = t.revision+1, hop.attempted
		w.writeDeployment()
		return true
	case hop.applied < hop.attempted:
		hop.applied = hop.attempted
	case hop.attempted < t.commit:
		hop.attempted = t.commit
	default:
		return false
	}
	w.writeHop(i)
	return true
}

// stirPath pushes a commit, or lets one of the controllers act.
func (w *world) stirPath() {
	if t := &w.now; t.commit == 1 && w.rand.IntN(3) == 0 || t.commit == 2 && w.rand.IntN(40) == 0 {
		t.commit++
	}
	w.advanceHop(w.rand.IntN(w.path.length))
}

func (w *world) settlePath() {
	w.now.commit = max(w.now.commit, 2)
	for _, i := range w.rand.Perm(w.path.length) {
		for more := true; more; {
			more = w.advanceHop(i)
		}
	}
}
