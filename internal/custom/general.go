package custom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// findings is what the parts of a status say for readiness and against it.
type findings struct{ pro, con []string }

func (f *findings) add(good bool, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); good {
		f.pro = append(f.pro, text)
	} else {
		f.con = append(f.con, text)
	}
}

// general is the rule for a kind that nobody has listed: something must speak for readiness, and nothing against it.
func (c *Resource) general() verdict.Verdict {
	var f findings
	summed := c.weighConditions(c.conditions, &f)
	if len(c.conditions) == 0 {
		c.weighNestedConditions(&f)
	}
	c.weighPhases(&f, summed)
	c.weighFlags(&f)
	c.weighReplicas(&f, summed)
	switch {
	case len(f.con) > 0:
		return verdict.Pendingf("NotReady", "%s", strings.Join(f.con[:min(len(f.con), 3)], "; "))
	case len(f.pro) > 0:
		return verdict.Metf("%s", f.pro[0])
	}
	v := verdict.Pendingf("UnknownStatus", "its status does not say whether it is ready: %s", verdict.Brief(c.status.String()))
	v.Advice = "say what to wait for, as in " + c.fittingCondition()
	return v
}

func (c *Resource) fittingCondition() string {
	if len(c.conditions) > 0 {
		return "--for=condition=" + c.conditions[len(c.conditions)-1].Type
	}
	for _, name := range slices.Concat(phaseFields(), c.status.Keys()) {
		if value := c.status.Get(name).Text(); value != "" && name != "observedGeneration" {
			return fmt.Sprintf("--for='jsonpath={.status.%s}=%s'", name, verdict.Brief(value))
		}
	}
	return "--for=create"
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
		// The condition that speaks for the object: Ready if that is True, else the summaries, else all of them.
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
		case class == part:
		case stale && decisive:
			f.add(false, "%s", lag.Message)
		default:
			f.add(true, "it has %s", cond)
		}
	}
	if progress := list.Get("Progressing"); progress.False() && meaningOf(progress.Reason) == bad || !ready && strings.EqualFold(progress.Status, "Unknown") {
		f.add(false, "it has %s", progress)
	}
	return summed
}

// weighNestedConditions reads the status that is kept for each parent, as Gateway API's routes and policies do.
func (c *Resource) weighNestedConditions(f *findings) {
	for _, name := range []string{"parents", "ancestors", "ingress"} {
		for _, entry := range c.status.Key(name).List() {
			list := object.ConditionsOf(entry.Key("conditions"))
			if c.weighConditions(list, f); len(list) == 0 && entry.Key("conditions").Exists() {
				f.add(false, "an entry of status.%s has no conditions yet", name)
			}
		}
	}
}

func phaseFields() []string {
	return strings.Fields("phase state status health healthStatus health.status health.state currentState currentStatus updateStatus compliant")
}

// phases returns the fields that hold a phase: the usual ones, or where there is none of those and no condition, any
// whose name ends like one, such as clusterState and jobStatus.state.
func (c *Resource) phases() []string {
	missing := func(name string) bool { return c.status.Get(name).Text() == "" }
	names := slices.DeleteFunc(phaseFields(), missing)
	if len(names) > 0 || len(c.conditions) > 0 {
		return names
	}
	for _, name := range c.status.Keys() {
		if parts := words(name); len(parts) > 0 && hasWord("phase state status health result", parts[len(parts)-1]) && !hasWord("last previous", parts[0]) {
			names = append(names, name, name+".phase", name+".state", name+".status")
		}
	}
	return slices.DeleteFunc(names, missing)
}

func (c *Resource) weighPhases(f *findings, summed bool) {
	weigh := func(name, word string) {
		meaning := meaningOf(word)
		if meaning == good && runsToCompletion(c.Kind.Kind) && hasWord("running active", word) {
			meaning = busy
		}
		switch {
		case meaning == good:
			f.add(true, "%s is %q", name, verdict.Brief(word))
		case meaning != unknown:
			f.add(false, "%s is %q%s", name, verdict.Brief(word), c.ownWords())
		case !summed && name == "status.phase":
			f.pro = nil // a milestone is no proof beside a phase that is not understood
		}
	}
	weigh("status", c.status.Text())
	for _, name := range c.phases() {
		weigh("status."+name, c.status.Get(name).Text())
	}
}

func (c *Resource) weighFlags(f *findings) {
	for _, name := range []string{"ready", "readyToUse", "isReady", "healthy", "available"} {
		if text := strings.ToLower(c.status.Key(name).Text()); text == "true" || text == "false" {
			f.add(text == "true", "status.%s is %s", name, text)
		}
	}
	for _, name := range []string{"error", "errors", "errorMessage", "failureMessage", "failureReason"} {
		if v := c.status.Key(name); !v.Empty() && !hasWord("false 0 none", v.Text()) {
			f.add(false, "status.%s is %s", name, verdict.Brief(v.String()))
		}
	}
}

func (c *Resource) weighReplicas(f *findings, summed bool) {
	wanted, ok := c.root.Get("spec.replicas").Int()
	for _, name := range []string{"desiredReplicas", "desiredNumberScheduled", "replicas"} {
		if !ok {
			wanted, ok = c.status.Key(name).Int()
		}
	}
	counted := false
	for _, name := range []string{"readyReplicas", "availableReplicas", "numberReady", "numberAvailable", "updatedReplicas", "updatedNumberScheduled"} {
		n, reported := c.status.Key(name).Int()
		if !ok || !reported {
			continue
		}
		serving := !strings.HasPrefix(name, "updated")
		counted = counted || serving
		if n < wanted || serving && (wanted > 0 || c.observed.Known) {
			f.add(n >= wanted, "status.%s is %d of %d", name, n, wanted)
		}
	}
	if total, _ := c.status.Key("replicas").Int(); counted && (!summed || c.status.Key("updatedReplicas").Exists()) && total > wanted {
		f.add(false, "it has %d replicas, and wants %d", total, wanted)
	}
	if n, _ := c.status.Key("unavailableReplicas").Int(); n > 0 {
		f.add(false, "status.unavailableReplicas is %d", n)
	}
}

func (c *Resource) paused() (seen string, ok bool) {
	for _, path := range []string{"spec.paused", "spec.pause", "spec.suspend", "spec.suspended", "status.paused", "status.suspended"} {
		if c.root.Get(path).True() {
			return path + " is true", true
		}
	}
	for _, kind := range []string{"Paused", "Suspended", "Stopped", "Hibernated"} {
		if cond := c.conditions.Get(kind); cond.True() {
			return cond.String(), true
		}
	}
	synced := c.conditions.Get("Synced")
	return synced.String(), synced.Reason == "ReconcilePaused"
}
