package argocd

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
)

// destination returns the cluster that an Application deploys to, or nil for Argo CD's own cluster. If cluster-contexts
// does not map the destination, the Application is judged by the images and the health that are read here. Argo CD
// calls a Deployment Degraded only at its progressDeadlineSeconds, so a crash shows late.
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
	// During a sync, the health may still describe the manifests that are being replaced.
	d.Degraded = op.isIdle() && c.Status.Get("health.status").Text() == "Degraded"
	return d
}
