package check

import (
	"slices"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func ownedChild(kind kinds.Resource, o *object.Object, role verdict.Role) Child {
	return Child{Kind: kinds.Ref{APIVersion: kind.APIVersion(), Kind: kind.Kind}, Key: o.Key(), Role: role, Origin: Managed, Optional: true}
}

// ownedKind is a kind that an operator's resource may own, and the role that such an object has.
type ownedKind struct {
	kind kinds.Resource
	role verdict.Role
	// intermediary objects only lead to others, as a StrimziPodSet leads from a Kafka to its pods.
	intermediary bool
}

// ownedChildren returns the workloads, pods, Jobs and claims that the object owns, directly or through other owners.
func (e *evaluation) ownedChildren(ready bool) (children []Child) {
	candidates := e.ownedKinds(ready)
	owners, seen := []string{e.Object.UID}, map[string]bool{e.Object.UID: true}
	for depth := e.Depth; depth < MaxDepth && len(owners) > 0; depth++ {
		var next []string
		for _, uid := range owners {
			for _, candidate := range candidates {
				query := e.ownedQuery(candidate)
				query.Owner = object.AnyOwner(uid)
				found, _ := e.Related.Find(query)
				for _, o := range found {
					switch {
					case seen[o.UID] || o.Terminating():
					case candidate.intermediary:
						next = append(next, o.UID)
					case o.Pod != nil && o.Pod.Finished(): // an operator's old task, which is no crash state
						children = append(children, ownedChild(candidate.kind, o, verdict.Explains))
					default:
						children = append(children, ownedChild(candidate.kind, o, candidate.role))
					}
					seen[o.UID] = true
				}
			}
		}
		owners = next
	}
	return children
}

func (e *evaluation) ownedQuery(candidate ownedKind) Query {
	query := Query{Kind: candidate.kind, Namespace: e.Key.Namespace, Purpose: e.followPurpose()}
	query.Advisory = query.Advisory || candidate.role != verdict.Required
	query.Optional = candidate.role == verdict.Explains
	return query
}

// ownedKinds returns the kinds to look through. Nothing says which kinds an operator makes, so the kinds between it and
// its workloads are found from below: they are those that own a workload in the namespace.
func (e *evaluation) ownedKinds(ready bool) []ownedKind {
	const maxKinds = 30
	list := []ownedKind{{kind: kinds.Deployment, role: verdict.Required}, {kind: kinds.StatefulSet, role: verdict.Required}, {kind: kinds.DaemonSet, role: verdict.Required}}
	if !ready {
		list = append(list, ownedKind{kind: kinds.Pod, role: verdict.CanFail})
	}
	if e.Explain {
		list = append(list, ownedKind{kind: kinds.Job}, ownedKind{kind: kinds.PVC})
	}
	if rollout, access := e.Related.Resolve(kinds.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "Rollout"}); access == Known {
		list = append(list, ownedKind{kind: rollout, role: verdict.Required})
	}
	for i := 0; i < len(list) && len(list) < maxKinds; i++ {
		for _, ref := range e.Related.OwnerKinds(e.ownedQuery(list[i])) {
			kind, access := e.Related.Resolve(ref)
			// A Job's pods are the Job's to judge, and an object of the judged kind is listed only if one owns another.
			skipped := access != Known || !kind.Namespaced || kind.Is(kinds.Job) || kind.Is(kinds.Secret) || kind.Is(e.Kind) && !e.ownsOwnKind()
			if !skipped && !slices.ContainsFunc(list, func(other ownedKind) bool { return other.kind.Is(kind) }) {
				list = append(list, ownedKind{kind: kind, role: list[i].role, intermediary: true})
			}
		}
	}
	return list
}

// ownsOwnKind reports whether a workload in the namespace belongs to another object of the judged kind, which the
// judged object might own in turn.
func (e *evaluation) ownsOwnKind() bool {
	for _, kind := range []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet} {
		query := e.ownedQuery(ownedKind{kind: kind, role: verdict.Required})
		query.Owner = object.OwnerKind(e.Kind.Kind)
		ofKind, _ := e.Related.Find(query)
		query.Owner = object.AnyOwner(e.Object.UID)
		own, _ := e.Related.Find(query)
		if len(ofKind) > len(own) {
			return true
		}
	}
	return false
}
