package diagnostics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// logsAtOnce bounds the memory that logs take while they are read.
	logsAtOnce = 8
	// maxSurveyBytes is how much of all the logs is kept for the report, since GitLab cuts a job's log at 4 MiB.
	maxSurveyBytes, maxSurveyBytesPerRun = 2 << 20, 512 << 10
	maxSurveyEvents, longestSurveyLine   = 5, 1900
)

// subject is an object with the pods that are reported under it.
type subject struct {
	*result.Object
	isJudged bool
	pods     []*object.Object
}

// surveyor reads each log once, for the report and for the folder.
type surveyor struct {
	*saver
	logLines int
	// logBytes is each container run's equal share of the report, so that a noisy container leaves room for the rest.
	logBytes int

	warningsMu sync.Mutex
	warnings   []string
}

// Survey reads the Warning events and the logs of all of a result's objects, healthy ones too, until ctx ends. It also
// saves them, if the options have a folder.
func Survey(ctx context.Context, readers map[string]explain.Reader, res *result.Result, options Options, logLines int) (status.Survey, []string) {
	s := &surveyor{saver: newSaver(ctx, readers, options), logLines: logLines}
	subjects := subjectsOf(res)
	sections, runs := make([]status.Section, len(subjects)), 0
	for i, each := range subjects {
		sections[i] = sectionOf(each)
		for _, pod := range sections[i].Pods {
			runs += len(pod.Runs)
		}
	}
	s.logBytes = min(maxSurveyBytesPerRun, maxSurveyBytes/max(1, runs))

	var tasks errgroup.Group
	tasks.SetLimit(logsAtOnce)
	s.addEvents(&tasks, subjects, sections)
	for i, each := range subjects { // unhealthy objects come first, in case the time runs out
		if each.isJudged {
			s.saveVerdict(each.Object)
		}
		for j, pod := range each.pods {
			s.saveYAML(folderOf(each.Object, "pod", pod.Name), pod, kinds.Pod)
			for k := range sections[i].Pods[j].Runs {
				tasks.Go(func() error { s.addLog(each.Object, pod, &sections[i].Pods[j].Runs[k]); return nil })
			}
		}
	}
	_ = tasks.Wait() // no task has an error
	if ctx.Err() != nil {
		s.warn("some logs or events did not come in time")
	}
	if s.err != nil {
		s.warn("diagnostics-dir: " + s.err.Error())
	}
	return status.Survey{Sections: sections}, s.warnings
}

func (s *surveyor) warn(text string) {
	s.warningsMu.Lock()
	defer s.warningsMu.Unlock()
	if !slices.Contains(s.warnings, text) {
		s.warnings = append(s.warnings, text)
	}
}

// subjectsOf lists each object and each pod once, with unhealthy objects first. A pod is listed under the deepest
// object that has it. Pods that belong to no judged object are grouped by their controller.
func subjectsOf(res *result.Result) (subjects []subject) {
	seen := map[string]bool{}
	isNew := func(in result.Context, o *object.Object) bool {
		key := in.Name + " " + o.UID
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	var add func(o *result.Object)
	add = func(o *result.Object) {
		if o.State == verdict.LeftOut || o.Last != nil && o.Last.UID != "" && o.Last.Pod == nil && !isNew(o.Context, o.Last) {
			return
		}
		at := len(subjects)
		subjects = append(subjects, subject{Object: o, isJudged: true})
		for i := range o.Children {
			add(&o.Children[i])
		}
		for _, pod := range o.Pods {
			if pod.Pod != nil && isNew(o.Context, pod) {
				subjects[at].pods = append(subjects[at].pods, pod)
			}
		}
	}
	for i := range res.Objects {
		add(&res.Objects[i])
	}
	byOwner := map[string]subject{}
	for _, pod := range res.Pods {
		if pod.Pod != nil && isNew(pod.Context, pod.Object) {
			owner := cmp.Or(pod.Controller(), object.Owner{APIVersion: "v1", Kind: "Pod", Name: pod.Name})
			o := &result.Object{Context: pod.Context, Kind: kinds.Of(owner.APIVersion, owner.Kind), Key: object.Key{Namespace: pod.Namespace, Name: owner.Name}}
			key := o.Namespace + " " + o.Label()
			byOwner[key] = subject{Object: o, pods: append(byOwner[key].pods, pod.Object)}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byOwner)) {
		subjects = append(subjects, byOwner[key])
	}
	for _, each := range subjects {
		slices.SortFunc(each.pods, func(a, b *object.Object) int {
			return cmp.Or(cmp.Compare(podRank(a), podRank(b)), cmp.Compare(a.Name, b.Name))
		})
	}
	slices.SortStableFunc(subjects, func(a, b subject) int { return cmp.Compare(a.rank(), b.rank()) })
	return subjects
}

// rank orders what is reported, the worst first.
type rank int

const (
	hasFailed rank = iota
	isPending
	isNotReady
	hasRestarted
	isHealthy
)

func podRank(pod *object.Object) rank {
	if !pod.Pod.Ready() && pod.Pod.Status.Phase != "Succeeded" {
		return isNotReady
	}
	for run := range pod.Pod.Runs() {
		if run.Restarts > 0 {
			return hasRestarted
		}
	}
	return isHealthy
}

func (s subject) rank() rank {
	switch {
	case s.isJudged && s.State == verdict.Failed:
		return hasFailed
	case s.isJudged && !s.State.Passes():
		return isPending
	case len(s.pods) > 0:
		return podRank(s.pods[0])
	}
	return isHealthy
}

func sectionOf(s subject) status.Section {
	section := status.Section{Label: s.Label(), Namespace: s.Namespace, Message: "it is not waited for"}
	if s.isJudged {
		section.State, section.Message = explain.StateOf(s.State), s.Message
	}
	section.HasUnreadyPod = len(s.pods) > 0 && podRank(s.pods[0]) == isNotReady
	if problem, ok := s.WorstProblem(); ok {
		section.Message += fmt.Sprintf("; %s: %s", problem.Reason, problem.Summary)
	} else if section.HasUnreadyPod {
		section.Message += fmt.Sprintf("; pod/%s is %s and not Ready", s.pods[0].Name, cmp.Or(s.pods[0].Pod.Status.Phase, "Pending"))
	} else if len(s.pods) > 0 && podRank(s.pods[0]) == hasRestarted {
		section.Message += fmt.Sprintf("; pod/%s has restarted", s.pods[0].Name)
	}
	for _, pod := range s.pods {
		surveyed := status.SurveyedPod{Name: pod.Name, Phase: pod.Pod.Status.Phase}
		for run := range pod.Pod.Runs() {
			// While a container waits to restart, the kubelet serves its last run's log as the current log.
			if last := run.Last.Terminated; last != nil && run.State.Waiting == nil {
				surveyed.Runs = append(surveyed.Runs, status.Run{Container: run.Name, State: endOf(last), IsPrevious: true})
			}
			present := status.Run{Container: run.Name, State: stateOf(run)}
			if run.State.Waiting != nil && run.Last.Terminated == nil {
				present.Missing = "it has not run"
			}
			surveyed.Runs = append(surveyed.Runs, present)
		}
		section.Pods = append(section.Pods, surveyed)
	}
	return section
}

func endOf(t *object.Termination) string {
	text := fmt.Sprintf("exited with code %d", t.ExitCode)
	if t.Reason != "" && t.Reason != "Error" && t.Reason != "Completed" {
		text += " (" + t.Reason + ")"
	}
	return text
}

func stateOf(run object.Run) (text string) {
	switch state := run.State; {
	case state.Terminated != nil:
		text = endOf(state.Terminated)
	case state.Waiting != nil && run.Last.Terminated != nil:
		text = endOf(run.Last.Terminated) + " and waits to restart"
	case state.Waiting != nil:
		text = "is waiting (" + state.Waiting.Reason + ")"
	case run.Ready:
		text = "is ready"
	default:
		text = "is running and not ready"
	}
	if run.Restarts > 0 {
		text += ", after " + verdict.Count(run.Restarts, "restart")
	}
	return text
}

func (s *surveyor) addLog(o *result.Object, pod *object.Object, run *status.Run) {
	reader := s.readers[o.Context.Name]
	if s.logLines == 0 || reader == nil || run.Missing != "" {
		return
	}
	tail := cluster.Tail{Namespace: pod.Namespace, Pod: pod.Name, PodUID: pod.UID, Container: run.Container, Previous: run.IsPrevious, Lines: s.logLines}
	if s.Dir != "" {
		tail.Lines = maxLogLines
	}
	lines, err := reader.LogTail(s.ctx, tail)
	switch {
	case errors.Is(err, cluster.ErrForbidden):
		s.warn(o.Context.Says(err.Error()))
		fallthrough
	case err != nil:
		run.Missing = "its log could not be read"
	case len(lines) == 0:
		run.Missing = "its log is empty"
	}
	s.writeLog(folderOf(o, "pod", pod.Name), tail, lines)
	room := s.logBytes
	for _, line := range slices.Backward(lines[max(0, len(lines)-s.logLines):]) {
		if room <= 0 {
			break
		}
		line = verdict.Cut(s.Clean(line), longestSurveyLine)
		run.Logs, room = append(run.Logs, line), room-len(line)
	}
	slices.Reverse(run.Logs)
}

// addEvents reads the Warning events, with one task for each context and namespace.
func (s *surveyor) addEvents(tasks *errgroup.Group, subjects []subject, sections []status.Section) {
	type place struct {
		in        result.Context
		namespace string
	}
	// sink is where the events of one object go. of is nil for a pod.
	type sink struct {
		folder string
		of     *object.Object
		events *[]status.Event
	}
	sinks := map[place]map[string]sink{}
	for i, each := range subjects {
		at := place{each.Context, each.Namespace}
		if sinks[at] == nil {
			sinks[at] = map[string]sink{}
		}
		if each.Last != nil && each.Last.UID != "" {
			sinks[at][each.Last.UID] = sink{folderOf(each.Object, each.Kind.Singular(), each.Name), each.Last, &sections[i].Events}
		}
		for j, pod := range each.pods {
			sinks[at][pod.UID] = sink{folderOf(each.Object, "pod", pod.Name), nil, &sections[i].Pods[j].Events}
		}
	}
	for at, byUID := range sinks {
		reader := s.readers[at.in.Name]
		if reader == nil || len(byUID) == 0 {
			continue
		}
		tasks.Go(func() error {
			found, err := reader.Warnings(s.ctx, at.namespace, slices.Collect(maps.Keys(byUID)))
			if errors.Is(err, cluster.ErrForbidden) {
				s.warn(at.in.Says(err.Error()))
			}
			for uid, events := range found {
				to := byUID[uid]
				s.writeEvents(to.folder, events, to.of)
				events = slices.DeleteFunc(events, func(e object.Event) bool { return e.IsNoise() })
				for _, e := range events[max(0, len(events)-maxSurveyEvents):] {
					*to.events = append(*to.events, status.Event{Reason: e.Reason, Message: messageOf(e, to.of), Count: e.Times()})
				}
			}
			return nil
		})
	}
}
