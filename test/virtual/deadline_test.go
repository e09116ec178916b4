package virtual

import (
	"io"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// endsInTime requires an outcome within five seconds of a deadline, which is what the manual promises.
func (s *scene) endsInTime(p *harness.Process, deadline time.Duration, outcome result.Outcome, patterns ...string) *harness.Process {
	s.t.Helper()
	if took := p.Ends(outcome, patterns...).Took(); took > deadline+5*time.Second {
		s.t.Errorf("it took %s, with a deadline of %s", took, deadline)
	}
	return p
}

func TestServerThatNeverAnswers(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.Inject(Hang)
		s.endsInTime(s.Start("widgets/w --timeout=5s"), 5*time.Second, result.Error, "not reached before the deadline")
		s.endsInTime(s.Start("cm/a --connect-timeout=1s"), time.Second, result.Error, "connect-timeout")
		s.endsInTime(s.Start("cm/a --timeout=0 --connect-timeout=5s"), 5*time.Second, result.Error)
	})
}

func TestAddressWhereNothingListens(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.kubeconfig.Clusters["test"].Server = "https://127.0.0.1:1"
		s.endsInTime(s.Start("deploy/web --timeout=5s"), 5*time.Second, result.Error, "127.0.0.1:1", "refused")
	})
}

func TestServerThatIsOutOfReachAtTheDeadline(t *testing.T) {
	play(t, http1, func(s *scene) {
		p := s.Start("cm/a --timeout=10s").Reports("does not exist")
		s.Inject(Hang)
		s.Freeze()
		s.endsInTime(p, 10*time.Second, result.Error, "out of reach at the deadline")
	})
}

func TestSlowServerGivesAPlainTimeout(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.Inject(delay(2500 * time.Millisecond))
		s.endsInTime(s.Start("cm/none --timeout=10s"), 10*time.Second, result.Timeout).Because("NotFound")
	})
}

func TestEvidenceThatHangsIsLeftOut(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.deploy("web", 1)
		s.SetStatus("pod/web-1-0", Fields{"conditions": []Fields{{"type": "PodScheduled", "status": "False", "reason": "SchedulingGated"}}})
		s.Inject(When(pathHas("/events"), Hang))
		s.endsInTime(s.Start("deploy/web --timeout=0 --diagnostics-dir="+s.t.TempDir()), 30*time.Second, result.Timeout,
			"fetching logs and events", "did not come in time", "diagnostics-dir: .* not saved in time", "SchedulingGated")
	})
}

func TestSlowLogStillExplainsTheFailure(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.deploy("web", 1).pods[0].crashLoop()
		s.Inject(When(pathHas("/log"), delay(3*time.Second)))
		s.Start("deploy/web").Ends(result.Failed, "│ "+logLine)
	})
}

func TestStandardInputThatStaysOpen(t *testing.T) {
	play(t, http2, func(s *scene) {
		r, w := io.Pipe()
		defer func() { _ = w.Close() }()
		s.stdin = r
		s.endsInTime(s.Start("--timeout=1m -f -"), time.Minute, result.Timeout, "standard input").Because("InputNotRead")
	})
}

func TestTimeoutOfOneEntryEndsTheOthers(t *testing.T) {
	play(t, http2, func(s *scene) {
		p := s.Start("--waits", "- {targets: cm/none, timeout: 10}\n- {targets: cm/other}")
		s.endsInTime(p, 10*time.Second, result.Timeout, "configmaps/none")
		s.endsInTime(s.Start("deploy/metrics --appear-timeout=1s"), time.Second, result.Timeout, "appear-timeout").Because("NotFound")
	})
}

func TestTypoIsHintedAtBeforeTheTimeout(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.Create(ConfigMap("settings"))
		s.Start("cm/setings").Reports("the nearest name is configmap/settings")
	})
}
