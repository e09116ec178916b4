package track

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
)

// Origin is the place that the expected revision comes from. Each deployer on the path that is fed from that place must
// have the revision. A deployer that is fed from elsewhere only has to catch up with its own spec and source. So a
// commit that reaches a child through a GitRepository's include, an ExternalArtifact or an artifact that is built later
// is not seen, and that child needs a wait of its own.
type Origin struct {
	Where Where
	// Place is the zero value if the object that has the revision names no source, as a Helm release does not.
	Place change.Place
	// Since is a time at which the place already had the revision, if one is known.
	Since time.Time
}

// Where says which object has seen the expected revision.
type Where int

const (
	// Nowhere is for an object that expect-revision does not apply to.
	Nowhere Where = iota
	// Sought means that no object has seen the revision yet.
	Sought
	// Above means that only an object upstream of the target has seen the revision.
	Above
	// Found means that the target, or an object that it manages, has seen the revision.
	Found
)

func (o Origin) isKnown() bool { return o.Where >= Above }

// searchesOwnSources reports whether the object's own sources have to be checked for the expected revision.
func searchesOwnSources(in *Input) bool {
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

// forgetEarlierSource resets the history of a target whose parent has pointed it at another place, as when a commit
// pins the target to a tag. The target saw the revision under its previous spec, and now gets it through the parent.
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
	if !searchesOwnSources(in) {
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

// origin returns the Origin that applies to the object, which the object also passes on to its neighbours.
func (h *History) origin(in *Input) Origin {
	switch {
	case in.IsLatest && !in.Want.Revision.IsSet():
		return Origin{}
	case !searchesOwnSources(in):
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

// Seen returns where the object or its children have seen the revision. It is the zero value if no place is known.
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
	case searchesOwnSources(in) && h.own.isKnown() || isFedFrom(s, origin.Place):
		return true
	case in.From.IsUpstream() && !h.above.isKnown():
		return false
	case origin.Where == Above:
		// The commit may be on its way to the object too, through another branch of the repository or in an artifact
		// that is built from it. The object must then get the commit itself.
		return slices.ContainsFunc(s.Sources, func(source deploy.Source) bool {
			return source.Follows == deploy.AnyRepository || source.Follows != "" && source.Follows == origin.Place.Repository
		})
	}
	return origin.Where == Sought
}

func isFedFrom(s *deploy.State, place change.Place) bool {
	return slices.ContainsFunc(s.Sources, func(source deploy.Source) bool { return source.Place.SameAs(place) })
}

// questions returns what git must answer before the object can be judged. There are no questions for an object that has
// applied exactly the expected commit without a fault, or that is known to be fed from another place.
func (h *History) questions(in *Input) []change.Question {
	s, expected := in.State, in.Want.Revision
	if expected.Later == nil {
		return nil
	}
	exactly := change.ExpectedRevision{Text: expected.Text}
	isDone := s.Applied.Revision.Is(exactly) && s.Attempted.Revision.Is(exactly) && len(s.Faults) == 0
	if origin := h.origin(in); isDone || !h.needsRevision(in, origin) && (origin.Where != Sought || !searchesOwnSources(in)) {
		return nil
	}
	revisions := []change.Revision{s.Applied.Revision, s.Attempted.Revision, s.Offered}
	for i := range s.Faults {
		revisions = append(revisions, s.Faults[i].Version.Revision)
	}
	return expected.Later.Questions(revisions...)
}

// standIn returns a later commit that upstream objects may have in place of the expected commit. The object is in sync
// with the later commit although its last sync was of the expected commit, so the later commit has not undone the
// change.
func standIn(in *Input) string {
	s, expected := in.State, in.Want.Revision
	if s.Applied.SameManifestsAs.Is(expected) && !s.Applied.Revision.Is(expected) {
		for _, source := range s.Sources {
			if source.Taken.Is(expected) && s.Applied.Revision.Is(change.ExpectedRevision{Text: source.Revision.Text}) {
				return source.Revision.Text
			}
		}
	}
	return in.From.StandIn
}
