package wait

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// decide judges the member's own object.
func (m *member) decide() (out check.Output) {
	if m.asChild != nil {
		if v, ok := m.resolveChild(); !ok && !m.excluded() && (!m.asChild.MayBeAbsent || v.Reason != verdict.NotFound) {
			return check.Output{Verdict: v}
		}
	}
	if m.excluded() {
		m.releaseOwn()
		return check.Output{Verdict: verdict.Verdict{State: verdict.LeftOut, Message: "exclude names it"}}
	}
	if m.isUpstream() && m.asChild.parent.descendsFrom(m.identity()) {
		return check.Output{Verdict: verdict.Verdict{State: verdict.LeftOut, Message: "it is already checked elsewhere on the path"}}
	}
	m.readOwn()
	switch {
	case m.state == removedState:
		return out
	case m.isProbablyHidden():
		gap := m.context.gapFor(m.kind, m.key.Name)
		return check.Output{Verdict: verdict.Skipped(gap.Reason, gap.Message)}
	case m.asChild != nil && m.asChild.MayBeAbsent && (m.source == forbidden && !m.leavesGapIfForbidden() || m.kind.Kind == "" || m.known() && m.object == nil):
		return check.Output{Verdict: verdict.Verdict{State: verdict.LeftOut, Message: "it is not there, or may not be read"}}
	case m.source == forbidden:
		return check.Output{Verdict: verdict.Skipped(verdict.Forbidden, "it may not be read")}
	case !m.known():
		return check.Output{Verdict: m.notRead()}
	}
	if m.asChild != nil && m.asChild.Exemption != nil {
		m.asChild.exempt = m.object != nil && m.asChild.Exemption.Exempts(m.kind, m.object)
	}
	in := &m.run.engine.input
	*in = m.input()
	out = check.Judge(in)
	m.last = cmp.Or(out.Object, m.last)
	m.state = missingState
	if m.history.Seen() {
		m.state = seenState
	}
	switch v := &out.Verdict; {
	case v.State.Passes() && m.collecting.required:
		v.State, v.Reason, v.Message = verdict.Pending, verdict.Loading, "its pods, logs or other related objects have not all been read"
	case v.Reason == verdict.NotFound && m.asChild != nil && m.asChild.crashGeneration != nil && m.role() == verdict.Required:
		v.Message = "it was deleted while it was crashing, and nothing has taken its place"
	case v.Reason == verdict.NotFound && m.target.Optional:
		*v = verdict.Verdict{State: verdict.LeftOut, Message: "it is optional, and does not exist"}
	case v.Reason == verdict.NotFound && m.target.kind != nil && m.target.kind.state == kindAbsent:
		v.Message = m.target.kind.whyMissing()
	}
	m.noteMayBeForbidden(&out.Verdict)
	return out
}

func (m *member) notRead() verdict.Verdict {
	m.state = unreadState
	if k := m.target.kind; k != nil && k.state != kindUnknown && k.resources == nil {
		m.state, m.collecting.firstAnswer = missingState, k.failedGroup == ""
		return verdict.Pendingf(verdict.NotFound, "%s", k.whyMissing())
	}
	m.collecting = unreadInputs{required: true, firstAnswer: m.stream == nil || m.stream.State() != cache.Lost && (m.asChild == nil || m.stream.State() != cache.Unserved)}
	return verdict.Pendingf(verdict.Loading, "it has not been read")
}

// leavesGapIfForbidden reports whether a pass must list the child as unchecked if the child may not be read.
func (m *member) leavesGapIfForbidden() bool {
	if m.isWitness() {
		return m.asChild.Witness == check.Suspect
	}
	if m.isUpstream() {
		return m.role() == verdict.Required
	}
	return m.role() != verdict.Explains && !m.asChild.MayBeAbsent
}

// excluded reports whether the exclude input leaves the member out. An object that is named in targets is never
// excluded.
func (m *member) excluded() bool {
	r := m.run
	return len(r.Exclude) > 0 && m.origin != check.Named && !m.isWitness() && r.Excludes(m.resource(), m.key.Name, m.context.discovery.catalog)
}

// resource is the member's kind, or a guess at the kind until discovery has resolved it.
func (m *member) resource() kinds.Resource {
	if m.kind.Kind == "" {
		return m.target.Kind.Guess()
	}
	return m.kind
}

func (m *member) label() string { return m.context.Label(result.ShortName(m.resource(), m.key.Name)) }

func (m *member) identity() identity { return identity{m.context, m.kind.ID(), m.key} }

func (m *member) input() check.Input {
	r, e := m.run, m.run.engine
	in := check.Input{
		Subject: condition.Subject{Kind: m.kind, Object: m.object}, Rules: m.rules(), Kinds: e.plan.Kinds, Catalog: m.context.discovery.catalog,
		Key: m.key, Origin: m.origin, Optional: m.target.Optional, Related: m, History: &m.history,
		Around: m, ImageIsNowhere: r.imageIsNowhere, Others: r.others, Declared: m.target.Declared, IsInTree: m.context.isTree(),
		Began: m.context.cache.ServerTime(e.start), Now: m.context.cache.ServerTime(e.now),
		Explain: r.IsReport || r.phase == phaseExplaining && !m.isBeingRead && !m.verdict.State.Passes(),
	}
	if m.selection != nil && r.Fields == "" {
		in.Selector = r.Selector
	}
	if below := m.treeContext(); below != nil {
		in.Through = below.Name
	}
	if m.asChild != nil {
		in.Depth, in.Inherited = m.asChild.depth, m.asChild.Inherited
	}
	return in
}
