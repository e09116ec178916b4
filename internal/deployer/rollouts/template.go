package rollouts

import (
	"cmp"
	"encoding/json"
	"maps"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/object"
)

// templated has a pod template in a form that stays the same when the controller writes the Rollout back, as it does in
// each update. That adds empty fields, such as resources, drops zero values, and spells quantities anew.
type templated struct{ template *object.Template }

func (t *templated) UnmarshalJSON(data []byte) error {
	var given object.Templated
	var spec any
	err := object.Unmarshal(data, &given)
	if t.template = given.Template(); json.Unmarshal(t.template.Spec, &spec) == nil {
		t.template.Spec, _ = json.Marshal(canonical(spec, false)) // what was decoded encodes again
	}
	return err
}

// canonical returns nil for a value that says nothing.
func canonical(value any, isQuantity bool) any {
	switch node := value.(type) {
	case map[string]any:
		for key, field := range node {
			node[key] = canonical(field, isQuantity || key == "limits" || key == "requests" || key == "sizeLimit")
		}
		if maps.DeleteFunc(node, func(_ string, field any) bool { return field == nil }); len(node) == 0 {
			return nil
		}
	case []any:
		for i, item := range node {
			node[i] = canonical(item, false)
		}
		if len(node) == 0 {
			return nil
		}
	case string:
		if quantity, err := resource.ParseQuantity(node); isQuantity && err == nil {
			return float64(quantity.MilliValue()) / 1000
		}
	}
	if value == "" || value == false || value == 0.0 {
		return nil
	}
	return value
}

func template(in *check.Input) *object.Template {
	t, _ := object.As[templated](cmp.Or(workload(in), in.Object))
	return cmp.Or(t.template, &object.Template{})
}
