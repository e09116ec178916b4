package wait

import "time"

// timer has a member judged again when its verdict may have changed with no event.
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
