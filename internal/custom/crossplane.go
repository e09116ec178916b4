package custom

import "slices"

// Crossplane, checked against pkg.crossplane.io/v1 and apiextensions.crossplane.io/v1: its API types and package
// manager at 2d040d2da. Managed and composite resources have any group, and the general rule knows them by their spec.
func crossplaneRules() Rules {
	// A ProviderConfig's status counts its users, and has a Ready condition only where a provider checks the credentials.
	providerConfig := Rule{Static: Tests{always}, Unless: Tests{Has("Ready=False")}, Manages: Nothing}
	return Rules{
		"pkg.crossplane.io Provider Configuration Function": {
			Ready: Tests{Has("Installed"), Has("Healthy")}, Stale: Tests{differs("spec.package", "status.currentIdentifier")},
		},
		"apiextensions.crossplane.io CompositeResourceDefinition": {
			Ready: Tests{Has("Established"), When(Field("spec.claimNames"), Has("Offered"))},
		},
		"pkg.crossplane.io DeploymentRuntimeConfig ControllerConfig ImageConfig":        Static(),
		"apiextensions.crossplane.io Composition CompositionRevision EnvironmentConfig": Static(),
		"*.crossplane.io ProviderConfig ClusterProviderConfig ProviderConfigUsage":      providerConfig,
		"*.upbound.io ProviderConfig ClusterProviderConfig ProviderConfigUsage":         providerConfig,
	}
}

// isCrossplaneResource reports whether the object is a managed or a composite resource, whose Synced comes before its Ready.
func (c *Resource) isCrossplaneResource() bool {
	return slices.ContainsFunc([]string{"forProvider", "compositionRef", "compositionSelector", "crossplane"}, func(name string) bool {
		return c.Root.Key("spec").Key(name).Exists()
	})
}
