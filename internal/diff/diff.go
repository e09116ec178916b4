// Package diff says how two pod templates differ. It names environment variables, and never shows their values.
package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/object"
)

const maxChanges = 20

type podSpec struct {
	Containers     []container `json:"containers"`
	InitContainers []container `json:"initContainers"`
	Volumes        []named     `json:"volumes"`
}

type container struct {
	Name      string         `json:"name"`
	Image     string         `json:"image"`
	Command   []string       `json:"command"`
	Args      []string       `json:"args"`
	Env       []named        `json:"env"`
	EnvFrom   jsontext.Value `json:"envFrom"`
	Mounts    jsontext.Value `json:"volumeMounts"`
	Ports     jsontext.Value `json:"ports"`
	Readiness jsontext.Value `json:"readinessProbe"`
	Liveness  jsontext.Value `json:"livenessProbe"`
	Startup   jsontext.Value `json:"startupProbe"`
	Resources struct {
		Limits   map[string]string `json:"limits"`
		Requests map[string]string `json:"requests"`
	} `json:"resources"`
}

// named is an environment variable or a volume, with all its fields.
type named map[string]jsontext.Value

func (n named) name() (name string) {
	_ = object.Unmarshal(n["name"], &name) // an entry without a name is compared under ""
	return name
}

func read(t *object.Template) (spec podSpec) {
	_ = object.Unmarshal(t.Spec, &spec) // a malformed spec reads as an empty one
	spec.Containers = append(spec.Containers, spec.InitContainers...)
	return spec
}

// same compares JSON values and not bytes, because a ControllerRevision orders fields differently from its workload.
func same(a, b jsontext.Value) bool {
	return bytes.Equal(a, b) || object.ParseValue(a).SameAs(object.ParseValue(b))
}

// Templates lists what differs from one template to the next: images, commands, variables, resources, probes and
// volumes.
func Templates(before, after *object.Template) (changes []string) {
	old, now := read(before), read(after)
	for _, c := range now.Containers {
		i := slices.IndexFunc(old.Containers, func(other container) bool { return other.Name == c.Name })
		if i < 0 {
			changes = append(changes, fmt.Sprintf("container %s added, with %s", c.Name, c.Image))
			continue
		}
		for _, change := range containerChanges(old.Containers[i], c) {
			if len(now.Containers) > 1 && !strings.HasPrefix(change, "image ") {
				change += " in " + c.Name
			}
			changes = append(changes, change)
		}
	}
	for _, c := range old.Containers {
		if !slices.ContainsFunc(now.Containers, func(other container) bool { return other.Name == c.Name }) {
			changes = append(changes, "container "+c.Name+" removed")
		}
	}
	changes = append(changes, byName("volume", old.Volumes, now.Volumes, sameWhole)...)
	changes = append(changes, otherFields(before, after)...)
	if len(changes) > maxChanges {
		changes = append(changes[:maxChanges], fmt.Sprintf("%d more", len(changes)-maxChanges))
	}
	return changes
}

func containerChanges(old, now container) (changes []string) {
	if old.Image != now.Image {
		changes = append(changes, "image "+old.Image+" → "+shorten(old.Image, now.Image))
	}
	if !slices.Equal(old.Command, now.Command) { // a command line can hold a password, so it is not shown
		changes = append(changes, "command")
	}
	if !slices.Equal(old.Args, now.Args) {
		changes = append(changes, "args")
	}
	changes = append(changes, byName("env", old.Env, now.Env, func(a, b named) bool { return same(a["value"], b["value"]) })...)
	changes = append(changes, quantities("limit", old.Resources.Limits, now.Resources.Limits)...)
	changes = append(changes, quantities("request", old.Resources.Requests, now.Resources.Requests)...)
	for _, variable := range now.Env {
		if slices.ContainsFunc(old.Env, func(was named) bool {
			return was.name() == variable.name() && same(was["value"], variable["value"]) && !same(was["valueFrom"], variable["valueFrom"])
		}) {
			changes = append(changes, "env "+variable.name())
		}
	}
	return append(changes, differing(map[string][2]jsontext.Value{
		"readinessProbe": {old.Readiness, now.Readiness}, "livenessProbe": {old.Liveness, now.Liveness}, "startupProbe": {old.Startup, now.Startup},
		"envFrom": {old.EnvFrom, now.EnvFrom}, "volumeMounts": {old.Mounts, now.Mounts}, "ports": {old.Ports, now.Ports},
	})...)
}

// shorten returns only the new image's tag if the repository is unchanged and contains a slash. Otherwise it returns
// the whole image.
func shorten(old, now string) string {
	if i := strings.LastIndex(now, ":"); i > 0 && strings.Contains(now[:i], "/") && strings.HasPrefix(old, now[:i+1]) && !strings.Contains(now, "@") {
		return now[i+1:]
	}
	return now
}

func sameWhole(a, b named) bool { return maps.EqualFunc(a, b, same) }

func byName(what string, old, now []named, equal func(a, b named) bool) (changes []string) {
	before := map[string]named{}
	for _, item := range old {
		before[item.name()] = item
	}
	for _, item := range now {
		switch was, ok := before[item.name()]; {
		case !ok:
			changes = append(changes, what+" "+item.name()+" added")
		case !equal(was, item):
			changes = append(changes, what+" "+item.name())
		}
	}
	for _, item := range now {
		delete(before, item.name())
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		changes = append(changes, what+" "+name+" removed")
	}
	return changes
}

func quantities(what string, old, now map[string]string) (changes []string) {
	for _, name := range keys(old, now) {
		if old[name] != now[name] {
			changes = append(changes, fmt.Sprintf("%s %s %s → %s", name, what, cmp.Or(old[name], "none"), cmp.Or(now[name], "none")))
		}
	}
	return changes
}

func differing(pairs map[string][2]jsontext.Value) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		if !same(pairs[name][0], pairs[name][1]) {
			names = append(names, name)
		}
	}
	return names
}

// otherFields names the other fields of the pod spec that differ, such as nodeSelector, and the annotations that
// differ.
func otherFields(before, after *object.Template) (changes []string) {
	var old, now named
	_, _ = object.Unmarshal(before.Spec, &old), object.Unmarshal(after.Spec, &now) // as in read
	for _, name := range keys(old, now) {
		if !slices.Contains([]string{"containers", "initContainers", "volumes", "serviceAccount"}, name) && !same(old[name], now[name]) {
			changes = append(changes, name)
		}
	}
	for _, name := range keys(before.Meta.Annotations, after.Meta.Annotations) {
		// Flagger gives a primary a new flagger-id with each promotion.
		if before.Meta.Annotations[name] != after.Meta.Annotations[name] && name != "flagger-id" {
			changes = append(changes, "annotation "+name)
		}
	}
	return changes
}

func keys[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}
