package argocd

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// parents returns the edge to the parent that applies an object's spec: the ApplicationSet that owns the object, or the
// Application that its tracking annotation or label names. A name with no namespace is in Argo CD's own namespace. A
// parent of another tool, such as a Flux Kustomization, is not found.
func parents(c *custom.Resource, controlPlane string) []deploy.Edge {
	o := c.Object
	edge := deploy.Edge{Relation: deploy.AppliedBy, Applies: object.Ref{Kind: c.Kind.Ref(), Key: o.Key()}}
	if owner := o.Controller(); owner.Kind == "ApplicationSet" {
		edge.To = object.Ref{Kind: kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}, Key: object.Key{Namespace: o.Namespace, Name: owner.Name}}
		return []deploy.Edge{edge}
	}
	// Argo CD 3.0 tracks by the annotation, and 2.x by a label. Argo CD's Helm chart configures the first label below.
	// The second is the default, but other charts set it for their own purposes.
	name, tracked, _ := strings.Cut(o.Annotation("argocd.argoproj.io/tracking-id"), ":")
	key := object.Key{Namespace: controlPlane, Name: cmp.Or(name, o.Labels["argocd.argoproj.io/instance"], o.Labels["app.kubernetes.io/instance"])}
	if namespace, name, qualified := strings.Cut(key.Name, "_"); qualified {
		key = object.Key{Namespace: namespace, Name: name}
	}
	// The annotation also names the object itself, unless it was copied from another object. A label or a copied
	// annotation is only a guess, which holds if the Application lists the object.
	edge.To, edge.IfListed = object.Ref{Kind: applicationKind, Key: key}, !strings.HasSuffix(tracked, ":"+o.Namespace+"/"+o.Name)
	return []deploy.Edge{edge}
}

// controlPlane returns the namespace of the controller that last reconciled an Application.
func controlPlane(c *custom.Resource) string {
	return cmp.Or(c.Status.Key("controllerNamespace").Text(), c.Object.Namespace)
}
