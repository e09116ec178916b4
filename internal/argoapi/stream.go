package argoapi

import (
	"context"
	"net/http"
	"time"

	"github.com/kubewait/kubewait/internal/transport"
)

const (
	// streamLife is how long a stream is used before it is opened anew. Until its first message a stream sends
	// nothing, not even its headers, so it cannot be told from a dead one. It is also well within the idle timeouts of proxies.
	streamLife = 25 * time.Second
	// firstPoll is when a new stream's subject is polled. The server has subscribed by then, so no change falls between them.
	firstPoll = 250 * time.Millisecond
	// pollInterval is the pause between polls while there is no stream that can be relied on.
	pollInterval = 2 * time.Second
)

// subscription is a stream of messages, and the poll that makes up for those that it drops.
type subscription[T any] struct {
	request transport.Request
	// startsWithState says that a first message is sent at once, which shows whether streams come through.
	startsWithState bool
	take            func(context.Context, *T) error
	poll            func(context.Context) error
}

// run follows one stream for streamLife, or until it breaks. The error is that of take or of poll.
func (s subscription[T]) run(ctx context.Context, c *Client) error {
	streamCtx, cancel := context.WithTimeout(ctx, streamLife)
	defer cancel()
	messages, ended := make(chan *T), make(chan error, 1)
	go func() { ended <- s.receive(streamCtx, c, messages) }()

	opened, next := time.Now(), time.NewTimer(firstPoll)
	defer next.Stop()
	hasStream, hasHeard, hasPolled := true, false, false
	for {
		var err error
		select {
		case <-streamCtx.Done():
			return nil
		case message := <-messages:
			if s.startsWithState && !hasHeard {
				c.streamsArrive.Store(time.Since(opened) < pollInterval)
			}
			hasHeard, err = true, s.take(ctx, message)
		case cause := <-ended:
			hasStream = false
			if !isLasting(cause) && streamCtx.Err() == nil { // a poll shows whether the server is down, and a new stream follows
				err = s.pollInTurn(ctx, c)
				if err == nil {
					transport.Sleep(ctx, pollInterval-time.Since(opened))
				}
				return err
			}
		case <-next.C:
			if s.startsWithState && !hasHeard && hasPolled {
				c.streamsArrive.Store(false)
			}
			if !hasPolled || !hasStream || !c.streamsArrive.Load() {
				hasPolled, err = true, s.pollInTurn(ctx, c)
			}
			next.Reset(pollInterval)
		}
		if err != nil {
			return err
		}
	}
}

func (s subscription[T]) pollInTurn(ctx context.Context, c *Client) error {
	if err := c.AwaitPoll(ctx); err != nil {
		return err
	}
	return s.poll(ctx)
}

// errNoRoom stands for a stream that was not opened, because too many are.
var errNoRoom = &transport.Refusal{Code: http.StatusTooManyRequests}

// isLasting reports whether a new stream would fail as this one has. Before 3.4 there is none for ApplicationSets.
func isLasting(cause error) bool {
	code := transport.Code(cause)
	return code >= 400 && code < 500 || code == http.StatusNotImplemented
}

func (s subscription[T]) receive(ctx context.Context, c *Client, messages chan<- *T) error {
	release, isFree := c.ReserveWatch()
	if !isFree {
		return errNoRoom
	}
	defer release()
	r := s.request
	r.Lasting, r.HeaderWait, r.Silence = true, 2*streamLife, 2*streamLife // streamLife ends it first
	return eachMessage(ctx, c.Server, r, func(message *T) bool {
		select {
		case messages <- message:
			return true
		case <-ctx.Done():
			return false
		}
	})
}
