package wait_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
	"github.com/kubewait/kubewait/internal/web"
)

// scriptedSite is a wait.Web whose requests the test answers.
type scriptedSite struct {
	*memoryCluster
	open  []web.Question
	asked int
}

func (s *scriptedSite) Ask(q web.Question)         { s.open, s.asked = append(s.open, q), s.asked+1 }
func (s *scriptedSite) Answers() <-chan web.Answer { return nil }

func startWithURL(rules check.Rules, targets ...wait.Target) *scriptedSite {
	s, w := &scriptedSite{memoryCluster: newMemoryCluster()}, readyWait(rules, targets...)
	w.URLs, w.Timeout = []*url.URL{{Scheme: "https", Host: "shop.example.com", RawQuery: "key=secret"}}, time.Minute
	sources := only(s.memoryCluster)
	sources.Web = s
	s.engine = wait.New(wait.Plan{Kinds: table, ConnectTimeout: 30 * time.Second, Waits: []wait.Wait{w}}, sources, s.now)
	s.step()
	return s
}

// answers gives a good answer for each + and a bad one for each -, and lets a second pass after each.
func (s *scriptedSite) answers(t *testing.T, script string) {
	t.Helper()
	for _, sign := range script {
		if len(s.open) != 1 || s.result != nil {
			t.Fatalf("%d requests are open, and the result is %+v", len(s.open), s.result)
		}
		answer := web.Answer{ID: s.open[0].ID, Holds: sign == '+', SafeMessage: "it answered " + string(sign)}
		s.open = nil
		s.engine.ApplyURLAnswer(answer, s.now)
		s.step()
		if len(s.open) > 0 {
			t.Fatal("it has asked again at once")
		}
		s.pass(time.Second)
	}
}

func TestURLHoldsAfterThreeAnswersInARow(t *testing.T) {
	s := startWithURL(check.Rules{})
	s.answers(t, "++-++-+++")
	s.requires(t, result.Met, "ConditionsMet")
}

func TestURLWithNoTargetNeedsNoClusterAndNamesItsLastBadAnswer(t *testing.T) {
	s := startWithURL(check.Rules{})
	s.answers(t, "-++")
	s.pass(2 * time.Minute)
	s.requires(t, result.Timeout, "URLNotReady")
	if want := "on https://shop.example.com: it answered -"; !strings.HasSuffix(s.result.Message, want) || len(s.streams) > 0 {
		t.Errorf("got %q, with %d streams", s.result.Message, len(s.streams))
	}
}

func TestURLCountsOnlyWhileTheObjectsHold(t *testing.T) {
	s := startWithURL(check.Rules{}, target("cm", "a"))
	if s.outlasts(t, 10*time.Second); s.asked > 0 {
		t.Fatal("it was asked before the target was there")
	}
	s.write(kinds.ConfigMap, "a", "", `"data":{}`)
	s.answers(t, "++")
	s.remove(kinds.ConfigMap, "a")
	s.write(kinds.ConfigMap, "a", "", `"data":{}`)
	s.answers(t, "++++") // the first was asked before the object came back
	s.requires(t, result.Met, "ConditionsMet")
}

func TestURLHasToKeepHoldingUnderStableFor(t *testing.T) {
	s := startWithURL(check.Rules{StableFor: 4 * time.Second})
	s.answers(t, "+++++-+++++++")
	s.requires(t, result.Met, "ConditionsMet")
}

func TestRequestThatHangsIsNoEvidenceForStableFor(t *testing.T) {
	s := startWithURL(check.Rules{StableFor: 4 * time.Second})
	s.answers(t, "+++")
	s.outlasts(t, 9*time.Second)
}

func TestOneBadAnswerEndsASingleLook(t *testing.T) {
	s := startWithURL(check.Rules{Once: true})
	s.answers(t, "+-")
	s.requires(t, result.Timeout, "URLNotReady")
	s = startWithURL(check.Rules{Once: true})
	s.answers(t, "+++")
	s.requires(t, result.Met, "ConditionsMet")
}

func TestMissingTargetIsToldOfOnceAndEarly(t *testing.T) {
	c := newMemoryCluster()
	var told []string
	sources := only(c)
	sources.Missing = func(o result.Object) { told = append(told, o.Label()) }
	waits := []wait.Wait{readyWait(check.Rules{}, target("cm", "soon"), target("cm", "mistyped"))}
	c.engine = wait.New(wait.Plan{Kinds: table, ConnectTimeout: time.Hour, Waits: waits}, sources, c.now)
	c.step()
	c.write(kinds.ConfigMap, "soon", "", `"data":{}`)
	for _, d := range []time.Duration{8 * time.Second, time.Minute} {
		if c.outlasts(t, d); strings.Join(told, " ") != "configmap/mistyped" {
			t.Errorf("it has told of %q", told)
		}
	}
}
