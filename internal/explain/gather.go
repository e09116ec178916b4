package explain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

const maxEvents = 5

// Reader fetches evidence from one cluster. Its methods are called concurrently.
type Reader interface {
	// Pod returns a whole pod.
	Pod(ctx context.Context, key object.Key) (*object.Object, error)
	// Events returns an object's events, oldest first.
	Events(ctx context.Context, namespace, uid string) ([]object.Event, error)
	// Warnings returns the Warning events of several objects of a namespace by their UIDs, oldest first.
	Warnings(ctx context.Context, namespace string, uids []string) (map[string][]object.Event, error)
	LogTail(ctx context.Context, tail cluster.Tail) ([]string, error)
	// Metadata returns the metadata of the first few hundred objects of a scope.
	Metadata(ctx context.Context, scope cluster.Scope) ([]object.Meta, error)
}

// finding is what one request adds to the status. It is applied by the goroutine that owns the status.
type finding struct {
	apply func()
	err   error
	in    result.Context
}

// Pair joins an object's entry in the result to its entry in the status.
type Pair struct {
	Result *result.Object
	Status *status.Object
}

// Unmet returns the objects that did not pass and are worth evidence: at most status.MaxExplained, the causes first.
func Unmet(res result.Result, s *status.Status) (pairs []Pair) {
	var add func(level []Pair)
	add = func(level []Pair) {
		slices.SortStableFunc(level, func(a, b Pair) int { return cmp.Compare(b.Status.Priority, a.Status.Priority) })
		for _, p := range level {
			if p.Result.State.Passes() || len(pairs) == status.MaxExplained {
				continue
			}
			pairs = append(pairs, p)
			add(pairUp(p.Result.Children, p.Status.Children))
		}
	}
	add(pairUp(res.Objects, s.Objects))
	return pairs
}

func pairUp(results []result.Object, statuses []status.Object) (pairs []Pair) {
	for i := range results {
		if results[i].State != verdict.LeftOut {
			pairs = append(pairs, Pair{&results[i], &statuses[len(pairs)]})
		}
	}
	return pairs
}

// Gather adds logs and events to the status that Describe built from the result. readers has a Reader for each context,
// by the context's name. Evidence that has not arrived when ctx ends is left out.
func Gather(ctx context.Context, readers map[string]Reader, res result.Result, s *status.Status, logLines int) {
	defer addLogLine(s)
	var requests []func() finding
	for _, p := range Unmet(res, s) {
		switch o, reader := p.Result, readers[p.Result.Context.Name]; {
		case o.Last == nil && o.Reason == verdict.NotFound:
			requests = append(requests, func() finding {
				hint := findNear(ctx, reader, o)
				// Keep the object's own hint, which may say that it was deleted or is yet to be created.
				if hint != "" && (o.Kind.Is(kinds.Job) || o.Kind.Custom()) {
					hint = strings.TrimSuffix(hint+"; or "+p.Status.Hint, "; or ")
				}
				return finding{apply: func() { p.Status.Hint = cmp.Or(hint, p.Status.Hint) }}
			})
		case o.Last != nil && !o.IsDeployer:
			requests = append(requests, requestsFor(ctx, reader, *o, p.Status, logLines)...)
		}
	}
	if empty := res.Empty; empty.Namespace != "" {
		requests = append(requests, func() finding {
			hint := findNamespace(ctx, readers[empty.Context], empty.Namespace)
			return finding{apply: func() { s.Message = strings.TrimSuffix(s.Message+"; "+hint, "; ") }}
		})
	}
	findings := make(chan finding, len(requests))
	for _, request := range requests {
		go func() { findings <- request() }()
	}
	for range requests {
		select {
		case <-ctx.Done(): // a credential plugin ignores its context, so the requests are not waited for
			s.Warnings = append(s.Warnings, "some logs or events did not come in time")
			return
		case f := <-findings:
			if f.apply(); errors.Is(f.err, cluster.ErrForbidden) && !slices.Contains(s.Warnings, f.in.Says(f.err.Error())) {
				s.Warnings = append(s.Warnings, f.in.Says(f.err.Error()))
			}
		}
	}
}

// addLogLine ends the result's message with the last line that the blamed container has logged.
func addLogLine(s *status.Status) {
	if culprits := s.Culprits(); len(culprits) > 0 && s.Result != result.Cancelled {
		if line := culprits[0].Blamed().LastLogLine(); line != "" {
			s.Message += "; its log ends: " + strings.TrimSpace(line)
		}
	}
}

func requestsFor(ctx context.Context, reader Reader, o result.Object, out *status.Object, logLines int) (requests []func() finding) {
	uids := []string{o.Last.UID}
	for i, f := range fold(o.Problems) {
		if !slices.Contains(uids, f.PodUID) {
			uids = append(uids, f.PodUID)
		}
		if f.Logs == verdict.NoLogs || logLines == 0 {
			continue
		}
		requests = append(requests, func() finding {
			tail := cluster.Tail{Namespace: o.Namespace, Pod: f.Pod, PodUID: f.PodUID, Container: f.Container, Previous: f.Logs == verdict.PreviousLogs, Lines: logLines}
			lines, err := reader.LogTail(ctx, tail)
			// The container may have restarted since the verdict, so try its other log.
			if len(lines) == 0 && f.Restarts > 0 && !errors.Is(err, cluster.ErrForbidden) {
				tail.Previous = !tail.Previous
				lines, err = reader.LogTail(ctx, tail)
			}
			return finding{func() { out.Pods[i].Logs = append(out.Pods[i].Logs, lines...) }, err, o.Context}
		})
	}
	for _, uid := range uids {
		requests = append(requests, func() finding {
			events, err := reader.Events(ctx, o.Namespace, uid)
			events = slices.DeleteFunc(events, func(e object.Event) bool {
				return o.Stage == change.Awaited || e.Time().Before(o.ChangeBegan) || e.Time().Before(o.RunBegan)
			})
			// A custom resource's events only repeat its status, so an error in reading them is ignored.
			if o.Kind.Custom() && uid == o.Last.UID {
				err = nil
				for i := range events {
					events[i].Message = o.Last.Quote(events[i].Message)
				}
			}
			return finding{func() { addEvents(out, events) }, err, o.Context}
		})
	}
	return requests
}

// addEvents keeps the newest Warning events. It also keeps Normal events that show a failure, such as FailedBinding or
// a restart after a failed liveness probe.
func addEvents(out *status.Object, events []object.Event) {
	for _, event := range events {
		e := status.Event{Reason: event.Reason, Message: event.SafeMessage(), Count: event.Times()}
		if event.Reason == "Killing" && strings.Contains(e.Message, "probe") && out.Hint == "" {
			out.Hint = "the kubelet stopped the container, since its probe failed; correct the probe, or give a slow start a startupProbe"
		}
		i := slices.IndexFunc(out.Events, func(other status.Event) bool { return other.Reason == e.Reason && other.Message == e.Message })
		switch {
		case event.IsNoise() || event.Type != "Warning" && !strings.HasPrefix(event.Reason, "Failed") && !strings.Contains(e.Message, "will be restarted"):
		case i >= 0:
			out.Events[i].Count += e.Count
		default:
			out.Events = append(out.Events, e)
		}
	}
	out.Events = out.Events[max(0, len(out.Events)-maxEvents):]
}
