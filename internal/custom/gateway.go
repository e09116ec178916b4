package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// This file has the functions for Gateway API's conventions, which CEL would make unreadable.

// listenersAccept tests each listener that a Gateway reports on.
func listenersAccept(c *Resource) (string, bool) {
	if c.Status.Key("listeners").Empty() {
		return "", true
	}
	return each("listeners", entryRule{ifPresent: "Accepted Programmed ResolvedRefs", never: "Conflicted"})(c)
}

// ancestorsAccept tests each Gateway that a policy reports on.
func ancestorsAccept(c *Resource) (string, bool) {
	return each("ancestors", entryRule{needed: "Accepted", ifPresent: "ResolvedRefs"})(c)
}

// parentsAccept tests that every parent in a route's spec has accepted it. The status may also hold parents that the
// spec does not name, and entries that a controller has left behind at an earlier generation.
func parentsAccept(c *Resource) (string, bool) {
	want := entryRule{needed: "Accepted", ifPresent: "ResolvedRefs Programmed", never: "PartiallyInvalid"}
	refs := c.Root.Get("spec.parentRefs").List()
	if len(refs) == 0 {
		return each("parents", want)(c)
	}
	isStale := func(entry object.Value) bool {
		return object.ConditionsOf(entry.Key("conditions")).Get("Accepted").Observed.Behind(c.Object.Generation)
	}
	for _, ref := range refs {
		where := "its parent " + verdict.Brief(ref.Key("name").Text())
		entries := slices.DeleteFunc(c.Status.Key("parents").List(), func(entry object.Value) bool { return !c.sameParent(ref, entry.Key("parentRef")) })
		// A controller writes all of a Gateway's entries at once. So if every matching entry is stale, the Gateway's
		// entries of the current generation are used instead.
		current := slices.DeleteFunc(c.Status.Key("parents").List(), func(entry object.Value) bool {
			return isStale(entry) || entry.Get("parentRef.name").Text() != ref.Key("name").Text()
		})
		if len(entries) > 0 && len(current) > 0 && !slices.ContainsFunc(entries, func(entry object.Value) bool { return !isStale(entry) }) {
			entries = current
		}
		if len(entries) == 0 {
			return where + " has not answered", false
		}
		for _, entry := range entries {
			renewed := slices.ContainsFunc(entries, func(other object.Value) bool {
				return !isStale(other) && other.Key("controllerName").Text() == entry.Key("controllerName").Text()
			})
			if fault := want.check(c, entry); fault != "" && (!isStale(entry) || !renewed) {
				return where + fault, false
			}
		}
	}
	return "every parent has accepted it", true
}

// sameParent allows for controllers that leave out the optional fields of a reference, or fill them in.
func (c *Resource) sameParent(spec, status object.Value) bool {
	if namespace := status.Key("namespace").Text(); namespace != "" && namespace != cmp.Or(spec.Key("namespace").Text(), c.Object.Namespace, namespace) {
		return false
	}
	return !slices.ContainsFunc([]string{"name", "kind", "sectionName", "port"}, func(name string) bool {
		return spec.Key(name).Exists() && status.Key(name).Exists() && spec.Key(name).Text() != status.Key(name).Text()
	})
}

// entryRule is what the conditions in one entry of a list must say. Each field is a space-separated list of condition
// types. needed types must be True, ifPresent types must be True if they exist, and never types must not be True.
type entryRule struct{ needed, ifPresent, never string }

// check returns what is wrong with an entry, as the end of a sentence about it.
func (r entryRule) check(c *Resource, entry object.Value) (fault string) {
	conditions := object.ConditionsOf(entry.Key("conditions"))
	for kind := range strings.FieldsSeq(r.needed + " " + r.ifPresent) {
		cond := conditions.Get(kind)
		v, stale := c.Stale(cond.Observed)
		switch {
		case stale:
			return ": " + v.Message
		case cond.Type == "" && hasWord(r.needed, kind):
			return " has no " + kind + " condition"
		case cond.Type != "" && !cond.True():
			return " has " + cond.String()
		}
	}
	for kind := range strings.FieldsSeq(r.never) {
		if _, stale := c.Stale(conditions.Get(kind).Observed); !stale && conditions.Get(kind).True() {
			return " has " + conditions.Get(kind).String()
		}
	}
	return ""
}

// each tests every entry of a list in the status. An empty list fails the test.
func each(list string, want entryRule) Test {
	return func(c *Resource) (string, bool) {
		entries := c.Status.Key(list).List()
		for i, entry := range entries {
			if fault := want.check(c, entry); fault != "" {
				return fmt.Sprintf("number %d of %s%s", i+1, fieldAt("status."+list).subject(), fault), false
			}
		}
		if len(entries) == 0 {
			return fieldAt("status."+list).subject() + " are not reported", false
		}
		return fmt.Sprintf("none of %s reports trouble", fieldAt("status."+list).subject()), true
	}
}
