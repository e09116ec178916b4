package e2e

import (
	"strings"
	"testing"

	"github.com/kubewait/kubewait/test/harness"
	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestMain(m *testing.M) { harness.Main(m) }

const quick = harness.Quick

// scene runs kubewait in a test's namespace.
type scene struct{ *harness.Runner }

func parallel(t *testing.T) *scene {
	t.Parallel()
	return alone(t)
}

func alone(t *testing.T) *scene { return &scene{harness.New(NewScene(t))} }

// held makes a Deployment that stays pending until the returned function is called.
func (s *scene) held() (release func()) {
	s.T.Helper()
	s.Apply(Deployment("web", Container(Idle, 0), PodSpec(Fields{"schedulingGates": []Fields{{"name": "example.com/hold"}}})))
	s.Until("pods", "{.items[*].kind}", "Pod")
	return func() {
		s.Patch(strings.TrimSpace(s.Kubectl("get pods -o name")), Spec(Fields{"schedulingGates": nil}))
		s.Until("deploy/web", "{.status.availableReplicas}", "1")
	}
}

func (s *scene) requires(what, path, want string) {
	s.T.Helper()
	if got := s.Kubectl("get "+what, "-o", "jsonpath="+path); got != want {
		s.T.Errorf("%s %s is %q, want %q", what, path, got, want)
	}
}
