package kube

import (
	"context"
	"net/url"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/transport"
)

// annotationPatch is the only body that kubewait ever sends.
type annotationPatch struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
}

// patched is the part of the API server's answer that is read.
type patched struct {
	Metadata struct {
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
}

// Annotate implements cluster.Cluster. It is the only write that kubewait makes.
func (c *Client) Annotate(a cluster.Annotation) {
	var patch annotationPatch
	patch.Metadata.Annotations = a.Values
	body, _ := json.Marshal(patch, json.Deterministic(true)) // a map of strings always encodes
	r := transport.Request{
		Path:  collectionPath(a.Kind, a.Key.Namespace) + "/" + a.Key.Name,
		Query: url.Values{"fieldManager": {"kubewait"}}, MergePatch: body,
	}
	c.RunAnnotation(a, func(ctx context.Context) (resourceVersion string, err error) {
		answer, err := getJSON[patched](ctx, c, r)
		if objectNotFound(err) {
			err = cluster.ErrGone
		}
		return answer.Metadata.ResourceVersion, err
	})
}
