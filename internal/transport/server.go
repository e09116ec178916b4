// Package transport is what the clients of the Kubernetes API and of Argo CD's API share: requests, their limits and
// retries, the goroutine of each stream, and the reading of logs.
package transport

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/quote"
)

// API is the error handling that differs between the Kubernetes API and Argo CD's API.
type API interface {
	// Refusal reads an answer whose status is not 200.
	Refusal(code int, header http.Header, body []byte) *Refusal
	// Diagnose refines a diagnosis that was made from HTTP and TLS alone.
	Diagnose(Diagnosis) Diagnosis
}

// Options say how a server is reached.
type Options struct {
	API  API
	Base *url.URL
	// Pool holds the connections. Authenticated adds the credentials to a request and sends it through Pool.
	Pool          *http.Transport
	Authenticated http.RoundTripper
	Compress      bool
	// PollsPerSecond bounds the requests of all the streams that have to poll.
	PollsPerSecond int
	// Events receives the events for the engine, and Context is the context name that they carry.
	Events  chan<- cluster.Event
	Context string
}

// Server is one API server. Its methods may be called from any goroutine.
type Server struct {
	options Options
	ctx     context.Context
	http    *http.Client

	connections        *connections
	polls, logRequests *rate.Limiter
	// answered is set by the first response of any kind, and reached by the first response from the API itself.
	answered, reached atomic.Bool
	// lastFaultAt is in Unix nanoseconds, and skew is how far the server's clock is ahead of this machine's.
	lastFaultAt, skew atomic.Int64
}

// NewServer makes no request. All the server's streams end with ctx.
func NewServer(ctx context.Context, options Options) *Server {
	// A redirect would carry the credentials to wherever it points.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Server{
		options: options, ctx: ctx, connections: newConnections(),
		http:        &http.Client{Transport: options.Authenticated, CheckRedirect: noRedirects},
		polls:       rate.NewLimiter(rate.Limit(options.PollsPerSecond), options.PollsPerSecond),
		logRequests: rate.NewLimiter(logsPerSecond, logBurst),
	}
}

// NewPool returns a transport like client-go's, but with faster HTTP/2 pings. client-go's transport takes 45 seconds to
// notice a dead connection.
func NewPool(config *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy: utilnet.NewProxierWithNoProxyCIDR(http.ProxyFromEnvironment), TLSClientConfig: config, TLSHandshakeTimeout: 10 * time.Second,
		DialContext:       (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2: os.Getenv("DISABLE_HTTP2") == "", HTTP2: &http.HTTP2Config{SendPingTimeout: 3 * time.Second, PingTimeout: 4 * time.Second},
		MaxIdleConnsPerHost: 25, IdleConnTimeout: 10 * time.Second, DisableCompression: true, // Server.check unpacks gzip itself
	}
}

// Address returns the server's URL without any credentials.
func (s *Server) Address() string { return quote.Address(s.options.Base) }

// Skew is how far the server's clock is ahead of this machine's.
func (s *Server) Skew() time.Duration { return time.Duration(s.skew.Load()) }

// AwaitPoll waits until a stream that polls may make its next request.
func (s *Server) AwaitPoll(ctx context.Context) error { return s.polls.Wait(ctx) }

// ReserveWatch takes a slot for a watch. If no slot is free, the caller has to poll.
func (s *Server) ReserveWatch() (release func(), isFree bool) {
	slot := s.connections.currentLimits().watches
	return slot.release, slot.tryTake()
}

func (s *Server) send(context string, ev cluster.Event) {
	if context != "" {
		ev = cluster.From{Context: context, Event: ev}
	}
	select {
	case s.options.Events <- ev:
	case <-s.ctx.Done():
	}
}

// Client holds the streams of one of the engine's contexts. It implements the methods of cluster.Cluster that are the
// same for every API. Those methods must be called from a single goroutine.
type Client struct {
	*Server
	// name is the context's name, which is added to each event.
	name    string
	logs    Logs
	streams map[cluster.ID]*stream
	tails   tails
}

// Client returns a new client for the context of that name.
func (s *Server) Client(name string, logs Logs, options TailOptions) *Client {
	c := &Client{Server: s, name: name, logs: logs, streams: map[cluster.ID]*stream{}}
	c.tails.TailOptions, c.tails.byKey = options, map[tailKey]*tailer{}
	c.tails.ctx, c.tails.finish = context.WithCancel(s.ctx)
	return c
}

// Send gives the engine an event. It may be called from any goroutine.
func (c *Client) Send(ev cluster.Event) { c.send(c.name, ev) }
