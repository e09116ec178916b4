package e2e

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// operator makes a Widget that is Ready and owns a Deployment, and returns its target.
func (s *scene) operator(container Fields) string {
	w := s.Widget("db", Conditions("Ready", "True"))
	owner := Fields{"apiVersion": s.Group() + "/v1", "kind": "Widget", "name": "db", "uid": s.Kubectl("get "+w, "-o", "jsonpath={.metadata.uid}")}
	s.Apply(Deployment("db", container, Fields{"metadata": Fields{"ownerReferences": []Fields{owner}}}))
	return w
}

// leavesUnchecked requires a pass with a gap, and that strict fails on it.
func (s *scene) leavesUnchecked(reason, line string, more ...string) {
	s.T.Helper()
	p := s.Start(line, more...).Ends(result.Met, "warning: ", "1 thing not checked")
	if list := p.Status.Unchecked; len(list) != 1 || list[0].Reason != reason {
		s.T.Errorf("%s: want one entry for %s, got %+v", line, reason, list)
	}
	s.Start(line+" --strict", more...).Ends(result.Failed).Because(reason)
}

func TestWhatIsLeftUncheckedIsListedAndFailsStrict(t *testing.T) {
	s := parallel(t)
	s.RollOut(Deployment("web", Container(Idle, 0)))
	s.Apply(ConfigMap("a"), Service("nothing"))
	s.Start("deploy/web --strict --expect-image=busybox:1.36 --fail-on=log=FATAL").Ends(result.Met).Lacks("not checked")

	s.Start("cm/a --strict --fail-on=stuck").Ends(result.Met)
	s.leavesUnchecked("NotApplied", "cm/a --fail-on=log=FATAL")
	s.leavesUnchecked("NotApplied", "cm/a", "--rules=[{apiVersion: nowhere.example.com/v1, current: 'true'}]")
	s.leavesUnchecked("MissingBackend", "-f "+s.Write("service.json", Service("nothing").String()))
	s.leavesUnchecked("NoRule", s.Widget("w", Fields{"phase": "Running"}))
	s.Access = s.Role(Allow("list watch", "deployments"))
	s.leavesUnchecked("Forbidden", "deploy/web")
	s.Start("deploy/web --expect-image=busybx:1.36 --timeout=0").Ends(result.Timeout, "the nearest image in use is busybox:1.36")
	s.Start("deploy/web --strict --expect-image=").Ends(result.Invalid, "--expect-image is empty")
}

func TestRulesSeeWholeObjects(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("a", Fields{"data": Fields{"state": "done"}}), Pod("a", Container(Idle, 0)))
	s.Start("cm/a pod/a", `--rules=
- {apiVersion: v1, kind: ConfigMap, current: "data.state == 'done'"}
- {apiVersion: v1, kind: Pod, current: "status.podIP != ''"}`).Ends(result.Met)
}

func TestWorkloadWithNoPodsMakesNoQuorum(t *testing.T) {
	s := parallel(t)
	s.RollOut(Deployment("web", Container(Idle, 0)))
	s.RollOut(Deployment("idle", Container(Idle, 0, image("1.37")), Spec(Fields{"replicas": 0})))
	s.Start("deploy --all --quorum=1 --expect-image=busybox:1.37 --timeout=0").Ends(result.Timeout)
	s.Start("deploy -l app=idle --quorum=1 --expect-image=busybox:1.37").Ends(result.Met)
}

func TestDebugContainerHoldsNothingUp(t *testing.T) {
	t.Parallel()
	for _, debugImage := range []string{"busybox:1", "missing:1"} {
		t.Run(debugImage, func(t *testing.T) {
			s := parallel(t)
			// All the test images have one content, so the node reports this one by the name of an earlier one.
			s.RollOut(Deployment("first", Container(Idle, 0)))
			s.Apply(Pod("p", Container(Idle, 0, Fields{"image": "acme/" + s.Namespace + ":1"})))
			s.Start("pod/p").Ends(result.Met)
			s.Kubectl("debug p -c debug --profile=general --image=" + debugImage + " -- sleep 100000")
			s.Until("pod/p", "{.status.ephemeralContainerStatuses[*].name}", "debug")
			s.Start("pod/p --timeout=30s --expect-image=acme/" + s.Namespace + ":1").Ends(result.Met)
		})
	}
}

func TestWhatIsLeftOfAReleaseWithNoRecord(t *testing.T) {
	s := parallel(t)
	s.Apply(ConfigMap("left", Fields{"metadata": Fields{
		"labels": Fields{"app.kubernetes.io/managed-by": "Helm"}, "annotations": Fields{"meta.helm.sh/release-name": "shop"},
		"finalizers": []string{"example.com/backup"},
	}}))
	s.Kubectl("delete cm/left --wait=false")
	p := s.Start("--helm-release=shop --for=delete").Reports("example.com/backup")
	s.Access = s.Role(Allow("list watch", "secrets"))
	s.leavesUnchecked("Forbidden", "--helm-release=shop --for=delete")
	s.Start("--helm-release=shop --for=delete --follow=false --strict").Ends(result.Met).Lacks("no permission")
	s.Patch("cm/left", Fields{"metadata": Fields{"finalizers": nil}})
	p.Ends(result.Met)
}
