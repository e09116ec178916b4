package flux

import (
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
)

// readResourceSet reads a ResourceSet or a FluxInstance of the Flux Operator. Both apply what their own spec describes,
// and keep an inventory as a Kustomization does. This code is checked against fluxcd.controlplane.io/v1 at 17c6aea.
func readResourceSet(v *deploy.View) deploy.State {
	c, ready := v.Custom, v.Custom.Current("Ready")
	s := baseState(v)
	// Without steps, the only health check comes after everything has been applied.
	onlyUnhealthy := strings.Contains(ready.Message, "health check failed") && c.Root.Get("spec.steps").Empty()
	s.Work = workFromConditions(c, ready.True() || onlyUnhealthy)
	if fault, failed := faultOf(c.Subject, "Ready"); failed {
		s.Faults = append(s.Faults, fault)
	}
	s.Holds = append(s.Holds, dependencyHolds(v)...)
	s.Upstream, s.Manages = upstream(v), custom.Management{Listed: inventory(c, s.Work.Phase)}
	return withPresentFaults(c, s, nil)
}
