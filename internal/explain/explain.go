// Package explain turns a result into the published status, with bounded evidence for what did not pass.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// maxProblems is how many different problems are given for one object.
const maxProblems = 3

// Describe builds the status from the result alone. Gather then adds the evidence that needs requests.
func Describe(res result.Result) status.Status {
	s := status.Status{
		SchemaVersion: status.SchemaVersion, Result: res.Outcome, Reason: res.Reason.String(), Message: res.Message,
		Elapsed: status.Seconds(res.Elapsed), Shortfall: res.Shortfall, Objects: make([]status.Object, 0, len(res.Objects)),
	}
	s.Unchecked = make([]status.Unchecked, len(res.Unchecked))
	for i, u := range res.Unchecked {
		s.Unchecked[i] = status.Unchecked{Ref: refOf(result.Object{Context: u.Context, Kind: u.Kind, Key: u.Key}), Reason: u.Reason.String(), Message: u.Message}
	}
	for _, o := range res.Objects {
		if o.State == verdict.LeftOut {
			s.LeftOut = append(s.LeftOut, status.LeftOut{Ref: refOf(o), Message: o.Message, Label: o.Label()})
			continue
		}
		s.Warnings = appendWarnings(s.Warnings, o)
		s.Objects = append(s.Objects, Object(o))
	}
	return s
}

func appendWarnings(warnings []string, o result.Object) []string {
	if o.Warning != "" && (o.Role == verdict.Required || !o.State.Passes()) {
		warnings = append(warnings, fmt.Sprintf("%s: %s", o.Label(), o.Warning))
	}
	for _, child := range o.Children {
		warnings = appendWarnings(warnings, child)
	}
	return warnings
}

// priority ranks objects for a report: the blamed target or a cause first, then failed objects, and then the rest by
// the depth of their reasons.
func priority(o result.Object) int {
	const failed, blamed = 100, 1000
	switch {
	case o.Blamed || o.IsCause:
		return blamed
	case o.State == verdict.Failed && o.Role != verdict.Explains:
		return failed
	}
	return int(o.Reason.Depth())
}

func refOf(o result.Object) status.Ref {
	ref := status.Ref{APIVersion: o.Kind.APIVersion(), Kind: o.Kind.Kind, Namespace: o.Namespace, Name: o.Name}
	if o.Context.IsOther {
		ref.Context = o.Context.Name
	}
	return ref
}

// StateOf converts a state to its published form. An Unchecked object is published as met, and its note says that it
// was not checked.
func StateOf(state verdict.State) string {
	switch {
	case state.Passes():
		return status.Met
	case state == verdict.Failed:
		return status.Failed
	}
	return status.Pending
}

// Object describes one object, with identical pods folded into one entry.
func Object(o result.Object) status.Object {
	out := status.Object{
		Ref: refOf(o), State: StateOf(o.State), Reason: o.Reason.String(), Message: o.Message, Value: o.Value, Elapsed: status.Seconds(o.Elapsed),
		Note: o.Note, Hint: cmp.Or(o.Hint, o.Advice), Pods: []status.Pod{}, Events: []status.Event{},
		Label: o.Label(), Resource: o.Resource(), URL: o.URL,
		Images: slices.Clone(o.Images), Revision: o.Revision, ArrivedAfter: status.Seconds(o.ArrivedAfter), Changes: slices.Clone(o.Changes),
		Upstream: o.IsUpstream, IsCause: o.IsCause, OnlyExplains: o.Role == verdict.Explains, Priority: priority(o),
		FullName: o.Context.Label(o.String()), Rule: o.Rule, Serving: slices.Clone(o.Serving), Awaited: o.Stage == change.Awaited, WantsRollout: o.WantsRollout,
		Page: pageOf(o),
	}
	addPath(&out, o)
	for _, child := range o.Children {
		out.Children = append(out.Children, Object(child))
	}
	if o.State.Passes() {
		out.Hint = o.Hint
		return out
	}
	folds := fold(o.Problems)
	for _, f := range folds {
		out.Pods = append(out.Pods, status.Pod{
			Name: f.Pod, Container: f.Container, Reason: f.Reason.String(), Message: f.Summary, Detail: f.Detail,
			ExitCode: f.ExitCode, Restarts: f.Restarts, Alike: f.alike, Logs: []string{}, IsFault: f.Severity != verdict.Routine, Earlier: f.Earlier,
		})
	}
	if len(folds) > 0 && !folds[0].Earlier && !o.FromFailOn {
		out.FromPods = out.Pods[0].IsFault || folds[0].Reason != verdict.NoFault && o.Reason.Depth() == verdict.InProgress && o.WantsRollout
	}
	out.Next = nextCommand(o, folds)
	return out
}

type folded struct {
	verdict.Problem
	alike int
}

// fold merges problems that have the same container name, reason and exit code. It keeps the first problem of each
// group, which is the worst, and at most maxProblems groups.
func fold(problems []verdict.Problem) []folded {
	code := func(p verdict.Problem) int { return *cmp.Or(p.ExitCode, new(-1)) }
	var folds []folded
	for _, p := range problems {
		i := slices.IndexFunc(folds, func(f folded) bool {
			return f.Container == p.Container && f.Reason == p.Reason && code(f.Problem) == code(p)
		})
		switch {
		case i >= 0:
			folds[i].alike++
		case len(folds) == maxProblems, p.Severity == verdict.Routine && p.Reason != verdict.NoFault && len(folds) > 0 && folds[0].Severity != verdict.Routine:
		default:
			folds = append(folds, folded{Problem: p})
		}
	}
	return folds
}
