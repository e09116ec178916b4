package virtual

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// pastTheGrace is long enough for any wrong verdict that a timer could give.
const pastTheGrace = time.Minute

func TestExpectImageDoesNotBlameWhatItReplaces(t *testing.T) {
	play(t, http2, func(s *scene) {
		web := s.deploy("web", 1)
		web.pods[0].crashLoop()
		s.Start("deploy/web").Ends(result.Failed)
		s.Start("deploy/web --expect-image=busybox:1.37 --timeout=0").Ends(result.Timeout, "busybox:1.36").Because("AwaitingChange")
		p := s.Start("deploy/web --expect-image=docker.io/library/busybox:1.37").Reports("busybox:1.36")
		web.pods[0].crashLoop()
		p.Outlasts(pastTheGrace)
		web.rollOut("1.37", 1).pods[0].serve()
		s.Delete("pod/web-1-0")
		p.Ends(result.Met, "live: busybox:1.37")
	})
}

func TestOldRevisionsAndNeighboursAreNotBlamed(t *testing.T) {
	play(t, http2, func(s *scene) {
		web, lookalike := s.deploy("web", 1), s.pod("lookalike", "1.36", Labelled("web"))
		old := web.pods[0]
		old.crashLoop()
		lookalike.crashLoop()
		patient := s.Start("deploy/web --fail-fast=false --timeout=10m").Reports("CrashLoopBackOff")
		for _, crashing := range []string{"deploy/web", "pod/lookalike"} {
			s.Start(crashing).Ends(result.Failed).Because("CrashLoopBackOff")
		}
		patient.Outlasts(0)

		web.rollOut("1.37", 1)
		p := s.Start("deploy/web")
		old.crashLoop()
		lookalike.crashLoop()
		web.pods[0].serve()
		p.Ends(result.Met).Lacks("CrashLoopBackOff")
		patient.Ends(result.Met)
	})
}

func TestTwoCrashesFailNothing(t *testing.T) {
	play(t, http2, func(s *scene) {
		only := s.deploy("web", 1).pods[0]
		p := s.Start("deploy/web")
		only.crash()
		only.crash()
		p.Outlasts(pastTheGrace)
		only.serve()
		p.Ends(result.Met, "its containers have restarted 2 times")
	})
}

func TestUnschedulablePodFailsOnlyOnRequest(t *testing.T) {
	play(t, http2, func(s *scene) {
		only := s.deploy("web", 1).pods[0]
		s.SetStatus("pod/"+only.name, Fields{"conditions": []Fields{{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}}})
		p := s.Start("deploy/web").Reports("Unschedulable").Outlasts(pastTheGrace)
		s.Start("deploy/web --fail-on=unschedulable").Ends(result.Failed).Because("Unschedulable")
		only.serve()
		p.Ends(result.Met)
	})
}

func TestStableFor(t *testing.T) {
	play(t, http2, func(s *scene) {
		brief := s.deploy("brief", 1).pods[0]
		brief.serve()
		s.deploy("web", 1).pods[0].serve()
		if p := s.Start("deploy/web --stable-for=30s").Ends(result.Met); p.Status.Elapsed < 30 {
			s.t.Errorf("it passed after %v seconds", p.Status.Elapsed)
		}
		flapping := s.Start("deploy/brief --stable-for=15s")
		for range 5 {
			brief.crash()
			time.Sleep(time.Second)
			brief.serve()
		}
		flapping.Ends(result.Failed)
	})
}

func TestQuorumOfAWorkloadsPods(t *testing.T) {
	for _, kind := range []string{"Deployment", "StatefulSet"} {
		play(t, http2, func(s *scene) {
			pods := s.statefulSet("db", 3)
			if kind == "Deployment" {
				pods = s.deploy("db", 3).pods
			}
			all, two := s.Start(kind+"/db --quorum=67%"), s.Start(kind+"/db --quorum=2")
			pods[2].crashLoop()
			all.Ends(result.Failed, "pod/"+pods[2].name)
			pods[0].serve()
			two.Outlasts(pastTheGrace)
			pods[1].serve()
			two.Ends(result.Met)
		})
	}
}

func TestTimeoutShowsTheFailingProbe(t *testing.T) {
	play(t, http2, func(s *scene) {
		only := s.deploy("web", 1).pods[0]
		only.writeStatus(0, Fields{"state": Fields{"running": Fields{"startedAt": now()}}})
		s.Create(Object("v1", "Event", "probe", Fields{
			"type": "Warning", "reason": "Unhealthy", "message": "Readiness probe failed: no backend", "lastTimestamp": now(),
			"involvedObject": Fields{"kind": "Pod", "name": only.name, "uid": "Pod/" + only.name, "fieldPath": "spec.containers{main}"},
		}))
		s.Start("deploy/web").Ends(result.Timeout, "has not passed its probes", "│ "+logLine, "> Readiness probe failed: no backend")
	})
}

func TestLostLabelIsNoDeletion(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.Create(ConfigMap("a"))
		failOn := s.Start("cm -l app=a --for=jsonpath=.data.x --fail-on=delete").Reports("configmap/a")
		deleted := s.Start("cm -l app=a --for=delete").Reports("configmap/a")
		s.Patch("cm/a", Labelled("other"))
		failOn.Reports("nothing matches").Outlasts(pastTheGrace)
		deleted.Outlasts(0)
	})
}

func TestCrashingChildThatIsDeletedIsNotReady(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.operator().pods[0].crashLoop()
		p := s.Start("widget/db --max-restarts=-1").Reports("CrashLoopBackOff")
		for _, what := range []string{"deploy/db", "rs/db-1", "pod/db-1-0"} { // in the garbage collector's order
			s.Delete(what)
			p.Outlasts(time.Second)
		}
		p.Reports("deleted").Outlasts(pastTheGrace)
		s.operator().pods[0].serve()
		p.Ends(result.Met)
	})
}

func TestCrashingChildThatIsScaledToZeroIsNotReady(t *testing.T) {
	play(t, http2, func(s *scene) {
		db := s.operator()
		db.pods[0].crashLoop()
		p := s.Start("widget/db --max-restarts=-1").Reports("CrashLoopBackOff")
		db.scaleToZero()
		p.Reports("scaled to 0")
		s.SetStatus("widget/db", Fields{"observedGeneration": 1})
		s.Patch("widget/db", Spec(Fields{"size": 2})) // the child is not followed while this is unobserved
		p.Reports("its status is of generation 1")
		s.SetStatus("widget/db", Fields{"observedGeneration": 2})
		if strings.Count(p.Outlasts(pastTheGrace).Log(), "scaled to 0") < 2 {
			s.t.Error("the child was not judged again")
		}
		db.rollOut("1.37", 1).pods[0].serve()
		p.Ends(result.Met)
	})
}

func TestCrashingChildThatMayNoLongerBeReadIsAnError(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.operator().pods[0].crashLoop()
		p := s.Start("widget/db --max-restarts=-1").Reports("CrashLoopBackOff")
		s.Inject(When(pathHas("/deployments"), Refuse(http.StatusForbidden, 0)))
		s.Cut()
		p.Ends(result.Error, "was not done when it was last seen").Because("Forbidden")
	})
}

func TestExpectedImageMayBeInWhatIsForbidden(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.operator().pods[0].serve()
		s.Inject(When(func(r *http.Request) bool {
			return pathHas("/namespaces/")(r) && !pathHas("/widgets")(r)
		}, Refuse(http.StatusForbidden, 0)))
		s.Start("widget/db --expect-image=busybox:1.36").Ends(result.Error, "no object that may be read").Because("Forbidden")
	})
}
