package track

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
)

// Origin is the place that the expected revision comes from. Each deployer on the path that is fed from there must have it.
type Origin struct {
	Where Where
	// Place is the zero value if the object that has the revision names no source, as a Helm release does not.
	Place change.Place
	// Since is a time at which the place already had the revision, if one is known.
	Since time.Time
}

// Where says which object has shown the Origin.
type Where int

const (
	// Nowhere is for a part of the wait that expect-revision is not about.
	Nowhere Where = iota
	// Sought means that no object has seen the revision yet.
	Sought
	// Above means that only an object upstream of the target has seen it.
	Above
	// Found means that the target, or something that it manages, has seen it.
	Found
)

func (o Origin) isKnown() bool { return o.Where >= Above }

// seeks reports whether the object has to look for the revision in its own sources.
func seeks(in *Input) bool {
	switch where := in.From.Origin.Where; {
	case !in.Want.Revision.IsSet() || in.Reports < deploy.Revisions:
		return false
	case in.From.IsUpstream():
		// A version or a branch of the same name in another repository is another revision.
		return where == Sought && in.Want.Revision.IsCommit()
	default:
		return in.IsTarget || where == Sought || where == Above
	}
}

// forgetEarlierSource starts over with a target that its parent has pointed at another place, as a commit that pins it to
// a tag does. The target has seen the revision under its previous spec, and now has it through that parent.
func (h *History) forgetEarlierSource(in *Input, tracker *change.Tracker) {
	s := in.State
	if h.own.Place == (change.Place{}) || len(s.Sources) == 0 || isFedFrom(s, h.own.Place) {
		return
	}
	appliesChange := func(edge deploy.Edge) bool {
		return edge.Relation == deploy.AppliedBy && in.Around.Upstream(edge).OnPath
	}
	if slices.ContainsFunc(s.Upstream, appliesChange) {
		*h, *tracker = History{above: Origin{Above, h.own.Place, h.own.Since}}, change.Tracker{}
	}
}

// findOrigin notes where the object itself, what it manages or what is upstream of it has seen the revision.
func (h *History) findOrigin(in *Input) {
	s, expected := in.State, in.Want.Revision
	if !seeks(in) {
		return
	}
	has := func(r change.Revision) bool { return r.Is(expected) || r.Displaces(expected) }
	offering := slices.IndexFunc(s.Sources, func(source deploy.Source) bool { return has(source.Revision) })
	taken := slices.IndexFunc(s.Sources, func(source deploy.Source) bool { return has(source.Taken) })
	switch {
	case h.own.Place != change.Place{}, h.above.isKnown() && s.Stale.Reason.IsSet():
	case offering >= 0:
		h.own = Origin{Found, s.Sources[offering].Place, s.Sources[offering].Since}
	case h.above.isKnown(): // what the object took earlier may be from a source that the change has replaced
	case taken >= 0:
		h.own = Origin{Found, s.Sources[taken].Place, cmp.Or(s.Sources[taken].TakenSince, s.Sources[taken].Since)}
	case has(s.Offered) || has(s.Attempted.Revision) || has(s.Applied.Revision):
		h.own.Where = Found
	}
	if in.Reports == deploy.RelayedRevisions && !h.below.isKnown() && !in.IsLatest {
		h.below = in.Around.Below().Origin
	}
	for _, edge := range s.Upstream {
		if !h.above.isKnown() && edge.Relation == deploy.AppliedBy && (in.IsTarget || in.From.IsUpstream()) {
			h.above = in.Around.Upstream(edge).Origin
		}
	}
}

// origin is the one that holds for the object, and that it passes on.
func (h *History) origin(in *Input) Origin {
	switch {
	case in.IsLatest && !in.Want.Revision.IsSet():
		return Origin{}
	case !seeks(in):
		return in.From.Origin
	case h.own.isKnown() || h.below.isKnown():
		return cmp.Or(h.own, h.below)
	case h.above.isKnown():
		return Origin{Above, h.above.Place, h.above.Since}
	case in.IsTarget:
		return Origin{Where: Sought}
	}
	return in.From.Origin
}

// Seen returns where the object or what it manages has seen the revision, if that names a place.
func (h *History) Seen() Origin {
	if seen := cmp.Or(h.own, h.below); seen.Place != (change.Place{}) {
		return seen
	}
	return Origin{}
}

// needsRevision reports whether the object must take the expected revision from a source of its own.
func (h *History) needsRevision(in *Input, origin Origin) bool {
	s := in.State
	switch {
	case origin.Where == Nowhere || in.Reports != deploy.Revisions:
		return false
	case seeks(in) && h.own.isKnown() || isFedFrom(s, origin.Place):
		return true
	case in.From.IsUpstream() && !h.above.isKnown():
		return false
	case origin.Where == Above:
		// The commit may be on its way to the object too, by another branch or in an artifact.
		return slices.ContainsFunc(s.Sources, func(source deploy.Source) bool {
			return source.Follows == deploy.AnyRepository || source.Follows != "" && source.Follows == origin.Place.Repository
		})
	}
	return origin.Where == Sought
}

func isFedFrom(s *deploy.State, place change.Place) bool {
	return slices.ContainsFunc(s.Sources, func(source deploy.Source) bool { return source.Place.SameAs(place) })
}

// questions returns what git has to say before the object can be judged. Git is not asked about an object that is done
// with the expected commit itself, or that is known to be fed from elsewhere.
func (h *History) questions(in *Input) []change.Question {
	s, expected := in.State, in.Want.Revision
	if expected.Later == nil {
		return nil
	}
	exactly := change.ExpectedRevision{Text: expected.Text}
	isDone := s.Applied.Revision.Is(exactly) && s.Attempted.Revision.Is(exactly) && len(s.Faults) == 0
	if origin := h.origin(in); isDone || !h.needsRevision(in, origin) && (origin.Where != Sought || !seeks(in)) {
		return nil
	}
	revisions := []change.Revision{s.Applied.Revision, s.Attempted.Revision, s.Offered}
	for i := range s.Faults {
		revisions = append(revisions, s.Faults[i].Version.Revision)
	}
	return expected.Later.Questions(revisions...)
}

// standIn returns a later commit that upstream objects may have in place of the expected one. The object is in sync with
// that commit though its last sync was of the expected one, so the later commit has not undone it.
func standIn(in *Input) string {
	s, expected := in.State, in.Want.Revision
	if s.Applied.Keeps.Is(expected) && !s.Applied.Revision.Is(expected) {
		for _, source := range s.Sources {
			if source.Taken.Is(expected) && s.Applied.Revision.Is(change.ExpectedRevision{Text: source.Revision.Text}) {
				return source.Revision.Text
			}
		}
	}
	return in.From.StandIn
}
