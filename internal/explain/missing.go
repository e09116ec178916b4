package explain

import (
	"context"
	"fmt"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/suggest"
)

// FindMeant says what the user may have meant by a target that has not appeared, or by the namespace of a selection. It
// gives "" if it finds nothing.
func FindMeant(ctx context.Context, reader Reader, o *result.Object) string {
	if o.Name == "" {
		return findNamespace(ctx, reader, o.Namespace)
	}
	if hint := findNear(ctx, reader, o); hint != "" {
		return o.Label() + " has not appeared; " + hint
	}
	return ""
}

// findNear suggests what the user may have meant by an object that does not exist: a similar name, or another
// namespace. It returns "" if it finds nothing, or may not list the objects.
func findNear(ctx context.Context, reader Reader, o *result.Object) string {
	scope, nameOf := cluster.Scope{Kind: o.Kind, Namespace: o.Namespace}, func(m object.Meta) string { return m.Name }
	switch {
	case o.Virtual != nil:
		scope.Kind, scope.Selector = o.Virtual.Storage, o.Virtual.Selector
		nameOf = func(m object.Meta) string { return m.Labels[o.Virtual.NameLabel] }
	// The kind is not served, or is Secret, which kubewait does not list to make a suggestion.
	case o.Kind.Version == "" || o.Kind.Is(kinds.Secret):
		return findNamespace(ctx, reader, o.Namespace)
	}
	found, _ := reader.Metadata(ctx, scope)
	var names []string
	for _, m := range found {
		names = append(names, nameOf(m))
	}
	if nearest, alike := suggest.Similar(o.Name, names); alike {
		return fmt.Sprintf("the nearest name is %s/%s", o.Kind.Singular(), nearest)
	}
	if hint := findNamespace(ctx, reader, o.Namespace); hint != "" || o.Namespace == "" || o.Virtual != nil {
		return hint
	}
	if elsewhere, _ := reader.Metadata(ctx, cluster.Scope{Kind: o.Kind, Name: o.Name}); len(elsewhere) > 0 && elsewhere[0].Namespace != o.Namespace {
		return fmt.Sprintf("%s exists in namespace %s", o, elsewhere[0].Namespace)
	}
	return ""
}

// findNamespace says that a namespace does not exist, and names the nearest that does.
func findNamespace(ctx context.Context, reader Reader, namespace string) string {
	if namespace == "" {
		return ""
	}
	if same, err := reader.Metadata(ctx, cluster.Scope{Kind: kinds.Namespace, Name: namespace}); err != nil || len(same) > 0 {
		return ""
	}
	found, _ := reader.Metadata(ctx, cluster.Scope{Kind: kinds.Namespace})
	var names []string
	for _, m := range found {
		names = append(names, m.Name)
	}
	hint := fmt.Sprintf("the namespace %s does not exist", namespace)
	if nearest, alike := suggest.Similar(namespace, names); alike {
		hint += "; the nearest is " + nearest
	}
	return hint
}
