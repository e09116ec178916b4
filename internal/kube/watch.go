package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/wait"
)

const (
	// watchSeconds has the server end each watch before mostSilence, so that only a dead one runs into that.
	watchSeconds       = "20"
	pollInterval       = time.Second
	mostPollsPerSecond = 50
)

// method is how a watcher reads, from best to what the narrowest role allows.
type method int

const (
	watching method = iota
	pollingList
	pollingGet
)

// watcher keeps the engine's cache of one scope true: a consistent list, then a watch from that version.
type watcher struct {
	retrier
	scope  wait.Scope
	method method
	// version is where a watch goes on from. It is empty when a list is needed.
	version string
	// answered is the last round that a list has reported.
	answered int
	// down is set while the engine takes the watch for lost.
	down bool

	mu        sync.Mutex
	round     int
	interrupt context.CancelFunc
}

// Watch implements wait.Cluster.
func (c *Client) Watch(id wait.ID, scope wait.Scope) {
	w := &watcher{retrier: retrier{client: c, id: id}, scope: scope, interrupt: func() {}}
	c.watchers[id] = w
	go repeat(c.ctx, w.turn)
}

// Refresh implements wait.Cluster.
func (c *Client) Refresh(id wait.ID, round int) {
	w := c.watchers[id]
	w.mu.Lock()
	defer w.mu.Unlock()
	w.round = round
	w.interrupt()
}

// turn makes one list or one watch, with the pause after it, and reports whether to go on.
func (w *watcher) turn(ctx context.Context) bool {
	untilRefresh, interrupt := context.WithCancel(ctx)
	defer interrupt()
	w.mu.Lock()
	round := w.round
	w.interrupt = interrupt
	w.mu.Unlock()

	var err error
	verb := "list"
	if w.version == "" || round > w.answered || w.method != watching {
		if err = w.read(ctx, round); err == nil && w.method != watching {
			sleep(untilRefresh, pollInterval)
			_ = w.client.polls.Wait(untilRefresh)
		}
	} else {
		if verb, err = "watch", w.watch(untilRefresh); untilRefresh.Err() != nil {
			return true
		}
	}
	if err == nil || ctx.Err() != nil {
		return true
	}
	return w.recover(ctx, untilRefresh, verb, round, err)
}

func (w *watcher) recover(ctx, untilRefresh context.Context, verb string, round int, err error) bool {
	c, code := w.client, codeOf(err)
	// A list that has just worked shows that a 403 for its watch is no passing matter.
	barred := code == http.StatusMethodNotAllowed || verb == "watch" && code == http.StatusForbidden && !w.down || w.forbidden(err)
	switch {
	case barred && verb == "watch":
		w.method = pollingList
		return true
	case barred && w.scope.Name != "" && w.method != pollingGet:
		w.method = pollingGet
		return true
	case barred:
		if w.method == pollingGet {
			verb = "get"
		}
		c.send(wait.Denied{ID: w.id, Verb: verb, Err: err})
		return false
	case code == http.StatusBadRequest && w.scope.Fields != "":
		c.send(wait.Aborted{Outcome: result.Invalid, Reason: verdict.InputError,
			Err: fmt.Errorf("field-selector: %q: %w; every kind takes metadata.name=NAME", w.scope.Fields, err)})
		return false
	case code == http.StatusNotFound:
		w.version, w.answered = "", round
		c.send(wait.Unserved{ID: w.id, Round: round})
	case !w.failed(err):
		return false
	}
	w.down = true
	if code == http.StatusGone || strings.Contains(err.Error(), "Too large resource version") {
		w.version = ""
	}
	// Some proxies pass lists and break watches. While the server is down this list fails too, and the watch keeps its place.
	if verb == "watch" && w.version != "" && w.failures >= 2 && w.failures%2 == 0 && retryAfter(err) == 0 {
		failures := w.failures
		_ = w.read(ctx, round)
		w.failures = failures
	}
	w.pause(ctx, untilRefresh, err)
	return true
}

func (w *watcher) query() url.Values {
	query := url.Values{}
	if w.scope.Selector != "" {
		query.Set("labelSelector", w.scope.Selector)
	}
	if w.scope.Name != "" {
		query.Set("fieldSelector", fields.OneTermEqualSelector("metadata.name", w.scope.Name).String())
	} else if w.scope.Fields != "" {
		query.Set("fieldSelector", w.scope.Fields)
	}
	return query
}

func (w *watcher) read(ctx context.Context, round int) error {
	read := w.list
	if w.method == pollingGet {
		read = w.getOne
	}
	got, err := read(ctx)
	if err != nil {
		return err
	}
	w.client.send(wait.Listed{ID: w.id, Objects: got.objects, Round: round, Gap: w.down, Polled: w.method != watching, Skew: got.skew})
	// Failures are forgotten only when a watch has held, so that one that never does is not retried at full speed.
	failures := w.failures
	w.succeeded()
	if w.method == watching {
		w.failures = min(failures, 4)
	}
	w.version, w.answered, w.down = got.version, round, false
	return nil
}

var errClosedAtOnce = errors.New("the watch was closed as soon as it was opened")

// watch sends changes until the server ends the watch.
func (w *watcher) watch(ctx context.Context) error {
	query := w.query()
	query.Set("watch", "true")
	query.Set("resourceVersion", w.version)
	query.Set("allowWatchBookmarks", "true")
	query.Set("timeoutSeconds", watchSeconds)
	r, err := w.client.get(ctx, collectionPath(w.scope.Kind, w.scope.Namespace), query, "")
	if err != nil {
		return err
	}
	defer r.close()
	if w.down {
		w.down = false
		w.client.send(wait.Resumed{ID: w.id})
	}
	opened, from := time.Now(), w.version
	err = w.receive(jsontext.NewDecoder(r, object.Tolerant()))
	held := w.version != from || time.Since(opened) > time.Second && !errors.Is(err, errSilent)
	switch {
	case held:
		w.succeeded()
	case errors.Is(err, io.EOF):
		return errClosedAtOnce
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (w *watcher) receive(dec *jsontext.Decoder) error {
	for {
		var event struct {
			Type   string         `json:"type"`
			Object jsontext.Value `json:"object"`
		}
		if err := json.UnmarshalDecode(dec, &event); err != nil {
			return err
		}
		if event.Type == "ERROR" {
			return refusalOf(0, event.Object)
		}
		o, err := object.Decode(event.Object, w.scope.Kind, w.scope.Whole)
		if err != nil {
			return err
		}
		if w.version = o.ResourceVersion; event.Type != "BOOKMARK" {
			w.client.send(wait.Changed{ID: w.id, Object: o, Gone: event.Type == "DELETED"})
		}
	}
}
