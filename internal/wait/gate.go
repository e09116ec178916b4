package wait

import (
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// holds is the only place that lets a wait pass: the members meet its conditions, the expected change is serving, and its
// addresses answer.
func (r *run) holds() bool { return r.objectsHold() && r.sitesHold() }

func (r *run) objectsHold() bool { return r.conditionsHold() && r.changeIsServing() }

// conditionsHold reports whether the members meet the wait's conditions at this moment.
func (r *run) conditionsHold() bool {
	if r.byName[verdict.Pending]+r.byName[verdict.Failed]+r.byName[verdict.Unchecked] > 0 {
		return false
	}
	// A member that the quorum does not need can still fail the wait, so all that fail-on reads must have been read.
	if len(r.FailOn) > 0 && r.awaitingRequired+r.awaitingGrace > 0 {
		return false
	}
	if len(r.selecting) == 0 {
		return true
	}
	read, served := r.selectionsRead()
	n := r.matching()
	if !read || !r.AcceptsAbsence() && (!served || n < r.MinCount) {
		return false
	}
	return n == 0 || r.bySelector[verdict.Met] >= r.Quorum.Of(n) && !r.failOnHolds()
}

// changeIsServing reports whether each item of the expectation is serving in some member, and the change is serving in
// every member that it is about. A quorum is taken of the selected members that it is about and that run pods, so the
// others cannot stand in for those.
func (r *run) changeIsServing() bool {
	if r.ExpectRevision.IsGiven() && r.items[change.RevisionItem].serving == 0 ||
		slices.ContainsFunc(r.ExpectImages, func(image change.Image) bool { return r.items[image.Repository].serving == 0 }) {
		return false
	}
	return r.named.serving == r.named.reached && r.selected.serving >= min(r.selected.reached, r.Quorum.Of(r.selected.reached))
}
