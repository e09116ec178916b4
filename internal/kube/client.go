// Package kube is the client of the Kubernetes API. It only ever sends GET, apart from the patch in annotate.go.
//
// client-go provides the kubeconfig, TLS and credentials. Its informers are not used, because an informer's first list
// may be stale, its back-off reaches a minute, and it retries a 403 for ever.
package kube

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // as in kubectl
	"k8s.io/client-go/rest"
	clientgo "k8s.io/client-go/transport"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/transport"
	"github.com/kubewait/kubewait/internal/version"
)

// Client implements cluster.Cluster and explain.Reader. The cluster.Cluster methods must be called from one goroutine.
type Client struct {
	*transport.Client
	// pluginPipe is the standard error of the credential plugin, if there is one.
	pluginPipe os.FileInfo
}

// Listeners are called from other goroutines.
type Listeners struct {
	// Events gets the answers to the cluster.Cluster methods. The clients of several contexts can share it.
	Events chan<- cluster.Event
	// PluginOutput gets each line that a credential plugin prints.
	PluginOutput func(line string)
	// Token gets each new credential before it is sent, so that it can be kept out of the output.
	Token func(token string)
	Tails transport.TailOptions
}

// tokenReporter reports the credentials that client-go adds to requests, such as a token from a plugin or from a
// rotated file.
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
	config.Dial = s.Dial
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}
	if path := config.BearerTokenFile; path != "" { // read it again on a 401, and not only once a minute
		config.Wrap(clientgo.ResettableTokenSourceWrapTransport(clientgo.NewCachedFileTokenSource(path)))
		config.BearerToken, config.BearerTokenFile = "", ""
	}
	if s.fromData { // there is no file to keep a refreshed token in
		config.AuthConfigPersister = noopPersister{}
	}
	settings, pluginPipe, err := transportConfig(config, listeners.PluginOutput)
	if err != nil {
		return nil, fmt.Errorf("credentials: %w", err)
	}
	pool, err := newPool(settings)
	if err != nil {
		return nil, fmt.Errorf("certificates: %w", err)
	}
	wrapped, err := clientgo.HTTPWrappersForConfig(settings, &tokenReporter{RoundTripper: pool, report: listeners.Token})
	if err != nil {
		return nil, fmt.Errorf("credentials: %w", err)
	}
	server := transport.NewServer(ctx, transport.Options{
		API: kubernetes{}, Base: base, Pool: pool, Authenticated: wrapped, Compress: !settings.DisableCompression,
		PollsPerSecond: maxPollsPerSecond, Events: listeners.Events, Context: s.Name,
	})
	c := &Client{pluginPipe: pluginPipe}
	c.Client = server.Client(s.Name, c, listeners.Tails)
	return c, nil
}

func newPool(settings *clientgo.Config) (*http.Transport, error) {
	tls, err := clientgo.TLSConfigFor(settings)
	if err != nil {
		return nil, err
	}
	pool := transport.NewPool(tls)
	if settings.Proxy != nil {
		pool.Proxy = settings.Proxy
	}
	if settings.DialHolder != nil { // a credential plugin's dialer, which closes connections on a new certificate
		pool.DialContext = settings.DialHolder.Dial
	}
	return pool, nil
}

type noopPersister struct{}

func (noopPersister) Persist(map[string]string) error { return nil }
