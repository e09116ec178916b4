package podhealth

import "time"

// Startup is the state of the objects that other containers often depend on: a StatefulSet, such as a database, that
// has no ready pod yet, or a Job, such as a migration. Many applications exit until those objects are done, so such
// exits do not end the wait.
type Startup struct {
	// Awaited names an object that is still starting, and has no fault.
	Awaited string
	// DoneAt is when the last such object was done.
	DoneAt time.Time
}

// excuses reports whether a run that began at this time may have crashed only because a dependency was still starting.
func (s Startup) excuses(runBegan time.Time) bool {
	return s.Awaited != "" || runBegan.Before(s.DoneAt)
}

func (s Startup) advice() string {
	if s.Awaited != "" {
		return "it may need " + s.Awaited + ", which is still starting, so its crashes do not end the wait yet"
	}
	return "its last run began while a Job or a StatefulSet of the wait was still starting, so its next run decides"
}
