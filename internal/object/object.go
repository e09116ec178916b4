// Package object holds a Kubernetes object as the rules read it: typed metadata, and the rest decoded on demand.
package object

import (
	"bytes"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/kubewait/kubewait/internal/kinds"
)

// Object is one version of one object.
type Object struct {
	Meta
	// Pod is set for pods, which are numerous enough to be decoded once and have their JSON dropped.
	Pod *Pod
	// NamesServiceAccount is set for a Secret that may hold a service account's token.
	NamesServiceAccount bool
	// Seen is when this version arrived, by the API server's clock.
	Seen time.Time

	raw   []byte
	views []any
	// secrets are what Quote hides.
	secrets atomic.Pointer[[]string]
}

// Arrive records when this version arrived, by the API server's clock. previous is the version before it, or nil.
func (o *Object) Arrive(now time.Time, previous *Object) {
	o.Seen = now
	if o.Pod != nil && previous != nil && previous.Pod != nil {
		o.Pod.measureReportLag(now, previous.Pod)
	}
}

// Meta is the part of an object's metadata that kubewait reads.
type Meta struct {
	Name            string            `json:"name"`
	Namespace       string            `json:"namespace"`
	UID             string            `json:"uid"`
	ResourceVersion string            `json:"resourceVersion"`
	Generation      Generation        `json:"generation"`
	Created         Timestamp         `json:"creationTimestamp"`
	Deleted         Timestamp         `json:"deletionTimestamp"`
	GracePeriod     *int              `json:"deletionGracePeriodSeconds"`
	Labels          map[string]string `json:"labels"`
	Owners          []Owner           `json:"ownerReferences"`
	Finalizers      []string          `json:"finalizers"`
}

// Owner is an owner reference.
type Owner struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Controller bool   `json:"controller"`
}

// Key tells the objects of one kind apart.
type Key struct{ Namespace, Name string }

// Ref names an object of any kind.
type Ref struct {
	Kind kinds.Ref
	Key
}

// Is reports whether both name the same object, in any version of its kind.
func (r Ref) Is(other Ref) bool { return r.Key == other.Key && r.Kind.Guess().Is(other.Kind.Guess()) }

// String is the name as people write it, as in "deployment/web".
func (r Ref) String() string { return strings.ToLower(r.Kind.Guess().Kind) + "/" + r.Name }

// IsValid reports whether a name, which comes from a status or a manifest, can go into a URL.
func (k Key) IsValid() bool {
	return k.Name != "" && len(content.IsPathSegmentName(k.Name))+len(content.IsPathSegmentName(k.Namespace)) == 0
}

// Key returns the object's namespace and name.
func (m *Meta) Key() Key { return Key{m.Namespace, m.Name} }

// Terminating reports whether the object is being deleted.
func (m *Meta) Terminating() bool { return m.Deleted != "" }

// Removed reports whether nothing is left to hold up the object's deletion, so that the API server removes it at once.
func (m *Meta) Removed() bool {
	return m.Terminating() && m.GracePeriod != nil && *m.GracePeriod == 0 && len(m.Finalizers) == 0
}

// HasLabels reports whether the object has all these labels.
func (m *Meta) HasLabels(wanted map[string]string) bool {
	for key, value := range wanted {
		if got, ok := m.Labels[key]; !ok || got != value {
			return false
		}
	}
	return true
}

// IsAtLeast reports whether version is known to be no older than other. Both must be resourceVersions of the same kind.
func IsAtLeast(version, other string) bool {
	order, err := resourceversion.CompareResourceVersion(version, other)
	return err == nil && order >= 0
}

// TemplateHashLabel tells the ReplicaSets of a Deployment apart, and their pods.
const TemplateHashLabel = "pod-template-hash"

// RolloutHashLabel is what Argo Rollouts puts on the pods of a Rollout, in place of TemplateHashLabel.
const RolloutHashLabel = "rollouts-pod-template-hash"

// OwnerKeys returns the index keys under which owners find the object: the controller's UID, and for each owner
// "Kind/name", AnyOwner and OwnerKind. A Deployment's ReplicaSet is named NAME-HASH, so a pod is also found by its
// Deployment's name, even after the Deployment and the ReplicaSet are deleted. A Rollout's pod is also found by
// OwnerKind("Rollout").
func (m *Meta) OwnerKeys() []string {
	var keys []string
	for _, owner := range m.Owners {
		keys = append(keys, owner.Kind+"/"+owner.Name, AnyOwner(owner.UID), OwnerKind(owner.Kind))
		if owner.Controller {
			keys = append(keys, owner.UID)
		}
		if name, ok := strings.CutSuffix(owner.Name, "-"+m.Labels[TemplateHashLabel]); ok && owner.Kind == "ReplicaSet" {
			keys = append(keys, "Deployment/"+name)
		}
	}
	if m.Labels[RolloutHashLabel] != "" {
		keys = append(keys, OwnerKind("Rollout"))
	}
	return keys
}

// AnyOwner is the owner key that finds what an object owns, whether or not it is the controller.
func AnyOwner(uid string) string { return "uid:" + uid }

// OwnerKind is the owner key that finds what any object of a kind owns.
func OwnerKind(kind string) string { return "kind:" + kind }

// Controller returns the owner that manages the object, or a zero Owner.
func (m *Meta) Controller() Owner {
	for _, owner := range m.Owners {
		if owner.Controller {
			return owner
		}
	}
	return Owner{}
}

// Decode reads one object's JSON, which it does not hold on to. Unless whole is set, it keeps only what the
// readiness rules read of pods, ConfigMaps and Secrets. Of other kinds it then drops managedFields, which are often
// half of the text that each later view has to parse.
func Decode(data []byte, kind kinds.Resource, whole bool) (*Object, error) {
	o := &Object{}
	if kind.Is(kinds.Pod) {
		var doc struct {
			Meta Meta `json:"metadata"`
			Pod
		}
		if Unmarshal(data, &doc) == nil {
			pod := doc.Pod
			o.Meta, o.Pod = doc.Meta, &pod
		}
	}
	if o.Pod != nil && o.mayHaveNewImage() {
		var doc struct {
			Meta struct {
				Managed []managedFields `json:"managedFields"`
			} `json:"metadata"`
		}
		_ = Unmarshal(data, &doc) // malformed entries only leave the time unknown
		o.Pod.ImageWrittenAt = o.lastImageWrite(doc.Meta.Managed)
	}
	if o.Pod != nil && o.mayBeHelmHook() {
		o.Pod.helmHook = (&Object{raw: data}).Annotation(helmHook)
	}
	var unread span
	if o.Pod == nil {
		var doc struct {
			Meta struct {
				Meta
				Managed span `json:"managedFields"`
			} `json:"metadata"`
		}
		if err := Unmarshal(data, &doc); err != nil {
			return nil, fmt.Errorf("read the metadata of the %s: %w", kind.Kind, err)
		}
		o.Meta, unread = doc.Meta.Meta, doc.Meta.Managed
		o.NamesServiceAccount = kind.Is(kinds.Secret) && bytes.Contains(data, []byte(`"kubernetes.io/service-account.name"`))
	}
	if whole {
		o.raw = bytes.Clone(data)
	} else if o.Pod == nil && !kind.Is(kinds.ConfigMap) && !kind.Is(kinds.Secret) {
		o.raw = unread.cutFrom(data)
	}
	return o, nil
}

// As decodes the object into T, once, and returns the same value from then on.
func As[T any](o *Object) (*T, error) {
	for _, view := range o.views {
		if v, ok := view.(*T); ok {
			return v, nil
		}
	}
	v := new(T)
	if err := Unmarshal(o.raw, v); err != nil {
		return new(T), err
	}
	o.views = append(o.views, v)
	return v, nil
}

// With sets the value that As returns for T. It is for objects that kubewait builds itself, which have no JSON.
func With[T any](o *Object, v *T) *Object {
	o.views = append(o.views, v)
	return o
}

// Unstructured decodes the whole object anew, with whole numbers as int64. List items come without their
// apiVersion and kind, so those are filled in.
func (o *Object) Unstructured(kind kinds.Resource) map[string]any {
	var fields map[string]any
	if err := kjson.Unmarshal(o.raw, &fields); err != nil || fields == nil {
		fields = map[string]any{"metadata": map[string]any{"name": o.Name, "namespace": o.Namespace}}
	}
	if fields["kind"] == nil {
		fields["apiVersion"], fields["kind"] = kind.APIVersion(), kind.Kind
	}
	return fields
}

// Annotation returns one annotation of an object whose JSON was kept.
func (o *Object) Annotation(name string) string {
	view, _ := As[struct {
		Meta struct {
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}](o)
	return view.Meta.Annotations[name]
}
