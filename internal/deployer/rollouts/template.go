package rollouts

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
)

// templated holds a pod template in a canonical form. The controller writes the Rollout back during each update, which
// adds empty fields such as resources, drops some zero values, and reformats quantities. The canonical form is the same
// before and after.
type templated struct{ template *object.Template }

func (t *templated) UnmarshalJSON(data []byte) error {
	var given object.Templated
	var spec any
	err := object.Unmarshal(data, &given)
	if t.template = given.Template(); json.Unmarshal(t.template.Spec, &spec) == nil {
		t.template.Spec, _ = json.Marshal(canonical("", spec, false)) // what was decoded encodes again
	}
	return err
}

// dropsZero reports whether a field of a pod spec is omitted when it is false or 0. In other fields, such as runAsUser,
// a zero value has a meaning.
func dropsZero(field string) bool {
	switch field {
	case "hostNetwork", "hostPID", "hostIPC", "hostPort", "stdin", "stdinOnce", "tty", "divisor",
		"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold",
		"readOnly", "partition", "chapAuthDiscovery", "chapAuthSession", "sslEnabled":
		return true
	}
	return false
}

// canonical normalises a field's value. It returns nil for a value that is equivalent to an absent field.
func canonical(field string, value any, isQuantity bool) any {
	isQuantity = isQuantity || slices.Contains([]string{"limits", "requests", "overhead", "sizeLimit", "divisor"}, field)
	switch node := value.(type) {
	case map[string]any:
		for key, inner := range node {
			node[key] = canonical(key, inner, isQuantity)
		}
		if maps.DeleteFunc(node, func(_ string, inner any) bool { return inner == nil }); len(node) == 0 {
			return nil
		}
	case []any:
		for i, item := range node {
			node[i] = canonical("", item, false)
		}
		if len(node) == 0 {
			return nil
		}
	case string:
		if isQuantity {
			if quantity, err := resource.ParseQuantity(node); err == nil {
				value = float64(quantity.MilliValue()) / 1000
			}
		}
	}
	if value == "" || dropsZero(field) && (value == false || value == 0.0) {
		return nil
	}
	return value
}

func template(v *deploy.View) *object.Template {
	t, _ := object.As[templated](cmp.Or(referenced(v), v.Object))
	return cmp.Or(t.template, &object.Template{})
}
