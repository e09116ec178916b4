// Package printer writes the matched objects to standard output, as kubectl does.
package printer

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"text/template"

	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/files"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
)

// Options are kubectl's printing flags.
type Options struct {
	Format, Template                    string
	AllowMissingKeys, ShowManagedFields bool
}

// Printer prints objects in one format.
type Printer struct {
	// suffix is printed after an object's name. It is used only if render is nil.
	suffix    string
	render    func(io.Writer, map[string]any) error
	separator string
	managed   bool
}

const formats = "use name, json, yaml, jsonpath={.metadata.name} or go-template={{.metadata.name}}"

// New compiles a format.
func New(o Options) (*Printer, error) {
	format, text, _ := strings.Cut(o.Format, "=")
	if format = strings.ToLower(strings.TrimSpace(format)); format == "" && o.Template != "" {
		format = "go-template"
	}
	p := &Printer{managed: o.ShowManagedFields}
	var err error
	switch format {
	case "":
		p.suffix = " condition met"
	case "name":
	case "json":
		p.render = renderJSON
	case "yaml":
		p.render, p.separator = renderYAML, "---\n"
	case "jsonpath", "jsonpath-as-json", "jsonpath-file", "go-template", "go-template-file", "template", "templatefile":
		p.managed = true
		p.render, err = compile(format, cmp.Or(text, o.Template), o.AllowMissingKeys)
	default:
		return nil, fmt.Errorf("output: %q is not a format; %s", o.Format, formats)
	}
	if err != nil {
		return nil, fmt.Errorf("output: %q: %w; %s", o.Format, err, formats)
	}
	return p, nil
}

func compile(format, text string, allowMissing bool) (render func(io.Writer, map[string]any) error, err error) {
	defer recoverInto(&err)
	if strings.HasSuffix(format, "file") {
		data, err := files.Read(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		text = string(data)
	}
	if strings.TrimSpace(text) == "" {
		return nil, fmt.Errorf("%s needs a template", format)
	}
	if strings.HasPrefix(format, "jsonpath") {
		_, err := jsonpath.Parse("output", text)
		return func(w io.Writer, fields map[string]any) error {
			path := jsonpath.New("output").AllowMissingKeys(allowMissing) // parse each time: executing a range changes the parse tree
			path.EnableJSONOutput(format == "jsonpath-as-json")
			return cmp.Or(path.Parse(text), path.Execute(w, fields))
		}, err
	}
	t := template.New("output").Funcs(template.FuncMap{"base64decode": func(text string) (string, error) {
		data, err := base64.StdEncoding.DecodeString(text)
		return string(data), err
	}})
	if !allowMissing {
		t.Option("missingkey=error")
	}
	_, err = t.Parse(text)
	return func(w io.Writer, fields map[string]any) error { return t.Execute(w, fields) }, err
}

// recoverInto is for the JSONPath package, which panics on some templates.
func recoverInto(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%v", r)
	}
}

func renderJSON(w io.Writer, fields map[string]any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "    ")
	return enc.Encode(fields)
}

func renderYAML(w io.Writer, fields map[string]any) error {
	data, err := yaml.Marshal(fields)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// Whole reports whether the format prints more of an object than its name.
func (p *Printer) Whole() bool { return p.render != nil }

// Print writes the objects. A deleted object is printed as it was last seen.
func (p *Printer) Print(w io.Writer, objects iter.Seq[result.Object]) (err error) {
	separator := ""
	for o := range objects {
		_, _ = io.WriteString(w, separator)
		if separator = p.separator; p.render == nil {
			_, err = fmt.Fprintf(w, "%s%s\n", o.String(), p.suffix)
		} else {
			err = p.renderOne(w, o)
		}
		if err != nil && o.Kind.Is(kinds.Secret) { // a template's error can quote the Secret's data
			return fmt.Errorf("output: %s: the template does not fit this Secret; the error is not shown, since it can quote the data", o.String())
		}
		if err != nil {
			return fmt.Errorf("output: %s: %w", o.String(), err)
		}
	}
	return nil
}

func (p *Printer) renderOne(w io.Writer, o result.Object) (err error) {
	defer recoverInto(&err)
	return p.render(w, p.fields(o))
}

func (p *Printer) fields(o result.Object) map[string]any {
	if o.Last == nil {
		return map[string]any{"apiVersion": o.Kind.APIVersion(), "kind": o.Kind.Kind, "metadata": map[string]any{"name": o.Name, "namespace": o.Namespace}}
	}
	fields := o.Last.Unstructured(o.Kind)
	if meta, ok := fields["metadata"].(map[string]any); ok && !p.managed {
		delete(meta, "managedFields")
	}
	return fields
}
