package custom

import "slices"

// Crossplane, checked against pkg.crossplane.io/v1 and apiextensions.crossplane.io/v1: its API types and package
// manager at 2d040d2da. Managed and composite resources have any group, and the general rule knows them by their spec.
func crossplaneRules() table {
	// A ProviderConfig's status counts its users, and has a Ready condition only where a provider checks the credentials.
	providerConfig := rule{static: tests{always}, unless: tests{has("Ready=False")}, manages: nothing}
	return table{
		"pkg.crossplane.io Provider Configuration Function": {
			ready: tests{has("Installed"), has("Healthy")}, stale: tests{differs("spec.package", "status.currentIdentifier")},
		},
		"apiextensions.crossplane.io CompositeResourceDefinition": {
			ready: tests{has("Established"), when(field("spec.claimNames"), has("Offered"))},
		},
		"pkg.crossplane.io DeploymentRuntimeConfig ControllerConfig ImageConfig":        static(),
		"apiextensions.crossplane.io Composition CompositionRevision EnvironmentConfig": static(),
		"*.crossplane.io ProviderConfig ClusterProviderConfig ProviderConfigUsage":      providerConfig,
		"*.upbound.io ProviderConfig ClusterProviderConfig ProviderConfigUsage":         providerConfig,
	}
}

// isCrossplaneResource reports whether the object is a managed or a composite resource, whose Synced comes before its Ready.
func (c *Resource) isCrossplaneResource() bool {
	return slices.ContainsFunc([]string{"forProvider", "compositionRef", "compositionSelector", "crossplane"}, func(name string) bool {
		return c.root.Key("spec").Key(name).Exists()
	})
}
