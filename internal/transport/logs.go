package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
)

const (
	// The rate and the burst together allow at most 50 log requests in any second.
	logsPerSecond, logBurst = 40, 10
	// LongestLogLine is how many bytes of a line are read, and so how much of a line `log=` can match.
	LongestLogLine = 1 << 20
	// maxTailBytes is how much of the end of a log is kept as evidence.
	maxTailBytes = 1_000_000
	// quietLogHTTP1 and quietLogHTTP2 are how long a followed log may be quiet before it is reopened. HTTP/2 detects a
	// dead connection with pings, so its limit can be longer.
	quietLogHTTP1, quietLogHTTP2 = 45 * time.Second, 5 * time.Minute
)

// ErrPodGone is the error of a log whose pod does not exist.
var ErrPodGone = fmt.Errorf("%w: the pod is gone", cluster.ErrLogUnavailable)

// Logs is how an API gives a container's log.
type Logs interface {
	// ReadLog yields lines without their line endings, until yield returns false.
	ReadLog(ctx context.Context, query LogQuery, yield func(at time.Time, line []byte) bool) error
	// LogsForbidden returns the error for a 403 on a log, which names the missing permission. The error wraps
	// cluster.ErrForbidden.
	LogsForbidden(namespace string) error
}

// LogQuery is one read of a container's log.
type LogQuery struct {
	Namespace, Pod, Container string
	Previous                  bool
	// Request holds the timeouts of the read. Request.IsLongRunning asks to follow the log.
	Request Request
	// Since skips earlier lines, and is rounded down to a whole second. If Since is zero, LastLines can limit the read
	// to the end of the log.
	Since     time.Time
	LastLines int
	// IsTimed asks for the time of each line.
	IsTimed bool
}

// logPause is the pause before a log that is not being followed is read again. It grows while the log is quiet.
func logPause(idleTurns int) time.Duration { return time.Duration(min(1+idleTurns, 4)) * time.Second }

type logMode int

const (
	toTheEnd logMode = iota
	following
	previousRun
)

// logReader reads one container's log in several requests. Each request resumes where the previous request ended.
type logReader struct {
	namespace, pod, container string
	// since is the time of the latest line that has been read, in whichever run of the container.
	since time.Time
	// lastLines, unless it is 0, limits the first read to that many lines at the end of the log.
	lastLines int
}

// read yields the lines since the last read. The API takes whole seconds, so the last second's lines are repeated.
func (l *logReader) read(ctx context.Context, c *Client, mode logMode, yield func(at time.Time, line []byte) bool) error {
	query := LogQuery{
		Namespace: l.namespace, Pod: l.pod, Container: l.container, Previous: mode == previousRun,
		Since: l.since, LastLines: l.lastLines, IsTimed: true,
	}
	if mode == following {
		silence := quietLogHTTP1
		if c.connections.currentLimits().http2 {
			silence = quietLogHTTP2
		}
		query.Request = Request{IsLongRunning: true, Silence: silence, HeaderWait: silence} // a quiet log may send no headers until its first line
	}
	if err := c.logRequests.Wait(ctx); err != nil {
		return err
	}
	return c.logs.ReadLog(ctx, query, func(at time.Time, line []byte) bool {
		if at.After(l.since) {
			l.since = at
		}
		return yield(at, line)
	})
}

// LogTail implements explain.Reader. It returns at most the last maxTailBytes of a log. If the container has been
// deleted, it returns the lines that a tailer kept, if there are any.
func (c *Client) LogTail(ctx context.Context, tail cluster.Tail) ([]string, error) {
	const maxRead = 32 << 20
	var lines []string
	size, count, read := 0, 0, 0
	query := LogQuery{Namespace: tail.Namespace, Pod: tail.Pod, Container: tail.Container, Previous: tail.Previous, LastLines: tail.Lines}
	keep := func(_ time.Time, line []byte) bool {
		text := string(line[:min(len(line), longestShownLine)])
		lines, size, count, read = append(lines, text), size+len(text)+1, count+1, read+len(line)
		for size > maxTailBytes {
			size -= len(lines[0]) + 1
			lines = lines[1:]
		}
		return count < tail.Lines && read < maxRead
	}
	err := c.logRequests.Wait(ctx)
	if err == nil {
		err = c.logs.ReadLog(ctx, query, keep)
	}
	kept := c.keptLines(tail.PodUID, tail.Container)
	switch {
	case len(lines) == 0 && len(kept) > 0 && !tail.Previous:
		return kept, nil
	case Code(err) == http.StatusForbidden:
		return nil, c.logs.LogsForbidden(tail.Namespace)
	case errors.Is(err, cluster.ErrLogUnavailable):
		return lines, nil
	}
	return lines, err
}
