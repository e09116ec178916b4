package git

import (
	"context"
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
type History struct {
	ctx     context.Context
	stop    context.CancelFunc
	answers chan change.Answer
	asked   map[change.Question]bool
	tasks   sync.WaitGroup

	// mu lets one question at a time use the repository, since a fetch locks its list of shallow commits.
	mu      sync.Mutex
	scratch scratch
}

// Start returns a History, which has to be closed.
func (c *Checkout) Start(ctx context.Context) *History {
	h := &History{answers: make(chan change.Answer), asked: map[change.Question]bool{}, scratch: scratch{Checkout: c}}
	h.ctx, h.stop = context.WithCancel(ctx)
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

// Ask has a question answered, unless it has been asked before. It is for one goroutine.
func (h *History) Ask(q change.Question) {
	if !h.asked[q] {
		h.asked[q] = true
		h.tasks.Go(func() { h.answer(q) })
	}
}

func (h *History) answer(q change.Question) {
	for try, told := 1, false; ; try++ {
		relation, timedOut, err := h.try(q)
		final := err == nil || isFinal(err)
		pause := quickRetry
		if told || timedOut || try > 1 {
			pause = slowRetry
		}
		if final || pause == slowRetry && !told {
			answer := change.Answer{Question: q, Relation: relation}
			if told = true; err != nil {
				answer.Doubt = err.Error()
			}
			if !final {
				answer.Relation = change.InDoubt
			}
			select {
			case h.answers <- answer:
			case <-h.ctx.Done():
			}
		}
		if final {
			return
		}
		select {
		case <-time.After(pause):
		case <-h.ctx.Done():
			return
		}
	}
}

func (h *History) try(q change.Question) (_ change.Relation, timedOut bool, _ error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	ctx, cancel := context.WithTimeout(h.ctx, answerLimit)
	defer cancel()
	relation, err := h.scratch.relate(ctx, q)
	if ctx.Err() != nil { // a command that was killed may have left a lock, or have been taken for an answer
		h.scratch.remove()
		return change.Apart, true, whyNotFetched(ctx, err)
	}
	return relation, false, err
}
