package check

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// secretMaker is a kind whose controller writes a Secret. The Secret's name is in nameField, and defaults to the
// object's own name.
type secretMaker struct{ kind, nameField string }

func secretMakers() []secretMaker {
	return []secretMaker{
		{"Certificate.cert-manager.io", "spec.secretName"},
		{"ExternalSecret.external-secrets.io", "spec.target.name"},
		{"SealedSecret.bitnami.com", "spec.template.metadata.name"},
	}
}

// withSecretMaker handles a pod that cannot mount a missing Secret. It adds the object that should write the Secret as
// a child, because that object's status says why the Secret is missing.
func withSecretMaker(in *Input, out Output) Output {
	if out.LacksSecret == "" || !in.Follow || in.Depth >= MaxDepth {
		return out
	}
	for _, maker := range secretMakers() {
		kind, access := in.Related.Resolve(kinds.Ref{Kind: maker.kind})
		if access != lookup.Known {
			continue
		}
		found, _ := in.Related.Find(lookup.Query{Kind: kind, Namespace: in.Key.Namespace, Purpose: lookup.Purpose{Advisory: true, Optional: true}})
		for _, o := range found {
			if cmp.Or(object.ValueOf(o.Unstructured(kind)).Get(maker.nameField).Text(), o.Name) != out.LacksSecret {
				continue
			}
			child := ownedChild(kind, o, verdict.CanFail)
			child.Link, child.Generations, child.IsCause = in.linkTo(change.Delivered), in.Generations, true
			out.Children = append(out.Children, child)
			out.Advice = fmt.Sprintf("%s should write that Secret", object.Ref{Kind: kind.Ref(), Key: o.Key()})
			return out
		}
	}
	return out
}
