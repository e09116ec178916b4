package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
)

// The pause before a pending object is read again equals the time for which the object has been unchanged, within these
// bounds.
const shortestReread, longestReread = 3 * time.Second, 30 * time.Second

// rereadIfQuiet reads a pending object again if its stream can miss changes. By default, Argo CD does not update a
// resource tree for a change of status that leaves the object's health as it was.
func (m *member) rereadIfQuiet(v verdict.Verdict) {
	e, s := m.run.engine, m.stream
	holdsUp := v.State == verdict.Pending && (m.role() != verdict.Explains || m.isWitness())
	// A selected object is not read again, since a refresh would read the whole selection.
	if s == nil || !s.IsLossy || !holdsUp || m.run.Once || m.source == bySelection {
		return
	}
	pause := min(max(s.HeardAt.Sub(s.ChangedAt), shortestReread), longestReread)
	left := s.HeardAt.Add(pause).Sub(e.now)
	if left <= 0 && !s.IsRefreshing() {
		s.Refresh(e.clock.NewRound())
	}
	e.setTimer(m, max(left, time.Second))
}
