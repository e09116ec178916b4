package cache

import "github.com/kubewait/kubewait/internal/object"

// Subscriber depends on some of a stream's objects.
type Subscriber interface {
	// ObjectChanged is called for each version of an object that the subscription picks. It reports whether the
	// subscriber depends on that object.
	ObjectChanged(o *object.Object, gone bool) (matters bool)
	// StreamChanged is called when the stream is granted, is first listed, or changes its state.
	StreamChanged()
}

// Subscription keeps a stream running. The zero value is a cancelled subscription.
type Subscription struct {
	Stream     *Stream
	key        Key
	subscriber Subscriber
}

// Subscribe notifies the subscriber of changes to the objects that a key picks.
func (s *Stream) Subscribe(key Key, subscriber Subscriber) Subscription {
	s.ensureIndex(key.index)
	if s.subscribers[key] == nil {
		s.subscribers[key] = map[Subscriber]struct{}{}
	}
	s.subscribers[key][subscriber] = struct{}{}
	return Subscription{s, key, subscriber}
}

// Cancel ends the subscription. A stream that has no subscriptions left is stopped by a later call of Maintain.
func (sub *Subscription) Cancel() {
	s := sub.Stream
	if s == nil {
		return
	}
	delete(s.subscribers[sub.key], sub.subscriber)
	if len(s.subscribers[sub.key]) == 0 {
		delete(s.subscribers, sub.key)
	}
	if len(s.subscribers) == 0 && s.state != Stopped {
		s.cache.idle[s] = s.cache.clock.now
	}
	*sub = Subscription{}
}

func (s *Stream) notify(key Key) {
	for subscriber := range s.subscribers[key] {
		subscriber.StreamChanged()
	}
}

func (s *Stream) notifyAll() {
	for key := range s.subscribers {
		s.notify(key)
	}
}
