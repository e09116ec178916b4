package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/helm"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

// ReportsRevision reports whether expect-revision applies to a kind.
func ReportsRevision(kind kinds.Resource) bool {
	return kind == helm.Kind || custom.ReportsRevision(kind)
}

// checkRevision compares a GitOps object with expect-revision. It reports whether the verdict stands in place of the
// wait's own conditions, as it does until the expected revision has been applied.
func (e *evaluation) checkRevision(d custom.Delivery) (v verdict.Verdict, decided bool) {
	h, want := &e.History.change, e.ExpectRevision
	if stale, ok := e.custom().StaleStatus(); ok {
		return stale, true
	}
	appliedBefore := slices.Clone(h.revisions)
	for _, revision := range []string{d.Applied.Text, d.Attempted.Text} {
		if revision != "" && !slices.Contains(h.revisions, revision) && len(h.revisions) < maxRevisions {
			h.revisions = append(h.revisions, revision)
		}
	}
	applied, attempted := d.Applied.Is(want), d.Attempted.Is(want)
	failedFor := e.History.lasted("Revision", attempted && d.Failure.Reason.IsSet(), e.Now)
	if applied {
		h.stage, e.live.Arrived = changeApplied, "revision "+d.Applied.Text
	} else if attempted && h.stage == changeAwaited {
		h.stage, h.appliedBefore = changeAttempted, d.Applied.Text
	}
	e.ownRevision = attempted
	switch replaced := d.Applied.Text != "" && (h.stage == changeApplied || h.stage == changeAttempted && d.Applied.Text != h.appliedBefore); {
	case attempted && d.Failure.Reason.IsSet():
		return e.revisionFailed(d, failedFor), true
	case applied:
		return v, false
	case attempted:
		return verdict.Pendingf(verdict.RollingOut, "revision %s is being applied%s", d.Attempted.Text, describeApplied("; it replaces ", d)), true
	case replaced:
		reason, how := verdict.Superseded, "replaced by"
		if slices.Contains(appliedBefore[:min(len(appliedBefore), h.revisionsBefore)], d.Applied.Text) ||
			slices.ContainsFunc(d.Earlier, func(r change.Revision) bool { return r.Text == d.Applied.Text }) {
			reason, how = verdict.RolledBack, "rolled back to"
		}
		return verdict.Failedf(reason, "revision %s was %s %s", want, how, d.Applied.Text), true
	}
	if h.stage == changeAwaited {
		h.revisionsBefore = len(h.revisions)
	}
	v = verdict.Pendingf(verdict.AwaitingChange, "%s, and %s is expected", cmp.Or(describeApplied("it has revision ", d), "it has applied no revision"), want)
	if d.Failure.Reason.IsSet() {
		v.Message += fmt.Sprintf("; revision %s has %s: %s", cmp.Or(d.Attempted.Text, "unknown"), d.Failure.Reason, verdict.Brief(d.Failure.Message))
	}
	if len(h.revisions) > 0 {
		v.Advice = "the revisions seen were " + strings.Join(h.revisions, ", ") + "; kubewait cannot know whether a later commit contains yours"
	}
	return v, true
}

// maxRevisions is how many revisions are remembered for the message of a timeout.
const maxRevisions = 10

func describeApplied(intro string, d custom.Delivery) string {
	if d.Applied.Text == "" {
		return ""
	}
	return intro + d.Applied.Text
}

// revisionFailed makes a crash state of the expected revision's failure.
func (e *evaluation) revisionFailed(d custom.Delivery, failedFor time.Duration) verdict.Verdict {
	v := verdict.Pendingf(d.Failure.Reason, "revision %s has failed: %s", d.Attempted.Text, d.Failure.Message)
	switch {
	case !e.FailFast:
	case d.Failure.State == verdict.Failed:
		v.State = verdict.Failed
	case e.outOfGrace(failedFor, &v):
		v.State, v.Advice = verdict.Failed, e.graceAdvice()
	}
	return v
}
