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

// node is an object in an Application's resource tree. An object that has not been created yet has no UID.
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

// snapshot is one immutable version of a tree.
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
			plural, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(n.Version)) // used only in messages and by exclude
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

// index returns the nodes that may be in a follower's scope.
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

// tree is an Application's resource tree, which all of its followers share. The tree lacks objects that Argo CD does
// not track, such as what a Flux Kustomization in the Application applies. It also lacks pods if the project's
// namespaceResourceWhitelist leaves out Pod or ReplicaSet.
type tree struct {
	resources *Resources
	// reading allows one request for the tree at a time. readAt is when the last successful request was sent.
	reading chan struct{}
	readAt  time.Time

	mu     sync.Mutex
	latest *snapshot
	// watchers counts the followers that are watching. isStreaming is true while the watch goroutine runs.
	watchers    int
	isStreaming bool
}

// current returns the latest snapshot, which is nil until the tree has been read.
func (t *tree) current() *snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// read returns a snapshot from a request that was sent after read was called. Concurrent calls share a request.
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
	if err = t.resources.ignoreIfAppDeleted(ctx, err); err != nil && !isAbsent(err) {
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
		t.resources.announceNewKinds(last, next)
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

// watch keeps the tree up to date while any follower is watching. It does not report failures: the Application's own
// stream shows an outage, and each follower's next list shows any other error.
func (t *tree) watch(ctx context.Context) {
	s := subscription[treeAnswer]{
		request: t.resources.request("/stream", "/resource-tree", nil),
		handle: func(_ context.Context, answer *treeAnswer) error {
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

// isWatched reports whether any follower is watching. If not, it clears isStreaming, so that the next call of join
// starts a new goroutine.
func (t *tree) isWatched() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isStreaming = t.watchers > 0
	return t.isStreaming
}
