// Package web sends GET requests to the addresses in the url input. It has its own HTTP client, so no cluster
// credential can reach those addresses. The client follows redirects, so without expect-text a sign-in page passes. It
// obeys the proxy variables and SSL_CERT_FILE, and sends an address's user and password as basic authentication.
package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/version"
)

// MaxBodyBytes is how much of a response body is read and searched. A body of unknown length that reaches this size
// does not pass.
const MaxBodyBytes = 1 << 20

// Question is one request.
type Question struct {
	// ID comes back in the answer.
	ID      int
	Address *url.URL
	// Text, unless it is empty, has to occur in the body. Any substring counts, so 1.4.2 is found in 1.4.20.
	Text string
	// Limit is how long the whole answer may take.
	Limit time.Duration
}

// Answer is the result of a Question. Holds is true for a complete 2xx response that contains the Text.
type Answer struct {
	ID    int
	Holds bool
	// SafeMessage describes the HTTP status or the error. If Holds is false, it also has the start of the body.
	SafeMessage string
}

// Client answers questions in the background.
type Client struct {
	ctx     context.Context
	http    *http.Client
	answers chan Answer
}

// New returns a client whose requests end with ctx. Each request uses a new connection, since a load balancer would
// send all the requests on one connection to the same pod.
func New(ctx context.Context) *Client {
	pool := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	return &Client{ctx: ctx, http: &http.Client{Transport: pool}, answers: make(chan Answer)}
}

// Answers returns a channel that gets one Answer for each call of Ask.
func (c *Client) Answers() <-chan Answer { return c.answers }

// Ask sends the request in the background.
func (c *Client) Ask(q Question) {
	go func() {
		answer := c.get(q)
		answer.ID = q.ID
		select {
		case c.answers <- answer:
		case <-c.ctx.Done():
		}
	}()
}

func (c *Client) get(q Question) Answer {
	ctx, cancel := context.WithTimeout(c.ctx, q.Limit)
	defer cancel()
	limit := q.Limit.Round(100 * time.Millisecond)
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, q.Address.String(), nil) // the address has been parsed
	request.Header.Set("User-Agent", "kubewait/"+version.String())
	response, err := c.http.Do(request)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Answer{SafeMessage: fmt.Sprintf("it gave no answer within %s", limit)}
	case err != nil: // unwrap the url.Error, which repeats the whole address
		return Answer{SafeMessage: "it gave no answer: " + verdict.Brief(hide(cmp.Or(errors.Unwrap(err), err).Error(), q.Address))}
	}
	defer func() { _ = response.Body.Close() }()
	said := strings.TrimSpace(fmt.Sprintf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	if last := quote.Address(response.Request.URL); last != quote.Address(q.Address) {
		said += " from " + verdict.Brief(last)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBodyBytes))
	switch {
	case response.StatusCode/100 != 2:
	case ctx.Err() != nil:
		said += fmt.Sprintf(", and its body did not end within %s", limit)
	case err != nil:
		said += ", and its body was cut off"
	case len(body) == MaxBodyBytes && response.ContentLength < 0:
		said += fmt.Sprintf(", and its body did not end within %d MiB", MaxBodyBytes>>20)
	case !bytes.Contains(body, []byte(q.Text)):
		said += fmt.Sprintf(" without %.100q", q.Text)
	case q.Text != "":
		return Answer{Holds: true, SafeMessage: said + fmt.Sprintf(" with %.100q", q.Text)}
	default:
		return Answer{Holds: true, SafeMessage: said}
	}
	return Answer{SafeMessage: strings.TrimSuffix(said+": "+startOf(body, q.Address), ": ")}
}

// startOf returns the first words of a body on one line. It scrubs secrets before it shortens the text, since a secret
// that is cut in half would not be recognised.
func startOf(body []byte, asked *url.URL) string {
	const scrubbed = 8 << 10
	text := strings.ToValidUTF8(string(body[:min(len(body), scrubbed)]), "?")
	return verdict.Brief(strings.Join(strings.Fields(hide(text, asked)), " "))
}

// hide takes an address's query and credentials out of a text, since many error pages repeat the request.
func hide(text string, address *url.URL) string {
	const shortestSecret = 8
	password, _ := address.User.Password()
	user := address.User.Username()
	secrets := []string{address.RawQuery, cmp.Or(password, user), base64.StdEncoding.EncodeToString([]byte(user + ":" + password))}
	for _, values := range address.Query() {
		for _, value := range values {
			secrets = append(secrets, value, url.QueryEscape(value))
		}
	}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
