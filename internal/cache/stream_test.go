package cache

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
)

func TestStreamStates(t *testing.T) {
	events := map[string]func(*Stream){
		"list":   func(s *Stream) { s.Listed(cluster.List{}) },
		"fail":   func(s *Stream) { s.Failed(errors.New("refused")) },
		"deny":   func(s *Stream) { s.Deny("list", errors.New("forbidden")) },
		"404":    func(s *Stream) { s.NotServed(0) },
		"resume": (*Stream).Resumed,
		"absent": (*Stream).ConfirmAbsent,
	}
	for _, test := range []struct {
		events string
		state  State
		// told says whether subscribers hear of the last event.
		loaded, readable, told bool
	}{
		{"", Opening, false, false, false},
		{"list", Live, true, true, true},
		{"list list", Live, true, true, false},
		{"fail", Lost, false, false, true},
		{"list fail", Lost, true, false, false},
		{"list fail resume", Replaying, true, true, false},
		{"list fail resume list", Live, true, true, false},
		{"list fail list", Live, true, true, true},
		{"deny", Denied, false, false, true},
		{"404", Unserved, false, true, true},
		{"list 404", Unserved, true, false, true},
		{"404 absent", Absent, true, true, true},
		{"404 absent 404", Absent, true, true, false},
		{"404 absent list", Live, true, true, false},
	} {
		s := newFixture(t).serve(named(kinds.Pod, "shop", ""))[0]
		l := listen(s, None())
		for event := range strings.FieldsSeq(test.events) {
			l.heard = nil
			events[event](s)
		}
		told := len(l.heard) > 0
		if s.State() != test.state || s.Loaded() != test.loaded || s.Readable() != test.readable || told != test.told {
			t.Errorf("want %+v; got state %d, loaded %t, readable %t, told %t", test, s.State(), s.Loaded(), s.Readable(), told)
		}
	}
}

func TestObjectsOutlastA404UntilDiscoveryAgrees(t *testing.T) {
	f := newFixture(t)
	s := f.pods("shop", pod("a", "1", "web"))
	l := listen(s, All())
	s.NotServed(0)
	f.requiresHeard(l, "stream")
	s.ConfirmAbsent()
	f.requiresHeard(l, "a gone", "stream")
}

func TestReplayedEventsDoNotShowThePresent(t *testing.T) {
	f := newFixture(t)
	s := f.pods("shop")
	live := f.after(time.Second).now
	s.Changed(pod("a", "1", "web"), false)
	s.Failed(errors.New("refused"))
	s.Resumed()
	f.after(time.Second)
	s.Changed(pod("b", "2", "web"), false)
	if got := uids(s.Find(All())); got != "a b" || !s.HeardAt.Equal(live) {
		t.Errorf("the stream has %q, and was last heard at %v", got, s.HeardAt)
	}
}

func TestHealthSpansAllStreams(t *testing.T) {
	f, refused := newFixture(t), errors.New("refused")
	streams := f.serve(named(kinds.Pod, "shop", ""), named(kinds.Job, "shop", ""))
	pods, jobs := streams[0], streams[1]
	requires := func(want Health) {
		t.Helper()
		if *f.Health != want {
			t.Errorf("want %+v, got %+v", want, f.Health)
		}
	}
	began := f.now
	pods.Failed(errors.New("reset"))
	f.after(time.Second)
	pods.Failed(refused)
	jobs.Failed(refused)
	requires(Health{LastErr: refused, Lost: 2, Since: began})
	if !pods.LostSince.Equal(began) || !pods.LostAt.Equal(f.now) {
		t.Errorf("the stream was first lost at %v, and last at %v", pods.LostSince, pods.LostAt)
	}

	pods.Listed(cluster.List{Took: 3 * time.Second})
	pods.Listed(cluster.List{Took: time.Second})
	listen(pods, All())
	requires(Health{Reached: true, LastErr: refused, Lost: 1, Since: began, Slowest: 3 * time.Second})

	f.after(idleLimit).Maintain(false) // a lost stream that is stopped is no outage any more
	requires(Health{Reached: true, LastErr: refused, Since: began, BackAt: f.now, Slowest: 3 * time.Second})
}

func TestRefreshIsAskedOnceARound(t *testing.T) {
	f := newFixture(t)
	s := f.pods("shop")
	first, second := f.NewRound(), f.NewRound()
	for _, round := range []int{first, first, second, first} {
		s.Refresh(round)
	}
	f.requiresCalls("refresh 1 in round 1", "refresh 1 in round 2")
	if s.Listed(cluster.List{Round: first}); s.Round != first {
		t.Errorf("an answer to round %d counts for round %d", first, s.Round)
	}
}

func TestIdleStreamIsStopped(t *testing.T) {
	f, web := newFixture(t), labelled(kinds.Pod, "app=web")
	s := f.serve(web)[0]
	subscription := s.Subscribe(All(), &listener{})
	f.after(time.Hour).Maintain(false)
	subscription.Cancel()
	if next := f.Maintain(false); next.Sub(f.now) != idleLimit {
		t.Errorf("Maintain is next due at %v", next)
	}
	f.after(idleLimit - 1).Maintain(false)
	f.requiresCalls("list pods shop app=web")

	if next := f.after(1).Maintain(false); !next.IsZero() || s.State() != Stopped || f.Stream(s.ID) != nil {
		t.Errorf("the stream has state %d, and Maintain is next due at %v", s.State(), next)
	}
	f.serve(web) // the next need is a first one again, so its stream is filtered
	f.requiresCalls("stop 1", "list pods shop app=web")
}

func TestWhichStreamsOutlastTheirSubscribers(t *testing.T) {
	f, alone := newFixture(t), named(kinds.Secret, "shop", "record")
	alone.Alone = true
	streams := f.serve(alone, named(kinds.Job, "shop", ""), named(kinds.Pod, "shop", ""))
	streams[1].Deny("list", errors.New("forbidden"))
	f.server.calls = nil
	f.Maintain(false)
	f.requiresCalls("stop 1")

	listen(streams[2], All()) // a subscriber comes within the idle limit
	f.after(time.Hour).Maintain(false)
	f.serve(named(kinds.Job, "shop", "")) // what was denied is not asked for again
	f.requiresCalls()
}

func TestWatchIsDelayed(t *testing.T) {
	f := newFixture(t)
	streams := f.serve(named(kinds.Pod, "shop", ""), named(kinds.Job, "shop", ""), named(kinds.Service, "shop", ""))
	f.server.calls = nil
	streams[0].Listed(cluster.List{})
	if next := f.Maintain(false); next.Sub(f.now) != watchDelay {
		t.Errorf("Maintain is next due at %v", next)
	}
	f.after(watchDelay - 1).Maintain(false)
	f.requiresCalls()
	f.after(1).Maintain(false)
	f.requiresCalls("watch 1")

	for _, s := range streams {
		s.Listed(cluster.List{})
	}
	streams[2].Deny("list", errors.New("forbidden"))
	f.Maintain(true)
	f.requiresCalls("watch 2")
}

func TestSearchesAreSharedAndAMatchStands(t *testing.T) {
	f := newFixture(t)
	running := cluster.Log{PodUID: "a", Container: "web", Pattern: regexp.MustCompile("listening")}
	finished := running
	finished.Finished = true
	s := f.Search(running)
	if f.Search(running) != s || f.Search(finished) == s {
		t.Error("want one search while the container runs, and another once it has finished with no match")
	}
	subscription := s.Subscribe(None(), &listener{})
	s.Searched(true, 0)
	s.Searched(false, 1)
	f.Maintain(false)
	if !f.Search(finished).Matched {
		t.Error("the match is lost when the container finishes")
	}
	subscription.Cancel()
	f.Maintain(false)
	f.requiresCalls("search 1", "search 2", "stop 2", "stop 1")
}
