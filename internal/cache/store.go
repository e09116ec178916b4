package cache

import (
	"maps"
	"slices"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Key picks some of a stream's objects, to look them up or to subscribe to them.
type Key struct {
	index index
	// namespace is empty for objects of any namespace.
	namespace, value string
	// membership is set by Membership.
	membership bool
}

// Membership narrows a key from OwnedBy, for a subscriber that depends only on which objects exist. The subscriber is
// notified when an object is created or deleted, changes owners, gets a deletionTimestamp, or is a pod that finishes.
func (k Key) Membership() Key {
	k.membership = true
	return k
}

func changesMembership(old, o *object.Object) bool {
	return old == nil || old.UID != o.UID || old.Deleted != o.Deleted || !slices.Equal(old.Owners, o.Owners) ||
		old.Pod != nil && o.Pod != nil && old.Pod.Finished() != o.Pod.Finished()
}

// index is a way to look objects up.
type index struct {
	by    attribute
	label string
	// anyNamespace leaves the namespace out of the keys.
	anyNamespace bool
}

type attribute int

const (
	byNothing attribute = iota
	byName
	byOwner
	byLabel
	bySubject
	// noObjects is for subscribers that want to hear only of the stream itself.
	noObjects
	everyList
)

// All picks every object.
func All() Key { return Key{} }

// None picks no object. Its subscribers are notified only of the stream's state, and of new kinds in OwnerKinds.
func None() Key { return Key{index: index{by: noObjects}} }

// Refreshes picks no object. Its subscribers are notified of every list.
func Refreshes() Key { return Key{index: index{by: everyList}} }

// Named picks one object.
func Named(key object.Key) Key {
	return Key{index: index{by: byName}, namespace: key.Namespace, value: key.Name}
}

// OwnedBy picks the objects that have this among their object.Meta.OwnerKeys.
func OwnedBy(namespace, owner string) Key {
	return Key{index: index{by: byOwner, anyNamespace: namespace == ""}, namespace: namespace, value: owner}
}

// Labelled picks the objects that have one label.
func Labelled(namespace, label, value string) Key {
	return Key{index: index{by: byLabel, label: label, anyNamespace: namespace == ""}, namespace: namespace, value: value}
}

// About picks the events of the object with this UID.
func About(uid string) Key { return Key{index: index{by: bySubject, anyNamespace: true}, value: uid} }

func (i index) keysOf(o *object.Object) []Key {
	var values []string
	switch i.by {
	case byOwner:
		values = o.OwnerKeys()
	case byLabel:
		if value, ok := o.Labels[i.label]; ok {
			values = []string{value}
		}
	case bySubject:
		values = []string{o.Event().Subject.UID}
	default:
	}
	keys := make([]Key, len(values))
	for n, value := range values {
		keys[n] = Key{index: i, namespace: o.Namespace, value: value}
		if i.anyNamespace {
			keys[n].namespace = ""
		}
	}
	return keys
}

// store is a stream's objects. Each index is made on first use, and kept current from then on.
type store struct {
	objects    map[object.Key]*object.Object // nil until the stream is Loaded
	indexes    []index
	entries    map[Key]map[*object.Object]struct{}
	ownerKinds []kinds.Ref
}

// Loaded reports whether the stream has been listed, or holds an abandoned shortcut's objects. A stream that is not
// loaded looks as if all its objects were deleted.
func (s *Stream) Loaded() bool { return s.objects != nil }

// Get returns one object, or nil.
func (s *Stream) Get(key object.Key) *object.Object { return s.objects[key] }

// Find returns the objects that a key picks, in no order.
func (s *Stream) Find(key Key) []*object.Object {
	switch key.index.by {
	case byNothing:
		return slices.Collect(maps.Values(s.objects))
	case byName:
		if o := s.objects[object.Key{Namespace: key.namespace, Name: key.value}]; o != nil {
			return []*object.Object{o}
		}
		return nil
	default:
		s.ensureIndex(key.index)
		return slices.Collect(maps.Keys(s.entries[key]))
	}
}

// Count is how many objects a key from OwnedBy, Labelled or About picks.
func (s *Stream) Count(key Key) int {
	s.ensureIndex(key.index)
	return len(s.entries[key])
}

// OwnerKinds returns the kinds that have been seen to own the stream's objects.
func (s *Stream) OwnerKinds() []kinds.Ref { return s.ownerKinds }

func (s *Stream) ensureIndex(i index) {
	if i.by != byOwner && i.by != byLabel && i.by != bySubject || slices.Contains(s.indexes, i) {
		return
	}
	s.indexes = append(s.indexes, i)
	for _, o := range s.objects {
		for _, key := range i.keysOf(o) {
			s.addEntry(key, o)
		}
	}
}

func (s *Stream) addEntry(key Key, o *object.Object) {
	if s.entries == nil {
		s.entries = map[Key]map[*object.Object]struct{}{}
	}
	if s.entries[key] == nil {
		s.entries[key] = map[*object.Object]struct{}{}
	}
	s.entries[key][o] = struct{}{}
}

// put stores an object, or removes it if gone is set, and notifies its subscribers. It reports whether any subscriber
// depends on the object.
func (s *Stream) put(o *object.Object, gone bool) (matters bool) {
	name := o.Key()
	o.Arrive(s.cache.ServerTime(s.cache.clock.now), s.objects[name])
	keys := make([]Key, 0, 8)
	for _, i := range s.indexes {
		if old := s.objects[name]; old != nil {
			for _, key := range i.keysOf(old) {
				delete(s.entries[key], old)
				if len(s.entries[key]) == 0 {
					delete(s.entries, key)
				}
				keys = append(keys, key)
			}
		}
		if !gone {
			for _, key := range i.keysOf(o) {
				s.addEntry(key, o)
				keys = append(keys, key)
			}
		}
	}
	if gone || changesMembership(s.objects[name], o) {
		for _, key := range keys {
			keys = append(keys, key.Membership())
		}
	}
	if gone {
		delete(s.objects, name)
	} else {
		s.objects[name] = o
		s.noteOwnerKinds(o)
	}
	for _, key := range append(keys, Named(name), All()) {
		for subscriber := range s.subscribers[key] {
			matters = subscriber.ObjectChanged(o, gone) || matters
		}
	}
	return matters
}

func (s *Stream) noteOwnerKinds(o *object.Object) {
	const maxOwnerKinds = 100
	for _, owner := range o.Owners {
		if ref := (kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}); len(s.ownerKinds) < maxOwnerKinds && !slices.Contains(s.ownerKinds, ref) {
			s.ownerKinds = append(s.ownerKinds, ref)
			s.notify(None())
		}
	}
}

// replace makes the store equal to a list, and reports whether an object changed that matters to a subscriber.
func (s *Stream) replace(objects []*object.Object) (matters bool) {
	unlisted := maps.Clone(s.objects)
	if s.objects == nil {
		s.objects = make(map[object.Key]*object.Object, len(objects))
	}
	for _, o := range objects {
		old := s.objects[o.Key()]
		delete(unlisted, o.Key())
		if old != nil && old.UID != o.UID {
			s.put(old, true)
		}
		if old == nil || old.UID != o.UID || old.ResourceVersion != o.ResourceVersion {
			matters = s.put(o, false) || matters
		}
	}
	for _, o := range unlisted {
		matters = s.put(o, true) || matters
	}
	return matters
}
