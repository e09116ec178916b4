package transport

import (
	"context"
	"regexp"
	"time"

	"github.com/kubewait/kubewait/internal/ansi"
	"github.com/kubewait/kubewait/internal/cluster"
)

// searcher looks for a line in one container's log, through the container's restarts.
type searcher struct {
	Retrier
	logReader
	pattern *regexp.Regexp
	// finished is set for a container that will not run again.
	finished bool
	// answered is the last refresh round that has been answered.
	answered int
	// idleTurns counts the turns since a line was last read.
	idleTurns int
}

// Search implements cluster.Cluster.
func (c *Client) Search(id cluster.ID, log cluster.Log) {
	s := &searcher{
		Retrier: Retrier{Client: c, ID: id}, pattern: log.Pattern, finished: log.Finished,
		logReader: logReader{namespace: log.Namespace, pod: log.Pod, container: log.Container},
	}
	c.Start(id, s.runTurn)
}

// runTurn reads the log to its current end, and then follows the log if a slot is free. The first read is separate
// because a followed log never signals that the reader has caught up.
func (s *searcher) runTurn(t Turn) (again bool) {
	c, since := s.Client, s.since
	matched, err := s.search(t.Ctx, toTheEnd)
	switch {
	case t.Ctx.Err() != nil:
		return false
	case s.Forbidden(err):
		c.Send(cluster.Denied{ID: s.ID, Verb: "get", Err: c.logs.LogsForbidden(s.namespace)})
		return false
	case err != nil:
		again := s.Failed(err)
		s.Pause(t.Ctx, t.Interruptible, err)
		return again
	}
	if matched || !s.HasWorked || s.Failures > 0 || t.Round > s.answered {
		c.Send(cluster.Searched{ID: s.ID, Matched: matched, Round: t.Round})
	}
	s.Succeeded()
	s.answered = t.Round
	if matched {
		return false
	}
	if s.finished {
		<-t.Interruptible.Done()
		return true
	}
	if s.follow(t) {
		c.Send(cluster.Searched{ID: s.ID, Matched: true, Round: t.Round})
		return false
	}
	s.idleTurns++
	if s.since != since {
		s.idleTurns = 0
	}
	Sleep(t.Interruptible, logPause(s.idleTurns))
	return true
}

// follow follows the log, and reports whether a line matched. It ignores errors, since the next turn's first read will
// report any error that persists.
func (s *searcher) follow(t Turn) (matched bool) {
	slot := s.Client.connections.currentLimits().logs
	if !slot.tryTake() {
		return false
	}
	defer slot.release()
	matched, _ = s.search(t.Interruptible, following)
	return matched
}

func (s *searcher) search(ctx context.Context, mode logMode) (matched bool, err error) {
	err = s.read(ctx, s.Client, mode, func(_ time.Time, line []byte) bool {
		matched = s.pattern.MatchString(ansi.Strip(string(line)))
		return !matched
	})
	return matched, err
}
