package testcluster

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
)

// Fault may answer a request in place of the cluster, and reports whether it did.
type Fault func(http.ResponseWriter, *http.Request) bool

// Proxy stands on loopback in front of the cluster or of Argo CD, with credentials of its own. It counts requests and
// injects faults.
type Proxy struct {
	*httptest.Server
	mu       sync.Mutex
	fault    Fault
	requests []string
	conns    []*freezable
	sent     atomic.Int64
}

// Proxy starts one that speaks TLS with HTTP/2, or HTTP/1.1 alone.
func (c *Cluster) Proxy(http2 bool) (*Proxy, error) { return ProxyTo(c.Config, http2) }

// ProxyTo starts one in front of any server.
func ProxyTo(config *rest.Config, http2 bool) (*Proxy, error) {
	upstream, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	forward := &httputil.ReverseProxy{Transport: transport, FlushInterval: -1, ErrorLog: quiet(), Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(upstream)
		r.Out.Header.Del("Authorization")
	}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return NewProxy(listener, forward, http2), nil
}

func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

// NewProxy starts one on a listener, in front of a handler.
func NewProxy(listener net.Listener, forward http.Handler, http2 bool) *Proxy {
	p := &Proxy{}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		fault := p.fault
		p.requests = append(p.requests, r.Method+" "+r.URL.String())
		p.mu.Unlock()
		if fault == nil || !fault(w, r) {
			forward.ServeHTTP(w, r)
		}
	})
	p.Server = &httptest.Server{
		Listener: tracking{listener, p}, EnableHTTP2: http2,
		Config: &http.Server{Handler: handler, ErrorLog: quiet(), ReadHeaderTimeout: time.Minute},
	}
	p.StartTLS()
	return p
}

// CA is the PEM text of the proxy's certificate.
func (p *Proxy) CA() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.Certificate().Raw})
}

// Inject sets the fault for new requests; nil ends it.
func (p *Proxy) Inject(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = fault
}

// Requests returns the method and the URL of each request so far.
func (p *Proxy) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Traffic returns how many bytes the proxy has sent, TLS included, and how many connections it has accepted.
func (p *Proxy) Traffic() (bytes int64, connections int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sent.Load(), len(p.conns)
}

// Cut closes every connection.
func (p *Proxy) Cut() {
	p.eachConn(func(c *freezable) { _ = c.Conn.Close() })
}

// Freeze makes every present connection pass nothing more to the client, not even its end.
func (p *Proxy) Freeze() {
	p.eachConn(func(c *freezable) { c.frozen.Store(true) })
}

// Stop ends the proxy, with whatever is still connected.
func (p *Proxy) Stop() {
	p.Cut()
	p.Close()
}

func (p *Proxy) eachConn(do func(*freezable)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		do(c)
	}
}

type tracking struct {
	net.Listener
	proxy *Proxy
}

func (l tracking) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &freezable{Conn: conn, sent: &l.proxy.sent}
	l.proxy.mu.Lock()
	defer l.proxy.mu.Unlock()
	l.proxy.conns = append(l.proxy.conns, c)
	return c, nil
}

type freezable struct {
	net.Conn
	frozen atomic.Bool
	sent   *atomic.Int64
}

func (c *freezable) Write(p []byte) (int, error) {
	if c.frozen.Load() {
		return len(p), nil
	}
	c.sent.Add(int64(len(p)))
	return c.Conn.Write(p)
}

func (c *freezable) Close() error {
	if c.frozen.Load() {
		return nil
	}
	return c.Conn.Close()
}

// Refuse answers every request with a Status of that code, and with a Retry-After unless that is 0.
func Refuse(code int, retryAfter time.Duration) Fault {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		if retryAfter > 0 {
			w.Header().Set("Retry-After", fmt.Sprint(retryAfter.Seconds()))
		}
		w.WriteHeader(code)
		_, _ = fmt.Fprint(w, Fields{"kind": "Status", "code": code})
		return true
	}
}

// When limits a fault to some requests.
func When(match func(*http.Request) bool, fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request) bool { return match(r) && fault(w, r) }
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) bool {
	<-r.Context().Done()
	return true
}
