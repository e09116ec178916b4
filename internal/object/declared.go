package object

import "slices"

// Declared is what a manifest says of an object that runs pods, beyond its name.
type Declared struct {
	// Images has the image of each container, by the container's name.
	Images map[string]string
	// HasTTL marks a Job that is deleted when it has finished.
	HasTTL bool
}

// ReadDeclared reads the manifest of an object. What is malformed, or of a kind that runs no pods, declares nothing.
func ReadDeclared(kind string, data []byte) (d Declared) {
	switch kind {
	case "Pod":
		var pod Template
		_ = Unmarshal(data, &pod)
		d.Images = pod.Pod().ImagesByContainer()
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Rollout":
		var workload Templated
		_ = Unmarshal(data, &workload)
		d.Images, d.HasTTL = workload.Template().Pod().ImagesByContainer(), workload.Spec.TTL != nil
	}
	return d
}

// ImagesByContainer returns the images of the containers and the init containers, by their names.
func (s *PodSpec) ImagesByContainer() map[string]string {
	images := map[string]string{}
	for _, c := range slices.Concat(s.Containers, s.InitContainers) {
		images[c.Name] = c.Image
	}
	return images
}
