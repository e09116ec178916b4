package object

import (
	"cmp"
	"slices"
)

// Declared is what a manifest says about an object that runs pods, beyond the object's name.
type Declared struct {
	// Images has the image of each container, by the container's name.
	Images map[string]string
	// HasTTL marks a Job that is deleted when it has finished.
	HasTTL bool
}

// declaredSpec has the fields that Declared needs. It decodes a pod's spec, or any spec that contains a pod template.
type declaredSpec struct {
	Containers     []declaredContainer `json:"containers"`
	InitContainers []declaredContainer `json:"initContainers"`
	TTL            *int                `json:"ttlSecondsAfterFinished"`
	Template       *declaredObject     `json:"template"`
	JobTemplate    *declaredObject     `json:"jobTemplate"`
}

type declaredObject struct {
	Spec declaredSpec `json:"spec"`
}

type declaredContainer struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

// ReadDeclared reads an object's manifest. A malformed manifest, or a kind that runs no pods, declares nothing.
func ReadDeclared(kind string, data []byte) (d Declared) {
	if !slices.Contains([]string{"Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Rollout"}, kind) {
		return d
	}
	o := &declaredObject{}
	_ = Unmarshal(data, o)
	return Declared{Images: o.Spec.images(), HasTTL: o.Spec.TTL != nil}
}

func (s *declaredSpec) images() map[string]string {
	if inner := cmp.Or(s.JobTemplate, s.Template); inner != nil {
		return inner.Spec.images()
	}
	images := map[string]string{}
	for _, c := range slices.Concat(s.Containers, s.InitContainers) {
		images[c.Name] = c.Image
	}
	return images
}

// ImagesByContainer returns the images of the template's containers and init containers, by container name.
func (t *Template) ImagesByContainer() map[string]string {
	var spec declaredSpec
	_ = Unmarshal(t.Spec, &spec) // a malformed spec has no containers
	return spec.images()
}

// ImagesByContainer returns the images of the containers and the init containers, by their names.
func (s *PodSpec) ImagesByContainer() map[string]string {
	images := map[string]string{}
	for _, c := range slices.Concat(s.Containers, s.InitContainers) {
		images[c.Name] = c.Image
	}
	return images
}
