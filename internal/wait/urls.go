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
	// An address holds after this many good answers in a row, since one may come from a new pod and the next from an old one.
	answersNeeded  = 3
	answerInterval = time.Second
	// slowestAnswer is how long one answer may take.
	slowestAnswer = 10 * time.Second
)

var notAnswering = verdict.NewReason("URLNotReady", verdict.InProgress)

// Web asks the addresses of the waits. Its answers go to Engine.Hear.
type Web interface {
	Ask(web.Question)
	Answers() <-chan web.Answer
}

// site is one address of one wait.
type site struct {
	id      int
	address *url.URL
	// isAsked is set while the rest of the wait holds, and isOpen while a request has not been answered.
	isAsked, isOpen bool
	// isOutdated marks an open request from before the rest of the wait last stopped holding.
	isOutdated bool
	// streak counts the good answers in a row. lastGood and lastBad are what the latest of each has said.
	streak            int
	lastGood, lastBad string
	answeredAt        time.Time
	heldAt            time.Time
	// isNews is set when its row has changed since the last Progress.
	isNews bool
}

func (s *site) holds() bool { return s.streak >= answersNeeded }

func (r *run) addSites() {
	for _, address := range r.URLs {
		s := &site{id: len(r.engine.sites), address: address}
		r.sites, r.engine.sites = append(r.sites, s), append(r.engine.sites, s)
	}
}

func (r *run) sitesHold() bool {
	return !slices.ContainsFunc(r.sites, func(s *site) bool { return !s.holds() })
}

// sitesHaveAnsweredSince keeps a request that hangs from counting as time in which an address has held.
func (r *run) sitesHaveAnsweredSince(at time.Time) bool {
	return !slices.ContainsFunc(r.sites, func(s *site) bool { return s.answeredAt.Before(at) })
}

// awaitsOthers reports whether the run's addresses are for after the plan's other waits, and one of those has not passed.
func (r *run) awaitsOthers() bool {
	return r.IsAfterOthers && slices.ContainsFunc(r.engine.runs, func(other *run) bool { return other != r && other.phase != phaseMet })
}

// askSites asks each address a second after its last answer, for as long as the objects hold.
func (r *run) askSites() {
	e := r.engine
	for _, s := range r.sites {
		s.isAsked = r.objectsHold() && !r.awaitsOthers()
		switch {
		case !s.isAsked:
			s.streak, s.isOutdated = 0, s.isOpen
		case !s.isOpen && e.due(s.answeredAt.Add(answerInterval)):
			limit := slowestAnswer
			if s.lastBad == "" && s.lastGood == "" { // so that a short timeout can say how far a slow answer had come
				limit = min(limit, max(answerInterval, r.deadline.Sub(e.now)-answerInterval/2))
			}
			s.isOpen = true
			e.sources.Web.Ask(web.Question{ID: s.id, Address: s.address, Text: r.ExpectText, Limit: limit})
		}
	}
}

// Hear takes the answer of an address.
func (e *Engine) Hear(answer web.Answer, now time.Time) {
	s := e.sites[answer.ID]
	isOutdated := s.isOutdated
	s.isOpen, s.isOutdated, s.answeredAt = false, false, now
	switch {
	case isOutdated:
	case answer.Holds:
		s.streak, s.lastGood = s.streak+1, answer.Said
		if s.streak == answersNeeded {
			s.heldAt, s.isNews = now, true
		}
	default:
		s.streak, s.lastBad, s.isNews = 0, answer.Said, true
	}
}

// awaitsSites reports whether a single look has yet to learn whether its addresses hold. One bad answer settles that.
func (r *run) awaitsSites() bool {
	return r.objectsHold() && !r.sitesHold() && !slices.ContainsFunc(r.sites, func(s *site) bool { return s.lastBad != "" })
}

// describe gives an address as one more of the result's objects.
func (s *site) describe(e *Engine) result.Object {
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

// siteTimedOut describes a run that only an address holds up, and reports whether it is one.
func (r *run) siteTimedOut(res *result.Result) bool {
	i := slices.IndexFunc(r.sites, func(s *site) bool { return s.isAsked && !s.holds() })
	if i < 0 {
		return false
	}
	o := r.sites[i].describe(r.engine)
	res.Reason, res.Message = o.Reason, fmt.Sprintf("timed out waiting for the condition on %s: %s", o.Name, o.Message)
	return true
}

// addSitesTo adds the addresses to a Progress. A body that has the time in it would be news each second, so the meaning
// of a row leaves the body out.
func (e *Engine) addSitesTo(p *result.Progress) {
	for _, s := range e.sites {
		o := s.describe(e)
		row := o.Row()
		row.Target = o.Name
		row.Meaning, _, _ = strings.Cut(row.Meaning, ": ")
		p.Total++
		if o.State == verdict.Met {
			p.Met++
		}
		if s.isNews && s.isAsked {
			p.Changed = append(p.Changed, row)
		}
		s.isNews = false
		if s.isAsked && len(p.Rows) < maxRows {
			p.Rows = append(p.Rows, row)
		}
		if o.State == verdict.Pending && p.HeldBy.Label == "" {
			p.HeldBy = row
		}
	}
}
