package transport

import (
	"context"
	"crypto/tls"
	"net/http/httptrace"
	"sync"
)

// The limits on concurrent requests. Over HTTP/1.1 each request takes a connection, and over HTTP/2 they share
// connections. Watches and followed logs beyond the limit are polled instead.
const (
	maxShortHTTP1, maxShortHTTP2     = 16, 100
	maxWatchesHTTP1, maxWatchesHTTP2 = 64, 1000
	maxLogsHTTP1, maxLogsHTTP2       = 64, 500
)

// slots is a counting semaphore.
type slots chan struct{}

func (s slots) tryTake() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }

// limits are the slots for each type of request.
type limits struct {
	short, watches, logs slots
	http2                bool
}

// connections limits concurrent requests. The first request connects alone, so that later requests know the protocol
// and, over HTTP/2, reuse its connection and its TLS handshake.
type connections struct {
	probe slots
	// connected is closed when limits has been set.
	connected chan struct{}
	once      sync.Once
	limits    limits
}

func newConnections() *connections {
	return &connections{probe: make(slots, 1), connected: make(chan struct{})}
}

// admit waits until a request may be sent. The request must use the returned context, and call release when it ends.
func (c *connections) admit(ctx context.Context, lasting bool) (_ context.Context, release func(), err error) {
	select {
	case <-c.connected:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case c.probe <- struct{}{}:
		return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: c.gotConn}), c.probe.release, nil
	}
	if lasting {
		return ctx, func() {}, nil
	}
	select {
	case c.limits.short <- struct{}{}:
		return ctx, c.limits.short.release, nil
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}

func (c *connections) gotConn(info httptrace.GotConnInfo) {
	c.once.Do(func() {
		c.limits = limits{short: make(slots, maxShortHTTP1), watches: make(slots, maxWatchesHTTP1), logs: make(slots, maxLogsHTTP1)}
		if conn, ok := info.Conn.(*tls.Conn); ok && conn.ConnectionState().NegotiatedProtocol == "h2" {
			c.limits = limits{short: make(slots, maxShortHTTP2), watches: make(slots, maxWatchesHTTP2), logs: make(slots, maxLogsHTTP2), http2: true}
		}
		close(c.connected)
	})
}

// currentLimits returns the limits, which have no slots before the first connection.
func (c *connections) currentLimits() limits {
	select {
	case <-c.connected:
		return c.limits
	default:
		return limits{}
	}
}
