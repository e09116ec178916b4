package kinds

import (
	"fmt"
	"slices"
	"testing"
)

func served() *Catalog {
	widget := func(version string) Entry {
		return Entry{Resource: Resource{Group: "example.com", Version: version, Kind: "Widget", Plural: "widgets"}, Aliases: []string{"wd"}, Categories: []string{"toys"}}
	}
	knative := Entry{Resource: Resource{Group: "serving.knative.dev", Version: "v1", Kind: "Service", Plural: "services"}}
	return &Catalog{Entries: append(slices.Clone(Builtin().Entries), widget("v2"), widget("v1"), knative), Failed: []string{"metrics.k8s.io"}}
}

func TestResolve(t *testing.T) {
	for ref, want := range map[Ref]string{
		{Kind: "DEPLOY"}: "apps/v1 Deployment", {Kind: "deployments.v1.apps"}: "apps/v1 Deployment", {Kind: "deployment.extensions"}: "apps/v1 Deployment",
		{Kind: "service"}: "v1 Service", {Kind: "pods.v1."}: "v1 Pod", {Kind: "service.serving"}: "serving.knative.dev/v1 Service",
		{Kind: "wd"}: "example.com/v2 Widget", {Kind: "widget.v1.example.com"}: "example.com/v1 Widget", {Kind: "toys"}: "example.com/v2 Widget",
		{Kind: "deployments.example.com"}: "", {"example.com/v1", "Widget"}: "example.com/v1 Widget", {"example.com/v1alpha1", "Widget"}: "example.com/v2 Widget",
		{"extensions/v1beta1", "Ingress"}: "networking.k8s.io/v1 Ingress", {"other.example.com/v1", "Deployment"}: "",
	} {
		got := ""
		for _, r := range served().Resolve(ref) {
			got += fmt.Sprint(r.APIVersion(), " ", r.Kind)
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", ref, got, want)
		}
	}
}

func TestSlipsAndDoubts(t *testing.T) {
	for kind, want := range map[string][2]bool{
		"deplyo": {true, true}, "pdo": {true, true}, "gadgets": {false, true}, "widgets.exmaple.com": {true, false},
		"gadgets.other.io": {false, false}, "pods.v1beta1.metrics.k8s.io": {false, true},
	} {
		_, slip := served().Nearest(Ref{Kind: kind})
		if _, doubt := served().Doubt(Ref{Kind: kind}); [2]bool{slip, doubt} != want {
			t.Errorf("%s: slip %t, doubt %t", kind, slip, doubt)
		}
	}
}
