package argoapi

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// eventsOf reads the events of an object in the tree. The API returns events for one object at a time, and cannot
// stream them.
func (r *Resources) eventsOf(ctx context.Context, uid string) ([]*object.Object, error) {
	tree, err := r.cachedTree(ctx)
	if err != nil || tree.byUID[uid] == nil {
		return nil, err
	}
	n := tree.byUID[uid]
	list, err := get[struct {
		Items []jsontext.Value `json:"items"`
	}](ctx, r.Server, r.request("", "/events", map[string]string{"resourceUID": uid, "resourceName": n.Name, "resourceNamespace": n.Namespace}))
	if err != nil && !isAbsent(err) {
		return nil, r.ignoreIfAppDeleted(ctx, err)
	}
	events := make([]*object.Object, len(list.Items))
	for i, item := range list.Items {
		if events[i], err = object.Decode(item, kinds.Event, false); err != nil {
			return nil, err
		}
	}
	return events, nil
}

// Events implements explain.Reader.
func (r *Resources) Events(ctx context.Context, _, uid string) (events []object.Event, err error) {
	found, err := r.eventsOf(ctx, uid)
	for _, o := range found {
		events = append(events, *o.Event())
	}
	slices.SortStableFunc(events, func(a, b object.Event) int { return a.Time().Compare(b.Time()) })
	return events, err
}

// Warnings implements explain.Reader.
func (r *Resources) Warnings(ctx context.Context, namespace string, uids []string) (map[string][]object.Event, error) {
	bySubject := map[string][]object.Event{}
	for _, uid := range uids {
		events, err := r.Events(ctx, namespace, uid)
		if err != nil {
			return bySubject, err
		}
		bySubject[uid] = slices.DeleteFunc(events, func(e object.Event) bool { return e.Type != "Warning" })
	}
	return bySubject, nil
}

// followEvents polls the Warning events of the scope's owner. The interval grows, since the events that explain why a
// pod cannot start come early.
func (r *Resources) followEvents(id cluster.ID, scope cluster.Scope) {
	const longestPause = 30 * time.Second
	retry, pause := transport.Retrier{Client: r.Client, ID: id}, pollInterval
	r.Start(id, func(t transport.Turn) (again bool) {
		events, err := r.eventsOf(t.Ctx, scope.Owner)
		switch {
		case t.Ctx.Err() != nil:
		case isForbidden(err) && retry.Forbidden(err):
			r.Send(cluster.Denied{ID: id, Verb: "list", Err: r.forbidden(scope)})
			return false
		case err != nil:
			again = retry.Failed(err)
			retry.Pause(t.Ctx, t.Interruptible, err)
			return again
		default:
			warnings := slices.DeleteFunc(events, func(o *object.Object) bool { return o.Event().Type != "Warning" })
			r.Send(cluster.Listed{ID: id, List: cluster.List{Objects: warnings, Round: t.Round, Polled: true, Skew: r.Skew()}})
			retry.Succeeded()
			transport.Sleep(t.Interruptible, pause)
			pause = min(pause*3/2, longestPause)
			_ = r.AwaitPoll(t.Interruptible) // a refresh from the engine skips the rate limit
		}
		return true
	})
}
