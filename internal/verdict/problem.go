package verdict

// Problem is what keeps one pod, or one of its containers, from being ready.
type Problem struct {
	Pod, PodUID string
	Container   string
	Reason      Reason
	// Summary describes the problem in a phrase, and Detail is the cluster's own message.
	Summary, Detail string
	ExitCode        *int
	Restarts        int
	// Logs says which run of the container has the log that explains the problem.
	Logs     Logs
	Severity Severity
	// EndedAt is when the container exited, in RFC 3339.
	EndedAt string
	// Advice says what usually fixes the problem.
	Advice string
	// Earlier says that the pod may be of the version that the change replaces.
	Earlier bool
	// Finished says that the pod will not run again, as after an eviction. It can stay in the API for days.
	Finished bool
}

// IsCrash reports whether a pod that has not finished crashes or cannot start.
func (p Problem) IsCrash() bool { return p.Reason.Depth() >= Faulty && !p.Finished }

// Logs picks a run of a container.
type Logs int

// The runs whose log the API serves.
const (
	NoLogs Logs = iota
	CurrentLogs
	PreviousLogs
)

// Severity is what a problem does to a wait.
type Severity int

const (
	// Routine states are those that every healthy pod passes through, such as ContainerCreating.
	Routine Severity = iota
	// Reported states are shown to the user, and never end a wait.
	Reported
	// Recoverable states become fatal when they outlast error-grace.
	Recoverable
	// Fatal states end the wait, unless fail-fast is off.
	Fatal
)

// EarlierPod is what a report says of a pod whose Problem is Earlier.
const EarlierPod = "perhaps from before your change"
