package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// findings is what the parts of a status say for readiness and against it.
type findings struct {
	pro, con []string
	// accepted is a condition that says only that the controller has taken the spec.
	accepted object.Condition
}

func (f *findings) add(good bool, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); good {
		f.pro = append(f.pro, text)
	} else {
		f.con = append(f.con, text)
	}
}

// general is the rule for a kind that has none of its own. A Ready condition decides, but for a few vetoes. Without
// one, the resource is ready when its status has a sign of readiness and no sign of trouble.
func (c *Resource) general() verdict.Verdict {
	var f findings
	ready := c.Conditions.Get("Ready")
	if ready.Type != "" {
		f.add(ready.True() && !hasWord(troublePhases, ready.Reason), "it has %s", ready)
	}
	c.weighConditions(c.Conditions, &f)
	for _, name := range []string{"parents", "ancestors", "ingress"} { // as Gateway API has them, for each parent
		for _, entry := range c.Status.Key(name).List() {
			if list := object.ConditionsOf(entry.Key("conditions")); len(c.Conditions) == 0 && entry.Key("conditions").Exists() {
				c.weighConditions(list, &f)
				f.add(cmp.Or(list.Get("Accepted"), list.Get("Admitted")).True(), "an entry of status.%s has %s", name, cmp.Or(list...))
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
	return verdict.Pendingf(verdict.UnknownStatus, "its status does not say whether it is ready: %s", verdict.Brief(c.Status.String())).
		WithAdvice(c.offerRule())
}

// Inferred adds the gap of a pass that no Ready condition and no rule for the kind stands behind.
func (c *Resource) Inferred(v verdict.Verdict) verdict.Verdict {
	if c.hasRule {
		return v
	}
	return v.WithGap(verdict.NoRule, "its kind has no rule and no Ready condition, so the pass is inferred: %s; %s", v.Message, c.offerRule())
}

func (c *Resource) weighConditions(list object.Conditions, f *findings) {
	ready := list.Get("Ready").True()
	summed := ready || list.Get("Available").True() || list.Get("Healthy").True() || list.Get("Succeeded").True()
	for _, cond := range list {
		name := cond.Type[strings.LastIndexAny(cond.Type, "/.")+1:] // without a prefix such as "ACK."
		lag, stale := c.Stale(cond.Observed)
		accepts := hasWord(acceptedTypes, name)
		ofTheWhole := accepts || hasWord(doneTypes, name) || hasWord(c.Kind.Kind+"Ready", name)
		switch {
		case hasWord(troubleTypes, name) || !ready && endsInWord("Error Failed Failure Degraded NotReady Pending Progressing InProgress", name):
			progress := name == "Progressing"
			halted := progress && (endsInWord("Exceeded Aborted Failed", cond.Reason) || !ready && cond.Status == "Unknown")
			if halted || cond.True() && (!stale || !summed) && (!progress || !hasWord(finishedReasons, cond.Reason)) {
				f.add(false, "it has %s", cond)
			}
		case cond.Status == "" || ready && (!cond.False() || !hasWord(vetoTypes, name)):
		case !cond.True():
			if cond.False() && hasWord(vetoTypes, name) || !summed && (ofTheWhole || endsInWord("Ready Available Healthy Synced Valid Refs", name)) {
				f.add(false, "it has %s", cond)
			}
		case !ofTheWhole || hasWord(runningPhases, name) && !accepts && c.runsToCompletion():
		case stale:
			f.add(false, "%s", lag.Message)
		case accepts:
			f.accepted = cond
		default:
			f.add(!endsInWord("Failed Error Suspended", cond.Reason), "it has %s", cond)
		}
	}
}

// runsToCompletion reports whether a kind's name says that Running is not yet done.
func (c *Resource) runsToCompletion() bool {
	kind := c.Kind.Kind
	return endsInWord(runKinds, kind) && !strings.Contains(kind, "Cron") && !strings.Contains(kind, "Scheduled")
}

// weighFields reads the phases, the flags and the errors.
func (c *Resource) weighFields(f *findings, ready bool) {
	for name := range strings.FieldsSeq(phaseFields) {
		switch phase := c.Status.Get(name).Text(); {
		case phase == "":
		case hasWord(readyPhases, phase) || hasWord(c.Kind.Kind+"Ready", phase) || hasWord(runningPhases, phase) && !c.runsToCompletion():
			f.add(true, "status.%s is %q", name, phase)
		case hasWord(troublePhases, phase) || hasWord(runningPhases, phase) && !ready:
			f.add(false, "status.%s is %q%s", name, phase, c.OwnWords())
		case !ready && (name == "phase" || name == "state"): // beside a phase that is not understood, nothing else is proof
			f.pro, f.accepted = nil, object.Condition{}
			return
		}
	}
	for _, name := range []string{"ready", "readyToUse", "isReady", "healthy", "available", "applied", "succeeded", "success"} {
		if flag := c.Status.Key(name); hasWord("true false", flag.Text()) {
			f.add(flag.True(), "status.%s is %s", name, flag.Text())
		}
	}
	for _, name := range c.Status.Keys() {
		isError := hasWord("error errors errorMessage failureMessage failureReason", name) || !ready && strings.HasSuffix(name, "Error")
		if v := c.Status.Key(name); isError && !v.Empty() && !hasWord("false 0 none", v.Text()) {
			f.add(false, "status.%s is %s", name, verdict.Brief(v.String()))
		}
	}
}

// weighCounts compares the counts of what is ready or updated with those of what is wanted.
func (c *Resource) weighCounts(f *findings) {
	const replicas = "status.expectedUpdatedReplicas spec.replicas status.desiredReplicas status.replicas"
	_, all, _ := strings.Cut(replicas, " ")
	for _, count := range [][2]string{
		{"readyReplicas", all}, {"availableReplicas", all}, {"updatedReplicas", replicas}, {"updatedReadyReplicas", replicas},
		{"numberReady", "status.desiredNumberScheduled"}, {"updatedNumberScheduled", "status.desiredNumberScheduled"},
		{"readyNodes", "status.desiredNodes"}, {"readyInstances", "status.instances"}, {"ready", "status.size"},
	} {
		have, reported := c.Status.Key(count[0]).Int()
		for path := range strings.FieldsSeq(count[1]) {
			if wanted, ok := c.Root.Get(path).Int(); ok && reported {
				if have < wanted || !strings.HasPrefix(count[0], "updated") && (wanted > 0 || c.Observed.Known) {
					f.add(have >= wanted, "status.%s is %d of %d", count[0], have, wanted)
				}
				break
			}
		}
	}
	total, _ := c.Status.Key("replicas").Int()
	if wanted, ok := c.Root.Get("spec.replicas").Int(); ok && total > wanted && c.Status.Key("updatedReplicas").Exists() {
		f.add(false, "it has %d replicas, and wants %d", total, wanted)
	}
	if n, _ := c.Status.Key("unavailableReplicas").Int(); n > 0 {
		f.add(false, "status.unavailableReplicas is %d", n)
	}
}

// weighParts reads the replicas and the phases of a resource's components.
func (c *Resource) weighParts(f *findings) {
	for _, name := range []string{"components", "instances", "nodes", "members", "pools", "shards"} {
		at := c.Status.Key(name)
		parts := at.List()
		for _, key := range at.Keys() {
			parts = append(parts, at.Key(key))
		}
		for _, part := range parts {
			if phase := cmp.Or(part.Key("phase").Text(), part.Key("state").Text(), part.Key("status").Text()); hasWord(troublePhases, phase) {
				f.add(false, "an entry of status.%s is %q", name, phase)
			}
			wanted, _ := part.Key("replicas").Int()
			for _, count := range []string{"readyReplicas", "updatedReplicas"} {
				if have, reported := part.Key(count).Int(); reported && wanted > 0 && (have < wanted || count == "readyReplicas") {
					f.add(have >= wanted, "an entry of status.%s has %s %d of %d", name, count, have, wanted)
				}
			}
		}
	}
}

// weighVersions finds a status that is about an earlier spec, in kinds that have no observedGeneration.
func (c *Resource) weighVersions(f *findings) {
	for _, name := range []string{"lastObservedGeneration", "lastReconciledGeneration", "reconciledGeneration", "lastAppliedGeneration"} {
		if lag, stale := c.Stale(object.ParseGeneration(c.Status.Key(name).Text())); stale {
			f.add(false, "%s", lag.Message)
		}
	}
	wanted := strings.TrimPrefix(c.Root.Get("spec.version").Text(), "v")
	for _, name := range []string{"version", "currentVersion"} {
		// 8.0 may stand for 8.0.35. A version of another form is the operator's own.
		have := strings.TrimPrefix(c.Status.Key(name).Text(), "v")
		comparable := strings.Contains(wanted, ".") && strings.Trim(wanted, "0123456789.") == "" && strings.Count(have, ".") >= strings.Count(wanted, ".")
		if comparable && !strings.HasPrefix(have, wanted) && !c.IgnoreGeneration {
			f.add(false, "status.%s is %s, and spec.version is %s", name, verdict.Brief(have), wanted)
		}
	}
	image, running := change.ParseImage(c.Root.Get("spec.image").Text()), change.ParseImage(c.Status.Key("image").Text())
	if image.Repository == running.Repository && image.Tag != running.Tag && !slices.Contains([]string{"", "latest"}, image.Tag) && running.Tag != "" {
		f.add(false, "spec.image is %s, and status.image is still %s", verdict.Brief(image.Text), verdict.Brief(running.Text))
	}
	keepsOldPods := c.Status.Key("expectedUpdatedReplicas").Exists() || c.Root.Get("spec.updateStrategy").Exists()
	if seen, different := differs("status.updateRevision", "status.currentRevision")(c); different && !keepsOldPods {
		f.add(false, "%s", seen)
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
