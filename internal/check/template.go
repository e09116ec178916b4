package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
)

// templateReport builds the change.Report of a pod, or of a kind with a pod template. The reported version is the
// template.
func templateReport(in *Input) (r change.Report) {
	applied := &r.Applied
	if in.rule.Revision != nil {
		applied.Revision.Text = in.rule.Revision(in)
	}
	if applied.ID, applied.Images = templateOf(in); len(applied.Images) == 0 {
		return r
	}
	if applied.Name = strings.Join(applied.Images, ", "); in.Object.Pod != nil {
		r.UnusedImages = in.Object.Pod.UnusedImages()
	}
	var behind bool
	if r.Unsettled, behind = controllerBehind(in); !behind && applied.Revision.Text != "" {
		applied.Name = fmt.Sprintf("rollout %s (%s)", applied.Revision.Text, applied.Name)
	}
	// The history may cost a request, so it is read only once the template has changed.
	if !behind && in.rule.Revisions != nil && in.History.tracker.HoldsOtherThan(applied.ID) {
		history := in.rule.Revisions(in, lookup.Purpose{Optional: true})
		if r.Reused = history.CurrentIsReused(); history.Access == lookup.Loading {
			r.Unsettled = lookup.Reading("earlier revisions")
		}
	}
	r.Idle = len(in.ExpectImages) > 0 && (in.rule.Pods == nil || wantedPods(in) == 0)
	if in.ExpectImages.NeedImageIDs(applied.Images) {
		r.ImageIDs = imageIDs(in)
	}
	return r
}

// templateOf returns an ID for the pod template, and its images. The ID of a Pod or a Job is made from the images
// alone, because controllers add to their specs, and a Job's labels hold its UID.
func templateOf(in *Input) (id string, images []string) {
	switch {
	case in.Object.Pod != nil:
		images = in.Object.Pod.Spec.Images()
	case in.rule.Template != nil:
		template := in.rule.Template(in)
		if images = template.Images(); len(images) > 0 && !in.Kind.Is(kinds.Job) {
			return strconv.FormatUint(template.Fingerprint(), 16), images
		}
	}
	return strings.Join(images, " "), images
}

// controllerBehind reports whether the controller has yet to observe metadata.generation. It is always false for a kind
// without revisions.
func controllerBehind(in *Input) (verdict.Verdict, bool) {
	if in.rule.Revisions == nil {
		return verdict.Verdict{}, false
	}
	return in.Unobserved()
}

func imageIDs(in *Input) map[string][]string {
	why, ids := lookup.Purpose{Input: "expect-image with a digest"}, map[string][]string{}
	if in.Local {
		why.Input = ""
	}
	for _, pod := range podsOf(in, why).Current {
		for run := range pod.Pod.Runs() {
			if run.ImageID != "" {
				ids[run.Spec.Image] = append(ids[run.Spec.Image], run.ImageID)
			}
		}
	}
	return ids
}
