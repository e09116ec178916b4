package flux

import (
	"cmp"
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
)

// definition is what has been seen of the Kustomizations that apply a target's own spec.
type definition struct {
	// applied is set once they have applied the expected revision. rereadAt is when that was seen, if it had only just happened.
	applied  bool
	rereadAt time.Time
	// heldSince is when one was first seen without that revision and at its present step.
	heldSince time.Time
	step      step
}

// step is what a definer waits for before it begins on a revision.
type step struct{ healthCheck, dependency bool }

// heldFor says how long a definer has been at its present step. For a target that requires it, waiting takes no time.
func (kept *definition) heldFor(now time.Time, d definer, required bool) time.Duration {
	at := step{d.report.WaitsFor != "", d.awaitsDependency()}
	if kept.heldSince.IsZero() || at != kept.step || required && at != (step{}) {
		kept.heldSince, kept.step = now, at
	}
	return now.Sub(kept.heldSince)
}

// definer is a Kustomization that has to apply the expected revision before a target can get its new spec.
type definer struct {
	// Resource is nil for one that is not there, may not be read or is loading.
	*custom.Resource
	ref    reference
	report change.Report
	feed   change.Source
	// loading says that it or its source has yet to be read.
	loading bool
	// subject names it in a message.
	subject string
}

func readDefiner(in *check.Input, ref reference) definer {
	s, access := find(in, "kustomize.toolkit.fluxcd.io", ref, whenReadable)
	if s.Object == nil {
		return definer{loading: access == lookup.Loading}
	}
	c := custom.Read(s, nil)
	src := readSource(in, referenceIn(c.Root.Get("spec.sourceRef"), ref.Namespace), whenReadable)
	return definer{
		Resource: c, ref: ref, report: revisions(c, &src), feed: src.feed(in.ExpectRevision),
		loading: src.access == lookup.Loading, subject: ref.String() + ", which applies its spec,",
	}
}

func (d definer) awaitsDependency() bool {
	return d.Resource != nil && d.Current("Ready").Reason == dependencyNotReady
}

// hasFailed holds for an error on the expected revision, and for a spec that the controller refuses, whichever revision
// that has come with.
func (d definer) hasFailed(in *check.Input) bool {
	return d.report.Failure.State == verdict.Failed || d.report.Failure.Reason.IsSet() && d.report.Attempted.Revision.Is(in.ExpectRevision)
}

func (d definer) hasStopped(in *check.Input) bool { return d.report.Suspended || d.hasFailed(in) }

// trouble says why a definer has stopped, if it has.
func (d definer) trouble(in *check.Input) string {
	switch {
	case d.report.Suspended:
		return "it is suspended"
	case d.hasFailed(in):
		return d.report.Failure.Message
	}
	return ""
}

// awaited returns the dependency that a definer is waiting for, the one which that is waiting for, and so on.
func (d definer) awaited(in *check.Input) (chain []definer) {
	for d.awaitsDependency() && !d.report.Suspended && len(chain) < check.MaxDepth {
		d = readDefiner(in, awaitedDependency(d.Resource))
		chain = append(chain, d)
	}
	return chain
}

// orItsBlocker returns the first awaited dependency that has stopped or is loading. If there is none, it returns the definer.
func orItsBlocker(in *check.Input, d definer) definer {
	for _, next := range d.awaited(in) {
		if next.loading || next.hasStopped(in) {
			next.subject = fmt.Sprintf("%s depends on %s, which", d.subject, next.ref)
			return next
		}
	}
	return d
}

// describeDependency says what a definer is waiting for. An error there is of another revision or repository, so it is only named.
func (d definer) describeDependency(in *check.Input) string {
	text := verdict.Brief(d.Current("Ready").Message)
	for _, next := range d.awaited(in) {
		if next.report.Failure.Reason.IsSet() {
			return fmt.Sprintf("%s, and %s reports: %s", text, next.ref, next.report.Failure.Message)
		}
	}
	return text
}

// orWhatMayMendIt returns a Kustomization above a definer that has stopped, if one is loading or has yet to pass the
// expected revision's specs down and has not stopped itself. Otherwise it returns the definer.
func orWhatMayMendIt(in *check.Input, d definer) definer {
	for next, depth := d, 0; d.hasStopped(in) && next.Resource != nil && depth < check.MaxDepth; depth++ {
		next = readDefiner(in, appliedBy(next.Object))
		toCome := next.feed.Revision.Is(in.ExpectRevision) && !next.report.Applied.Revision.Is(in.ExpectRevision)
		if next.loading || next.report.WaitsFor != "" || toCome && !orItsBlocker(in, next).hasStopped(in) {
			next.subject = fmt.Sprintf("%s, which may mend %s (%s),", next.ref, d.ref, d.trouble(in))
			return next
		}
	}
	return d
}

// awaitDefinition holds a target back until the Kustomizations that apply its spec have applied the expected revision.
// The target gets that revision from its own source, and may act on it with the spec that the revision replaces.
//
// That is required of a HelmRelease, since its values are the usual change. A Kustomization waits only for a short time,
// unless the wait is strict and the revision is on its way, since it would fail on what is left unchecked.
func awaitDefinition(in *check.Input, r change.Report, place change.Place, required bool, kept *definition) change.Report {
	seen := map[reference]bool{{in.Kind.Kind, in.Key.Namespace, in.Key.Name}: true}
	var rereadAt time.Time
	var below reference
	for ref := appliedBy(in.Object); !kept.applied && !seen[ref] && len(seen) <= check.MaxDepth; {
		d := readDefiner(in, ref)
		if d.loading {
			return reading(r, "Kustomization")
		}
		if d.Resource == nil {
			break
		}
		_, newSpec := d.StatusIsStale()
		done := d.report.Applied.Revision.Is(in.ExpectRevision) && (!newSpec || d.report.Suspended)
		if !done && (d.feed.Revision.Is(in.ExpectRevision) || d.feed.Place.SameAs(place)) {
			if below.Name != "" {
				d.subject = fmt.Sprintf("%s, which applies the spec of %s,", ref, below)
			}
			if d = orWhatMayMendIt(in, orItsBlocker(in, d)); d.loading {
				return reading(r, "Kustomization")
			}
			required = required || in.Strict && !d.report.Suspended && d.feed.Revision.Is(in.ExpectRevision)
			return heldByDefiner(in, r, d, required, kept.heldFor(in.Now, d, required))
		}
		if done && !in.Once && d.Current("Ready").Changed.Time().After(in.Began.Add(-2*time.Second)) {
			rereadAt = in.Now
		}
		seen[ref], below, ref = true, ref, appliedBy(d.Object)
	}
	// The target was read before its Kustomization, so it may have been given its new spec since. Any verdict that does
	// not come from the first lists is confirmed by reading everything again, so it is enough to put the verdict off.
	if kept.applied, kept.rereadAt = true, cmp.Or(kept.rereadAt, rereadAt); kept.rereadAt.Equal(in.Now) {
		r = reading(r, "spec")
		r.Behind.Recheck = time.Millisecond
	}
	return r
}

// reading is the report of an object that can neither pass nor fail until something has been read.
func reading(r change.Report, what string) change.Report {
	r.Behind, r.Failure = lookup.Reading(what), verdict.Verdict{}
	return r
}

// heldByDefiner is the report of a target whose definer has yet to apply the expected revision.
func heldByDefiner(in *check.Input, r change.Report, d definer, required bool, heldFor time.Duration) change.Report {
	// patience is longer than the 30 seconds after which kustomize-controller looks at a dependency again.
	const patience = 45 * time.Second
	stopped, waitsFor := d.hasStopped(in), d.report.WaitsFor
	text := fmt.Sprintf("%s has not applied %s", d.subject, in.ExpectRevision)
	if d.awaitsDependency() && !stopped {
		waitsFor = d.describeDependency(in)
	}
	if !required && (stopped || heldFor >= patience || in.Once) {
		gap := text + ", so a change to that spec is not live"
		if why := cmp.Or(d.trouble(in), waitsFor); why != "" {
			gap += ": " + why
		}
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.NotApplied, "%s", gap))
		if r.SpecMayChange = waitsFor != ""; r.SpecMayChange && r.WaitsFor == "" {
			r.WaitsFor = text + ", and " + waitsFor
		}
		return r
	}
	r.Behind, r.Failure, r.WaitsFor = verdict.Pendingf(verdict.AwaitingChange, "%s", text), verdict.Verdict{}, waitsFor
	r.Behind.Recheck = max(0, patience-heldFor)
	r.SpecMayChange = !stopped && heldFor < patience
	switch {
	case d.report.Suspended:
		r.Stuck = suspended(d.ref.String())
	case d.hasFailed(in):
		r.Applied, r.Attempted, r.Failure, r.OfChange = change.Version{}, d.report.Attempted, d.report.Failure, true
		r.Failure.Message = d.subject + " reports: " + r.Failure.Message
		if predatesChange(in, &r, d.Subject) { // its own parent may be about to mend it
			r.Failure.State = verdict.Pending
		}
	}
	return r
}
