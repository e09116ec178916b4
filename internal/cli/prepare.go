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

// prepared is the inputs made ready for a wait, with no request to the cluster.
type prepared struct {
	plan    wait.Plan
	notes   []result.Note
	printer *printer.Printer
	// settings are those of the top-level context. contexts has those of each context that may be read.
	settings kube.Settings
	contexts []kube.Settings
	// argo takes the place of both for a wait through Argo CD's API.
	argo argoapi.Settings
	err  error
}

func prepare(ctx context.Context, c *config.Config, stdin io.Reader) (p prepared) {
	var connectionErr error
	switch { // first, for the credentials that no message may show; its error comes after those of other inputs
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
	p.plan.Whole = p.printer.Whole() || bool(c.ReportOnly) && c.DiagnosticsDir != "" // a report saves the pods that it has read
	switch {
	case p.err != nil || bool(c.Local) || !p.plan.HasTargets():
	case c.ThroughArgoCD():
		p.err = connectionErr
	default:
		p.err = p.loadContexts(c, connectionErr)
	}
	return p
}

// loadContexts resolves the contexts that the inputs name. topErr is the error of the top-level one, which matters only
// if a wait is in that context or an input names it.
func (p *prepared) loadContexts(c *config.Config, topErr error) error {
	top := &p.settings
	// With another server, the current context is not the one that an entry means by that name.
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
