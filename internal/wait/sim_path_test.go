package wait_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/wait"
)

// A path of controllers between a commit and the Deployment: each hop applies the next one, and the last applies the
// Deployment. Each gets to a commit in its own time, as the real ones do. Commit N has the image web:N, and the wait is
// for commit 2.

var (
	kustomizationKind = kinds.Of("kustomize.toolkit.fluxcd.io/v1", "Kustomization")
	repositoryKind    = kinds.Of("source.toolkit.fluxcd.io/v1", "GitRepository")
	applicationKind   = kinds.Of("argoproj.io/v1alpha1", "Application")
)

// simWork is what a controller works from: a commit, and its own spec. A spec is numbered by the commit that it came with.
type simWork struct{ commit, spec int }

// simHop is one controller.
type simHop struct {
	// spec is the one that its parent has last given it.
	spec               int
	attempted, applied simWork
	// failures counts the failed tries of the attempt. failing says that the last try has failed.
	failures int
	failing  bool
	// beganAt and changedAt are when the attempt began, and when its last try began or ended.
	beganAt, changedAt time.Duration
}

// simFault says which attempts of one hop fail.
type simFault int

const (
	_ simFault = iota
	// faultOfChange fails every attempt at commit 2.
	faultOfChange
	// faultBefore fails every attempt that has a part of commit 1, so commit 2 is its fix.
	faultBefore
	// passingFault fails the first try of commit 2.
	passingFault
	simFaults
)

// simPath is the layout of the hops. A world with none changes its Deployment directly.
type simPath struct {
	kind           kinds.Resource
	length, target int
	// inSpecs says that the image is in the spec that each hop gives the next. Otherwise it is in the last hop's own folder.
	inSpecs bool
	// elsewhere says that all the hops but the first are fed from another repository, which never changes.
	elsewhere bool
	// slow says that the controllers act only at the end, and mostly late, while the previous version serves.
	slow      bool
	fault     simFault
	faultyHop int
}

// otherCommit is the only commit of the other repository.
const otherCommit = 9

func commitHash(n int) string { return strings.Repeat(fmt.Sprint(n), 40) }

// latest is what a hop would work from if it looked now.
func (p simPath) latest(t *truth, i int) simWork {
	if p.elsewhere && i > 0 {
		return simWork{otherCommit, t.hops[i].spec}
	}
	return simWork{t.commit, t.hops[i].spec}
}

// output is the commit whose image a hop passes on.
func (p simPath) output(i int, work simWork) int {
	if p.inSpecs && i > 0 {
		return work.spec
	}
	return work.commit
}

// oldest is the earliest commit that has a part in a hop's work.
func (p simPath) oldest(i int, work simWork) int { return min(work.commit, p.output(i, work)) }

func (p simPath) fails(i int, hop simHop) bool {
	switch oldest := p.oldest(i, hop.attempted); {
	case i != p.faultyHop:
		return false
	case p.fault == faultBefore:
		return oldest == 1
	default:
		return oldest == 2 && (p.fault == faultOfChange || p.fault == passingFault && hop.failures == 0)
	}
}

// failsOnChange reports whether the faulty hop shows an error that is commit 2's.
func (p simPath) failsOnChange(t truth) bool {
	hop := t.hops[p.faultyHop]
	return p.length > 0 && hop.failing && p.oldest(p.faultyHop, hop.attempted) == 2
}

// isDone reports whether the first hops have applied commit 2 and have nothing more to do.
func (p simPath) isDone(t *truth, hops int) bool {
	for i, hop := range t.hops[:hops] {
		if hop.applied != p.latest(t, i) || hop.attempted != hop.applied || p.oldest(i, hop.applied) != 2 {
			return false
		}
	}
	return true
}

// serves reports whether enough pods with this image are really Ready, whatever any status says.
func (t *truth) serves(image int) bool {
	serving := slices.DeleteFunc(slices.Clone(t.pods), func(p simPod) bool { return !p.ready || p.image != image })
	return len(serving) >= simReplicas
}

func pathScenario(r *rand.Rand, s *scenario) {
	p := simPath{kind: []kinds.Resource{kustomizationKind, applicationKind}[r.IntN(2)], length: 1 + r.IntN(3), inSpecs: r.IntN(2) == 0}
	p.target, p.elsewhere = r.IntN(p.length), p.inSpecs && r.IntN(3) == 0
	p.fault, p.faultyHop = simFault(r.IntN(int(simFaults))), r.IntN(p.length)
	p.slow = r.IntN(2) == 0
	s.path = p

	w := &s.wait
	w.Targets, w.Follow, w.StableFor = []wait.Target{target(p.kind.Kind, hopName(p.target))}, true, 0
	expects := r.IntN(4)
	if expects != 0 {
		w.ExpectRevision.Text = commitHash(2)
	}
	if expects < 2 {
		w.ExpectImages = expectedImage()
	}
	s.holds = func(_, t *truth) bool { return t.serves(2) }
	s.settled = func(t *truth) bool { return t.deploymentReady() && p.isDone(t, p.length) }
	s.mayFail = func(states []truth) bool { return states[len(states)-1].commit > 2 }
	s.mustFail = func(t *truth) bool {
		return w.ExpectRevision.IsSet() && t.commit == 2 && p.isDone(t, p.faultyHop) && p.failsOnChange(*t) &&
			(p.faultyHop >= p.target || !p.elsewhere && t.hops[p.target].attempted.commit == 2 || p.elsewhere)
	}
}

// startPath has each hop done with commit 1, or failing on it.
func (w *world) startPath() {
	for i := range w.path.length {
		hop := &w.now.hops[i]
		hop.spec = 1
		hop.attempted = w.path.latest(&w.now, i)
		if hop.applied = hop.attempted; w.path.fails(i, *hop) {
			hop.applied, hop.failing = simWork{}, true
		}
	}
	for i := range w.path.length {
		w.writeHop(i)
	}
	w.writeRepository("shop", 1)
	w.writeRepository("charts", otherCommit)
}

// isPassedOn reports whether what a hop applies is as its attempt would have it.
func (w *world) isPassedOn(i int) bool {
	t, output := &w.now, w.path.output(i, w.now.hops[i].attempted)
	if i == w.path.length-1 {
		return t.image == output
	}
	return !w.path.inSpecs || t.hops[i+1].spec == output
}

// advanceHop takes one controller a step toward the latest commit and spec, and reports whether there was one to take.
func (w *world) advanceHop(i int) bool {
	t := &w.now
	hop, latest := &t.hops[i], w.path.latest(t, i)
	switch {
	case hop.attempted != latest && (hop.failing || hop.attempted == hop.applied):
		hop.attempted, hop.failing, hop.failures, hop.beganAt = latest, false, 0, t.at
	case hop.attempted == hop.applied, hop.failing && w.path.fails(i, *hop):
		return false
	case hop.failing:
		hop.failing = false
	case w.path.fails(i, *hop):
		hop.failing, hop.failures = true, hop.failures+1
	case w.isPassedOn(i):
		hop.applied = hop.attempted
	case i == w.path.length-1:
		t.revision, t.image = t.revision+1, w.path.output(i, hop.attempted)
		w.writeDeployment()
		return true
	default:
		t.hops[i+1].spec = w.path.output(i, hop.attempted)
		w.writeHop(i + 1)
		return true
	}
	hop.changedAt = t.at
	w.writeHop(i)
	return true
}

func (w *world) push(commit int) {
	w.now.commit = commit
	w.writeRepository("shop", commit)
}

// stirPath pushes a commit, or lets one of the controllers act.
func (w *world) stirPath() {
	if w.path.slow {
		return
	}
	if t := &w.now; t.commit == 1 && w.rand.IntN(3) == 0 || t.commit == 2 && w.rand.IntN(40) == 0 {
		w.push(t.commit + 1)
	}
	w.advanceHop(w.rand.IntN(w.path.length))
}

// settlePath lets the controllers act until they have nothing more to do. They begin in any order, and at times one of
// them comes later than error-grace.
func (w *world) settlePath() {
	if w.path.slow {
		w.settle()
	}
	if w.now.commit == 1 {
		w.push(2)
	}
	for acted := true; acted; {
		acted = false
		for _, i := range w.rand.Perm(w.path.length) {
			if late := w.rand.IntN(4); late == 0 || w.path.slow && late < 3 {
				w.now.at += 2 * simGrace
			}
			for w.advanceHop(i) {
				acted = true
			}
		}
	}
}
