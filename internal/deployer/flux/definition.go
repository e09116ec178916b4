package flux

import (
	"cmp"
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/verdict"
)

// definition is what has been seen of the Kustomizations that apply a target's own spec.
type definition struct {
	// applied is set once they have applied the expected revision. rereadAt is when that was seen, if it had only just happened.
	applied  bool
	rereadAt time.Time
	// heldSince is when one was first seen without that revision, and free to begin on it.
	heldSince time.Time
}

// awaitDefinition holds a target back until the Kustomizations that apply its spec have applied the expected revision.
// The target gets that revision from its own source, and may act on it with the spec that the revision replaces.
//
// That is required of a HelmRelease, since its values are the usual change. A Kustomization waits only for a short time.
func awaitDefinition(in *check.Input, r change.Report, place change.Place, required bool, kept *definition) change.Report {
	seen := map[reference]bool{{in.Kind.Kind, in.Key.Namespace, in.Key.Name}: true}
	var rereadAt time.Time
	for ref := appliedBy(in.Object); !kept.applied && !seen[ref] && len(seen) <= check.MaxDepth; {
		s, access := find(in, "kustomize.toolkit.fluxcd.io", ref, whenReadable)
		if access == check.Loading {
			return reading(r, "Kustomization")
		}
		if s.Object == nil {
			break
		}
		c := custom.Read(s, nil)
		src := readSource(in, referenceIn(c.Root.Get("spec.sourceRef"), ref.Namespace), whenReadable)
		if src.access == check.Loading {
			return reading(r, "Kustomization")
		}
		definer, feed := revisions(c, &src), src.feed(in.ExpectRevision)
		_, newSpec := c.StatusIsStale()
		done := definer.Applied.Revision.Is(in.ExpectRevision) && (!newSpec || definer.Suspended)
		if !done && (feed.Revision.Is(in.ExpectRevision) || feed.Place.SameAs(place)) {
			if definer.WaitsFor != "" || required && c.Current("Ready").Reason == dependencyNotReady {
				kept.heldSince = time.Time{}
				return heldByDefiner(in, r, c, definer, required, 0)
			}
			kept.heldSince = cmp.Or(kept.heldSince, in.Now)
			return heldByDefiner(in, r, c, definer, required, in.Now.Sub(kept.heldSince))
		}
		if done && !in.Once && c.Current("Ready").Changed.Time().After(in.Began.Add(-2*time.Second)) {
			rereadAt = in.Now
		}
		seen[ref], ref = true, appliedBy(s.Object)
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
	r.Behind, r.Failure = check.Reading(what), verdict.Verdict{}
	return r
}

// heldByDefiner is the report of a target whose Kustomization c has yet to apply the expected revision.
func heldByDefiner(in *check.Input, r change.Report, c *custom.Resource, definer change.Report, required bool, heldFor time.Duration) change.Report {
	// patience is longer than the 30 seconds after which kustomize-controller looks at a dependency again.
	const patience = 45 * time.Second
	subject := "kustomization/" + c.Object.Name + ", which applies its spec,"
	failed := definer.Failure.State == verdict.Failed || definer.Failure.Reason.IsSet() && definer.Attempted.Revision.Is(in.ExpectRevision)
	text := fmt.Sprintf("%s has not applied %s", subject, in.ExpectRevision)
	if !required && (failed || definer.Suspended || definer.WaitsFor != "" || heldFor >= patience || in.Once) {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.NotApplied, "%s, so a change to that spec is not live", text))
		if r.SpecMayChange = definer.WaitsFor != ""; r.SpecMayChange && r.WaitsFor == "" {
			r.WaitsFor = text + ", and " + definer.WaitsFor
		}
		return r
	}
	r.Behind, r.Failure, r.WaitsFor = verdict.Pendingf(verdict.AwaitingChange, "%s", text), verdict.Verdict{}, definer.WaitsFor
	r.Behind.Recheck = max(0, patience-heldFor)
	r.SpecMayChange = !failed && !definer.Suspended && heldFor < patience
	switch ready := c.Current("Ready"); {
	case definer.Suspended:
		r.Stuck = suspended(subject)
	case failed:
		r.Applied, r.Attempted, r.Failure, r.OfChange = change.Version{}, definer.Attempted, definer.Failure, true
		r.Failure.Message = subject + " reports: " + r.Failure.Message
		if predatesChange(in, &r, c.Subject) { // its own parent may be about to mend it
			r.Failure.State = verdict.Pending
		}
	case ready.Reason == dependencyNotReady:
		r.WaitsFor = verdict.Brief(ready.Message)
	}
	return r
}
