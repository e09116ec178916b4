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

	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Events implements explain.Reader.
func (c *Client) Events(ctx context.Context, namespace, uid string) ([]object.Event, error) {
	namespace = cmp.Or(namespace, "default") // where the events of cluster-scoped objects go
	list, err := getJSON[struct {
		Items []object.Event `json:"items"`
	}](ctx, c, request{path: collectionPath(kinds.Event, namespace), query: url.Values{"fieldSelector": {"involvedObject.uid=" + uid}}})
	if apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("%w to list events in namespace %s", cluster.ErrForbidden, namespace)
	}
	slices.SortStableFunc(list.Items, func(a, b object.Event) int { return a.Time().Compare(b.Time()) })
	return list.Items, err
}

// LogTail implements explain.Reader. For a container that is gone it gives the lines that were kept, if any were.
func (c *Client) LogTail(ctx context.Context, tail cluster.Tail) ([]string, error) {
	lines, err := c.readTail(ctx, tail)
	if kept := c.keptLines(tail.PodUID, tail.Container); len(lines) == 0 && len(kept) > 0 && !tail.Previous {
		return kept, nil
	}
	return lines, err
}

func (c *Client) readTail(ctx context.Context, tail cluster.Tail) (lines []string, err error) {
	const maxBytes = 32 << 20
	query := url.Values{"container": {tail.Container}, "tailLines": {strconv.Itoa(tail.Lines)}, "previous": {strconv.FormatBool(tail.Previous)}}
	res, err := c.get(ctx, request{path: logPath(tail.Namespace, tail.Pod), query: query, accept: "*/*"})
	if apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("%w to get pods/log in namespace %s", cluster.ErrForbidden, tail.Namespace)
	}
	if err != nil {
		return nil, err
	}
	defer res.close()
	err = eachLine(io.LimitReader(res, maxBytes), longestShownLine, func(line []byte) bool {
		lines = append(lines, string(line))
		return len(lines) < tail.Lines
	})
	if len(lines) == 1 && strings.HasPrefix(lines[0], logGone) {
		return nil, nil
	}
	return lines, err
}

// Metadata implements explain.Reader.
func (c *Client) Metadata(ctx context.Context, scope cluster.Scope) ([]object.Meta, error) {
	query := (&watcher{scope: scope}).query()
	query.Set("limit", "500")
	list, err := getJSON[struct {
		Items []struct {
			Meta object.Meta `json:"metadata"`
		} `json:"items"`
	}](ctx, c, request{path: collectionPath(scope.Kind, scope.Namespace), query: query, accept: acceptMetadataList})
	found := make([]object.Meta, len(list.Items))
	for i, item := range list.Items {
		found[i] = item.Meta
	}
	return found, err
}

// Pod implements explain.Reader.
func (c *Client) Pod(ctx context.Context, key object.Key) (*object.Object, error) {
	data, err := getJSON[jsontext.Value](ctx, c, request{path: collectionPath(kinds.Pod, key.Namespace) + "/" + key.Name})
	if err != nil {
		return nil, err
	}
	return object.Decode(data, kinds.Pod, true)
}
