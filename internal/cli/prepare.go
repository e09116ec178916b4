package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/kube"
	"github.com/kubewait/kubewait/internal/printer"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

// prepared is the inputs made ready for a wait, with no request to the cluster.
type prepared struct {
	plan     wait.Plan
	notes    []result.Note
	printer  *printer.Printer
	settings kube.Settings
	err      error
}

func prepare(ctx context.Context, c *config.Config, stdin io.Reader) (p prepared) {
	var connectionErr error
	if !c.Local { // first, for the credentials that no message may show; its error comes after those of other inputs
		p.settings, connectionErr = connection(c).Load()
	}
	p.printer, p.err = printer.New(printer.Options{
		Format: string(c.Output), Template: c.Template, AllowMissingKeys: c.AllowMissingKeys, ShowManagedFields: c.ShowManagedFields,
	})
	if p.err != nil {
		return p
	}
	p.plan, p.notes, p.err = c.Plan(ctx, stdin)
	p.plan.Namespace, p.plan.Whole, p.err = p.settings.Namespace, p.printer.Whole(), cmp.Or(p.err, connectionErr)
	return p
}

func connection(c *config.Config) kube.Connection {
	overrides := c.Overrides
	overrides.CurrentContext, overrides.AuthInfo.Token = c.Context, c.Token
	overrides.ClusterInfo.Server, overrides.ClusterInfo.CertificateAuthority = c.Server, c.CertificateAuthority
	return kube.Connection{Kubeconfig: c.Kubeconfig, KubeconfigData: string(c.KubeconfigData), Overrides: overrides}
}
