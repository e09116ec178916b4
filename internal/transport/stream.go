package transport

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

// Turn is the state of a stream at the start of one iteration of its goroutine.
type Turn struct {
	// Ctx ends when the stream is stopped. Interruptible also ends when the engine asks for a watch or a refresh.
	Ctx, Interruptible context.Context
	// Round is the last refresh that the engine has asked for. MayWatch is true once the engine has asked for a watch.
	Round    int
	MayWatch bool
}

// Start calls runTurn in a loop in a new goroutine, until runTurn returns false or the stream is stopped.
func (c *Client) Start(id cluster.ID, runTurn func(Turn) (again bool)) {
	ctx, stop := context.WithCancel(c.ctx)
	s := &stream{stop: stop, interrupt: func() {}}
	c.streams[id] = s
	go repeat(ctx, func(ctx context.Context) bool {
		interruptible, interrupt := context.WithCancel(ctx)
		defer interrupt()
		s.mu.Lock()
		t := Turn{Ctx: ctx, Interruptible: interruptible, Round: s.round, MayWatch: s.mayWatch}
		s.interrupt = interrupt
		s.mu.Unlock()
		return runTurn(t)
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
