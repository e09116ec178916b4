package kube

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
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

// retrier decides what each failure of one watch, log or discovery means, and how long to pause after it.
type retrier struct {
	client *Client
	id     cluster.ID
	// failures counts those since the last success, and refusedAt is the first of them that may be final.
	failures  int
	refusedAt time.Time
	worked    bool
}

func (r *retrier) succeeded() { r.failures, r.refusedAt, r.worked = 0, time.Time{}, true }

// refusalOutlastedGrace records a refusal, and reports whether the refusals have gone on for refusalGrace.
func (r *retrier) refusalOutlastedGrace() bool {
	if r.refusedAt.IsZero() {
		r.refusedAt = time.Now()
	}
	return time.Since(r.refusedAt) >= refusalGrace
}

// forbidden reports whether err is a 403 to be believed. A server that has just started refuses everything until it
// has read its roles.
func (r *retrier) forbidden(err error) bool {
	mayBeStarting := r.worked || time.Since(time.Unix(0, r.client.lastFaultAt.Load())) < 2*refusalGrace
	return codeOf(err) == http.StatusForbidden && (!mayBeStarting || r.refusalOutlastedGrace())
}

// failed reports a failure to the engine, and returns false if there is no use in trying again.
func (r *retrier) failed(err error) (again bool) {
	c, code := r.client, codeOf(err)
	fault, remedy, final := diagnose(err, c.answered.Load())
	if strings.HasPrefix(err.Error(), "getting credentials: decoding stdout") { // the parser's words can quote the plugin's token
		err = errors.New("getting credentials: what the plugin prints is no ExecCredential of the kubeconfig's apiVersion")
	}
	if err = fmt.Errorf("%s: %w", c.Server(), err); remedy != "" {
		err = fmt.Errorf("%w; %s", err, remedy)
	}
	if fault == "" && code != http.StatusForbidden && !errors.Is(err, cluster.ErrLogUnavailable) {
		r.refusedAt = time.Time{}
		c.lastFaultAt.Store(time.Now().UnixNano())
	}
	if fault != "" && (final || r.refusalOutlastedGrace()) {
		c.send(cluster.Aborted{Fault: fault, Err: err})
		return false
	}
	c.send(cluster.Lost{ID: r.id, Err: err})
	return true
}

// diagnose names the failures that waiting does not cure. It gives no fault for one that is to be retried.
func diagnose(err error, answeredBefore bool) (fault cluster.Fault, remedy string, final bool) {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch code, text := codeOf(err), err.Error(); {
	case untrusted:
		return cluster.BadCertificate, "check certificate-authority, or the kubeconfig's, against the server's certificate", !answeredBefore
	case code == http.StatusUnauthorized || strings.Contains(text, "remote error: tls:") && strings.Contains(text, "certificate"):
		return cluster.Unauthorized, "the credentials were refused: check that the token or certificate is for this cluster and has not expired", false
	case strings.HasPrefix(text, "getting credentials:"): // client-go gives these no type
		return cluster.CredentialPlugin, "install the kubeconfig's credential plugin on the PATH, and check that it runs by itself",
			strings.Contains(text, "not found") || strings.Contains(text, "no such file")
	case code >= 300 && code < 400 || code == http.StatusProxyAuthRequired || code == http.StatusMethodNotAllowed:
		return cluster.Refused, "check the server's address, and any proxy on the way", false
	case code == http.StatusNotFound:
		return "", "check the server's address, and its path", false
	}
	return "", "", false
}

// pause waits before the next try. Cancelling interruptible cuts it short, except where the server has asked for the pause.
func (r *retrier) pause(ctx, interruptible context.Context, err error) {
	delay := min(longestDelay, firstDelay<<min(r.failures, 10))
	r.failures++
	if asked := retryAfter(err); asked > 0 {
		interruptible, delay = ctx, max(delay, asked)
	}
	sleep(interruptible, delay)
}

func repeat(ctx context.Context, turn func(context.Context) (again bool)) {
	for again := true; again && ctx.Err() == nil; {
		again = turn(ctx)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
