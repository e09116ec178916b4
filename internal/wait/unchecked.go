package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// recordGaps records what a run that is about to pass has left unchecked. Under strict, any gap fails the run, and
// recordGaps returns false.
func (r *run) recordGaps() (passes bool) {
	e := r.engine
	var list []result.Unchecked
	for _, gap := range r.unappliedInputs() {
		list = append(list, result.Unchecked{Gap: gap})
	}
	list = slices.Concat(list, r.unlistedKinds(), r.missingExpectationGaps(), r.emptySelection())
	var owners []*member // the members that have gaps
	for m := range r.members {
		if m.verdict.State == verdict.Met && len(m.gaps(nil)) > 0 {
			owners = append(owners, m)
		}
	}
	slices.SortFunc(owners, func(a, b *member) int { return cmp.Or(compareKeys(a, b), cmp.Compare(a.kind.Kind, b.kind.Kind)) })
	firstIsOfAnObject := len(list) == 0
	for _, m := range owners {
		list = m.gaps(list)
	}
	for _, u := range list {
		if !e.listed[u] {
			e.listed[u], e.unchecked = true, append(e.unchecked, u)
		}
		if u.Reason != verdict.Forbidden || r.context.isPartial() { // a forbidden request has already been warned about
			e.note(result.Warning, "not checked (%s): %s", u.Reason, u)
		}
	}
	if !r.Strict || len(list) == 0 {
		return true
	}
	message := fmt.Sprintf("strict is set, and something was not checked: %s", list[0])
	if firstIsOfAnObject {
		owners[0].walk(func(m *member) { m.verdict.Note = "" }) // a note says why an object passes
		if list[0].Key != owners[0].key || list[0].Context != owners[0].context.Context || list[0].Kind != owners[0].resource() || owners[0].origin != check.Named {
			message += "; if that is as intended, leave it out with exclude"
		}
		v := &owners[0].verdict
		v.State, v.Reason, v.Message, e.blamed = verdict.Failed, list[0].Reason, message, owners[0]
	}
	e.abort(result.Failed, list[0].Reason, message)
	return false
}

// gaps appends the gaps of the member and of the descendants that it waits for, with one gap for each object and
// reason.
func (m *member) gaps(list []result.Unchecked) []result.Unchecked {
	if m.role() != verdict.Required && !m.isWitness() || !m.verdict.State.Passes() {
		return list
	}
	for i, gap := range m.verdict.Gaps {
		if !slices.ContainsFunc(m.verdict.Gaps[:i], func(other verdict.Gap) bool { return other.Reason == gap.Reason }) {
			list = append(list, result.Unchecked{Context: m.context.Context, Kind: m.resource(), Key: m.key, Gap: gap})
		}
	}
	for child := range m.children {
		list = child.gaps(list)
	}
	return list
}

// unappliedInputs finds the rules that match no kind, and the fail-on conditions that none of the objects can meet.
func (r *run) unappliedInputs() (gaps []verdict.Gap) {
	// All the waits share the rules, so any of their clusters may have the kind.
	for _, ref := range r.KindRules.Refs() {
		if !slices.ContainsFunc(r.engine.contexts, func(k *kubeContext) bool { return k.discovery.mayServe(ref) }) {
			name := strings.TrimSpace(ref.APIVersion + " " + ref.Kind)
			gaps = append(gaps, verdict.Gapf(verdict.NotApplied, "the rule for %s matches no kind that the server has", name))
		}
	}
	for _, c := range r.FailOn {
		applies := r.size() == 0
		for m := range r.members {
			m.walk(func(m *member) {
				applies = applies || m.role() != verdict.Explains && m.rules().FailOnApplies(c, r.engine.plan.Kinds.For(m.kind))
			})
		}
		if !applies {
			gaps = append(gaps, verdict.Gapf(verdict.NotApplied, "fail-on: %s cannot hold for any of the objects", condition.Word(c)))
		}
	}
	return gaps
}

// awaitsCatalog reports whether a pass has to wait for discovery, to learn whether each rule matches a kind.
func (r *run) awaitsCatalog() (awaits bool) {
	if r.Local || !slices.ContainsFunc(r.KindRules.Refs(), func(ref kinds.Ref) bool { return !kinds.Builtin().Serves(ref) }) {
		return false
	}
	for _, k := range r.contexts {
		if d := &k.discovery; d.catalog == nil && k.cache.Discovery.State() != cache.Lost {
			awaits, d.wanted = true, d.wanted || !d.inFlight
		}
	}
	return awaits
}

func needsExpectation(kind kinds.Resource) verdict.Gap {
	return verdict.Gapf(verdict.EmptyExpectation, "strict: this %s may be ready on the previous commit, so it needs "+
		"expect-revision, expect-image or refresh", kind.Kind)
}

// missingExpectationGaps does the check of checkStrictExpectation for --all, where only the selected objects show
// whether the wait includes a GitOps object.
func (r *run) missingExpectationGaps() (gaps []result.Unchecked) {
	if !r.Strict || r.Expects() || r.AcceptsAbsence() || !r.isForEverything() {
		return nil
	}
	for m := range r.membersInOrder {
		if m.isDeployer() && m.verdict.State == verdict.Met {
			gaps = append(gaps, result.Unchecked{Context: m.context.Context, Kind: m.kind, Key: m.key, Gap: needsExpectation(m.kind)})
		}
	}
	return gaps
}

// checkStrictExpectation refuses a strict wait that has a GitOps target but expects no change, since such a target is
// also ready on the previous commit.
func (r *run) checkStrictExpectation() {
	e := r.engine
	if !r.Strict || r.Expects() || r.AcceptsAbsence() || r.phase == phaseMet {
		return
	}
	for _, t := range r.targets {
		for _, resource := range t.resources() {
			if kind := e.plan.Kinds.For(resource); !kind.ReportsRevision() || kind.Virtual != nil || t.isEverything() {
				continue
			}
			gap := needsExpectation(resource)
			if !slices.ContainsFunc(e.contexts, func(k *kubeContext) bool { return k.cache.Health.Reached }) {
				e.abort(result.Invalid, verdict.InvalidInput, gap.Message)
			} else if e.result == nil {
				key := object.Key{Namespace: t.namespace(), Name: t.Name}
				e.unchecked = append(e.unchecked, result.Unchecked{Context: r.context.Context, Kind: resource, Key: key, Gap: gap})
				e.abort(result.Failed, gap.Reason, gap.Message)
			}
		}
	}
}
