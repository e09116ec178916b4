package custom

import (
	"fmt"
	"strings"
	"testing"
)

func describeManaged(m Management) string {
	var names []string
	for _, each := range append(m.Listed, m.Required...) {
		name := each.Kind.Kind + "/" + each.Namespace + "/" + each.Name
		if each.Pending || each.Outdated {
			name += "?"
		}
		names = append(names, name)
	}
	for _, value := range m.DeploymentLabels {
		names = append(names, "revision="+value)
	}
	return strings.TrimSpace(strings.Join(names, " ") + " " + m.Note)
}

// A ? marks an object that may still be of the previous revision.
func TestManages(t *testing.T) {
	const (
		kustomization, helmRelease, application = "Kustomization.kustomize.toolkit.fluxcd.io", "HelmRelease.helm.toolkit.fluxcd.io", "Application.argoproj.io"

		inventory = "inventory: {entries: [{id: a_web_apps_Deployment, v: v1}, {id: broken}]}"
		ready     = "conditions: [{type: Ready, status: 'True'}]"
		resources = "resources: [{kind: Job, name: a, hook: true}, {kind: Job, name: b, requiresPruning: true}, {kind: Job, namespace: a, name: c, status: %s}]"
	)
	for _, c := range [][3]string{
		{kustomization, "status: {" + inventory + "}", "Deployment/a/web"},
		{kustomization, "status: {lastAppliedRevision: a, lastAttemptedRevision: b, " + inventory + "}", "Deployment/a/web?"},
		{kustomization, "status: {lastAppliedRevision: a, lastAttemptedRevision: b, conditions: [{type: Healthy, status: Unknown, message: checks for revision b}], " + inventory + "}", "Deployment/a/web"},
		{kustomization, "{spec: {kubeConfig: {secretRef: {name: a}}}, status: {" + inventory + "}}", otherCluster},
		{helmRelease, "status: {" + ready + ", " + inventory + "}", "Deployment/a/web"},
		{helmRelease, "{spec: {targetNamespace: t, storageNamespace: s}, status: {" + ready + "}}", "Release/s/t-shop"},
		{helmRelease, "status: {history: [{name: old, version: 1}, {name: new, version: 2}], " + inventory + "}", "Deployment/a/web? Release/apps/new?"},
		{application, "{spec: {destination: {name: in-cluster}}, status: {sync: {status: Synced}, " + fmt.Sprintf(resources, "Synced") + "}}", "Job/a/c"},
		{application, "{spec: {destination: {server: 'https://kubernetes.default.svc'}}, status: {" + fmt.Sprintf(resources, "OutOfSync") + "}}", "Job/a/c?"},
		{application, "spec: {destination: {name: prod}}", otherCluster},
		{"Canary.flagger.app", "{spec: {targetRef: {kind: Deployment, name: web}}, status: {phase: Progressing}}", "Deployment/apps/web Deployment/apps/web-primary?"},
		{"Service.serving.knative.dev", "status: {latestCreatedRevisionName: shop-2, latestReadyRevisionName: shop-1}", "revision=shop-2"},
		{"Subscription.operators.coreos.com", "status: {installedCSV: a, currentCSV: b}", "ClusterServiceVersion/apps/b"},
	} {
		if got := describeManaged(fromYAML(t, c[0], c[1]).Manages()); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func FuzzInventory(f *testing.F) {
	f.Add("shop_web_apps_Deployment", "v1")
	f.Add("_system__reader_rbac.authorization.k8s.io_ClusterRole", "")
	f.Fuzz(func(t *testing.T, id, version string) {
		m, ok := parseInventoryEntry(id, version)
		if ok && (!strings.HasPrefix(id, m.Namespace+"_"+m.Name+"_") || !strings.HasSuffix(id, "_"+m.Kind.Kind) || m.Name == "") {
			t.Errorf("%q gives %+v", id, m)
		}
	})
}
