package custom

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/object"
)

// weighEchoes looks for signs that the status is about an earlier spec, in kinds that have no observedGeneration: a
// generation under another name, a version or an image that the status repeats from the spec, and a current revision
// beside one that is being rolled out.
func (c *Resource) weighEchoes(f *findings) {
	for _, name := range c.Status.Keys() {
		parts := words(name)
		isGeneration := len(parts) > 1 && parts[len(parts)-1] == "generation" && name != "observedGeneration" &&
			!slices.ContainsFunc(parts[:len(parts)-1], func(word string) bool {
				return !hasWord("last observed reconciled applied synced processed current", word)
			})
		if observed := object.ParseGeneration(c.Status.Key(name).Text()); isGeneration && observed.N > 0 {
			if _, stale := c.Stale(observed); stale {
				f.add(false, "status.%s is %d, and its spec is of generation %d", name, observed.N, c.Object.Generation.N)
			}
		}
	}
	for _, pair := range [][2]string{
		{"spec.version", "status.version"}, {"spec.version", "status.currentVersion"}, {"status.targetVersion", "status.currentVersion"},
		{"status.desiredVersion", "status.currentVersion"},
	} {
		wanted, have := versionOf(c.Root.Get(pair[0])), versionOf(c.Root.Get(pair[1]))
		// 8.0 may stand for 8.0.35. A status.version of another form altogether is the operator's own.
		comparable := wanted != "" && have != "" && strings.Count(wanted, ".") <= strings.Count(have, ".")
		if comparable && !strings.HasPrefix(have+".", wanted+".") && !c.IgnoreGeneration {
			f.add(false, "%s is %s, and %s is %s", pair[1], have, pair[0], wanted)
		}
	}
	pairs := [][2]string{{"status.updateHash", "status.currentHash"}}
	if !c.Status.Key("expectedUpdatedReplicas").Exists() && !c.Root.Get("spec.updateStrategy").Exists() { // those may keep old pods on purpose
		pairs = append(pairs, [2]string{"status.updateRevision", "status.currentRevision"})
	}
	if wanted, have := change.ParseImage(c.Root.Get("spec.image").Text()), change.ParseImage(c.Status.Key("image").Text()); wanted.Repository == have.Repository &&
		wanted.Tag != "latest" && wanted.Tag != "" && have.Tag != "" && wanted.Tag != have.Tag {
		pairs = append(pairs, [2]string{"spec.image", "status.image"})
	}
	for _, pair := range pairs {
		if seen, different := differs(pair[0], pair[1])(c); different {
			f.add(false, "%s", seen)
		}
	}
}

// versionOf returns the dotted numbers that a version starts with, or "" if it does not have that form.
func versionOf(v object.Value) string {
	text := strings.TrimPrefix(v.Text(), "v")
	rest := strings.TrimLeft(text, "0123456789.")
	if numbers := strings.Trim(text[:len(text)-len(rest)], "."); strings.Contains(numbers, ".") {
		return numbers
	}
	return ""
}
