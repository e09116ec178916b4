package wait

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/result"
)

// secondLook is the single refresh that a wait with a timeout of 0 gets before it is reported as not met. Unlike a
// confirmation it is never repeated, since an object that keeps changing is not done either. It is abandoned at
// givenUpAt.
type secondLook struct {
	refresh
	givenUpAt time.Time
}

// isUnmetAtOnce reports whether a wait with a timeout of 0 is known not to be met. If the first lists came far apart,
// it first repeats them. It then starts the reads that can explain the result.
func (r *run) isUnmetAtOnce() bool {
	r.confirming = nil
	if r.phase != phaseExplaining && r.lookAgain() {
		r.startExplaining()
	}
	return r.phase == phaseExplaining
}

// lookAgain starts the secondLook if it is needed, and reports whether it is finished or not needed.
func (r *run) lookAgain() bool {
	e := r.engine
	if r.secondLook == nil {
		streams := slices.DeleteFunc(r.streamsOfPass(), func(s *cache.Stream) bool { return !s.Readable() })
		if r.justRead(result.Timeout, streams) {
			return true
		}
		r.secondLook = &secondLook{refresh{round: e.clock.NewRound(), streams: streams}, e.now.Add(finalListTimeout)}
		r.secondLook.ask()
	}
	return r.secondLook.answered() || e.due(r.secondLook.givenUpAt)
}

// awaitsLists reports whether the run may have a verdict as soon as the lists that it has asked for have come.
func (r *run) awaitsLists() bool {
	return !r.isRefused() && r.phase != phaseMet && (r.phase == phaseFirstLook || r.confirming != nil || r.Once && !r.firstLookDone())
}
