package web

import (
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func ask(t *testing.T, c *Client, address, text string, limit time.Duration) Answer {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	c.Ask(Question{Address: parsed, Text: text, Limit: limit})
	return <-c.Answers()
}

func TestAnswers(t *testing.T) {
	mux := http.NewServeMux()
	says := func(code int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			w.WriteHeader(code)
			_, _ = io.WriteString(w, body)
		}
	}
	mux.Handle("/new", says(200, `{"commit": "4f2a9c1e"}`))
	mux.Handle("/old", says(200, "<p>\r\n  1a2b3c4\xff</p>"))
	mux.Handle("/down", says(502, "4f2a9c1: no upstream, with password=hunter2hunter2"))
	mux.Handle("/large", says(200, "4f2a9c1"+strings.Repeat(" ", 2*MaxBodyBytes)))
	mux.Handle("/moved", http.RedirectHandler("/new?session=hunter2", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "Cannot GET "+r.RequestURI+" with "+r.FormValue("bypass"), http.StatusNotFound)
	})
	mux.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = io.WriteString(packer, strings.Repeat("4f2a9c1", 100))
		_ = packer.Close()
	})
	mux.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, strings.Repeat("4f2a9c1 ", 1000))
		}
	})
	server, untrusted := httptest.NewServer(mux), httptest.NewTLSServer(mux)
	defer server.Close()
	defer untrusted.Close()
	closed := httptest.NewServer(mux)
	closed.Close()
	for _, c := range []struct {
		address string
		holds   bool
		said    string
	}{
		{server.URL + "/new", true, `it answered 200 OK with "4f2a9c1"`},
		{server.URL + "/large", true, "200 OK"},
		{server.URL + "/moved", true, "from " + server.URL + "/new with"},
		{server.URL + "/old", false, `without "4f2a9c1": <p> 1a2b3c4?</p>`},
		{server.URL + "/down", false, "502 Bad Gateway: 4f2a9c1: no upstream"},
		{server.URL + "/packed", true, "200 OK"},
		{server.URL + "/echo?bypass=hunter2%2Fhunter2&v=1", false, "Cannot GET /echo?*** with ***"},
		{server.URL + "/loop", false, "redirects"},
		{server.URL + "/endless", false, "did not end within 1 MiB"},
		{untrusted.URL + "/new", false, "certificate"},
		{closed.URL + "/new?key=hunter2", false, "connection refused"},
	} {
		got := ask(t, New(t.Context()), c.address, "4f2a9c1", time.Minute)
		if got.Holds != c.holds || !strings.Contains(got.SafeMessage, c.said) || strings.Contains(got.SafeMessage, "hunter2") || len(got.SafeMessage) > 400 {
			t.Errorf("%s: got %+v", c.address, got)
		}
	}
}

func TestAnswerThatStallsIsGivenUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	if got := ask(t, New(t.Context()), server.URL, "", 300*time.Millisecond); got.Holds || !strings.Contains(got.SafeMessage, "within 300ms") {
		t.Errorf("got %+v", got)
	}
}

func TestEachRequestHasItsOwnConnection(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	c := New(t.Context())
	for range 3 {
		ask(t, c, server.URL, "", time.Minute)
	}
	if n := connections.Load(); n != 3 {
		t.Errorf("three requests have taken %d connections", n)
	}
}
