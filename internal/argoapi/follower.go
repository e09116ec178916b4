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

// index has the resourceVersion of some objects, as one of Argo CD's caches has it.
type index map[object.Key]string

// source is where a follower's objects come from.
type source interface {
	// index says which objects a scope may have.
	index(context.Context, *follower) (index, error)
	// get reads an object from the cluster. It gives nil for one that the API does not show.
	get(context.Context, cluster.Scope, object.Key) (*object.Object, error)
	// watch tells the follower of changes, until ctx ends or a request fails.
	watch(context.Context, *follower) error
	// forbidden names what a 403 that lasts is due to. It wraps cluster.ErrForbidden.
	forbidden(cluster.Scope) error
}

// follower keeps the engine's cache of one scope true. When the engine asks, it reads every object from the cluster. In
// between it reads an object again only when an index has a later resourceVersion of it.
type follower struct {
	transport.Retrier
	source   source
	scope    cluster.Scope
	selector labels.Selector
	fields   fields.Selector
	known    map[object.Key]known
	// answered is the last round that a list has reported, and down is set while the engine takes the stream for lost.
	answered int
	down     bool
}

// known is what has last been read of one object.
type known struct {
	version string
	// sent is the version that the engine has. It is nil if the object is gone, or is not in the scope.
	sent *object.Object
}

// follow implements cluster.Cluster.List.
func follow(c *transport.Client, id cluster.ID, scope cluster.Scope, from source) {
	f := &follower{Retrier: transport.Retrier{Client: c, ID: id}, source: from, scope: scope}
	f.selector, _ = labels.Parse(scope.Selector) // the engine has made both from parsed selectors
	f.fields, _ = fields.ParseSelector(scope.Fields)
	c.Start(id, f.take)
}

func (f *follower) key() object.Key {
	return object.Key{Namespace: f.scope.Namespace, Name: f.scope.Name}
}

// take makes one list or one watch, with the pause after a failure, and reports whether to go on.
func (f *follower) take(t transport.Turn) (again bool) {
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
	_ = f.Client.AwaitPoll(t.Interruptible) // each object has a follower, and all of them fail together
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
	f.known = map[object.Key]known{}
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

// catchUp reads the objects of which an index has a later version, and those that have left it.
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

// reread reads some objects, and tells the engine of those that have changed.
func (f *follower) reread(ctx context.Context, keys []object.Key, listed index) error {
	found, err := f.getAll(ctx, keys)
	for key, o := range found {
		f.tell(key, o, listed[key])
	}
	return err
}

// tell gives the engine a version of an object, or with nil its absence, unless it has that.
func (f *follower) tell(key object.Key, o *object.Object, listedVersion string) {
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

// remember keeps the index's version of an object that is gone, so that it is not asked for again while the index lags.
func (f *follower) remember(key object.Key, o *object.Object, listedVersion string) {
	switch {
	case o == nil:
		f.known[key] = known{version: listedVersion}
	case f.matches(&o.Meta):
		f.known[key] = known{version: o.ResourceVersion, sent: o}
	default:
		f.known[key] = known{version: o.ResourceVersion}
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
