package kube

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/transport"
)

// logGone is the start of the text that the kubelet sends, with status 200, instead of the log of a removed container.
const logGone = "unable to retrieve container logs for"

// LogsForbidden implements transport.Logs.
func (c *Client) LogsForbidden(namespace string) error {
	return fmt.Errorf("%w to get pods/log in namespace %s", cluster.ErrForbidden, namespace)
}

// ReadLog implements transport.Logs.
func (c *Client) ReadLog(ctx context.Context, q transport.LogQuery, yield func(at time.Time, line []byte) bool) error {
	r := q.Request
	r.Path, r.Accept, r.Query = collectionPath(kinds.Pod, q.Namespace)+"/"+q.Pod+"/log", "*/*", logParameters(q)
	res, err := c.Get(ctx, r)
	switch code := transport.Code(err); {
	case objectNotFound(err):
		return transport.ErrPodGone
	case code == http.StatusBadRequest || code == http.StatusNotFound: // the container is between runs
		return fmt.Errorf("%w: %s", cluster.ErrLogUnavailable, err.Error())
	case err != nil:
		return err
	}
	defer res.Close()
	var unavailable error
	err = eachLine(res, transport.LongestLogLine, func(line []byte) bool {
		if bytes.HasPrefix(line, []byte(logGone)) {
			unavailable = cluster.ErrLogUnavailable
			return true
		}
		if !q.IsTimed {
			return yield(time.Time{}, line)
		}
		stamp, text, _ := bytes.Cut(line, []byte(" "))
		at, err := time.Parse(time.RFC3339Nano, string(stamp))
		return err != nil || yield(at, text) // a line with no timestamp is the kubelet's own
	})
	return cmp.Or(err, unavailable)
}

func logParameters(q transport.LogQuery) url.Values {
	query := url.Values{"container": {q.Container}}
	for name, isSet := range map[string]bool{"timestamps": q.IsTimed, "follow": q.Request.IsLongRunning, "previous": q.Previous} {
		if isSet {
			query.Set(name, "true")
		}
	}
	if !q.Since.IsZero() {
		query.Set("sinceTime", q.Since.UTC().Format(time.RFC3339))
	} else if q.LastLines > 0 {
		query.Set("tailLines", strconv.Itoa(q.LastLines))
	}
	return query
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
