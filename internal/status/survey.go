package status

// Survey is what report-only adds to a status: each object with its pods, their logs and their Warning events.
type Survey struct {
	// Sections are sorted with unhealthy objects first.
	Sections []Section
}

// Section is one object of a Survey, or an owner of pods that was not judged, such as a CronJob's Job.
type Section struct {
	Label, Namespace string
	// State is empty for an owner that was not judged.
	State, Message string
	// HasUnreadyPod is also set for an object that is met, or was not judged.
	HasUnreadyPod bool
	Events        []Event
	Pods          []SurveyedPod
}

// SurveyedPod is one pod of a Section.
type SurveyedPod struct {
	Name, Phase string
	Events      []Event
	Runs        []Run
}

// Run is the present or the previous run of a container.
type Run struct {
	Container string
	// State is a phrase such as "is ready" or "exited with code 1".
	State      string
	IsPrevious bool
	// Logs are the run's last lines. If there are no lines, Missing says why.
	Logs    []string
	Missing string
}
