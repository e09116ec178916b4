package custom

import (
	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Delivery is where a GitOps controller stands with the revisions of one object.
type Delivery struct {
	// Applied is the revision that is in the cluster, and Attempted is the latest that the controller has worked on.
	Applied, Attempted change.Revision
	// Earlier are the revisions that the object's own history shows to have been applied before.
	Earlier []change.Revision
	// Failure is the attempted revision's. It is failed if the controller has given up, and pending with a reason if it retries.
	Failure verdict.Verdict
}

// ReportsRevision reports whether expect-revision applies to a kind.
func ReportsRevision(kind kinds.Resource) bool {
	r, _ := ruleFor(kind)
	return r.delivery != nil
}

// Delivery returns the revisions of an object whose kind ReportsRevision.
func (c *Resource) Delivery() Delivery { return c.rule.delivery(c) }
