package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/verdict"
)

// findings collects the signs of readiness (pro) and of trouble (con) in a status.
type findings struct {
	pro, con []string
	// accepted is a condition that says only that the controller has taken the spec.
	accepted object.Condition
}

func (f *findings) add(good bool, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); good {
		f.pro = append(f.pro, text)
	} else if !slices.Contains(f.con, text) {
		f.con = append(f.con, text)
	}
}

// general is the rule for a kind that has no rule of its own. A Ready condition decides, unless one of a few signs of
// trouble vetoes it. Without a Ready condition, the status needs a sign of readiness and no sign of trouble. Only the
// words in words.go count, so a phase that is a sentence proves nothing. general never fails a wait, because it cannot
// know which states are final.
func (c *Resource) general() verdict.Verdict {
	var f findings
	ready := c.Conditions.Get("Ready")
	if ready.Type != "" {
		f.add(ready.True() && !hasWord(troublePhases, ready.Reason), "it has %s", ready)
	}
	c.weighConditions(c.Conditions, &f)
	for _, name := range []string{"parents", "ancestors", "ingress"} { // conditions per parent, as in Gateway API
		for _, entry := range c.Status.Key(name).List() {
			if list := object.ConditionsOf(entry.Key("conditions")); len(c.Conditions) == 0 && entry.Key("conditions").Exists() {
				if c.weighConditions(list, &f); len(list) == 0 {
					f.add(false, "an entry of status.%s has no conditions yet", name)
				} else if f.accepted.True() { // in Gateway API, Accepted is the final state
					f.add(true, "it has %s", f.accepted)
				}
			}
		}
	}
	if c.weighCounts(&f); !ready.True() {
		c.weighParts(&f)
	}
	c.weighFields(&f, ready.True())
	c.weighVersions(&f)
	switch {
	case len(f.con) > 0:
		return verdict.Pendingf(verdict.NotReady, "%s", strings.Join(f.con[:min(len(f.con), 3)], "; "))
	case c.isCrossplaneResource() && !ready.True():
		return verdict.Pendingf(verdict.NotReady, "it has no Ready condition yet")
	case ready.True():
		return verdict.Metf("%s", f.pro[0])
	case len(f.pro) > 0:
		return c.Inferred(verdict.Metf("%s", f.pro[0]))
	case f.accepted.True():
		return verdict.Pendingf(verdict.OnlyAccepted, "it has %s, and no other sign of readiness", f.accepted).WithAdvice(c.offerRule())
	}
	return verdict.Pendingf(verdict.UnknownStatus, "its status does not say whether it is ready: %s", verdict.Brief(outline("", c.Status))).
		WithAdvice(c.offerRule())
}

// Inferred adds the NoRule gap to a pass that rests on no Ready condition, unless the kind has a rule.
func (c *Resource) Inferred(v verdict.Verdict) verdict.Verdict {
	if c.hasRule {
		return v
	}
	return v.WithGap(verdict.NoRule, "its kind has no rule and no Ready condition, so the pass is inferred: %s; %s", v.Message, c.offerRule())
}

func (c *Resource) weighConditions(list object.Conditions, f *findings) {
	ready := list.Get("Ready").True()
	// If a condition on the whole resource is True, unmet conditions on its parts are ignored.
	wholeIsHealthy := ready || list.Get("Available").True() || list.Get("Healthy").True() || list.Get("Succeeded").True()
	for _, cond := range list {
		name := cond.Type[strings.LastIndexAny(cond.Type, "/.")+1:] // without a prefix such as "ACK."
		lag, stale := c.Stale(cond.Observed)
		accepts := hasWord(acceptedTypes, name)
		ofTheWhole := accepts || hasWord(doneTypes, name) || hasWord(c.Kind.Kind+"Ready", name)
		switch {
		case name == "Progressing":
			if progressHoldsBack(cond, ready) && (!stale || !wholeIsHealthy) {
				f.add(false, "it has %s", cond)
			}
		case hasWord(troubleTypes, name) || !ready && namesTrouble(name):
			if cond.True() && (!stale || !wholeIsHealthy) {
				f.add(false, "it has %s", cond)
			}
		case !cond.True():
			missing := !wholeIsHealthy && cond.Status != "" && (ofTheWhole || endsInWord(partEndings, name))
			if missing || cond.False() && hasWord(vetoTypes, name) {
				f.add(false, "it has %s", cond)
			}
		case ready || !ofTheWhole || hasWord("Running Active", name) && c.runsToCompletion():
		case stale:
			f.add(false, "%s", lag.Message)
		case accepts:
			f.accepted = cond
		default:
			f.add(!namesTrouble(cond.Reason), "it has %s", cond)
		}
	}
}

// progressHoldsBack reads Progressing, which can stay True after the work is done, as it does on a Deployment.
func progressHoldsBack(cond object.Condition, ready bool) bool {
	finished := endsInWord(finishedEndings, cond.Reason) && !strings.Contains(cond.Reason, "Not")
	return cond.True() && !finished || cond.False() && endsInWord(failedEndings, cond.Reason) || !ready && cond.Status == "Unknown"
}

// runsToCompletion reports whether the kind is named like a Job, a Run or a Backup, for which Running does not mean
// ready.
func (c *Resource) runsToCompletion() bool {
	kind := c.Kind.Kind
	return endsInWord(runKinds, kind) && !strings.Contains(kind, "Cron") && !strings.Contains(kind, "Scheduled")
}

// weighFields reads the phases, the flags and the errors.
func (c *Resource) weighFields(f *findings, ready bool) {
	understood := true
	for name := range strings.FieldsSeq(phaseFields) {
		switch phase := cmp.Or(c.Status.Get(name).Text(), c.Status.Text()); {
		case phase == "":
		case hasWord(readyPhases+" "+c.Kind.Kind+"Ready", phase) || hasWord(runningPhases, phase) && !c.runsToCompletion():
			f.add(true, "status.%s is %q", name, phase)
		case hasWord(troublePhases, phase) || !ready && (hasWord(runningPhases, phase) || namesTrouble(phase)):
			f.add(false, "status.%s is %q%s", name, c.Object.Quote(phase), c.OperatorMessage())
		case name == "phase": // an unknown phase may be an intermediate step
			understood = false
		}
	}
	for _, name := range []string{"ready", "readyToUse", "isReady", "healthy", "available", "applied", "succeeded", "success"} {
		if flag := c.Status.Key(name); hasWord("true false", flag.Text()) {
			f.add(flag.True(), "status.%s is %s", name, flag.Text())
		}
	}
	for _, name := range c.Status.Keys() {
		isError := hasWord("error errors errorMessage failureMessage failureReason", name) || !ready && endsInWord("Error Errors ErrorMessage", name)
		v := c.Status.Key(name)
		inTrouble := len(c.Conditions) == 0 && endsInWord(phaseEndings, name) && !hasWord(phaseFields, name) && hasWord(partPhases, v.Text()) &&
			!strings.HasPrefix(name, "last") && !strings.HasPrefix(name, "previous")
		if inTrouble || isError && !v.Empty() && !hasWord("false 0 none", v.Text()) {
			f.add(false, "status.%s is %s", name, c.errorIn(name, v))
		}
	}
	if !understood && !ready { // an unknown phase cancels every other sign of readiness
		f.pro, f.accepted = nil, object.Condition{}
	}
}

// QuietSince is when the resource's conditions last changed, or else when it was made. It is zero if neither is known.
func (c *Resource) QuietSince() time.Time {
	latest := c.Object.Created.Time()
	for _, cond := range c.Conditions {
		if at := cond.Changed.Time(); at.After(latest) {
			latest = at
		}
	}
	return latest
}

// offerRule writes a rule that the present status would meet, for the user to correct and paste.
func (c *Resource) offerRule() string {
	plain := func(text string) bool {
		return text != "" && len(text) < 60 && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789 _-./") == ""
	}
	current := "status.FIELD == 'VALUE'"
	names := slices.DeleteFunc(slices.Concat(strings.Fields(phaseFields), c.Status.Keys()), func(name string) bool {
		_, isNumber := c.Status.Get(name).Int()
		return isNumber || !quote.IsPlain(name, c.Status.Get(name).Text()) || !plain(name) || strings.ContainsAny(name, " -/")
	})
	switch n := len(c.Conditions); {
	case n > 0 && plain(c.Conditions[n-1].Type):
		current = fmt.Sprintf("status.conditions.exists(c, c.type == '%s' && c.status == 'True')", c.Conditions[n-1].Type)
	case len(names) > 0 && hasWord("true false", c.Status.Get(names[0]).Text()):
		current = fmt.Sprintf("string(status.%s) == '%s'", names[0], c.Status.Get(names[0]).Text())
	case len(names) > 0:
		current = fmt.Sprintf("status.%s == '%s'", names[0], c.Status.Get(names[0]).Text())
	}
	return fmt.Sprintf(`if this state means ready, add this line to the rules input: - {apiVersion: %s, kind: %s, current: "%s"}`, c.Kind.APIVersion(), c.Kind.Kind, current)
}

// isCrossplaneResource reports whether the object is a Crossplane managed or composite resource. Such a resource is
// Synced before it is Ready.
func (c *Resource) isCrossplaneResource() bool {
	return slices.ContainsFunc([]string{"forProvider", "compositionRef", "compositionSelector", "crossplane"}, func(name string) bool {
		return c.Root.Key("spec").Key(name).Exists()
	})
}
