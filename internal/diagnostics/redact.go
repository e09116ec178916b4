package diagnostics

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
)

const redacted = "(redacted)"

// redact removes from an object what often holds a secret: a Secret's or a ConfigMap's data, the literal values of
// variables and of probes' headers, Helm values, and annotations that hold a copy of the object.
func redact(fields map[string]any, kind kinds.Resource) map[string]any {
	if kind.Is(kinds.Secret) || kind.Is(kinds.ConfigMap) {
		delete(fields, "data")
		delete(fields, "stringData")
		delete(fields, "binaryData")
	}
	redactBelow(fields)
	return fields
}

func redactBelow(at any) {
	switch node := at.(type) {
	case []any:
		for _, item := range node {
			redactBelow(item)
		}
	case map[string]any:
		delete(node, "managedFields")
		for key, value := range node {
			switch name := strings.ToLower(key); {
			case name == "annotations":
				redactAnnotations(value)
			case strings.HasSuffix(name, "env") || strings.HasSuffix(name, "envs") || strings.HasSuffix(name, "envvars") || name == "httpheaders" || name == "parameters":
				redactValues(value)
			case isSecretText(name, value):
				node[key] = redacted
			default:
				redactBelow(value)
			}
		}
	}
}

// isSecretText reports whether a field of a custom resource holds Helm values, a patch or a credential itself. A list
// named values is a label selector's.
func isSecretText(name string, value any) bool {
	_, isList := value.([]any)
	_, isText := value.(string)
	return slices.Contains([]string{"values", "valuesobject", "substitute", "patch", "stringdata"}, name) && !isList ||
		isText && (strings.HasSuffix(name, "password") || strings.HasSuffix(name, "token"))
}

// redactValues takes a list of names and values, or a map of them.
func redactValues(at any) {
	switch node := at.(type) {
	case []any:
		for i, item := range node {
			if pair, ok := item.(map[string]any); !ok {
				node[i] = redacted
			} else if _, literal := pair["value"]; literal {
				pair["value"] = redacted
			}
		}
	case map[string]any:
		for key := range node {
			node[key] = redacted
		}
	}
}

func redactAnnotations(at any) {
	annotations, _ := at.(map[string]any)
	for key, value := range annotations {
		if text, _ := value.(string); strings.Contains(key, "last-applied") || strings.HasPrefix(text, "{") {
			delete(annotations, key)
		}
	}
}
