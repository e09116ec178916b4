package verdict

import "time"

// Grace is error-grace: how long a state that may clear by itself is tolerated.
type Grace struct {
	Length time.Duration
	// FailFast is set if the end of the grace ends the wait. Once is set for a single check (timeout: 0 or local), in
	// which no state has time to clear.
	FailFast, Once bool
}

// IsOver reports whether a state has outlasted the grace. If not, and FailFast is set, it sets a recheck on v for the
// end of the grace.
func (g Grace) IsOver(lasted time.Duration, v *Verdict) bool {
	if g.Once || lasted >= g.Length {
		return true
	}
	if g.FailFast {
		v.RecheckIn(g.Length - lasted)
	}
	return false
}

// Advice explains why a single check fails on a state that a wait would have given time to clear.
func (g Grace) Advice() string {
	if g.Once {
		return "kubewait checked only once; a wait with a timeout tolerates this for error-grace"
	}
	return ""
}
