package manifest

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubewait/kubewait/internal/object"
)

const chart = `---
# Source: shop/templates/empty.yaml
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: {version: 1}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: web}}
`

func names(entries []Entry) string {
	var list []string
	for _, e := range entries {
		list = append(list, strings.TrimPrefix(e.Namespace+" "+e.Kind+"/"+e.Name, " "))
	}
	return strings.Join(list, ", ")
}

func read(t *testing.T, in io.Reader) (string, error) {
	entries, err := (&Reader{Stdin: in}).Read(t.Context(), []string{"-"}, false)
	return names(entries), err
}

func TestFormsAsTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	savings := map[string]func(string) string{
		"clean": func(s string) string { return s }, "BOM": func(s string) string { return "\uFEFF" + s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"trailing spaces": func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "  \n") + "\n\n" },
		"UTF-16LE":        utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	}
	for text, want := range map[string]string{
		chart:                    "shop Deployment/web, Service/web",
		chart + "\uFEFF" + chart: "shop Deployment/web, Service/web, shop Deployment/web, Service/web",
		"# applied\ndeployment.apps/web\nservice/web unchanged\nclusterrole.rbac.authorization.k8s.io/system:a\n":                                                                "deployment.apps/web, service/web, clusterrole.rbac.authorization.k8s.io/system:a",
		"{\n\t\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"a\"}}\n" + `{"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": {"name": "b"}}]}`: "Pod/a, Pod/b",
		"apiVersion: v1\nkind: Pod\nspec: {x: &m {name: a, namespace: b}}\nmetadata: {name: 123, <<: *m}\n---\nnull\n---\n{}\n...\n":                                             "b Pod/123",
		"apiVersion: example.com/v1\nkind: AllowList\nmetadata: {name: a}\nitems: [1]\n":                                                                                         "AllowList/a",
	} {
		for how, save := range savings {
			if got, err := read(t, strings.NewReader(save(text))); got != want || err != nil {
				t.Errorf("%s of %q: got %q, %v", how, text, got, err)
			}
		}
	}
}

func TestLargeListIsReadItemByItem(t *testing.T) {
	item := "- apiVersion: v1\r\n  kind: Pod\r\n\r\n  metadata: {name: a}\r\n  data: |\r\n    - " + strings.Repeat(",", MaxNodes/4) + "\r\n"
	list := func(items string) io.Reader {
		return strings.NewReader("apiVersion: v1\r\nitems:\r\n" + items + "kind: List\r\nmetadata:\r\n  resourceVersion: ''\r\n")
	}
	if got, err := read(t, list(item+strings.Repeat("- {apiVersion: v1, kind: Pod, metadata: {name: b}} #"+strings.Repeat(",", MaxNodes/4)+"\n", 4))); got != "Pod/a"+strings.Repeat(", Pod/b", 4) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := read(t, list(strings.Repeat(item, 4)+"- kind: Pod\n")); err == nil || !strings.Contains(err.Error(), "line 27") {
		t.Errorf("got %v", err)
	}
}

func TestHooks(t *testing.T) {
	var text string
	for _, hook := range []string{"pre-install, pre-upgrade", "test", "pre-delete,post-upgrade", "post-rollback"} {
		text += fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %q, annotations: {helm.sh/hook: %[1]q}}}\n", hook)
	}
	r := &Reader{Stdin: strings.NewReader(text)}
	entries, err := r.Read(t.Context(), []string{"-"}, false)
	if names(entries) != "Pod/pre-install, pre-upgrade, Pod/pre-delete,post-upgrade" || !entries[0].Hook || len(r.Notes) != 2 {
		t.Errorf("got %+v, %q, %v", entries, r.Notes, err)
	}
}

func TestSources(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"k8s/a.yaml", "k8s/b.YML", "k8s/notes.txt", "k8s/deep/c.json", "k8s/.git/d.yaml"} {
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = os.WriteFile(path, []byte("pod/"+filepath.Base(path)[:1]), 0o644)
	}
	for _, c := range []struct {
		source    string
		recursive bool
		want      string
	}{
		{"k8s", false, "pod/a, pod/b"}, {"k8s/", true, "pod/a, pod/b, pod/c"}, {"k8s/**/*.json", false, "pod/c"},
		{"k8s/notes.txt,k8s/a.yaml", false, "pod/n, pod/a"}, {"k8s/*.xml", false, `"k8s/*.xml": no such file`},
		{"http://user:hunter2@127.0.0.1:0/a.yaml?token=hunter2", false, "http://127.0.0.1:0/a.yaml: "},
	} {
		entries, err := new(Reader).Read(t.Context(), []string{c.source}, c.recursive)
		if got := names(entries); got != c.want && !strings.Contains(fmt.Sprint(err), c.want) || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%s: got %q, %v", c.source, got, err)
		}
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e)+1)), nil
}

func TestRefusals(t *testing.T) {
	laughs := "a0: &a0 [" + strings.Repeat("x", 1000) + "]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		"": "no object in standard input", "---\n# nothing\n": "no object", `{"kind": "List", "items": []}`: "no object",
		chart + "---\nkind: Pod\n":                                           "standard input, line 16: the document has no apiVersion",
		chart + "---\nkind: [\n":                                             "line 16",
		chart + "- {apiVersion: v1, kind: Pod}\n":                            "line 11, item 2: the Pod has no metadata.name",
		"kind: Secret\nstringData: {a: *hunter2}\n":                          "a value starts with *",
		`{"kind": "Pod", "spec": [` + strings.Repeat("1,", MaxNodes) + "1]}": "more than 2000000 values",
		"Error: release not found\n":                                         "no apiVersion",
		"kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n":                "render the template first",
		"{}\n\n" + `{"apiVersion": "v1", "kind": "Pod", "metadata": []}`:     "line 3: its apiVersion, kind or metadata is malformed",
		"a: &a [*a]\n": "nested more than",
		strings.Repeat("[", MaxDepth+2) + strings.Repeat("]", MaxDepth+2): "nested more than",
		strings.Repeat("pod/a\n", MaxObjects+1):                           "more than 50000 objects",
		"a: b\n# " + strings.Repeat(",", MaxNodes):                        "more than 2000000 values",
		laughs: "aliases expand",
	} {
		if _, err := read(t, strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: want %q, got %v", text, want, err)
		}
	}
	if _, err := read(t, endless("y\n")); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Errorf("endless input: %v", err)
	}
}

func FuzzManifest(f *testing.F) {
	for _, seed := range []string{chart, "pod/a created\n", `{"apiVersion":"v1","kind":"PodList","items":[{"metadata":{"name":"a"}}]} null`, "a: &a {b: 1}\nc: {<<: [*a], ? d : !!float 1}\n"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, whole bool) {
		entries, _ := (&Reader{Stdin: strings.NewReader(text), Whole: whole}).Read(t.Context(), []string{"-"}, false)
		for _, e := range entries {
			if e.Kind == "" || e.Name == "" || e.JSON != nil && !jsontext.Value(e.JSON).IsValid(object.Tolerant()) {
				t.Errorf("%+v", e)
			}
		}
	})
}
