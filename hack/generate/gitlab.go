package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/version"
)

// gitlabJob is what differs between the component and the template.
type gitlabJob struct {
	stage string
	// inputs, hidden and keywords are further YAML: for the spec, before the job, and in it.
	inputs, hidden, keywords string
	// variable formats a variable from its name and its input's.
	variable string
	// renamed has the inputs whose own names are taken by the job's.
	renamed map[string]string
}

// gitlabTemplate is the file for `include: remote`. It runs in the deploy stage, and GitLab expands variables in its inputs.
func gitlabTemplate(string) string {
	return gitlabJob{stage: "deploy", variable: "    %s: $[[ inputs.%s ]]\n"}.file()
}

// optional returns the name of a hidden job that holds a keyword only if its input is not empty, and that job's YAML.
// An empty `needs` would start the job at once, empty `tags` would replace the default ones, and an environment must
// have a name. So the job is defined twice: with an empty input both have one name, and the later one wins.
func optional(input, empty, keyword string) (name, text string) {
	prefix := ".kubewait " + input + "=" // some versions of GitLab fill in only one input in a name
	name = fmt.Sprintf("%q", prefix+"$[[ inputs."+input+" ]].")
	return name, fmt.Sprintf("%s:\n  %s\n%q:\n  stage: $[[ inputs.stage ]]\n", name, keyword, prefix+empty+".")
}

// gitlabComponent runs in the last stage, and so after the deploy.
func gitlabComponent(string) string {
	needs, needsJob := optional("needs", "[]", "needs: $[[ inputs.needs ]]")
	tags, tagsJob := optional("tags", "[]", "tags: $[[ inputs.tags ]]")
	environment, environmentJob := optional("environment", "", `environment: {name: "$[[ inputs.environment ]]", action: verify}`)
	return gitlabJob{
		stage: ".post", variable: "    %s:\n      value: $[[ inputs.%s ]]\n      expand: false\n",
		renamed: map[string]string{"rules": "readiness-rules"},
		inputs: `    needs:
      description: "The jobs to run after, whatever their stage. Without it the job runs after all earlier stages."
      type: array
      default: []
    environment:
      description: "The environment whose variables and agent access the job gets."
      default: ""
    rules:
      description: "The job's rules. Give it those of the deploy job."
      type: array
      default: [{when: on_success}]
    tags:
      description: "The runner's tags."
      type: array
      default: []
`,
		hidden: "# Each pair has one name when its input is empty, and then the second wins.\n" + needsJob + tagsJob + environmentJob,
		keywords: "  extends: [" + needs + ", " + tags + ", " + environment + `]
  rules: $[[ inputs.rules ]]
  before_script: []
  after_script: []
`,
	}.file()
}

// file leaves out credentials, which belong in masked variables, and the reports, which the job owns.
func (job gitlabJob) file() string {
	var inputs, variables strings.Builder
	for _, in := range config.Declared() {
		if !slices.Contains([]string{"token", "kubeconfig-data", "status-file", "junit-file", "dotenv-file"}, in.Name) {
			name := cmp.Or(job.renamed[in.Name], in.Name)
			fmt.Fprintf(&inputs, "    %s:\n      description: %s\n      default: \"\"\n", name, description(in))
			fmt.Fprintf(&variables, job.variable, in.ActionVariable(), name)
		}
	}
	return generated + `spec:
  inputs:
    job-name:
      description: "The job's name."
      default: kubewait
    stage:
      description: "The job's stage."
      default: ` + job.stage + `
    image:
      description: "The kubewait image, such as ghcr.io/OWNER/kubewait:` + strings.TrimSuffix(version.String(), "-dev") + `."
` + job.inputs + inputs.String() + "---\n" + job.hidden + `"$[[ inputs.job-name ]]":
  stage: $[[ inputs.stage ]]
` + job.keywords + `  image:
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
