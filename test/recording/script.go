package recording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/kinds"
)

// Script is a recording that a test writes by hand, for a layout or a timing that no scenario has. Objects are written
// as YAML, and are named as "Kind/name". Its methods panic at a mistake of the test.
type Script struct {
	Recording
	// Namespace is that of every object that names none.
	Namespace string

	now    time.Duration
	latest map[string]int
	// lines has the kind and the full name of each object.
	lines map[string]line
}

// NewScript begins a script with some objects, an hour before its start.
func NewScript(namespace string, docs ...string) *Script {
	s := &Script{Namespace: namespace, now: -time.Hour, latest: map[string]int{}, lines: map[string]line{}}
	s.live.script = s
	s.Start = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	return s.Create(docs...)
}

// At moves on to the time of the next changes.
func (s *Script) At(at time.Duration) *Script {
	s.now = at
	return s
}

// Now is the time of the next changes.
func (s *Script) Now() time.Duration { return s.now }

// Timestamp is a time of the script as the API writes it.
func (s *Script) Timestamp(at time.Duration) string {
	return strconv.Quote(s.Start.Add(at).Format(time.RFC3339))
}

// Create adds objects. The UID of each is its "Kind/name".
func (s *Script) Create(docs ...string) *Script {
	for _, text := range docs {
		doc := parse(text)
		name := doc.text("kind") + "/" + doc.text("metadata.name")
		doc = parse(`metadata: {generation: 1, uid: ` + name + `, creationTimestamp: ` + s.Timestamp(s.now) + `}`).patched(doc)
		namespace := cmp.Or(doc.text("metadata.namespace"), s.Namespace)
		doc.part("metadata")["namespace"] = namespace
		i := slices.IndexFunc(served(), func(kind kinds.Resource) bool { return kind.Kind == doc.text("kind") })
		doc["apiVersion"] = served()[i].APIVersion()
		s.lines[name] = line{Kind: served()[i].ID(), Name: namespace + "/" + doc.text("metadata.name")}
		s.write(name, line{Object: s.versioned(doc)})
	}
	return s
}

// Patch applies a JSON merge patch.
func (s *Script) Patch(name, patch string) *Script {
	return s.write(name, line{Patch: s.versioned(parse(patch))})
}

// Delete removes an object.
func (s *Script) Delete(name string) *Script { return s.write(name, line{Deleted: true}) }

func (s *Script) versioned(doc document) document {
	return doc.patched(document{"metadata": map[string]any{"resourceVersion": strconv.Itoa(len(s.Versions) + 1)}})
}

func (s *Script) write(name string, l line) *Script {
	l.At, l.Kind, l.Name = s.now.Seconds(), s.lines[name].Kind, s.lines[name].Name
	if err := s.add(l, s.latest); err != nil {
		panic(name + ": " + err.Error())
	}
	return s
}

// Forbid has the replay refuse every request for a kind.
func (s *Script) Forbid(kind string) *Script {
	s.forbidden = append(s.forbidden, kind)
	return s
}

func parse(text string) (doc document) {
	if err := decode(must(yaml.YAMLToJSON([]byte(strings.ReplaceAll(text, "\t", " ")))), &doc); err != nil {
		panic(err)
	}
	return doc
}
