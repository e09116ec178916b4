package check

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// MaxDepth is how many levels of managed objects are followed below a target.
const MaxDepth = 5

// Child is an object that the judged one manages.
type Child struct {
	Kind kinds.Ref
	object.Key
	// Context names the kubeconfig context of a child that is not in its parent's cluster.
	Context string
	Role    verdict.Role
	Origin  Origin
	// Optional children are judged only while they exist.
	Optional bool
	// OtherImages is as in custom.Managed.
	OtherImages bool
	// Dispensable children hold nothing up if they are not there or may not be read.
	Dispensable bool
	// IsDependency marks an object that its parent waits for, and does not manage.
	IsDependency bool
	// Exemption, if it is set, can make the child one that only explains.
	Exemption custom.Exemption
	Inherited
}

// Inherited is what a parent passes down to the judgement of its child.
type Inherited struct {
	// BlameFrom is set while the parent is still applying a revision. Pods and Jobs from before that time may be of the
	// revision that is being replaced, so their crash states end nothing.
	BlameFrom time.Time
	// SpecMayChange is set while a parent may still give the child, or one above it, a new spec. The child's own errors
	// may then be those of the spec that is being replaced.
	SpecMayChange bool
	// ArrivedInWait is set if the expected change has been applied to a parent only during the wait.
	ArrivedInWait bool
	// Generations is the sum of those of the objects above it that report one, so it grows when one gets a new spec.
	Generations int64
	// HealthChecks are the parent's own readiness rules for what it manages.
	HealthChecks *custom.UserRules
	// Source is the place from which the target has the expected revision. A child that is fed from there must have it too.
	Source change.Place
	// ChangeSince is when the expected revision came from there, if that is known.
	ChangeSince time.Time
	// HeldUp is the parent's trouble under expect-image alone, where only a child knows that the change is still awaited.
	HeldUp HoldUp
	// IsHook marks a hook. HookFailure and AppliedAt are as in custom.Management.
	IsHook      bool
	HookFailure custom.HookFailure
	AppliedAt   time.Time
}

// ForChildren returns the rules for the objects that a wait's targets manage. Those have to be ready, or under delete
// to be gone. Of fail-on, only the conditions about pods apply to them, and only if the child can fail its parent.
func (r *Rules) ForChildren(role verdict.Role, ofSelection bool) *Rules {
	child := *r
	child.For, child.ForAny, child.Managed = []condition.Condition{condition.Ready{}}, nil, true
	if r.onlyDeletes() {
		child.For[0] = condition.Delete{}
	}
	child.FailOn = slices.DeleteFunc(slices.Clone(r.FailOn), func(c condition.Condition) bool {
		return role == verdict.Explains || !condition.Is[condition.Log](c) && !condition.Is[condition.Unschedulable](c) && !condition.Is[condition.Stuck](c)
	})
	child.LiveLogs = r.LiveLogs && role != verdict.Explains
	if ofSelection { // the quorum counts the selection's objects, and not their pods
		child.Quorum = Quorum{}
	}
	return &child
}

// withChildren adds the objects that this one manages. They gate the wait under `ready` and under an expectation,
// and otherwise only explain it.
func withChildren(in *Input, out Output, source change.Source, gates bool) Output {
	in = explaining(in, out.Verdict)
	if in.Custom == nil || in.Local || in.AcceptsAbsence() || beingDeleted(in) ||
		out.State == verdict.Unchecked || !gates && !in.Explain {
		return out
	}
	if _, stale := staleStatus(in); stale {
		return out
	}
	m := in.Custom.Manages()
	if in.rule.Deployer != nil {
		m = in.rule.Deployer.Manages(in)
	}
	if !in.Follow && !m.Manifest {
		return out
	}
	var context string
	if d := m.Destination; d != nil {
		if !gates { // a cluster that is down would end a wait that does not depend on it
			return out
		}
		if context, _ = in.ClusterContexts.For(d.Names...); context == "" {
			return withReported(in, out, d)
		}
	}
	if h := in.History; !slices.Equal(m.Rules, h.ruleSources) { // they are compiled once for each generation
		var err error
		h.ruleSources = m.Rules
		if h.rules, err = custom.CompileRules(m.Rules); err != nil {
			text := fmt.Sprintf("its healthCheckExprs are not used: %v", err)
			out.Notices = append(out.Notices, verdict.Notice{Warning: true, Text: text})
		}
	}
	why := lookup.Purpose{Followed: true, Advisory: !gates}
	found, cut := foundChildren(in, m, why, out.State == verdict.Met)
	children := append(namedChildren(in, m), found...)
	if in.Depth >= MaxDepth {
		cut, children = slices.ContainsFunc(children, func(child Child) bool { return child.Role == verdict.Required }) || cut, nil
	}
	if cut && gates {
		out.Verdict = out.WithGap(verdict.TooDeep, "what it manages is more than %d levels below the target, and is not followed", MaxDepth)
	}
	heldUp := holdUpOf(in)
	for _, child := range children {
		if child.Source, child.ChangeSince = source.Place, source.Since; !gates {
			child.Role = verdict.Explains
		}
		child.ArrivedInWait, child.HeldUp = in.ArrivedInWait || in.History.awaited, heldUp
		if child.Generations = in.Generations; in.Object.Status().Observed.Known {
			child.Generations += in.Object.Generation.N
		}
		if child.BlameFrom.Before(in.BlameFrom) {
			child.BlameFrom = in.BlameFrom
		}
		if context != "" {
			child = child.inContext(context)
		}
		if ValidName(child.Key) && (child.Role != verdict.Explains || in.Explain) {
			out.Children = append(out.Children, child)
		}
	}
	return out
}

// withRemains adds the objects that have to go with this one.
func withRemains(in *Input, out Output) Output {
	if in.rule.Remains != nil && in.onlyDeletes() {
		out.Children, out.Gaps = in.rule.Remains(in)
		out.Children = slices.DeleteFunc(out.Children, func(child Child) bool { return !ValidName(child.Key) })
	}
	return out
}

// ValidName reports whether a name, which comes from a status or a manifest, can go into a URL.
func ValidName(key object.Key) bool {
	return key.Name != "" && len(content.IsPathSegmentName(key.Name))+len(content.IsPathSegmentName(key.Namespace)) == 0
}

// namedChildren are those that the resource itself names.
func namedChildren(in *Input, m custom.Management) (children []Child) {
	since := applyingSince(in, m)
	add := func(managed custom.Managed, role verdict.Role) *Child {
		child := Child{Kind: managed.Kind, Key: managed.Key, Role: role, Origin: Managed, Optional: managed.Optional}
		if child.HealthChecks, child.OtherImages = in.History.rules, managed.OtherImages; m.Manifest {
			child.Origin = Manifest
		}
		child.SpecMayChange = in.SpecMayChange || managed.Outdated || managed.Pending && !m.NamesOutdated
		if managed.Pending {
			child.BlameFrom = since
		}
		if managed.Outdated {
			child.BlameFrom = farFuture
		}
		children = append(children, child)
		return &children[len(children)-1]
	}
	for _, hook := range m.Hooks {
		hook.Optional = true
		child := add(hook, verdict.CanFail)
		child.IsHook, child.HookFailure = true, m.HookFailure
	}
	for _, managed := range m.Listed {
		listed := in.Kinds.For(managed.Kind.Guess()).Listed
		required := listed == MustBeReady || listed == ReadyIfThere || listed == mustHaveImage && len(in.ExpectImages) > 0
		if (required || m.Manifest && in.wants(condition.Is[condition.Ready])) && !m.OnlyExplains {
			child := add(managed, verdict.Required)
			child.Dispensable, child.Exemption, child.AppliedAt = listed == ReadyIfThere && !m.Manifest, m.Exemption, m.AppliedAt
		} else if required || listed == OnlyExplains {
			add(managed, verdict.Explains)
		}
	}
	for _, managed := range m.Required {
		add(managed, verdict.Required)
	}
	for _, managed := range m.Explaining {
		add(managed, verdict.Explains)
	}
	return children
}

// foundChildren are those that have to be looked up, by their labels or by their owner. cut says that there are
// owners past the depth limit.
func foundChildren(in *Input, m custom.Management, why lookup.Purpose, ready bool) (children []Child, cut bool) {
	if len(m.DeploymentLabels) > 0 {
		query := lookup.Query{Kind: kinds.Deployment, Namespace: in.Key.Namespace, Labels: m.DeploymentLabels, Purpose: why}
		found, _ := in.Related.Find(query)
		for _, o := range found {
			children = append(children, ownedChild(kinds.Deployment, o, verdict.Required))
		}
	}
	if m.ByOwner {
		return ownedChildren(in, why, ready)
	}
	return children, false
}

// farFuture, as BlameFrom, means that no pod is blamed.
var farFuture = time.Unix(1<<40, 0)

// applyingSince is when the controller began on the revision that it has not finished applying. Where it does not say,
// that is when kubewait first saw it at work.
func applyingSince(in *Input, m custom.Management) time.Time {
	pending := func(managed custom.Managed) bool { return managed.Pending }
	lasted := in.History.lasted("Applying", slices.ContainsFunc(m.Listed, pending) || slices.ContainsFunc(m.Required, pending), in.Now)
	if !m.Since.IsZero() {
		return m.Since
	}
	return in.Now.Add(-lasted).Truncate(time.Second)
}
