package argocd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// workOf says whether the resources match the compared revision. A resource that differs again after a full sync of
// that revision has drifted, so the revision still counts as delivered.
func workOf(op operation, inSync bool) change.Delivery {
	switch {
	case inSync || op.isIdle() && op.current && op.appliedAll():
		return change.Delivery{Began: op.started, Done: timeAt(op.state, "finishedAt")}
	case op.isOpen():
		return change.Delivery{Phase: change.Underway, Began: op.started}
	}
	return change.Delivery{Phase: change.Underway}
}

// managed returns the Application's resources, and the hooks of its sync.
func managed(v *deploy.View, op operation, work change.Phase) custom.Management {
	c := v.Custom
	m := custom.Management{Exemption: healthIgnored{}, HookFailure: custom.Retried, Destination: destination(c, op)}
	if op.isOpen() {
		m.Hooks = op.hooks()
	}
	for _, entry := range c.Status.Key("resources").List() {
		resource, status := resourceOf(entry), entry.Key("status").Text()
		switch {
		case work == change.Delivered:
		case status != "Synced":
			resource.Phase = change.Outstanding
		case op.running() && !op.current: // the earlier sync may yet change it
			resource.Phase = change.Underway
		default:
			resource.Phase = change.Partial
		}
		switch {
		case entry.Key("hook").True():
		case status == "": // Argo CD gives no status to a resource that it is told to skip
		case entry.Key("requiresPruning").True() && status != "Unknown":
			// When nothing renders, Argo CD marks every live resource as requiresPruning, with the status Unknown.
			m.Explaining = append(m.Explaining, resource)
		default:
			m.Listed = append(m.Listed, resource)
		}
	}
	return m
}

// resourceOf reads an entry of status.resources, or of a sync's result.
func resourceOf(entry object.Value) custom.Managed {
	apiVersion := strings.TrimPrefix(entry.Key("group").Text()+"/"+cmp.Or(entry.Key("version").Text(), "v1"), "/")
	return custom.Managed{
		Kind: kinds.Ref{APIVersion: apiVersion, Kind: entry.Key("kind").Text()},
		Key:  object.Key{Namespace: entry.Key("namespace").Text(), Name: entry.Key("name").Text()},
	}
}

// healthIgnored exempts the objects that Argo CD is told to leave out of an Application's health.
type healthIgnored struct{}

func (healthIgnored) Exempts(_ kinds.Resource, o *object.Object) bool {
	return o.Annotation("argocd.argoproj.io/ignore-healthcheck") == "true"
}

// differences are the resources that are out of sync.
type differences struct {
	// names are the resources that hold up the wait. kept are the resources that Prune=false keeps. excluded counts the
	// resources that the exclude input leaves out.
	names, kept []string
	excluded    int
	// toPrune counts the resources in names that the source no longer has. deleting counts how many of them the last
	// sync has pruned, but that still exist.
	toPrune, deleting int
}

func outOfSync(v *deploy.View, op operation) (d differences) {
	c := v.Custom
	if c.Status.Get("sync.status").Text() != "OutOfSync" {
		return d
	}
	results := map[object.Ref]string{}
	for _, entry := range op.state.Get("syncResult.resources").List() {
		results[resourceOf(entry).Ref()] = entry.Key("status").Text()
	}
	for _, entry := range c.Status.Key("resources").List() {
		ref, isLeftOver := resourceOf(entry).Ref(), entry.Key("requiresPruning").True()
		switch {
		case entry.Key("status").Text() != "OutOfSync":
		case v.Excludes(ref):
			d.excluded++
		case isLeftOver && results[ref] == "PruneSkipped" && op.state.Get("operation.sync.prune").True():
			d.kept = append(d.kept, ref.String())
		default:
			d.names = append(d.names, ref.String())
			if isLeftOver {
				d.toPrune++
			}
			if isLeftOver && results[ref] == "Pruned" {
				d.deleting++
			}
		}
	}
	return d
}

// areSettled reports whether the Application is in sync, apart from resources that hold nothing up.
func (d differences) areSettled(c *custom.Resource) bool {
	return c.Status.Get("sync.status").Text() == "Synced" || len(d.names) == 0 && len(d.kept)+d.excluded > 0
}

func (d differences) onlyDeleting() bool { return len(d.names) > 0 && d.deleting == len(d.names) }

// firstFew joins the first names, and counts the rest.
func firstFew(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// summary reads the Application's sync status and health, and the resources that cause them.
func summary(v *deploy.View, unsynced differences) (s deploy.Summary) {
	c := v.Custom
	if len(unsynced.kept) > 0 {
		s.Note = "it is OutOfSync because Prune=false keeps " + firstFew(unsynced.kept)
	}
	switch {
	case len(unsynced.names) > 0:
		s.Unready = "it is OutOfSync in " + firstFew(unsynced.names)
	case !unsynced.areSettled(c):
		s.Unready = "it is " + cmp.Or(verdict.Brief(c.Status.Get("sync.status").Text()), "not known to be Synced")
	}
	health := cmp.Or(verdict.Brief(c.Status.Get("health.status").Text()), "not known to be Healthy")
	if s.Unready != "" || strings.EqualFold(health, "Healthy") {
		return s
	}
	// Only a CronJob's own status says whether its run is from before the change.
	var holding, excluded []string
	hasCronJob := false
	for _, resource := range unhealthy(c) {
		switch {
		case v.Excludes(resource.ref):
			excluded = append(excluded, resource.ref.String())
		case resource.ref.Kind.Kind == "CronJob":
			hasCronJob = true
		default:
			holding = append(holding, resource.text)
		}
	}
	switch {
	case len(holding) > 0:
		s.Unready = "it is " + health + ": " + firstFew(holding)
	case len(excluded) > 0 && !hasCronJob:
		s.Note = strings.TrimPrefix(s.Note+"; it is "+health+" because of what is excluded: "+firstFew(excluded), "; ")
	default:
		s.Health = health
	}
	return s
}

// unhealthyResource is a resource that Argo CD reports as not healthy, with Argo CD's message.
type unhealthyResource struct {
	ref  object.Ref
	text string
}

// unhealthy returns the resources that are not healthy. Argo CD 2.x always writes their health into the status. From
// 3.0 it does so only under the setting controller.resource.health.persist. Without that setting, Argo CD's API fills
// the health in from its cache, where it can change without a new resourceVersion, so it is ignored.
func unhealthy(c *custom.Resource) (list []unhealthyResource) {
	if c.Status.Key("resourceHealthSource").Text() == "appTree" {
		return nil
	}
	for _, entry := range c.Status.Key("resources").List() {
		if health := entry.Get("health.status").Text(); health != "" && health != "Healthy" && !entry.Key("hook").True() {
			ref := resourceOf(entry).Ref()
			text := fmt.Sprintf("%s is %s: %s", ref, verdict.Brief(health), c.Object.Quote(entry.Get("health.message").Text()))
			list = append(list, unhealthyResource{ref, strings.TrimSuffix(text, ": ")})
		}
	}
	return list
}
