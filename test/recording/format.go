// Package recording records what real controllers write to a cluster, version by version and with its timing, and
// replays that to the engine on a virtual clock.
//
// A recording is a file of JSON lines in the order of time. The first line has the start. Each other line has `at`, the
// seconds since the start, and is one of these:
//
//   - a mark, which is something that the scenario did, with named values such as the commit;
//   - a change of the object `kind` and `name`: its first version, a JSON merge patch on its last one, or its deletion;
//   - the end of the log of a container that has crashed.
//
// The objects that existed at the start are the changes at 0.
package recording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
)

type line struct {
	Start time.Time `json:"start,omitzero"`
	At    float64   `json:"at"`

	Mark   string `json:"mark,omitempty"`
	Values Values `json:"values,omitempty"`

	Kind    string   `json:"kind,omitempty"`
	Name    string   `json:"name,omitempty"`
	Object  document `json:"object,omitempty"`
	Patch   document `json:"patch,omitempty"`
	Deleted bool     `json:"deleted,omitempty"`

	Container string   `json:"container,omitempty"`
	Log       []string `json:"log,omitempty"`
}

// Recording is what happened in one scenario. Each list is in the order of time.
type Recording struct {
	// Start is the cluster's time at the first mark.
	Start    time.Time
	Marks    []Mark
	Versions []Version
	Logs     []Log

	// forbidden has the names of the kinds that a replay refuses to list.
	forbidden []string
	live      live
}

// Values are what a test needs to know of a mark.
type Values map[string]string

// Mark is something that the scenario did.
type Mark struct {
	At     time.Duration
	Name   string
	Values Values
}

// Version is an object from one moment on.
type Version struct {
	At              time.Duration
	Kind            kinds.Resource
	Namespace, Name string
	// JSON is the whole object. For a deletion it is the last version.
	JSON    []byte
	Deleted bool

	doc document
	// previous is one more than the index of the object's version before this one, and 0 if there is none.
	previous int
}

func (v *Version) key() string { return v.Kind.ID() + " " + v.Namespace + "/" + v.Name }

// Log is the end of a crashed container's log.
type Log struct {
	At                        time.Duration
	Namespace, Pod, Container string
	Lines                     []string
}

// Load reads a recording.
func Load(path string) (*Recording, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, latest := &Recording{}, map[string]int{}
	for i, text := range bytes.Split(bytes.TrimSpace(data), []byte("\n")) {
		var l line
		if err = decode(text, &l); err == nil {
			err = r.add(l, latest)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return r, nil
}

// decode keeps numbers as they are written.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// add takes one line. latest has the value of Version.previous for each object's next version.
func (r *Recording) add(l line, latest map[string]int) (err error) {
	at := time.Duration(l.At * float64(time.Second)).Round(time.Millisecond)
	namespace, name, _ := strings.Cut(l.Name, "/")
	switch {
	case !l.Start.IsZero():
		r.Start = l.Start
		return nil
	case l.Mark != "":
		r.Marks = append(r.Marks, Mark{at, l.Mark, l.Values})
		return nil
	case l.Container != "":
		r.Logs = append(r.Logs, Log{at, namespace, name, l.Container, l.Log})
		return nil
	}
	i := slices.IndexFunc(served(), func(kind kinds.Resource) bool { return kind.ID() == l.Kind })
	if i < 0 {
		return fmt.Errorf("the kind %q is not one that is recorded", l.Kind)
	}
	v := Version{At: at, Kind: served()[i], Namespace: namespace, Name: name, Deleted: l.Deleted, doc: l.Object}
	if v.previous = latest[v.key()]; v.doc == nil {
		if v.previous == 0 {
			return fmt.Errorf("%s has no first version", v.key())
		}
		v.doc = r.Versions[v.previous-1].doc.patched(l.Patch)
	}
	v.JSON, err = json.Marshal(v.doc)
	r.Versions = append(r.Versions, v)
	if latest[v.key()] = len(r.Versions); v.Deleted {
		delete(latest, v.key())
	}
	return err
}

// Mark returns the mark of that name, and whether there is one.
func (r *Recording) Mark(name string) (Mark, bool) {
	i := slices.IndexFunc(r.Marks, func(m Mark) bool { return m.Name == name })
	if i < 0 {
		return Mark{}, false
	}
	return r.Marks[i], true
}

// Moments returns each time at which there is a mark or a change, in order.
func (r *Recording) Moments() (moments []time.Duration) {
	for _, m := range r.Marks {
		moments = append(moments, m.At)
	}
	for _, v := range r.Versions {
		moments = append(moments, v.At)
	}
	slices.Sort(moments)
	return slices.Compact(moments)
}

// Objects returns the objects of a kind that exist at a time, in the order of their names.
func (r *Recording) Objects(kind kinds.Resource, at time.Duration) []*Version {
	var objects []*Version
	for i := range r.Versions[:r.countUntil(at)] {
		if v := &r.Versions[i]; v.Kind.Is(kind) {
			objects = slices.DeleteFunc(objects, func(o *Version) bool { return o.Name == v.Name && o.Namespace == v.Namespace })
			if !v.Deleted {
				objects = append(objects, v)
			}
		}
	}
	slices.SortFunc(objects, func(a, b *Version) int { return strings.Compare(a.key(), b.key()) })
	return objects
}

// countUntil is how many versions have been written at a time.
func (r *Recording) countUntil(at time.Duration) int {
	return sort.Search(len(r.Versions), func(i int) bool { return r.Versions[i].At > at })
}

// Log returns what has been recorded of a container's log by a time.
func (r *Recording) Log(namespace, pod, container string, at time.Duration) []string {
	for _, l := range r.Logs {
		if l.Namespace == namespace && l.Pod == pod && l.Container == container && l.At <= at {
			return l.Lines
		}
	}
	return nil
}
