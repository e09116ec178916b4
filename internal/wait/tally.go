package wait

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
)

// tally counts a run's members, so that an event costs the same however many there are.
type tally struct {
	// byName and bySelector count the members in each verdict.State.
	byName, bySelector [verdict.States]int
	// These count the members with each field of unreadInputs set.
	awaitingFirst, awaitingRequired, awaitingGrace int
	// neverSeen counts the named members that have never appeared.
	neverSeen int
	// blamed are the members that have failed, and the left-out pods of a Job that has failed.
	blamed map[*member]struct{}
	// named and selected count the members that the expected change applies to. items has the same counts for each
	// expected image and revision.
	named, selected reach
	items           map[string]reach
	// appeared is set once the selections have had a member.
	appeared bool
}

// reach counts the members that a change applies to, and how many of them are serving the change or have failed.
type reach struct{ reached, serving, failed int }

func (c reach) add(m *member, n int) reach {
	if m.progress.Stage == change.Unrelated {
		return c
	}
	if c.reached += n; m.progress.Stage == change.Serving {
		c.serving += n
	} else if m.verdict.State == verdict.Failed {
		c.failed += n
	}
	return c
}

// count adds a member to the tally, or with n of -1 takes it out.
func (t *tally) count(m *member, n int) {
	v := &m.verdict
	if m.origin == check.Selected {
		t.bySelector[v.State] += n
		if !m.progress.Idle {
			t.selected = t.selected.add(m, n)
		}
	} else {
		t.byName[v.State] += n
		t.named = t.named.add(m, n)
	}
	if m.unread.firstAnswer {
		t.awaitingFirst += n
	}
	if m.unread.required {
		t.awaitingRequired += n
	}
	if m.unread.grace {
		t.awaitingGrace += n
	}
	if m.unread.appearance {
		t.neverSeen += n
	}
	for _, item := range m.progress.Items {
		count := t.items[item]
		if count.reached += n; m.progress.Stage == change.Serving && slices.Contains(m.progress.Shown, item) {
			count.serving += n
		}
		t.items[item] = count
	}
	if n < 0 {
		delete(t.blamed, m)
	} else if v.State == verdict.Failed || v.State == verdict.LeftOut && v.Reason.IsSet() {
		t.blamed[m] = struct{}{}
	}
}

// matching is the size of the selections.
func (t *tally) matching() int {
	return t.bySelector[verdict.Pending] + t.bySelector[verdict.Met] + t.bySelector[verdict.Failed]
}

// selectionsRead reports whether the selections' members are known, and whether all their kinds are served.
func (r *run) selectionsRead() (read, served bool) {
	read, served = true, true
	for _, t := range r.selecting {
		k := t.kind
		served = served && k.resources != nil && k.state != kindAbsent
		read = read && (k.resources != nil || k.state == kindAbsent) && (k.failedGroup == "" || !r.Deletes()) && !slices.ContainsFunc(t.selections, isUnread)
	}
	return read, served
}

func isUnread(sel *selection) bool { return sel.state == selectionUnread }

func (r *run) failOnHolds() bool {
	for m := range r.blamed {
		if m.verdict.FromFailOn {
			return true
		}
	}
	return false
}

// culprit is the member that has failed the wait, if one has.
func (r *run) culprit() *member {
	if len(r.blamed) == 0 {
		return nil
	}
	n := r.matching()
	expected := max(n, r.MinCount)
	// The change may yet reach the members that min-count is waiting for.
	reachable := r.selected.reached + expected - n
	quorumLost := expected-r.bySelector[verdict.Failed] < r.Quorum.Of(expected) ||
		reachable-r.selected.failed < min(reachable, r.Quorum.Of(reachable))
	read, _ := r.selectionsRead()
	var candidates []*member
	for m := range r.blamed {
		switch {
		case m.unread.firstAnswer: // its pods are about to explain the failure
		case m.verdict.State == verdict.LeftOut && (n > 0 || !read):
		case m.verdict.State == verdict.Failed && m.origin == check.Selected && !m.verdict.FromFailOn && (!quorumLost || !read):
		default:
			candidates = append(candidates, m)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *member) int {
		return cmp.Or(a.decidedAt.Compare(b.decidedAt), compareKeys(a, b), cmp.Compare(a.kind.Kind, b.kind.Kind))
	})
}

// firstLookDone reports whether everything that has been asked for so far has been answered.
func (r *run) firstLookDone() bool {
	for _, t := range r.selecting {
		k := t.kind
		if k.state == kindUnknown || k.resources == nil && k.state == kindMissing && k.failedGroup == "" || slices.ContainsFunc(t.selections, isUnread) {
			return false
		}
	}
	return r.awaitingFirst == 0 && r.awaitingRequired == 0
}

// targetMissing reports whether a target has never appeared.
func (r *run) targetMissing() bool {
	return r.neverSeen > 0 || len(r.selecting) > 0 && !r.appeared && r.MinCount > 0 && !r.AcceptsAbsence()
}
