// Package manifest reads the objects that manifests name, within limits on their size.
package manifest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/object"
)

// Entry is one object of a manifest. Unless Reader.Whole is set, only the object's identity, its labels, its images and
// a Job's TTL are read.
type Entry struct {
	// APIVersion is empty for a line of `-o name`, whose Kind is as kubectl prints it.
	APIVersion, Kind string
	Namespace, Name  string
	Labels           map[string]string
	// Hook marks a Helm hook that runs on install or upgrade.
	Hook bool
	// Workload is what the manifest says of an object that runs pods.
	Workload object.Declared
	// Source is the file and the line.
	Source string
	// JSON is the whole object, if Reader.Whole is set.
	JSON []byte
}

// Reader reads manifests. The limits apply to the total of everything that one Reader reads.
type Reader struct {
	Stdin io.Reader
	// Whole keeps each object's JSON, and accepts objects that have no name.
	Whole bool
	// Lenient accepts duplicate keys and lets the last value win. It is for manifests that Helm has already applied.
	Lenient bool
	// Notes describe skipped documents, and Warnings describe skipped folders.
	Notes, Warnings []string
	// Kustomizations are the folders that were read as plain files although they have a kustomization.
	Kustomizations []string

	entries        []Entry
	bytes, objects int
	expanded       expansion
	stdinRead      bool
	// inFolderOrGlob is true while a folder or a glob is read. Documents that are not Kubernetes objects, such as
	// values.yaml, are then skipped with a note.
	inFolderOrGlob bool
}

// Read returns the objects of files, folders, globs, URLs and "-". Finding no object is an error, so that a failed
// command earlier in a pipe cannot make the wait pass.
func (r *Reader) Read(ctx context.Context, sources []string, recursive bool) ([]Entry, error) {
	r.entries = nil
	before := r.objects
	for _, source := range sources {
		if err := r.source(ctx, source, recursive); err != nil {
			return nil, fmt.Errorf("manifests: %w", err)
		}
	}
	if r.objects == before {
		return nil, fmt.Errorf("manifests: there is no object in %s; check that the command before this one worked", describe(sources))
	}
	return r.entries, nil
}

func (r *Reader) parse(name string, text []byte) error {
	if r.parseNames(name, text) {
		if r.objects > MaxObjects {
			return errTooMany
		}
		return nil
	}
	if values, ok := jsonValues(text); ok {
		for _, v := range values {
			if err := r.document(fmt.Sprintf("%s, line %d", name, v.line), v.data); err != nil {
				return err
			}
		}
		return nil
	}
	if items, line, ok := listItems(text); ok {
		for _, item := range items {
			if err := r.yaml(name, item, line); err != nil {
				return err
			}
			line += bytes.Count(item, []byte("\n"))
		}
		return nil
	}
	return r.yaml(name, text, 0)
}

type header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Meta       struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace"`
		Generate    string            `json:"generateName"`
		Labels      map[string]string `json:"labels"`
		Annotations struct {
			Hook string `json:"helm.sh/hook"`
		} `json:"annotations"`
	} `json:"metadata"`
	Items present `json:"items"`
}

// present notes that a field is there, without keeping it.
type present bool

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (p *present) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*p = true
	return dec.SkipValue()
}

func (r *Reader) document(where string, data []byte) error {
	if tooDeep(data) {
		return fmt.Errorf("%s: %w", where, errTooDeep)
	}
	if key, found := repeatedJSONKey(data); found && !r.Lenient {
		return fmt.Errorf("%s: the key %.60q is given twice", where, key)
	}
	return r.object(where, data, header{})
}

// object reads one object, or the items of a List. An item of a typed List, such as a PodList, gets its kind from list.
func (r *Reader) object(where string, data []byte, list header) error {
	switch kind := jsontext.Value(data).Kind(); {
	case kind == 'n' || string(data) == "{}":
		return nil
	case kind == '[':
		return r.items(where, data, list)
	case kind != '{':
		return fmt.Errorf("%s: this is not a Kubernetes object, which has apiVersion, kind and metadata.name", where)
	}
	if hasTooManyValues(data, "items") {
		return fmt.Errorf("%s: %w", where, errTooManyValues)
	}
	var h header
	if err := object.Unmarshal(data, &h); err != nil {
		return fmt.Errorf("%s: its apiVersion, kind or metadata is malformed: %w", where, err)
	}
	if strings.HasSuffix(h.Kind, "List") && (bool(h.Items) || h.Kind == "List") && h.Meta.Name == "" || bool(h.Items) && h.Kind == "List" {
		var doc struct {
			Items jsontext.Value `json:"items"`
		}
		if err := object.Unmarshal(data, &doc); err != nil || len(doc.Items) == 0 {
			return err
		}
		return r.object(where, doc.Items, h)
	}
	if h.Kind == "" && list.Kind != "List" {
		h.APIVersion, h.Kind = cmp.Or(h.APIVersion, list.APIVersion), strings.TrimSuffix(list.Kind, "List")
	}
	return r.add(where, data, h)
}

func (r *Reader) items(where string, data []byte, list header) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), object.Tolerant())
	_, err := dec.ReadToken()
	for n := 1; err == nil && dec.PeekKind() != ']'; n++ {
		var item jsontext.Value
		if item, err = dec.ReadValue(); err == nil && item.Kind() == '[' {
			err = fmt.Errorf("%s, item %d: this is a list, not a Kubernetes object", where, n)
		} else if err == nil && item.Kind() != 'n' {
			err = r.object(fmt.Sprintf("%s, item %d", where, n), item, list)
		}
	}
	return err
}

func (r *Reader) add(where string, data []byte, h header) error {
	e := Entry{
		APIVersion: strings.TrimSpace(h.APIVersion), Kind: strings.TrimSpace(h.Kind), Source: where,
		Namespace: strings.TrimSpace(h.Meta.Namespace), Name: strings.TrimSpace(h.Meta.Name), Labels: h.Meta.Labels,
	}
	if strings.HasPrefix(e.APIVersion, "kustomize.config.k8s.io/") || e.Kind == "" && strings.Contains(where, "kustomization.y") {
		r.Notes = append(r.Notes, fmt.Sprintf("skipped %s: it is a kustomize file; use -k to build it", where))
		return nil
	}
	if r.inFolderOrGlob && e.Name+h.Meta.Generate == "" && (e.Kind == "" || e.APIVersion == "") {
		r.Notes = append(r.Notes, fmt.Sprintf("skipped %s: it is not a Kubernetes object", where))
		return nil
	}
	if r.objects++; r.objects > MaxObjects {
		return errTooMany
	}
	hooks := strings.FieldsFunc(strings.ToLower(h.Meta.Annotations.Hook), func(c rune) bool { return c == ',' || c == ' ' })
	e.Hook = slices.ContainsFunc(hooks, func(hook string) bool {
		return strings.HasSuffix(hook, "-install") || strings.HasSuffix(hook, "-upgrade")
	})
	switch {
	case e.Kind == "" || e.APIVersion == "":
		return fmt.Errorf("%s: the document has no apiVersion or no kind; an object starts like `apiVersion: apps/v1`, `kind: Deployment`", where)
	case r.Whole && hasTooManyValues(data, ""):
		return fmt.Errorf("%s: %w", where, errTooManyValues)
	case r.Whole:
		e.Name, e.JSON = cmp.Or(e.Name, h.Meta.Generate, "unnamed"), bytes.Clone(data)
	case len(hooks) > 0 && (!e.Hook || e.Name == ""):
		r.Notes = append(r.Notes, fmt.Sprintf("skipped %s/%s: it is a Helm %s hook", strings.ToLower(e.Kind), cmp.Or(e.Name, h.Meta.Generate), strings.Join(hooks, ",")))
		return nil
	case e.Name == "":
		return fmt.Errorf("%s: the %s has no metadata.name; for generateName, pipe in `kubectl create -o name`", where, e.Kind)
	}
	if !r.Whole && !r.Lenient {
		e.Workload = object.ReadDeclared(e.Kind, data)
	}
	r.entries = append(r.entries, e)
	return nil
}

// ReadText returns the objects in YAML that is already in memory, such as a Helm release's manifest. Finding no object
// is not an error.
func (r *Reader) ReadText(text string) ([]Entry, error) {
	r.entries = nil
	err := r.yaml("the manifest", []byte(text), 0)
	return r.entries, err
}
