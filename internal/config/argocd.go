package config

import (
	"strings"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubewait/kubewait/internal/argoapi"
	"github.com/kubewait/kubewait/internal/wait"
)

// ThroughArgoCD reports whether the waits read through Argo CD's API. The argocd command's environment variables, such
// as ARGOCD_SERVER, never switch this on by themselves.
func (c *Config) ThroughArgoCD() bool { return bool(c.ArgoCD) || c.ArgoCDServer != "" }

// ArgoConnection is how the inputs and the variables say to reach Argo CD.
func (c *Config) ArgoConnection() argoapi.Connection {
	return argoapi.Connection{
		Server: c.ArgoCDServer, Token: c.ArgoCDToken, CertificateAuthority: c.CertificateAuthority,
		Insecure: c.Overrides.ClusterInfo.InsecureSkipTLSVerify, Environment: c.environment,
	}
}

// checkForArgoCD refuses a wait for what Argo CD's API cannot show.
func checkForArgoCD(e *locatedEntry, w *wait.Wait) error {
	if w.Local {
		return invalid("local", "it reads no cluster, so it cannot be combined with argocd or argocd-server")
	}
	if e.line > 0 && e.Context != "" {
		return invalid("context", "no kubeconfig is read through Argo CD's API, which reaches every cluster that it deploys to; leave the key out")
	}
	for _, t := range w.Targets {
		if argoapi.Kinds().Resolve(t.Kind) == nil {
			return invalid("targets", "through Argo CD's API a target is an Application or an ApplicationSet, as in app/shop or appset/regions, "+
				"and %.300q is neither; wait for the Application that manages it, or use a kubeconfig", strings.TrimSuffix(t.Kind.String()+"/"+t.Name, "/"))
		}
	}
	selector, _ := fields.ParseSelector(w.Fields) // it has been parsed before
	for _, term := range selector.Requirements() {
		if term.Field != "metadata.name" && term.Field != "metadata.namespace" {
			return invalid("field-selector", "%.300q cannot select Applications; use metadata.name or metadata.namespace", term.Field)
		}
	}
	return nil
}
