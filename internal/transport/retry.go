package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
)

const (
	firstDelay   = 50 * time.Millisecond
	longestDelay = 1500 * time.Millisecond
	// refusalGrace is how long a 401 or a 403 is retried, since a token may be being renewed or the server starting.
	refusalGrace = 5 * time.Second
)

// Retrier decides what each failure of one watch, log or discovery means, and how long to pause after it.
type Retrier struct {
	Client *Client
	ID     cluster.ID
	// Failures counts the failures since the last success. HasWorked is set by the first success.
	Failures  int
	HasWorked bool
	// refusedAt is when the current run of possibly permanent failures began. It is zero if there is no such run.
	refusedAt time.Time
}

// Succeeded forgets the failures.
func (r *Retrier) Succeeded() { r.Failures, r.refusedAt, r.HasWorked = 0, time.Time{}, true }

// refusalOutlastedGrace records a refusal, and reports whether the refusals have gone on for refusalGrace.
func (r *Retrier) refusalOutlastedGrace() bool {
	if r.refusedAt.IsZero() {
		r.refusedAt = time.Now()
	}
	return time.Since(r.refusedAt) >= refusalGrace
}

// Forbidden reports whether err is a 403 that should be treated as final. An API server that has just started refuses
// everything until it has loaded its RBAC roles. So a 403 is retried for refusalGrace if this stream has worked before,
// or if the server failed recently.
func (r *Retrier) Forbidden(err error) bool {
	mayBeStarting := r.HasWorked || time.Since(time.Unix(0, r.Client.lastFaultAt.Load())) < 2*refusalGrace
	return Code(err) == http.StatusForbidden && (!mayBeStarting || r.refusalOutlastedGrace())
}

// Failed reports a failure to the engine, and returns false if retrying is pointless.
func (r *Retrier) Failed(cause error) (again bool) {
	c := r.Client
	d := c.options.API.Diagnose(c.diagnose(cause))
	err := fmt.Errorf("%s: %w", c.Address(), d.Err)
	if d.Remedy != "" {
		err = fmt.Errorf("%w; %s", err, d.Remedy)
	}
	if d.Fault == "" && Code(cause) != http.StatusForbidden && !errors.Is(cause, cluster.ErrLogUnavailable) {
		r.refusedAt = time.Time{}
		c.lastFaultAt.Store(time.Now().UnixNano())
	}
	if d.Fault != "" && (d.IsFinal || r.refusalOutlastedGrace()) {
		c.Send(cluster.Aborted{Fault: d.Fault, Err: err})
		return false
	}
	c.Send(cluster.Lost{ID: r.ID, Err: err})
	return true
}

// Diagnosis is what a failure means.
type Diagnosis struct {
	Err error
	// Fault is set for a failure that waiting will not fix. The request is still retried for refusalGrace, unless
	// IsFinal is set too.
	Fault   cluster.Fault
	IsFinal bool
	Remedy  string
	// WasReached says that the API has answered before, so that its address is right.
	WasReached bool
}

func (s *Server) diagnose(err error) Diagnosis {
	d, code, text := Diagnosis{Err: err, WasReached: s.reached.Load()}, Code(err), err.Error()
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		d.Fault, d.IsFinal = cluster.BadCertificate, !s.answered.Load()
	case code == http.StatusUnauthorized || strings.Contains(text, "remote error: tls:") && strings.Contains(text, "certificate"):
		d.Fault = cluster.Unauthorized
	case code >= 300 && code < 400 || code == http.StatusProxyAuthRequired || code == http.StatusMethodNotAllowed:
		d.Fault, d.Remedy = cluster.Refused, "check the server's address, and any proxy on the way"
	case code == http.StatusNotFound:
		d.Remedy = "check the server's address, and its path"
	}
	return d
}

// Pause waits before the next retry. Cancelling interruptible ends the pause early, unless the server has sent
// Retry-After.
func (r *Retrier) Pause(ctx, interruptible context.Context, err error) {
	delay := min(longestDelay, firstDelay<<min(r.Failures, 10))
	r.Failures++
	if asked := RefusalOf(err).RetryAfter; asked > 0 {
		interruptible, delay = ctx, max(delay, asked)
	}
	Sleep(interruptible, delay)
}

// RunDiscovery implements cluster.Cluster.Discover. It calls read in the background, retries temporary failures, and
// sends the result to the engine.
func (c *Client) RunDiscovery(read func(context.Context) (cluster.Discovered, error)) {
	retry := Retrier{Client: c}
	go repeat(c.ctx, func(ctx context.Context) bool {
		answer, err := read(ctx)
		switch {
		case err == nil:
			c.Send(answer)
		case retry.Forbidden(err):
			c.Send(cluster.Aborted{Fault: cluster.Forbidden, Err: fmt.Errorf("no permission to discover the server's kinds: %w", err)})
		case retry.Failed(err):
			retry.Pause(ctx, ctx, err)
			return true
		}
		return false
	})
}

// RunAnnotation implements cluster.Cluster.Annotate. It calls ask in the background, retries temporary failures, and
// sends the result to the engine.
func (c *Client) RunAnnotation(a cluster.Annotation, ask func(context.Context) (resourceVersion string, err error)) {
	retry := Retrier{Client: c}
	go repeat(c.ctx, func(ctx context.Context) (again bool) {
		version, err := ask(ctx)
		switch {
		case err == nil, errors.Is(err, cluster.ErrGone), errors.Is(err, errors.ErrUnsupported):
		case retry.Forbidden(err):
			err = fmt.Errorf("%w: %w", cluster.ErrForbidden, err)
		case isRetryable(Code(err)):
			retry.Pause(ctx, ctx, err)
			return true
		}
		c.Send(cluster.Annotated{Kind: a.Kind, Key: a.Key, ResourceVersion: version, Err: err})
		return false
	})
}

// isRetryable reports whether a failed annotation request should be retried. The code is 0 if there was no response. A
// 401 is retried because the streams decide whether it is final. A 403 gets here only if the server may be starting.
func isRetryable(code int) bool {
	retryable := []int{
		0, http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests,
	}
	return code >= http.StatusInternalServerError || slices.Contains(retryable, code)
}

func repeat(ctx context.Context, turn func(context.Context) (again bool)) {
	for again := true; again && ctx.Err() == nil; {
		again = turn(ctx)
	}
}

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
