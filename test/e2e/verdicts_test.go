package e2e

import (
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestServiceNeedsAPodThatServesIt(t *testing.T) {
	s := parallel(t)
	s.Apply(
		Pod("named", Container(Idle, 0)), Service("named", Spec(Fields{"ports": []Fields{{"port": 80, "targetPort": "http"}}})),
		Pod("early", Container(Idle, 600)), Service("early", Spec(Fields{"publishNotReadyAddresses": true})),
	)
	s.Start("pod/named").Ends(result.Met)
	s.Until("endpointslices -l kubernetes.io/service-name=early", "{.items[*].endpoints[*].conditions.ready}", "true")
	s.Start("svc/named --timeout=0").Ends(result.Timeout).Because("NoEndpoints")
	s.Start("svc/early --timeout=0").Ends(result.Timeout).Because("NoEndpoints")
}

func TestPodDoesNotPassOnItsOldImage(t *testing.T) {
	s := parallel(t)
	// The container ignores SIGTERM, so it goes on running for the whole grace period.
	s.Apply(Pod("web", Container("sleep 100000 & wait", 0), Spec(Fields{"terminationGracePeriodSeconds": 30})))
	s.Start("pod/web").Ends(result.Met)
	s.Kubectl("set image pod/web main=busybox:1.37")
	s.Start("pod/web --timeout=0").Ends(result.Timeout)
}
