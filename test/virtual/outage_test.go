package virtual

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

func TestOutageIsRiddenOutWithOneWarning(t *testing.T) {
	for _, code := range []int{500, 502, 503, 429} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			play(t, code%2 == 0, func(s *scene) {
				web := s.deploy("web", 1)
				p := s.Start("deploy/web").Reports("0 of 1 pod")
				s.Inject(Refuse(code, 0))
				s.Cut()
				web.pods[0].serve()
				p.Reports("retrying").Outlasts(time.Minute)
				s.Inject(nil)
				if log := p.Ends(result.Met).Log(); strings.Count(log, "retrying") != 1 {
					s.t.Error("an outage should cost one warning")
				}
			})
		})
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.Inject(Refuse(429, time.Hour))
		s.Start("cm/a --timeout=20s").Ends(result.Error, "429")
		if requests := s.Requests(); len(requests) != 1 {
			s.t.Errorf("the requests were %q", requests)
		}
	})
}

func TestRefusedTokenIsRetriedAndThenNamed(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.Inject(Refuse(http.StatusUnauthorized, 0))
		s.Start("deploy/web").Ends(result.Error, "(?s)warning: retrying: [^\n]*Unauthorized.*has not expired").Because("Unauthorized")
	})
}

func TestChangeInAGapIsNotMissed(t *testing.T) {
	expired := func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = fmt.Fprint(w, Fields{"type": "ERROR", "object": Fields{"kind": "Status", "code": 410}})
		return true
	}
	cutWith := func(fault Fault) func(*Proxy) {
		return func(p *Proxy) {
			p.Inject(fault)
			p.Cut()
		}
	}
	for name, c := range map[string]struct {
		isHTTP2 bool
		then    func(*Proxy)
		// within is how many seconds it may take to see the change.
		within float64
	}{
		"cut":                 {http2, (*Proxy).Cut, 1},
		"silent HTTP/1.1":     {http1, func(*Proxy) {}, 26},
		"silent HTTP/2":       {http2, func(*Proxy) {}, 8},
		"expired watch":       {http1, cutWith(When(isWatch, expired)), 1},
		"410 for a watch":     {http2, cutWith(When(isWatch, Refuse(410, 0))), 1},
		"watches break":       {http2, cutWith(When(isWatch, Refuse(502, 0))), 1},
		"watches end at once": {http2, cutWith(When(isWatch, func(http.ResponseWriter, *http.Request) bool { return true })), 1},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, c.isHTTP2, func(s *scene) {
				s.Create(ConfigMap("lock"))
				p := s.Start("cm/lock --for=delete").Reports("not been requested")
				s.Freeze()
				s.Delete("cm/lock")
				c.then(s.Proxy)
				if took := p.Ends(result.Met).Status.Elapsed; took > c.within {
					s.t.Errorf("it took %v seconds", took)
				}
			})
		})
	}
}

func TestNoGreenOnAStaleView(t *testing.T) {
	play(t, http1, func(s *scene) {
		s.Create(ConfigMap("flag", Fields{"data": Fields{"state": "on"}}))
		p := s.Start("cm/flag --for=jsonpath=.data.state=on --stable-for=15s").Reports("✓ configmap/flag")
		s.Freeze()
		s.Patch("cm/flag", Fields{"data": Fields{"state": "off"}})
		p.Reports(`is "off"`).Ends(result.Timeout)
	})
}

func TestWhatIsNotAClusterDeletesNothing(t *testing.T) {
	play(t, http2, func(s *scene) {
		empty := func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = io.WriteString(w, "{}")
			return true
		}
		for _, fault := range []Fault{Refuse(404, 0), empty} {
			s.Inject(fault)
			s.Start("cm/lock widgets/w --for=delete").Ends(result.Error, "check the server's address")
			s.Start("cm/lock --for=delete").Ends(result.Error, "check the server's address")
		}
	})
}

func TestGroupThatFailsDiscoveryDeletesNothing(t *testing.T) {
	play(t, http2, func(s *scene) {
		stale := Fields{"metadata": Fields{"name": widgets.Group}, "versions": []Fields{{"version": "v1", "freshness": "Stale"}}}
		aggregated := func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/apis" {
				_, _ = fmt.Fprint(w, Fields{"kind": "APIGroupDiscoveryList", "items": []Fields{stale}})
			}
			return r.URL.Path == "/apis"
		}
		for _, fault := range []Fault{aggregated, When(pathHas("/apis/example.com/"), Refuse(503, 0))} {
			s.Inject(fault)
			s.Start("widgets.example.com/w --for=delete").Ends(result.Timeout, "fails discovery")
		}
	})
}

func TestLogThatCannotBeReadIsAnError(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.pod("web", "1.36").serve()
		s.Start("pod/web").Ends(result.Met)
		s.Inject(When(pathHas("/log"), Refuse(http.StatusInternalServerError, 0)))
		s.Start("pod/web --fail-on=log=FATAL").Ends(result.Error).Because("LogUnreadable")
	})
}

func TestServerWithoutWorkloadKinds(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.operator()
		noApps := When(pathHas("/apis/apps/v1/"), Refuse(404, 0))
		s.Inject(noApps)
		s.Start("widget/db").Ends(result.Met, "answers 404 for deployments")
		s.Start("widget/db --strict").Ends(result.Failed).Because("Forbidden")
		s.Start("deploy/web --for=delete").Ends(result.Timeout)

		groups := Fields{"kind": "APIGroupList", "groups": []Fields{{"name": widgets.Group, "versions": []Fields{{"version": "v1"}}}}}
		s.Inject(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/apis" {
				return noApps(w, r)
			}
			_, _ = fmt.Fprint(w, groups)
			return true
		})
		s.Start("widget/db --strict").Ends(result.Met).Lacks("warning")
	})
}

func TestShortRunOf404sHidesNoWorkload(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.operator().pods[0].crashLoop()
		var refused atomic.Int64
		s.Inject(When(func(r *http.Request) bool { return pathHas("/deployments")(r) && refused.Add(1) <= 2 }, Refuse(404, 0)))
		s.Start("widget/db").Ends(result.Failed).Because("CrashLoopBackOff")
	})
}

func TestTimeoutNamesTheClusterThatIsLate(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.addContext("spoke", http2)
		s.Create(ConfigMap("a"))
		s.Start("", "--waits=[{targets: cm/a}, {targets: cm/b, context: spoke}]").
			Ends(result.Timeout, `configmaps/b \(context spoke\)`).Because("NotFound").Objects("met", "pending in spoke")
	})
}

func TestClusterThatIsDownStallsNoOther(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.addContext("down", http2).Inject(Hang)
		s.addContext("refusing", http2).Inject(Refuse(http.StatusForbidden, 0))
		s.Create(ConfigMap("flag"))
		s.deploy("web", 1).pods[0].crashLoop()
		s.Start("--connect-timeout=3m", "--waits=[{targets: cm/flag, context: down}, {targets: deploy/web}]").
			Ends(result.Failed, `deployment/web \(context test\)`, "kubectl --context test")
		s.Start("", "--waits=[{targets: cm/flag, context: down}, {targets: cm/flag}]").
			Ends(result.Error, "context down: the API server was not reached").Objects("pending in down", "met")
		s.Start("", "--waits=[{targets: cm/flag, context: refusing}, {targets: cm/flag}]").
			Ends(result.Error, "context refusing: no permission").Objects("pending in refusing", "met")
	})
}
