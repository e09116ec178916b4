package kube

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
)

// serve connects a client to a handler on loopback, and lists and watches a scope.
func serve(t *testing.T, scope cluster.Scope, handler http.HandlerFunc) served {
	t.Helper()
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("kubewait sent a %s", r.Method)
		}
		w.Header().Set("Content-Type", "application/json")
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	c := connect(t, server.URL)
	c.List(1, scope)
	c.Watch(1)
	return c
}

func connect(t *testing.T, address string) served {
	t.Helper()
	var overrides clientcmd.ConfigOverrides
	overrides.ClusterInfo.Server = address
	settings, err := Connection{Kubeconfig: os.DevNull, Overrides: overrides}.Load()
	if err != nil {
		t.Fatal(err)
	}
	events := make(chan cluster.Event, 256)
	c, err := Connect(t.Context(), settings, Listeners{Events: events, Token: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	return served{c, events}
}

// served is a client and its answers.
type served struct {
	*Client
	answers <-chan cluster.Event
}

// next returns the next event of a type. It fails the test at a list that was not asked for.
func next[E cluster.Event](t *testing.T, c served) E {
	t.Helper()
	for {
		select {
		case ev := <-c.answers:
			if found, ok := ev.(E); ok {
				return found
			}
			if list, ok := ev.(cluster.Listed); ok {
				t.Fatalf("got a list of %d objects, want %T", len(list.Objects), *new(E))
			}
		case <-time.After(time.Minute):
			t.Fatalf("no %T came", *new(E))
		}
	}
}

func writeList(w io.Writer, version, next string, names ...string) {
	var items []string
	for _, name := range names {
		items = append(items, fmt.Sprintf(`{"metadata":{"name":%q}}`, name))
	}
	_, _ = fmt.Fprintf(w, `{"metadata":{"resourceVersion":%q,"continue":%q},"items":[%s]}`, version, next, strings.Join(items, ","))
}

func watches(r *http.Request) bool { return r.URL.Query().Has("watch") }

var deployments = cluster.Scope{Kind: kinds.Deployment, Namespace: "shop"}

func TestPagesAreJoinedAndTheWatchGoesOnFromThem(t *testing.T) {
	const secondPageTakes = 20 * time.Millisecond
	c := serve(t, deployments, func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case watches(r):
			_, _ = fmt.Fprintf(w, `{"type":"DELETED","object":{"metadata":{"name":"from-%s","resourceVersion":"8"}}}`, query.Get("resourceVersion"))
		case query.Has("resourceVersion"):
			t.Error("a list may have come from a stale cache")
		case query.Get("continue") == "":
			writeList(w, "7", "more", "a")
		default:
			time.Sleep(secondPageTakes)
			writeList(w, "7", "", "b")
		}
	})
	if list := next[cluster.Listed](t, c); len(list.Objects) != 2 || list.Age < secondPageTakes || list.Age > time.Minute {
		t.Errorf("got %+v", list)
	}
	if changed := next[cluster.Changed](t, c); changed.Object.Name != "from-7" || !changed.Gone {
		t.Errorf("got %+v", changed)
	}
}

func TestExpiredWatchListsAgain(t *testing.T) {
	c := serve(t, deployments, func(w http.ResponseWriter, r *http.Request) {
		if watches(r) {
			_, _ = io.WriteString(w, `{"type":"ERROR","object":{"kind":"Status","code":410,"reason":"Gone"}}`)
		} else {
			writeList(w, "7", "")
		}
	})
	if first, second := next[cluster.Listed](t, c), next[cluster.Listed](t, c); first.Gap || !second.Gap {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestRefusedWatchPollsAndThenWatchesAgain(t *testing.T) {
	var refused atomic.Bool
	c := serve(t, deployments, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !watches(r):
			writeList(w, "7", "")
		case !refused.Swap(true):
			w.WriteHeader(http.StatusForbidden)
		default:
			_, _ = io.WriteString(w, `{"type":"ADDED","object":{"metadata":{"name":"a","resourceVersion":"8"}}}`)
		}
	})
	if next[cluster.Listed](t, c); !next[cluster.Listed](t, c).Polled {
		t.Error("the second list is not a poll")
	}
	for ev := range c.answers {
		if _, watched := ev.(cluster.Changed); watched {
			break
		}
	}
}

func TestRefusedListGetsByName(t *testing.T) {
	c := serve(t, cluster.Scope{Kind: kinds.Secret, Namespace: "shop", Name: "a"}, func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata") {
			t.Error("a Secret's data was asked for")
		}
		if !strings.HasSuffix(r.URL.Path, "/secrets/a") {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, `{"metadata":{"name":"a"}}`)
	})
	if list := next[cluster.Listed](t, c); len(list.Objects) != 1 || !list.Polled {
		t.Errorf("got %+v", list)
	}
}

func TestRefusals(t *testing.T) {
	answer := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	t.Run("403", func(t *testing.T) {
		if denied := next[cluster.Denied](t, serve(t, deployments, answer(403))); denied.Verb != "list" {
			t.Errorf("got %+v", denied)
		}
	})
	t.Run("404", func(t *testing.T) { next[cluster.Unserved](t, serve(t, deployments, answer(404))) })
	t.Run("503", func(t *testing.T) { next[cluster.Lost](t, serve(t, deployments, answer(503))) })
	t.Run("401", func(t *testing.T) {
		if aborted := next[cluster.Aborted](t, serve(t, deployments, answer(401))); aborted.Fault != "Unauthorized" {
			t.Errorf("got %+v", aborted)
		}
	})
}

func TestOtherAnswersAreNoEmptyList(t *testing.T) {
	for _, body := range []string{"", "{}", "<html>", `{"items":[{"metadata":{"name":"a"}}`} {
		t.Run(body, func(t *testing.T) {
			next[cluster.Lost](t, serve(t, deployments, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		})
	}
}

func TestSkewOutlivesA404(t *testing.T) {
	c := serve(t, deployments, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Date", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusNotFound)
	})
	if next[cluster.Unserved](t, c); c.Skew() < 50*time.Minute {
		t.Errorf("the skew is %s", c.Skew())
	}
}

func TestCutProtobufIsNoShorterList(t *testing.T) {
	message := func(number protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
	}
	pod := message(2, message(1, message(1, []byte("web"))))
	whole := "k8s\x00" + string(message(1)) + string(message(2, message(1, message(2, []byte("7"))), pod, pod))
	var got snapshot
	if _, err := readPods(strings.NewReader(whole), &got); err != nil || len(got.objects) != 2 || got.version != "7" {
		t.Fatalf("got %+v, %v", got, err)
	}
	for i := range whole {
		if _, err := readPods(strings.NewReader(whole[:i]), &snapshot{}); err == nil {
			t.Errorf("its first %d bytes read as a list", i)
		}
	}
}

func TestKubeconfigDataForms(t *testing.T) {
	const text = "{current-context: a, contexts: [{name: a, context: {cluster: a, namespace: shop}}], clusters: [{name: a, cluster: {server: 'http://127.0.0.1:1'}}]}"
	path := filepath.Join(t.TempDir(), "KUBECONFIG")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, data := range []string{text, path, base64.StdEncoding.EncodeToString([]byte(text + " ")), base64.RawStdEncoding.EncodeToString([]byte(text + " ")), base64.RawStdEncoding.EncodeToString([]byte(text))} {
		if s, err := (Connection{KubeconfigData: data}).Load(); err != nil || s.Namespace != "shop" || s.InCluster {
			t.Errorf("%s: got %+v, %v", data, s, err)
		}
	}
}

func TestEndlessFilesAreRefused(t *testing.T) {
	const file = "{contexts: [{name: a, context: {cluster: a, user: a}}], clusters: [{name: a, cluster: {server: 'https://127.0.0.1:1', %s}}], users: [{name: a, user: {%s}}]}"
	for _, c := range []Connection{
		{Kubeconfig: "/dev/zero"},
		{KubeconfigData: "/dev/zero"},
		{KubeconfigData: fmt.Sprintf(file, "certificate-authority: /dev/zero", "")},
		{KubeconfigData: fmt.Sprintf(file, "", "tokenFile: /dev/zero")},
		{KubeconfigData: fmt.Sprintf(file, "", "client-certificate: /dev/zero, client-key: /dev/zero")},
	} {
		if _, err := c.Load(); err == nil || !strings.Contains(err.Error(), "which is the limit") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
