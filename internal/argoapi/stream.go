package argoapi

import (
	"context"
	"net/http"
	"time"

	"github.com/kubewait/kubewait/internal/transport"
)

const (
	// streamLife is how long a stream is used before it is reopened. Argo CD sends nothing before the first message,
	// not even headers, so a quiet stream looks the same as a dead connection. The value is also well within the idle
	// timeouts of proxies.
	streamLife = 25 * time.Second
	// firstPoll is the delay between opening a stream and polling once. The server has subscribed by then, so no change
	// is missed between the poll and the stream.
	firstPoll = 250 * time.Millisecond
	// pollInterval is the pause between polls when the stream is unavailable, or a proxy buffers it.
	pollInterval = 2 * time.Second
)

// subscription is a stream of messages, with a poll that catches the changes that the stream drops. By default Argo CD
// also does not report a change of status that leaves an object's health the same, so stable-for can miss a short dip
// in a custom resource's status.
type subscription[T any] struct {
	request transport.Request
	// startsWithState says that the server sends a first message immediately. If that message is late, a proxy is
	// buffering the stream.
	startsWithState bool
	handle          func(context.Context, *T) error
	poll            func(context.Context) error
}

// run follows one stream for streamLife, or until the stream breaks. It returns errors from handle and poll only.
func (s subscription[T]) run(ctx context.Context, c *Client) error {
	streamCtx, cancel := context.WithTimeout(ctx, streamLife)
	defer cancel()
	messages, ended := make(chan *T), make(chan error, 1)
	go func() { ended <- s.receive(streamCtx, c, messages) }()

	opened, next := time.Now(), time.NewTimer(firstPoll)
	defer next.Stop()
	hasStream, hasMessage, hasPolled := true, false, false
	for {
		var err error
		select {
		case <-streamCtx.Done():
			return nil
		case message := <-messages:
			if s.startsWithState && !hasMessage {
				c.streamsUnbuffered.Store(time.Since(opened) < pollInterval)
			}
			hasMessage, err = true, s.handle(ctx, message)
		case cause := <-ended:
			hasStream = false
			if !isPermanent(cause) && streamCtx.Err() == nil { // poll to see if the server is down; the caller then reopens
				err = s.rateLimitedPoll(ctx, c)
				if err == nil {
					transport.Sleep(ctx, pollInterval-time.Since(opened))
				}
				return err
			}
		case <-next.C:
			if s.startsWithState && !hasMessage && hasPolled {
				c.streamsUnbuffered.Store(false)
			}
			if !hasPolled || !hasStream || !c.streamsUnbuffered.Load() {
				hasPolled, err = true, s.rateLimitedPoll(ctx, c)
			}
			next.Reset(pollInterval)
		}
		if err != nil {
			return err
		}
	}
}

func (s subscription[T]) rateLimitedPoll(ctx context.Context, c *Client) error {
	if err := c.AwaitPoll(ctx); err != nil {
		return err
	}
	return s.poll(ctx)
}

// errTooManyStreams is the error of a stream that was not opened because of the limit on watches. Each Application
// needs two streams: one for the Application and one for its tree.
var errTooManyStreams = &transport.Refusal{Code: http.StatusTooManyRequests}

// isPermanent reports whether reopening the stream would fail in the same way. For example, Argo CD before 3.4 has no
// stream for ApplicationSets.
func isPermanent(cause error) bool {
	code := transport.Code(cause)
	return code >= 400 && code < 500 || code == http.StatusNotImplemented
}

func (s subscription[T]) receive(ctx context.Context, c *Client, messages chan<- *T) error {
	release, isFree := c.ReserveWatch()
	if !isFree {
		return errTooManyStreams
	}
	defer release()
	r := s.request
	r.IsLongRunning, r.HeaderWait, r.Silence = true, 2*streamLife, 2*streamLife // streamLife ends the request first
	return eachMessage(ctx, c.Server, r, func(message *T) bool {
		select {
		case messages <- message:
			return true
		case <-ctx.Done():
			return false
		}
	})
}
