package argoapi

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// node is an object in an Application's resource tree. One that has yet to be made has no UID.
type node struct {
	Group           string   `json:"group"`
	Version         string   `json:"version"`
	Kind            string   `json:"kind"`
	Namespace       string   `json:"namespace"`
	Name            string   `json:"name"`
	UID             string   `json:"uid"`
	ResourceVersion string   `json:"resourceVersion"`
	Parents         []parent `json:"parentRefs"`
	// Networking has labels only for a pod.
	Networking struct {
		Labels map[string]string `json:"labels"`
	} `json:"networkingInfo"`
}

type parent struct {
	UID string `json:"uid"`
}

type treeAnswer struct {
	Nodes []node `json:"nodes"`
}

// snapshot is one version of a tree. It is not changed once it has been made.
type snapshot struct {
	byKind  map[schema.GroupKind]map[object.Key]*node
	byUID   map[string]*node
	catalog *kinds.Catalog
	// replaced is closed when there is a later snapshot.
	replaced chan struct{}
}

func newSnapshot(nodes []node) *snapshot {
	s := &snapshot{
		byKind: map[schema.GroupKind]map[object.Key]*node{}, byUID: make(map[string]*node, len(nodes)),
		catalog: &kinds.Catalog{}, replaced: make(chan struct{}),
	}
	for i := range nodes {
		n := &nodes[i]
		kind := schema.GroupKind{Group: n.Group, Kind: n.Kind}
		if s.byKind[kind] == nil {
			s.byKind[kind] = map[object.Key]*node{}
			plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(n.Version)) // it serves only for messages and for exclude
			s.catalog.Entries = append(s.catalog.Entries, kinds.Entry{Resource: kinds.Resource{
				Group: n.Group, Version: n.Version, Kind: n.Kind, Plural: plural.Resource, Namespaced: n.Namespace != "",
			}})
		}
		if n.UID != "" {
			s.byKind[kind][object.Key{Namespace: n.Namespace, Name: n.Name}], s.byUID[n.UID] = n, n
		}
	}
	return s
}

func (s *snapshot) ofKind(kind kinds.Resource) map[object.Key]*node {
	return s.byKind[schema.GroupKind{Group: kind.Group, Kind: kind.Kind}]
}

// index has the nodes that may be in a follower's scope.
func (s *snapshot) index(f *follower) index {
	listed, nodes := index{}, s.ofKind(f.scope.Kind)
	if f.scope.Name != "" {
		if n := nodes[f.key()]; n != nil {
			listed[f.key()] = n.ResourceVersion
		}
		return listed
	}
	for key, n := range nodes {
		hasOtherLabels := n.Networking.Labels != nil && !f.selector.Matches(labels.Set(n.Networking.Labels))
		hasOtherOwner := f.scope.Owner != "" && !slices.Contains(n.Parents, parent{f.scope.Owner})
		if (f.scope.Namespace == "" || f.scope.Namespace == key.Namespace) && !hasOtherLabels && !hasOtherOwner {
			listed[key] = n.ResourceVersion
		}
	}
	return listed
}

// tree is an Application's resource tree, which all of its followers share.
type tree struct {
	resources *Resources
	// reading lets one request for the tree go at a time. readAt is when the last one that has succeeded was sent.
	reading chan struct{}
	readAt  time.Time

	mu     sync.Mutex
	latest *snapshot
	// watchers counts the followers that watch, and isStreaming is set while a goroutine serves them.
	watchers    int
	isStreaming bool
}

// current returns the latest snapshot, which is nil until the tree has been read.
func (t *tree) current() *snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// read returns a snapshot that was asked for no sooner than this call. Calls at the same time share one request.
func (t *tree) read(ctx context.Context) (*snapshot, error) {
	askedAt := time.Now()
	select {
	case t.reading <- struct{}{}:
		defer func() { <-t.reading }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if t.readAt.After(askedAt) {
		return t.current(), nil
	}
	sentAt := time.Now()
	answer, err := get[treeAnswer](ctx, t.resources.Server, t.resources.request("", "/resource-tree", nil))
	if err = t.resources.unlessDeleted(ctx, err); err != nil && !isNotShown(err) {
		return nil, err
	}
	t.readAt = sentAt
	return t.publish(answer.Nodes), nil
}

func (t *tree) publish(nodes []node) *snapshot {
	next := newSnapshot(nodes)
	t.mu.Lock()
	last := t.latest
	t.latest = next
	t.mu.Unlock()
	if last != nil {
		close(last.replaced)
		t.resources.tellOfNewKinds(last, next)
	}
	return next
}

// join keeps the tree current until leave is called.
func (t *tree) join() (leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers++
	if !t.isStreaming {
		t.isStreaming = true
		go t.watch(t.resources.gateway.ctx)
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.watchers--
	}
}

// watch reports no failure. The Application's own stream shows an outage, and each follower's next list any other fault.
func (t *tree) watch(ctx context.Context) {
	s := subscription[treeAnswer]{
		request: t.resources.request("/stream", "/resource-tree", nil),
		take: func(_ context.Context, answer *treeAnswer) error {
			t.publish(answer.Nodes)
			return nil
		},
		poll: func(ctx context.Context) error {
			_, err := t.read(ctx)
			return err
		},
	}
	for ctx.Err() == nil && t.isWatched() {
		if s.run(ctx, t.resources.gateway) != nil {
			transport.Sleep(ctx, pollInterval)
		}
	}
}

// isWatched reports whether any follower watches. If none does, the next one has to start a new stream.
func (t *tree) isWatched() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isStreaming = t.watchers > 0
	return t.isStreaming
}
