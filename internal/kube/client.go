// Package kube is all the code that talks to a cluster. It only ever sends GET, apart from the patch in annotate.go.
package kube

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // as in kubectl
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/version"
)

// Client implements cluster.Cluster, whose methods are for one goroutine, and explain.Reader.
type Client struct {
	ctx      context.Context
	base     *url.URL
	http     *http.Client
	pool     *http.Transport
	compress bool
	events   chan<- cluster.Event
	// name is that of the context, which events carry.
	name string
	// pluginPipe is the standard error of the credential plugin, if there is one.
	pluginPipe os.FileInfo

	streams            map[cluster.ID]*stream
	tails              tails
	connections        *connections
	polls, logRequests *rate.Limiter
	// answered is set by the first response of any kind, and reached sends cluster.Reached.
	answered atomic.Bool
	reached  sync.Once
	// lastFaultAt is in Unix nanoseconds, and skew is how far the server's clock is ahead of this machine's.
	lastFaultAt, skew atomic.Int64
}

// Listeners are called from other goroutines.
type Listeners struct {
	// Events gets the answers to the cluster.Cluster methods. The clients of several contexts can share it.
	Events chan<- cluster.Event
	// PluginOutput gets each line that a credential plugin prints.
	PluginOutput func(line string)
	// Token gets each new credential before it is sent, so that it can be kept out of the output.
	Token func(token string)
}

// tokenReporter sees the credentials that client-go adds, such as those from a plugin or from a rotated file.
type tokenReporter struct {
	http.RoundTripper
	report func(string)
	mu     sync.Mutex
	last   string
}

func (t *tokenReporter) RoundTrip(r *http.Request) (*http.Response, error) {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	t.mu.Lock()
	if token != t.last {
		t.last = token
		t.report(token)
	}
	t.mu.Unlock()
	return t.RoundTripper.RoundTrip(r)
}

// Connect prepares a client, without a request. Its watches end with ctx.
func Connect(ctx context.Context, s Settings, listeners Listeners) (*Client, error) {
	config := rest.CopyConfig(s.rest)
	config.UserAgent = "kubewait/" + version.String()
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}
	if path := config.BearerTokenFile; path != "" { // read it again on a 401, and not only once a minute
		config.Wrap(transport.ResettableTokenSourceWrapTransport(transport.NewCachedFileTokenSource(path)))
		config.BearerToken, config.BearerTokenFile = "", ""
	}
	if s.fromData { // there is no file to keep a refreshed token in
		config.AuthConfigPersister = forgetful{}
	}
	settings, pluginPipe, err := transportConfig(config, listeners.PluginOutput)
	if err != nil {
		return nil, fmt.Errorf("credentials: %w", err)
	}
	pool, err := newPool(settings)
	if err != nil {
		return nil, fmt.Errorf("certificates: %w", err)
	}
	wrapped, err := transport.HTTPWrappersForConfig(settings, &tokenReporter{RoundTripper: pool, report: listeners.Token})
	if err != nil {
		return nil, fmt.Errorf("credentials: %w", err)
	}
	c := &Client{
		ctx: ctx, base: base, pool: pool, compress: !settings.DisableCompression, events: listeners.Events, name: s.Name, pluginPipe: pluginPipe,
		// A redirect would carry the token to wherever it points.
		http:    &http.Client{Transport: wrapped, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		streams: map[cluster.ID]*stream{}, connections: newConnections(),
		polls: rate.NewLimiter(maxPollsPerSecond, maxPollsPerSecond), logRequests: rate.NewLimiter(logsPerSecond, logBurst),
	}
	c.tails.byKey = map[tailKey]*tailer{}
	c.tails.ctx, c.tails.finish = context.WithCancel(ctx)
	return c, nil
}

// newPool is client-go's transport with quicker HTTP/2 pings: its own takes 45 seconds to notice a dead connection.
func newPool(settings *transport.Config) (*http.Transport, error) {
	tls, err := transport.TLSConfigFor(settings)
	if err != nil {
		return nil, err
	}
	pool := &http.Transport{
		Proxy: settings.Proxy, TLSClientConfig: tls, TLSHandshakeTimeout: 10 * time.Second,
		DialContext:       (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2: os.Getenv("DISABLE_HTTP2") == "", HTTP2: &http.HTTP2Config{SendPingTimeout: 3 * time.Second, PingTimeout: 4 * time.Second},
		MaxIdleConnsPerHost: 25, IdleConnTimeout: 10 * time.Second, DisableCompression: true, // Client.check unpacks gzip itself
	}
	if pool.Proxy == nil {
		pool.Proxy = utilnet.NewProxierWithNoProxyCIDR(http.ProxyFromEnvironment)
	}
	if settings.DialHolder != nil { // a plugin's, which closes connections when its certificate changes
		pool.DialContext = settings.DialHolder.Dial
	}
	return pool, nil
}

type forgetful struct{}

func (forgetful) Persist(map[string]string) error { return nil }

// Server is the API server's address, without any credentials in it.
func (c *Client) Server() string {
	return (&url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: c.base.Path}).String()
}

func (c *Client) send(ev cluster.Event) {
	if c.name != "" {
		ev = cluster.From{Context: c.name, Event: ev}
	}
	select {
	case c.events <- ev:
	case <-c.ctx.Done():
	}
}
