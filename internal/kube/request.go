package kube

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

func groupPath(group, version string) string {
	if group == "" {
		return "/api/" + version
	}
	return "/apis/" + group + "/" + version
}

func collectionPath(kind kinds.Resource, namespace string) string {
	if namespace == "" {
		return groupPath(kind.Group, kind.Version) + "/" + kind.Plural
	}
	return groupPath(kind.Group, kind.Version) + "/namespaces/" + namespace + "/" + kind.Plural
}

// getJSON reads a small document.
func getJSON[T any](ctx context.Context, c *Client, r transport.Request) (T, error) {
	var doc T
	res, err := c.Get(ctx, r)
	if err != nil {
		return doc, err
	}
	defer res.Close()
	err = json.UnmarshalRead(res, &doc, object.Tolerant())
	return doc, err
}
