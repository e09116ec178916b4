package explain

import (
	"fmt"
	"net/url"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// nextCommand returns a command with which the user can investigate the object, or "". The command is safe to paste
// into a shell.
func nextCommand(o result.Object, folds []folded) string {
	kubectl := "kubectl" + o.Context.Flag("--context")
	if o.Namespace != "" {
		kubectl += " -n " + quote.ShellWord(o.Namespace)
	}
	switch {
	case o.Last == nil || o.Reason == verdict.NotFound || o.Reason == verdict.JobVanished:
		return ""
	case o.Context.ArgoCD != "":
		return nextArgoCommand(o, folds)
	case o.Virtual != nil:
		return fmt.Sprintf(o.Virtual.Command, quote.ShellWord(o.Namespace), quote.ShellWord(o.Name)) + o.Context.Flag(o.Virtual.ContextFlag)
	case len(folds) == 0:
		return kubectl + " describe " + quote.ShellWord(o.String())
	case folds[0].Logs == verdict.NoLogs:
		return kubectl + " describe pod " + quote.ShellWord(folds[0].Pod)
	}
	// Without --previous: while a container waits to restart, the kubelet serves the log of its last run.
	return fmt.Sprintf("%s logs %s -c %s", kubectl, quote.ShellWord(folds[0].Pod), quote.ShellWord(folds[0].Container))
}

func nextArgoCommand(o result.Object, folds []folded) string {
	key, isResource := applicationOf(o)
	name := quote.ShellWord(key.Namespace + "/" + key.Name)
	switch {
	case o.Kind.Kind == "ApplicationSet" && !isResource:
		return "argocd appset get " + name
	case !isResource:
		return "argocd app get " + name
	case len(folds) == 0 || folds[0].Logs == verdict.NoLogs:
		return "argocd app get " + name + " --output tree=detailed"
	}
	return fmt.Sprintf("argocd app logs %s --kind Pod --namespace %s --name %s --container %s",
		name, quote.ShellWord(o.Namespace), quote.ShellWord(folds[0].Pod), quote.ShellWord(folds[0].Container))
}

// applicationOf returns the Application in whose tree an object was read, or else the object's own key.
func applicationOf(o result.Object) (key object.Key, isResource bool) {
	if o.Context.Application.Name == "" {
		return o.Key, false
	}
	return o.Context.Application, true
}

// pageOf is the address of an Application in Argo CD's web interface, if it was read through that server.
func pageOf(o result.Object) string {
	if _, isResource := applicationOf(o); o.Context.ArgoCD == "" || isResource || o.Kind.Kind != "Application" || o.Last == nil {
		return ""
	}
	return o.Context.ArgoCD + "/applications/" + url.PathEscape(o.Namespace) + "/" + url.PathEscape(o.Name)
}
