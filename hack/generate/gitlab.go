package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/version"
)

// optional returns the name of a hidden job that holds a keyword only if its input is not empty, and that job's YAML.
// No value of these keywords means the same as leaving them out, and GitLab has no null input and no other conditional.
// So the job is named after the input's value, and a job with no keyword has the name that an empty input gives.
// GitLab keeps the later of the two. If it ever kept the first or merged them, that job would extend itself, so the
// pipeline would be refused and not run with an empty keyword.
func optional(input, empty, keyword string) (name, text string) {
	prefix := ".kubewait " + input + "=" // some versions of GitLab fill in only one input in a name
	name, unset := fmt.Sprintf("%q", prefix+"$[[ inputs."+input+" ]]."), fmt.Sprintf("%q", prefix+empty+".")
	return name, fmt.Sprintf("%s:\n  extends: %s\n  %s\n%[2]s:\n  stage: $[[ inputs.stage ]]\n", name, unset, keyword)
}

// gitlabComponent runs in the last stage, and so after the deploy. It leaves out credentials, which belong in masked
// variables, and the reports, which the job owns.
func gitlabComponent(string) string {
	var names []string
	hidden := "# Each keyword is left out when its input is empty: the pair then has one name, and the second job replaces the first.\n"
	for _, o := range []struct{ input, empty, keyword string }{
		{"needs", "[]", "needs: $[[ inputs.needs ]]"},
		{"rules", "[]", "rules: $[[ inputs.rules ]]"},
		{"tags", "[]", "tags: $[[ inputs.tags ]]"},
		{"environment", "", `environment: {name: "$[[ inputs.environment ]]", action: verify}`},
	} {
		name, text := optional(o.input, o.empty, o.keyword)
		names, hidden = append(names, name), hidden+text
	}
	var inputs, variables strings.Builder
	for _, in := range config.Declared() {
		if slices.Contains([]string{"token", "argocd-token", "kubeconfig-data", "status-file", "junit-file", "dotenv-file"}, in.Name) {
			continue
		}
		name := in.Name
		if name == "rules" { // that name is taken by the job's
			name = "readiness-rules"
		}
		fmt.Fprintf(&inputs, "    %s:\n      description: %s\n      default: %q\n", name, description(in), whenLeftOut(in))
		fmt.Fprintf(&variables, "    %s:\n      value: $[[ inputs.%s ]]\n      expand: false\n", in.ActionVariable(), name)
	}
	return generated + `spec:
  inputs:
    job-name:
      description: "The job's name."
      default: kubewait
    stage:
      description: "The job's stage."
      default: .post
    image:
      description: "The kubewait image, such as ghcr.io/OWNER/kubewait:` + strings.TrimSuffix(version.String(), "-dev") + `."
    needs:
      description: "The jobs to run after, whatever their stage. Without it the job runs after all earlier stages."
      type: array
      default: []
    environment:
      description: "The environment whose variables and agent access the job gets."
      default: ""
    rules:
      description: "The job's rules. Give it those of the deploy job. Without them it runs when any job with no rules does."
      type: array
      default: []
    tags:
      description: "The runner's tags."
      type: array
      default: []
` + inputs.String() + "---\n" + hidden + `"$[[ inputs.job-name ]]":
  stage: $[[ inputs.stage ]]
  extends: [` + strings.Join(names, ", ") + `]
  before_script: []
  after_script: []
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  variables:
` + variables.String() + `    INPUT_STATUS_FILE: kubewait/status.json
    INPUT_JUNIT_FILE: kubewait/junit.xml
    INPUT_DOTENV_FILE: kubewait/wait.env
  script:
    - kubewait
  artifacts:
    when: always
    paths:
      - kubewait/
    reports:
      dotenv: kubewait/wait.env
      junit: kubewait/junit.xml
`
}
