package e2e

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestOperatorsResourceIsFollowedToThePod(t *testing.T) {
	s := parallel(t)
	w := s.operator(Container(Crash, 30))
	s.Start(w+quick).Ends(result.Failed, "✗ deployment/db", "│ cannot reach the database").Because("CrashLoopBackOff")
	s.Start(w + " --follow=false").Ends(result.Met)
	s.Start(w + " --exclude=deploy/d*").Ends(result.Met)
	s.Access = s.Role(Allow("get list watch", "widgets"))
	s.Start(w).Ends(result.Met, "warning: ")
}

func TestRulesReplaceTheBuiltInOne(t *testing.T) {
	s := parallel(t)
	w := s.Widget("db", Conditions("Ready", "True"), Fields{"stage": "Warming"})
	rules := "--rules=" + s.Write("rules.yaml", "- apiVersion: "+s.Group()+"/v1\n  kind: Widget\n  current: status.stage == 'Serving'\n  failed: status.stage == 'Broken'\n")
	p := s.Start(w, rules).Reports("widget")
	s.SetStatus(w, Fields{"stage": "Broken"})
	p.Ends(result.Failed)
	s.SetStatus(w, Fields{"stage": "Serving"})
	s.Start(w, rules).Ends(result.Met)
	s.Start(w, "--rules=- apiVersion: a/v1\n  kind: A\n  current: status.(").Ends(result.Invalid, "line 3")
}
