package replay

import (
	"strings"
	"testing"
)

// targets has the ways to name what a recording changes, beside the recording's own target. In the selections of
// pods, a ready pod of another repository could make up a quorum.
var targets = map[string][]string{
	"deployment-updated":   {"pods --all", "deploy,pods --all"},
	"statefulset-updated":  {"pods --all"},
	"daemonset-updated":    {"pods --all"},
	"job-runs-again":       {"jobs --all", "pods --all"},
	"flux-arrives":         {"kustomizations --all"},
	"flux-child-arrives":   nil,
	"helmrelease-upgrades": {"--helm-release=shop"},
	"argocd-arrives":       nil,
	"rollout-promoted":     nil,
}

// Each of these conditions but ready holds before the change has arrived.
var conditions = []string{"--for=ready", "--for=create", "--for=jsonpath=.metadata.name", "--for-any=create --for-any=delete"}

var counts = []string{"", "--quorum=1", "--quorum=50% --min-count=0"}

// The second leaves out whatever runs the image, but for a target that is named.
var exclusions = []string{"--exclude=service", "--exclude=*/web*"}

// expectation is one way to name a change, and whether the recording ever has that change.
type expectation struct {
	flag    string
	arrives bool
}

func (s scenario) expectations() []expectation {
	otherDigest := "@sha256:" + strings.Repeat("0", 64)
	list := []expectation{
		{"--expect-image=" + s.pushed[byImage], true},
		{"--expect-image=*/" + s.pushed[byImage], true},
		{"--expect-image=acme/web:9", false},
		{"--expect-image=acme/unused:2", false},
		{"--expect-image=acme/web" + otherDigest, false},
		{"--expect-image=" + s.pushed[byImage] + otherDigest, false},
	}
	if s.pushed[byRevision] != "" {
		list = append(list, expectation{"--expect-revision=" + s.pushed[byRevision], true}, expectation{"--expect-revision=0123456", false})
	}
	return list
}

// No condition, quorum or exclusion lets a wait pass before a pod serves the change, and none but an exclusion keeps it
// from passing afterwards.
func TestEveryExpectationWithEveryTargetConditionQuorumAndExclusion(t *testing.T) {
	for name, more := range targets {
		s := load(t, name)
		for _, target := range append(more, s.pushed["target"]) {
			t.Run(name+"/"+target, func(t *testing.T) {
				t.Parallel()
				for _, expected := range s.expectations() {
					for _, condition := range conditions {
						for _, count := range counts {
							for _, exclusion := range exclusions {
								line := strings.Join([]string{target, expected.flag, condition, count, exclusion, "--timeout=90s"}, " ")
								s.passesOnlyOnceServing(t, line, expected, exclusion != exclusions[0])
							}
						}
					}
				}
			})
		}
	}
}

func (s scenario) passesOnlyOnceServing(t *testing.T, line string, expected expectation, excluded bool) {
	t.Helper()
	got, at := s.run(t, line, 0)
	// A revision is live in a deployer whose workloads have all been left out.
	needsPod := !excluded || strings.HasPrefix(expected.flag, "--expect-image")
	switch met := got.Result == "met"; {
	case met && !expected.arrives:
		t.Errorf("%s passes at %s on a change that never comes", line, at)
	case met && needsPod && s.serving(t, at) == 0:
		t.Errorf("%s passes at %s, before a pod serves", line, at)
	case !met && (expected.arrives && !excluded || got.Result != "timeout"):
		t.Errorf("%s ends at %s as %s: %s: %s", line, at, got.Result, got.Reason, got.Message)
	}
}
