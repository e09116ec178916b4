package wait

import (
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// holds is the only place that lets a wait pass: the members meet the wait's conditions, the expected change is
// serving, and the URLs answer.
func (r *run) holds() bool { return r.objectsHold() && r.urlsHold() }

func (r *run) objectsHold() bool { return r.conditionsHold() && r.changeIsServing() }

// conditionsHold reports whether the members meet the wait's conditions at this moment.
func (r *run) conditionsHold() bool {
	if r.byName[verdict.Pending]+r.byName[verdict.Failed]+r.byName[verdict.Unchecked] > 0 {
		return false
	}
	// A member that the quorum does not need can still fail the wait, so every input of fail-on must have been read.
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

// changeIsServing reports whether each expected image and revision is serving in some member, and the change is serving
// in every member that it applies to. A quorum counts only the selected members that the change applies to and that run
// pods. Otherwise objects without the change could make up the quorum.
func (r *run) changeIsServing() bool {
	if r.ExpectRevision.IsGiven() && r.items[change.RevisionItem].serving == 0 ||
		slices.ContainsFunc(r.ExpectImages, func(image change.Image) bool { return r.items[image.Repository].serving == 0 }) {
		return false
	}
	return r.named.serving == r.named.reached && r.selected.serving >= min(r.selected.reached, r.Quorum.Of(r.selected.reached))
}
