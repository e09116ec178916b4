package check

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/helm"
	"github.com/kubewait/kubewait/internal/verdict"
)

// changeStage is how far the expected change has come in one object.
type changeStage int

const (
	changeAwaited changeStage = iota
	// changeAttempted means that a controller has begun to apply the expected revision.
	changeAttempted
	changeApplied
)

// changeHistory is what has been seen of an object's revisions during the wait.
type changeHistory struct {
	stage changeStage
	// awaiting is set when the last verdict was on what the expected change replaces.
	awaiting bool
	// images are the expected images that the object has been seen to have.
	images []string

	// revisions are those that have been seen, in order. The first revisionsBefore of them came before the expected one.
	revisions       []string
	revisionsBefore int
	// appliedBefore is the revision that was applied when the expected one was first attempted.
	appliedBefore string

	// template is the fingerprint of the pod template that the wait is for, and described says which that is in words.
	template  uint64
	described string
	// earlierTemplates are the fingerprints of those before it.
	earlierTemplates []uint64

	// changes are how the template with the fingerprint changesOf differs from that of the revision changedSince.
	changes      []string
	changesOf    uint64
	changedSince string
}

// readLive says what the object runs: the images of its pod template, and its revision.
func (e *evaluation) readLive() {
	switch {
	case e.Object.Pod != nil:
		e.live.Images = e.Object.Pod.Spec.Images()
	case e.rule.template != nil:
		e.template = e.rule.template(e)
		e.live.Images = e.template.Images()
	}
	if e.rule.revision != nil {
		e.live.Revision = e.rule.revision(e)
	}
}

// checkChange compares the object with the change that the wait is for. It reports whether the verdict stands in place
// of the wait's own conditions, which would otherwise be asked about what that change replaces.
func (e *evaluation) checkChange() (v verdict.Verdict, decided bool) {
	if e.Kind == helm.Kind {
		return e.checkRelease()
	}
	if e.rule.delivery != nil && e.ExpectRevision != "" {
		return e.checkRevision(e.rule.delivery(e))
	}
	if len(e.live.Images) == 0 {
		return v, false
	}
	h := &e.History.change
	e.images = e.matchImages(e.live.Images)
	if len(h.images) == 0 && len(e.images.repositories) > 0 { // no template counts before the one with the expected images
		e.adoptTemplate()
	}
	if len(e.images.other) > 0 || len(h.images) > 0 && len(e.images.mine) == 0 {
		return e.awaitImages(e.images), true
	}
	if len(e.images.mine) > 0 {
		h.images, e.live.Arrived = e.images.mine, "image "+strings.Join(e.images.mine, ", ")
	}
	return e.checkTemplate()
}

// describeReplaced shows the problems of an object's pods while the wait is not for them. They end nothing.
func (e *evaluation) describeReplaced(v *verdict.Verdict) {
	if e.rule.pods == nil || v.Reason != verdict.AwaitingChange {
		return
	}
	v.Problems = e.describePods(e.pods(Purpose{Advisory: true}).current)
}

// checkTemplate notices a pod template that changes during the wait. That is a warning, or under fail-on: superseded a failure.
func (e *evaluation) checkTemplate() (v verdict.Verdict, decided bool) {
	h := &e.History.change
	// A managed object changes when its controller applies a revision, and so does one beside the expected change.
	changeExpected := e.Managed || (len(e.ExpectImages) > 0 || e.ExpectRevision != "") && len(h.images) == 0
	changed := h.template != 0 && h.template != e.fingerprint() && !changeExpected
	changedFor := e.History.lasted("Superseded", changed, e.Now)
	if !changed {
		e.adoptTemplate()
		return v, false
	}
	what := fmt.Sprintf("its pod template changed during the wait: %s was replaced by %s", h.described, e.describeTemplate())
	if slices.ContainsFunc(e.FailOn, condition.Is[condition.Superseded]) {
		if v, waiting := e.inFailOnGrace(changedFor, what); waiting {
			return v, true
		}
		v = e.replacement(what)
		v.FromFailOn = v.State == verdict.Failed
		return v, true
	}
	if _, behind := e.controllerBehind(); !behind { // until then the new revision has no number
		e.notify(verdict.Notice{Warning: true, Text: what + ", and the wait goes on with that; fail-on: superseded would end it"})
		e.adoptTemplate()
	}
	return v, false
}

// adoptTemplate makes the present template the one that the wait is for.
func (e *evaluation) adoptTemplate() {
	h, fingerprint := &e.History.change, e.fingerprint()
	if h.template != 0 && h.template != fingerprint && len(h.earlierTemplates) < maxRevisions {
		h.earlierTemplates = append(h.earlierTemplates, h.template)
	}
	if h.template != fingerprint {
		e.History.rejections = rejections{}
	}
	h.template, h.described = fingerprint, e.describeTemplate()
}

// fingerprint goes by the images alone for a Pod and a Job. Controllers add to their specs, and a Job's labels hold its UID.
func (e *evaluation) fingerprint() uint64 {
	if e.template != nil && e.rule.result == nil {
		return e.template.Fingerprint()
	}
	var sum uint64 = 1
	for _, image := range e.live.Images {
		sum = sum*31 + uint64(crc32.ChecksumIEEE([]byte(image)))
	}
	return sum
}

func (e *evaluation) describeTemplate() string {
	images := strings.Join(e.live.Images, ", ")
	if _, behind := e.controllerBehind(); behind || e.live.Revision == "" {
		return images
	}
	return fmt.Sprintf("revision %s (%s)", e.live.Revision, images)
}

// controllerBehind is Unobserved for the kinds whose controller numbers their revisions.
func (e *evaluation) controllerBehind() (verdict.Verdict, bool) {
	if e.rule.revisions == nil {
		return verdict.Verdict{}, false
	}
	return e.Unobserved()
}

// replacement is the verdict on an object whose pod template is no longer the one that the wait is for. It is pending
// until the controller has shown whether the new template is an earlier revision's.
func (e *evaluation) replacement(what string) verdict.Verdict {
	if v, behind := e.controllerBehind(); behind {
		return v
	}
	rolledBack := slices.Contains(e.History.change.earlierTemplates, e.fingerprint())
	if !rolledBack && e.rule.revisions != nil {
		history := e.rule.revisions(e, Purpose{Optional: true})
		if history.access == Loading {
			return loading("earlier revisions")
		}
		rolledBack = history.currentIsReused()
	}
	v := verdict.Failedf(verdict.Superseded, "%s", what).WithAdvice("something else has changed it since: another pipeline, a person or a controller")
	if rolledBack {
		v = verdict.Failedf(verdict.RolledBack, "%s, which is an earlier revision", what)
	}
	return v
}
