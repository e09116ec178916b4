package config

import (
	"fmt"
	"strings"
)

const examples = `kubewait waits until your change is live in Kubernetes, and if it cannot be, says what stopped it.

  # A rollout and a Job
  kubewait deploy/web job/migrate -n shop

  # Everything that was just applied, or that a release holds
  kubectl apply -f k8s/ -o name | kubewait -f -
  kubewait --helm-release shop

  # This commit through Flux or Argo CD, down to the pods; this image
  kubewait kustomization/shop -n flux-system --expect-revision="$COMMIT" --refresh
  kubewait deploy/web --expect-image=shop/web:1.4.2

  # Any "kubectl wait" line; the pods need not exist yet
  kubewait pods -l app=operator --for=condition=Ready --timeout=2m

  # A load balancer's address
  kubewait svc/web -o 'jsonpath={.status.loadBalancer.ingress[0].ip}'

  # Done, but stop if it fails
  kubewait backup/nightly --for=jsonpath=.status.phase=Completed \
    --fail-on=jsonpath=.status.phase=Failed

  # At least three, and they stay up
  kubewait pods -l app=db --min-count=3 --stable-for=30s

  # An expression, or a line in the log
  kubewait sts/db --for='cel=status.readyReplicas >= 2'
  kubewait deploy/web --for='log=listening on [0-9]+'

  # Gone, with its pods
  kubewait ds/agent --for=delete --wait-for-old-pods

Exit codes: 0 met, 1 timeout, 2 invalid input, 3 failed, 4 cluster error, 130 cancelled.

Other commands: kubewait help, kubewait help rules [KIND.GROUP], kubewait version,
kubewait completion bash|zsh|fish.

Each flag is also a variable: --max-restarts is KUBEWAIT_MAX_RESTARTS.
kubectl's connection flags work too.
`

// Help is the text of --help.
func Help() string {
	const width, indent = 100, 29
	var text strings.Builder
	text.WriteString(examples)
	for _, in := range Declared() {
		if in.Group != "" {
			fmt.Fprintf(&text, "\n%s:\n", in.Group)
		}
		line, help := "      --"+in.Name, in.Help
		if in.Short != "" {
			line = "  -" + in.Short + ", --" + in.Name
		}
		if in.Default != "" && in.Default != "false" {
			help += " (default " + in.Default + ")"
		}
		for word := range strings.FieldsSeq(help) {
			if len(line)+1+len(word) > width {
				text.WriteString(line + "\n")
				line = ""
			}
			line = fmt.Sprintf("%-*s %s", indent+1, line, word)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
