package kube

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/cluster"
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

// Annotate implements cluster.Cluster. It is the only write that kubewait has.
func (c *Client) Annotate(a cluster.Annotation) {
	var patch annotationPatch
	patch.Metadata.Annotations = a.Values
	body, _ := json.Marshal(patch, json.Deterministic(true)) // a map of strings always encodes
	r := request{
		path:  collectionPath(a.Kind, a.Key.Namespace) + "/" + a.Key.Name,
		query: url.Values{"fieldManager": {"kubewait"}}, mergePatch: body,
	}
	retry := retrier{client: c}
	go repeat(c.ctx, func(ctx context.Context) (again bool) {
		answer, err := getJSON[patched](ctx, c, r)
		switch {
		case err == nil:
		case retry.forbidden(err):
			err = fmt.Errorf("%w: %w", cluster.ErrForbidden, err)
		case objectNotFound(err):
			err = cluster.ErrGone
		case mayPass(codeOf(err)):
			retry.pause(ctx, ctx, err)
			return true
		}
		c.send(cluster.Annotated{Kind: a.Kind, Key: a.Key, ResourceVersion: answer.Metadata.ResourceVersion, Err: err})
		return false
	})
}

// mayPass reports whether a patch that has failed is worth another try. The code is 0 if there was no answer. The streams
// decide whether a 401 is final, and a 403 comes here only from a server that may be starting.
func mayPass(code int) bool {
	passing := []int{
		0, http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests,
	}
	return code >= http.StatusInternalServerError || slices.Contains(passing, code)
}
