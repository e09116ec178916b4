package wait

import (
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/object"
)

type streamState int

const (
	opening streamState = iota
	live
	lost
	denied
	// unserved is a 404, which a proxy or a starting server can give too. It becomes absent when discovery agrees.
	unserved
	absent
)

// link is the state of one thing that is being read: a watch, a log, or discovery.
type link struct {
	id    ID
	state streamState
	// err is why it is lost or denied, and verb what was denied.
	err    error
	verb   string
	lostAt time.Time
	// heardAt is the last time that the server showed what is there now.
	heardAt time.Time
}

// stream is the cache of one watch, and who depends on which of its objects.
type stream struct {
	link
	scope   Scope
	objects map[object.Key]*object.Object // nil until the first list

	listedAt, gapAt time.Time
	// asked and round are the last refresh requested, and the last one answered.
	asked, round int
	// eventStep is the engine's step of the last news that a member depends on, and changedStep that of the last change.
	eventStep, changedStep int
	// replaying is set once a watch has resumed: its events may be history rather than news.
	replaying bool

	named      map[object.Key][]*member
	selections []*selection
	// behind are named members that wait for a refresh before they believe this stream.
	behind []*member
	// indexes are made on first use, for each way that related objects are looked up.
	indexes  map[string]map[string]map[object.Key]*object.Object
	watchers map[indexKey]map[*member]struct{}
}

// indexKey is a value of "name", "owner" or "label:KEY".
type indexKey struct{ field, value string }

func indexValues(o *object.Object, field string) []string {
	switch label, isLabel := strings.CutPrefix(field, "label:"); {
	case isLabel:
		if value, ok := o.Labels[label]; ok {
			return []string{value}
		}
		return nil
	case field == "owner":
		return check.OwnerKeys(o)
	}
	return []string{o.Name}
}

func (s *stream) loaded() bool { return s.objects != nil }

func (s *stream) lookUp(key indexKey) map[object.Key]*object.Object {
	if s.indexes[key.field] == nil {
		s.indexes[key.field] = map[string]map[object.Key]*object.Object{}
		for _, o := range s.objects {
			s.index(key.field, o)
		}
	}
	return s.indexes[key.field][key.value]
}

func (s *stream) index(field string, o *object.Object) {
	for _, value := range indexValues(o, field) {
		if s.indexes[field][value] == nil {
			s.indexes[field][value] = map[object.Key]*object.Object{}
		}
		s.indexes[field][value][o.Key()] = o
	}
}

// put stores an object, or with gone removes it, and marks the members that depend on it. It reports whether any does.
func (e *Engine) put(s *stream, o *object.Object, gone bool) (matters bool) {
	key := o.Key()
	o.Seen = e.now.Add(e.skew)
	for field, index := range s.indexes {
		if old := s.objects[key]; old != nil {
			for _, value := range indexValues(old, field) {
				if delete(index[value], key); len(index[value]) == 0 {
					delete(index, value)
				}
				matters = e.markAll(s.watchers[indexKey{field, value}]) || matters
			}
		}
		if !gone {
			s.index(field, o)
			for _, value := range indexValues(o, field) {
				matters = e.markAll(s.watchers[indexKey{field, value}]) || matters
			}
		}
	}
	if s.objects[key] = o; gone {
		delete(s.objects, key)
	}
	for _, m := range s.named[key] {
		m.saw(o, gone)
		matters = true
	}
	for _, sel := range s.selections {
		matters = sel.saw(o, gone) || matters
	}
	return matters
}

// replace makes the cache equal to a list, and reports whether a member's objects changed.
func (e *Engine) replace(s *stream, objects []*object.Object) (changed bool) {
	first := !s.loaded()
	if first {
		s.objects = make(map[object.Key]*object.Object, len(objects))
	}
	listed := map[object.Key]bool{}
	for _, o := range objects {
		old := s.objects[o.Key()]
		if !first {
			listed[o.Key()] = true
		}
		if old != nil && old.UID != o.UID {
			e.put(s, old, true)
		}
		if old == nil || old.UID != o.UID || old.ResourceVersion != o.ResourceVersion {
			changed = e.put(s, o, false) || changed
		}
	}
	if first {
		e.markUsers(s)
		for _, sel := range s.selections {
			sel.looked = true
		}
		return false
	}
	for key, o := range s.objects {
		if !listed[key] {
			changed = e.put(s, o, true) || changed
		}
	}
	return changed
}

func (e *Engine) markUsers(s *stream) {
	for _, members := range s.watchers {
		e.markAll(members)
	}
	for _, members := range s.named {
		for _, m := range members {
			e.mark(m)
		}
	}
}
