package cache

import (
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
)

// Clock is the time and the counters that the caches of one invocation share, so that the streams of different clusters
// can be confirmed together.
type Clock struct {
	// now is by this machine's clock.
	now time.Time
	// epoch counts the calls of EndEpoch, so that callers can tell what has changed since a judgement.
	epoch, rounds int
	lastID        cluster.ID
}

// SetTime sets the present time by this machine's clock.
func (c *Clock) SetTime(now time.Time) { c.now = now }

// Epoch is the number of times that EndEpoch has been called.
func (c *Clock) Epoch() int { return c.epoch }

// EndEpoch marks all that has arrived so far as judged.
func (c *Clock) EndEpoch() { c.epoch++ }

// NewRound returns a number for Stream.Refresh that is higher than all before it.
func (c *Clock) NewRound() int {
	c.rounds++
	return c.rounds
}
