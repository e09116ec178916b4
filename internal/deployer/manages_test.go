package deployer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
)

func describeChildren(out check.Output) string {
	var names []string
	for _, child := range out.Children {
		name := child.Kind.Kind + "/" + child.Namespace + "/" + child.Name
		if child.Link.Delivery.Phase != change.Delivered {
			name += "?"
		}
		names = append(names, name)
	}
	return strings.TrimSpace(strings.Join(names, " ") + " " + out.Note)
}

// A ? marks an object that may still be of the previous revision.
func TestManages(t *testing.T) {
	const (
		kustomization, helmRelease, application = "Kustomization.kustomize.toolkit.fluxcd.io", "HelmRelease.helm.toolkit.fluxcd.io", "Application.argoproj.io"

		otherCluster = "it deploys to another cluster, so it is judged by what its controller reports"
		inventory    = "inventory: {entries: [{id: a_web_apps_Deployment, v: v1}, {id: broken}]}"
		ready        = "conditions: [{type: Ready, status: 'True'}]"
		resources    = "resources: [{kind: Job, name: a, hook: true}, {kind: Job, name: b, requiresPruning: true}, {kind: Job, namespace: a, name: c, status: %s}]"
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
		{application, "{spec: {destination: {server: 'https://kubernetes.default.svc'}}, status: {sync: {status: OutOfSync}, " + fmt.Sprintf(resources, "OutOfSync") + "}}", "Job/a/c?"},
		{application, "spec: {destination: {name: prod}}", otherCluster},
		{"Canary.flagger.app", "{spec: {targetRef: {kind: Deployment, name: web}}, status: {phase: Promoting}}", "Deployment/apps/web Deployment/apps/web-primary?"},
		{"Subscription.operators.coreos.com", "status: {installedCSV: a, currentCSV: b}", "ClusterServiceVersion/apps/b"},
	} {
		if got := describeChildren(check.Judge(new(fromYAML(t, c[0], c[1]).Input))); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
