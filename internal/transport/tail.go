package transport

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
)

const (
	// maxKeptTails is how many running containers have their last lines kept when live-logs is off.
	maxKeptTails = 10
	// maxTails is how many containers are tailed in all. maxKeptBytes is how much of each container's log is kept.
	maxTails, maxKeptBytes = 1000, 256 << 10
	longestShownLine       = 16 << 10
)

// TailOptions says what is done with the logs that the engine has tailed.
type TailOptions struct {
	// Print gets each line once, from several goroutines. It returns false when it wants no more of that container.
	// It is nil unless live-logs is on.
	Print func(pod, container, line string) (more bool)
	// Warn is called once if reading a log for live-logs is forbidden.
	Warn func(string)
	// Keep is how many of a Job's last lines are kept, in case its pod is deleted before the report.
	Keep int
}

type tailKey struct{ podUID, container string }

// tailer reads one container's log as it is written, through the container's restarts.
type tailer struct {
	client *Client
	reader logReader
	// seen counts the lines with each timestamp in the last second that was read. The next request repeats that second,
	// and the counts let the tailer skip the duplicates.
	seen map[int64]int
	// printing is cleared when Print wants no more.
	printing bool
	// readRestarts is the container's restart count when its log was last read.
	readRestarts int

	// wake is signalled when the container's state changes, and done is closed when the goroutine has ended.
	wake, done chan struct{}

	mu        sync.Mutex
	container cluster.Container
	kept      []string
	keptBytes int
}

// tails are the client's tailers.
type tails struct {
	TailOptions
	byKey map[tailKey]*tailer
	// ctx ends when the wait does, and the tailers then read their logs to the end.
	ctx    context.Context
	finish context.CancelFunc
	active atomic.Int32
	warned sync.Once
}

// Tail implements cluster.Cluster.
func (c *Client) Tail(container cluster.Container) {
	key := tailKey{container.PodUID, container.Name}
	if t := c.tails.byKey[key]; t != nil {
		t.update(container)
		return
	}
	if len(c.tails.byKey) == maxTails || c.tails.Print == nil && c.tails.active.Load() >= maxKeptTails {
		return
	}
	t := &tailer{
		client: c, container: container, printing: c.tails.Print != nil, wake: make(chan struct{}, 1), done: make(chan struct{}),
		reader: logReader{namespace: container.Namespace, pod: container.Pod, container: container.Name, since: container.Since},
	}
	if !t.printing {
		t.reader.lastLines, t.readRestarts = c.tails.Keep, container.Restarts
	} else if !container.Since.IsZero() {
		t.readRestarts = container.Restarts
	}
	c.tails.byKey[key] = t
	c.tails.active.Add(1)
	go t.run()
}

func (t *tailer) update(container cluster.Container) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if container.Restarts != t.container.Restarts || container.Running != t.container.Running || container.Finished != t.container.Finished {
		t.container = container
		select {
		case t.wake <- struct{}{}:
		default:
		}
	}
}

func (t *tailer) state() cluster.Container {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.container
}

func (t *tailer) run() {
	tails := &t.client.tails
	defer close(t.done)
	defer tails.active.Add(-1)
	for idleTurns := 0; tails.ctx.Err() == nil; idleTurns++ {
		state, since := t.state(), t.reader.since
		err := t.turn(tails.ctx, state, state.Running)
		if Code(err) == http.StatusForbidden && t.printing {
			tails.warned.Do(func() {
				tails.Warn(t.client.logs.LogsForbidden(state.Namespace).Error() + ", so live-logs shows nothing")
			})
		}
		if Code(err) == http.StatusForbidden || errors.Is(err, ErrPodGone) || err == nil && state.Finished || !t.printing && !state.RunsToCompletion {
			return
		}
		if t.reader.since != since {
			idleTurns = 0
		}
		var again <-chan time.Time // a container that is down writes nothing until its state changes
		if state.Running || err != nil {
			again = time.After(logPause(idleTurns))
		}
		select {
		case <-t.wake:
		case <-again:
		case <-tails.ctx.Done():
		}
	}
	if t.printing {
		_ = t.turn(t.client.ctx, t.state(), false) // the wait is over, so an error cannot be retried
	}
}

// turn reads the current run's log. If the container has restarted since the last turn, it first reads the rest of the
// previous run's log.
func (t *tailer) turn(ctx context.Context, state cluster.Container, follow bool) error {
	if state.Restarts > t.readRestarts {
		_ = t.read(ctx, previousRun) // the kubelet may have removed the previous log
		if ctx.Err() == nil {
			t.readRestarts = state.Restarts
		}
	}
	if slot := t.client.connections.currentLimits().logs; follow && slot.tryTake() {
		defer slot.release()
		return t.read(ctx, following)
	}
	return t.read(ctx, toTheEnd)
}

func (t *tailer) read(ctx context.Context, mode logMode) error {
	const maxRemembered = 100_000
	keeps, thisRead := t.state().RunsToCompletion, map[int64]int{}
	second := t.reader.since.Unix()
	return t.reader.read(ctx, t.client, mode, func(at time.Time, line []byte) bool {
		if now := t.reader.since.Unix(); now > second || t.seen == nil || len(t.seen) > maxRemembered {
			second, t.seen, thisRead = now, map[int64]int{}, map[int64]int{}
		}
		stamp := at.UnixNano()
		thisRead[stamp]++
		if thisRead[stamp] <= t.seen[stamp] {
			return true
		}
		t.seen[stamp]++
		text := string(line[:min(len(line), longestShownLine)])
		if keeps {
			t.keep(text)
		}
		t.printing = t.printing && t.client.tails.Print(t.reader.pod, t.reader.container, text)
		return t.printing || keeps
	})
}

func (t *tailer) keep(line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept, t.keptBytes = append(t.kept, line), t.keptBytes+len(line)
	for len(t.kept) > t.client.tails.Keep || t.keptBytes > maxKeptBytes {
		t.kept, t.keptBytes = t.kept[1:], t.keptBytes-len(t.kept[0])
	}
}

// FinishTails tells the tailers to read their logs to the end, and waits for them until ctx ends. The engine must have
// stopped.
func (c *Client) FinishTails(ctx context.Context) {
	c.tails.finish()
	for _, t := range c.tails.byKey {
		select {
		case <-t.done:
		case <-ctx.Done():
		}
	}
}

// keptLines returns the last lines of a container whose log can no longer be read.
func (c *Client) keptLines(podUID, container string) []string {
	t := c.tails.byKey[tailKey{podUID, container}]
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.kept)
}
