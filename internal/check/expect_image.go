package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// imageMatch is how an object's images compare with expect-image.
type imageMatch struct {
	// repositories are the listed ones that the object uses.
	repositories []string
	// mine are the object's images that are expected, and other those that are of a listed repository and are not.
	mine, other []string
	// wanted are the expected images for other.
	wanted change.Images
	// unproven is set while only its pods can show that an image has the expected digest, and none has started.
	unproven bool
}

func (e *evaluation) matchImages(images []string) (m imageMatch) {
	if len(e.ExpectImages) == 0 { // parsing an image's name is slow
		return imageMatch{}
	}
	for _, text := range images {
		have := change.ParseImage(text)
		wanted := e.ExpectImages.Of(have.Repository)
		if len(wanted) == 0 {
			continue
		}
		if !slices.Contains(m.repositories, have.Repository) {
			m.repositories = append(m.repositories, have.Repository)
		}
		matches := wanted.Name(have)
		if !matches && wanted.HasDigest() && e.rule.pods != nil {
			same, different := e.countDigests(text, wanted)
			// A tag that was listed with the digest, or that has been seen to have it, stands until a pod shows otherwise.
			presumed := have.Digest == "" && wanted.HasTag(have.Tag) || slices.Contains(e.History.change.images, text)
			matches = different == 0 && (same > 0 || presumed)
			m.unproven = m.unproven || matches && same == 0
		}
		if matches {
			m.mine = append(m.mine, text)
		} else {
			m.other, m.wanted = append(m.other, text), append(m.wanted, wanted...)
		}
	}
	return m
}

// countDigests counts the started containers of one image in the current pods, by whether they have an expected digest.
func (e *evaluation) countDigests(image string, wanted change.Images) (same, different int) {
	why := Purpose{Input: "expect-image with a digest"}
	if e.Local {
		why.Input = ""
	}
	for _, pod := range e.pods(why).current {
		for run := range pod.Pod.Runs() {
			switch {
			case run.Spec.Image != image || run.ImageID == "":
			case wanted.HasID(run.ImageID):
				same++
			default:
				different++
			}
		}
	}
	return same, different
}

// awaitImages is the verdict on an object that does not have the expected images. It is pending until they arrive, and
// failed if they were there and have been replaced.
func (e *evaluation) awaitImages(m imageMatch) verdict.Verdict {
	h := &e.History.change
	have := strings.Join(m.other, ", ")
	replaced := slices.ContainsFunc(h.images, func(image string) bool { return !slices.Contains(e.live.Images, image) })
	if !replaced {
		v := verdict.Pendingf(verdict.AwaitingChange, "it has the image %s, and %s is expected", have, m.wanted)
		if m.wanted.HasDigest() {
			v.Advice = "its pods' imageID does not have the expected digest either"
		}
		return v
	}
	return e.replacement(fmt.Sprintf("its image %s was replaced by %s", strings.Join(h.images, ", "), cmp.Or(have, strings.Join(e.live.Images, ", "))))
}

// checkRunningImages holds back a pass while the template has the expected images and the pods do not. That is so in
// mid-rollout under a condition such as Available, and for good under OnDelete. A partition and a quorum ask for only some pods.
func (e *evaluation) checkRunningImages(m imageMatch, v verdict.Verdict) verdict.Verdict {
	if m.unproven && e.pods(Purpose{}).wanted > 0 {
		return verdict.Pendingf(verdict.AwaitingChange, "no pod has started yet that could show the expected digest").WithCountsOf(v)
	}
	if !e.rule.replicated || !e.WantsHealth() {
		return v
	}
	w, _ := object.As[workload](e.Object)
	wanted, toUpdate := w.wanted(e.Kind.Kind)
	updated := max(w.Status.Updated, w.Status.NodesUpdated)
	if _, quorum := e.podQuorum(); quorum || toUpdate > 0 && toUpdate < wanted || e.rule.revision == nil {
		return v
	}
	pods := e.pods(Purpose{})
	outdated := slices.DeleteFunc(pods.old, func(pod *object.Object) bool {
		return pod.Terminating() || pod.Pod.Finished() || !slices.ContainsFunc(pod.Pod.Spec.Images(), func(image string) bool {
			have := change.ParseImage(image)
			return slices.Contains(m.repositories, have.Repository) && !slices.Contains(m.mine, image) && !e.ExpectImages.Name(have)
		})
	})
	switch {
	case len(outdated) > 0:
		v = verdict.Pendingf(verdict.RollingOut, "its template has the expected image, and %s still has another", namePods(outdated)).WithCountsOf(v)
	case pods.access == Denied && updated < wanted:
		v = verdict.Pendingf(verdict.RollingOut, "its template has the expected image, and %d of %d pods are updated", updated, wanted).WithCountsOf(v)
	}
	if v.State != verdict.Met && toUpdate == 0 {
		v.Advice = "its update strategy leaves running pods as they are: delete them, or lower the partition"
	}
	return v
}
