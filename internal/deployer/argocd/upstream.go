package argocd

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// parents returns the edges to what applies an object's spec: the ApplicationSet that owns it, or the Application that its
// tracking annotation or label names. A name with no namespace is that of an Application in Argo CD's own.
func parents(c *custom.Resource, controlPlane string) []deploy.Edge {
	o := c.Object
	edge := deploy.Edge{Relation: deploy.AppliedBy, Applies: object.Ref{Kind: c.Kind.Ref(), Key: o.Key()}}
	if owner := o.Controller(); owner.Kind == "ApplicationSet" {
		edge.To = object.Ref{Kind: kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}, Key: object.Key{Namespace: o.Namespace, Name: owner.Name}}
		return []deploy.Edge{edge}
	}
	// Argo CD 2.x tracks by a label. Its Helm chart picks the first of these, and other charts set the second for their own ends.
	name, tracked, _ := strings.Cut(o.Annotation("argocd.argoproj.io/tracking-id"), ":")
	key := object.Key{Namespace: controlPlane, Name: cmp.Or(name, o.Labels["argocd.argoproj.io/instance"], o.Labels["app.kubernetes.io/instance"])}
	if namespace, name, qualified := strings.Cut(key.Name, "_"); qualified {
		key = object.Key{Namespace: namespace, Name: name}
	}
	// The annotation also names the object itself, unless it has been copied from another.
	edge.To, edge.IfListed = object.Ref{Kind: applicationKind, Key: key}, !strings.HasSuffix(tracked, ":"+o.Namespace+"/"+o.Name)
	return []deploy.Edge{edge}
}

// controlPlane is the namespace of the controller that has last looked at an Application.
func controlPlane(c *custom.Resource) string {
	return cmp.Or(c.Status.Key("controllerNamespace").Text(), c.Object.Namespace)
}
