package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// weighCounts compares the counts of what is ready or updated with those of what is wanted.
func (c *Resource) weighCounts(f *findings) {
	const all, nodes = "spec.replicas status.desiredReplicas status.replicas", "status.desiredNumberScheduled"
	const replicas = "status.expectedUpdatedReplicas " + all
	counts := [][2]string{
		{"readyReplicas", all}, {"availableReplicas", all}, {"updatedReplicas", replicas}, {"updatedReadyReplicas", replicas},
		{"numberReady", nodes}, {"numberAvailable", nodes}, {"updatedNumberScheduled", nodes},
		{"ready", "status.size"},
	}
	for _, noun := range []string{"Nodes", "Members", "Instances", "Pods"} {
		wanted := fmt.Sprintf("status.desired%[1]s status.expected%[1]s status.total%[1]s status.%s", noun, strings.ToLower(noun))
		counts = append(counts, [2]string{"ready" + noun, wanted}, [2]string{"available" + noun, wanted})
	}
	for _, count := range counts {
		var part, whole int
		if n, _ := fmt.Sscanf(c.Status.Key(count[0]).Text(), "%d/%d", &part, &whole); n == 2 && whole > 0 {
			f.add(part >= whole, "status.%s is %d/%d", count[0], part, whole)
		}
		have, reported := c.Status.Key(count[0]).Int()
		for path := range strings.FieldsSeq(count[1]) {
			if wanted, ok := c.Root.Get(path).Int(); ok && reported {
				if have < wanted || !strings.HasPrefix(count[0], "updated") && (wanted > 0 || c.Observed.Known) {
					f.add(have >= wanted, "status.%s is %d of %d", count[0], have, wanted)
				}
				break
			}
		}
	}
	total, _ := c.Status.Key("replicas").Int()
	if wanted, ok := c.Root.Get("spec.replicas").Int(); ok && total > wanted && (len(c.Conditions) == 0 || c.Status.Key("updatedReplicas").Exists()) {
		f.add(false, "it has %d replicas, and wants %d", total, wanted)
	}
	if n, _ := c.Status.Key("unavailableReplicas").Int(); n > 0 {
		f.add(false, "status.unavailableReplicas is %d", n)
	}
}

// weighParts reads the replicas and the phases of a resource's components.
func (c *Resource) weighParts(f *findings) {
	for _, name := range c.Status.Keys() {
		at := c.Status.Key(name)
		parts := []object.Value{at}
		if hasWord("components instances nodes members pools shards", name) {
			parts = at.List()
			for _, key := range at.Keys() {
				parts = append(parts, at.Key(key))
			}
		} else if past := strings.ToLower(name); strings.HasPrefix(past, "last") || strings.Contains(past, "backup") {
			continue
		}
		for _, part := range parts {
			if phase := cmp.Or(part.Key("phase").Text(), part.Key("state").Text(), part.Key("status").Text()); hasWord(partPhases, phase) {
				f.add(false, "a part in status.%s is %q", name, phase)
			}
			wanted, _ := part.Key("replicas").Int()
			for _, count := range []string{"readyReplicas", "updatedReplicas"} {
				if have, reported := part.Key(count).Int(); reported && wanted > 0 && (have < wanted || count == "readyReplicas") {
					f.add(have >= wanted, "a part in status.%s has %s %d of %d", name, count, have, wanted)
				}
			}
		}
	}
}

// weighVersions finds a status that is about an earlier spec, in kinds that have no observedGeneration.
func (c *Resource) weighVersions(f *findings) {
	for _, name := range c.Status.Keys() {
		verb, isGeneration := strings.CutSuffix(strings.TrimPrefix(name, "last"), "Generation")
		observed := object.ParseGeneration(c.Status.Key(name).Text())
		if isGeneration && name != "observedGeneration" && hasWord("observed reconciled applied synced processed current", verb) && observed.N > 0 {
			if lag, stale := c.Stale(observed); stale {
				f.add(false, "%s", lag.Message)
			}
		}
	}
	for _, pair := range [][2]string{
		{"spec.version", "status.version"}, {"spec.version", "status.currentVersion"},
		{"status.targetVersion", "status.currentVersion"}, {"status.desiredVersion", "status.currentVersion"},
	} {
		// A wanted 8.0 matches 8.0.35. Versions in different formats are not compared.
		wanted, have := versionOf(c.Root.Get(pair[0])), versionOf(c.Root.Get(pair[1]))
		comparable := wanted != "" && have != "" && strings.Count(wanted, ".") <= strings.Count(have, ".")
		if comparable && !strings.HasPrefix(have+".", wanted+".") && !c.IgnoreGeneration {
			f.add(false, "%s is %s, and %s is %s", pair[1], have, pair[0], wanted)
		}
	}
	image, running := change.ParseImage(c.Root.Get("spec.image").Text()), change.ParseImage(c.Status.Key("image").Text())
	if image.Repository == running.Repository && image.Tag != running.Tag && !slices.Contains([]string{"", "latest"}, image.Tag) && running.Tag != "" {
		f.add(false, "spec.image is %s, and status.image is still %s", verdict.Brief(image.Text), verdict.Brief(running.Text))
	}
	keepsOldPods := c.Status.Key("expectedUpdatedReplicas").Exists() || c.Root.Get("spec.updateStrategy").Exists()
	for _, noun := range []string{"Revision", "Hash"} {
		update, current := c.Status.Key("update"+noun).Text(), c.Status.Key("current"+noun).Text()
		if update != "" && current != "" && update != current && (noun == "Hash" || !keepsOldPods) {
			f.add(false, "status.update%s is %s, and status.current%[1]s is still %[3]s", noun, verdict.Brief(update), verdict.Brief(current))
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
