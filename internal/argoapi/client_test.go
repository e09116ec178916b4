package argoapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

var (
	shop      = object.Key{Namespace: "argocd", Name: "shop"}
	shopScope = cluster.Scope{Kind: application, Namespace: shop.Namespace, Name: shop.Name}
	pods      = cluster.Scope{Kind: kinds.Pod, Namespace: "shop", Selector: "app=web"}
)

// served is a client and its answers.
type served struct {
	*Client
	answers <-chan cluster.Event
}

// routes has a handler for each path below /api/v1. A stream that has none is silent.
type routes map[string]http.HandlerFunc

func (all routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch handler := all[strings.TrimPrefix(r.URL.Path, "/api/v1")]; {
	case r.Method != http.MethodGet:
		panic("kubewait has sent a " + r.Method)
	case handler != nil:
		handler(w, r)
	case strings.Contains(r.URL.Path, "/stream/"):
		<-r.Context().Done()
	default:
		http.NotFound(w, r)
	}
}

func serve(t *testing.T, handler http.Handler) served {
	t.Parallel()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return connect(t, server.URL)
}

func connect(t *testing.T, address string) served {
	settings, err := Connection{Server: address, Token: "token", Environment: map[string]string{"HOME": t.TempDir()}}.Load()
	if err != nil {
		t.Fatal(err)
	}
	events := make(chan cluster.Event, 256)
	return served{Connect(t.Context(), settings, events, transport.TailOptions{}), events}
}

func (c served) below() *Resources {
	name, _ := c.Below(application, shop)
	return c.resources[name]
}

// next returns the next event of a type, from any context.
func next[E cluster.Event](t *testing.T, c served) E {
	t.Helper()
	for {
		select {
		case ev := <-c.answers:
			if from, ok := ev.(cluster.From); ok {
				ev = from.Event
			}
			if found, ok := ev.(E); ok {
				return found
			}
		case <-time.After(time.Minute):
			t.Fatalf("no %T came", *new(E))
		}
	}
}

func answer(code int, format string, args ...any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, format, args...)
	}
}

var denied = answer(http.StatusForbidden, `{"error": "permission denied", "code": 7, "message": "permission denied"}`)

func app(version int) string {
	return fmt.Sprintf(`{"metadata": {"name": "shop", "namespace": "argocd", "uid": "u", "resourceVersion": "%d"}}`, version)
}

func TestWrongAnswersNameTheirCause(t *testing.T) {
	var elsewhere atomic.Int32
	signIn := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) }))
	t.Cleanup(func() {
		if signIn.Close(); elsewhere.Load() > 0 {
			t.Error("a redirect was followed")
		}
	})
	page := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			answer(code, "<html>private</html>")(w, r)
		}
	}
	endless := func(w http.ResponseWriter, r *http.Request) {
		for _, _ = io.WriteString(w, `{"spec": "`); r.Context().Err() == nil; {
			_, _ = io.WriteString(w, strings.Repeat("x", 1<<16))
		}
	}
	for want, c := range map[string]struct {
		fault   cluster.Fault
		handler http.HandlerFunc
	}{
		"is an HTML page":                   {cluster.Refused, page(http.StatusOK)},
		"sign-in stands in front":           {cluster.Refused, page(http.StatusForbidden)},
		"a redirect to http://127.0.0.1":    {cluster.Refused, http.RedirectHandler(signIn.URL+"/login?state=private", http.StatusFound).ServeHTTP},
		"token is expired":                  {cluster.Unauthorized, answer(401, `{"code": 16, "message": "invalid session: token is expired"}`)},
		"path that Argo CD is served under": {cluster.Refused, http.NotFound},
		"larger than 32 MiB":                {cluster.Refused, endless},
	} {
		t.Run(want, func(t *testing.T) {
			client := serve(t, routes{"/applications/shop": c.handler})
			client.List(1, shopScope)
			got := next[cluster.Aborted](t, client)
			if text := got.Err.Error(); got.Fault != c.fault || !strings.Contains(text, want) || strings.Contains(text, "private") {
				t.Errorf("got %s: %s", got.Fault, text)
			}
		})
	}
}

func TestUnknownAuthorityIsNamed(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(routes{})
	defer server.Close()
	c := connect(t, server.URL)
	c.Discover()
	if got := next[cluster.Aborted](t, c); got.Fault != cluster.BadCertificate || !strings.Contains(got.Err.Error(), "certificate-authority") {
		t.Errorf("got %+v", got)
	}
}

func TestForbiddenApplicationIsAbsentUnlessItIsListed(t *testing.T) {
	var list atomic.Value
	list.Store(`{"metadata": {}, "items": [` + app(1) + `]}`)
	c := serve(t, routes{"/applications/shop": denied, "/applications": func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, list.Load())
	}})
	c.List(1, shopScope)
	if lost := next[cluster.Lost](t, c); !strings.Contains(lost.Err.Error(), "cannot read it from its cluster") {
		t.Errorf("got %v", lost.Err)
	}
	list.Store(`{"metadata": {}, "items": null}`)
	if got := next[cluster.Listed](t, c); len(got.Objects) != 0 || !got.Gap {
		t.Errorf("got %+v", got)
	}
}

func TestApplicationOfAMissingProjectIsTakenFromTheList(t *testing.T) {
	c := serve(t, routes{
		"/applications/shop": answer(400, `{"code": 3, "message": "app is not allowed in project"}`),
		"/applications":      answer(200, `{"items": [%s]}`, app(1)),
	})
	c.List(1, shopScope)
	if got := next[cluster.Listed](t, c); len(got.Objects) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestStreamNeverGoesBackBehindARead(t *testing.T) {
	c := serve(t, routes{"/applications/shop": answer(200, "%s", app(5)), "/stream/applications": func(w http.ResponseWriter, r *http.Request) {
		for _, version := range []int{4, 5, 6} {
			_, _ = fmt.Fprintf(w, ":\n\ndata: {\"result\": {\"type\": \"MODIFIED\", \"application\": %s}}\n\n", app(version))
		}
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}})
	c.List(1, shopScope)
	c.Watch(1)
	if got := next[cluster.Changed](t, c); got.Object.ResourceVersion != "6" {
		t.Errorf("got version %s", got.Object.ResourceVersion)
	}
}

// Before 3.4 there is no stream of ApplicationSets, and a proxy that buffers holds back any stream.
func TestItPollsWithoutAStream(t *testing.T) {
	for name, stream := range map[string]http.HandlerFunc{"refused": http.NotFound, "held back": nil, "cut": answer(200, "")} {
		t.Run(name, func(t *testing.T) {
			var reads atomic.Int32
			c := serve(t, routes{"/stream/applicationsets": stream, "/applicationsets/shop": func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, app(1+int(reads.Add(1))/3))
			}})
			c.List(1, cluster.Scope{Kind: applicationSet, Namespace: shop.Namespace, Name: shop.Name})
			c.Watch(1)
			if got := next[cluster.Changed](t, c); got.Object.ResourceVersion != "2" {
				t.Errorf("got version %s", got.Object.ResourceVersion)
			}
		})
	}
}

// podServer has pods at one version in its tree, and at another in its cluster.
type podServer struct {
	mu         sync.Mutex
	tree, live map[string]int
	reads      []string
}

func (s *podServer) change(do func()) (reads []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	reads, s.reads = slices.Sorted(slices.Values(s.reads)), nil
	return reads
}

func (s *podServer) routes() routes {
	return routes{
		"/applications/shop/resource-tree": func(w http.ResponseWriter, _ *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			nodes := `{"kind": "Pod", "namespace": "shop", "name": "other", "uid": "o", "networkingInfo": {"labels": {"app": "other"}}}`
			for name, version := range s.tree {
				nodes += fmt.Sprintf(`, {"kind": "Pod", "namespace": "shop", "name": %q, "uid": %[1]q, "resourceVersion": "%d"}`, name, version)
			}
			_, _ = fmt.Fprintf(w, `{"nodes": [%s]}`, nodes)
		},
		"/applications/shop/resource": func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			name := r.URL.Query().Get("resourceName")
			if s.reads = append(s.reads, name); s.live[name] == 0 {
				answer(404, `{"code": 5, "message": "not found"}`)(w, r)
				return
			}
			const pod = `{"metadata": {"name": %q, "namespace": "shop", "uid": %[1]q, "resourceVersion": "%d", "labels": {"app": "web"}}}`
			_, _ = fmt.Fprintf(w, `{"manifest": %q}`, fmt.Sprintf(pod, name, s.live[name]))
		},
	}
}

func TestObjectIsReadAgainOnlyForALaterVersionOrARefresh(t *testing.T) {
	s := &podServer{tree: map[string]int{"a": 1, "b": 1, "gone": 1}, live: map[string]int{"a": 1, "b": 2}}
	c := serve(t, s.routes())
	c.below().List(1, pods)
	c.below().Watch(1)
	if got := next[cluster.Listed](t, c); len(got.Objects) != 2 || !got.IsLossy {
		t.Fatalf("got %+v", got)
	}

	reads := s.change(func() { s.tree["a"], s.live["a"], s.tree["b"] = 3, 3, 2 })
	changed := next[cluster.Changed](t, c)
	reads = append(reads, s.change(func() { s.live["b"] = 4 })...) // the tree never hears of that
	if want := []string{"a", "b", "gone", "a"}; changed.Object.Name != "a" || !slices.Equal(reads, want) {
		t.Errorf("%s has changed, after reads of %q, want %q", changed.Object.Name, reads, want)
	}

	c.below().Refresh(1, 1)
	got := next[cluster.Listed](t, c)
	if got.Round != 1 || !slices.ContainsFunc(got.Objects, func(o *object.Object) bool { return o.ResourceVersion == "4" }) {
		t.Errorf("the refresh has not reached the cluster: %+v", got)
	}
}

func TestErrorsThatArgoCDOnlyPassesOn(t *testing.T) {
	const conditions = "error getting cached app resource tree: ComparisonError: bad value private"
	c := serve(t, routes{
		"/applications/shop/resource-tree": answer(500, `{"code": 2, "message": %q}`, conditions),
		"/applications/shop/resource":      answer(401, `{"code": 16, "message": "error getting resource: Unauthorized"}`),
		"/applications/shop":               answer(403, `{"code": 7, "message": "admission webhook denied the request"}`),
		"/applications":                    answer(200, `{"items": [%s]}`, app(1)),
	})
	c.below().List(1, pods)
	if got := next[cluster.Listed](t, c); len(got.Objects) != 0 {
		t.Errorf("got %+v", got)
	}
	c.Annotate(cluster.Annotation{Kind: application, Key: shop})
	if got := next[cluster.Annotated](t, c); !strings.Contains(fmt.Sprint(got.Err), "admission webhook") {
		t.Errorf("got %v", got.Err)
	}
	c.below().List(2, cluster.Scope{Kind: kinds.Deployment, Namespace: "shop", Name: "web"})
	if got := next[cluster.Lost](t, c); !strings.Contains(got.Err.Error(), "Argo CD's own credentials") {
		t.Errorf("got %v", got.Err)
	}
}

func TestLogAnswers(t *testing.T) {
	const line, end = `{"result": {"content": "hello", "timeStampStr": "2030-01-01T00:00:00.5Z", "podName": "web"}}` + "\n",
		`{"result": {"content": "", "last": true}}` + "\n"
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    []string
		err     error
	}{
		"lines":            {answer(200, line+end), []string{"hello"}, nil},
		"an unknown pod":   {answer(200, ""), nil, nil},
		"no previous run":  {answer(200, `{"result": {"content": "previous terminated container not found"}}`+"\n"+end), nil, nil},
		"a removed one":    {answer(500, `{"error": {"grpc_code": 2, "http_code": 500, "message": "parsing time \"unable\""}}`), nil, nil},
		"403":              {denied, nil, cluster.ErrForbidden},
		"403 in its place": {answer(200, `data: {"error": {"grpc_code": 7, "http_code": 403}}`), nil, cluster.ErrForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			client := serve(t, routes{"/applications/shop/pods/web/logs": c.handler})
			lines, err := client.below().LogTail(t.Context(), cluster.Tail{Namespace: "shop", Pod: "web", Container: "app", Lines: 5})
			if !slices.Equal(lines, c.want) || !errors.Is(err, c.err) {
				t.Errorf("got %q, %v", lines, err)
			}
		})
	}
}
