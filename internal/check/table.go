package check

import (
	"cmp"
	"strings"
	"sync"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// Kind is all that kubewait knows of one kind. A function that is nil does not apply to the kind.
type Kind struct {
	// Ready says whether the object's present revision is done. Without it, an object is ready when it exists.
	Ready func(*Input) verdict.Verdict
	// Failure reads the crash states that the object itself reports. A state that may still clear is pending with a
	// reason.
	Failure func(*Input) verdict.Verdict
	// Listed says how an object of the kind affects a parent that lists it in an inventory.
	Listed deploy.Listing
	// Pods finds the object's pods, and Template is its pod template.
	Pods     func(*Input, lookup.Purpose) workload.PodSet
	Template func(*Input) *object.Template
	// Revision names the template's revision, and Revisions reads the history of templates.
	Revision  func(*Input) string
	Revisions func(*Input, lookup.Purpose) workload.RevisionHistory
	// Virtual is set for a kind that no cluster serves.
	Virtual *kinds.Virtual
	// AbsentAdvice says why an object of the kind may be missing.
	AbsentAdvice string

	// deployer is set for a kind that fetches a change and applies it. reports says how much that kind's status tells.
	deployer *deploy.Kind
	reports  deploy.Reports
	// custom is the rule for a custom resource's status. It is nil where the general rule applies.
	custom *custom.Rule
	// user is a rule from the user or from healthCheckExprs. It replaces custom, or a built-in kind's readiness.
	user *custom.Rule
	// stuck finds a state that will not clear until someone acts, and gives it as a reason.
	stuck func(*Input, workload.PodSet) verdict.Verdict
	// healthIssue finds a reason why a controller such as Argo CD may count a ready object as unhealthy. isEarlier is
	// set if that reason is from before the change.
	healthIssue func(*Input) (_ verdict.Verdict, isEarlier bool)
	// hint returns a likely reason why the object will not meet the wait. The hint is printed immediately.
	hint func(*Input) string
	// backends finds the pods that serve the object without belonging to it. Their crash states end no wait.
	backends func(*Input, lookup.Purpose) ([]*object.Object, lookup.Access)
	// address is the object's value, when no JSONPath gives one.
	address func(*Input) string
	// intermediaries are the kinds that stand between the object and its pods, owners first.
	intermediaries []kinds.Resource
	// mayOwnPods is set for a custom resource that is followed to what it owns.
	mayOwnPods bool
	// status is set for the kinds that keep a number of pods running, which a quorum can count.
	status func(*Input, *workload.Replicated) verdict.Verdict
	// hasEvents is set for kinds without pods whose Warning events are worth printing during a wait.
	hasEvents bool
	// keepsProblems is set for kinds that delete their pods when they fail, so that the pods' last problems are
	// remembered.
	keepsProblems bool
}

// ReportsRevision reports whether expect-revision can be asked of the kind.
func (rule *Kind) ReportsRevision() bool { return rule.reports >= deploy.Revisions }

// ReadsStatus reports whether a custom kind has a rule that asks more of an object than that it exists.
func (rule *Kind) ReadsStatus() bool { return rule.custom != nil && !rule.custom.IsStatic() }

// HasStaticRule reports whether a custom kind has a rule that asks only that an object exists.
func (rule *Kind) HasStaticRule() bool { return rule.custom != nil && rule.custom.IsStatic() }

// Kinds maps keys such as "builtin StatefulSet DaemonSet" to entries. A key is an API group followed by kind names,
// separated by spaces.
type Kinds map[string]Kind

type kindKey struct{ group, name string }

// Table is every kind that kubewait knows.
type Table struct {
	byKey map[kindKey]*Kind
	// builtinRules are loaded when their kind is first needed. byRule caches the entry for each loaded rule.
	builtinRules custom.Builtin
	byRule       sync.Map
	// workloads are the custom kinds that have pods, as a Deployment does.
	workloads []kinds.Ref
	// servingFinders find the object that serves on behalf of a workload, such as a Flagger Canary.
	servingFinders []func(*deploy.View, deploy.Served) (object.Ref, lookup.Access)
	virtual        []kinds.Resource
	general, plain Kind
}

// NewTable returns the built-in kinds, the custom resources that have a rule, and the kinds of the deployers.
func NewTable(deployers ...deploy.Kinds) *Table {
	t := &Table{byKey: map[kindKey]*Kind{}, general: generalKind()}
	for _, family := range deployers {
		for key, kind := range family {
			t.add(key, deployerKind(kind))
			if kind.Serves != nil {
				t.servingFinders = append(t.servingFinders, kind.Serves)
			}
		}
	}
	for key, kind := range builtinKinds() {
		t.add(key, kind)
	}
	return t
}

func (t *Table) add(text string, kind Kind) {
	names := strings.Fields(text)
	for _, name := range names[1:] {
		key := kindKey{names[0], name}
		t.byKey[key] = new(kind)
		switch {
		case key.group == builtin:
			t.byKey[key].readWorkloadWith(workload.Builtin(name))
		case kind.Virtual != nil:
			t.virtual = append(t.virtual, kind.Virtual.Resource)
		case kind.custom != nil && kind.Pods != nil:
			t.workloads = append(t.workloads, kinds.Ref{Kind: name + "." + key.group})
		}
	}
}

// For returns the entry for a kind. A custom kind gets its entry in Go if it has one, then an entry for its built-in
// rule, and otherwise the entry for the general rule.
func (t *Table) For(kind kinds.Resource) *Kind {
	if !kind.Custom() {
		return cmp.Or(t.byKey[kindKey{builtin, kind.Kind}], &t.plain)
	}
	if own := t.byKey[kindKey{kind.Group, kind.Kind}]; own != nil {
		return own
	}
	rule := t.builtinRules.For(kind)
	if rule == nil {
		return &t.general
	}
	entry, isMade := t.byRule.Load(rule)
	if !isMade {
		entry, _ = t.byRule.LoadOrStore(rule, new(customKind(*rule)))
	}
	return entry.(*Kind)
}

// Deployers returns the custom kinds that are judged in Go, as in Application.argoproj.io.
func (t *Table) Deployers() (names []string) {
	for key, kind := range t.byKey {
		if key.group != builtin && kind.Virtual == nil {
			names = append(names, key.name+"."+key.group)
		}
	}
	return names
}

// Resolve finds a kind that needs no discovery: a built-in one, or a virtual one.
func (t *Table) Resolve(ref kinds.Ref) []kinds.Resource {
	for _, kind := range t.virtual {
		if ref == kind.Ref() {
			return []kinds.Resource{kind}
		}
	}
	return kinds.Builtin().Resolve(ref)
}
