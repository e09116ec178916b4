package virtual

import (
	"context"
	"fmt"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/kubewait/kubewait/test/testcluster"
)

// roundTrip makes every request take virtual time, so that a client that retries at once cannot stop the clock.
const roundTrip = 2 * time.Millisecond

// network has listeners in memory, by their address. A goroutine that waits on a real socket would stop the clock.
type network map[string]*listener

func (n network) listen() *listener {
	l := &listener{port: 1000 + len(n), accepted: make(chan net.Conn), closed: make(chan struct{})}
	n[l.Addr().String()] = l
	return l
}

func (n network) dial(ctx context.Context, _, address string) (net.Conn, error) {
	l, ok := n[address]
	if !ok {
		return nil, fmt.Errorf("dial tcp %s: %w", address, syscall.ECONNREFUSED)
	}
	client, nearClient := net.Pipe()
	server, nearServer := net.Pipe()
	select {
	case l.accepted <- server:
		testcluster.Relay(nearClient, nearServer, roundTrip)
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type listener struct {
	port     int
	accepted chan net.Conn
	closed   chan struct{}
	close    sync.Once
}

func (l *listener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: l.port} }

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.close.Do(func() { close(l.closed) })
	return nil
}
