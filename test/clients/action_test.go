//go:build clients

package clients

import (
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

func (s *shell) loadBalancer() {
	s.Apply(Deployment("web", Container(Idle, 0)), Service("web", Spec(Fields{"type": "LoadBalancer"})))
	s.SetStatus("svc/web", Fields{"loadBalancer": Fields{"ingress": []Fields{{"hostname": "lb.example.com"}}}})
}

func TestActionUnderAct(t *testing.T) {
	s := newShell(t)
	s.loadBalancer()
	s.Apply(Job("migrate", `echo '::set-output name=result::forged'; echo 'x ##[set-output name=reason]forged'; exit 3`))
	s.checkout()
	steps := s.recipe("A load balancer's address in the next step") + `
- id: broken
  uses: ./
  continue-on-error: true
  with:
    binary: kubewait
    targets: job/migrate
    for: |
      cel=!has(status.x) && '$(touch injected)' != "` + "`touch injected`" + `"
      condition=Complete
- run: |
    echo "later: $RESULT $REASON $COUNT $CODE"
    grep -c BackoffLimitExceeded "$FILE"
    test ! -e injected
  env:
    RESULT: ${{ steps.broken.outputs.result }}
    REASON: ${{ steps.broken.outputs.reason }}
    COUNT: ${{ steps.broken.outputs.count }}
    CODE: ${{ fromJSON(steps.broken.outputs.status).objects[0].pods[0].exitCode }}
    FILE: ${{ steps.broken.outputs.status-file }}
`
	s.act(0, steps, "from the action's source", "serving at lb.example.com", "later: failed BackoffLimitExceeded 0 3")
}

func TestFirstRecipesUnderAct(t *testing.T) {
	s := newShell(t)
	s.Write("repo/k8s/web.json", Deployment("web", Container(Idle, 0)).String())
	s.run(0, `cp -r "$ROOT/test/clients/testdata/chart" repo`)
	s.checkout()
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait")
	s.act(0, s.recipe("With kubectl")+s.recipe("With Helm"),
		"deployment.apps/web condition met", "release.helm.sh/shop condition met")
}

func TestDiagnosticsUnderAct(t *testing.T) {
	s := newShell(t)
	s.Apply(Job("migrate", "echo column exists; exit 3"))
	s.checkout()
	const steps = `
- uses: ./
  with: {targets: job/migrate, diagnostics-dir: diagnostics}
- if: failure()
  run: grep -r 'column exists' diagnostics
`
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait")
	s.act(1, steps, `diagnostics/\S+:column exists`)
}

func TestEmptyExpectationUnderAct(t *testing.T) {
	s := newShell(t)
	s.Apply(ConfigMap("a"))
	s.checkout()
	s.env = append(s.env, "KUBEWAIT_BINARY=kubewait")
	s.act(0, `
- id: left-out
  uses: ./
  with: {targets: cm/a}
- id: empty
  uses: ./
  continue-on-error: true
  with:
    targets: cm/a
    expect-image: ${{ steps.left-out.outputs.mistyped }}
- run: echo "left out is $LEFT_OUT, and empty is $EMPTY"
  env:
    LEFT_OUT: ${{ steps.left-out.outputs.result }}
    EMPTY: ${{ steps.empty.outputs.result }}
`, "the input expect-image is empty", "left out is met, and empty is invalid")
}
