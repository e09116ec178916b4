package argoapi

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/transport"
)

// logEntry is one line of a log. An entry with Last set marks the end of the log. Any other entry with no pod holds the
// error from opening the log.
type logEntry struct {
	Content string    `json:"content"`
	Time    time.Time `json:"timeStampStr"`
	Pod     string    `json:"podName"`
	Last    bool      `json:"last"`
}

// LogsForbidden implements transport.Logs. Argo CD 2.x does not require this permission by default.
func (r *Resources) LogsForbidden(string) error {
	return fmt.Errorf("%w in Argo CD for `logs, get`", cluster.ErrForbidden)
}

// ReadLog implements transport.Logs.
func (r *Resources) ReadLog(ctx context.Context, q transport.LogQuery, yield func(at time.Time, line []byte) bool) error {
	values := map[string]string{
		"namespace": q.Namespace, "container": q.Container,
		"previous": strconv.FormatBool(q.Previous), "follow": strconv.FormatBool(q.Request.IsLongRunning),
	}
	if !q.Since.IsZero() {
		const margin = 10 * time.Second // the node's clock may differ from Argo CD's
		values["sinceSeconds"] = strconv.Itoa(max(1, int((time.Since(q.Since) + r.Skew() + margin).Seconds())))
	} else if q.LastLines > 0 {
		values["tailLines"] = strconv.Itoa(q.LastLines)
	}
	request, address := q.Request, r.request("", "/pods/"+q.Pod+"/logs", values)
	request.Path, request.Query = address.Path, address.Query

	outcome := transport.ErrPodGone // Argo CD sends no entries for a pod that is not in the tree
	err := eachMessage(ctx, r.Server, request, func(entry *logEntry) bool {
		outcome = nil
		switch {
		case entry.Last:
			return false
		case entry.Pod == "":
			outcome = fmt.Errorf("%w: %s", cluster.ErrLogUnavailable, entry.Content)
			return false
		case entry.Time.Before(q.Since.Truncate(time.Second)):
			return true
		}
		return yield(entry.Time, []byte(entry.Content[:min(len(entry.Content), transport.LongestLogLine)]))
	})
	switch {
	// For a removed container, the kubelet sends a line with no timestamp, which Argo CD fails to parse.
	case strings.HasPrefix(transport.RefusalOf(err).Message, "parsing time"):
		return cluster.ErrLogUnavailable
	case err != nil:
		return err
	}
	return outcome
}
