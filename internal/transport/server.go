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

// API is what is particular to one kind of server.
type API interface {
	// Refusal reads an answer whose status is not 200.
	Refusal(code int, header http.Header, body []byte) *Refusal
	// Diagnose is given what is known of a failure from HTTP and TLS alone, and adds what the API knows.
	Diagnose(Diagnosis) Diagnosis
}

// Options say how a server is reached.
type Options struct {
	API  API
	Base *url.URL
	// Pool has the connections, and Authenticated sends a request through it with the credentials.
	Pool          *http.Transport
	Authenticated http.RoundTripper
	Compress      bool
	// PollsPerSecond bounds the requests of all the streams that have to poll.
	PollsPerSecond int
	// Events gets the answers, and Context is the name that they carry.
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
	// answered is set by the first response of any kind, and reached by the first that is from the API.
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

// NewPool is client-go's transport with quicker HTTP/2 pings: its own takes 45 seconds to notice a dead connection.
func NewPool(config *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy: utilnet.NewProxierWithNoProxyCIDR(http.ProxyFromEnvironment), TLSClientConfig: config, TLSHandshakeTimeout: 10 * time.Second,
		DialContext:       (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2: os.Getenv("DISABLE_HTTP2") == "", HTTP2: &http.HTTP2Config{SendPingTimeout: 3 * time.Second, PingTimeout: 4 * time.Second},
		MaxIdleConnsPerHost: 25, IdleConnTimeout: 10 * time.Second, DisableCompression: true, // Server.check unpacks gzip itself
	}
}

// Address is the server's, without any credentials in it.
func (s *Server) Address() string { return quote.Address(s.options.Base) }

// Skew is how far the server's clock is ahead of this machine's.
func (s *Server) Skew() time.Duration { return time.Duration(s.skew.Load()) }

// AwaitPoll waits until a stream that polls may make its next request.
func (s *Server) AwaitPoll(ctx context.Context) error { return s.polls.Wait(ctx) }

// ReserveWatch takes one of the connections that watches may hold. If none is left, the caller has to poll.
func (s *Server) ReserveWatch() (release func(), isFree bool) {
	slot := s.connections.known().watches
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

// Client has the streams of one of the engine's contexts. It implements the methods of cluster.Cluster that are the same
// for every API, and like those it is for one goroutine.
type Client struct {
	*Server
	// name is that of the context, which events carry.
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
