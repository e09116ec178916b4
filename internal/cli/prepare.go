package cli

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/kubewait/kubewait/internal/argoapi"
	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/kube"
	"github.com/kubewait/kubewait/internal/printer"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

// prepared holds the inputs after they have been read and validated, which needs no request to the cluster.
type prepared struct {
	plan    wait.Plan
	notes   []result.Note
	printer *printer.Printer
	// settings is for the top-level context. contexts has the settings of every context that may be read.
	settings kube.Settings
	contexts []kube.Settings
	// argo replaces settings and contexts for a wait through Argo CD's API.
	argo argoapi.Settings
	err  error
}

func prepare(ctx context.Context, c *config.Config, stdin io.Reader) (p prepared) {
	var connectionErr error
	// The connection is loaded first, so that its credentials can be hidden in every message. Errors in other inputs
	// take precedence over connectionErr.
	switch {
	case c.ThroughArgoCD():
		p.argo, connectionErr = c.ArgoConnection().Load()
	case !bool(c.Local):
		p.settings, connectionErr = connection(c).Load()
	}
	p.printer, p.err = printer.New(printer.Options{
		Format: string(c.Output), Template: c.Template, AllowMissingKeys: c.AllowMissingKeys, ShowManagedFields: c.ShowManagedFields,
	})
	if p.err != nil {
		return p
	}
	p.plan, p.notes, p.err = c.Plan(ctx, stdin)
	p.plan.Whole = p.printer.Whole() || bool(c.ReportOnly) && c.DiagnosticsDir != "" // report-only saves whole pods
	switch {
	case p.err != nil || bool(c.Local) || !p.plan.HasTargets():
	case c.ThroughArgoCD():
		p.err = connectionErr
	default:
		p.err = p.loadContexts(c, connectionErr)
	}
	return p
}

// loadContexts resolves the contexts that the inputs name. topErr is the error from loading the top-level context. It
// is returned only if a wait uses that context or an input names it.
func (p *prepared) loadContexts(c *config.Config, topErr error) error {
	top := &p.settings
	// If --server or --cluster overrides the current context, an entry that names that context means the original. The
	// top-level context then does not take the name, so that the two are loaded separately.
	if len(c.Contexts) > 0 && c.Server+c.Overrides.Context.Cluster == "" {
		top.Name = cmp.Or(top.Name, top.Context)
	}
	if slices.ContainsFunc(p.plan.Waits, func(w wait.Wait) bool { return w.Context == "" && len(w.Targets) > 0 }) ||
		slices.ContainsFunc(c.Contexts, func(named config.NamedContext) bool { return named.Name == top.Name }) ||
		c.Context != "" {
		if topErr != nil {
			return topErr
		}
		p.contexts, p.plan.Context = []kube.Settings{*top}, wait.Context{Name: top.Name, Namespace: top.Namespace}
	}
	for _, named := range c.Contexts {
		if slices.ContainsFunc(p.contexts, func(s kube.Settings) bool { return s.Name == named.Name }) {
			continue
		}
		s, err := connection(c).InContext(named.Name).Load()
		if top.Stored = append(top.Stored, s.Stored...); err != nil {
			return named.Locate(err)
		}
		p.contexts, p.plan.OtherContexts = append(p.contexts, s), append(p.plan.OtherContexts, wait.Context{Name: s.Name, Namespace: s.Namespace})
	}
	return nil
}

func connection(c *config.Config) kube.Connection {
	overrides := c.Overrides
	overrides.CurrentContext, overrides.AuthInfo.Token = c.Context, c.Token
	overrides.ClusterInfo.Server, overrides.ClusterInfo.CertificateAuthority = c.Server, c.CertificateAuthority
	return kube.Connection{Kubeconfig: c.Kubeconfig, KubeconfigData: string(c.KubeconfigData), Overrides: overrides}
}
