package recording

import (
	"errors"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Gateway serves a replay in the form of Argo CD's API, with a context for each Application. A recording has no resource
// trees, so each of those contexts shows all of it.
type Gateway struct {
	*Replay
	// contexts has the name of the context of each stream below an Application.
	contexts map[cluster.ID]string
}

var _ cluster.Gateway = Gateway{}

// AsGateway returns the replay as Argo CD's API.
func (p *Replay) AsGateway() Gateway { return Gateway{p, map[cluster.ID]string{}} }

// IsPlain reports whether the recording can be replayed twice, and by a role that may read all of it.
func (r *Recording) IsPlain() bool {
	return len(r.forbidden) == 0 && r.live.answer == nil && len(r.live.early) == 0
}

// Address implements cluster.Gateway.
func (Gateway) Address() string { return "https://argocd.example.com" }

// Serves implements cluster.Gateway.
func (Gateway) Serves(kind kinds.Resource) bool {
	return kind.Group == "argoproj.io" && (kind.Kind == "Application" || kind.Kind == "ApplicationSet")
}

// Below implements cluster.Gateway.
func (g Gateway) Below(kind kinds.Resource, key object.Key) (string, cluster.Cluster) {
	if !g.Serves(kind) || kind.Kind != "Application" {
		return "", nil
	}
	name := key.Namespace + "/" + key.Name
	return name, tree{g, name}
}

// Annotate implements cluster.Cluster. The API can ask only an Application to look.
func (g Gateway) Annotate(a cluster.Annotation) {
	if a.Kind.Kind == "Application" {
		g.Replay.Annotate(a)
		return
	}
	g.schedule(g.now+latency, func() cluster.Event { return cluster.Annotated{Kind: a.Kind, Key: a.Key, Err: errors.ErrUnsupported} })
}

// Route returns an event of the replay as one of the context that has asked for it.
func (g Gateway) Route(event cluster.Event) cluster.Event {
	var id cluster.ID
	switch ev := event.(type) {
	case cluster.Listed:
		ev.IsLossy = true
		id, event = ev.ID, ev
	case cluster.Changed:
		id = ev.ID
	case cluster.Searched:
		id = ev.ID
	}
	if name := g.contexts[id]; name != "" {
		return cluster.From{Context: name, Event: event}
	}
	return event
}

// tree is the context of one Application.
type tree struct {
	Gateway
	name string
}

func (t tree) List(id cluster.ID, scope cluster.Scope) {
	t.contexts[id] = t.name
	t.Replay.List(id, scope)
}

func (t tree) Search(id cluster.ID, log cluster.Log) {
	t.contexts[id] = t.name
	t.Replay.Search(id, log)
}

func (t tree) Discover() {
	t.schedule(t.now+latency, func() cluster.Event {
		return cluster.From{Context: t.name, Event: cluster.Discovered{Catalog: catalog()}}
	})
}
