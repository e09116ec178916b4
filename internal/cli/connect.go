package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kube"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/transport"
	"github.com/kubewait/kubewait/internal/wait"
)

// connect returns a client for each context, by its name. None makes a request until a wait needs its cluster.
func (in *invocation) connect(ctx context.Context, events chan<- cluster.Event) (map[string]*kube.Client, error) {
	clients := map[string]*kube.Client{}
	for _, settings := range in.contexts {
		named := result.Context{Name: settings.Name, IsOneOfSeveral: len(in.plan.OtherContexts) > 0}
		client, err := kube.Connect(ctx, settings, kube.Listeners{
			Events:       events,
			Tails:        in.tailOptions(named),
			PluginOutput: func(line string) { in.log.Note(result.Note{Text: named.Says("credential plugin: " + line)}) },
			Token:        func(token string) { in.log.Hide(nil, []string{token}) },
		})
		if err != nil {
			return nil, errors.New(named.Says(err.Error()))
		}
		clients[settings.Name] = client
		if i := slices.IndexFunc(in.plan.Waits, func(w wait.Wait) bool { return cmp.Or(w.Context, in.plan.Context.Name) == settings.Name }); i >= 0 {
			in.open(settings, client.Address(), cmp.Or(in.config.Namespace, in.plan.Waits[i].Namespace, settings.Namespace))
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

// open says which cluster a wait is on, since a wrong one looks just like objects that are not there yet.
func (in *invocation) open(settings kube.Settings, server, namespace string) {
	text := fmt.Sprintf("waiting up to %s", in.plan.Timeout())
	if in.config.Timeout == 0 {
		text = "checking once"
	}
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	text += fmt.Sprintf(" on %s, namespace %s", server, namespace)
	if settings.Context != "" {
		text += ", context " + settings.Context
	}
	in.log.Note(result.Note{Text: text})
	if settings.InCluster && (in.environment["CI"] != "" || in.environment["GITLAB_CI"] != "" || report.OnGitHub(in.environment)) {
		in.warn("no kubeconfig is set, so this is the cluster that the CI runner itself runs in; " +
			"for another, set kubeconfig-data, and on GitLab the job's environment")
	}
}
