package check

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/verdict"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000")
	m.Run()
}

// widget is an object of generation 2, of a kind given as Kind.group.
func widget(t fataler, kind, body string) *fixture {
	kind, group, _ := strings.Cut(kind, ".")
	return newFixture(t, fmt.Appendf(nil, "{apiVersion: %s/v1, kind: %s, metadata: {name: w, generation: 2, creationTimestamp: '2100-01-01T00:00:00Z'}, %s}", group, kind, body))
}

// TestCustomResources reads testdata/custom.yaml, whose objects were written for these tests and are model-labelled.
func TestCustomResources(t *testing.T) {
	data, err := os.ReadFile("testdata/custom.yaml")
	var table map[string]map[string][]json.RawMessage
	if err == nil {
		err = yaml.UnmarshalStrict(data, &table)
	}
	if err != nil {
		t.Fatal(err)
	}
	for kind, states := range table {
		for state, objects := range states {
			for _, body := range objects {
				want := map[string]verdict.State{"met": verdict.Met, "pending": verdict.Pending, "failed": verdict.Failed}[state]
				if v := widget(t, kind, string(body[1:len(body)-1])).judge(); v.State != want {
					t.Errorf("%s %s: want %s, got %+v", kind, body, state, v)
				}
			}
		}
	}
}

func TestCustomResourceWithoutAStatus(t *testing.T) {
	f := widget(t, "Widget.example.com", "spec: {}")
	f.after(time.Hour).requires(t, verdict.Pending, "NoStatus", "--for=create")
	f.origin, f.now = Manifest, f.began
	if v := f.requires(t, verdict.Pending, "NoStatus", ""); v.Recheck != 45*time.Second {
		t.Errorf("recheck in %s", v.Recheck)
	}
	if v := f.after(45*time.Second).requires(t, verdict.Met, "", "it exists"); len(v.Gaps) != 1 || v.Gaps[0].Reason != verdict.NoRule {
		t.Errorf("a pass that only a timer allows has the gaps %v", v.Gaps)
	}
	f.rules.Local = true
	f.requires(t, verdict.Pending, "NoStatus", "")

	f = widget(t, "Certificate.cert-manager.io", "spec: {}")
	f.origin = Manifest
	f.after(time.Hour).requires(t, verdict.Pending, "NoStatus", "")
}

func anyJSON(depth int) *rapid.Generator[any] {
	words := rapid.SampledFrom(strings.Fields("conditions type status phase state Ready True observedGeneration replicas readyReplicas parents " +
		"containerStatuses terminated waiting running name loadBalancer ingress selector template containers Failed"))
	options := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int().AsAny(), rapid.Float64().AsAny(), words.AsAny(), rapid.String().AsAny()}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		options = append(options, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(words, inner, 0, 4).AsAny(), rapid.MapOfN(words, inner, 1, 4).AsAny())
	}
	return rapid.OneOf(options...)
}

func TestAnyStatusGivesAVerdict(t *testing.T) {
	all := strings.Fields("Deployment.apps StatefulSet.apps DaemonSet.apps ReplicaSet.apps Job.batch Pod. Service. Node. Namespace. PersistentVolumeClaim. " +
		"Ingress.networking.k8s.io HorizontalPodAutoscaler.autoscaling ValidatingWebhookConfiguration.admissionregistration.k8s.io Widget.example.com")
	listed := NewTable().builtinRules.Names()
	value := anyJSON(4)
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom(all).Draw(t, "kind")
		if name, group, _ := strings.Cut(rapid.SampledFrom(listed).Draw(t, "listed"), "."); rapid.Bool().Draw(t, "custom") {
			kind = strings.ReplaceAll(name, "*", "Any") + "." + strings.ReplaceAll(group, "*", "any")
		}
		f := widget(t, kind, "").want(t, "ready", "condition=Ready", "jsonpath={.status.conditions[?(@.type>1)].status}=True")
		f.docs[0]["spec"], f.docs[0]["status"] = value.Draw(t, "spec"), value.Draw(t, "status")
		if v := f.judge(); v.Message == "" || v.State != verdict.Met && !v.Reason.IsSet() {
			t.Fatalf("%+v", v)
		}
	})
}

// Damage to any one field of a real object, or of its pods, gives a verdict too, and never turns a failed Job green.
func TestDamagedObjectGivesAVerdict(t *testing.T) {
	value := anyJSON(2)
	var damage func(t *rapid.T, at any) any
	damage = func(t *rapid.T, at any) any {
		switch node := at.(type) {
		case map[string]any:
			if len(node) > 0 && rapid.IntRange(0, 4).Draw(t, "deeper") > 0 {
				key := rapid.SampledFrom(slices.Sorted(maps.Keys(node))).Draw(t, "key")
				node[key] = damage(t, node[key])
				return node
			}
		case []any:
			if len(node) > 0 {
				node[0] = damage(t, node[0])
				return node
			}
		}
		return value.Draw(t, "value")
	}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"deployment-crashing", "daemonset-rolling", "statefulset-ready", "job-failed", "pod-ready"}).Draw(t, "name")
		f := captured(t, name)
		doc, part := rapid.SampledFrom(f.docs).Draw(t, "doc"), rapid.SampledFrom([]string{"spec", "status"}).Draw(t, "part")
		doc[part] = damage(t, doc[part])
		if v := f.judge(); v.Message == "" || name == "job-failed" && v.State == verdict.Met {
			t.Fatalf("%+v", v)
		}
	})
}
