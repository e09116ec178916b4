package kube

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// Events implements explain.Reader.
func (c *Client) Events(ctx context.Context, namespace, uid string) ([]object.Event, error) {
	return c.events(ctx, namespace, "involvedObject.uid="+uid)
}

// Warnings implements explain.Reader.
func (c *Client) Warnings(ctx context.Context, namespace string, uids []string) (map[string][]object.Event, error) {
	events, err := c.events(ctx, namespace, "type=Warning")
	bySubject, wanted := map[string][]object.Event{}, sets.New(uids...)
	for _, e := range events {
		if wanted.Has(e.Subject.UID) {
			bySubject[e.Subject.UID] = append(bySubject[e.Subject.UID], e)
		}
	}
	return bySubject, err
}

func (c *Client) events(ctx context.Context, namespace, fields string) ([]object.Event, error) {
	namespace = cmp.Or(namespace, "default") // where the events of cluster-scoped objects go
	list, err := getJSON[struct {
		Items []object.Event `json:"items"`
	}](ctx, c, transport.Request{Path: collectionPath(kinds.Event, namespace), Query: url.Values{"fieldSelector": {fields}}})
	if transport.Code(err) == http.StatusForbidden {
		return nil, fmt.Errorf("%w to list events in namespace %s", cluster.ErrForbidden, namespace)
	}
	slices.SortStableFunc(list.Items, func(a, b object.Event) int { return a.Time().Compare(b.Time()) })
	return list.Items, err
}

// Metadata implements explain.Reader.
func (c *Client) Metadata(ctx context.Context, scope cluster.Scope) ([]object.Meta, error) {
	query := (&watcher{scope: scope}).query()
	query.Set("limit", "500")
	list, err := getJSON[struct {
		Items []struct {
			Meta object.Meta `json:"metadata"`
		} `json:"items"`
	}](ctx, c, transport.Request{Path: collectionPath(scope.Kind, scope.Namespace), Query: query, Accept: acceptMetadataList})
	found := make([]object.Meta, len(list.Items))
	for i, item := range list.Items {
		found[i] = item.Meta
	}
	return found, err
}

// Pod implements explain.Reader.
func (c *Client) Pod(ctx context.Context, key object.Key) (*object.Object, error) {
	data, err := getJSON[jsontext.Value](ctx, c, transport.Request{Path: collectionPath(kinds.Pod, key.Namespace) + "/" + key.Name})
	if err != nil {
		return nil, err
	}
	return object.Decode(data, kinds.Pod, true)
}
