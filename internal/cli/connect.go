package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/argoapi"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/kube"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/transport"
	"github.com/kubewait/kubewait/internal/wait"
)

// client reads the evidence of one context, once the engine has stopped.
type client interface {
	explain.Reader
	FinishTails(context.Context)
}

// connected is a wait's connection, either to clusters or to Argo CD.
type connected interface {
	// clients returns a client for each context that may have been read, keyed by context name.
	clients() map[string]client
	close()
}

type clusters map[string]*kube.Client

func (all clusters) clients() map[string]client {
	clients := map[string]client{}
	for name, each := range all {
		clients[name] = each
	}
	return clients
}

func (all clusters) close() {
	for _, each := range all {
		each.EndPlugin()
	}
}

type argoCD struct{ *argoapi.Client }

func (a argoCD) clients() map[string]client {
	clients := map[string]client{"": a.Client}
	for name, each := range a.Resources() {
		clients[name] = each
	}
	return clients
}

func (argoCD) close() {}

func (in *invocation) connectToArgoCD(ctx context.Context, events chan<- cluster.Event, sources *wait.Sources) (connected, error) {
	gateway := argoapi.Connect(ctx, in.argo, events, in.tailOptions(result.Context{}))
	sources.Gateway = gateway
	in.log.Note(result.Note{Text: in.describeTimeout() + " through Argo CD at " + gateway.Address()})
	return argoCD{gateway}, nil
}

// connectToClusters makes a client for each context. A client makes no request until a wait needs its cluster.
func (in *invocation) connectToClusters(ctx context.Context, events chan<- cluster.Event, sources *wait.Sources) (connected, error) {
	clients := clusters{}
	for _, settings := range in.contexts {
		named := result.Context{Name: settings.Name, IsOneOfSeveral: len(in.plan.OtherContexts) > 0}
		settings.Dial = in.Dial
		client, err := kube.Connect(ctx, settings, kube.Listeners{
			Events:       events,
			Tails:        in.tailOptions(named),
			PluginOutput: func(line string) { in.log.Note(result.Note{Text: named.Says("credential plugin: " + line)}) },
			Token:        func(token string) { in.log.Hide(nil, []string{token}) },
		})
		if err != nil {
			return nil, errors.New(named.Says(err.Error()))
		}
		clients[settings.Name], sources.Clusters[settings.Name] = client, client
		if i := slices.IndexFunc(in.plan.Waits, func(w wait.Wait) bool {
			return cmp.Or(w.Context, in.plan.Context.Name) == settings.Name && len(w.Targets) > 0
		}); i >= 0 {
			in.logCluster(settings, client.Address(), cmp.Or(in.config.Namespace, in.plan.Waits[i].Namespace, settings.Namespace))
		}
	}
	return clients, nil
}

func (in *invocation) tailOptions(named result.Context) transport.TailOptions {
	options := transport.TailOptions{Keep: int(in.config.LogLines), Warn: func(text string) { in.warn(named.Says(text)) }}
	if in.config.LiveLogs {
		options.Print = func(pod, container, line string) bool { return in.log.PodLine(pod, named.Label(container), line) }
	}
	return options
}

func (in *invocation) describeTimeout() string {
	text := fmt.Sprintf("waiting up to %s", in.plan.Timeout())
	if in.config.Timeout == 0 {
		text = "checking once"
	}
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	return text
}

// logCluster logs which cluster a wait uses, since the wrong cluster looks just like objects that do not exist yet.
func (in *invocation) logCluster(settings kube.Settings, server, namespace string) {
	text := in.describeTimeout() + fmt.Sprintf(" on %s, namespace %s", server, namespace)
	if settings.Context != "" {
		text += ", context " + settings.Context
	}
	in.log.Note(result.Note{Text: text})
	if settings.InCluster && (in.environment["CI"] != "" || in.environment["GITLAB_CI"] != "" || report.OnGitHub(in.environment)) {
		in.warn("no kubeconfig is set, so this is the cluster that the CI runner itself runs in; " +
			"for another, set kubeconfig-data, and on GitLab the job's environment")
	}
}
