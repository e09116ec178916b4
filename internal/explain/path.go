package explain

import (
	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// addPath fills in the object's step on the path of the change: what the object has done, and when.
func addPath(out *status.Object, o result.Object) {
	step := status.Step{Label: out.Label, Text: o.Own.Message, State: status.Pending, After: out.Elapsed}
	if len(o.Children) > 0 {
		step.After = status.Seconds(o.DoneAfter)
	}
	for _, reached := range o.Stages {
		out.Stages = append(out.Stages, status.Stage{Name: reached.Stage.String(), After: status.Seconds(reached.After)})
		if reached.Stage == change.Applied && len(o.Children) > 0 {
			step.After = status.Seconds(max(reached.After, o.DoneAfter))
		}
	}
	// A deployer that has applied the change counts as met on the path, even if its status reports a child's trouble as
	// its own.
	passedOn := len(o.Children) > 0 && o.Children[0].IsCause && o.Own.Stage == change.Applied && o.Deployed != nil && o.Deployed.Done != ""
	switch {
	case o.Own.State == verdict.Failed:
		step.State = status.Failed
	case o.State == verdict.Unchecked:
		step.Text = "not checked, as " + o.Note
	case passedOn || o.Own.State == verdict.Met && (!out.Awaited || o.Own.Stage == change.Applied):
		step.State = status.Met
	}
	if d := o.Deployed; d != nil {
		if out.Version = d.Version; step.State == status.Met && d.Done != "" {
			step.Text = d.Done
		}
		if d.Source != "" {
			out.Source = &status.Step{Label: o.Context.Label(d.Source), Text: d.Fetched, State: status.Met, After: status.Seconds(o.FetchedAfter)}
		}
	}
	isRunningPod := o.Last != nil && o.Last.Pod != nil && !o.Last.Pod.Finished()
	if o.State == verdict.Met && o.WantsRollout && (o.Ready > 0 && !o.Kind.Is(kinds.Job) || isRunningPod) {
		out.Serving = out.Images
	}
	out.Step = step
}
