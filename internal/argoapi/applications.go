package argoapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// MaxListed is the limit for the items of one list.
const MaxListed = 50_000

// List implements cluster.Cluster. Any kind other than Application and ApplicationSet is listed as empty. That includes
// events, since an Application's events only repeat its status.
func (c *Client) List(id cluster.ID, scope cluster.Scope) {
	if c.Serves(scope.Kind) {
		follow(c.Client, id, scope, c)
	} else {
		follow(c.Client, id, scope, emptySource{})
	}
}

// emptySource is a source with no objects.
type emptySource struct{}

func (emptySource) index(context.Context, *follower) (index, error) { return nil, nil }
func (emptySource) forbidden(cluster.Scope) error                   { return cluster.ErrForbidden }

func (emptySource) get(context.Context, cluster.Scope, object.Key) (*object.Object, error) {
	return nil, nil
}

func (emptySource) watch(ctx context.Context, _ *follower) error {
	<-ctx.Done()
	return nil
}

// parameters builds a query. It leaves out empty values, since the API would filter on an empty name.
func parameters(values map[string]string) url.Values {
	query := url.Values{}
	for name, value := range values {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}

func namespaceParameter(kind kinds.Resource) string {
	if kind.Is(applicationSet) {
		return "appsetNamespace"
	}
	return "appNamespace"
}

func requestFor(kind kinds.Resource, key object.Key) transport.Request {
	return transport.Request{Path: "/api/v1/" + kind.Plural + "/" + key.Name, Query: url.Values{namespaceParameter(kind): {key.Namespace}}}
}

func (c *Client) forbidden(scope cluster.Scope) error {
	return fmt.Errorf("%w in Argo CD for `%s, get`", cluster.ErrForbidden, scope.Kind.Plural)
}

// get reads an Application or an ApplicationSet. Argo CD serves an ApplicationSet from its cache, so it may be stale.
func (c *Client) get(ctx context.Context, scope cluster.Scope, key object.Key) (*object.Object, error) {
	data, err := get[jsontext.Value](ctx, c.Server, requestFor(scope.Kind, key))
	switch {
	case err == nil:
		return decode(data, scope, key)
	case scope.Kind.Is(applicationSet) && transport.IsOwn(err, http.StatusNotFound):
		return nil, nil
	case scope.Kind.Is(applicationSet) || !isForbidden(err) && !transport.IsOwn(err, http.StatusBadRequest):
		return nil, err
	}
	// Argo CD also answers 403 for an Application that does not exist, and for an Application that it could not read
	// from the cluster. It answers 400 if the Application's project does not exist. Listing tells these cases apart.
	listed, listErr := c.listed(ctx, key, scope.Whole)
	switch {
	case listErr != nil || listed == nil:
		return nil, listErr
	case isForbidden(err):
		return nil, fmt.Errorf("the server lists application/%s, and cannot read it from its cluster", key.Name)
	}
	return listed, nil
}

// decode decodes the requested object. It rejects any other JSON, which would look like an object with no status.
func decode(data []byte, scope cluster.Scope, key object.Key) (*object.Object, error) {
	o, err := object.Decode(data, scope.Kind, scope.Whole)
	if err != nil || o.Name != key.Name {
		return nil, errNotArgoCD
	}
	return o, nil
}

// listed returns an Application from the server's cache, or nil. Nil means that the Application does not exist or that
// the token may not get it; the API does not tell the two apart.
func (c *Client) listed(ctx context.Context, key object.Key, whole bool) (found *object.Object, err error) {
	err = c.eachListed(ctx, cluster.Scope{Kind: application, Namespace: key.Namespace, Name: key.Name, Whole: whole}, func(o *object.Object) {
		if o.Key() == key {
			found = o
		}
	})
	return found, err
}

// eachListed yields the objects of a scope as they arrive. Argo CD silently omits objects that the token may not get.
func (c *Client) eachListed(ctx context.Context, scope cluster.Scope, yield func(*object.Object)) error {
	query := parameters(map[string]string{namespaceParameter(scope.Kind): scope.Namespace, "name": scope.Name, "selector": scope.Selector})
	res, err := open(ctx, c.Server, transport.Request{Path: "/api/v1/" + scope.Kind.Plural, Query: query})
	if err != nil {
		return err
	}
	defer res.Close()
	var list struct {
		Meta  *struct{}       `json:"metadata"`
		Items transport.Items `json:"items"`
	}
	body, count := &limitedReader{Reader: res}, 0
	list.Items.Each = func(item jsontext.Value) error {
		if count++; count > MaxListed {
			return fmt.Errorf("%w: the list has more than %d items", errOversized, MaxListed)
		}
		body.reset()
		o, err := object.Decode(item, scope.Kind, scope.Whole)
		if err == nil {
			yield(o)
		}
		return err
	}
	if err := json.UnmarshalRead(body, &list, object.Tolerant()); err != nil {
		return err
	}
	if list.Meta == nil && !list.Items.IsPresent { // otherwise any JSON with a 200 would mean "all deleted"
		return errNotArgoCD
	}
	return nil
}

func (c *Client) index(ctx context.Context, f *follower) (index, error) {
	listed := index{}
	err := c.eachListed(ctx, f.scope, func(o *object.Object) {
		if f.matches(&o.Meta) && o.Key().IsValid() {
			listed[o.Key()] = o.ResourceVersion
		}
	})
	return listed, err
}

// change is one message of the Application stream or of the ApplicationSet stream.
type change struct {
	Type        string         `json:"type"`
	Application jsontext.Value `json:"application"`
	Set         jsontext.Value `json:"applicationSet"`
}

func (c *Client) watch(ctx context.Context, f *follower) error {
	scope := f.scope
	query := map[string]string{"name": scope.Name, "selector": scope.Selector, "appNamespace": scope.Namespace}
	if scope.Kind.Is(applicationSet) {
		query["appNamespace"], query["appSetNamespace"] = "", scope.Namespace
	}
	if scope.Name+scope.Selector == "" { // any resourceVersion stops the stream from first sending every object
		query["resourceVersion"] = "1"
	}
	hasObjects := false
	for _, last := range f.known {
		hasObjects = hasObjects || last.sent != nil
	}
	return subscription[change]{
		request:         transport.Request{Path: "/api/v1/stream/" + scope.Kind.Plural, Query: parameters(query)},
		startsWithState: hasObjects && query["resourceVersion"] == "" && scope.Kind.Is(application),
		handle:          f.handleChange,
		poll: func(ctx context.Context) error {
			if scope.Name != "" {
				return f.reread(ctx, []object.Key{f.key()}, nil)
			}
			listed, err := c.index(ctx, f)
			if err != nil {
				return err
			}
			return f.catchUp(ctx, listed)
		},
	}.run(ctx, c)
}

// handleChange sends the engine the object in a stream message without reading it again, since the status may show a
// revision only for a moment. A deletion is confirmed with a read.
func (f *follower) handleChange(ctx context.Context, message *change) error {
	data := message.Application
	if f.scope.Kind.Is(applicationSet) {
		data = message.Set
	}
	o, err := object.Decode(data, f.scope.Kind, f.scope.Whole)
	if err != nil {
		return errNotArgoCD
	}
	last := f.known[o.Key()]
	switch {
	case last.sent == nil && (!f.matches(&o.Meta) || !o.Key().IsValid()):
	case message.Type == "DELETED":
		return f.reread(ctx, []object.Key{o.Key()}, index{o.Key(): o.ResourceVersion})
	case !object.IsAtLeast(last.version, o.ResourceVersion):
		f.sendChange(o.Key(), o, "")
	}
	return nil
}

// Annotate implements cluster.Cluster. Argo CD sets the refresh annotation itself, and responds once its controller has
// removed the annotation. The request is a GET that needs only the permission `applications, get`. The API cannot
// refresh an ApplicationSet.
func (c *Client) Annotate(a cluster.Annotation) {
	c.RunAnnotation(a, func(ctx context.Context) (resourceVersion string, err error) {
		if !a.Kind.Is(application) {
			return "", errors.ErrUnsupported
		}
		r := requestFor(application, a.Key)
		r.Query.Set("refresh", "normal")
		r.IsLongRunning = true
		answer, err := get[struct {
			Meta object.Meta `json:"metadata"`
		}](ctx, c.Server, r)
		switch {
		case isForbidden(err):
			return "", c.whyNotRefreshed(ctx, a.Key, err)
		case err == nil && answer.Meta.Name != a.Key.Name:
			return "", errNotArgoCD
		}
		return answer.Meta.ResourceVersion, err
	})
}

// whyNotRefreshed explains a 403 for an Application that the token could get a moment ago. Either the Application has
// been deleted, or the cluster has refused Argo CD's own patch. Giving the token more permissions would fix neither.
func (c *Client) whyNotRefreshed(ctx context.Context, key object.Key, cause error) error {
	listed, err := c.listed(ctx, key, false)
	if listed == nil {
		return cmp.Or(err, cluster.ErrGone)
	}
	return &transport.Refusal{Code: http.StatusBadRequest, Message: transport.RefusalOf(cause).Message}
}

// Metadata implements explain.Reader.
func (c *Client) Metadata(ctx context.Context, scope cluster.Scope) (found []object.Meta, err error) {
	if !c.Serves(scope.Kind) {
		return nil, errors.ErrUnsupported
	}
	err = c.eachListed(ctx, scope, func(o *object.Object) {
		if cmp.Or(scope.Name, o.Name) == o.Name {
			found = append(found, o.Meta)
		}
	})
	return found, err
}

// Events implements explain.Reader.
func (c *Client) Events(context.Context, string, string) ([]object.Event, error) { return nil, nil }

// Warnings implements explain.Reader.
func (c *Client) Warnings(context.Context, string, []string) (map[string][]object.Event, error) {
	return nil, nil
}

// Pod implements explain.Reader. Pods are read only through an Application's Resources.
func (c *Client) Pod(context.Context, object.Key) (*object.Object, error) {
	return nil, errors.ErrUnsupported
}
