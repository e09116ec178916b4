package argoapi

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// index maps objects to their resourceVersion in one of Argo CD's caches.
type index map[object.Key]string

// source is where a follower's objects come from.
type source interface {
	// index lists the objects that may be in the follower's scope.
	index(context.Context, *follower) (index, error)
	// get reads an object from the cluster. It returns nil if the API does not show the object.
	get(context.Context, cluster.Scope, object.Key) (*object.Object, error)
	// watch tells the follower of changes, until ctx ends or a request fails.
	watch(context.Context, *follower) error
	// forbidden returns the error for a persistent 403, which names the missing permission. The error wraps
	// cluster.ErrForbidden.
	forbidden(cluster.Scope) error
}

// follower keeps the engine's cache of one scope up to date. When the engine asks for a list, the follower reads every
// object from the cluster. Between lists it reads an object again only if an index shows a later resourceVersion.
type follower struct {
	transport.Retrier
	source   source
	scope    cluster.Scope
	selector labels.Selector
	fields   fields.Selector
	known    map[object.Key]lastRead
	// answered is the last refresh round that a list has answered. down is true from a failure until the next
	// successful list, while the engine considers the stream lost.
	answered int
	down     bool
}

// lastRead is the result of the last read of one object.
type lastRead struct {
	version string
	// sent is the copy that the engine has. It is nil if the object has been deleted, or is not in the scope.
	sent *object.Object
}

// follow implements cluster.Cluster.List.
func follow(c *transport.Client, id cluster.ID, scope cluster.Scope, from source) {
	f := &follower{Retrier: transport.Retrier{Client: c, ID: id}, source: from, scope: scope}
	f.selector, _ = labels.Parse(scope.Selector) // the engine has made both from parsed selectors
	f.fields, _ = fields.ParseSelector(scope.Fields)
	c.Start(id, f.runTurn)
}

func (f *follower) key() object.Key {
	return object.Key{Namespace: f.scope.Namespace, Name: f.scope.Name}
}

// runTurn runs one list or one watch, and pauses if that fails. It reports whether to run another turn.
func (f *follower) runTurn(t transport.Turn) (again bool) {
	var err error
	switch {
	case !f.HasWorked || f.down || t.Round > f.answered:
		err = f.list(t)
	case !t.MayWatch:
		<-t.Interruptible.Done()
	default:
		if err = f.source.watch(t.Interruptible, f); t.Interruptible.Err() != nil {
			return true
		}
	}
	switch {
	case err == nil || t.Ctx.Err() != nil:
		return true
	case errors.Is(err, cluster.ErrForbidden):
		f.Client.Send(cluster.Denied{ID: f.ID, Verb: "get", Err: err})
		return false
	case isForbidden(err) && f.Forbidden(err):
		f.Client.Send(cluster.Denied{ID: f.ID, Verb: "get", Err: f.source.forbidden(f.scope)})
		return false
	case !f.Failed(err):
		return false
	}
	f.down = true
	f.Pause(t.Ctx, t.Interruptible, err)
	_ = f.Client.AwaitPoll(t.Interruptible) // rate-limit the retries, since all the followers fail together
	return true
}

// list reads all the objects from the cluster, and sends them to the engine.
func (f *follower) list(t transport.Turn) (err error) {
	began, listed := time.Now(), index{f.key(): ""}
	if f.scope.Name == "" {
		if listed, err = f.source.index(t.Ctx, f); err != nil {
			return err
		}
	}
	readAt := time.Now()
	found, err := f.getAll(t.Ctx, slices.Collect(maps.Keys(listed)))
	if err != nil {
		return err
	}
	var objects []*object.Object
	f.known = map[object.Key]lastRead{}
	for key, o := range found {
		if f.remember(key, o, listed[key]); f.known[key].sent != nil {
			objects = append(objects, o)
		}
	}
	f.Client.Send(cluster.Listed{ID: f.ID, List: cluster.List{
		Objects: objects, Round: t.Round, Gap: f.down, IsLossy: true,
		Skew: f.Client.Skew(), Took: time.Since(began), Age: time.Since(readAt),
	}})
	f.Succeeded()
	f.answered, f.down = t.Round, false
	return nil
}

// catchUp reads again each object that has a later resourceVersion in the index, or that is no longer in the index.
func (f *follower) catchUp(ctx context.Context, listed index) error {
	var stale []object.Key
	for key, version := range listed {
		if !object.IsAtLeast(f.known[key].version, version) {
			stale = append(stale, key)
		}
	}
	for key, last := range f.known {
		if _, isListed := listed[key]; !isListed && last.sent != nil {
			stale = append(stale, key)
		}
	}
	return f.reread(ctx, stale, listed)
}

// reread reads the given objects, and sends the engine any changes.
func (f *follower) reread(ctx context.Context, keys []object.Key, listed index) error {
	found, err := f.getAll(ctx, keys)
	for key, o := range found {
		f.sendChange(key, o, listed[key])
	}
	return err
}

// sendChange sends the engine a new version of an object, or its deletion if o is nil. It sends nothing if the engine
// is already up to date.
func (f *follower) sendChange(key object.Key, o *object.Object, listedVersion string) {
	before := f.known[key].sent
	f.remember(key, o, listedVersion)
	now := f.known[key].sent
	if before != nil && (now == nil || now.UID != before.UID) {
		f.Client.Send(cluster.Changed{ID: f.ID, Object: before, Gone: true})
	}
	if now != nil && (before == nil || now.ResourceVersion != before.ResourceVersion) {
		f.Client.Send(cluster.Changed{ID: f.ID, Object: now})
	}
}

// remember records a read. For a deleted object it records the index's resourceVersion, so that the object is not
// requested again while the index lags.
func (f *follower) remember(key object.Key, o *object.Object, listedVersion string) {
	switch {
	case o == nil:
		f.known[key] = lastRead{version: listedVersion}
	case f.matches(&o.Meta):
		f.known[key] = lastRead{version: o.ResourceVersion, sent: o}
	default:
		f.known[key] = lastRead{version: o.ResourceVersion}
	}
}

// matches reports whether an object of the scope's kind is in the scope.
func (f *follower) matches(m *object.Meta) bool {
	scope := f.scope
	return (scope.Namespace == "" || scope.Namespace == m.Namespace) && (scope.Name == "" || scope.Name == m.Name) &&
		(scope.Owner == "" || slices.Contains(m.OwnerKeys(), scope.Owner)) && f.selector.Matches(labels.Set(m.Labels)) &&
		f.fields.Matches(fields.Set{"metadata.name": m.Name, "metadata.namespace": m.Namespace})
}

func (f *follower) getAll(ctx context.Context, keys []object.Key) (map[object.Key]*object.Object, error) {
	const atOnce = 16
	objects := make([]*object.Object, len(keys))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, key := range keys {
		group.Go(func() (err error) {
			objects[i], err = f.source.get(ctx, f.scope, key)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	found := make(map[object.Key]*object.Object, len(keys))
	for i, key := range keys {
		found[key] = objects[i]
	}
	return found, nil
}
