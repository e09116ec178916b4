// Package deployer makes the table of kinds. Each tool that deploys has a package below this one.
package deployer

import (
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/deployer/argocd"
	"github.com/kubewait/kubewait/internal/deployer/flagger"
	"github.com/kubewait/kubewait/internal/deployer/flux"
	"github.com/kubewait/kubewait/internal/deployer/helm"
	"github.com/kubewait/kubewait/internal/deployer/rollouts"
)

// Table returns every kind that kubewait knows.
func Table() *check.Table {
	return check.NewTable(
		argocd.Kinds(),
		flagger.Kinds(),
		flux.Kinds(),
		helm.Kinds(),
		rollouts.Kinds(),
	)
}
