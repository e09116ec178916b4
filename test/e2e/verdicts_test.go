package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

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

func TestLogThatCannotBeReadIsAnError(t *testing.T) {
	s := parallel(t)
	s.Apply(Pod("web", Container(Idle, 0)))
	s.Start("pod/web").Ends(result.Met)
	var proxy *Proxy
	proxy, s.Access = s.Proxied(true)
	proxy.Inject(When(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/log") }, Refuse(http.StatusInternalServerError, 0)))
	s.Start("pod/web --fail-on=log=FATAL --timeout=8s").Ends(result.Error)
}

func TestSlowServerGivesAPlainTimeout(t *testing.T) {
	s := parallel(t)
	var proxy *Proxy
	proxy, s.Access = s.Proxied(true)
	proxy.Inject(func(http.ResponseWriter, *http.Request) bool {
		time.Sleep(2500 * time.Millisecond)
		return false
	})
	s.Start("cm/none --timeout=10s").Ends(result.Timeout).Because("NotFound")
}
