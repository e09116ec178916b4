package custom

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// findings is what the parts of a status say for readiness and against it.
type findings struct {
	pro, con []string
	// accepted are the conditions that say only that the controller has taken the spec.
	accepted object.Conditions
}

func (f *findings) add(good bool, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); good {
		f.pro = append(f.pro, text)
	} else {
		f.con = append(f.con, text)
	}
}

// general is the rule for a kind that has none of its own. The resource is ready when its status has at least one sign
// of readiness and no sign of trouble.
func (c *Resource) general() verdict.Verdict {
	var f findings
	summed := c.weighConditions(c.Conditions, &f)
	if len(c.Conditions) == 0 {
		c.weighNestedConditions(&f)
	}
	c.weighPhases(&f, summed)
	c.weighFlags(&f, summed)
	c.weighCounts(&f, summed)
	c.weighEchoes(&f)
	switch {
	case len(f.con) > 0:
		return verdict.Pendingf(verdict.NotReady, "%s", strings.Join(f.con[:min(len(f.con), 3)], "; "))
	case c.isCrossplaneResource() && !c.Conditions.Get("Ready").True():
		return verdict.Pendingf(verdict.NotReady, "it has no Ready condition yet")
	case len(f.pro) > 0:
		return verdict.Metf("%s", f.pro[0])
	case len(f.accepted) > 0:
		return verdict.Pendingf(verdict.OnlyAccepted, "it has %s, and no other sign of readiness", f.accepted[0]).WithAdvice(c.offerRule())
	}
	return verdict.Pendingf(verdict.UnknownStatus, "its status does not say whether it is ready: %s", verdict.Brief(c.Status.String())).WithAdvice(c.offerRule())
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
	names := slices.DeleteFunc(slices.Concat(phaseFields(), c.Status.Keys()), func(name string) bool {
		_, isNumber := c.Status.Get(name).Int()
		return isNumber || !plain(c.Status.Get(name).Text()) || !plain(name) || strings.ContainsAny(name, " -/")
	})
	switch n := len(c.Conditions); {
	case n > 0 && plain(c.Conditions[n-1].Type):
		current = fmt.Sprintf("status.conditions.exists(c, c.type == '%s' && c.status == 'True')", c.Conditions[n-1].Type)
	case len(names) > 0 && hasWord("true false", c.Status.Get(names[0]).Text()):
		current = fmt.Sprintf("string(status.%s) == '%s'", names[0], c.Status.Get(names[0]).Text())
	case len(names) > 0:
		current = fmt.Sprintf("status.%s == '%s'", names[0], c.Status.Get(names[0]).Text())
	}
	return fmt.Sprintf(`if this state means ready, give rules this line: - {apiVersion: %s, kind: %s, current: "%s"}`, c.Kind.APIVersion(), c.Kind.Kind, current)
}

// weighConditions reports whether a condition that sums up the whole object is True. Beside such a one, conditions on
// parts of the object are its controller's business.
func (c *Resource) weighConditions(list object.Conditions, f *findings) (summed bool) {
	var summedAt object.Timestamp
	for _, cond := range list {
		if classify(cond, c.Kind.Kind) == summary && cond.True() {
			summed, summedAt = true, max(summedAt, cond.Changed)
		}
	}
	ready := list.Get("Ready").True()
	for _, cond := range list {
		class := classify(cond, c.Kind.Kind)
		lag, stale := c.Stale(cond.Observed)
		// The condition that decides: Ready if that is True, else the summaries, else all of them.
		decisive := !ready && (class == summary || !summed)
		switch {
		case class == negative || class == transitional:
			// Some operators keep conditions as a history, and leave the steps on the way True.
			passed := summed && (stale || hasWord("creating pending initializing provisioning installing", cond.Type) && cond.Changed < summedAt)
			if cond.True() && !passed {
				f.add(false, "it has %s", cond)
			}
		case class == neutral || cond.Status == "":
		case !cond.True():
			if decisive || cond.False() && vetoes(cond) {
				f.add(false, "it has %s", cond)
			}
		case class != part && contradicts(cond.Reason) && !stale:
			f.add(false, "it has %s", cond)
		case class == part:
		case stale && decisive:
			f.add(false, "%s", lag.Message)
		case class == acceptance:
			f.accepted = append(f.accepted, cond)
		default:
			f.add(true, "it has %s", cond)
		}
	}
	if progress := list.Get("Progressing"); progress.False() && meaningOf(progress.Reason, "") == bad || !ready && strings.EqualFold(progress.Status, "Unknown") {
		f.add(false, "it has %s", progress)
	}
	return summed
}

// weighNestedConditions reads the status that is kept for each parent, as Gateway API's routes and policies do.
func (c *Resource) weighNestedConditions(f *findings) {
	for _, name := range []string{"parents", "ancestors", "ingress"} {
		for _, entry := range c.Status.Key(name).List() {
			list := object.ConditionsOf(entry.Key("conditions"))
			if c.weighConditions(list, f); len(list) == 0 && entry.Key("conditions").Exists() {
				f.add(false, "an entry of status.%s has no conditions yet", name)
			}
		}
	}
	if len(f.accepted) > 0 { // in that convention nothing follows Accepted
		f.add(true, "it has %s", f.accepted[0])
	}
}

func phaseFields() []string {
	return strings.Fields("phase state status health healthStatus health.status health.state currentState currentStatus updateStatus compliant printableStatus lifecycleState provisioningState")
}

// phases returns the fields that hold a phase: the usual ones, or where there is none of those and no condition, any
// whose name ends like one, such as clusterState and jobStatus.state.
func (c *Resource) phases() []string {
	missing := func(name string) bool { return c.Status.Get(name).Text() == "" }
	names := slices.DeleteFunc(phaseFields(), missing)
	if len(names) > 0 || len(c.Conditions) > 0 {
		return names
	}
	for _, name := range c.Status.Keys() {
		if parts := words(name); len(parts) > 0 && hasWord("phase state status health result", parts[len(parts)-1]) && !hasWord("last previous", parts[0]) {
			names = append(names, name, name+".phase", name+".state", name+".status")
		}
	}
	return slices.DeleteFunc(names, missing)
}

func (c *Resource) weighPhases(f *findings, summed bool) {
	weigh := func(name, word string) {
		meaning := meaningOf(word, c.Kind.Kind)
		if meaning == good && runsToCompletion(c.Kind.Kind) && hasWord("running active accepted admitted valid configured connected", word) {
			meaning = busy
		}
		switch {
		case meaning == good:
			f.add(true, "%s is %q", name, verdict.Brief(word))
		case meaning != unknown:
			f.add(false, "%s is %q%s", name, verdict.Brief(word), c.OwnWords())
		case !summed && name == "status.phase":
			f.pro, f.accepted = nil, nil // a milestone is no proof beside a phase that is not understood
		}
	}
	weigh("status", c.Status.Text())
	for _, name := range c.phases() {
		weigh("status."+name, c.Status.Get(name).Text())
	}
	if summed || len(f.con) > 0 {
		return
	}
	// A part that has failed, or is still starting, counts against the whole. One that is switched off does not.
	for path, part := range c.parts {
		for _, name := range []string{"phase", "state", "status", "health"} {
			if word := part.Key(name).Text(); hasWord("failed failure error errored degraded unhealthy red notready pending initializing creating", word) {
				f.add(false, "%s.%s is %q", path, name, word)
			}
		}
	}
}

func (c *Resource) weighFlags(f *findings, summed bool) {
	for _, name := range []string{"ready", "readyToUse", "isReady", "healthy", "available", "applied", "succeeded", "success"} {
		if text := strings.ToLower(c.Status.Key(name).Text()); text == "true" || text == "false" {
			f.add(text == "true", "status.%s is %s", name, text)
		}
	}
	for _, name := range c.Status.Keys() {
		whole := strings.Join(words(name), "")
		// An error of one step, or of the last attempt, may stay in a status that a summary condition says is well.
		always := hasWord("error errors errormessage failuremessage failurereason", whole)
		ofAStep := strings.HasSuffix(whole, "error") || strings.HasSuffix(whole, "errors") || strings.HasSuffix(whole, "errormessage")
		if v := c.Status.Key(name); (always || ofAStep && !summed) && !v.Empty() && !hasWord("false 0 none", v.Text()) {
			f.add(false, "status.%s is %s", name, verdict.Brief(v.String()))
		}
	}
}

func (c *Resource) paused() (seen string, ok bool) {
	for _, path := range []string{"spec.paused", "spec.pause", "spec.suspend", "spec.suspended", "spec.updateStrategy.paused", "status.paused", "status.suspended"} {
		if c.Root.Get(path).True() {
			return path + " is true", true
		}
	}
	for _, kind := range []string{"Paused", "Suspended", "Stopped", "Hibernated"} {
		if cond := c.Conditions.Get(kind); cond.True() {
			return cond.String(), true
		}
	}
	synced := c.Conditions.Get("Synced")
	return synced.String(), synced.Reason == "ReconcilePaused"
}
