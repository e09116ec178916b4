//go:build clients

package clients

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	. "github.com/kubewait/kubewait/test/testcluster"
)

func TestComponentUnderGitLab(t *testing.T) {
	s := newShell(t)
	s.loadBalancer()
	s.Write("repo/k8s/cm.json", ConfigMap("a").String())
	s.checkout()
	s.gitlab(strings.Replace(s.recipe("GitLab CI"), "component: $CI_SERVER_FQDN/OWNER/kubewait/kubewait@v1", "local: templates/kubewait.yml", 1),
		"met: serving at lb.example.com", "(?m)^2$")
}

// The wait checks once, so it passes only if it starts after the deploy has ended.
func TestComponentRunsAfterTheDeployByDefault(t *testing.T) {
	s := newShell(t)
	s.checkout()
	s.gitlab(`
default:
  before_script: ['test "$CI_JOB_NAME" = deploy']
include:
  - local: templates/kubewait.yml
    inputs: {image: kubewait, targets: cm/late, for: "jsonpath={.data.price}=$HOME", timeout: "0"}
deploy:
  stage: deploy
  script: ['sleep 3; kubectl create configmap late --from-literal=price=\$HOME']
`, "configmap/late condition met")
}

// A job with any rules, even ones that always match, is put into merge request pipelines, which jobs with none are not.
func TestComponentHasOnlyTheKeywordsThatItIsGiven(t *testing.T) {
	s := newShell(t)
	s.checkout()
	s.Write("repo/.gitlab-ci.yml", `
include:
  - local: templates/kubewait.yml
    inputs: {job-name: plain, image: kubewait}
  - local: templates/kubewait.yml
    inputs:
      {job-name: full, image: kubewait, needs: [plain], tags: [prod], environment: eu, rules: [{if: '$CI_COMMIT_BRANCH == "main"'}]}
`)
	s.run(0, `cd repo; git add -A; gitlab-ci-local --no-color --home "$PWD/../home" --preview >../merged.yml`)
	type job struct {
		Stage       string
		Needs       *[]struct{ Job string }
		Rules       *[]struct{ If string }
		Tags        *[]string
		Environment *struct{ Name, Action string }
	}
	var merged struct{ Plain, Full job }
	if err := yaml.Unmarshal([]byte(s.Read("merged.yml")), &merged); err != nil {
		t.Fatal(err)
	}
	want := job{
		".post", &[]struct{ Job string }{{"plain"}}, &[]struct{ If string }{{`$CI_COMMIT_BRANCH == "main"`}},
		&[]string{"prod"}, &struct{ Name, Action string }{"eu", "verify"},
	}
	if merged.Plain != (job{Stage: ".post"}) || !reflect.DeepEqual(merged.Full, want) {
		t.Errorf("the jobs are:\n%s", s.Read("merged.yml"))
	}
}

func TestEmptyExpectationUnderGitLab(t *testing.T) {
	s := newShell(t)
	s.Apply(ConfigMap("a"))
	s.checkout()
	s.gitlab(`
include:
  - local: templates/kubewait.yml
    inputs: {job-name: left-out, image: kubewait, targets: cm/a}
  - local: templates/kubewait.yml
    inputs: {job-name: empty, image: kubewait, targets: cm/a, expect-image: ""}
empty:
  allow_failure: {exit_codes: 2}
`, "left-out .*configmap/a condition met", "empty .*the input expect-image is empty")
}
