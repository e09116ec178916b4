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
	// A question that fails is retried after quickRetry. If it fails again, the failure is sent as an InDoubt answer,
	// and the question is retried every slowRetry until it succeeds.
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
	// failed says that a try has failed. reported says that the failure has been sent as an InDoubt answer.
	failed, reported bool
}

// outcome is the result of one try.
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

// Ask queues the questions that have not been asked before. It is not safe for concurrent use.
func (h *History) Ask(questions ...change.Question) {
	questions = slices.DeleteFunc(slices.Clone(questions), func(q change.Question) bool { return h.asked[q] })
	for _, q := range questions {
		h.asked[q] = true
	}
	if len(questions) > 0 {
		h.asks <- questions
	}
}

// loop runs the tries and sends the answers. It tries the newest question first, since on a busy branch the older
// questions are about commits that the controller has moved past.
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
			if running.recordOutcome(o) {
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

// recordOutcome schedules the next try, and reports whether to send the outcome as an answer.
func (t *task) recordOutcome(o outcome) (tell bool) {
	if !o.isFinal && !o.timedOut && !t.failed {
		t.failed, t.due = true, time.Now().Add(quickRetry)
		return false
	}
	tell = o.isFinal || !t.reported
	t.failed, t.reported, t.due = true, true, time.Now().Add(slowRetry)
	return tell
}

func (h *History) try(ctx context.Context, q change.Question) outcome {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	answer, err := h.scratch.relate(ctx, q)
	o := outcome{Answer: answer, timedOut: ctx.Err() != nil}
	if o.timedOut { // a killed command may have left a lock file, or its failure may have been read as an answer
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
