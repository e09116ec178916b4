package cache

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

const (
	// maxMerged is how many label sets are merged into one selector. Past that the stream is left unfiltered.
	maxMerged = 8
	// maxNamedSecrets is how many Secrets of a namespace are each read by name. Past that, one metadata-only list
	// serves them all.
	maxNamedSecrets = 32
	// manyNamespaces is how many namespaces must need a kind at once for one list across the cluster to be tried.
	manyNamespaces = 10
)

// Need is a request for some objects of one kind. The caller filters by namespace, name and labels again, so any wider
// stream can serve the need.
type Need struct {
	cluster.Scope
	// Labels is the selector as key-value pairs, if the selector has only equality terms.
	Labels map[string]string
	// Or is an alternative value for one of the Labels. The selector matches either value.
	Or lookup.Label
	// Alone asks for a stream of just this name, which is stopped as soon as it has no subscriber.
	Alone bool
	// Next, if it is set, is the unfiltered scope that these objects will need next, as Deployments need their pods. If
	// many objects are needed, Next is listed at the same time, which saves a round trip.
	Next cluster.Scope
}

// ServeLabelled is Serve for a need that has Labels in place of a selector.
func (c *Cache) ServeLabelled(n Need, subscriber Subscriber) *Stream {
	wide := unfiltered(n.Scope)
	switch s := c.served[wide]; {
	case s != nil && s.state == Live && c.narrowed[wide] == nil && !n.Alone:
		// One stream serves all the needs, as in a wait for many workloads, so the selector is not worth building.
	case n.Or.Key != "":
		n.Selector = merge([]Need{n})
	default:
		n.Selector = labels.Set(n.Labels).String()
	}
	return c.Serve(n, subscriber)
}

// planner decides which streams serve which needs.
type planner struct {
	served map[cluster.Scope]*Stream
	// narrowed has the filtered stream, if any, of each kind and namespace. The key is the unfiltered scope.
	narrowed map[cluster.Scope]*Stream
	// prefetched has the streams that were opened for a Need.Next. A stream stays here until a need in its scope claims
	// it or stops it.
	prefetched map[cluster.Scope]*Stream
	// abandoned has the shortcuts that were listed and have failed since the last Maintain, by cluster-wide scope.
	// Their objects fill the replacement streams until those streams are listed, so that subscribers do not see the
	// objects disappear.
	abandoned map[cluster.Scope]*Stream
	requests  []request
}

type request struct {
	Need
	subscriber Subscriber
}

// unfiltered is the scope without its name and its label selector.
func unfiltered(s cluster.Scope) cluster.Scope {
	s.Name, s.Selector = "", ""
	return s
}

func clusterWide(s cluster.Scope) cluster.Scope {
	s.Namespace, s.Limit = "", 0
	return unfiltered(s)
}

// Serve returns the stream that covers a need. If no stream does, Serve queues the need, so that all the needs of one
// step can share streams, and Grant later tells the subscriber to ask again. Meanwhile Serve returns nil, or a
// just-abandoned shortcut that covered the need.
func (c *Cache) Serve(n Need, subscriber Subscriber) *Stream {
	s := c.serving(n)
	if ahead := c.prefetched[unfiltered(n.Scope)]; s == nil && ahead != nil && ahead.state == Live && !n.Alone {
		s = c.claimOrOpen(ahead.Scope) // it has arrived, so no narrower stream could be quicker
		c.alias(s.Scope, s)
	}
	if s == nil {
		c.requests, s = append(c.requests, request{n, subscriber}), c.abandoned[clusterWide(n.Scope)]
	}
	return s
}

// serving returns the existing stream that covers a need, or nil. It skips a denied stream if a narrower stream may be
// allowed, since RBAC can grant a single namespace or a single name.
func (c *Cache) serving(n Need) *Stream {
	scopes := []cluster.Scope{n.Scope, unfiltered(n.Scope), clusterWide(n.Scope)}
	if c.StreamPerName && n.Name != "" {
		scopes = scopes[:1]
	}
	for _, scope := range scopes {
		s := c.served[scope]
		if s != nil && s.state != Abandoned && (s.state != Denied || s.Scope.Namespace == n.Namespace && s.Scope.Name == n.Name) {
			return s
		}
	}
	return nil
}

// Grant opens the streams that the queued needs lack, and reports whether any need was queued.
func (c *Cache) Grant() bool {
	requests := c.requests
	c.requests = nil
	for _, needs := range c.lacking(requests, clusterWide) {
		c.openAcrossNamespaces(needs)
	}
	for _, needs := range c.lacking(requests, unfiltered) {
		c.openInNamespace(needs)
	}
	for _, r := range requests {
		r.subscriber.StreamChanged()
	}
	return len(requests) > 0
}

// lacking groups the distinct needs that no stream serves.
func (c *Cache) lacking(requests []request, groupOf func(cluster.Scope) cluster.Scope) (groups [][]Need) {
	position, distinct := map[cluster.Scope]int{}, map[cluster.Scope]bool{}
	for _, r := range requests {
		if distinct[r.Scope] || c.serving(r.Need) != nil {
			continue
		}
		distinct[r.Scope] = true
		i, ok := position[groupOf(r.Scope)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			position[groupOf(r.Scope)] = i
		}
		groups[i] = append(groups[i], r.Need)
	}
	return groups
}

// openAcrossNamespaces tries a shortcut: one cluster-wide list for a kind that many namespaces need. If the list or its
// watch fails, or the cluster has far more objects than are needed, the shortcut is abandoned and each namespace is
// read by itself from then on.
func (c *Cache) openAcrossNamespaces(needs []Need) {
	namespaces := map[string]bool{}
	for _, n := range needs {
		if !n.Alone {
			namespaces[n.Namespace] = true
		}
	}
	key := clusterWide(needs[0].Scope)
	if len(namespaces) >= manyNamespaces && !c.StreamPerName && !namespaces[""] && !key.Kind.Is(kinds.Secret) && c.served[key] == nil {
		scope := key
		scope.Limit = 500 + 10*len(needs)
		c.alias(key, c.open(scope))
	}
}

// openInNamespace gives a kind in a namespace one filtered stream if its first needs allow that, and one unfiltered
// stream for all the needs that come later.
func (c *Cache) openInNamespace(needs []Need) {
	wide := unfiltered(needs[0].Scope)
	// Secrets are read by name or by label, so that other applications' Secrets are never sent to kubewait.
	separately := wide.Kind.Is(kinds.Secret) && (wide.Whole || len(needs) <= maxNamedSecrets)
	if s := c.served[wide]; s != nil && s.state == Denied {
		separately = true
	}
	var shared []Need
	for _, n := range needs {
		if n.Alone || separately || c.StreamPerName && n.Name != "" {
			s := c.open(n.Scope)
			s.transient = n.Alone
			c.alias(n.Scope, s)
		} else {
			shared = append(shared, n)
		}
	}
	scope := wide
	switch {
	case len(shared) == 0:
		return
	case c.narrowed[wide] != nil:
	case len(shared) == 1:
		scope = shared[0].Scope
	case len(shared) <= maxMerged:
		scope.Selector = merge(shared)
	}
	s := c.claimOrOpen(scope)
	c.alias(scope, s)
	if scope != wide {
		c.narrowed[wide] = s
		for _, n := range shared {
			c.alias(n.Scope, s)
			if n.Or.Key != "" { // it also covers a later need for the labels alone
				n.Selector = labels.Set(n.Labels).String()
				c.alias(n.Scope, s)
			}
		}
	}
	if len(shared) > maxMerged || shared[0].Scope == wide {
		c.prefetch(shared[0].Next)
	}
}

func (c *Cache) prefetch(scope cluster.Scope) {
	if scope != (cluster.Scope{}) && c.prefetched[scope] == nil && c.serving(Need{Scope: scope}) == nil {
		c.prefetched[scope] = c.open(scope)
	}
}

// claimOrOpen returns the stream that was prefetched for the scope, or else a new stream. If the scope is narrower than
// the prefetch, the prefetched stream is stopped, so that the needs never wait for objects that they do not read.
func (c *Cache) claimOrOpen(scope cluster.Scope) *Stream {
	if s := c.prefetched[unfiltered(scope)]; s != nil {
		if delete(c.prefetched, s.Scope); s.Scope == scope && c.abandoned[clusterWide(scope)] == nil {
			return s
		}
		c.stop(s)
	}
	return c.open(scope)
}

// merge returns one selector that matches the objects of all the needs. It uses only the label keys that the needs
// share.
func merge(needs []Need) string {
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(needs[0].Labels)) {
		var values, others []string
		for _, n := range needs {
			if value := n.Labels[key]; value != "" {
				values = append(values, value)
			}
			if n.Or.Key == key {
				others = append(others, n.Or.Value)
			}
		}
		if len(values) == len(needs) {
			values = append(values, others...)
			slices.Sort(values)
			terms = append(terms, key+" in ("+strings.Join(slices.Compact(values), ",")+")")
		}
	}
	return strings.Join(terms, ",")
}

func (c *Cache) open(scope cluster.Scope) *Stream {
	s := c.newStream()
	s.Scope = scope
	if old := c.abandoned[clusterWide(scope)]; old != nil {
		s.replace(slices.DeleteFunc(old.Find(All()), func(o *object.Object) bool { return scope.Namespace != "" && o.Namespace != scope.Namespace }))
	}
	c.source.List(s.ID, scope)
	return s
}

func (p *planner) alias(scope cluster.Scope, s *Stream) {
	p.served[scope], s.serves = s, append(s.serves, scope)
}

func (p *planner) forget(s *Stream) {
	for _, scope := range s.serves {
		if p.served[scope] == s {
			delete(p.served, scope)
		}
	}
	if p.prefetched[s.Scope] == s {
		delete(p.prefetched, s.Scope)
	}
	if wide := unfiltered(s.Scope); p.narrowed[wide] == s {
		delete(p.narrowed, wide)
	}
}
