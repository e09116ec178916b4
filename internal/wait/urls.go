package wait

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/web"
)

const (
	// A URL passes after this many good answers in a row, since one answer may come from a new pod and the next from an
	// old pod. Even a full streak can come from new pods while old pods still serve, so only a wait on the workload
	// proves that a rollout is complete.
	answersNeeded  = 3
	answerInterval = time.Second
	// slowestAnswer is how long one answer may take.
	slowestAnswer = 10 * time.Second
)

var notAnswering = verdict.NewReason("URLNotReady", verdict.InProgress)

// Web sends the requests to the waits' URLs. Its answers go to Engine.ApplyURLAnswer.
type Web interface {
	Ask(web.Question)
	Answers() <-chan web.Answer
}

// urlCheck is the state of one URL of one wait.
type urlCheck struct {
	id      int
	address *url.URL
	// isAsked is set while the rest of the wait holds, and isOpen while a request has not been answered.
	isAsked, isOpen bool
	// isOutdated is set if the rest of the wait stopped holding after the open request was sent. The request's answer
	// is then ignored.
	isOutdated bool
	// streak counts the good answers in a row. lastGood and lastBad describe the latest good and bad answers.
	streak            int
	lastGood, lastBad string
	answeredAt        time.Time
	heldAt            time.Time
	// rowChanged is set when its row has changed since the last Progress.
	rowChanged bool
}

func (s *urlCheck) holds() bool { return s.streak >= answersNeeded }

func (r *run) addURLChecks() {
	for _, address := range r.URLs {
		s := &urlCheck{id: len(r.engine.urlChecks), address: address}
		r.urlChecks, r.engine.urlChecks = append(r.urlChecks, s), append(r.engine.urlChecks, s)
	}
}

func (r *run) urlsHold() bool {
	return !slices.ContainsFunc(r.urlChecks, func(s *urlCheck) bool { return !s.holds() })
}

// urlsHaveAnsweredSince reports whether every URL has answered since the given time. It keeps a hanging request from
// counting towards stable-for.
func (r *run) urlsHaveAnsweredSince(at time.Time) bool {
	return !slices.ContainsFunc(r.urlChecks, func(s *urlCheck) bool { return s.answeredAt.Before(at) })
}

// awaitsOthers reports whether the run's URLs must still wait for another of the plan's waits to pass.
func (r *run) awaitsOthers() bool {
	return r.IsAfterOthers && slices.ContainsFunc(r.engine.runs, func(other *run) bool { return other != r && other.phase != phaseMet })
}

// requestURLs requests each URL a second after its last answer, for as long as the objects meet the conditions.
func (r *run) requestURLs() {
	e := r.engine
	for _, s := range r.urlChecks {
		s.isAsked = r.objectsHold() && !r.awaitsOthers()
		switch {
		case !s.isAsked:
			s.streak, s.isOutdated = 0, s.isOpen
		case !s.isOpen && e.due(s.answeredAt.Add(answerInterval)):
			limit := slowestAnswer
			// The first request ends before the deadline, so that a short timeout can report how far the request got.
			if s.lastBad == "" && s.lastGood == "" {
				limit = min(limit, max(answerInterval, r.deadline.Sub(e.now)-answerInterval/2))
			}
			s.isOpen = true
			e.sources.Web.Ask(web.Question{ID: s.id, Address: s.address, Text: r.ExpectText, Limit: limit})
		}
	}
}

// ApplyURLAnswer records the answer from a URL.
func (e *Engine) ApplyURLAnswer(answer web.Answer, now time.Time) {
	s := e.urlChecks[answer.ID]
	isOutdated := s.isOutdated
	s.isOpen, s.isOutdated, s.answeredAt = false, false, now
	switch {
	case isOutdated:
	case answer.Holds:
		s.streak, s.lastGood = s.streak+1, answer.SafeMessage
		if s.streak == answersNeeded {
			s.heldAt, s.rowChanged = now, true
		}
	default:
		s.streak, s.lastBad, s.rowChanged = 0, answer.SafeMessage, true
	}
}

// awaitsURLs reports whether a wait with a timeout of 0 still needs answers from its URLs. One bad answer ends such a
// wait.
func (r *run) awaitsURLs() bool {
	return r.objectsHold() && !r.urlsHold() && !slices.ContainsFunc(r.urlChecks, func(s *urlCheck) bool { return s.lastBad != "" })
}

// describe returns the URL as an object of the result.
func (s *urlCheck) describe(e *Engine) result.Object {
	o := result.Object{Kind: kinds.URL, Key: object.Key{Name: quote.Address(s.address)}, Role: verdict.Required, Elapsed: e.now.Sub(e.start)}
	switch {
	case !s.isAsked:
		o.Verdict = verdict.Verdict{State: verdict.LeftOut, Message: "it is asked only while the rest of the wait holds"}
	case s.holds():
		o.Verdict, o.Elapsed = verdict.Metf("%s", s.lastGood), s.heldAt.Sub(e.start)
	case s.lastBad == "" && s.streak > 0:
		o.Verdict = verdict.Pendingf(notAnswering, "%s, but not yet %d times in a row", s.lastGood, answersNeeded)
	default:
		o.Verdict = verdict.Pendingf(notAnswering, "%s", cmp.Or(s.lastBad, "it has not answered"))
		if s.lastGood != "" {
			o.Advice = fmt.Sprintf("some of its answers were good, and %d in a row are needed; old pods may still be answering", answersNeeded)
		}
	}
	o.Own = result.Own{State: o.State, Message: o.Message}
	return o
}

// urlTimedOut reports whether only a URL blocks the run, and if so fills in the result's reason and message.
func (r *run) urlTimedOut(res *result.Result) bool {
	i := slices.IndexFunc(r.urlChecks, func(s *urlCheck) bool { return s.isAsked && !s.holds() })
	if i < 0 {
		return false
	}
	o := r.urlChecks[i].describe(r.engine)
	res.Reason, res.Message = o.Reason, fmt.Sprintf("timed out waiting for the condition on %s: %s", o.Name, o.Message)
	return true
}

// addURLsTo adds the URLs to a Progress. A row's Meaning leaves out the response body, since a body that contains the
// time would count as a change every second.
func (e *Engine) addURLsTo(p *result.Progress) {
	for _, s := range e.urlChecks {
		o := s.describe(e)
		row := o.Row()
		row.Target = o.Name
		row.Meaning, _, _ = strings.Cut(row.Meaning, ": ")
		p.Total++
		if o.State == verdict.Met {
			p.Met++
		}
		if s.rowChanged && s.isAsked {
			p.Changed = append(p.Changed, row)
		}
		s.rowChanged = false
		if s.isAsked && len(p.Rows) < maxRows {
			p.Rows = append(p.Rows, row)
		}
		if o.State == verdict.Pending && p.HeldBy.Label == "" {
			p.HeldBy = row
		}
	}
}
