package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/result"
)

// kubeContext is the engine's state for the cluster of one kubeconfig context. It is created when a wait first needs
// that cluster, so a context that no wait needs gets no request.
type kubeContext struct {
	result.Context
	engine    *Engine
	namespace string
	// server is nil when all the objects come from files.
	server    cluster.Cluster
	cache     *cache.Cache
	discovery discovery
	refresher refresher
	// neededAt is when the context was created. connect-timeout counts from this time.
	neededAt time.Time
	outage
}

// context returns the named context, which must be in the plan. An empty name means the top-level context.
func (e *Engine) context(name string) *kubeContext {
	name = cmp.Or(name, e.plan.Context.Name)
	if k := e.byName[name]; k != nil {
		return k
	}
	k := &kubeContext{engine: e, namespace: e.plan.Context.Namespace, server: e.sources.Clusters[name], neededAt: e.now}
	k.Context = result.Context{Name: name, IsOneOfSeveral: len(e.plan.OtherContexts) > 0}
	if i := slices.IndexFunc(e.plan.OtherContexts, func(other Context) bool { return other.Name == name }); i >= 0 {
		k.IsOther, k.namespace = true, e.plan.OtherContexts[i].Namespace
	}
	if gateway := e.sources.Gateway; gateway != nil {
		k.server, k.ArgoCD = gateway, gateway.Address()
	}
	k.cache = cache.New(name, k.server, &e.clock)
	k.cache.StreamPerName = k.isPartial()
	e.addContext(k)
	return k
}

func (e *Engine) addContext(k *kubeContext) { e.contexts, e.byName[k.Name] = append(e.contexts, k), k }

// use returns a context, and records that the run reads from it.
func (r *run) use(name string) *kubeContext {
	k := r.engine.context(name)
	if !slices.Contains(r.contexts, k) {
		r.contexts = append(r.contexts, k)
	}
	return k
}

// isNeeded reports whether a wait that has yet to pass reads from the context.
func (k *kubeContext) isNeeded() bool {
	return slices.ContainsFunc(k.engine.runs, func(r *run) bool { return r.phase != phaseMet && slices.Contains(r.contexts, k) })
}

// note tells the user something about the context's cluster, once.
func (k *kubeContext) note(level result.Level, format string, args ...any) {
	k.engine.note(level, "%s", k.Says(fmt.Sprintf(format, args...)))
}

// withContextFlag adds --context to the kubectl commands in a piece of advice, so that a user who pastes a command does
// not change the wrong cluster.
func (k *kubeContext) withContextFlag(advice string) string {
	if k.Name == "" || !strings.Contains(advice, "kubectl ") {
		return advice
	}
	flag := k.Flag("--context") + " " // a plugin takes its flags after its name
	return strings.NewReplacer("kubectl argo rollouts ", "kubectl argo rollouts"+flag, "kubectl ", "kubectl"+flag).Replace(advice)
}
