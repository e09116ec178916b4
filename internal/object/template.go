package object

import (
	"hash/fnv"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Templated is any object with a pod template: a workload, a Job, a CronJob or an Argo Rollout.
type Templated struct {
	Spec struct {
		Template    Template `json:"template"`
		JobTemplate struct {
			Spec struct {
				Template Template `json:"template"`
			} `json:"spec"`
		} `json:"jobTemplate"`
	} `json:"spec"`
}

// Template returns the object's pod template.
func (t *Templated) Template() *Template {
	if t.Spec.Template.Spec == nil {
		return &t.Spec.JobTemplate.Spec.Template
	}
	return &t.Spec.Template
}

// Template is a pod template. Its spec is kept as JSON, to be compared with others.
type Template struct {
	Meta struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec jsontext.Value `json:"spec"`

	images []string
}

// Images returns the distinct images of the template's containers, and then those of its init containers.
func (t *Template) Images() []string {
	if t.images == nil {
		var spec PodSpec
		_ = Unmarshal(t.Spec, &spec) // a malformed spec has no images
		t.images = spec.Images()
	}
	return t.images
}

// Fingerprint is equal for two templates that one API server wrote, if they make the same pods.
func (t *Template) Fingerprint() uint64 {
	hash := fnv.New64a()
	for _, pairs := range []map[string]string{t.Meta.Labels, t.Meta.Annotations} {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			_, _ = hash.Write([]byte(key + "=" + pairs[key] + "\x00"))
		}
		_, _ = hash.Write([]byte{0})
	}
	_, _ = hash.Write(t.Spec)
	return hash.Sum64()
}
