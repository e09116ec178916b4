package object

import (
	"iter"
	"slices"
)

// Pod is the part of a pod that the rules read.
type Pod struct {
	Spec struct {
		RestartPolicy  string      `json:"restartPolicy"`
		InitContainers []Container `json:"initContainers"`
		Containers     []Container `json:"containers"`
		ReadinessGates []struct {
			Type string `json:"conditionType"`
		} `json:"readinessGates"`
	} `json:"spec"`
	Status struct {
		Observed       Generation        `json:"observedGeneration"`
		Phase          string            `json:"phase"`
		Reason         string            `json:"reason"`
		Message        string            `json:"message"`
		Conditions     Conditions        `json:"conditions"`
		InitContainers []ContainerStatus `json:"initContainerStatuses"`
		Containers     []ContainerStatus `json:"containerStatuses"`
	} `json:"status"`
}

// Container is a container's spec.
type Container struct {
	Name           string    `json:"name"`
	Image          string    `json:"image"`
	RestartPolicy  string    `json:"restartPolicy"`
	ReadinessProbe *struct{} `json:"readinessProbe"`
}

// ContainerStatus is what the kubelet reports of a container.
type ContainerStatus struct {
	Name     string         `json:"name"`
	Ready    bool           `json:"ready"`
	Restarts int            `json:"restartCount"`
	State    ContainerState `json:"state"`
	Last     ContainerState `json:"lastState"`
}

// ContainerState has at most one of its fields set.
type ContainerState struct {
	Waiting *struct {
		Reason  string `json:"reason"`
		Message string `json:"message"`
	} `json:"waiting"`
	Running *struct {
		StartedAt Timestamp `json:"startedAt"`
	} `json:"running"`
	Terminated *Termination `json:"terminated"`
}

// Termination is how one run of a container ended.
type Termination struct {
	ExitCode int    `json:"exitCode"`
	Reason   string `json:"reason"`
	Message  string `json:"message"`
}

// Run is a container's spec beside its status.
type Run struct {
	*ContainerStatus
	Spec Container
	Init bool
}

// Runs yields the containers that have a status, init containers and sidecars first.
func (p *Pod) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		each := func(statuses []ContainerStatus, specs []Container, init bool) bool {
			for i := range statuses {
				run := Run{ContainerStatus: &statuses[i], Init: init}
				if j := slices.IndexFunc(specs, func(c Container) bool { return c.Name == run.Name }); j >= 0 {
					run.Spec = specs[j]
				}
				if !yield(run) {
					return false
				}
			}
			return true
		}
		_ = each(p.Status.InitContainers, p.Spec.InitContainers, true) && each(p.Status.Containers, p.Spec.Containers, false)
	}
}

// Lasting reports whether the container stays beside the others, unlike an init container that runs once.
func (r Run) Lasting() bool { return !r.Init || r.Spec.RestartPolicy == "Always" }

// Completed reports whether the container is an init container that has succeeded, and so will not run again.
func (r Run) Completed() bool {
	return !r.Lasting() && r.State.Terminated != nil && r.State.Terminated.ExitCode == 0
}

// Ready reports whether the pod's Ready condition is True.
func (p *Pod) Ready() bool { return p.Status.Conditions.Get("Ready").True() }

// Finished reports whether the pod will never run again.
func (p *Pod) Finished() bool { return p.Status.Phase == "Succeeded" || p.Status.Phase == "Failed" }
