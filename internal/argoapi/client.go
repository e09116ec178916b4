// Package argoapi reads a cluster through Argo CD's API. It only ever sends GET. It is checked against the server's source
// at 2.14.21, 3.4.3 and 3.5.1.
//
// The API shows Applications and ApplicationSets, and for each Application the objects in its resource tree. Its lists,
// trees and streams come from caches, so kubewait uses them to learn which objects exist and when to read an object
// again. The objects themselves are read one by one, with requests that Argo CD passes on to the cluster.
package argoapi

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
	"github.com/kubewait/kubewait/internal/version"
)

// pollsPerSecond is lower than for a cluster, since one server answers all of an organisation's pipelines and people.
const pollsPerSecond = 10

var (
	application    = kinds.Resource{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application", Plural: "applications", Namespaced: true}
	applicationSet = kinds.Resource{Group: "argoproj.io", Version: "v1alpha1", Kind: "ApplicationSet", Plural: "applicationsets", Namespaced: true}
)

// Kinds returns the kinds that can be targets through Argo CD's API.
var Kinds = sync.OnceValue(func() *kinds.Catalog {
	return &kinds.Catalog{Entries: []kinds.Entry{
		{Resource: application, Aliases: []string{"app", "apps"}},
		{Resource: applicationSet, Aliases: []string{"appset", "appsets"}},
	}}
})

// Client implements cluster.Gateway and explain.Reader. The Gateway methods must be called from a single goroutine.
type Client struct {
	*transport.Client
	ctx   context.Context
	tails transport.TailOptions
	// resources holds a client for each Application that the engine has needed, keyed by context name.
	resources map[string]*Resources
	// streamsUnbuffered is true while stream messages are seen to arrive promptly. A buffering proxy delays them, and
	// subscriptions then poll every pollInterval.
	streamsUnbuffered atomic.Bool
}

// Connect prepares a client, without a request. Its streams end with ctx.
func Connect(ctx context.Context, s Settings, events chan<- cluster.Event, tails transport.TailOptions) *Client {
	pool := transport.NewPool(s.tls)
	header := s.header.Clone()
	header.Set("User-Agent", "kubewait/"+version.String())
	c := &Client{ctx: ctx, tails: tails, resources: map[string]*Resources{}}
	server := transport.NewServer(ctx, transport.Options{
		API: api{}, Base: s.base, Pool: pool, Authenticated: withHeader{pool, header}, Compress: true,
		PollsPerSecond: pollsPerSecond, Events: events,
	})
	c.Client = server.Client("", nil, tails) // logs are read only through an Application's Resources
	return c
}

// withHeader adds the token and the user's headers to each request.
type withHeader struct {
	next   http.RoundTripper
	header http.Header
}

func (w withHeader) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, values := range w.header {
		r.Header[name] = values
	}
	r.Host = cmp.Or(w.header.Get("Host"), r.Host)
	return w.next.RoundTrip(r)
}

// Discover implements cluster.Cluster. The kinds are fixed, so the request only fetches Argo CD's own namespace, which
// is the default namespace for Applications. The server reveals that namespace only to a client that is signed in.
func (c *Client) Discover() {
	c.RunDiscovery(func(ctx context.Context) (cluster.Discovered, error) {
		settings, err := get[struct {
			Namespace string `json:"controllerNamespace"`
		}](ctx, c.Server, transport.Request{Path: "/api/v1/settings"})
		return cluster.Discovered{Catalog: Kinds(), Namespace: cmp.Or(settings.Namespace, "argocd")}, err
	})
}

// Serves implements cluster.Gateway.
func (c *Client) Serves(kind kinds.Resource) bool {
	return kind.Is(application) || kind.Is(applicationSet)
}

// Below implements cluster.Gateway.
func (c *Client) Below(kind kinds.Resource, key object.Key) (name string, below cluster.Cluster) {
	if !kind.Is(application) {
		return "", nil
	}
	name = key.Namespace + "/" + key.Name
	if c.resources[name] == nil {
		c.resources[name] = newResources(c, name, key)
	}
	return name, c.resources[name]
}

// Resources returns the client of each Application that has been followed, keyed by context name.
func (c *Client) Resources() map[string]*Resources { return c.resources }
