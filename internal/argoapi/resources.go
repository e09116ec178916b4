package argoapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// Resources reads the objects in one Application's tree, in whichever cluster they are. It implements cluster.Cluster and
// explain.Reader.
type Resources struct {
	*transport.Client
	gateway     *Client
	application object.Key
	tree        tree
}

func newResources(gateway *Client, name string, application object.Key) *Resources {
	r := &Resources{gateway: gateway, application: application}
	r.Client = gateway.Server.Client(name, r, gateway.tails)
	r.tree.resources, r.tree.reading = r, make(chan struct{}, 1)
	return r
}

// request builds a request for a path under the Application's URL.
func (r *Resources) request(prefix, path string, values map[string]string) transport.Request {
	query := parameters(values)
	query.Set("appNamespace", r.application.Namespace)
	return transport.Request{Path: "/api/v1" + prefix + "/applications/" + r.application.Name + path, Query: query}
}

// ignoreIfAppDeleted returns nil for a 403 that is caused by the Application having been deleted, so that the
// Application's objects are reported as absent too. It returns any other error.
func (r *Resources) ignoreIfAppDeleted(ctx context.Context, err error) error {
	if !isForbidden(err) {
		return err
	}
	listed, listErr := r.gateway.listed(ctx, r.application, false)
	if listed != nil {
		return err
	}
	return listErr
}

// List implements cluster.Cluster.
func (r *Resources) List(id cluster.ID, scope cluster.Scope) {
	if scope.Kind.Is(kinds.Event) {
		r.followEvents(id, scope)
	} else {
		follow(r.Client, id, scope, r)
	}
}

// Discover implements cluster.Cluster. It gives the kinds that the tree has.
func (r *Resources) Discover() {
	r.RunDiscovery(func(ctx context.Context) (cluster.Discovered, error) {
		tree, err := r.cachedTree(ctx)
		if err != nil {
			return cluster.Discovered{}, err
		}
		return cluster.Discovered{Catalog: tree.catalog}, nil
	})
}

func (r *Resources) announceNewKinds(last, next *snapshot) {
	for kind := range next.byKind {
		if last.byKind[kind] == nil {
			r.Send(cluster.Discovered{Catalog: next.catalog})
			return
		}
	}
}

// cachedTree returns the latest snapshot of the tree, and makes a request only if there is no snapshot yet.
func (r *Resources) cachedTree(ctx context.Context) (*snapshot, error) {
	if tree := r.tree.current(); tree != nil {
		return tree, nil
	}
	return r.tree.read(ctx)
}

// Annotate implements cluster.Cluster. The API has no way to request a refresh of an object in the tree, such as a Flux
// source.
func (r *Resources) Annotate(a cluster.Annotation) {
	r.RunAnnotation(a, func(context.Context) (string, error) { return "", errors.ErrUnsupported })
}

func (r *Resources) forbidden(scope cluster.Scope) error {
	return fmt.Errorf("%w for Argo CD itself to get %s where application/%s deploys", cluster.ErrForbidden, scope.Kind, r.application.Name)
}

func (r *Resources) index(ctx context.Context, f *follower) (index, error) {
	tree, err := r.tree.read(ctx)
	if err != nil {
		return nil, err
	}
	return tree.index(f), nil
}

func (r *Resources) get(ctx context.Context, scope cluster.Scope, key object.Key) (*object.Object, error) {
	kind := scope.Kind
	if kind.Is(kinds.Secret) && scope.Whole {
		return nil, fmt.Errorf("%w to read a Secret's data, which Argo CD hides", cluster.ErrForbidden)
	}
	answer, err := get[struct {
		Manifest string `json:"manifest"`
	}](ctx, r.Server, r.request("", "/resource", map[string]string{
		"group": kind.Group, "version": kind.Version, "kind": kind.Kind, "namespace": key.Namespace, "resourceName": key.Name,
	}))
	switch {
	case isAbsent(err):
		return nil, nil
	case err != nil:
		return nil, r.ignoreIfAppDeleted(ctx, err)
	}
	return decode([]byte(answer.Manifest), scope, key)
}

// isAbsent reports whether err means that an object is not in the tree, or is still in the tree but has been deleted
// from the cluster.
func isAbsent(err error) bool {
	return transport.IsOwn(err, http.StatusBadRequest) || transport.IsOwn(err, http.StatusNotFound)
}

func (r *Resources) watch(ctx context.Context, f *follower) error {
	leave := r.tree.join()
	defer leave()
	for {
		tree, err := r.cachedTree(ctx)
		if err == nil {
			err = f.catchUp(ctx, tree.index(f))
		}
		if err != nil {
			return err
		}
		select {
		case <-tree.replaced:
		case <-ctx.Done():
			return nil
		}
	}
}

// Pod implements explain.Reader.
func (r *Resources) Pod(ctx context.Context, key object.Key) (*object.Object, error) {
	pod, err := r.get(ctx, cluster.Scope{Kind: kinds.Pod, Whole: true}, key)
	if pod == nil && err == nil {
		err = cluster.ErrGone
	}
	return pod, err
}

// Metadata implements explain.Reader. It is unsupported, since the tree shows only a part of a namespace.
func (r *Resources) Metadata(context.Context, cluster.Scope) ([]object.Meta, error) {
	return nil, errors.ErrUnsupported
}
