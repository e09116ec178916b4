package check

import (
	"regexp"

	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// judgeLogged is met when enough of the current pods have logged a matching line.
func judgeLogged(in *Input, pattern *regexp.Regexp) verdict.Verdict {
	pods := podsOf(in, lookup.Purpose{Input: "log="})
	if pods.Access != lookup.Known {
		return lookup.Reading("pods")
	}
	matched, candidates := 0, 0
	for _, pod := range pods.Current {
		switch {
		case podLogged(in, pod, pattern, lookup.Purpose{Input: "log=", Advisory: true}):
			matched++
			candidates++
		case pod == in.Object || pod.Pod.Status.Phase != "Failed": // a workload replaces a failed pod
			candidates++
		}
	}
	total := max(candidates, pods.Wanted)
	needed := total
	if quorum, ok := podQuorum(in); ok {
		needed = quorum.Of(total)
	}
	if total == 0 {
		return verdict.Pendingf(verdict.NoPods, "it has no pod whose log could match /%s/", pattern)
	}
	v := verdict.Pendingf(verdict.LogNotMatched, "%d/%d pods have logged a line that matches /%s/", matched, total, pattern)
	if matched >= needed {
		v.State, v.Reason = verdict.Met, verdict.Reason{}
	}
	return v
}

// loggedByAnyPod is `log=` under fail-on, where one pod's line is enough. The logs are not advisory here, so the wait
// cannot pass before every log has been read.
func loggedByAnyPod(in *Input, pattern *regexp.Regexp) verdict.Verdict {
	if in.Object != nil {
		for _, pod := range podsOf(in, lookup.Purpose{Input: "log="}).Current {
			if in.isToBlame(pod) && podLogged(in, pod, pattern, lookup.Purpose{Input: "log="}) {
				return verdict.Metf("pod/%s logged a line that matches /%s/", pod.Name, pattern)
			}
		}
	}
	return verdict.Verdict{}
}

func podLogged(in *Input, pod *object.Object, pattern *regexp.Regexp, why lookup.Purpose) bool {
	for run := range pod.Pod.Runs() {
		if run.State.Waiting != nil && run.Last.Terminated == nil {
			continue // it has no log yet
		}
		if matched, _ := in.Related.Logged(pod, run, pattern, why); matched {
			return true
		}
	}
	return false
}
