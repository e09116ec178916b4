package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// MaxDepth is how many levels of managed objects are followed below a target.
const MaxDepth = 5

// Child is an object that the judged object manages, or an object upstream of the judged object.
type Child struct {
	Kind kinds.Ref
	object.Key
	// Context names the kubeconfig context of a child that is not in its parent's cluster.
	Context string
	Role    verdict.Role
	Origin  Origin
	// Optional children are judged only while they exist.
	Optional bool
	// OtherImages is set when the child is known to use none of the expected repositories.
	OtherImages bool
	// MayBeAbsent children do not hold up the parent if they do not exist.
	MayBeAbsent bool
	// Exemption, if set, recognises a child that the controller is told to leave alone. Such a child is only shown.
	Exemption custom.Exemption
	Inherited
}

// Inherited is what a parent passes to the judgement of its child.
type Inherited struct {
	// Link says where the change comes from, and how far the ancestors have delivered it.
	Link track.Link
	// Generations is the sum of the ancestors' metadata.generation. A change resets the child's history.
	Generations int64
	// HealthChecks are the readiness rules that the parent declares for its children, as in Flux's healthCheckExprs.
	HealthChecks *custom.Set
	// Witness is set for a child that is judged only to explain Summary. Summary is the parent's overall health as its
	// controller reports it, such as Degraded.
	Witness Witness
	Summary string
	// IsSearched is as in track.Input.
	IsSearched bool
	// Serves marks a child that runs the pods on behalf of its parent workload, such as a Flagger Canary.
	Serves bool
	// IsCause marks a child whose status has the cause of the parent's state, such as a Certificate's
	// CertificateRequest.
	IsCause bool
	// IsHook marks a hook. HookFailure and AppliedAt are as in custom.Management.
	IsHook      bool
	HookFailure custom.HookFailure
	AppliedAt   time.Time
}

// ForChildren returns the rules for the objects that a wait's targets manage. A child must be ready, or under delete
// must be gone. A child inherits only the fail-on conditions log=, unschedulable and stuck, and only if its role lets
// it fail its parent.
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

// follows reports whether the object's children are judged. They are not while the object's status may list the
// children of another version.
func (in *Input) follows(stage change.Stage) bool {
	if in.Custom == nil || in.Local || in.AcceptsAbsence() || beingDeleted(in) {
		return false
	}
	if in.rule.reports >= deploy.Faults { // for these deployers, package track decides whether the status is stale
		return in.position.Follows
	}
	_, stale := staleStatus(in)
	return !stale && stage != change.Awaited && stage != change.Replaced
}

// withChildren adds the objects that the judged object manages. gates is set under `ready` and under an expectation,
// where the children can hold up or fail the wait. Otherwise the children only explain the wait.
func withChildren(in *Input, out Output, gates bool) Output {
	in = explainIfFailed(in, out.Verdict)
	if out.State == verdict.Unchecked || !gates && !in.Explain {
		return out
	}
	m := in.manages()
	if !in.followsChildren() && !m.Manifest {
		return out
	}
	var context string
	if d := m.Destination; d != nil {
		if !gates { // an unreachable cluster must not end a wait that does not depend on it
			return out
		}
		if context = in.contextAt(d); context == "" {
			return withReportedHealth(in, out, d)
		}
	}
	if h := in.History; !slices.Equal(m.Rules, h.ruleSources) { // compile the rules only when they change
		var err error
		h.ruleSources = m.Rules
		if h.rules, err = custom.CompileRules(m.Rules); err != nil {
			text := fmt.Sprintf("its healthCheckExprs are not used: %v", err)
			out.Notices = append(out.Notices, verdict.Notice{Warning: true, Text: text})
		}
	}
	why := lookup.Purpose{Followed: true, Advisory: !gates}
	found, cut := foundChildren(in, m, why, out.State == verdict.Met)
	for i := range found {
		found[i].Link = in.linkTo(change.Delivered)
	}
	children := withWitnesses(in, m, append(namedChildren(in, m), found...))
	if in.Depth >= MaxDepth {
		cut, children = slices.ContainsFunc(children, func(child Child) bool { return child.Role == verdict.Required }) || cut, nil
	}
	if cut && gates {
		out.Verdict = out.WithGap(verdict.TooDeep, "what it manages is more than %d levels below the target, and is not followed", MaxDepth)
	}
	for _, child := range children {
		if !gates {
			child.Role = verdict.Explains
		}
		child.Generations = in.Generations
		if in.Object.Status().Observed.Known {
			child.Generations += in.Object.Generation.N
		}
		if context != "" {
			child = child.inContext(context)
		}
		if child.IsValid() && (child.Role != verdict.Explains || in.Explain || child.Witness != NoWitness) {
			out.Children = append(out.Children, child)
		}
	}
	return out
}

// manages returns what the object manages. The deployer's state comes first, then the user's rule, then the built-in
// rule.
func (in *Input) manages() custom.Management {
	if in.state != nil {
		return in.state.Manages
	}
	if user := in.rule.user; user != nil && user.Manages != nil {
		return user.Manages(in.Custom)
	}
	return in.Custom.Manages()
}

// followsChildren reports whether children are followed. follow: false is overridden when only the children can show
// the expected revision.
func (in *Input) followsChildren() bool { return in.Follow || in.relaysRevision() }

func (in *Input) relaysRevision() bool {
	return in.rule.reports == deploy.RelayedRevisions && in.ExpectRevision.IsSet() && !in.Managed
}

// linkTo returns the link to pass to a child. phase is how far the object's controller has got with applying that
// child.
func (in *Input) linkTo(phase change.Phase) track.Link {
	if in.position != nil {
		return in.position.LinkTo(phase)
	}
	return track.Link{Origin: in.Link.Origin, Revision: in.Link.Revision, Delivery: in.Link.Delivery.Join(change.Delivery{Phase: phase})}
}

// withObjectsToDelete adds, under for: delete, the children that must be gone before a deployer counts as deleted.
func withObjectsToDelete(in *Input, out Output) Output {
	if in.rule.deployer == nil || in.rule.deployer.Remains == nil || !in.onlyDeletes() {
		return out
	}
	m, gaps := in.rule.deployer.Remains(in.view())
	out.Children, out.Gaps = nil, gaps
	if m.Advice != "" && len(m.Required) > 0 {
		out.Notices = append(out.Notices, verdict.Notice{Warning: true, Text: m.Advice})
	}
	if !m.Manifest && (!in.Follow || in.Local || in.Depth >= MaxDepth) {
		return out
	}
	if in.Through != "" && len(m.Required) > 0 {
		out.Verdict = out.WithGap(verdict.OutsideTree, "Argo CD's API no longer shows a pod once its workload is deleted, so its pods were not waited for")
		return out
	}
	var context string
	if d := m.Destination; d != nil {
		if context = in.contextAt(d); context == "" {
			out.Gaps = append(out.Gaps, otherClusterGap(d))
			return out
		}
	}
	for _, managed := range m.Required {
		child := Child{Kind: managed.Kind, Key: managed.Key, Context: context, Role: verdict.Required, Origin: originIn(m), Exemption: m.Exemption}
		if child.IsValid() {
			out.Children = append(out.Children, child)
		}
	}
	return out
}

func originIn(m custom.Management) Origin {
	if m.Manifest {
		return Manifest
	}
	return Managed
}

func namedChild(in *Input, m custom.Management, managed custom.Managed, role verdict.Role) Child {
	child := Child{Kind: managed.Kind, Key: managed.Key, Role: role, Origin: originIn(m), Optional: managed.Optional}
	child.Link, child.HealthChecks = in.linkTo(managed.Phase), in.History.rules
	kind := managed.Kind.Guess()
	runsNothing := !kind.Custom() && in.Kinds.For(kind).Pods == nil && in.Kinds.For(kind).Template == nil
	child.OtherImages = runsNothing || len(managed.Images) > 0 && !slices.ContainsFunc(managed.Images, func(image string) bool {
		return len(in.ExpectImages.Of(change.ParseImage(image).Repository)) > 0
	})
	return child
}

// namedChildren returns the children that the resource names in its spec or status.
func namedChildren(in *Input, m custom.Management) (children []Child) {
	if in.position == nil || in.position.HooksCount {
		for _, hook := range m.Hooks {
			child := namedChild(in, m, hook, verdict.CanFail)
			child.Optional, child.IsHook, child.HookFailure = true, true, m.HookFailure
			children = append(children, child)
		}
	}
	for _, managed := range m.Listed {
		listed := in.Kinds.For(managed.Kind.Guess()).Listed
		required := listed == deploy.MustBeReady || listed == deploy.ReadyIfThere || listed == deploy.MustHaveImage && len(in.ExpectImages) > 0
		if (required || m.Manifest && in.wants(condition.Is[condition.Ready])) && !m.OnlyExplains {
			child := namedChild(in, m, managed, verdict.Required)
			child.MayBeAbsent, child.Exemption, child.AppliedAt = listed == deploy.ReadyIfThere && !m.Manifest, m.Exemption, m.AppliedAt
			children = append(children, child)
		} else if required || listed == deploy.OnlyExplains {
			children = append(children, namedChild(in, m, managed, verdict.Explains))
		}
	}
	for _, managed := range m.Required {
		children = append(children, namedChild(in, m, managed, verdict.Required))
	}
	for _, managed := range m.Explaining {
		children = append(children, namedChild(in, m, managed, verdict.Explains))
	}
	return children
}

// foundChildren returns the children that have to be looked up by labels or by owner reference. cut is set if the chain
// of owners continues past MaxDepth.
func foundChildren(in *Input, m custom.Management, why lookup.Purpose, ready bool) (children []Child, cut bool) {
	if len(m.DeploymentLabels) > 0 {
		query := lookup.Query{Kind: kinds.Deployment, Namespace: in.Key.Namespace, Labels: m.DeploymentLabels, Purpose: why}
		found, _ := in.Related.Find(query)
		for _, o := range found {
			children = append(children, ownedChild(kinds.Deployment, o, verdict.Required))
		}
	}
	if m.ExplainedBy.Kind != "" && !ready {
		children = append(children, causeChildren(in, m.ExplainedBy)...)
	}
	if !m.ByOwner {
		return children, false
	}
	owned, cut := ownedChildren(in, why, ready)
	return append(children, owned...), cut
}
