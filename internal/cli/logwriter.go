package cli

import (
	"bytes"
	"io"
	"sync"
	"time"
)

const (
	// writePatience is how long a write may block before the log is taken to be stalled.
	writePatience = 500 * time.Millisecond
	// flushPatience is how long a stalled log may accept nothing before kubewait goes on without it.
	flushPatience = 2 * time.Second
	// maxQueuedWrites bounds the memory for a stalled log. Past it the oldest lines are dropped.
	maxQueuedWrites = 10000
)

// logWriter keeps the wait from blocking when nothing reads standard error. While the reader keeps up, Write returns
// only after the data is written, so the log stays in order with standard output.
type logWriter struct {
	out io.Writer
	// wrote gets a signal after each write to out.
	wrote chan struct{}

	mu      sync.Mutex
	queue   [][]byte
	writing bool
}

func newLogWriter(out io.Writer) *logWriter {
	return &logWriter{out: out, wrote: make(chan struct{}, 1)}
}

func (w *logWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	if w.queue = append(w.queue, bytes.Clone(p)); len(w.queue) > maxQueuedWrites {
		w.queue = w.queue[1:]
	}
	stalled := w.writing
	w.writing = true
	w.mu.Unlock()
	if !stalled {
		go w.drain()
		w.flush(writePatience)
	}
	return len(p), nil
}

func (w *logWriter) drain() {
	for more := true; more; {
		w.mu.Lock()
		next := w.queue[0]
		w.queue = w.queue[1:]
		w.mu.Unlock()
		_, _ = w.out.Write(next) // a closed log does not change the result
		w.mu.Lock()
		more = len(w.queue) > 0
		w.writing = more
		w.mu.Unlock()
		select {
		case w.wrote <- struct{}{}:
		default:
		}
	}
}

// flush waits for the queue to empty, and reports whether it did. It gives up if no write completes within patience.
func (w *logWriter) flush(patience time.Duration) bool {
	for {
		w.mu.Lock()
		writing := w.writing
		w.mu.Unlock()
		if !writing {
			return true
		}
		select {
		case <-w.wrote:
		case <-time.After(patience):
			return false
		}
	}
}

// Unwrap returns the stream itself, which may be a terminal.
func (w *logWriter) Unwrap() io.Writer { return w.out }
