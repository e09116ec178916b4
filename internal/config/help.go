package config

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

const examples = `kubewait waits until Kubernetes objects are really ready, fails early when they cannot get there, and says why.

  # A rollout and a Job
  kubewait deploy/web job/migrate -n shop

  # Everything that was just applied, or that a release holds
  kubectl apply -f k8s/ -o name | kubewait -f -
  helm get manifest shop | kubewait -f -

  # Any "kubectl wait" line; the pods need not exist yet
  kubewait pods -l app=operator --for=condition=Ready --timeout=2m

  # A load balancer's address
  kubewait svc/web -o 'jsonpath={.status.loadBalancer.ingress[0].ip}'

  # Done, but stop if it fails
  kubewait backup/nightly --for=jsonpath=.status.phase=Completed --fail-on=jsonpath=.status.phase=Failed

  # At least three, and they stay up
  kubewait pods -l app=db --min-count=3 --stable-for=30s

  # An expression, or a line in the log
  kubewait sts/db --for='cel=status.readyReplicas >= 2'
  kubewait deploy/web --for='log=listening on [0-9]+'

  # Gone, with its pods
  kubewait ds/agent --for=delete --wait-for-old-pods

Exit codes: 0 met, 1 timeout, 2 invalid input, 3 failed, 4 cluster error, 130 cancelled.

Each flag is also a variable (--max-restarts is KUBEWAIT_MAX_RESTARTS). kubectl's connection flags work too.

`

// Help is the text of --help.
func Help() string {
	var text strings.Builder
	text.WriteString(examples)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, in := range Declared() {
		flag, help := "    --"+in.Name, in.Help
		if in.Short != "" {
			flag = "-" + in.Short + ", --" + in.Name
		}
		if in.Default != "" && in.Default != "false" {
			help += " (default " + in.Default + ")"
		}
		_, _ = fmt.Fprintf(table, "  %s\t%s\n", flag, help)
	}
	_ = table.Flush()
	return text.String()
}
