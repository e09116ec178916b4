package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// MaxDepth is how many levels of managed objects are followed below a target.
const MaxDepth = 5

// Child is an object that the judged one manages.
type Child struct {
	Kind kinds.Ref
	object.Key
	Role   verdict.Role
	Origin Origin
	// Optional children are judged only while they exist.
	Optional bool
	// BlameFrom is set while the parent is still applying a revision. Pods and Jobs from before that time may be of the
	// revision that is being replaced, so their crash states end nothing.
	BlameFrom time.Time
	// KindRules are the parent's own readiness rules for what it manages.
	KindRules *custom.UserRules
}

// ForChildren returns the rules for the objects that a wait's targets manage. Those have to be ready. Of fail-on, only
// the conditions about pods apply to them, and only if the child can fail its parent.
func (r *Rules) ForChildren(role verdict.Role, ofSelection bool) *Rules {
	child := *r
	child.For, child.ForAny, child.ExpectRevision, child.Managed = []condition.Condition{condition.Ready{}}, nil, "", true
	child.FailOn = slices.DeleteFunc(slices.Clone(r.FailOn), func(c condition.Condition) bool {
		return role == verdict.Explains || !condition.Is[condition.Log](c) && !condition.Is[condition.Unschedulable](c) && !condition.Is[condition.Stuck](c)
	})
	child.LiveLogs = r.LiveLogs && role != verdict.Explains
	if ofSelection { // the quorum counts the selection's objects, and not their pods
		child.Quorum = Quorum{}
	}
	return &child
}

// follow tells the caller which objects this one manages. They gate only `ready`: under other conditions they explain.
func (e *evaluation) follow(v *verdict.Verdict) {
	if e.rule.children == nil || e.Local || e.Depth >= MaxDepth || e.AcceptsAbsence() || e.beingDeleted() || e.passedOver {
		return
	}
	e.Explain = e.Explain || v.State == verdict.Failed
	if !e.readyDecides && !e.Explain {
		return
	}
	var children []Child
	for _, child := range e.rule.children(e, v) {
		if !e.readyDecides {
			child.Role = verdict.Explains
		}
		if child.BlameFrom.Before(e.BlameFrom) {
			child.BlameFrom = e.BlameFrom
		}
		// The names come from a status or a manifest, and go into URLs.
		valid := len(content.IsPathSegmentName(child.Name)) == 0 && child.Name != "" && len(content.IsPathSegmentName(child.Namespace)) == 0
		if valid && (child.Role != verdict.Explains || e.Explain) {
			children = append(children, child)
		}
	}
	e.Related.Follow(children)
}

// listedRole is the role of an object in an inventory. Objects whose readiness is only their existence have none.
func (e *evaluation) listedRole(ref kinds.Ref) (role verdict.Role, followed bool) {
	kind := ref.Guess()
	switch kind.ID() {
	case "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "Rollout.argoproj.io",
		"Kustomization.kustomize.toolkit.fluxcd.io", "HelmRelease.helm.toolkit.fluxcd.io", "Application.argoproj.io":
		return verdict.Required, true
	case "CronJob.batch":
		return verdict.Required, len(e.ExpectImages) > 0
	case "Service", "Pod", "PersistentVolumeClaim", "Ingress.networking.k8s.io":
		return verdict.Explains, true
	}
	return verdict.Explains, kind.Custom() && !custom.IsStatic(kind)
}

func customChildren(e *evaluation, v *verdict.Verdict) (children []Child) {
	if _, stale := e.custom().StaleStatus(); stale || !e.Follow {
		return nil
	}
	m := e.custom().Manages()
	v.Note = cmp.Or(v.Note, m.Note)
	rules, since := e.inheritedRules(m.Rules), e.applyingSince(m)
	add := func(managed custom.Managed, role verdict.Role) {
		child := Child{Kind: managed.Kind, Key: managed.Key, Role: role, Origin: Managed, Optional: managed.Optional, KindRules: rules}
		if managed.Pending {
			child.BlameFrom = since
		}
		if managed.Outdated {
			child.BlameFrom = farFuture
		}
		children = append(children, child)
	}
	for _, managed := range m.Listed {
		if role, followed := e.listedRole(managed.Kind); followed {
			add(managed, role)
		}
	}
	for _, managed := range m.Required {
		add(managed, verdict.Required)
	}
	if len(m.DeploymentLabels) > 0 {
		found, _ := e.Related.Find(Query{Kind: kinds.Deployment, Namespace: e.Key.Namespace, Labels: m.DeploymentLabels, Purpose: e.followPurpose()})
		for _, o := range found {
			children = append(children, ownedChild(kinds.Deployment, o, verdict.Required))
		}
	}
	if m.ByOwner {
		children = append(children, e.ownedChildren(v.State == verdict.Met)...)
	}
	return children
}

// farFuture, as BlameFrom, means that no pod is blamed.
var farFuture = time.Unix(1<<40, 0)

func (e *evaluation) followPurpose() Purpose {
	return Purpose{Followed: true, Advisory: !e.readyDecides}
}

// applyingSince is when the controller began on the revision that it has not finished applying. Where it does not say,
// that is when kubewait first saw it at work.
func (e *evaluation) applyingSince(m custom.Management) time.Time {
	pending := func(managed custom.Managed) bool { return managed.Pending }
	lasted := e.History.lasted("Applying", slices.ContainsFunc(m.Listed, pending) || slices.ContainsFunc(m.Required, pending), e.Now)
	if !m.Since.IsZero() {
		return m.Since
	}
	return e.Now.Add(-lasted).Truncate(time.Second)
}

// inheritedRules compiles a Kustomization's healthCheckExprs, once for each generation.
func (e *evaluation) inheritedRules(sources []custom.RuleSource) *custom.UserRules {
	h := e.History
	if !slices.Equal(sources, h.ruleSources) {
		var err error
		h.ruleSources = sources
		if h.rules, err = custom.CompileRules(sources); err != nil {
			e.notify(verdict.Notice{Warning: true, Text: fmt.Sprintf("its healthCheckExprs are not used: %v", err)})
		}
	}
	return h.rules
}
