package object

import (
	"bytes"
	"strings"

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

// ReportsSpecImage reports whether the status names the image that the spec does. A runtime may also report another
// name of the same image, so a difference alone does not prove that the container is of an earlier spec.
func (r Run) ReportsSpecImage() bool {
	if _, digest, pinned := strings.Cut(r.Spec.Image, "@"); pinned {
		return strings.HasSuffix(r.ImageID, digest) || strings.HasSuffix(r.Image, digest)
	}
	return strings.HasSuffix("/"+r.Image, "/"+r.Spec.Image) || strings.HasSuffix("/"+r.Image, "/"+r.Spec.Image+":latest")
}

// NeverRun returns the images that the pod was given after it had finished.
func (p *Pod) NeverRun() (images []string) {
	if !p.Finished() || p.ImageWrittenAt == "" {
		return nil
	}
	for run := range p.Runs() {
		if ended := run.State.Terminated; ended != nil && ended.FinishedAt <= p.ImageWrittenAt && !run.ReportsSpecImage() {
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

// lastImageWrite is the latest write, after the pod's creation, by a manager that owns one of its images. That of a
// debug container does not count, since adding one restarts nothing.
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
