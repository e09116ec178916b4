package wait

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Everything is the kind of the target that stands for all that runs in a namespace. Messages show it as the user gave it.
var Everything = kinds.Ref{Kind: "--all"}

func (t *target) isEverything() bool { return t.Kind == Everything }

// kindsThatRun are the workloads, Jobs and pods, and the namespaced custom kinds that have a rule.
func (e *Engine) kindsThatRun(catalog *kinds.Catalog) []kinds.Resource {
	found := []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.ReplicaSet, kinds.Job, kinds.Pod}
	for _, entry := range catalog.Entries {
		if entry.Namespaced && e.hasRule(entry.Resource) && !slices.ContainsFunc(found, entry.Is) {
			found = append(found, entry.Resource)
		}
	}
	return found
}

func (e *Engine) hasRule(kind kinds.Resource) bool {
	return kind.Custom() && (e.plan.Waits[0].KindRules.For(kind) != nil || e.plan.Kinds.For(kind).ReadsStatus())
}

// isPartOfAnother reports whether an object is left to its owner. Owners keep their finished runs and earlier attempts, which
// would fail the wait. A workload is never left to its owner, since that may not be followed.
func (sel *selection) isPartOfAnother(o *object.Object) bool {
	kind := sel.kind
	switch {
	case sel.run.Deletes(): // an object can outlast its owner
		return false
	case o.Pod != nil && o.Pod.Finished():
		return len(o.Owners) > 0 || o.IsFailedHelmTest() && !sel.run.IsReport
	case kind.Is(kinds.Pod) || kind.Is(kinds.ReplicaSet):
		return slices.ContainsFunc(o.Owners, func(owner object.Owner) bool {
			owners := sel.run.selections[kinds.Of(owner.APIVersion, owner.Kind).ID()]
			return owners != nil && owners.state != selectionDenied
		})
	case kind.Is(kinds.Job) || kind.Custom():
		return slices.ContainsFunc(o.Owners, sel.keepsItsRuns)
	}
	return false
}

// keepsItsRuns reports whether an owner is of a kind that the wait is for, or of one that only schedules runs, as a CronJob
// does. A custom kind of that sort has a rule that reads no status.
func (sel *selection) keepsItsRuns(owner object.Owner) bool {
	r, kind := sel.run, kinds.Of(owner.APIVersion, owner.Kind)
	return r.selections[kind.ID()] != nil || kind.Is(kinds.CronJob) || r.engine.plan.Kinds.For(kind).HasStaticRule()
}

// cannotBeListed reports whether a wait for everything goes on without a kind. A report does not wait for a custom kind whose
// list fails, as it does while a conversion webhook is down.
func (sel *selection) cannotBeListed(s *cache.Stream) bool {
	failsInReport := sel.run.IsReport && sel.kind.Custom() && s.State() == cache.Lost && !s.Loaded()
	return sel.target.isEverything() && (s.State() == cache.Denied || failsInReport)
}

// goOnWithout leaves out a kind that cannot be listed, unless no kind may be.
func (sel *selection) goOnWithout(s *cache.Stream) {
	sel.subscription.Cancel()
	sel.state = selectionDenied
	if s.State() == cache.Lost {
		sel.listError = s.Err
	}
	for _, other := range sel.target.selections {
		if other.kind.Is(kinds.ReplicaSet) || other.kind.Is(kinds.Pod) { // those that were left to this kind now stand for it
			other.takeInAll()
		}
	}
	if !slices.ContainsFunc(sel.target.selections, func(other *selection) bool { return other.state != selectionDenied }) {
		r := sel.run
		r.context.refuse(verdict.Forbidden, fmt.Sprintf("no permission to list workloads, Jobs or pods %s; grant list and watch on them", r.where()))
	}
}

// unlistedKinds has a gap for each kind that may not be listed, and gives one warning for all of them.
func (r *run) unlistedKinds() (gaps []result.Unchecked) {
	var names []string
	for _, t := range r.selecting {
		for _, sel := range t.selections {
			if sel.listError != nil {
				gap := verdict.Gapf(unreachable, "%s could not be listed: %s", sel.kind, verdict.Brief(sel.listError.Error()))
				gaps = append(gaps, result.Unchecked{Context: r.context.Context, Kind: sel.kind, Gap: gap})
				r.context.note(result.Warning, "%s", gap.Message)
			} else if sel.state == selectionDenied {
				gap := verdict.Gapf(verdict.Forbidden, "no permission to list %s %s", sel.kind, r.where())
				gaps, names = append(gaps, result.Unchecked{Context: r.context.Context, Kind: sel.kind, Gap: gap}), append(names, sel.kind.String())
			}
		}
	}
	const maxNamed = 5
	if more := len(names) - maxNamed; more > 0 {
		names = append(names[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	if len(names) > 0 {
		r.context.note(result.Warning, "no permission to list these kinds %s, so they are not checked: %s", r.where(), strings.Join(names, ", "))
	}
	return gaps
}

func (r *run) isForEverything() bool { return slices.ContainsFunc(r.selecting, (*target).isEverything) }

// managedByOthers returns the objects that a wait for everything reports below another, and so not by themselves. Two
// deployers can list each other, so a deployer is always reported.
func (r *run) managedByOthers() map[identity]bool {
	if !r.isForEverything() {
		return nil
	}
	managed := map[identity]bool{}
	for top := range r.members {
		top.walk(func(m *member) {
			if m != top && m.role() == verdict.Required && !m.isUpstream() && !m.of.Serves && !m.isDeployer() {
				managed[m.identity()] = true
			}
		})
	}
	return managed
}

// allPods returns every pod that a wait for everything has seen, whoever owns it.
func (r *run) allPods() (pods []result.Pod) {
	sel := r.selections[kinds.Pod.ID()]
	if !r.isForEverything() || sel == nil || sel.subscription.Stream == nil {
		return nil
	}
	for _, o := range sel.subscription.Stream.Find(cache.All()) {
		if sel.isInScope(o) {
			pods = append(pods, result.Pod{Context: r.context.Context, Object: o})
		}
	}
	return pods
}
