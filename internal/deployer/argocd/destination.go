package argocd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
)

// destination returns the cluster that an Application deploys to, or nil if that is Argo CD's own.
func destination(in *check.Input, op operation) *custom.Destination {
	c := in.Custom
	name, server := c.Root.Get("spec.destination.name").Text(), c.Root.Get("spec.destination.server").Text()
	address := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(server, "/"), ":443"), ".cluster.local")
	if name == "in-cluster" || address == "https://kubernetes.default.svc" {
		return nil
	}
	d := &custom.Destination{Names: []string{server, cmp.Or(name, server)}, ListsImages: true, Unhealthy: unhealthy(c)}
	for _, image := range c.Status.Get("summary.images").List() {
		d.Images = append(d.Images, image.Text())
	}
	// While it is out of sync, or a sync is under way, its health may be that of the manifests that are being replaced.
	settled := !op.running() && !op.requested && (c.Status.Get("sync.status").Text() == "Synced" || !in.Expects())
	d.Degraded = settled && c.Status.Get("health.status").Text() == "Degraded"
	return d
}

// unhealthy names the first resources that are not healthy. From Argo CD 3.0, the status has their health only under the
// setting controller.resource.health.persist.
func unhealthy(c *custom.Resource) string {
	const shown = 3
	var list []string
	for _, entry := range c.Status.Key("resources").List() {
		if health := entry.Get("health.status").Text(); health != "" && health != "Healthy" && len(list) < shown {
			text := fmt.Sprintf("%s is %s: %s", nameOf(resourceOf(entry)), health, c.Object.Quote(entry.Get("health.message").Text()))
			list = append(list, strings.TrimSuffix(text, ": "))
		}
	}
	return strings.Join(list, "; ")
}
