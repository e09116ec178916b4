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
	"github.com/kubewait/kubewait/internal/transport"
)

const (
	// watchSeconds makes the server end each watch before transport.MaxSilence, so that only a dead connection reaches
	// that limit.
	watchSeconds = "20"
	// watchHeaderWait is how long to wait for a watch's response headers, on top of twice the last list's duration.
	// Behind a proxy that buffers responses, the headers never arrive.
	watchHeaderWait = 5 * time.Second
)

var errClosedAtOnce = errors.New("the watch was closed as soon as it was opened")

// watch sends changes until the server ends the watch, or the engine asks for a refresh.
func (w *watcher) watch(t transport.Turn) error {
	release, isFree := w.Client.ReserveWatch()
	if !isFree {
		w.downgrade(pollingList)
		return nil
	}
	defer release()
	opened, from := time.Now(), w.version
	heard, err := w.receive(t.Interruptible)
	ended := errors.Is(err, io.EOF)
	switch {
	case t.Interruptible.Err() != nil:
		return nil
	case w.version != from:
		w.Succeeded()
		w.downgrades = 0
	case errors.Is(err, transport.ErrSilent):
		w.downgrade(pollingList)
		return w.read(t)
	case ended && time.Since(opened) < time.Second:
		return errClosedAtOnce
	case ended && !heard:
		w.Succeeded()
		return w.checkQuietWatch(t)
	case time.Since(opened) > time.Second:
		w.Succeeded()
	}
	if ended {
		return nil
	}
	return err
}

// checkQuietWatch lists again after a watch that delivered nothing, not even the bookmark that the API server sends at
// the end of a watch. If the objects have changed, a proxy is dropping watch events, so the watcher switches to
// polling.
func (w *watcher) checkQuietWatch(t transport.Turn) error {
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
	res, err := w.Client.Get(ctx, transport.Request{
		Path: collectionPath(w.scope.Kind, w.scope.Namespace), Query: query, Accept: w.accept(acceptMetadata),
		IsLongRunning: true, HeaderWait: min(transport.MaxSilence, watchHeaderWait+2*w.listTook),
	})
	if err != nil {
		return false, err
	}
	defer res.Close()
	if w.down {
		w.down = false
		w.Client.Send(cluster.Resumed{ID: w.ID})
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
			return heard, kubernetes{}.Refusal(0, nil, event.Object)
		}
		o, err := object.Decode(event.Object, w.scope.Kind, w.scope.Whole)
		if err != nil {
			return heard, err
		}
		w.version = o.ResourceVersion
		if event.Type != "BOOKMARK" {
			w.digest = 0
			w.Client.Send(cluster.Changed{ID: w.ID, Object: o, Gone: event.Type == "DELETED"})
		}
	}
}
