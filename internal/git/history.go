package git

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/kubewait/kubewait/internal/change"
)

const (
	// answerLimit is how long git may take over one question.
	answerLimit = 30 * time.Second
	// A question that fails is asked again after quickRetry. If it fails again that is the answer, until one of the
	// tries that follow every slowRetry succeeds.
	quickRetry, slowRetry = time.Second, 15 * time.Second
)

// History answers questions about a checkout's commits in the background. It implements wait.Git.
// It takes one question at a time, since a fetch locks the repository's list of shallow commits.
type History struct {
	stop    context.CancelFunc
	asks    chan []change.Question
	answers chan change.Answer
	asked   map[change.Question]bool
	tasks   sync.WaitGroup
	scratch scratch
}

// task is a question that has no final answer yet.
type task struct {
	change.Question
	due time.Time
	// failed says that a try has failed, and told that the doubt has been given as an answer.
	failed, told bool
}

// outcome is what one try has come to.
type outcome struct {
	change.Answer
	isFinal, timedOut bool
}

// Start returns a History, which has to be closed.
func (c *Checkout) Start(ctx context.Context) *History {
	h := &History{
		asks: make(chan []change.Question), answers: make(chan change.Answer), asked: map[change.Question]bool{}, scratch: scratch{Checkout: c},
	}
	ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx)) // Ask needs the loop until Close
	h.tasks.Go(func() { h.loop(ctx) })
	return h
}

// Close ends any fetch, and removes the temporary repository.
func (h *History) Close() {
	h.stop()
	h.tasks.Wait()
	h.scratch.remove()
}

// Answers carries the answers to Ask.
func (h *History) Answers() <-chan change.Answer { return h.answers }

// Ask has questions answered, unless they have been asked before. It is for one goroutine.
func (h *History) Ask(questions ...change.Question) {
	questions = slices.DeleteFunc(slices.Clone(questions), func(q change.Question) bool { return h.asked[q] })
	for _, q := range questions {
		h.asked[q] = true
	}
	if len(questions) > 0 {
		h.asks <- questions
	}
}

// loop tries the newest question that is due first, since on a busy branch the older ones are about commits that have gone by.
func (h *History) loop(ctx context.Context) {
	var open []*task
	var running *task
	var unsent []change.Answer
	outcomes := make(chan outcome, 1)
	for {
		var nextIsDue <-chan time.Time
		if running == nil && len(open) > 0 {
			next := nextTask(open)
			if wait := time.Until(next.due); wait > 0 {
				nextIsDue = time.After(wait)
			} else {
				running = next
				h.tasks.Go(func() { outcomes <- h.try(ctx, next.Question) })
			}
		}
		var answers chan<- change.Answer
		var first change.Answer
		if len(unsent) > 0 {
			answers, first = h.answers, unsent[0]
		}
		select {
		case <-ctx.Done():
			return
		case <-nextIsDue:
		case answers <- first:
			unsent = unsent[1:]
		case questions := <-h.asks:
			for _, q := range questions {
				open = append(open, &task{Question: q})
			}
		case o := <-outcomes:
			if running.take(o) {
				unsent = append(unsent, o.Answer)
			}
			if o.isFinal {
				open = slices.DeleteFunc(open, func(t *task) bool { return t == running })
			}
			running = nil
		}
	}
}

// nextTask returns the newest question that has not been tried, or else the one whose next try is due first.
func nextTask(open []*task) *task {
	next := open[0]
	for _, t := range open {
		if !t.due.After(next.due) {
			next = t
		}
	}
	return next
}

// take schedules the next try, and reports whether the outcome is to be given as an answer.
func (t *task) take(o outcome) (tell bool) {
	if !o.isFinal && !o.timedOut && !t.failed {
		t.failed, t.due = true, time.Now().Add(quickRetry)
		return false
	}
	tell = o.isFinal || !t.told
	t.failed, t.told, t.due = true, true, time.Now().Add(slowRetry)
	return tell
}

func (h *History) try(ctx context.Context, q change.Question) outcome {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	answer, err := h.scratch.relate(ctx, q)
	o := outcome{Answer: answer, timedOut: ctx.Err() != nil}
	if o.timedOut { // a command that was killed may have left a lock, or have been taken for an answer
		h.scratch.remove()
		o.Answer, err = change.Answer{}, whyNotFetched(ctx, err)
	}
	o.Question, o.isFinal = q, err == nil || isFinal(err) || o.Relation == change.NoCheckout
	if err != nil {
		o.Doubt = err.Error()
	}
	if !o.isFinal {
		o.Relation = change.InDoubt
	}
	return o
}
