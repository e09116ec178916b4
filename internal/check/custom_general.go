package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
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
func (c *custom) general() Verdict {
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
		return pending("NotReady", "%s", strings.Join(f.con[:min(len(f.con), 3)], "; "))
	case len(f.pro) > 0:
		return met("%s", f.pro[0])
	}
	v := pending("UnknownStatus", "its status does not say whether it is ready: %s", brief(c.status.String()))
	v.Advice = "say what to wait for, as in " + c.fittingCondition()
	return v
}

func (c *custom) fittingCondition() string {
	if len(c.conditions) > 0 {
		return "--for=condition=" + c.conditions[len(c.conditions)-1].Type
	}
	for _, name := range slices.Concat(phaseFields(), c.status.Keys()) {
		if value := c.status.Get(name).Text(); value != "" && name != "observedGeneration" {
			return fmt.Sprintf("--for='jsonpath={.status.%s}=%s'", name, brief(value))
		}
	}
	return "--for=create"
}

// weighConditions reports whether a condition that sums up the whole object is True. Beside such a one, conditions on
// parts of the object are its controller's business.
func (c *custom) weighConditions(list object.Conditions, f *findings) (summed bool) {
	summed = slices.ContainsFunc(list, func(cond object.Condition) bool { return classify(cond) == summary && cond.True() })
	ready := list.Get("Ready")
	for _, cond := range list {
		class := classify(cond)
		_, stale := c.stale(cond.Observed)
		switch {
		case class == negative || class == transitional:
			if (cond.True() || cond.Status == "") && !superseded(cond, list) && (!stale || !summed) {
				f.add(false, "it has %s", cond)
			}
		case class == neutral, cond.Status == "" && class != summary:
		case cond.True() || cond.Status == "":
			if v, _ := c.stale(cond.Observed); stale && class != part && (class == summary || !summed) && !ready.True() {
				f.add(false, "%s", v.Message)
			} else if class == summary || class == milestone {
				f.add(true, "it has %s", cond)
			}
		case class == summary && (!ready.True() || cond.False() && vetoes(cond)), !summed, vetoes(cond) && cond.False():
			f.add(false, "it has %s", cond)
		}
	}
	if progress := list.Get("Progressing"); progress.False() && meaningOf(progress.Reason) == bad {
		f.add(false, "it has %s", progress)
	}
	return summed
}

// superseded is for operators that append conditions as a history and leave the earlier ones True.
func superseded(cond object.Condition, list object.Conditions) bool {
	return classify(cond) == transitional && hasWord("creating created pending initializing provisioning installing running", cond.Type) &&
		slices.ContainsFunc(list, func(later object.Condition) bool {
			return classify(later) == summary && later.True() && later.Changed > cond.Changed
		})
}

// weighNestedConditions reads the status that is kept for each parent, as Gateway API's routes and policies do.
func (c *custom) weighNestedConditions(f *findings) {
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
	return strings.Fields(`phase state status health healthStatus health.status health.state currentState currentStatus
		currentPhase overallStatus clusterStatus clusterState updateStatus syncStatus sync.status result stage summary.state`)
}

func (c *custom) weighPhases(f *findings, summed bool) {
	names := phaseFields()
	if kind := c.Kind.Kind; kind != "" {
		own := strings.ToLower(kind[:1]) + kind[1:]
		names = append(names, own+"Status", own+"State", own+"Phase")
	}
	weigh := func(name, word string) {
		meaning := meaningOf(word)
		if meaning == good && runsToCompletion(c.Kind.Kind) && hasWord("running active started", word) {
			meaning = busy
		}
		switch {
		case word == "":
		case meaning == good:
			f.add(true, "%s is %q", name, brief(word))
		case meaning != unknown:
			f.add(false, "%s is %q%s", name, brief(word), c.ownWords())
		case !summed && name == "status.phase" && len(f.pro) > 0:
			f.pro = nil // a milestone is no proof beside a phase that is not understood
		}
	}
	weigh("status", c.status.Text())
	for _, name := range names {
		weigh("status."+name, c.status.Get(name).Text())
	}
}

func (c *custom) weighFlags(f *findings) {
	for _, name := range []string{"ready", "readyToUse", "isReady", "healthy", "available"} {
		if text := strings.ToLower(c.status.Key(name).Text()); text == "true" || text == "false" {
			f.add(text == "true", "status.%s is %s", name, text)
		}
	}
	for _, name := range []string{"error", "errors", "errorMessage", "failureMessage", "failureReason"} {
		if v := c.status.Key(name); !v.Empty() && !hasWord("false 0 none", v.Text()) {
			f.add(false, "status.%s is %s", name, brief(v.String()))
		}
	}
}

func (c *custom) weighReplicas(f *findings, summed bool) {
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
	if total, _ := c.status.Key("replicas").Int(); counted && !summed && total > wanted {
		f.add(false, "it has %d replicas, and wants %d", total, wanted)
	}
	if n, _ := c.status.Key("unavailableReplicas").Int(); n > 0 {
		f.add(false, "status.unavailableReplicas is %d", n)
	}
}

func (c *custom) paused() (seen string, ok bool) {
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
