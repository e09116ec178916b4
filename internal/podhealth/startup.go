package podhealth

import "time"

// Startup is the state of what other containers often cannot run without: a database that has no ready pod yet, or a Job
// that migrates it. Many applications exit until that is there.
type Startup struct {
	// Awaited names an object that is still starting, and has no fault.
	Awaited string
	// DoneAt is when the last such object was done.
	DoneAt time.Time
}

// excuses reports whether a run that began at this time may have crashed only for want of what was starting.
func (s Startup) excuses(runBegan time.Time) bool {
	return s.Awaited != "" || runBegan.Before(s.DoneAt)
}

func (s Startup) advice() string {
	if s.Awaited != "" {
		return "it may need " + s.Awaited + ", which is still starting, so its crashes do not end the wait yet"
	}
	return "its last run began while a Job or a StatefulSet of the wait was still starting, so its next run decides"
}
