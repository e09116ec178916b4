package kube

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/status"
)

// Warnings implements explain.Reader.
func (c *Client) Warnings(ctx context.Context, namespace, uid string) ([]status.Event, error) {
	type event struct {
		status.Event
		Type   string `json:"type"`
		Last   string `json:"lastTimestamp"`
		Time   string `json:"eventTime"`
		Series struct {
			Count int `json:"count"`
		} `json:"series"`
	}
	namespace = cmp.Or(namespace, "default") // where the events of cluster-scoped objects go
	list, err := getJSON[struct {
		Items []event `json:"items"`
	}](ctx, c, request{path: collectionPath(kinds.Event, namespace), query: url.Values{"fieldSelector": {"involvedObject.uid=" + uid}}})
	if apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("%w to list events in namespace %s", explain.ErrForbidden, namespace)
	}
	slices.SortStableFunc(list.Items, func(a, b event) int { return cmp.Compare(cmp.Or(a.Last, a.Time), cmp.Or(b.Last, b.Time)) })
	var warnings []status.Event
	for _, e := range list.Items {
		if e.Type == "Warning" || strings.HasPrefix(e.Reason, "Failed") { // FailedBinding is Normal
			e.Count = max(1, e.Count, e.Series.Count)
			warnings = append(warnings, e.Event)
		}
	}
	return warnings, err
}

// LogTail implements explain.Reader.
func (c *Client) LogTail(ctx context.Context, tail explain.Tail) ([]string, error) {
	const longestLine, mostBytes = 16 << 10, 32 << 20
	query := url.Values{"container": {tail.Container}, "tailLines": {strconv.Itoa(tail.Lines)}, "previous": {strconv.FormatBool(tail.Previous)}}
	r, err := c.get(ctx, request{path: logPath(tail.Namespace, tail.Pod), query: query, accept: "*/*"})
	if apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("%w to get pods/log in namespace %s", explain.ErrForbidden, tail.Namespace)
	}
	if err != nil {
		return nil, err
	}
	defer r.close()
	var lines []string
	err = eachLine(io.LimitReader(r, mostBytes), longestLine, func(line []byte) bool {
		lines = append(lines, string(line))
		return len(lines) < tail.Lines
	})
	if len(lines) == 1 && strings.HasPrefix(lines[0], logGone) {
		return nil, nil
	}
	return lines, err
}
