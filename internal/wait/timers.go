package wait

import (
	"container/heap"
	"time"
)

// timer schedules a judgement for a time at which a member's verdict may change without any event.
type timer struct {
	at     time.Time
	member *member
}

// timers is a heap, earliest first.
type timers []timer

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].at.Before(t[j].at) }
func (t timers) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }
func (t *timers) Push(x any)        { *t = append(*t, x.(timer)) }

func (t *timers) Pop() any {
	last := len(*t) - 1
	top := (*t)[last]
	(*t)[last], *t = timer{}, (*t)[:last]
	return top
}

// setTimer schedules a judgement of the member after a delay, unless an earlier timer is set. A delay of 0 sets no
// timer.
func (e *Engine) setTimer(m *member, delay time.Duration) {
	if at := e.now.Add(delay); delay > 0 && (m.wakeAt.IsZero() || at.Before(m.wakeAt)) {
		m.wakeAt = at
		heap.Push(&e.timers, timer{at, m})
	}
}

func (e *Engine) fireTimers() {
	for len(e.timers) > 0 && !e.now.Before(e.timers[0].at) {
		t := heap.Pop(&e.timers).(timer)
		if t.at.Equal(t.member.wakeAt) { // otherwise an earlier timer has replaced this one
			t.member.wakeAt = time.Time{}
			e.mark(t.member)
		}
	}
}
