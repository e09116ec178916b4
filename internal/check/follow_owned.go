package check

import (
	"slices"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func ownedChild(kind kinds.Resource, o *object.Object, role verdict.Role) Child {
	return Child{Kind: kind.Ref(), Key: o.Key(), Role: role, Origin: Managed, Optional: true}
}

// ownedKind is a kind that a custom resource may own, with the role that an owned object of that kind gets.
type ownedKind struct {
	kind kinds.Resource
	role verdict.Role
	// intermediary objects only lead to others, as a StrimziPodSet leads from a Kafka to its pods.
	intermediary bool
}

// ownedChildren returns the workloads, pods, Jobs and PVCs that the object owns in its namespace, directly or through
// other owners. Each UID is visited once, so a cycle of owners is harmless. cut is set if the chain of owners continues
// past MaxDepth.
func ownedChildren(in *Input, why lookup.Purpose, ready bool) (children []Child, cut bool) {
	candidates := ownedKinds(in, why, ready)
	owners, seen := []string{in.Object.UID}, map[string]bool{in.Object.UID: true}
	for depth := min(in.Depth, MaxDepth-1); depth < MaxDepth && len(owners) > 0; depth++ {
		var next []string
		for _, uid := range owners {
			for _, candidate := range candidates {
				query := ownedQuery(in, why, candidate)
				query.Owner = object.AnyOwner(uid)
				found, _ := in.Related.Find(query)
				for _, o := range found {
					switch {
					case seen[o.UID] || o.Terminating():
					case candidate.intermediary:
						next = append(next, o.UID)
					// A finished pod is an operator's old task, and must not fail the wait.
					case o.Pod != nil && o.Pod.Finished():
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
	return children, len(owners) > 0
}

func ownedQuery(in *Input, why lookup.Purpose, candidate ownedKind) lookup.Query {
	query := lookup.Query{Kind: candidate.kind, Namespace: in.Key.Namespace, Membership: true, Purpose: why}
	query.Advisory = query.Advisory || candidate.role != verdict.Required
	query.Optional = candidate.role == verdict.Explains
	return query
}

// ownedKinds returns the kinds to search for owned objects, and stops searching at about maxKinds. Kubernetes does not
// record which kinds an operator creates. So the kinds between a resource and its workloads are found from below, in
// the owner references of the namespace's workloads. Pods are searched only while the resource is not ready, so a pod
// that the resource owns directly can fail the wait only then.
func ownedKinds(in *Input, why lookup.Purpose, ready bool) []ownedKind {
	const maxKinds = 30
	list := []ownedKind{{kind: kinds.Deployment, role: verdict.Required}, {kind: kinds.StatefulSet, role: verdict.Required}, {kind: kinds.DaemonSet, role: verdict.Required}}
	if !ready {
		list = append(list, ownedKind{kind: kinds.Pod, role: verdict.CanFail})
	}
	if in.Explain {
		list = append(list, ownedKind{kind: kinds.Job}, ownedKind{kind: kinds.PVC})
	}
	for _, ref := range in.Kinds.workloads {
		if kind, access := in.Related.Resolve(ref); access == lookup.Known {
			list = append(list, ownedKind{kind: kind, role: verdict.Required})
		}
	}
	for i := 0; i < len(list) && len(list) < maxKinds; i++ {
		for _, ref := range in.Related.OwnerKinds(ownedQuery(in, why, list[i])) {
			kind, access := in.Related.Resolve(ref)
			// A Job is no intermediary, because its pods are judged with the Job. The judged kind is an intermediary
			// only if its objects may own each other.
			skipped := access != lookup.Known || !kind.Namespaced || kind.Is(kinds.Job) || kind.Is(kinds.Secret) || kind.Is(in.Kind) && !ownsOwnKind(in, why)
			if !skipped && !slices.ContainsFunc(list, func(other ownedKind) bool { return other.kind.Is(kind) }) {
				list = append(list, ownedKind{kind: kind, role: list[i].role, intermediary: true})
			}
		}
	}
	return list
}

// ownsOwnKind reports whether a workload in the namespace belongs to another object of the judged kind, which the
// judged object might own in turn. A true result is cached in the history. Otherwise every object of the kind would be
// judged again whenever any of them gets a workload.
func ownsOwnKind(in *Input, why lookup.Purpose) bool {
	for _, kind := range []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet} {
		if in.History.mayOwnItsKind {
			break
		}
		query := ownedQuery(in, why, ownedKind{kind: kind, role: verdict.Required})
		query.Owner = object.OwnerKind(in.Kind.Kind)
		ofKind := in.Related.Count(query)
		query.Owner = object.AnyOwner(in.Object.UID)
		in.History.mayOwnItsKind = ofKind > in.Related.Count(query)
	}
	return in.History.mayOwnItsKind
}

// causeChildren returns the newest objects of the given kind that the judged object owns. Older objects belong to
// earlier attempts.
func causeChildren(in *Input, ref kinds.Ref) (children []Child) {
	kind, access := in.Related.Resolve(ref)
	if access != lookup.Known {
		return nil
	}
	why := lookup.Purpose{Followed: true, Advisory: true, Optional: true}
	found, _ := in.Related.Find(lookup.Query{
		Kind: kind, Namespace: in.Key.Namespace, Owner: object.AnyOwner(in.Object.UID), Membership: true, Purpose: why,
	})
	for _, o := range found {
		isNewer := func(other *object.Object) bool { return other.Created.Time().After(o.Created.Time()) }
		if !slices.ContainsFunc(found, isNewer) {
			child := ownedChild(kind, o, verdict.CanFail)
			child.IsCause = true
			children = append(children, child)
		}
	}
	return children
}
