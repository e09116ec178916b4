package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// mostSilence is how long a response may send nothing. HTTP/1.1 has no other way to tell a dead connection.
const mostSilence = 25 * time.Second

var errSilent = fmt.Errorf("the connection was silent for %s", mostSilence)

// refusal is an answer other than 200, or an error in a watch.
type refusal struct {
	code       int
	message    string
	retryAfter time.Duration
	// name is the object that a 404 is about. A 404 for an unknown kind or path has none.
	name string
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("%d %s", r.code, http.StatusText(r.code))
	if r.message != "" && r.message != http.StatusText(r.code) {
		text += ": " + r.message
	}
	return text
}

func refusalOf(code int, body []byte) *refusal {
	r := &refusal{code: code}
	var status metav1.Status
	if json.Unmarshal(body, &status, object.Tolerant()) != nil || status.Kind != "Status" {
		return r // a proxy's page, which may hold anything
	}
	r.code, r.message = cmp.Or(code, int(status.Code)), status.Message
	if details := status.Details; details != nil {
		r.name, r.retryAfter = details.Name, time.Duration(details.RetryAfterSeconds)*time.Second
	}
	return r
}

// codeOf is the HTTP status of a refusal, and 0 for any other error.
func codeOf(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.code
	}
	return 0
}

// retryAfter is the pause that a refusal asks for, or 0.
func retryAfter(err error) time.Duration {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.retryAfter
	}
	return 0
}

// response is a body whose reads fail after mostSilence.
type response struct {
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	// skew is how far the server's clock is ahead, at least.
	skew time.Duration
}

func (r *response) Read(p []byte) (int, error) {
	r.timer.Reset(mostSilence)
	n, err := r.body.Read(p)
	if err != nil && r.ctx.Err() != nil {
		err = context.Cause(r.ctx)
	}
	return n, err
}

func (r *response) close() {
	r.timer.Stop()
	if r.body != nil {
		_ = r.body.Close()
	}
	r.cancel(nil)
}

// get sends one request. It is used in place of client-go's rest.Request, which throttles, retries on its own and
// hides the Date header.
func (c *Client) get(ctx context.Context, path string, query url.Values, accept string) (*response, error) {
	r := &response{}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.timer = time.AfterFunc(mostSilence, func() {
		c.pool.CloseIdleConnections() // what silenced one connection has likely silenced those too
		r.cancel(errSilent)
	})
	if err := c.open(r, path, query, accept); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (c *Client) open(r *response, path string, query url.Values, accept string) error {
	address := *c.base
	address.Path, address.RawPath, address.RawQuery = strings.TrimSuffix(address.Path, "/")+path, "", query.Encode()
	request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", cmp.Or(accept, "application/json"))
	sent := time.Now()
	answer, err := c.http.Do(request) //nolint:bodyclose // response.close does
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return cmp.Or(context.Cause(r.ctx), err)
	}
	c.answered.Store(true)
	r.body, r.skew = answer.Body, skew(answer.Header.Get("Date"), sent, time.Now())
	if answer.StatusCode == http.StatusOK {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(r, 64<<10))
	refused := refusalOf(answer.StatusCode, body)
	if seconds, err := strconv.Atoi(answer.Header.Get("Retry-After")); err == nil {
		refused.retryAfter = time.Duration(seconds) * time.Second
	}
	return refused
}

// skew compares the server's clock with this machine's. Date is cut to the second, so one that fits is taken as equal.
func skew(header string, sent, received time.Time) time.Duration {
	date, err := http.ParseTime(header)
	if err != nil || !received.Before(date) && sent.Before(date.Add(time.Second)) {
		return 0
	}
	return date.Sub(received)
}

// getJSON reads a small document.
func getJSON[T any](ctx context.Context, c *Client, path string, query url.Values, accept string) (T, error) {
	var doc T
	r, err := c.get(ctx, path, query, accept)
	if err != nil {
		return doc, err
	}
	defer r.close()
	err = json.UnmarshalRead(r, &doc, object.Tolerant())
	return doc, err
}

func groupPath(group, version string) string {
	if group == "" {
		return "/api/" + version
	}
	return "/apis/" + group + "/" + version
}

func collectionPath(kind kinds.Resource, namespace string) string {
	if namespace == "" {
		return groupPath(kind.Group, kind.Version) + "/" + kind.Plural
	}
	return groupPath(kind.Group, kind.Version) + "/namespaces/" + namespace + "/" + kind.Plural
}
