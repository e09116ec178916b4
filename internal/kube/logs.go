package kube

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/wait"
)

const (
	// Logs past mostFollowedLogs are read every logInterval instead, mostScannedLogs at a time.
	mostFollowedLogs = 20
	mostScannedLogs  = 5
	logInterval      = time.Second
	// longestLogLine is how much of a line is matched.
	longestLogLine = 1 << 20
)

type follower struct {
	retrier
	wait.Log
	// since is the time of the last line read, from which the next request goes on, in whichever run of the container.
	since time.Time
}

// Follow implements wait.Cluster.
func (c *Client) Follow(id wait.ID, log wait.Log) {
	ctx, stop := context.WithCancel(c.ctx)
	c.stops[id] = stop
	f := &follower{retrier: retrier{client: c, id: id}, Log: log}
	go repeat(ctx, f.turn)
}

// Stop implements wait.Cluster.
func (c *Client) Stop(id wait.ID) {
	c.stops[id]()
	delete(c.stops, id)
}

// turn reads the log to its end, which a followed log never shows, and then follows it if there is room.
func (f *follower) turn(ctx context.Context) bool {
	c := f.client
	c.scanning <- struct{}{}
	matched, err := f.read(ctx, false)
	<-c.scanning
	switch code := codeOf(err); {
	case ctx.Err() != nil:
		return false
	case f.forbidden(err):
		c.send(wait.Denied{ID: f.id, Verb: "get", Err: err})
		return false
	case err != nil && code != http.StatusBadRequest && code != http.StatusNotFound: // those: between runs, or just deleted
		again := f.failed(err)
		f.pause(ctx, ctx, err)
		return again
	}
	if matched || !f.worked || f.failures > 0 {
		c.send(wait.Scanned{ID: f.id, Matched: matched})
	}
	if f.succeeded(); matched {
		return false
	}
	select {
	case c.following <- struct{}{}:
		matched, _ = f.read(ctx, true) // a fault shows again in the next turn
		<-c.following
	default:
	}
	if matched {
		c.send(wait.Scanned{ID: f.id, Matched: true})
		return false
	}
	sleep(ctx, logInterval)
	return true
}

func logPath(namespace, pod string) string {
	return collectionPath(kinds.Pod, namespace) + "/" + pod + "/log"
}

func (f *follower) read(ctx context.Context, follow bool) (matched bool, err error) {
	query := url.Values{"container": {f.Container}, "timestamps": {"true"}}
	if follow {
		query.Set("follow", "true")
	}
	if !f.since.IsZero() {
		query.Set("sinceTime", f.since.Format(time.RFC3339))
	}
	r, err := f.client.get(ctx, logPath(f.Namespace, f.Pod), query, "*/*")
	if err != nil {
		return false, err
	}
	defer r.close()
	err = eachLine(r, longestLogLine, func(line []byte) bool {
		stamp, text, _ := bytes.Cut(line, []byte(" "))
		// What has no timestamp is the kubelet's own word, such as that the log is gone.
		if at, err := time.Parse(time.RFC3339Nano, string(stamp)); err == nil {
			f.since, matched = at, f.Pattern.Match(text)
		}
		return !matched
	})
	return matched, err
}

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
