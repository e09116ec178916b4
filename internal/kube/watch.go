package kube

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/object"
)

const (
	// watchSeconds has the server end each watch before maxSilence, so that only a dead one runs into that.
	watchSeconds = "20"
	// watchHeaderWait is how much longer than a list a watch may take to begin. A proxy that buffers never lets it.
	watchHeaderWait = 5 * time.Second
)

var errClosedAtOnce = errors.New("the watch was closed as soon as it was opened")

// watch sends changes until the server ends the watch, or the engine asks for a refresh.
func (w *watcher) watch(t turn) error {
	slot := w.client.connections.known().watches
	if !slot.tryTake() {
		w.downgrade(pollingList)
		return nil
	}
	defer slot.release()
	opened, from := time.Now(), w.version
	heard, err := w.receive(t.interruptible)
	ended := errors.Is(err, io.EOF)
	switch {
	case t.interruptible.Err() != nil:
		return nil
	case w.version != from:
		w.succeeded()
		w.downgrades = 0
	case errors.Is(err, errSilent):
		w.downgrade(pollingList)
		return w.read(t)
	case ended && time.Since(opened) < time.Second:
		return errClosedAtOnce
	case ended && !heard:
		w.succeeded()
		return w.checkQuietWatch(t)
	case time.Since(opened) > time.Second:
		w.succeeded()
	}
	if ended {
		return nil
	}
	return err
}

// checkQuietWatch lists after a watch that brought nothing, not even the bookmark with which the API server ends one.
// If the objects have changed, something on the way drops watch events, so the watcher polls.
func (w *watcher) checkQuietWatch(t turn) error {
	before := w.digest
	err := w.read(t)
	if err == nil && before != 0 && before != w.digest {
		w.downgrade(pollingList)
	}
	return err
}

// receive opens a watch and reads it to its end. It reports whether any event came.
func (w *watcher) receive(ctx context.Context) (heard bool, err error) {
	query := w.query()
	query.Set("watch", "true")
	query.Set("resourceVersion", w.version)
	query.Set("allowWatchBookmarks", "true")
	query.Set("timeoutSeconds", watchSeconds)
	res, err := w.client.get(ctx, request{
		path: collectionPath(w.scope.Kind, w.scope.Namespace), query: query, accept: w.accept(acceptMetadata),
		lasting: true, headerWait: min(maxSilence, watchHeaderWait+2*w.listTook),
	})
	if err != nil {
		return false, err
	}
	defer res.close()
	if w.down {
		w.down = false
		w.client.send(cluster.Resumed{ID: w.id})
	}
	for dec := jsontext.NewDecoder(res, object.Tolerant()); ; heard = true {
		var event struct {
			Type   string         `json:"type"`
			Object jsontext.Value `json:"object"`
		}
		if err := json.UnmarshalDecode(dec, &event); err != nil {
			return heard, err
		}
		if event.Type == "ERROR" {
			return heard, statusError(0, event.Object)
		}
		o, err := object.Decode(event.Object, w.scope.Kind, w.scope.Whole)
		if err != nil {
			return heard, err
		}
		w.version = o.ResourceVersion
		if event.Type != "BOOKMARK" {
			w.digest = 0
			w.client.send(cluster.Changed{ID: w.id, Object: o, Gone: event.Type == "DELETED"})
		}
	}
}
