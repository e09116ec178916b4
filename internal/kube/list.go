package kube

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
	"github.com/kubewait/kubewait/internal/workload"
)

// pageSize bounds what the server has to hold for one response. The client decodes items as they arrive, whatever the
// page size. It is large because the server takes several times longer to begin a later page than the first.
const pageSize = "10000"

// shortcutSilence is how long a shortcut's list (see cluster.Scope.IsShortcut) may send nothing before it is abandoned.
// Other lists may take any time while data keeps arriving.
const shortcutSilence = 2 * time.Second

var (
	errNotKubernetes = errors.New("the answer is not from a Kubernetes API; check the server's address")
	errOverLimit     = errors.New("the list has far more objects than the wait needs")
)

// These Accept headers ask for metadata only. The first is for one object or a watch, and the second is for a list.
const (
	acceptMetadata     = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"
	acceptMetadataList = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
)

// accept returns the given metadata-only header for Secrets and ConfigMaps whose data is not needed, so that the data
// never leaves the server. Otherwise it returns "".
func (w *watcher) accept(metadata string) string {
	if !w.scope.Whole && (w.scope.Kind.Is(kinds.Secret) || w.scope.Kind.Is(kinds.ConfigMap)) {
		return metadata
	}
	return ""
}

type snapshot struct {
	objects []*object.Object
	version string
	// answeredAt is when the first response's headers came.
	answeredAt time.Time
}

// list reads all pages. It sends no resourceVersion, which makes the read consistent: a list from the server's cache
// could show the previous rollout.
func (w *watcher) list(ctx context.Context) (snapshot, error) {
	var got snapshot
	query := w.query()
	query.Set("limit", pageSize)
	limited := w.scope.IsShortcut() && !w.HasWorked
	if limited {
		query.Set("limit", strconv.Itoa(w.scope.Limit))
	}
	for {
		next, err := w.page(ctx, query, &got)
		switch {
		case limited && next != "":
			return got, errOverLimit
		case transport.Code(err) == http.StatusGone && query.Has("continue"):
			got, query = snapshot{}, w.query() // the continue token expired, so list again without pages
		case err != nil || next == "":
			return got, err
		default:
			query.Set("continue", next)
		}
	}
}

func (w *watcher) page(ctx context.Context, query url.Values, got *snapshot) (next string, err error) {
	get := transport.Request{Path: collectionPath(w.scope.Kind, w.scope.Namespace), Query: query, Accept: w.accept(acceptMetadataList)}
	if w.scope.Kind.Is(kinds.Pod) && !w.scope.Whole && !w.listFailed {
		get.Accept = protobufType + ",application/json"
	}
	if w.scope.IsShortcut() {
		get.HeaderWait, get.Silence = shortcutSilence, shortcutSilence
	}
	r, err := w.Client.Get(ctx, get)
	if err != nil {
		return "", err
	}
	defer r.Close()
	if got.answeredAt.IsZero() {
		got.answeredAt = time.Now()
	}
	if r.ContentType == protobufType {
		return readPods(r, got)
	}
	var page struct {
		Meta struct {
			Version  string `json:"resourceVersion"`
			Continue string `json:"continue"`
		} `json:"metadata"`
		Items transport.Items `json:"items"`
	}
	decodeAhead, finish := inBackground(func(o *object.Object) { workload.DecodeAhead(w.scope.Kind, o) })
	defer finish()
	page.Items.Each = func(item jsontext.Value) error {
		o, err := object.Decode(item, w.scope.Kind, w.scope.Whole)
		if err == nil {
			got.objects = append(got.objects, o)
			decodeAhead(o)
		}
		return err
	}
	if err := json.UnmarshalRead(r, &page, object.Tolerant()); err != nil {
		return "", err
	}
	if !page.Items.IsPresent { // otherwise any 200 would read as "all deleted"
		return "", errNotKubernetes
	}
	got.version = page.Meta.Version
	return page.Meta.Continue, nil
}

// inBackground runs do on each submitted object, in one goroutine. finish waits until all have been done.
func inBackground(do func(*object.Object)) (submit func(*object.Object), finish func()) {
	queue := make(chan *object.Object, 256)
	var worker sync.WaitGroup
	worker.Go(func() {
		for o := range queue {
			do(o)
		}
	})
	return func(o *object.Object) { queue <- o }, func() {
		close(queue)
		worker.Wait()
	}
}

func (w *watcher) getOne(ctx context.Context) (snapshot, error) {
	r, err := w.Client.Get(ctx, transport.Request{Path: collectionPath(w.scope.Kind, w.scope.Namespace) + "/" + w.scope.Name, Accept: w.accept(acceptMetadata)})
	got := snapshot{answeredAt: time.Now()}
	if objectNotFound(err) {
		return got, nil
	}
	if err != nil {
		return snapshot{}, err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return snapshot{}, err
	}
	o, err := object.Decode(data, w.scope.Kind, w.scope.Whole)
	if err != nil || o.Name != w.scope.Name {
		return snapshot{}, errNotKubernetes
	}
	got.objects = []*object.Object{o}
	return got, nil
}
