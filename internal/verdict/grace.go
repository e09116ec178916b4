package verdict

import "time"

// Grace is error-grace: how long a state that may clear by itself is tolerated.
type Grace struct {
	Length time.Duration
	// FailFast says that the end of the grace ends the wait. Once is a single look, in which nothing can clear.
	FailFast, Once bool
}

// IsOver reports whether a state has outlasted the grace. If it has not, v gets a timer for when it will.
func (g Grace) IsOver(lasted time.Duration, v *Verdict) bool {
	if g.Once || lasted >= g.Length {
		return true
	}
	if g.FailFast {
		v.RecheckIn(g.Length - lasted)
	}
	return false
}

// Advice explains why a single look fails on a state that a wait would have given time to clear.
func (g Grace) Advice() string {
	if g.Once {
		return "nothing can clear in a single look; a wait with a timeout tolerates this for error-grace"
	}
	return ""
}
