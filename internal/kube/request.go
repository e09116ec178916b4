package kube

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// maxSilence is how long a response may send nothing. HTTP/1.1 has no other way to tell that a connection is dead.
const maxSilence = 25 * time.Second

var errSilent = errors.New("the connection went silent")

// request is one GET, unless it has a mergePatch.
type request struct {
	path   string
	query  url.Values
	accept string
	// mergePatch is set only by Annotate.
	mergePatch []byte
	// lasting requests are watches and followed logs. Their callers bound how many are open.
	lasting bool
	// headerWait and silence replace maxSilence, for the response's headers and for each read of its body.
	headerWait, silence time.Duration
}

// response is an open answer with the status 200.
type response struct {
	io.Reader
	contentType string
	close       func()
}

// watchdog cancels a request whose connection has been silent for too long.
type watchdog struct {
	body    io.Reader
	ctx     context.Context
	timer   *time.Timer
	silence time.Duration
}

func (w *watchdog) Read(p []byte) (int, error) {
	w.timer.Reset(w.silence)
	n, err := w.body.Read(p)
	w.timer.Stop() // the time that the caller takes between reads is not silence
	if err != nil && w.ctx.Err() != nil {
		err = context.Cause(w.ctx)
	}
	return n, err
}

// get sends one request. It is used in place of client-go's rest.Request, which throttles, retries on its own and
// hides the Date header.
func (c *Client) get(ctx context.Context, r request) (*response, error) {
	ctx, release, err := c.connections.admit(ctx, r.lasting)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	dog := &watchdog{ctx: ctx, silence: cmp.Or(r.silence, maxSilence)}
	dog.timer = time.AfterFunc(cmp.Or(r.headerWait, maxSilence), func() {
		c.pool.CloseIdleConnections() // what silenced one connection has probably silenced those too
		cancel(errSilent)
	})
	answer, err := c.do(ctx, r) //nolint:bodyclose // response.close does
	res := &response{Reader: dog, close: func() {
		dog.timer.Stop()
		if answer != nil {
			_ = answer.Body.Close()
		}
		cancel(nil)
		release()
	}}
	if err == nil {
		dog.body, res.contentType = answer.Body, answer.Header.Get("Content-Type")
		err = c.check(answer, res)
	}
	if err != nil {
		res.close()
		return nil, err
	}
	return res, nil
}

func (c *Client) do(ctx context.Context, r request) (*http.Response, error) {
	address := *c.base
	address.Path, address.RawPath, address.RawQuery = strings.TrimSuffix(address.Path, "/")+r.path, "", r.query.Encode()
	method, body := http.MethodGet, io.Reader(nil)
	if r.mergePatch != nil {
		method, body = http.MethodPatch, bytes.NewReader(r.mergePatch)
	}
	sent, err := http.NewRequestWithContext(ctx, method, address.String(), body)
	if err != nil {
		return nil, err
	}
	if body != nil {
		sent.Header.Set("Content-Type", "application/merge-patch+json")
	}
	sent.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	if c.compress && !r.lasting {
		sent.Header.Set("Accept-Encoding", "gzip")
	}
	sentAt := time.Now()
	answer, err := c.http.Do(sent)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), errors.Unwrap(err), err) // the url.Error around it repeats the address
	}
	c.answered.Store(true)
	if answer.StatusCode == http.StatusOK || answer.StatusCode == http.StatusNotFound { // other errors may come from a proxy with a clock of its own
		c.measureSkew(answer.Header.Get("Date"), sentAt, time.Now())
	}
	return answer, nil
}

// check turns an answer other than 200 into an error. It also unpacks the body above the watchdog, since one read of
// a slowly arriving gzip stream can take longer than maxSilence.
func (c *Client) check(answer *http.Response, res *response) error {
	fromAPI := answer.StatusCode == http.StatusOK && strings.HasPrefix(res.contentType, "application/") || answer.StatusCode == http.StatusTooManyRequests
	if fromAPI {
		c.reached.Do(func() { c.send(cluster.Reached{}) })
	}
	if answer.Header.Get("Content-Encoding") == "gzip" {
		unpacked, err := gzip.NewReader(res.Reader)
		if err != nil {
			return err
		}
		res.Reader = unpacked
	}
	if answer.StatusCode == http.StatusOK {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(res, 64<<10))
	refused := statusError(answer.StatusCode, body)
	if seconds, err := strconv.ParseInt(answer.Header.Get("Retry-After"), 10, 32); err == nil {
		refused.ErrStatus.Details.RetryAfterSeconds = int32(seconds)
	}
	return refused
}

// measureSkew compares the server's clock with this machine's. Date is cut to the second, so one that fits between
// the request and its answer means that the clocks agree.
func (c *Client) measureSkew(header string, sent, received time.Time) {
	switch date, err := http.ParseTime(header); {
	case err != nil:
	case !received.Before(date) && sent.Before(date.Add(time.Second)):
		c.skew.Store(0)
	default:
		c.skew.Store(int64(date.Sub(received)))
	}
}

// getJSON reads a small document.
func getJSON[T any](ctx context.Context, c *Client, r request) (T, error) {
	var doc T
	res, err := c.get(ctx, r)
	if err != nil {
		return doc, err
	}
	defer res.close()
	err = json.UnmarshalRead(res, &doc, object.Tolerant())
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
