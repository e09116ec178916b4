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
	if o == nil || message == "" {
		return quote.Message(message)
	}
	if o.secrets.Load() == nil {
		o.secrets.Store(new(o.findSecrets()))
	}
	return quote.Message(message, *o.secrets.Load()...)
}

func (o *Object) findSecrets() []string {
	mentions := func(field string) bool { return bytes.Contains(o.raw, []byte(field)) }
	if !slices.ContainsFunc([]string{`"values`, `"substitute"`, `"parameters"`}, mentions) {
		return nil
	}
	var root struct {
		Spec any `json:"spec"`
	}
	_ = kjson.Unmarshal(o.raw, &root) // what is malformed has no values
	spec := Value{v: root.Spec}
	held := []any{spec.Key("values").v, spec.Key("valuesContent").v, spec.Get("postBuild.substitute").v}
	for _, source := range append(spec.Key("sources").List(), spec.Key("source")) {
		helm := source.Key("helm")
		held = append(held, map[string]any{"values": helm.Key("values").v}, helm.Key("valuesObject").v, helm.Key("parameters").v)
	}
	names := []string{o.Name, o.Namespace, spec.Key("targetNamespace").Text(), spec.Get("destination.namespace").Text()}
	return slices.DeleteFunc(quote.SecretsIn(held), func(secret string) bool { return slices.Contains(names, secret) })
}
