package check

import (
	"regexp"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// logged is met when enough of the current pods have logged a matching line.
func (e *evaluation) logged(pattern *regexp.Regexp) verdict.Verdict {
	pods := e.pods(Purpose{Input: "log="})
	if pods.access != Known {
		return loading("pods")
	}
	matched, candidates := 0, 0
	for _, pod := range pods.current {
		switch {
		case e.podLogged(pod, pattern, Purpose{Input: "log=", Advisory: true}):
			matched++
			candidates++
		case pod == e.Object || pod.Pod.Status.Phase != "Failed": // a failed one is replaced
			candidates++
		}
	}
	total := max(candidates, pods.wanted)
	needed := total
	if quorum, ok := e.podQuorum(); ok {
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

// loggedByAnyPod is `log=` under fail-on, where one pod's line is enough.
func (e *evaluation) loggedByAnyPod(pattern *regexp.Regexp) verdict.Verdict {
	if e.Object != nil {
		for _, pod := range e.pods(Purpose{Input: "log="}).current {
			if e.blamable(pod) && e.podLogged(pod, pattern, Purpose{Input: "log="}) {
				return verdict.Metf("pod/%s logged a line that matches /%s/", pod.Name, pattern)
			}
		}
	}
	return verdict.Verdict{}
}

func (e *evaluation) podLogged(pod *object.Object, pattern *regexp.Regexp, why Purpose) bool {
	for run := range pod.Pod.Runs() {
		if run.State.Waiting != nil && run.Last.Terminated == nil {
			continue // it has no log yet
		}
		if matched, _ := e.Related.Logged(pod, run, pattern, why); matched {
			return true
		}
	}
	return false
}
