package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
)

// weighCounts compares the counts of what is ready with those of what is wanted, in the status and in each of its parts.
func (c *Resource) weighCounts(f *findings, summed bool) {
	c.weighReplicas(f, summed)
	weighPairs(f, "status", c.Status, true)
	if summed { // the controller has summed up its parts itself
		return
	}
	for path, part := range c.parts {
		weighPairs(f, path, part, false)
		weighReplicasOfPart(f, path, part)
	}
}

func (c *Resource) weighReplicas(f *findings, summed bool) {
	wanted, ok := c.Root.Get("spec.replicas").Int()
	for _, name := range []string{"desiredReplicas", "desiredNumberScheduled", "replicas"} {
		if !ok {
			wanted, ok = c.Status.Key(name).Int()
		}
	}
	counted := false
	for _, name := range []string{"readyReplicas", "availableReplicas", "numberReady", "numberAvailable", "updatedReplicas", "updatedReadyReplicas", "updatedNumberScheduled"} {
		n, reported := c.Status.Key(name).Int()
		if !ok || !reported {
			continue
		}
		serving, enough := !strings.HasPrefix(name, "updated"), wanted
		if expected, partitioned := c.Status.Key("expectedUpdatedReplicas").Int(); partitioned && !serving {
			enough = min(wanted, expected)
		}
		counted = counted || serving
		if n < enough || serving && (wanted > 0 || c.Observed.Known) {
			f.add(n >= enough, "status.%s is %d of %d", name, n, enough)
		}
	}
	if total, _ := c.Status.Key("replicas").Int(); counted && (!summed || c.Status.Key("updatedReplicas").Exists()) && total > wanted {
		f.add(false, "it has %d replicas, and wants %d", total, wanted)
	}
	if n, _ := c.Status.Key("unavailableReplicas").Int(); n > 0 {
		f.add(false, "status.unavailableReplicas is %d", n)
	}
}

func weighReplicasOfPart(f *findings, path string, part object.Value) {
	wanted, _ := part.Key("replicas").Int()
	for _, name := range []string{"readyReplicas", "updatedReplicas"} {
		if n, reported := part.Key(name).Int(); reported && wanted > 0 && (n < wanted || name == "readyReplicas") {
			f.add(n >= wanted, "%s.%s is %d of %d", path, name, n, wanted)
		}
	}
}

// weighPairs reads counts of other things than replicas: readyNodes beside desiredNodes, ready beside size, and "2/3".
// At the top of the status, a full count is a sign of readiness. In a part it is only in the form "3/3".
func weighPairs(f *findings, path string, at object.Value, top bool) {
	for _, name := range at.Keys() {
		parts := words(name)
		if len(parts) == 0 {
			continue
		}
		var ready, wanted int64
		if n, _ := fmt.Sscanf(at.Key(name).Text(), "%d/%d", &ready, &wanted); n == 2 && slices.ContainsFunc(parts, isCountWord) {
			if wanted > 0 {
				f.add(ready >= wanted, "%s.%s is %d/%d", path, name, ready, wanted)
			}
			continue
		}
		ready, isCount := at.Key(name).Int()
		noun := strings.TrimPrefix(name, parts[0])
		if !isCount || !hasWord("ready available healthy", parts[0]) || noun == "Replicas" {
			continue
		}
		for _, other := range []string{"desired" + noun, "expected" + noun, "total" + noun, strings.ToLower(cmp.Or(noun, "size"))} {
			if wanted, _ := at.Key(other).Int(); wanted > 0 && (top || ready < wanted) {
				f.add(ready >= wanted, "%s.%s is %d of %d", path, name, ready, wanted)
				break
			}
		}
	}
}

func isCountWord(word string) bool { return hasWord("ready available healthy replicas", word) }

// parts yields the objects one level down in the status, and the entries of its lists and maps of components.
func (c *Resource) parts(yield func(path string, part object.Value) bool) {
	const maxParts = 200
	count := 0
	visit := func(path string, part object.Value) bool {
		count++
		return count <= maxParts && (len(part.Keys()) == 0 || yield(path, part))
	}
	for _, name := range c.Status.Keys() {
		if isHistory(name) || name == "conditions" {
			continue
		}
		at := c.Status.Key(name)
		if !visit("status."+name, at) {
			return
		}
		if !hasWord("components instances nodes members pools shards", name) {
			continue
		}
		for i, entry := range at.List() {
			if !visit(fmt.Sprintf("status.%s[%d]", name, i), entry) {
				return
			}
		}
		for _, key := range at.Keys() {
			if !visit("status."+name+"."+key, at.Key(key)) {
				return
			}
		}
	}
}

// isHistory reports whether a field's name says that it is about the past, or about something beside the object's health.
func isHistory(name string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return hasWord("last previous history backup backups restore", word) })
}
