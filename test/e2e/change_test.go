package e2e

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func image(tag string) Fields { return Fields{"image": "busybox:" + tag} }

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

func TestQuorumWaitsForTheLogsOfFailOn(t *testing.T) {
	s := parallel(t)
	s.Apply(Pod("a", Container(Idle, 0), Labelled("db")), Pod("b", Container(Idle, 0), Labelled("db")), Pod("c", Container("echo FATAL; "+Idle, 0), Labelled("db")))
	s.Start("pods -l app=db --min-count=3").Ends(result.Met)
	for range 5 {
		s.Start("pods -l app=db --quorum=2 --fail-on=log=FATAL").Ends(result.Failed)
	}
}
