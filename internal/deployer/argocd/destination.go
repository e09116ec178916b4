package argocd

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
)

// destination returns the cluster that an Application deploys to, or nil if that is Argo CD's own.
func destination(c *custom.Resource, op operation) *custom.Destination {
	name, server := c.Root.Get("spec.destination.name").Text(), c.Root.Get("spec.destination.server").Text()
	address := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(server, "/"), ":443"), ".cluster.local")
	if name == "in-cluster" || address == "https://kubernetes.default.svc" {
		return nil
	}
	d := &custom.Destination{Names: []string{server, cmp.Or(name, server)}, ListsImages: true}
	var faults []string
	for _, resource := range unhealthy(c) {
		faults = append(faults, resource.text)
	}
	d.Unhealthy = firstFew(faults)
	for _, image := range c.Status.Get("summary.images").List() {
		d.Images = append(d.Images, image.Text())
	}
	// While a sync is under way, its health may be that of the manifests that are being replaced.
	d.Degraded = op.isIdle() && c.Status.Get("health.status").Text() == "Degraded"
	return d
}
