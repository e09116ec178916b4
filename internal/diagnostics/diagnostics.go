// Package diagnostics saves the objects, events and logs of what did not pass, for a pipeline to keep as an artifact.
package diagnostics

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// MaxBytes is the most that is written in all.
	MaxBytes = 20_000_000
	// maxLogLines is how many of a log's last lines are saved. maxPods is how many pods are saved for one object.
	maxLogLines, maxPods = 5000, 5
)

// Options says where the evidence goes.
type Options struct {
	Dir string
	// Logs is false when no log may be read.
	Logs bool
	// Clean removes credentials and control characters from a line.
	Clean func(string) string
}

type saver struct {
	Options
	readers map[string]explain.Reader
	ctx     context.Context
	tasks   sync.WaitGroup

	mu      sync.Mutex
	written int
	// closed is set when Save has returned, after which nothing is written.
	closed bool
	pods   map[string]bool
	err    error
}

// newSaver returns a saver, which writes nothing if options.Dir is empty.
func newSaver(ctx context.Context, readers map[string]explain.Reader, options Options) *saver {
	s := &saver{Options: options, readers: readers, ctx: ctx, pods: map[string]bool{}}
	if options.Dir != "" {
		s.err = os.MkdirAll(options.Dir, 0o777)
	}
	return s
}

// Save writes what it can fetch before ctx ends. With no readers it writes only the objects that the result has.
func Save(ctx context.Context, readers map[string]explain.Reader, unmet []*result.Object, options Options) error {
	s := newSaver(ctx, readers, options)
	for _, o := range unmet {
		s.saveObject(o)
	}
	done := make(chan struct{})
	go func() {
		s.tasks.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done(): // a credential plugin ignores its context, so the requests are not waited for
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.err == nil && len(readers) > 0 && ctx.Err() != nil {
		s.err = errors.New("some pods, logs or events were not saved in time")
	}
	if s.err != nil {
		return fmt.Errorf("diagnostics-dir: %w", s.err)
	}
	return nil
}

// folderOf returns the folder for the object with this kind and name in o's namespace and context. Each context other
// than the top-level context has its own parent folder, and so does each Application read through Argo CD's API.
func folderOf(o *result.Object, kind, name string) string {
	folder := filepath.Join(fileName(cmp.Or(o.Namespace, "cluster")), fileName(kind), fileName(name))
	if application := o.Context.Application; application.Name != "" {
		return filepath.Join("application_"+fileName(application.Name), folder)
	}
	if o.Context.IsOther {
		return filepath.Join("context_"+fileName(o.Context.Name), folder)
	}
	return folder
}

// saveVerdict saves an object's verdict and its last seen YAML. It makes no request.
func (s *saver) saveVerdict(o *result.Object) {
	folder := folderOf(o, o.Kind.Singular(), o.Name)
	s.write(filepath.Join(folder, "verdict.txt"), []string{strings.TrimPrefix(o.Reason.String()+": "+o.Message, ": ")})
	if o.Last != nil {
		s.saveYAML(folder, o.Last, o.Kind)
	}
}

func (s *saver) saveObject(o *result.Object) {
	s.saveVerdict(o)
	folder, reader := folderOf(o, o.Kind.Singular(), o.Name), s.readers[o.Context.Name]
	if reader == nil || o.Last == nil || o.Last.UID == "" {
		return
	}
	problems := o.Problems
	if o.Last.Pod != nil {
		problems = append(slices.Clone(problems), verdict.Problem{Pod: o.Name, PodUID: o.Last.UID})
	} else {
		s.tasks.Go(func() { s.saveEvents(reader, folder, o.Namespace, o.Last.UID, o.Last) })
	}
	count := 0
	for _, p := range problems {
		if key := o.Context.Name + " " + p.PodUID; !s.pods[key] && count < maxPods {
			s.pods[key] = true
			count++
			s.tasks.Go(func() { s.savePod(reader, folderOf(o, "pod", p.Pod), o.Namespace, p) })
		}
	}
}

func (s *saver) savePod(reader explain.Reader, folder, namespace string, p verdict.Problem) {
	s.tasks.Go(func() { s.saveEvents(reader, folder, namespace, p.PodUID, nil) })
	tails := []cluster.Tail{{Container: p.Container}} // if the pod is deleted, only this container's lines may have been kept
	if pod, err := reader.Pod(s.ctx, object.Key{Namespace: namespace, Name: p.Pod}); err == nil && pod.Pod != nil {
		s.saveYAML(folder, pod, kinds.Pod)
		tails = nil
		for run := range pod.Pod.Runs() {
			tails = append(tails, cluster.Tail{Container: run.Name})
			if run.Restarts > 0 {
				tails = append(tails, cluster.Tail{Container: run.Name, Previous: true})
			}
		}
	}
	for _, tail := range tails {
		if s.Logs && tail.Container != "" {
			tail.Namespace, tail.Pod, tail.PodUID, tail.Lines = namespace, p.Pod, p.PodUID, maxLogLines
			s.tasks.Go(func() { s.saveLog(reader, folder, tail) })
		}
	}
}

func (s *saver) saveLog(reader explain.Reader, folder string, tail cluster.Tail) {
	lines, _ := reader.LogTail(s.ctx, tail) // the explanation already says what may not be read
	s.writeLog(folder, tail, lines)
}

func (s *saver) writeLog(folder string, tail cluster.Tail, lines []string) {
	name := fileName(tail.Container) + ".log"
	if tail.Previous {
		name = fileName(tail.Container) + ".previous.log"
	}
	s.write(filepath.Join(folder, name), lines)
}

// saveEvents saves the events for a UID. of is the object that the events are about, or nil for a pod.
func (s *saver) saveEvents(reader explain.Reader, folder, namespace, uid string, of *object.Object) {
	events, _ := reader.Events(s.ctx, namespace, uid)
	s.writeEvents(folder, events, of)
}

// messageOf returns an event's message with secrets removed. of is the event's object, or nil for a pod.
func messageOf(e object.Event, of *object.Object) string {
	if of != nil {
		return of.Quote(e.Message)
	}
	return e.SafeMessage()
}

func (s *saver) writeEvents(folder string, events []object.Event, of *object.Object) {
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%s %s %s ×%d: %s", e.Time().Format(time.RFC3339), e.Type, e.Reason, e.Times(), messageOf(e, of)))
	}
	s.write(filepath.Join(folder, "events.txt"), lines)
}

func (s *saver) saveYAML(folder string, o *object.Object, kind kinds.Resource) {
	if s.Dir == "" {
		return
	}
	data, _ := yaml.Marshal(safePart(o, "spec", o.Unstructured(kind))) // what was decoded from JSON encodes again
	s.write(filepath.Join(folder, "object.yaml"), strings.Split(header+"\n"+strings.TrimSuffix(string(data), "\n"), "\n"))
}

// write skips a file that would take the folder past MaxBytes.
func (s *saver) write(name string, lines []string) {
	if s.Dir == "" {
		return
	}
	var text bytes.Buffer
	for _, line := range lines {
		text.WriteString(s.Clean(line) + "\n")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || text.Len() == 0 || s.written+text.Len() > MaxBytes {
		return
	}
	s.written += text.Len()
	path := filepath.Join(s.Dir, name)
	s.err = cmp.Or(s.err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text.Bytes(), 0o666))
}

// fileName turns a name from the cluster into a file name that cannot escape the folder, and that is valid on every
// operating system and in a CI artifact.
func fileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.') {
			return r
		}
		return '_'
	}, name[:min(len(name), 200)])
	return cmp.Or(strings.Trim(name, "."), "_")
}
