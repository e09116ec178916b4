package judge

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// Namespace is that of every object that names none.
const Namespace = "shop"

// Cluster is a lookup.Related that answers from objects in memory. Tests name an object as "Kind/name".
type Cluster struct {
	// Now is the virtual clock.
	Now time.Time
	// Access is the answer to queries for a kind, by its name. A kind that is not in it is Known.
	Access map[string]lookup.Access
	// Queries are those of the last judgement.
	Queries []lookup.Query

	t       *testing.T
	objects map[string]stored
}

type stored struct {
	kind   kinds.Resource
	fields map[string]any
	object *object.Object
}

// Create adds objects that are written as YAML. Unless an object says otherwise, it is created now in Namespace, and
// its UID is its "Kind/name". Create returns that name of the first one.
func (c *Cluster) Create(docs ...string) (first string) {
	c.t.Helper()
	for _, doc := range slices.Backward(docs) {
		fields := c.parse(doc)
		root := object.ValueOf(fields)
		first = root.Key("kind").Text() + "/" + root.Get("metadata.name").Text()
		defaults := map[string]any{"namespace": Namespace, "uid": first, "creationTimestamp": c.Timestamp()}
		c.store(first, merge(map[string]any{"metadata": defaults}, fields))
	}
	return first
}

// Patch applies a JSON merge patch that is written as YAML.
func (c *Cluster) Patch(name, patch string) {
	c.t.Helper()
	c.store(name, merge(c.get(name).fields, c.parse(patch)))
}

// Delete removes an object at once.
func (c *Cluster) Delete(name string) {
	c.t.Helper()
	c.get(name)
	delete(c.objects, name)
}

// Timestamp is the present time as the API writes it.
func (c *Cluster) Timestamp() string { return c.Now.Format(time.RFC3339) }

func (c *Cluster) get(name string) stored {
	c.t.Helper()
	s, ok := c.objects[name]
	if !ok {
		c.t.Fatalf("there is no %s", name)
	}
	return s
}

func (c *Cluster) parse(doc string) (fields map[string]any) {
	c.t.Helper()
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(doc, "\t", " ")), &fields); err != nil {
		c.t.Fatalf("parse %s: %v", doc, err)
	}
	return fields
}

func (c *Cluster) store(name string, fields map[string]any) {
	c.t.Helper()
	root := object.ValueOf(fields)
	kind := kinds.Of(root.Key("apiVersion").Text(), root.Key("kind").Text())
	data, _ := json.Marshal(fields) // what was parsed from YAML always encodes
	o, err := object.Decode(data, kind, true)
	if err != nil {
		c.t.Fatal(err)
	}
	o.Arrive(c.Now, c.objects[name].object)
	c.objects[name] = stored{kind, fields, o}
}

func merge(into, patch map[string]any) map[string]any {
	for key, value := range patch {
		old, wasMap := into[key].(map[string]any)
		switch inner, isMap := value.(map[string]any); {
		case value == nil:
			delete(into, key)
		case wasMap && isMap:
			merge(old, inner)
		default:
			into[key] = value
		}
	}
	return into
}

// Find implements lookup.Related.
func (c *Cluster) Find(q lookup.Query) (found []*object.Object, access lookup.Access) {
	c.Queries = append(c.Queries, q)
	if access, set := c.Access[q.Kind.Kind]; set && access != lookup.Known {
		return nil, access
	}
	for _, name := range slices.Sorted(maps.Keys(c.objects)) {
		if s := c.objects[name]; s.kind.Is(q.Kind) && picks(q, s.object) {
			found = append(found, s.object)
		}
	}
	return found, lookup.Known
}

// Count implements lookup.Related.
func (c *Cluster) Count(q lookup.Query) int {
	found, _ := c.Find(q)
	return len(found)
}

func picks(q lookup.Query, o *object.Object) bool {
	switch {
	case q.Namespace != "" && q.Namespace != o.Namespace:
		return false
	case q.Name != "":
		return q.Name == o.Name
	case q.About != "":
		return q.About == o.Event().Subject.UID
	case q.Owner != "":
		return slices.Contains(o.OwnerKeys(), q.Owner)
	}
	return o.HasLabels(q.Labels)
}

// OwnerKinds implements lookup.Related.
func (c *Cluster) OwnerKinds(q lookup.Query) (refs []kinds.Ref) {
	found, _ := c.Find(q)
	for _, o := range found {
		for _, owner := range o.Owners {
			refs = append(refs, kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind})
		}
	}
	return refs
}

// Resolve implements lookup.Related. Every kind is served.
func (c *Cluster) Resolve(ref kinds.Ref) (kinds.Resource, lookup.Access) {
	return ref.Guess(), lookup.Known
}

// Logged implements lookup.Related. Every log is empty.
func (c *Cluster) Logged(*object.Object, object.Run, *regexp.Regexp, lookup.Purpose) (bool, lookup.Access) {
	return false, lookup.Known
}
