package check

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Judge gives the verdict on one object, in this order: fail-on, the wanted conditions, crash states.
// So fail-on beats a condition that holds, and a condition that holds beats a crash state.
func (r *Rules) Judge(subject Subject) verdict.Verdict {
	s := &scene{subject, r}
	s.History.Saw(s.Kind, s.Object)
	if s.Object == nil && s.Kind.Is(kinds.Job) && !r.Deletes() {
		if s.Object = s.History.finished; s.Object == nil && s.History.running && r.FailFast {
			return verdict.Failedf("JobVanished", "it was deleted before any result was seen")
		}
	}
	out, isOut := s.leftOut()
	if isOut && s.Object.Terminating() {
		return out
	}
	trigger := s.failOn()
	if isOut && trigger.State != verdict.Failed {
		return out
	}
	v := s.wantedVerdict()
	if trigger.State == verdict.Failed {
		trigger.Value = v.Value
		v = trigger
	}
	v.RecheckIn(trigger.Recheck)
	if s.Object != nil && (r.wants(needsObject) || v.State == verdict.Failed) {
		s.diagnose(&v)
	}
	if v.Value = cmp.Or(v.Value, s.address()); s.secret() {
		v.Value = ""
	}
	return v
}

func (s *scene) evaluate(c Condition) verdict.Verdict {
	if s.Object == nil && needsObject(c) {
		return s.absent()
	}
	return c.evaluate(s)
}

func (s *scene) absent() verdict.Verdict {
	v := verdict.Pendingf(verdict.NotFound, "it does not exist")
	switch {
	case s.History.Seen():
		v.Message = "it was deleted"
	case s.Kind.Is(kinds.Job):
		v.Advice = "a Job with ttlSecondsAfterFinished, or a Helm hook, may have finished and been deleted before the wait began"
	}
	return v
}

func (s *scene) failOn() verdict.Verdict {
	var none verdict.Verdict
	for _, c := range s.FailOn {
		var v verdict.Verdict
		switch c := c.(type) {
		case logLine:
			v = c.inAnyPod(s)
		case deleted:
			if s.History.Seen() && s.History.gone {
				v = verdict.Metf("it was deleted")
			}
		default:
			v = s.evaluate(c)
		}
		if v.Reason == verdict.InputError {
			return v
		}
		if v.State == verdict.Met {
			trigger := verdict.Failedf(cmp.Or(v.Reason, "FailOn"), "fail-on holds: %s", v.Message)
			trigger.FromFailOn, trigger.FromRelated = true, is[logLine](c) || is[unschedulable](c)
			return trigger
		}
		none.RecheckIn(v.Recheck)
	}
	return none
}

// wantedVerdict joins for and for-any. Every condition is evaluated, so that each keeps its watches and its timers.
func (s *scene) wantedVerdict() verdict.Verdict {
	var parts, options []verdict.Verdict
	for _, c := range s.For {
		parts = append(parts, s.evaluate(c))
	}
	for _, c := range s.ForAny {
		options = append(options, s.evaluate(c))
	}
	if i := slices.IndexFunc(options, func(v verdict.Verdict) bool { return v.State == verdict.Met }); i >= 0 {
		parts = append(parts, options[i])
	} else if len(options) > 0 {
		parts = append(parts, verdict.Join(options, "; or "))
	}
	return verdict.Join(parts, "; ")
}
