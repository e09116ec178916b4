package object

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/kubewait/kubewait/internal/kinds"
)

func decode(t *testing.T, text string, kind kinds.Resource, whole bool) *Object {
	t.Helper()
	o, err := Decode([]byte(text), kind, whole)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestSecretDataIsKeptOnlyWhenAskedFor(t *testing.T) {
	for _, whole := range []bool{false, true} {
		o := decode(t, `{"metadata":{"name":"a"},"data":{"key":"x"}}`, kinds.Secret, whole)
		if kept := o.Unstructured(kinds.Secret)["data"] != nil; kept != whole {
			t.Errorf("whole is %t, and kept is %t", whole, kept)
		}
	}
}

func TestGenerations(t *testing.T) {
	current := Generation{N: 3, Known: true}
	for text, behind := range map[string]bool{"2": true, `"2"`: true, "2.0": true, "3": false, "4": false, `"5c7f9"`: false, "": false} {
		if got := ParseGeneration(text).Behind(current); got != behind {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestNewestConditionOfATypeCounts(t *testing.T) {
	o := decode(t, `{"status":{"conditions":[{"type":"Ready","status":"False","lastTransitionTime":"2030-01-02T00:00:00Z"},
		{"type":"ready","status":true,"lastTransitionTime":"2030-01-01T00:00:00Z"}]}}`, kinds.Deployment, false)
	if c := o.Status().Conditions; len(c) != 1 || !c.Get("READY").False() {
		t.Errorf("got %+v", c)
	}
}

func TestPodIsFoundByItsDeployment(t *testing.T) {
	o := decode(t, `{"metadata":{"labels":{"pod-template-hash":"5d4"},"ownerReferences":[{"kind":"ReplicaSet","name":"web-api-5d4"}]}}`, kinds.Pod, false)
	if keys := o.OwnerKeys(); !slices.Contains(keys, "Deployment/web-api") || slices.Contains(keys, "Deployment/web") {
		t.Errorf("got %q", keys)
	}
}

func FuzzDecodePod(f *testing.F) {
	f.Add([]byte("\x0a\x05\x0a\x03web\x1a\x06\x42\x04\x12\x02\x1a\x00"))
	f.Fuzz(func(t *testing.T, message []byte) {
		if o, err := NewPodDecoder().Decode(message); err == nil && (o.Name == "" || o.Pod == nil) {
			t.Errorf("got %+v", o)
		}
	})
}

func TestBracesInAnEventStayOnlyWhereTheyCannotHoldAManifest(t *testing.T) {
	for kind, stay := range map[string]bool{"Pod": true, "Service": true, "PersistentVolumeClaim": true, "ReplicaSet": false, "Job": false} {
		o := decode(t, `{"metadata":{"name":"e"},"involvedObject":{"kind":"`+kind+`"},"message":"refused: {Code: QuotaExceeded}"}`, kinds.Event, false)
		if said := o.Event().SafeMessage(); strings.Contains(said, "QuotaExceeded") != stay {
			t.Errorf("the event of a %s says %q", kind, said)
		}
	}
}

func TestManagedFieldsAreKeptOnlyInAWholeObject(t *testing.T) {
	const managed = `[{"manager":"helm"}]`
	for _, metadata := range []string{
		`"managedFields":` + managed + `,"name":"web"`,
		`"name":"web",` + "\n" + ` "managedFields" :  ` + managed + ` `,
		`"labels":{"version":1},"managedFields":` + managed + `,"name":"web"`, // the number needs the second pass
	} {
		for _, whole := range []bool{false, true} {
			o, err := Decode([]byte(` {"metadata":{`+metadata+`},"spec":{"managedFields":3}}`), kinds.Deployment, whole)
			if err != nil {
				t.Fatal(err)
			}
			root := ValueOf(o.Unstructured(kinds.Deployment))
			if root.Get("metadata.managedFields").Exists() != whole || root.Get("metadata.name").Text() != "web" || root.Get("spec.managedFields").Text() != "3" {
				t.Errorf("with whole=%t, %s is kept as %s", whole, metadata, root)
			}
		}
	}
}

func TestNeighboursInAListKeepTheirOwnLabelsAndConditions(t *testing.T) {
	message := func(number protowire.Number, parts ...string) string {
		return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
	}
	wanted := [][2]string{{"web", "True"}, {"web", "True"}, {"web", "False"}, {"api", "False"}, {"", ""}, {"api", "True"}}
	decoder := NewPodDecoder()
	var pods []*Object
	for _, want := range wanted {
		var label, condition string
		if want[0] != "" {
			label, condition = message(11, message(1, "app"), message(2, want[0])), message(2, message(1, "Ready"), message(2, want[1]))
		}
		pod, err := decoder.Decode([]byte(message(1, message(1, "a"), label) + message(3, condition)))
		if err != nil {
			t.Fatal(err)
		}
		pods = append(pods, pod)
	}
	for i, pod := range pods {
		if got := [2]string{pod.Labels["app"], pod.Status().Conditions.Get("Ready").Status}; got != wanted[i] {
			t.Errorf("pod %d has %q, want %q", i, got, wanted[i])
		}
	}
}

func TestNewestConditionCountsInAUsualAndAnUnusualStatus(t *testing.T) {
	for _, older := range []string{`"status":"True"`, `"status":true`, `"status":"True","lastUpdateTime":{}`} {
		o := decode(t, `{"status":{"observedGeneration":2,"conditions":[
			{"type":"Ready","status":"False","lastTransitionTime":"2030-01-02T00:00:00Z"},
			{"type":"ready",`+older+`,"lastTransitionTime":"2030-01-01T00:00:00Z"}]}}`, kinds.Deployment, false)
		if s := o.Status(); len(s.Conditions) != 1 || !s.Conditions.Get("Ready").False() || s.Observed.N != 2 {
			t.Errorf("with %s the status is %+v", older, s)
		}
	}
}
