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

// Everything is the pseudo-kind of the --all target, which selects all that runs in a namespace. Its Kind is the flag's
// spelling, since messages print it. Like any selection, it cannot know of an object that has not been created yet.
var Everything = kinds.Ref{Kind: "--all"}

func (t *target) isEverything() bool { return t.Kind == Everything }

// kindsForAll returns the kinds that --all selects: workloads, Jobs, pods, and namespaced custom kinds that have a
// rule.
func (e *Engine) kindsForAll(catalog *kinds.Catalog) []kinds.Resource {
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

// isLeftToOwner reports whether --all skips an object because the object's owner is judged instead. Owners keep their
// finished runs and earlier attempts, which would otherwise fail the wait. The leftover pod of a failed `helm test` is
// skipped for the same reason. A failed Job with no such owner fails the wait, however old it is. A workload is never
// skipped, since the wait may not follow the workload's owner down to it.
func (sel *selection) isLeftToOwner(o *object.Object) bool {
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
		return slices.ContainsFunc(o.Owners, sel.ownerKeepsOldRuns)
	}
	return false
}

// ownerKeepsOldRuns reports whether the Jobs and custom resources of an owner are skipped. They are skipped if the wait
// selects the owner's kind, or if that kind only schedules runs, as a CronJob does. A custom kind counts as a scheduler
// if its rule reads no status.
func (sel *selection) ownerKeepsOldRuns(owner object.Owner) bool {
	r, kind := sel.run, kinds.Of(owner.APIVersion, owner.Kind)
	return r.selections[kind.ID()] != nil || kind.Is(kinds.CronJob) || r.engine.plan.Kinds.For(kind).HasStaticRule()
}

// cannotBeListed reports whether --all has to skip the selection's kind because its list is forbidden. report-only also
// skips a custom kind whose list fails, as happens while a conversion webhook is down.
func (sel *selection) cannotBeListed(s *cache.Stream) bool {
	failsInReport := sel.run.IsReport && sel.kind.Custom() && s.State() == cache.Lost && !s.Loaded()
	return sel.target.isEverything() && (s.State() == cache.Denied || failsInReport)
}

// skipKind leaves out a kind that cannot be listed. If no kind at all can be listed, the wait ends with an error.
func (sel *selection) skipKind(s *cache.Stream) {
	sel.subscription.Cancel()
	sel.state = selectionDenied
	if s.State() == cache.Lost {
		sel.listError = s.Err
	}
	for _, other := range sel.target.selections {
		// The pods and ReplicaSets that the skipped kind owns must be judged by themselves.
		if other.kind.Is(kinds.ReplicaSet) || other.kind.Is(kinds.Pod) {
			other.addAllFromStream()
		}
	}
	if !slices.ContainsFunc(sel.target.selections, func(other *selection) bool { return other.state != selectionDenied }) {
		r := sel.run
		r.context.refuse(verdict.Forbidden, fmt.Sprintf("no permission to list workloads, Jobs or pods %s; grant list and watch on them", r.where()))
	}
}

// unlistedKinds returns a gap for each kind that could not be listed. The forbidden kinds share one warning.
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

// managedByOthers returns the objects that --all reports below their parent, and therefore not at the top level. A
// deployer is always reported at the top level, since two deployers can list each other.
func (r *run) managedByOthers() map[identity]bool {
	if !r.isForEverything() {
		return nil
	}
	managed := map[identity]bool{}
	for top := range r.members {
		top.walk(func(m *member) {
			if m != top && m.role() == verdict.Required && !m.isUpstream() && !m.asChild.Serves && !m.isDeployer() {
				managed[m.identity()] = true
			}
		})
	}
	return managed
}

// allPods returns every pod that --all has seen, whatever its owner.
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
