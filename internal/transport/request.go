package transport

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

	"github.com/kubewait/kubewait/internal/cluster"
)

// MaxSilence is how long a response may send nothing. HTTP/1.1 has no other way to tell that a connection is dead.
const MaxSilence = 25 * time.Second

// ErrSilent is the error of a request that has exceeded its HeaderWait or its Silence.
var ErrSilent = errors.New("the connection went silent")

// Request is one GET, unless it has a MergePatch.
type Request struct {
	Path   string
	Query  url.Values
	Accept string
	// MergePatch is set only for an annotation through the Kubernetes API.
	MergePatch []byte
	// IsLongRunning marks a long-running request, such as a watch or a followed log. It takes no slot for short
	// requests, so the caller must limit how many are open.
	IsLongRunning bool
	// HeaderWait and Silence replace MaxSilence, for the response's headers and for each read of its body.
	HeaderWait, Silence time.Duration
}

// Response is an open answer with the status 200.
type Response struct {
	io.Reader
	ContentType string
	Close       func()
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

// Get sends one request. It is used in place of client-go's rest.Request, which throttles, retries on its own and
// hides the Date header.
func (s *Server) Get(ctx context.Context, r Request) (*Response, error) {
	ctx, release, err := s.connections.admit(ctx, r.IsLongRunning)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	dog := &watchdog{ctx: ctx, silence: cmp.Or(r.Silence, MaxSilence)}
	dog.timer = time.AfterFunc(cmp.Or(r.HeaderWait, MaxSilence), func() {
		s.options.Pool.CloseIdleConnections() // the idle connections are probably dead too
		cancel(ErrSilent)
	})
	answer, err := s.do(ctx, r) //nolint:bodyclose // Response.Close does
	res := &Response{Reader: dog, Close: func() {
		dog.timer.Stop()
		if answer != nil {
			_ = answer.Body.Close()
		}
		cancel(nil)
		release()
	}}
	if err == nil {
		dog.body, res.ContentType = answer.Body, answer.Header.Get("Content-Type")
		err = s.check(answer, res)
	}
	if err != nil {
		res.Close()
		return nil, err
	}
	return res, nil
}

func (s *Server) do(ctx context.Context, r Request) (*http.Response, error) {
	address := *s.options.Base
	address.Path, address.RawPath, address.RawQuery = strings.TrimSuffix(address.Path, "/")+r.Path, "", r.Query.Encode()
	method, body := http.MethodGet, io.Reader(nil)
	if r.MergePatch != nil {
		method, body = http.MethodPatch, bytes.NewReader(r.MergePatch)
	}
	sent, err := http.NewRequestWithContext(ctx, method, address.String(), body)
	if err != nil {
		return nil, err
	}
	if body != nil {
		sent.Header.Set("Content-Type", "application/merge-patch+json")
	}
	sent.Header.Set("Accept", cmp.Or(r.Accept, "application/json"))
	if s.options.Compress && !r.IsLongRunning {
		sent.Header.Set("Accept-Encoding", "gzip")
	}
	sentAt := time.Now()
	answer, err := s.http.Do(sent)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), errors.Unwrap(err), err) // unwrap the url.Error, which repeats the address
	}
	s.answered.Store(true)
	if answer.StatusCode == http.StatusOK || answer.StatusCode == http.StatusNotFound { // other errors may come from a proxy with a clock of its own
		s.measureSkew(answer.Header.Get("Date"), sentAt, time.Now())
	}
	return answer, nil
}

// check turns a response other than 200 into an error. It also adds gzip decompression. The watchdog stays below the
// gzip reader, since one read of a slowly arriving gzip stream can take longer than MaxSilence.
func (s *Server) check(answer *http.Response, res *Response) error {
	fromAPI := answer.StatusCode == http.StatusOK && strings.HasPrefix(res.ContentType, "application/") || answer.StatusCode == http.StatusTooManyRequests
	if fromAPI && !s.reached.Swap(true) {
		s.send(s.options.Context, cluster.Reached{})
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
	refused := s.options.API.Refusal(answer.StatusCode, answer.Header, body)
	if seconds, err := strconv.ParseInt(answer.Header.Get("Retry-After"), 10, 32); err == nil {
		refused.RetryAfter = time.Duration(seconds) * time.Second
	}
	return refused
}

// measureSkew compares the server's clock with this machine's. The Date header is truncated to the second, so the
// clocks are taken to agree if that second overlaps the time between the request and its response.
func (s *Server) measureSkew(header string, sent, received time.Time) {
	switch date, err := http.ParseTime(header); {
	case err != nil:
	case !received.Before(date) && sent.Before(date.Add(time.Second)):
		s.skew.Store(0)
	default:
		s.skew.Store(int64(date.Sub(received)))
	}
}
