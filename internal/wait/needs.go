package wait

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// mostMerged is how many owners' selectors are merged into one. Past that the watch is left unfiltered, which also
// serves the owners that come later.
const mostMerged = 8

// group is a kind in a namespace, which one watch should serve.
type group struct {
	kind      kinds.Resource
	namespace string
}

// need is some objects of a group. Whoever has it filters by name and label again, so any wider watch serves it.
type need struct {
	group
	name, selector, fields string
	// labels is the selector as pairs, where it is nothing more.
	labels map[string]string
}

type needKey struct {
	group
	name, selector, fields string
}

func (n need) key() needKey { return needKey{n.group, n.name, n.selector, n.fields} }

type request struct {
	need
	granted func(*stream)
}

// request queues a need until the end of the step, so that all the needs of a step can share watches.
func (e *Engine) request(n need, granted func(*stream)) {
	e.requests = append(e.requests, request{n, granted})
}

// serving returns a watch that already covers the need.
func (e *Engine) serving(n need) *stream {
	if s := e.served[n.key()]; s != nil && (s.state != denied || n.name == "" || s.scope.Name != "") {
		return s
	}
	for _, g := range []group{n.group, {kind: n.kind}} {
		if s := e.served[needKey{group: g, fields: n.fields}]; s != nil && (s.state != denied || n.name == "" && g == n.group) {
			return s
		}
	}
	return nil
}

// grant opens the watches that the queued needs lack. A group gets a narrowed watch if its first needs allow one,
// and an unfiltered one for all that come after.
func (e *Engine) grant() {
	requests := e.requests
	e.requests = nil
	var order []needKey
	lacking := map[needKey][]need{}
	distinct := map[needKey]bool{}
	for _, r := range requests {
		wide := needKey{group: r.group, fields: r.fields}
		if e.serving(r.need) != nil || distinct[r.key()] {
			continue
		}
		if distinct[r.key()] = true; lacking[wide] == nil {
			order = append(order, wide)
		}
		lacking[wide] = append(lacking[wide], r.need)
	}
	for _, wide := range order {
		e.openFor(wide, lacking[wide])
	}
	for _, r := range requests {
		r.granted(e.serving(r.need))
	}
}

func (e *Engine) openFor(wide needKey, needs []need) {
	if s := e.served[wide]; s != nil && s.state == denied { // only names are left to try
		for _, n := range needs {
			e.served[n.key()] = e.open(n.key())
		}
		return
	}
	scope := wide
	switch {
	case e.narrowed[wide]:
	case len(needs) == 1:
		scope = needs[0].key()
	case len(needs) <= mostMerged:
		scope.selector = merge(needs)
	}
	s := e.open(scope)
	e.served[scope], e.narrowed[wide] = s, true
	if scope != wide {
		for _, n := range needs {
			e.served[n.key()] = s
		}
	}
}

// merge returns a selector that matches what each need does, by the label keys that they all have.
func merge(needs []need) string {
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(needs[0].labels)) {
		var values []string
		for _, n := range needs {
			if value := n.labels[key]; value != "" {
				values = append(values, value)
			}
		}
		if len(values) == len(needs) {
			slices.Sort(values)
			terms = append(terms, key+" in ("+strings.Join(slices.Compact(values), ",")+")")
		}
	}
	return strings.Join(terms, ",")
}

func (e *Engine) open(k needKey) *stream {
	e.lastID++
	s := &stream{
		link:     link{id: e.lastID},
		scope:    Scope{Kind: k.kind, Namespace: k.namespace, Name: k.name, Selector: k.selector, Fields: k.fields, Whole: e.whole},
		named:    map[object.Key][]*member{},
		indexes:  map[string]map[string]map[object.Key]*object.Object{},
		watchers: map[indexKey]map[*member]struct{}{},
	}
	e.streams[s.id] = s
	e.cluster.Watch(s.id, s.scope)
	return s
}

// refresh has the stream read again, unless that was asked in this round or a later one.
func (e *Engine) refresh(s *stream, round int) {
	if s.asked < round {
		s.asked = round
		e.cluster.Refresh(s.id, round)
	}
}

func (e *Engine) newRound() int {
	e.rounds++
	return e.rounds
}
