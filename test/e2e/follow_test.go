package e2e

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestOperatorsResourceIsFollowedToThePod(t *testing.T) {
	s := parallel(t)
	w := s.Widget("db", Conditions("Ready", "True"))
	owner := Fields{"apiVersion": s.Group() + "/v1", "kind": "Widget", "name": "db", "uid": s.Kubectl("get "+w, "-o", "jsonpath={.metadata.uid}")}
	s.Apply(Deployment("db", Container(Crash, 30), Fields{"metadata": Fields{"ownerReferences": []Fields{owner}}}))
	s.start(w+quick).ends(result.Failed, "└ deployment.apps/db", "│ cannot reach the database").because("CrashLoopBackOff")
	s.start(w + " --follow=false").ends(result.Met)
	s.start(w + " --exclude=deploy/d*").ends(result.Met)
	s.kubeconfig = s.Role(Allow("get list watch", "widgets"))
	s.start(w).ends(result.Met, "warning: ")
}

func TestRulesReplaceTheBuiltInOne(t *testing.T) {
	s := parallel(t)
	w := s.Widget("db", Conditions("Ready", "True"), Fields{"stage": "Warming"})
	rules := "--rules=" + s.Write("rules.yaml", "- apiVersion: "+s.Group()+"/v1\n  kind: Widget\n  current: status.stage == 'Serving'\n  failed: status.stage == 'Broken'\n")
	p := s.start(w, rules).reports("widget")
	s.SetStatus(w, Fields{"stage": "Broken"})
	p.ends(result.Failed)
	s.SetStatus(w, Fields{"stage": "Serving"})
	s.start(w, rules).ends(result.Met)
	s.start(w, "--rules=- apiVersion: a/v1\n  kind: A\n  current: status.(").ends(result.Invalid, "line 3")
}
