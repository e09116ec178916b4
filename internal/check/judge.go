package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
)

// Judge gives the verdict on one object, in this order: fail-on, the wanted conditions, crash states.
// So fail-on beats a condition that holds, and a condition that holds beats a crash state.
func (r *Rules) Judge(subject Subject) Verdict {
	s := &scene{subject, r}
	s.History.Saw(s.Kind, s.Object)
	if s.Object == nil && s.Kind.Is(kinds.Job) && !r.Deletes() {
		if s.Object = s.History.finished; s.Object == nil && s.History.running && r.FailFast {
			return failed("JobVanished", "it was deleted before any result was seen")
		}
	}
	out, isOut := s.leftOut()
	if isOut && s.Object.Terminating() {
		return out
	}
	trigger := s.failOn()
	if isOut && trigger.State != Failed {
		return out
	}
	v := s.wantedVerdict()
	if trigger.State == Failed {
		trigger.Value = v.Value
		v = trigger
	}
	v.recheckIn(trigger.Recheck)
	if s.Object != nil && (r.wants(needsObject) || v.State == Failed) {
		s.diagnose(&v)
	}
	if v.Value = cmp.Or(v.Value, s.address()); s.secret() {
		v.Value = ""
	}
	return v
}

func (s *scene) evaluate(c Condition) Verdict {
	if s.Object == nil && needsObject(c) {
		return s.absent()
	}
	return c.evaluate(s)
}

func (s *scene) absent() Verdict {
	v := pending(NotFound, "it does not exist")
	switch {
	case s.History.Seen():
		v.Message = "it was deleted"
	case s.Kind.Is(kinds.Job):
		v.Advice = "a Job with ttlSecondsAfterFinished, or a Helm hook, may have finished and been deleted before the wait began"
	}
	return v
}

func (s *scene) failOn() Verdict {
	var none Verdict
	for _, c := range s.FailOn {
		var v Verdict
		switch c := c.(type) {
		case logLine:
			v = c.inAnyPod(s)
		case deleted:
			if s.History.Seen() && s.History.gone {
				v = met("it was deleted")
			}
		default:
			v = s.evaluate(c)
		}
		if v.Reason == InputError {
			return v
		}
		if v.State == Met {
			trigger := failed(cmp.Or(v.Reason, "FailOn"), "fail-on holds: %s", v.Message)
			trigger.Asked, trigger.ByPods = true, is[logLine](c) || is[unschedulable](c)
			return trigger
		}
		none.recheckIn(v.Recheck)
	}
	return none
}

// wantedVerdict joins for and for-any. Every condition is evaluated, so that each keeps its watches and its timers.
func (s *scene) wantedVerdict() Verdict {
	var parts, options []Verdict
	for _, c := range s.For {
		parts = append(parts, s.evaluate(c))
	}
	for _, c := range s.ForAny {
		options = append(options, s.evaluate(c))
	}
	if i := slices.IndexFunc(options, func(v Verdict) bool { return v.State == Met }); i >= 0 {
		parts = append(parts, options[i])
	} else if len(options) > 0 {
		parts = append(parts, join(options, "; or "))
	}
	return join(parts, "; ")
}

// join is met when all parts are, and else speaks of those that are not.
func join(parts []Verdict, separator string) Verdict {
	if len(parts) == 1 {
		return parts[0]
	}
	whole := Verdict{State: Met}
	if slices.ContainsFunc(parts, func(v Verdict) bool { return v.State != Met }) {
		whole.State = Pending
	}
	var messages []string
	for _, v := range parts {
		if v.Reason == InputError {
			return v
		}
		whole.Value, whole.Hint = cmp.Or(whole.Value, v.Value), cmp.Or(whole.Hint, v.Hint)
		whole.Ready, whole.Wanted = max(whole.Ready, v.Ready), max(whole.Wanted, v.Wanted)
		whole.recheckIn(v.Recheck)
		if v.State == whole.State && !slices.Contains(messages, v.Message) {
			messages = append(messages, v.Message)
			whole.Reason, whole.Advice = cmp.Or(whole.Reason, v.Reason), cmp.Or(whole.Advice, v.Advice)
			whole.Note, whole.Warning = cmp.Or(whole.Note, v.Note), cmp.Or(whole.Warning, v.Warning)
		}
	}
	whole.Message = strings.Join(messages, separator)
	return whole
}
