package object

import (
	"bytes"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubewait/kubewait/internal/quote"
)

// Quote makes a controller's message about the object fit to be shown. It also hides the Helm values and the variables
// that the object's own spec holds. The object may be nil.
func (o *Object) Quote(message string) string {
	mentions := func(field string) bool { return bytes.Contains(o.raw, []byte(field)) }
	if o == nil || message == "" || !slices.ContainsFunc([]string{`"values`, `"substitute"`, `"parameters"`}, mentions) {
		return quote.Message(message)
	}
	var root Value
	_ = kjson.Unmarshal(o.raw, &root.v) // what is malformed has no values
	spec := root.Key("spec")
	held := []any{spec.Key("values").v, spec.Key("valuesContent").v, spec.Get("postBuild.substitute").v}
	for _, source := range append(spec.Key("sources").List(), spec.Key("source")) {
		helm := source.Key("helm")
		held = append(held, map[string]any{"values": helm.Key("values").v}, helm.Key("valuesObject").v, helm.Key("parameters").v)
	}
	return quote.Message(message, quote.SecretsIn(held)...)
}
