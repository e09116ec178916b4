package object

import (
	"bytes"
	"slices"

	"github.com/kubewait/kubewait/internal/quote"
)

// Quote returns a controller's message about the object in a form that is safe to show. It also hides the Helm values
// and the variables in the object's own spec. The object may be nil.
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
	if !slices.ContainsFunc([]string{`"values`, `"substitute"`, `"parameters"`, `"plugin"`, `"jsonnet"`, `"inputs"`}, mentions) {
		return nil
	}
	root := ParseValue(o.raw)
	spec := root.Key("spec")
	held := []any{spec.Key("values").v, spec.Key("valuesContent").v, spec.Get("postBuild.substitute").v, spec.Key("inputs").v}
	// An error of Argo CD can be about the last sync's sources, or about an ApplicationSet's template.
	for _, at := range []Value{spec, spec.Get("template.spec"), root.Get("status.operationState.syncResult")} {
		for _, source := range append(at.Key("sources").List(), at.Key("source"), at.Get("sourceHydrator.drySource")) {
			held = append(held, map[string]any{"values": source.Get("helm.values").v})
			for _, path := range []string{"helm.valuesObject", "helm.parameters", "plugin.env", "plugin.parameters", "directory.jsonnet"} {
				held = append(held, source.Get(path).v)
			}
		}
	}
	names := []string{o.Name, o.Namespace, spec.Key("targetNamespace").Text(), spec.Get("destination.namespace").Text()}
	return slices.DeleteFunc(quote.SecretsIn(held), func(secret string) bool { return slices.Contains(names, secret) })
}
