package custom

// CloudNativePG, checked against postgresql.cnpg.io/v1: its API types and controllers at a95a534db.
func cloudNativePGRules() Rules {
	return Rules{
		// A Cluster has no observedGeneration. A new imageName shows in status.image first, and then in its pods.
		"postgresql.cnpg.io Cluster": {
			Ready:  Tests{Has("Ready"), Phase("Cluster in healthy state"), Same("status.readyInstances", "spec.instances")},
			Stale:  Tests{differs("spec.imageName", "status.image")},
			Unless: Tests{Annotated("cnpg.io/hibernation", "on"), Annotated("cnpg.io/reconciliationLoop", "disabled")},
			Pods: func(c *Resource) PodCheck {
				return PodCheck{Labels: map[string]string{"cnpg.io/cluster": c.Object.Name}, Container: "postgres", Image: c.Status.Key("image").Text()}
			},
		},
		"postgresql.cnpg.io Database DatabaseRole Publication Subscription": {Ready: Tests{Field("status.applied", "true")}, Manages: Nothing},
		// Older releases give a Pooler no phase. Its Deployment is followed.
		"postgresql.cnpg.io Pooler": {Ready: Tests{When(Phase(), Phase("active")), poolerInstances}},
		"postgresql.cnpg.io Backup": {
			Ready: Tests{Phase("completed")}, Failed: Terminal(Phase("failed", "invalid backup definition")), Manages: Nothing,
		},
		"postgresql.cnpg.io ScheduledBackup ImageCatalog ClusterImageCatalog": Static(),
	}
}

func poolerInstances(c *Resource) (string, bool) {
	if !c.Root.Get("spec.instances").Exists() {
		return Field("status.instances")(c)
	}
	return Same("status.instances", "spec.instances")(c)
}
