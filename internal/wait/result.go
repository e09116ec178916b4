package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// The reasons that are about a whole wait, and not about one object.
var (
	conditionsMet = verdict.NewReason("ConditionsMet", verdict.Consequence)
	notStable     = verdict.NewReason("NotStable", verdict.InProgress)
	notConfirmed  = verdict.NewReason("NotConfirmed", verdict.InProgress)
	tooFew        = verdict.NewReason("TooFew", verdict.InProgress)
)

// describe is the member's verdict, without its children.
func (m *member) describe() result.Object {
	e := m.run.engine
	o := result.Object{
		Context: m.context.Context, Kind: m.resource(), Key: m.key, Verdict: m.verdict, Elapsed: e.now.Sub(e.start), Last: m.last,
		Role: m.role(), IsUpstream: m.isUpstream(), Blamed: m == e.blamed, Pods: m.pods,
	}
	kind := e.plan.Kinds.For(o.Kind)
	o.Virtual, o.IsDeployer, o.WantsRollout = kind.Virtual, kind.ReportsRevision(), m.run.Expects() || m.run.WantsHealth() && !o.Kind.Is(kinds.Job)
	if o.Stage, o.Own = m.stage(), (result.Own{State: o.State, Stage: m.trackedStage(), Message: o.Message}); m.tree != nil && (m.tree.cause != nil || o.State != verdict.Failed) {
		o.Own.State, o.Own.Message = m.tree.own.State, m.tree.own.Message
	}
	if t := m.timeline; t != nil {
		o.Stages, o.FetchedAfter, o.DoneAfter = t.stages, t.fetchedAfter, t.doneAfter
	}
	if began := m.changeBegan(); !began.IsZero() {
		o.ChangeBegan = m.context.cache.ServerTime(began)
	}
	if o.State.Passes() || o.State == verdict.Failed {
		o.Elapsed = m.decidedAt.Sub(e.start)
	}
	if !m.arrivedAt.IsZero() {
		o.Arrived, o.ArrivedAfter = m.arrived, m.arrivedAt.Sub(e.start)
	}
	return o
}

// report is the member's verdict, with the verdicts of all its descendants.
func (m *member) report() result.Object {
	o := m.describe()
	for child := range m.children {
		if child.verdict.State == verdict.LeftOut || child.role() != verdict.Required && child.verdict.Reason == verdict.Loading ||
			child.isWitness() && child.verdict.State == verdict.Met {
			continue
		}
		described := child.report()
		described.IsCause = child == m.tree.blocker
		o.Children = append(o.Children, described)
	}
	if i := slices.IndexFunc(o.Children, func(child result.Object) bool { return child.IsCause }); i > 0 {
		cause := o.Children[i]
		o.Children = slices.Insert(slices.Delete(o.Children, i, i+1), 0, cause)
	}
	return o
}

// causeInOneLine returns the label and the message of an object's deepest cause.
func causeInOneLine(o result.Object) string {
	path := o.Cause()
	var text string
	if o.State == verdict.Failed && len(path) > 1 && (o.KeepsReason || path[1].State != verdict.Failed) {
		text = o.Message + "; "
	}
	deepest := path[len(path)-1]
	if len(path) > 1 {
		text += deepest.Label() + ": "
	}
	text += deepest.Own.Message
	if p, ok := deepest.WorstProblem(); ok {
		text += "; " + p.Summary
		if p.Logs == verdict.NoLogs && p.Detail != "" {
			text += ": " + verdict.Cut(p.Detail, 300)
		}
		if p.Earlier {
			text += ", " + verdict.EarlierPod
		}
	}
	return text
}

func (e *Engine) finish(res result.Result) {
	if e.result != nil {
		return
	}
	res.Elapsed, res.Unchecked = e.now.Sub(e.start), e.unchecked
	met := map[identity]bool{}
	for _, r := range e.runs {
		res.Objects = slices.Grow(res.Objects, r.size())
		managed := r.managedByOthers()
		for m := range r.membersInOrder {
			if len(managed) > 0 && managed[m.identity()] && m != e.blamed {
				continue
			}
			// An object that meets two waits is reported once.
			if id := m.identity(); m.verdict.State == verdict.Met && len(e.runs) > 1 {
				if met[id] {
					continue
				}
				met[id] = true
			}
			res.Objects = append(res.Objects, m.report())
		}
		for _, s := range r.urlChecks {
			res.Objects = append(res.Objects, s.describe(e))
		}
		if r.IsReport {
			res.Pods = append(res.Pods, r.allPods()...)
			r.unlistedKinds()
		}
	}
	if res.Outcome == result.Met {
		res.Reason, res.Message = conditionsMet, metMessage(res.Objects)
		res.Message += e.judgedCommitsSuffix()
		e.warnOfEmptyWaits()
	} else {
		e.emitGitWarnings()
	}
	res.Message = withLaterCommits(&res)
	dropRepeatedProblems(res.Objects)
	e.result = &res
}

// dropRepeatedProblems removes a pod's problem from each Service that selects the pod, if another object reports the
// same pod.
func dropRepeatedProblems(objects []result.Object) {
	shown := map[string]bool{}
	var services []*result.Object
	var collect func(objects []result.Object)
	collect = func(objects []result.Object) {
		for i := range objects {
			o := &objects[i]
			collect(o.Children)
			if o.Kind.Is(kinds.Service) && !o.Blamed && !o.IsCause {
				services = append(services, o)
				continue
			}
			for _, p := range o.Problems {
				shown[p.PodUID] = true
			}
		}
	}
	collect(objects)
	for _, service := range services {
		service.Problems = slices.DeleteFunc(slices.Clone(service.Problems), func(p verdict.Problem) bool { return shown[p.PodUID] })
		for _, p := range service.Problems {
			shown[p.PodUID] = true
		}
	}
}

func metMessage(objects []result.Object) string {
	n, last := 0, 0
	for i := range objects {
		if objects[i].State == verdict.Met {
			n, last = n+1, i
		}
	}
	if n == 1 {
		return objects[last].Label() + " met the conditions"
	}
	return verdict.Count(n, "object") + " met the conditions"
}

func (r *run) failure(m *member) result.Result {
	m.verdict.State, r.engine.blamed = verdict.Failed, m // a left-out pod fails too, when its Job is the cause
	o := m.report()
	message := fmt.Sprintf("%s failed: %s", o.Label(), causeInOneLine(o))
	if advice := m.deepestCause().verdict.Advice; advice != "" {
		message += "; " + advice
	}
	return result.Result{Outcome: result.Failed, Reason: o.Reason, Message: message}
}

// timedOut describes a run that is not met, by its deepest cause. early means that appear-timeout ran out.
func (r *run) timedOut(early bool) result.Result {
	res := result.Result{Outcome: result.Timeout, Timeout: r.engine.plan.limit(r.Wait)}
	if r.urlTimedOut(&res) {
		return res
	}
	var deepest *member
	pending := 0
	for m := range r.membersInOrder {
		if state := m.verdict.State; state != verdict.Met && state != verdict.LeftOut && (!early || m.unread.appearance) {
			deepest = deeper(deepest, m)
			pending++
		}
	}
	subject := r.context.Label(r.describe())
	res.Reason, res.Shortfall = r.shortfall()
	why := res.Shortfall
	if res.Reason == verdict.NotFound && len(r.selecting) > 0 {
		res.Empty.Context, res.Empty.Namespace = r.context.Name, r.selecting[0].namespace()
	}
	if deepest != nil && (res.Reason != verdict.AwaitingChange || deepest.verdict.Reason == verdict.NotFound) {
		r.engine.blamed = deepest
		o := deepest.report()
		subject, why, res.Reason = o.Resource(), causeInOneLine(o), cmp.Or(o.Reason, verdict.NotMet)
		if pending > 1 {
			subject += fmt.Sprintf(" and %d more", pending-1)
		}
	}
	res.Message = fmt.Sprintf("timed out waiting for the condition on %s: %s", subject, why)
	if early {
		res.Reason, res.Shortfall = verdict.NotFound, fmt.Sprintf("gave up after appear-timeout (%s)", r.AppearTimeout)
		res.Message += "; " + res.Shortfall
	}
	if res.Shortfall != "" {
		res.Shortfall = r.context.Says(res.Shortfall)
	}
	return res
}

func (r *run) shortfall() (reason verdict.Reason, message string) {
	n := r.matching()
	for _, t := range r.selecting {
		if k := t.kind; k.resources == nil || k.state == kindAbsent || k.failedGroup != "" && r.Deletes() {
			return verdict.NotFound, k.whyMissing()
		}
	}
	// An object that is missing, or has not been followed yet, may turn out to have the image.
	if image, unused := r.unusedImage(); unused && r.neverSeen == 0 && (n > 0 || len(r.selecting) == 0) && !r.mayHaveUnjudgedChildren() {
		return verdict.AwaitingChange, r.describeUnused(image)
	}
	switch {
	case r.holds() && r.StableFor > 0:
		return notStable, fmt.Sprintf("the conditions hold, but have not held unbroken for stable-for (%s)", r.StableFor)
	case r.holds():
		return notConfirmed, "the conditions did not hold long enough to be confirmed"
	case r.objectsHold(): // each URL has its own message
		return notAnswering, ""
	case r.conditionsHold() && r.ExpectRevision.IsGiven() && r.items[change.RevisionItem].reached == 0:
		return verdict.AwaitingChange, fmt.Sprintf("%s is expected, and no object that is judged says what it has applied", r.ExpectRevision)
	case r.conditionsHold():
		return verdict.NotMet, "the conditions hold, but not enough objects show that they are serving the expected change"
	case len(r.selecting) == 0:
		return verdict.NotMet, ""
	case n == 0 && r.bySelector[verdict.LeftOut] > 0:
		return verdict.NotFound, fmt.Sprintf("all that matches %s is left out", r.describe())
	case n == 0:
		return verdict.NotFound, fmt.Sprintf("nothing matches %s %s", r.describe(), r.where())
	case n < r.MinCount:
		return tooFew, fmt.Sprintf("%[2]s matches only %[1]d, and min-count is %[3]d", n, r.describe(), r.MinCount)
	case r.Quorum.N > 0:
		return tooFew, fmt.Sprintf("the conditions hold for %d of %d, and the quorum is %d", r.bySelector[verdict.Met], n, r.Quorum.Of(n))
	}
	return verdict.NotMet, ""
}

// describe gives the selections as they would be typed, or else the first target.
func (r *run) describe() string {
	if len(r.targets) == 0 {
		return r.urlChecks[0].describe(r.engine).Name
	}
	if len(r.selecting) == 0 {
		o := r.targets[0].member.describe()
		return o.Kind.Plural + "/" + o.Name
	}
	var names []string
	for _, t := range r.selecting {
		if len(t.kind.resources) == 1 {
			names = append(names, t.kind.resources[0].Plural)
		} else {
			names = append(names, t.Kind.String())
		}
	}
	text := strings.Join(names, ",")
	if !r.Selector.Empty() {
		text += " -l " + r.Selector.String()
	}
	if r.Fields != "" {
		text += " --field-selector " + r.Fields
	}
	return text
}

func (r *run) where() string {
	t := r.selecting[0]
	if t.namespace() == "" || !slices.ContainsFunc(t.kind.resources, func(k kinds.Resource) bool { return k.Namespaced }) {
		return "in the cluster"
	}
	return "in namespace " + t.namespace()
}

// warnOfEmptyWaits warns about a wait that passed without judging any object. Under for: delete, having no objects is
// the goal, so there is no warning.
func (e *Engine) warnOfEmptyWaits() {
	for _, r := range e.runs {
		if r.byName[verdict.Met]+r.bySelector[verdict.Met]+len(r.urlChecks) == 0 && !r.Deletes() {
			r.context.note(result.Warning, "the wait passed without judging any object: its selection is empty, or all that it names was skipped")
		}
	}
}

// size is how many targets and selected objects the run counts.
func (r *run) size() int {
	return r.byName[verdict.Pending] + r.byName[verdict.Met] + r.byName[verdict.Failed] + r.matching()
}
