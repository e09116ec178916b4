package virtual

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	. "github.com/kubewait/kubewait/test/testcluster"
)

var widgets = kinds.Resource{Group: "example.com", Version: "v1", Kind: "Widget", Plural: "widgets", Namespaced: true}

func servedKinds() *kinds.Catalog {
	return &kinds.Catalog{Entries: append(slices.Clone(kinds.Builtin().Entries), kinds.Entry{Resource: widgets})}
}

// version is one write to the store.
type version struct {
	kind      kinds.Resource
	key       object.Key
	fields    Fields
	isDeleted bool
}

func (v version) id() string { return v.kind.Plural + "/" + v.key.Namespace + "/" + v.key.Name }

// apiServer serves discovery, lists, watches and logs.
type apiServer struct {
	mu sync.Mutex
	// history has every write. A write's resourceVersion is its index plus one.
	history []version
	// changed is closed and replaced by each write.
	changed chan struct{}
}

func (a *apiServer) write(v version) {
	a.mu.Lock()
	defer a.mu.Unlock()
	v.fields = v.fields.With(Fields{"metadata": Fields{"resourceVersion": strconv.Itoa(len(a.history) + 1)}})
	a.history = append(a.history, v)
	close(a.changed)
	a.changed = make(chan struct{})
}

func (a *apiServer) read() (history []version, changed <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.history, a.changed
}

// existing returns the objects that are left after some writes, by their id.
func existing(history []version) map[string]version {
	objects := map[string]version{}
	for _, v := range history {
		objects[v.id()] = v
	}
	maps.DeleteFunc(objects, func(_ string, v version) bool { return v.isDeleted })
	return objects
}

func (a *apiServer) handler() http.Handler {
	mux := http.NewServeMux()
	serve := func(path string, handle http.HandlerFunc) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			handle(w, r)
		})
	}
	answer := func(path string, body Fields) {
		serve(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, body) })
	}

	resources := map[string][]Fields{}
	var groups []Fields
	for _, entry := range servedKinds().Entries {
		kind, root := entry.Resource, "/api/v1"
		if kind.Group != "" {
			root = "/apis/" + kind.APIVersion()
		}
		if kind.Group != "" && resources[root] == nil {
			groups = append(groups, Fields{"name": kind.Group, "versions": []Fields{{"version": kind.Version}}})
		}
		resources[root] = append(resources[root],
			Fields{"name": kind.Plural, "kind": kind.Kind, "namespaced": kind.Namespaced, "shortNames": entry.Aliases},
			Fields{"name": kind.Plural + "/status"})
		collection := func(w http.ResponseWriter, r *http.Request) { a.serveCollection(w, r, kind) }
		serve(root+"/"+kind.Plural, collection)
		serve(root+"/namespaces/{namespace}/"+kind.Plural, collection)
	}
	answer("/api", Fields{"kind": "APIVersions"})
	answer("/apis", Fields{"kind": "APIGroupList", "groups": groups})
	for root, list := range resources {
		answer(root, Fields{"resources": list})
	}
	mux.HandleFunc("GET /api/v1/namespaces/{namespace}/pods/{name}/log", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, logLine)
	})
	return mux
}

// logLine is the whole log of every container.
const logLine = "cannot reach the database"

func (a *apiServer) serveCollection(w http.ResponseWriter, r *http.Request, kind kinds.Resource) {
	selects := selectorOf(r, kind)
	if r.URL.Query().Has("watch") {
		a.watch(w, r, selects)
		return
	}
	history, _ := a.read()
	objects, items := existing(history), []Fields{}
	for _, id := range slices.Sorted(maps.Keys(objects)) {
		if selects(objects[id]) {
			items = append(items, objects[id].fields)
		}
	}
	_, _ = fmt.Fprint(w, Fields{"metadata": Fields{"resourceVersion": strconv.Itoa(len(history))}, "items": items})
}

// watch ends with a bookmark after timeoutSeconds, as the real server does.
func (a *apiServer) watch(w http.ResponseWriter, r *http.Request, selects func(version) bool) {
	next, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion"))
	seconds, _ := strconv.Atoi(r.URL.Query().Get("timeoutSeconds"))
	end := time.After(time.Duration(seconds) * time.Second)
	send := func(eventType string, o Fields) { _, _ = fmt.Fprintln(w, Fields{"type": eventType, "object": o}) }
	for {
		history, changed := a.read()
		for ; next < len(history); next++ {
			v := history[next]
			previous, existed := existing(history[:next])[v.id()]
			switch {
			case !v.isDeleted && selects(v):
				send("MODIFIED", v.fields)
			case existed && selects(previous):
				send("DELETED", v.fields)
			}
		}
		_ = http.NewResponseController(w).Flush()
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		case <-end:
			send("BOOKMARK", Fields{"metadata": Fields{"resourceVersion": strconv.Itoa(next)}})
			return
		}
	}
}

func selectorOf(r *http.Request, kind kinds.Resource) func(version) bool {
	namespace := r.PathValue("namespace")
	byLabels, err := labels.Parse(r.URL.Query().Get("labelSelector"))
	if err != nil {
		panic(err)
	}
	byFields := fields.ParseSelectorOrDie(r.URL.Query().Get("fieldSelector"))
	return func(v version) bool {
		if !v.kind.Is(kind) || namespace != "" && namespace != v.key.Namespace {
			return false
		}
		var plain map[string]any
		_ = json.NewDecoder(strings.NewReader(v.fields.String())).Decode(&plain)
		root, hasLabels, hasFields := object.ValueOf(plain), labels.Set{}, fields.Set{}
		requirements, _ := byLabels.Requirements()
		for _, term := range requirements {
			if value := root.Get("metadata.labels").Key(term.Key()).Text(); value != "" {
				hasLabels[term.Key()] = value
			}
		}
		for _, term := range byFields.Requirements() {
			hasFields[term.Field] = root.Get(term.Field).Text()
		}
		return byLabels.Matches(hasLabels) && byFields.Matches(hasFields)
	}
}
