package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

// LongestOutput keeps an output usable in a later step's environment, where one string fails at 128 KiB.
const LongestOutput = 99_000

// Output is one output of the action.
type Output struct {
	Name, Help string
	// value returns the output's text, and whether the text had to be cut.
	value func(s *status.Status, statusFile string) (string, bool)
}

// Outputs declares the action's outputs, for the binary, action.yml and the docs.
func Outputs() []Output {
	whole := func(f func(*status.Status) string) func(*status.Status, string) (string, bool) {
		return func(s *status.Status, _ string) (string, bool) { return f(s), false }
	}
	return []Output{
		{"result", "met, timeout, invalid, failed, error or cancelled", whole(func(s *status.Status) string { return string(s.Result) })},
		{"reason", "The cause in one word, such as CrashLoopBackOff", whole(func(s *status.Status) string { return defuse(s.Reason) })},
		{"message", "The cause in one line", whole(func(s *status.Status) string { return defuse(s.Message) })},
		{"matched", "A JSON array of the objects that met their conditions, each with apiVersion, kind, namespace and name", matchedOutput},
		{"count", "How many objects met their conditions", whole(func(s *status.Status) string { return strconv.Itoa(len(s.Matched())) })},
		{"value", "What the first matched object's JSONPath selected, or its address. Empty for a Secret", valueOutput},
		{"values", "A JSON object from kind/name, with the kind in lower case, to the value of each object that has one. In another context, the key is context/kind/name", valuesOutput},
		{"url", "The address of the first matched Ingress, HTTPRoute or Route as a person would open it, such as https://pr-7.example.com", whole((*status.Status).URL)},
		{"failed", "A JSON array, shaped like matched plus reason, of the targets that failed or were pending at the timeout", failedOutput},
		{"unchecked", "A JSON array, shaped like matched plus reason and message, of what a pass left unchecked", uncheckedOutput},
		{"exit-code", "The exit code of the container that is blamed, or empty", whole((*status.Status).ExitCode)},
		{"status", "The status JSON on one line. Past 100 kB it drops detail and says that it is truncated", statusOutput},
		{"status-file", "The path of the whole status JSON", func(_ *status.Status, path string) (string, bool) { return path, false }},
	}
}

func githubOutputs(s *status.Status, statusFile string) (text string, warnings []string) {
	for _, output := range Outputs() {
		value, wasCut := output.value(s, statusFile)
		if text += outputLine(output.Name, value); wasCut {
			warnings = append(warnings, fmt.Sprintf("the output %q is cut to %d bytes; the file at status-file has all of it", output.Name, LongestOutput))
		}
	}
	return text, warnings
}

// oneLine encodes v as one line of JSON. It escapes "##[", so that a later step can echo the JSON without the runner
// finding a workflow command in it.
func oneLine[T any](v T) string {
	data, _ := json.Marshal(v) // plain structs always encode
	return string(bytes.ReplaceAll(data, []byte("##["), []byte(`#\u0023[`)))
}

// itemsThatFit returns the longest prefix of items whose JSON array fits in room bytes.
func itemsThatFit[T any](items []T, room int) []T {
	for i := range items {
		if room -= len(oneLine(items[i])) + len(","); room < len("[]") {
			return items[:i]
		}
	}
	return items
}

func matchedOutput(s *status.Status, _ string) (string, bool) {
	refs := []status.Ref{}
	for _, o := range s.Matched() {
		refs = append(refs, o.Ref)
	}
	kept := itemsThatFit(refs, LongestOutput)
	return oneLine(kept), len(kept) < len(refs)
}

func failedOutput(s *status.Status, _ string) (string, bool) {
	type failure struct {
		status.Ref
		Reason string `json:"reason"`
	}
	failures := []failure{}
	for _, o := range s.Culprits() {
		if s.Result != result.Cancelled {
			failures = append(failures, failure{o.Ref, o.Reason})
		}
	}
	kept := itemsThatFit(failures, LongestOutput)
	return oneLine(kept), len(kept) < len(failures)
}

func uncheckedOutput(s *status.Status, _ string) (string, bool) {
	kept := itemsThatFit(append([]status.Unchecked{}, s.Unchecked...), LongestOutput)
	return oneLine(kept), len(kept) < len(s.Unchecked)
}

// valuesOutput leaves out any value that does not fit. If two objects have the same key, the first object wins.
func valuesOutput(s *status.Status, _ string) (text string, wasCut bool) {
	values, room, seen := map[string]string{}, LongestOutput-len("{}"), map[string]bool{}
	for o := range s.All {
		key := strings.TrimPrefix(o.Context+"/", "/") + strings.ToLower(o.Kind) + "/" + o.Name
		if o.Value == "" || seen[key] {
			continue
		}
		seen[key] = true
		if size := len(oneLine([]string{key, o.Value})); size > room {
			wasCut = true
		} else {
			values[key], room = o.Value, room-size
		}
	}
	return oneLine(values), wasCut
}

func valueOutput(s *status.Status, _ string) (string, bool) {
	value := strings.ReplaceAll(s.Value(), "\x00", "") // an environment variable cannot hold a NUL
	return cut(value, LongestOutput), len(value) > LongestOutput
}

// statusOutput returns the status JSON. To fit LongestOutput it first drops long values and evidence, and then whole
// objects: met objects first, then pending objects, then failed objects.
func statusOutput(s *status.Status, _ string) (string, bool) {
	if text := oneLine(s); len(text) <= LongestOutput {
		return text, false
	}
	short := *s
	short.Truncated, short.LeftOut, short.Warnings, short.Objects = true, nil, nil, []status.Object{}
	short.Unchecked = itemsThatFit(s.Unchecked, LongestOutput/4)
	room := LongestOutput - len(oneLine(short))
	for _, o := range slices.Concat(s.In(status.Failed), s.In(status.Pending), s.In(status.Met)) {
		short.Objects = append(short.Objects, abridged(*o))
	}
	short.Objects = itemsThatFit(short.Objects, room)
	return oneLine(short), false
}

// abridged is an object without its evidence, and with no children but its cause.
func abridged(o status.Object) status.Object {
	o.Value, o.Events, o.Pods = cut(o.Value, longestLine), []status.Event{}, slices.Clone(o.Pods)
	for i := range o.Pods {
		o.Pods[i].Logs, o.Pods[i].Detail = []string{}, cut(o.Pods[i].Detail, longestLine)
	}
	children := o.Children
	o.Children = nil
	if len(children) > 0 && children[0].IsCause {
		o.Children = []status.Object{abridged(children[0])}
	}
	return o
}
