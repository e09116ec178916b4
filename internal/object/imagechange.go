package object

import (
	"bytes"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// mayHaveNewImage reports whether the image of one of the pod's containers may have been changed in place. From
// Kubernetes 1.33 a pod whose spec was never changed has generation 1.
func (o *Object) mayHaveNewImage() bool {
	if o.Generation.N == 1 {
		return false
	}
	for run := range o.Pod.Runs() {
		if run.Restarts > 0 || run.State.Waiting == nil && !run.ReportsSpecImage() {
			return true
		}
	}
	return false
}

// ReportsSpecImage reports whether the container's status names the same image as its spec. A runtime may report
// another name for the same image, so a difference alone does not prove that the container runs an earlier image.
func (r Run) ReportsSpecImage() bool {
	if _, digest, pinned := strings.Cut(r.Spec.Image, "@"); pinned {
		return strings.HasSuffix(r.ImageID, digest) || strings.HasSuffix(r.Image, digest)
	}
	return strings.HasSuffix("/"+r.Image, "/"+r.Spec.Image) || strings.HasSuffix("/"+r.Image, "/"+r.Spec.Image+":latest")
}

// RestartDeadline is when the kubelet has surely stopped a container whose image was changed at ImageWrittenAt.
func (p *Pod) RestartDeadline() time.Time {
	return p.ImageWrittenAt.Time().Add(time.Duration(p.Spec.GracePeriod)*time.Second + time.Minute)
}

// UnusedImages returns the images that were written to a finished pod's spec after its containers had started, and so
// never ran. A container that kept running past RestartDeadline is left out: the write did not affect it, so the node
// merely knows its image by another name.
func (p *Pod) UnusedImages() (images []string) {
	if !p.Finished() || p.ImageWrittenAt == "" {
		return nil
	}
	for run := range p.Runs() {
		ended := run.State.Terminated
		if ended != nil && ended.StartedAt <= p.ImageWrittenAt && ended.FinishedAt.Time().Before(p.RestartDeadline()) && !run.ReportsSpecImage() {
			images = append(images, run.Spec.Image)
		}
	}
	return images
}

// managedFields is one entry of metadata.managedFields.
type managedFields struct {
	Time   Timestamp      `json:"time"`
	Fields jsontext.Value `json:"fieldsV1"`
}

// lastImageWrite returns the time of the latest write, after the pod's creation, by a field manager that owns a
// container image. An ephemeral container's image does not count, since adding that container restarts nothing.
func (o *Object) lastImageWrite(entries []managedFields) (latest Timestamp) {
	for _, entry := range entries {
		if entry.Time <= o.Created || !bytes.Contains(entry.Fields, []byte(`"f:image"`)) {
			continue
		}
		spec := ParseValue(entry.Fields).Key("f:spec")
		if strings.Contains(spec.Key("f:containers").String()+spec.Key("f:initContainers").String(), `"f:image"`) {
			latest = max(latest, entry.Time)
		}
	}
	return latest
}
