package kube

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
)

const (
	// The limiter of log requests lets no more than 50 through in any second.
	logsPerSecond, logBurst = 40, 10
	// longestLogLine is how much of a line is read.
	longestLogLine = 1 << 20
	// quietLogHTTP1 and quietLogHTTP2 are how long a followed log may be quiet before it is opened again. HTTP/2 has
	// pings to tell a dead connection, so it can wait longer.
	quietLogHTTP1, quietLogHTTP2 = 45 * time.Second, 5 * time.Minute
)

// logPause is the pause before a log that is not being followed is read again. It grows while the log is quiet.
func logPause(idleTurns int) time.Duration { return time.Duration(min(1+idleTurns, 4)) * time.Second }

type logMode int

const (
	toTheEnd logMode = iota
	following
	previousRun
)

// logReader reads one container's log in several requests, each from where the last one ended.
type logReader struct {
	namespace, pod, container string
	// since is the time of the latest line that has been read, in whichever run of the container.
	since time.Time
	// lastLines, if it is not 0, starts the first read at that many lines before the end.
	lastLines int
}

func logPath(namespace, pod string) string {
	return collectionPath(kinds.Pod, namespace) + "/" + pod + "/log"
}

// read yields the lines since the last read. The API takes whole seconds, so the lines of the last second come again.
func (l *logReader) read(ctx context.Context, c *Client, mode logMode, yield func(at time.Time, line []byte) bool) error {
	r := request{path: logPath(l.namespace, l.pod), accept: "*/*", query: url.Values{"container": {l.container}, "timestamps": {"true"}}}
	switch mode {
	case following:
		r.query.Set("follow", "true")
		r.lasting, r.silence = true, quietLogHTTP1
		if c.connections.known().http2 {
			r.silence = quietLogHTTP2
		}
		r.headerWait = r.silence // a quiet log may send no headers until its first line
	case previousRun:
		r.query.Set("previous", "true")
	case toTheEnd:
	}
	if !l.since.IsZero() {
		r.query.Set("sinceTime", l.since.UTC().Format(time.RFC3339))
	} else if l.lastLines > 0 {
		r.query.Set("tailLines", strconv.Itoa(l.lastLines))
	}
	if err := c.logRequests.Wait(ctx); err != nil {
		return err
	}
	res, err := c.get(ctx, r)
	switch {
	case objectNotFound(err):
		return errPodGone
	case apierrors.IsBadRequest(err) || apierrors.IsNotFound(err): // the container is between runs
		return fmt.Errorf("%w: %s", cluster.ErrLogUnavailable, err.Error())
	case err != nil:
		return err
	}
	defer res.close()
	var unavailable error
	err = eachLine(res, longestLogLine, func(line []byte) bool {
		stamp, text, _ := bytes.Cut(line, []byte(" "))
		at, err := time.Parse(time.RFC3339Nano, string(stamp))
		if err != nil { // a line with no timestamp is the kubelet's own, which comes with a 200
			if bytes.HasPrefix(line, []byte(logGone)) {
				unavailable = cluster.ErrLogUnavailable
			}
			return true
		}
		if at.After(l.since) {
			l.since = at
		}
		return yield(at, text)
	})
	return cmp.Or(err, unavailable)
}

var errPodGone = fmt.Errorf("%w: the pod is gone", cluster.ErrLogUnavailable)

// logGone starts what the kubelet sends in place of the log of a container that has been removed.
const logGone = "unable to retrieve container logs for"

// eachLine yields lines without their ends, each cut to longest bytes.
func eachLine(r io.Reader, longest int, yield func([]byte) bool) error {
	lines := bufio.NewReader(r)
	var line []byte
	for {
		part, err := lines.ReadSlice('\n')
		line = append(line, part[:min(len(part), longest-len(line))]...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return err
		}
		if len(line) == 0 || !yield(bytes.TrimRight(line, "\r\n")) {
			return nil
		}
		line = line[:0]
	}
}
