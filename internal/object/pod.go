package object

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"time"
)

// Pod is the part of a pod that the rules read.
type Pod struct {
	Spec   PodSpec `json:"spec"`
	Status struct {
		Observed       Generation        `json:"observedGeneration"`
		Phase          string            `json:"phase"`
		Reason         string            `json:"reason"`
		Message        string            `json:"message"`
		Conditions     Conditions        `json:"conditions"`
		InitContainers []ContainerStatus `json:"initContainerStatuses"`
		Containers     []ContainerStatus `json:"containerStatuses"`
	} `json:"status"`
	// ImageWrittenAt is when an image in the spec may have been changed in place. It is empty if no image can have
	// changed.
	ImageWrittenAt Timestamp `json:"-"`
	// helmHook is the helm.sh/hook annotation. It is read only for a failed pod with no owner.
	helmHook string
}

// PodSpec is the part of a pod's spec that the rules read.
type PodSpec struct {
	RestartPolicy  string      `json:"restartPolicy"`
	InitContainers []Container `json:"initContainers"`
	Containers     []Container `json:"containers"`
	// PVCs are the names of the PersistentVolumeClaims among the volumes.
	PVCs           claimNames      `json:"volumes"`
	GracePeriod    int             `json:"terminationGracePeriodSeconds"`
	ReadinessGates []ReadinessGate `json:"readinessGates"`
}

// ReadinessGate names a condition that must be True for the pod to be ready.
type ReadinessGate struct {
	Type string `json:"conditionType"`
}

// Images returns the distinct images of the containers, and then those of the init containers.
func (s *PodSpec) Images() []string {
	images := make([]string, 0, len(s.Containers))
	for _, list := range [][]Container{s.Containers, s.InitContainers} {
		for _, c := range list {
			if c.Image != "" && !slices.Contains(images, c.Image) {
				images = append(images, c.Image)
			}
		}
	}
	return images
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
	Image    string         `json:"image"`
	ImageID  string         `json:"imageID"`
	Ready    bool           `json:"ready"`
	Restarts int            `json:"restartCount"`
	State    ContainerState `json:"state"`
	Last     ContainerState `json:"lastState"`
}

// ContainerState has at most one of its fields set.
type ContainerState struct {
	Waiting    *Waiting     `json:"waiting"`
	Running    *Running     `json:"running"`
	Terminated *Termination `json:"terminated"`
}

// Waiting says why a container is not running.
type Waiting struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Running says since when a container has been running.
type Running struct {
	StartedAt Timestamp `json:"startedAt"`
	// ReportLag is how long after StartedAt the start was reported. It is zero if the container was already running
	// when the pod was first seen.
	ReportLag time.Duration `json:"-"`
}

// Termination is how one run of a container ended.
type Termination struct {
	StartedAt  Timestamp `json:"startedAt"`
	FinishedAt Timestamp `json:"finishedAt"`
	ExitCode   int       `json:"exitCode"`
	Reason     string    `json:"reason"`
	Message    string    `json:"message"`
}

// Started returns when the run began. It reports false for a container that could not start, whose startedAt is the
// Unix epoch.
func (t *Termination) Started() (time.Time, bool) {
	started := t.StartedAt.Time()
	return started, started.Unix() > 0
}

// Run pairs a container's spec with its status.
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

// measureReportLag sets the ReportLag of each container that has started since the previous version of the pod. The
// other running containers keep their previous value.
func (p *Pod) measureReportLag(now time.Time, previous *Pod) {
	for run := range p.Runs() {
		running := run.State.Running
		if running == nil {
			continue
		}
		running.ReportLag = max(0, now.Sub(running.StartedAt.Time()))
		for before := range previous.Runs() {
			if was := before.State.Running; before.Name == run.Name && was != nil && was.StartedAt == running.StartedAt {
				running.ReportLag = was.ReportLag
			}
		}
	}
}

// IsLongRunning reports whether the container is a regular container or a sidecar, and not an init container that runs
// once.
func (r Run) IsLongRunning() bool { return !r.Init || r.Spec.RestartPolicy == "Always" }

// Completed reports whether the container is an init container that has succeeded, and so will not run again.
func (r Run) Completed() bool {
	return !r.IsLongRunning() && r.State.Terminated != nil && r.State.Terminated.ExitCode == 0
}

// Ready reports whether the pod's Ready condition is True.
func (p *Pod) Ready() bool { return p.Status.Conditions.Get("Ready").True() }

// Finished reports whether the pod will never run again.
func (p *Pod) Finished() bool { return p.Status.Phase == "Succeeded" || p.Status.Phase == "Failed" }

const helmHook = "helm.sh/hook"

func (o *Object) mayBeHelmHook() bool { return o.Pod.Status.Phase == "Failed" && len(o.Owners) == 0 }

// IsFailedHelmTest reports whether this is a pod that a failed `helm test` left behind. The pod stays until the next
// `helm test`.
func (o *Object) IsFailedHelmTest() bool {
	return o.Pod != nil && strings.HasPrefix(o.Pod.helmHook, "test")
}

// LastCrash returns how long the container's previous run lasted. A run that ended because the image was changed does
// not count as a crash.
func (p *Pod) LastCrash(run Run) (lasted time.Duration, crashed bool) {
	last := run.Last.Terminated
	if last == nil || p.ImageWrittenAt != "" && last.StartedAt <= p.ImageWrittenAt && p.ImageWrittenAt <= last.FinishedAt {
		return 0, false
	}
	if started, ok := last.Started(); ok {
		lasted = max(0, last.FinishedAt.Time().Sub(started))
	}
	return lasted, true
}

type claimNames []string

// UnmarshalJSON implements json.Unmarshaler. Most pods have no claim, and their volumes are not decoded.
func (names *claimNames) UnmarshalJSON(data []byte) error {
	if !bytes.Contains(data, []byte(`"claimName"`)) {
		return nil
	}
	for _, volume := range ParseValue(data).List() {
		if name := volume.Get("persistentVolumeClaim.claimName").Text(); name != "" {
			*names = append(*names, name)
		}
	}
	return nil
}
