package kube

import (
	"context"
	"regexp"
	"time"

	"github.com/kubewait/kubewait/internal/ansi"
	"github.com/kubewait/kubewait/internal/cluster"
)

// searcher looks for a line in one container's log, through the container's restarts.
type searcher struct {
	retrier
	logReader
	pattern *regexp.Regexp
	// finished is set for a container that will not run again.
	finished bool
	// answered is the last round that has been reported.
	answered int
	// idleTurns counts the turns since a line was last read.
	idleTurns int
}

// Search implements cluster.Cluster.
func (c *Client) Search(id cluster.ID, log cluster.Log) {
	s := &searcher{
		retrier: retrier{client: c, id: id}, pattern: log.Pattern, finished: log.Finished,
		logReader: logReader{namespace: log.Namespace, pod: log.Pod, container: log.Container},
	}
	c.start(id, s.take)
}

// take reads the log to its present end, which a followed log never shows, and then follows it if there is room.
func (s *searcher) take(t turn) (again bool) {
	c, since := s.client, s.since
	matched, err := s.search(t.ctx, toTheEnd)
	switch {
	case t.ctx.Err() != nil:
		return false
	case s.forbidden(err):
		c.send(cluster.Denied{ID: s.id, Verb: "get", Err: err})
		return false
	case err != nil:
		again := s.failed(err)
		s.pause(t.ctx, t.interruptible, err)
		return again
	}
	if matched || !s.worked || s.failures > 0 || t.round > s.answered {
		c.send(cluster.Searched{ID: s.id, Matched: matched, Round: t.round})
	}
	s.succeeded()
	s.answered = t.round
	if matched {
		return false
	}
	if s.finished {
		<-t.interruptible.Done()
		return true
	}
	if s.follow(t) {
		c.send(cluster.Searched{ID: s.id, Matched: true, Round: t.round})
		return false
	}
	s.idleTurns++
	if s.since != since {
		s.idleTurns = 0
	}
	sleep(t.interruptible, logPause(s.idleTurns))
	return true
}

// follow reports whether a line matched. It ignores a fault, which the next turn meets again.
func (s *searcher) follow(t turn) (matched bool) {
	slot := s.client.connections.known().logs
	if !slot.tryTake() {
		return false
	}
	defer slot.release()
	matched, _ = s.search(t.interruptible, following)
	return matched
}

func (s *searcher) search(ctx context.Context, mode logMode) (matched bool, err error) {
	err = s.read(ctx, s.client, mode, func(_ time.Time, line []byte) bool {
		matched = s.pattern.MatchString(ansi.Strip(string(line)))
		return !matched
	})
	return matched, err
}
