package wait

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// reading is what a member's last verdict looked at, beyond its own object.
type reading struct {
	interests []interest
	logs      []*logStream
	// loading says that something which a pass would rest on has not been read.
	loading bool
	// opening says that a first answer is still to come, even one that would only explain.
	opening bool
}

type interest struct {
	stream   *stream
	key      indexKey
	advisory bool
}

func (m *member) watch(s *stream, key indexKey, advisory bool) {
	if s.watchers[key] == nil {
		s.watchers[key] = map[*member]struct{}{}
	}
	s.watchers[key][m] = struct{}{}
	m.interests = append(m.interests, interest{s, key, advisory})
}

// forget drops the member's interests, ahead of a verdict that states them anew.
func (m *member) forget() {
	for _, in := range m.interests {
		if delete(in.stream.watchers[in.key], m); len(in.stream.watchers[in.key]) == 0 {
			delete(in.stream.watchers, in.key)
		}
	}
	for _, log := range m.logs {
		m.run.engine.logs.release(log, m)
	}
	m.reading = reading{interests: m.interests[:0]}
}

// Find implements check.Related.
func (m *member) Find(q check.Query) ([]*object.Object, check.Access) {
	e := m.run.engine
	if m.run.Local {
		if q.Input != "" {
			e.abort(result.Invalid, verdict.InputError, fmt.Sprintf("%s needs to read %s, and local has no cluster to read them from", q.Input, q.Kind))
		}
		return nil, check.Denied
	}
	n := need{group: group{q.Kind, q.Namespace}, name: q.Name, selector: labels.Set(q.Labels).String(), labels: q.Labels}
	s := e.serving(n)
	if s == nil {
		e.request(n, func(*stream) { e.mark(m) })
		m.loading, m.opening = m.loading || !q.Advisory, true
		return nil, check.Loading
	}
	if s.state == denied {
		e.lacks(s.permission(), q.Input)
		return nil, check.Denied
	}
	key := keyOf(q)
	m.watch(s, key, q.Advisory)
	if !s.loaded() {
		m.loading, m.opening = m.loading || !q.Advisory, m.opening || s.state == opening
		return nil, check.Loading
	}
	var found []*object.Object
	for _, o := range s.lookUp(key) {
		if (q.Namespace == "" || o.Namespace == q.Namespace) && (q.Owner != "" || hasLabels(o, q.Labels)) {
			found = append(found, o)
		}
	}
	return found, check.Known
}

func keyOf(q check.Query) indexKey {
	switch {
	case q.Name != "":
		return indexKey{"name", q.Name}
	case q.Owner != "" || len(q.Labels) == 0:
		return indexKey{"owner", q.Owner}
	}
	label := slices.Max(slices.Collect(maps.Keys(q.Labels)))
	return indexKey{"label:" + label, q.Labels[label]}
}

func hasLabels(o *object.Object, wanted map[string]string) bool {
	for key, value := range wanted {
		if got, ok := o.Labels[key]; !ok || got != value {
			return false
		}
	}
	return true
}

// lacks goes on without a permission, unless an input cannot.
func (e *Engine) lacks(permission, input string) {
	if input != "" {
		e.abort(result.Error, "Forbidden", fmt.Sprintf("%s, which %s needs", permission, input))
		return
	}
	e.note(result.Warning, "%s; the checks that need it are skipped", permission)
}
