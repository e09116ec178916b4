package kube

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

const (
	pollInterval = time.Second
	// Events only explain a wait, and many roles may list them but not watch them, so they are polled less often.
	eventPollInterval = 3 * time.Second
	maxPollsPerSecond = 50
	// A watcher that has had to poll tries to watch again after firstUpgradeDelay, and then at doubling intervals.
	firstUpgradeDelay, longestUpgradeDelay = 5 * time.Second, time.Minute
)

// method is how a watcher reads. The values go from the most efficient to the one that needs the fewest permissions.
type method int

const (
	watching method = iota
	pollingList
	pollingGet
)

// watcher keeps the engine's cache of one scope up to date, with a consistent list and then a watch from that list's
// resourceVersion. It polls instead if watches are forbidden, or are broken or silenced by a proxy.
type watcher struct {
	transport.Retrier
	scope  cluster.Scope
	method method
	// version is the resourceVersion that the next watch starts from. It is empty when a list is needed.
	version string
	// answered is the last round that a list has reported.
	answered int
	// down is set while the engine considers the stream lost.
	down bool
	// listFailed is set once a list has failed. Pods are then requested as JSON, since a proxy may not handle protobuf.
	listFailed bool
	// listTook is how long the last list took.
	listTook time.Duration
	// digest is a checksum of the last list's objects. It is reset to 0 when a watch reports a change.
	digest uint64

	// upgradeAt is when a watcher that polls tries to watch again, and downgrades counts how often it has had to poll.
	upgradeAt  time.Time
	downgrades int
}

// List implements cluster.Cluster.
func (c *Client) List(id cluster.ID, scope cluster.Scope) {
	c.Start(id, (&watcher{Retrier: transport.Retrier{Client: c.Client, ID: id}, scope: scope}).take)
}

// take runs one list or one watch, including any pause after it, and reports whether the stream continues.
func (w *watcher) take(t transport.Turn) (again bool) {
	verb, err := "list", error(nil)
	switch listed := w.HasWorked && t.Round <= w.answered && !w.down; {
	case listed && !t.MayWatch:
		<-t.Interruptible.Done()
	case listed && w.method != watching && time.Now().After(w.upgradeAt):
		w.tryWatching(t)
	case listed && w.method != watching:
		err = w.poll(t)
	case w.version == "" || t.Round > w.answered || w.method != watching:
		err = w.read(t)
	default:
		verb, err = "watch", w.watch(t)
	}
	if err == nil || t.Ctx.Err() != nil {
		return true
	}
	return w.recover(t, verb, err)
}

func (w *watcher) poll(t transport.Turn) error {
	if w.scope.Kind.Is(kinds.Event) {
		transport.Sleep(t.Interruptible, eventPollInterval)
	} else {
		transport.Sleep(t.Interruptible, pollInterval)
	}
	if err := w.Client.AwaitPoll(t.Interruptible); err != nil {
		return nil //nolint:nilerr // a refresh has been asked for, and the next turn reads for it
	}
	return w.read(t)
}

// downgrade switches the watcher to polling for a limited time, since a refusal or a broken watch may be temporary.
func (w *watcher) downgrade(to method) {
	w.method, w.upgradeAt = to, time.Now().Add(min(longestUpgradeDelay, firstUpgradeDelay<<min(w.downgrades, 10)))
	w.downgrades++
}

// tryWatching switches back to a watch. If the watch fails, the watcher polls as before, and the engine is not told.
func (w *watcher) tryWatching(t transport.Turn) {
	previous := w.method
	w.method = watching
	if w.version == "" && w.read(t) != nil {
		w.downgrade(previous)
	} else if w.method == watching && w.watch(t) != nil {
		w.downgrade(pollingList)
	}
}

// recover decides what a failure means, pauses if it is to be retried, and reports whether to go on.
func (w *watcher) recover(t transport.Turn, verb string, err error) (again bool) {
	c := w.Client
	// If a list has just worked, a 403 for the watch means that the role lacks the watch verb, so it is not retried.
	refused := transport.Code(err) == http.StatusMethodNotAllowed || verb == "watch" && transport.Code(err) == http.StatusForbidden && !w.down || w.Forbidden(err)
	switch {
	case w.scope.IsShortcut() && (verb != "watch" || transport.Code(err) != http.StatusGone): // any watch can expire
		c.Send(cluster.Denied{ID: w.ID, Verb: verb, Err: err})
		return false
	case refused && verb == "watch":
		w.downgrade(pollingList)
		return true
	case refused && w.scope.Name != "" && w.method != pollingGet:
		w.downgrade(pollingGet)
		return true
	case refused:
		if w.method == pollingGet {
			verb = "get"
		}
		c.Send(cluster.Denied{ID: w.ID, Verb: verb, Err: err})
		return false
	case transport.Code(err) == http.StatusBadRequest && w.scope.Fields != "":
		c.Send(cluster.Aborted{Fault: cluster.BadFieldSelector,
			Err: fmt.Errorf("field-selector: %q: %w; every kind takes metadata.name=NAME", w.scope.Fields, err)})
		return false
	case transport.Code(err) == http.StatusNotFound:
		w.version, w.answered = "", t.Round
		c.Send(cluster.Unserved{ID: w.ID, Round: t.Round})
	case !w.Failed(err):
		return false
	}
	w.down = true
	if transport.Code(err) == http.StatusGone || strings.Contains(err.Error(), "Too large resource version") {
		w.version = ""
	}
	// Some proxies pass lists but break watches, so every second failure of a watch is followed by a list. If the
	// server is down, this list fails too, and the watch keeps its resourceVersion.
	if verb == "watch" && w.version != "" && w.Failures >= 2 && w.Failures%2 == 0 && transport.RefusalOf(err).RetryAfter == 0 {
		failures := w.Failures
		_ = w.read(t)
		w.Failures = failures
	}
	w.Pause(t.Ctx, t.Interruptible, err)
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

// read lists the objects and sends them to the engine.
func (w *watcher) read(t transport.Turn) error {
	read := w.list
	if w.method == pollingGet {
		read = w.getOne
	}
	began := time.Now()
	got, err := read(t.Ctx)
	if err != nil {
		w.listFailed = true
		return err
	}
	if got.version == "" && w.method == watching { // an aggregated API, with nothing to watch from
		w.downgrade(pollingList)
	}
	w.listTook, w.digest = time.Since(began), digestOf(got.objects)
	w.Client.Send(cluster.Listed{ID: w.ID, List: cluster.List{
		Objects: got.objects, Round: t.Round, Gap: w.down, Polled: w.method != watching,
		Skew: w.Client.Skew(), Took: w.listTook, Age: time.Since(got.answeredAt),
	}})
	// A successful list does not reset the failure count while watching. Only a working watch does, so that a watch
	// that always fails is not retried at full speed.
	failures := w.Failures
	w.Succeeded()
	if w.method == watching {
		w.Failures = min(failures, 4)
	}
	w.version, w.answered, w.down = got.version, t.Round, false
	return nil
}

func digestOf(objects []*object.Object) uint64 {
	sum := uint64(1)
	for _, o := range objects {
		sum += uint64(crc32.ChecksumIEEE([]byte(o.UID + o.ResourceVersion)))
	}
	return sum
}
