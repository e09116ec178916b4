package check

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// logLine is `log=REGEX`.
type logLine struct{ pattern *regexp.Regexp }

const logNotMatched = "LogNotMatched"

func parseLogLine(text string) (Condition, error) {
	const form = "use a regular expression in RE2 syntax, as in log=listening on [0-9]+"
	if text == "" {
		return nil, errors.New(form)
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, form)
	}
	return logLine{pattern}, nil
}

func (l logLine) evaluate(s *scene) verdict.Verdict {
	pods := s.pods(Purpose{Input: "log="})
	if pods.access != Known {
		return loading("pods")
	}
	matched, candidates := 0, 0
	for _, pod := range pods.current {
		switch {
		case l.in(s, pod):
			matched++
			candidates++
		case pod == s.Object || pod.Pod.Status.Phase != "Failed": // a failed one is replaced
			candidates++
		}
	}
	total := max(candidates, pods.wanted)
	needed := total
	if quorum, ok := s.podQuorum(); ok {
		needed = quorum.Of(total)
	}
	if total == 0 {
		return verdict.Pendingf("NoPods", "it has no pod whose log could match /%s/", l.pattern)
	}
	v := verdict.Pendingf(logNotMatched, "%d/%d pods have logged a line that matches /%s/", matched, total, l.pattern)
	if matched >= needed {
		v.State, v.Reason = verdict.Met, ""
	}
	return v
}

// inAnyPod is the condition under fail-on, where one pod's line is enough.
func (l logLine) inAnyPod(s *scene) verdict.Verdict {
	if s.Object != nil {
		for _, pod := range s.pods(Purpose{Input: "log="}).current {
			if l.in(s, pod) {
				return verdict.Metf("pod/%s logged a line that matches /%s/", pod.Name, l.pattern)
			}
		}
	}
	return verdict.Verdict{}
}

func (l logLine) in(s *scene, pod *object.Object) bool {
	for run := range pod.Pod.Runs() {
		if run.State.Waiting != nil && run.Last.Terminated == nil {
			continue // it has no log yet
		}
		if matched, _ := s.Related.Logged(pod, run.Name, l.pattern); matched {
			return true
		}
	}
	return false
}
