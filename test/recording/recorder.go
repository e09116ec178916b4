package recording

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubewait/kubewait/internal/kinds"
)

// Options say what a Recorder records.
type Options struct {
	// Namespace is that of all the objects but Argo CD's Applications and ApplicationSets.
	Namespace string
	// Applications is the label selector for those two kinds, which may be in any namespace.
	Applications string
	// Rewrite replaces what belongs to this machine, such as paths and addresses, in all that is recorded.
	Rewrite *strings.Replacer
}

// Recorder watches a cluster.
type Recorder struct {
	options Options
	host    string
	client  *http.Client
	ctx     context.Context
	stop    context.CancelFunc
	readers sync.WaitGroup

	mu sync.Mutex
	// notes are the marks and the logs.
	notes   []timedLine
	changes []change
	// logged has the containers whose log has been asked for.
	logged map[string]bool
	err    error
}

type timedLine struct {
	at time.Time
	line
}

// change is one event of a watch.
type change struct {
	at      time.Time
	kind    kinds.Resource
	doc     document
	deleted bool
}

// Record starts to watch. The caller must call Stop or Finish.
func Record(config *rest.Config, options Options) (*Recorder, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	r := &Recorder{options: options, host: config.Host, client: client, logged: map[string]bool{}}
	r.ctx, r.stop = context.WithCancel(context.Background())
	for _, kind := range recorded {
		events, err := r.get(r.watchPath(kind))
		if err != nil {
			r.Stop()
			return nil, err
		}
		r.readers.Go(func() { r.follow(kind, events) })
	}
	return r, nil
}

func (r *Recorder) watchPath(kind kinds.Resource) string {
	path := "/apis/" + kind.APIVersion()
	if kind.Group == "" {
		path = "/api/v1"
	}
	if strings.HasPrefix(kind.Kind, "Application") {
		return path + "/" + kind.Plural + "?watch=true&labelSelector=" + url.QueryEscape(r.options.Applications)
	}
	return path + "/namespaces/" + r.options.Namespace + "/" + kind.Plural + "?watch=true"
}

func (r *Recorder) get(path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, r.host+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	_ = response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests { // The first watch of a kind comes before the server's cache.
		time.Sleep(time.Second)
		return r.get(path)
	}
	return nil, fmt.Errorf("get %s: %s", path, response.Status)
}

// follow reads a watch until Stop. A watch that ends sooner spoils the recording, since versions may be missing.
func (r *Recorder) follow(kind kinds.Resource, events io.ReadCloser) {
	defer func() { _ = events.Close() }()
	var err error
	for decoder := json.NewDecoder(events); err == nil; {
		var text json.RawMessage
		if err = decoder.Decode(&text); err == nil {
			err = r.take(kind, text)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() == nil {
		r.err = errors.Join(r.err, fmt.Errorf("the watch of %s ended: %w", kind, err))
	}
}

func (r *Recorder) take(kind kinds.Resource, text []byte) error {
	at := time.Now()
	var event struct {
		Type   string   `json:"type"`
		Object document `json:"object"`
	}
	switch err := decode([]byte(r.options.Rewrite.Replace(string(text))), &event); {
	case err != nil:
		return err
	case event.Type == "ERROR":
		return errors.New(event.Object.text("message"))
	case !isWorthKeeping(kind, event.Object):
		return nil
	}
	trim(kind, event.Object)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changes = append(r.changes, change{at, kind, event.Object, event.Type == "DELETED"})
	for _, container := range event.Object.list("status.containerStatuses") {
		pod, name := event.Object.text("metadata.name"), container.text("name")
		code := cmp.Or(container.get("state.terminated.exitCode"), container.get("lastState.terminated.exitCode"))
		if code != nil && code != json.Number("0") && !r.logged[pod+"/"+name] {
			r.logged[pod+"/"+name] = true
			r.readers.Go(func() { r.readLog(pod, name, at) })
		}
	}
	return nil
}

// readLog keeps the end of a container's log. If there is none yet, the pod's next version leads to another try.
func (r *Recorder) readLog(pod, container string, at time.Time) {
	var text []byte
	body, err := r.get("/api/v1/namespaces/" + r.options.Namespace + "/pods/" + pod + "/log?tailLines=5&container=" + container)
	if err == nil {
		text, err = io.ReadAll(body)
		_ = body.Close()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// The kubelet answers with this text, and with no error, when the container has just been replaced.
	if err != nil || len(text) == 0 || bytes.HasPrefix(text, []byte("unable to retrieve container logs")) {
		delete(r.logged, pod+"/"+container)
		return
	}
	lines := strings.Split(strings.TrimSpace(r.options.Rewrite.Replace(string(text))), "\n")
	r.notes = append(r.notes, timedLine{at, line{Name: r.options.Namespace + "/" + pod, Container: container, Log: lines}})
}

// Mark notes something that the scenario does now. The recording starts at the first mark.
func (r *Recorder) Mark(name string, values Values) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = append(r.notes, timedLine{time.Now(), line{Mark: name, Values: values}})
}

// Stop ends the watches. It may be called again.
func (r *Recorder) Stop() {
	r.stop()
	r.readers.Wait()
}

// Finish ends the watches, and returns the text of the recording.
func (r *Recorder) Finish() ([]byte, error) {
	if r.Stop(); r.err != nil {
		return nil, r.err
	}
	return encode(r.notes, r.changes)
}
