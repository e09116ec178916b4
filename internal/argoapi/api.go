package argoapi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/transport"
)

// MaxAnswerBytes is the size limit for one response, one item of a list, and one message of a stream.
const MaxAnswerBytes = 32 << 20

var (
	errOversized = fmt.Errorf("an answer is larger than %d MiB, which is the limit", MaxAnswerBytes>>20)
	errHTML      = errors.New("the answer is an HTML page, and not Argo CD's API")
	errNotArgoCD = errors.New("the answer is not from Argo CD's API")
)

// apiError is the JSON form of an Argo CD error, either as a whole response or as a message in a stream.
type apiError struct {
	Code     int    `json:"code"`
	GRPCCode int    `json:"grpc_code"`
	HTTPCode int    `json:"http_code"`
	Message  string `json:"message"`
}

// refusal converts the error. It gives a different status code to errors that Argo CD only passes on from an
// Application or from the cluster, since they say nothing about kubewait's request.
func (f apiError) refusal(code int) *transport.Refusal {
	refusal := &transport.Refusal{Code: code, Message: quote.Message(f.Message), IsOwn: f.Code+f.GRPCCode > 0}
	_, treeError, _ := strings.Cut(f.Message, "resource tree: ")
	switch {
	// An Application that Argo CD cannot compare may have no resource tree. The message then lists the Application's
	// conditions, which can quote Helm values.
	case strings.Contains(treeError, "ComparisonError") || strings.Contains(treeError, "InvalidSpecError"):
		refusal.Code, refusal.Message = http.StatusNotFound, "the Application has an error, and no resource tree"
	case code == http.StatusUnauthorized && strings.HasPrefix(f.Message, "error "):
		refusal.Code, refusal.Message = http.StatusBadGateway, "the cluster has refused Argo CD's own credentials: "+refusal.Message
	}
	return refusal
}

// api implements transport.API.
type api struct{}

func (api) Refusal(code int, header http.Header, body []byte) *transport.Refusal {
	var whole apiError
	var streamed struct {
		Error apiError `json:"error"`
	}
	_ = json.Unmarshal(body, &whole, object.Tolerant()) // a proxy's page leaves both empty
	_ = json.Unmarshal(body, &streamed, object.Tolerant())
	refusal := cmp.Or(streamed.Error, whole).refusal(code)
	to, err := url.Parse(header.Get("Location"))
	switch {
	case code >= 300 && code < 400 && err == nil: // the Location's query may hold session state
		refusal.Message = "the answer is a redirect to " + quote.Address(to)
	case !refusal.IsOwn && strings.Contains(header.Get("Content-Type"), "html"):
		refusal.Message = errHTML.Error()
	}
	return refusal
}

func (api) Diagnose(d transport.Diagnosis) transport.Diagnosis {
	const (
		path   = "check the address, and add the path that Argo CD is served under, as in example.com/argocd"
		signIn = "if a sign-in stands in front of Argo CD, give its header in ARGOCD_OPTS, as in --header 'Name: value'"
	)
	refusal := transport.RefusalOf(d.Err)
	isTLSMismatch := errors.Is(d.Err, http.ErrSchemeMismatch) || strings.Contains(d.Err.Error(), "does not look like a TLS handshake")
	switch {
	case d.Fault == cluster.BadCertificate:
		d.Remedy = "give the authority of Argo CD's certificate in certificate-authority"
	case d.Fault == cluster.Unauthorized && refusal.IsOwn:
		d.Remedy = "check that argocd-token is set, is for this Argo CD, and has not expired or been deleted"
	case d.Fault == cluster.Unauthorized:
		d.Remedy = "something in front of Argo CD has refused the request; give its credentials in ARGOCD_OPTS, with --header or --client-crt"
	case isTLSMismatch:
		d.Fault, d.Remedy = cluster.Refused, "if the server has no TLS, start its address with http://"
	case refusal.Code >= 300 && refusal.Code < 400:
		d.Remedy = "kubewait follows no redirect, so check the address and its scheme; " + signIn
	case refusal.Code == http.StatusForbidden && !refusal.IsOwn:
		d.Fault, d.Remedy = cluster.Refused, signIn
	case errors.Is(d.Err, errOversized):
		d.Fault, d.IsFinal = cluster.Refused, true
	case d.WasReached: // an ingress answers with its own pages while Argo CD restarts
	case errors.Is(d.Err, errHTML) || errors.Is(d.Err, errNotArgoCD):
		d.Fault, d.Remedy = cluster.Refused, path+"; "+signIn
	case refusal.Code == http.StatusNotFound:
		d.Fault, d.Remedy = cluster.Refused, path
	}
	return d
}

// isForbidden reports whether err is a 403 from Argo CD itself, and not from a proxy. Argo CD also answers 403 for an
// Application that does not exist.
func isForbidden(err error) bool { return transport.IsOwn(err, http.StatusForbidden) }

// open sends a request, and rejects a response that is neither JSON nor an event stream. The status code is not enough,
// since Argo CD's web page and a proxy's sign-in form both come with a 200.
func open(ctx context.Context, s *transport.Server, r transport.Request) (*transport.Response, error) {
	res, err := s.Get(ctx, r)
	if err != nil || strings.Contains(res.ContentType, "json") || strings.Contains(res.ContentType, "event-stream") {
		return res, err
	}
	res.Close()
	if strings.Contains(res.ContentType, "html") {
		return nil, errHTML
	}
	return nil, errNotArgoCD
}

// limitedReader fails with errOversized once more than MaxAnswerBytes have been read since the last reset.
type limitedReader struct {
	io.Reader
	count int
}

func (b *limitedReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.count += n; b.count > MaxAnswerBytes {
		return 0, errOversized
	}
	return n, err
}

func (b *limitedReader) reset() { b.count = 0 }

// get sends a request and decodes the JSON response.
func get[T any](ctx context.Context, s *transport.Server, r transport.Request) (T, error) {
	var doc T
	res, err := open(ctx, s, r)
	if err != nil {
		return doc, err
	}
	defer res.Close()
	err = json.UnmarshalRead(&limitedReader{Reader: res}, &doc, object.Tolerant())
	return doc, err
}

// eachMessage yields the messages of a stream, until the stream ends or yield returns false. It asks for server-sent
// events, as Argo CD's web page does, since proxies are usually set up not to buffer that content type.
func eachMessage[T any](ctx context.Context, s *transport.Server, r transport.Request, yield func(*T) bool) error {
	r.Accept = "text/event-stream"
	res, err := open(ctx, s, r)
	if err != nil {
		return err
	}
	defer res.Close()
	lines := bufio.NewScanner(res)
	lines.Buffer(nil, MaxAnswerBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("data:")))
		if len(line) == 0 || line[0] == ':' {
			continue
		}
		var message struct {
			Result *T        `json:"result"`
			Error  *apiError `json:"error"`
		}
		if err := json.Unmarshal(line, &message, object.Tolerant()); err != nil {
			return cmp.Or(lines.Err(), errNotArgoCD)
		}
		if message.Error != nil {
			return message.Error.refusal(message.Error.HTTPCode)
		}
		if message.Result != nil && !yield(message.Result) {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errOversized
	}
	return lines.Err()
}
