package object

import "slices"

// Declared is what a manifest says of a workload, beyond its name.
type Declared struct {
	// Images has the image of each container, by the container's name.
	Images map[string]string
	// HasTTL marks a Job that is deleted when it has finished.
	HasTTL bool
}

// ReadDeclared reads the manifest of an object. It gives the zero value for a kind that has no pod template.
func ReadDeclared(kind string, data []byte) (d Declared) {
	if !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Rollout"}, kind) {
		return d
	}
	var templated Templated
	_ = Unmarshal(data, &templated) // a malformed spec declares nothing
	return Declared{Images: templated.Template().ImagesByContainer(), HasTTL: templated.Spec.TTL != nil}
}
