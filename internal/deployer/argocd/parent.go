package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// parentOf reads the Application that applies an object, as its tracking annotation or label names it. It also returns the
// object's entry in that one's status.resources. The parent is nil if there is none, or if it may not be read.
func parentOf(in *check.Input, child *custom.Resource) (_ *custom.Resource, entry object.Value, loading bool) {
	o := child.Object
	name, _, _ := strings.Cut(o.Annotation("argocd.argoproj.io/tracking-id"), ":")
	key := object.Key{Namespace: o.Namespace, Name: cmp.Or(name, o.Labels["app.kubernetes.io/instance"])}
	if namespace, name, qualified := strings.Cut(key.Name, "_"); qualified {
		key = object.Key{Namespace: namespace, Name: name}
	}
	if in.Local || !check.ValidName(key) {
		return nil, entry, false
	}
	kind, access := in.Related.Resolve(applicationKind)
	if access != lookup.Known || in.Excludes(kind, key.Name, in.Catalog) || kind.Is(child.Kind) && key == o.Key() {
		return nil, entry, access == lookup.Loading
	}
	found, access := in.Related.Find(lookup.Query{Kind: kind, Namespace: key.Namespace, Name: key.Name, Purpose: lookup.Purpose{Optional: true}})
	if len(found) == 0 {
		return nil, entry, access == lookup.Loading
	}
	parent := custom.Read(condition.Subject{Kind: kind, Object: found[0]}, nil)
	resources := parent.Status.Key("resources").List()
	i := slices.IndexFunc(resources, func(entry object.Value) bool {
		listed := resourceOf(entry)
		return listed.Kind.Kind == child.Kind.Kind && listed.Key == o.Key()
	})
	if i < 0 {
		return nil, entry, false
	}
	return parent, resources[i], false
}

// awaitParents holds a target back until the Applications that apply its spec from the same place have passed the
// expected revision's down. The target gets that revision by itself, and may act on it with the spec that it replaces.
//
// A parent may not look at the repository for minutes, so only a strict wait waits for one that has not been asked to.
// passed is kept from one judgement to the next, so that a later commit starts no new hold.
func awaitParents(in *check.Input, r change.Report, passed *bool) change.Report {
	expected := in.ExpectRevision
	if in.Managed || *passed || !expected.IsSet() ||
		!r.Applied.Revision.Is(expected) && !r.Attempted.Revision.Is(expected) && !r.Applied.Keeps.Is(expected) && !in.History.HasHadChange() {
		return r
	}
	// The target may keep the expected revision under a later commit, which is then the one that the parent has. While the
	// target is out of sync, its applied commit is an earlier one.
	keeps := r.Applied.Keeps.Is(expected) || in.History.HasHadChange() && r.Applied.ID == r.Attempted.ID && r.Stuck.Reason != verdict.AwaitingSync
	place, child, whose := r.SourceOf(expected).Place, in.Custom, "its spec"
	for range check.MaxDepth {
		parent, entry, loading := parentOf(in, child)
		if loading {
			r.Behind, r.Failure = lookup.Reading("parent Application"), verdict.Verdict{}
			return r
		}
		if parent == nil {
			break
		}
		has, op := versions(parent, expected), operationOf(parent)
		subject := fmt.Sprintf("application/%s, which applies %s,", parent.Object.Name, whose)
		compared := has.Attempted.Revision.Is(expected) || keeps && has.Attempted.ID == r.Applied.ID
		switch inSync := !entry.Key("status").Exists() || entry.Key("status").Text() == "Synced"; {
		case !has.FedFrom(place), compared && inSync, op.appliedAll() && op.version.Revision.Is(expected):
		case compared:
			return heldByParent(r, parent, op, subject, expected)
		case has.Applied.Revision.Reverts(expected):
			r.Applied, r.Attempted = has.Applied, has.Applied
			return r
		default:
			return withParentBehind(in, r, parent, subject)
		}
		child, whose = parent, "the spec of application/"+parent.Object.Name
	}
	*passed = true
	return r
}

// heldByParent is the report of a target whose spec is out of sync in a parent that has the expected revision.
func heldByParent(r change.Report, parent *custom.Resource, op operation, subject string, expected change.ExpectedRevision) change.Report {
	r.Behind, r.Failure = verdict.Pendingf(verdict.AwaitingChange, "%s has yet to apply that of %s", subject, expected), verdict.Verdict{}
	switch idle := !op.running() && !op.requested; {
	case op.current && (op.backsOff() || idle && op.failed()):
		r.Applied, r.Attempted, r.OfChange = change.Version{}, change.Version{}, true
		if r.Failure = verdict.Pendingf(verdict.Fault("SyncFailed"), "%s has failed to sync: %s", subject, op.message()); idle {
			r.Failure.State = verdict.Failed
		}
	case idle && !syncsItself(parent):
		r.Stuck = verdict.Pendingf(verdict.AwaitingSync, "%s is out of sync, and its auto-sync is off", subject).WithAdvice("sync it, as with argocd app sync")
	default:
		r.SpecMayChange = true
	}
	return r
}

// withParentBehind is the report of a target whose parent has not compared itself with the expected revision.
func withParentBehind(in *check.Input, r change.Report, parent *custom.Resource, subject string) change.Report {
	text, advice := fmt.Sprintf("%s has not seen %s", subject, in.ExpectRevision), "refresh that Application too"
	trouble := errorOf(parent)
	if trouble.Type != "" {
		text, advice = fmt.Sprintf("%s cannot get to %s: %s", subject, in.ExpectRevision, causeOf(parent, trouble)), "mend that Application"
	}
	_, asked := custom.Annotated(refresh)(parent)
	if !asked && (!in.Strict || in.Once) {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.NotApplied, "%s; a change to that spec may not be live, so %s", text, advice))
		return r
	}
	r.Behind, r.Failure = verdict.Pendingf(verdict.AwaitingChange, "%s", text).WithAdvice(advice), verdict.Verdict{}
	switch {
	case trouble.Type != "" && !asked && trouble.Changed.Time().After(in.Began.Add(-justBefore)):
		r.Applied, r.Attempted, r.OfChange = change.Version{}, change.Version{}, true
		r.Failure = verdict.Pendingf(verdict.Fault(trouble.Type), "%s", text)
		return r
	case in.ExpectRevision.Later == nil:
		r.Behind.Advice += "; if it has gone past your commit, set allow-later-commits"
	}
	r.SpecMayChange = true
	return r
}
