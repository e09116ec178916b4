package custom

// CloudNativePG, checked against postgresql.cnpg.io/v1: its API types and controllers at a95a534db.
func cloudNativePGRules() table {
	return table{
		// A Cluster has no observedGeneration. A new imageName shows in status.image first, and then in its pods.
		"postgresql.cnpg.io Cluster": {
			ready:  tests{has("Ready"), phase("Cluster in healthy state"), same("status.readyInstances", "spec.instances")},
			stale:  tests{differs("spec.imageName", "status.image")},
			unless: tests{annotated("cnpg.io/hibernation", "on"), annotated("cnpg.io/reconciliationLoop", "disabled")},
			pods: func(c *Resource) PodCheck {
				return PodCheck{Labels: map[string]string{"cnpg.io/cluster": c.Object.Name}, Container: "postgres", Image: c.status.Key("image").Text()}
			},
		},
		"postgresql.cnpg.io Database DatabaseRole Publication Subscription": {ready: tests{field("status.applied", "true")}, manages: nothing},
		// Older releases give a Pooler no phase. Its Deployment is followed.
		"postgresql.cnpg.io Pooler": {ready: tests{when(phase(), phase("active")), poolerInstances}},
		"postgresql.cnpg.io Backup": {
			ready: tests{phase("completed")}, failed: terminal(phase("failed", "invalid backup definition")), manages: nothing,
		},
		"postgresql.cnpg.io ScheduledBackup ImageCatalog ClusterImageCatalog": static(),
	}
}

func poolerInstances(c *Resource) (string, bool) {
	if !c.root.Get("spec.instances").Exists() {
		return field("status.instances")(c)
	}
	return same("status.instances", "spec.instances")(c)
}
