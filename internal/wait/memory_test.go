package wait_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

var setKind = kinds.Resource{Group: "argoproj.io", Version: "v1alpha1", Kind: "ApplicationSet", Plural: "applicationsets", Namespaced: true}

// memoryCluster answers at once, on a virtual clock on which each write takes 20 ms. It ignores selectors, and its
// discovery lists no built-in kind.
type memoryCluster struct {
	cluster.Cluster
	objects map[kinds.Resource]map[object.Key]*object.Object
	streams map[cluster.ID]cluster.Scope
	queue   []cluster.Event
	writes  int
	// deniesShortcutOf is a kind that may not be listed across the cluster.
	deniesShortcutOf kinds.Resource
	// beforeList, if it is set, runs before a list is answered. Its round is 0 for a stream's first.
	beforeList func(scope cluster.Scope, round int)
	// holdsBack is a kind whose lists are kept in held until answer is called.
	holdsBack kinds.Resource
	held      []cluster.Event
	// refreshes counts the lists that were asked for again.
	refreshes int

	engine      *wait.Engine
	now, wakeAt time.Time
	result      *result.Result
}

func newMemoryCluster() *memoryCluster {
	return &memoryCluster{
		objects: map[kinds.Resource]map[object.Key]*object.Object{}, streams: map[cluster.ID]cluster.Scope{},
		now: time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC),
	}
}

func (c *memoryCluster) List(id cluster.ID, scope cluster.Scope) {
	if scope.IsShortcut() && scope.Kind == c.deniesShortcutOf {
		c.queue = append(c.queue, cluster.Denied{ID: id})
		return
	}
	c.streams[id] = scope
	c.Refresh(id, 0)
}

func covers(scope cluster.Scope, o *object.Object) bool {
	return cmp.Or(scope.Namespace, o.Namespace) == o.Namespace && cmp.Or(scope.Name, o.Name) == o.Name
}

func (c *memoryCluster) Refresh(id cluster.ID, round int) {
	c.refreshes += min(round, 1)
	if scope, open := c.streams[id]; open {
		if c.beforeList != nil {
			c.beforeList(scope, round)
		}
		objects := slices.DeleteFunc(slices.Collect(maps.Values(c.objects[scope.Kind])), func(o *object.Object) bool { return !covers(scope, o) })
		queue := &c.queue
		if scope.Kind == c.holdsBack {
			queue = &c.held
		}
		*queue = append(*queue, cluster.Listed{ID: id, List: cluster.List{Objects: objects, Round: round}})
	}
}

func (c *memoryCluster) answer() {
	c.queue, c.held, c.holdsBack = append(c.queue, c.held...), nil, kinds.Resource{}
	c.step()
}

func (c *memoryCluster) Discover() {
	c.queue = append(c.queue, cluster.Discovered{Catalog: &kinds.Catalog{Entries: []kinds.Entry{
		{Resource: widgetKind}, {Resource: kustomizationKind}, {Resource: applicationKind}, {Resource: setKind},
	}}})
}

func (c *memoryCluster) Watch(cluster.ID)            {}
func (c *memoryCluster) Annotate(cluster.Annotation) {}
func (c *memoryCluster) Tail(cluster.Container)      {}
func (c *memoryCluster) Stop(id cluster.ID)          { delete(c.streams, id) }
func (c *memoryCluster) Note(result.Note)            {}
func (c *memoryCluster) Progress(result.Progress)    {}

// readyWait is a wait for ready, in the namespace shop, that follows and fails fast.
func readyWait(rules check.Rules, targets ...wait.Target) wait.Wait {
	rules.For, rules.Follow, rules.FailFast, rules.ErrorGrace = conditions("ready"), true, true, time.Minute
	return wait.Wait{Rules: rules, Targets: targets, Namespace: "shop", Selector: labels.Everything(), MinCount: 1, Timeout: time.Hour}
}

func (c *memoryCluster) start(rules check.Rules, targets ...wait.Target) {
	c.startAll(readyWait(rules, targets...))
}

func (c *memoryCluster) startAll(waits ...wait.Wait) {
	c.engine = wait.New(wait.Plan{Kinds: table, ConnectTimeout: time.Hour, Waits: waits}, only(c), c.now)
	c.step()
}

func (c *memoryCluster) step() {
	for more := c.engine != nil && c.result == nil; more; {
		c.result, c.wakeAt = c.engine.Step(c.now)
		c.wakeAt = c.engine.Report(c, c.wakeAt)
		if more = c.result == nil && len(c.queue) > 0; more {
			c.engine.Apply(c.queue[0], c.now)
			c.queue = c.queue[1:]
		}
	}
}

func (c *memoryCluster) pass(d time.Duration) {
	until := c.now.Add(d)
	for c.engine != nil && c.result == nil && !c.wakeAt.After(until) {
		c.now = c.wakeAt
		c.step()
	}
	c.now = until
}

// tell sends an event to each stream for which there is one.
func (c *memoryCluster) tell(event func(cluster.ID, cluster.Scope) cluster.Event) {
	for _, id := range slices.Sorted(maps.Keys(c.streams)) {
		if ev := event(id, c.streams[id]); ev != nil {
			c.queue = append(c.queue, ev)
		}
	}
	c.step()
}

func (c *memoryCluster) changed(kind kinds.Resource, o *object.Object, gone bool) {
	c.tell(func(id cluster.ID, scope cluster.Scope) cluster.Event {
		if scope.Kind != kind || !covers(scope, o) {
			return nil
		}
		return cluster.Changed{ID: id, Object: o, Gone: gone}
	})
}

func keyOf(name string) object.Key {
	if namespace, name, ok := strings.Cut(name, "/"); ok {
		return object.Key{Namespace: namespace, Name: name}
	}
	return object.Key{Namespace: "shop", Name: name}
}

// write stores an object whose UID is its name, which may start with "NAMESPACE/". Its owner is given as "Kind/name",
// and its other fields as JSON.
func (c *memoryCluster) write(kind kinds.Resource, name, owner, fields string) {
	c.pass(20 * time.Millisecond)
	c.writes++
	if ownerKind, ownerName, ok := strings.Cut(owner, "/"); ok {
		version := map[string]string{
			"Widget": widgetKind.APIVersion(), "ApplicationSet": setKind.APIVersion(), "Kustomization": kustomizationKind.APIVersion(),
			"CronJob": "batch/v1", "ScheduledBackup": "postgresql.cnpg.io/v1", "ClusterIssuer": "cert-manager.io/v1",
		}[ownerKind]
		owner = fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"name":%q,"uid":%[3]q,"controller":true}`, cmp.Or(version, "apps/v1"), ownerKind, ownerName)
	}
	key := keyOf(name)
	o := (&change{kind: kind, json: fmt.Sprintf(`{"metadata":{"name":%q,"namespace":%q,"uid":%q,"generation":1,"resourceVersion":"%d",
		"ownerReferences":[%s]},%s}`, key.Name, key.Namespace, name, c.writes, owner, fields)}).object()
	if c.objects[kind] == nil {
		c.objects[kind] = map[object.Key]*object.Object{}
	}
	if o.Created = object.Timestamp(c.now.Format(time.RFC3339)); c.objects[kind][key] != nil {
		o.Created = c.objects[kind][key].Created
	}
	c.objects[kind][key] = o
	c.changed(kind, o, false)
}

func (c *memoryCluster) remove(kind kinds.Resource, name string) {
	o := c.objects[kind][keyOf(name)]
	delete(c.objects[kind], o.Key())
	c.changed(kind, o, true)
}

func (c *memoryCluster) outlasts(t *testing.T, d time.Duration) {
	t.Helper()
	if c.pass(d); c.result != nil {
		t.Fatalf("the wait has ended: %s", c.result.Message)
	}
}

// requires checks how the wait has ended by now.
func (c *memoryCluster) requires(t *testing.T, outcome result.Outcome, reason string) {
	t.Helper()
	if res := c.engine.Cancel(c.now); res.Outcome != outcome || res.Reason.String() != reason {
		t.Fatalf("got %s (%s), with %q on the first object", res.Outcome, res.Reason, res.Objects[0].Message)
	}
}
