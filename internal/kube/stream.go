package kube

import (
	"context"
	"sync"

	"github.com/kubewait/kubewait/internal/cluster"
)

// stream is the engine's handle on one goroutine that reads objects or a log.
type stream struct {
	stop context.CancelFunc

	mu sync.Mutex
	// round is the last refresh that the engine has asked for.
	round int
	// mayWatch is set by Client.Watch.
	mayWatch bool
	// interrupt ends the watch, the followed log or the pause that is in progress.
	interrupt context.CancelFunc
}

// turn is what one request of a stream's goroutine needs to know.
type turn struct {
	// ctx ends when the stream is stopped. interruptible also ends when the engine asks for something.
	ctx, interruptible context.Context
	round              int
	mayWatch           bool
}

// start runs take again and again in a goroutine, until it returns false or the stream is stopped.
func (c *Client) start(id cluster.ID, take func(turn) (again bool)) {
	ctx, stop := context.WithCancel(c.ctx)
	s := &stream{stop: stop, interrupt: func() {}}
	c.streams[id] = s
	go repeat(ctx, func(ctx context.Context) bool {
		interruptible, interrupt := context.WithCancel(ctx)
		defer interrupt()
		s.mu.Lock()
		t := turn{ctx: ctx, interruptible: interruptible, round: s.round, mayWatch: s.mayWatch}
		s.interrupt = interrupt
		s.mu.Unlock()
		return take(t)
	})
}

// Watch implements cluster.Cluster.
func (c *Client) Watch(id cluster.ID) {
	s := c.streams[id]
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.mayWatch {
		s.mayWatch = true
		s.interrupt()
	}
}

// Refresh implements cluster.Cluster.
func (c *Client) Refresh(id cluster.ID, round int) {
	s := c.streams[id]
	s.mu.Lock()
	defer s.mu.Unlock()
	s.round = round
	s.interrupt()
}

// Stop implements cluster.Cluster.
func (c *Client) Stop(id cluster.ID) {
	c.streams[id].stop()
	delete(c.streams, id)
}
