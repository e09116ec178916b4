package e2e

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func image(tag string) Fields { return Fields{"image": "busybox:" + tag} }

func TestExpectImageDoesNotBlameWhatItReplaces(t *testing.T) {
	s := parallel(t)
	s.Apply(Deployment("web", Container(Crash, 30)))
	s.Start("deploy/web" + quick).Ends(result.Failed)
	s.Start("deploy/web --expect-image=busybox:1.37 --timeout=0").Ends(result.Timeout, "busybox:1.36").Because("AwaitingChange")
	p := s.Start("deploy/web --expect-image=docker.io/library/busybox:1.37" + quick).Reports("busybox:1.36").Outlasts(5 * time.Second)
	s.Apply(Deployment("web", Container(Idle, 0, image("1.37"))))
	p.Ends(result.Met, "live: busybox:1.37")
}

func TestChangeThatIsTakenBack(t *testing.T) {
	t.Parallel()
	for reason, line := range map[string]string{"RolledBack": "rollout undo deploy/web", "Superseded": "set image deploy/web main=busybox:1.35"} {
		t.Run(reason, func(t *testing.T) {
			s := parallel(t)
			s.RollOut(Deployment("web", Container(Idle, 0)))
			s.Apply(Deployment("web", Container(Idle, 600, image("1.37"))))
			expecting, asked := s.Start("deploy/web --expect-image=busybox:1.37").Reports("new pods"), s.Start("deploy/web --fail-on=superseded").Reports("new pods")
			s.Kubectl(line)
			expecting.Ends(result.Failed).Because(reason)
			asked.Ends(result.Failed).Because(reason)
		})
	}
}

func TestStatusOfAnOlderGenerationDecidesNothing(t *testing.T) {
	s := parallel(t)
	w := s.Widget("w", Fields{"observedGeneration": 1, "phase": "Done"})
	s.Patch(w, Spec(Fields{"size": 2}))
	for _, flag := range []string{"--for=jsonpath=.status.phase=Done", "--for=cel=status.phase=='Done'", "--fail-on=jsonpath=.status.phase=Done"} {
		s.Start(w+" --timeout=0", flag).Ends(result.Timeout, "generation 1")
	}
	s.Start(w + " --timeout=0 --for=jsonpath=.spec.size=2").Ends(result.Met)
}

func TestLostLabelIsNoDeletion(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a"))
	p := s.Start("cm -l app=a --for=jsonpath=.data.x --fail-on=delete").Reports("configmap/a")
	s.Kubectl("label cm/a app-")
	p.Reports("nothing matches").Outlasts(2 * time.Second)
}

func TestQuorumWaitsForTheLogsOfFailOn(t *testing.T) {
	s := parallel(t)
	s.Apply(Pod("a", Container(Idle, 0), Labelled("db")), Pod("b", Container(Idle, 0), Labelled("db")), Pod("c", Container("echo FATAL; "+Idle, 0), Labelled("db")))
	s.Start("pods -l app=db --min-count=3").Ends(result.Met)
	for range 5 {
		s.Start("pods -l app=db --quorum=2 --fail-on=log=FATAL").Ends(result.Failed)
	}
}
