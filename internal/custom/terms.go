package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// rule is all that kubewait knows of one custom kind.
type rule struct {
	// stale tests find a status that describes an earlier spec, where no observedGeneration shows that.
	stale []test
	// failed are the states that end a wait. Those whose reason is in clears can clear, and get error-grace.
	failed []failure
	clears []string
	// unless tests keep the object pending.
	unless []test
	// static tests find objects that no controller reports readiness for.
	static []test
	// ready tests must all hold. With none, judge decides, or else the general rule.
	ready []test
	judge func(*Resource) verdict.Verdict

	// delivery reads the revisions of a kind that expect-revision applies to.
	delivery func(*Resource) Delivery
	// manages says what the object manages. Without it, that is what the object owns.
	manages func(*Resource) Management
}

// table has rules by an API group and its kinds, separated by spaces. A kind of * stands for the rest of the group.
type table map[string]rule

// failure is a state that ends a wait, and its reason.
type failure struct {
	reason string
	test   test
}

// terminal makes failures of the states that a kind's API calls final.
func terminal(states ...test) (list []failure) {
	for _, t := range states {
		list = append(list, failure{"TerminalState", t})
	}
	return list
}

// static is the rule for a kind that is only configuration, and is ready when it exists.
func static() rule { return rule{static: tests{always}, manages: nothing} }

// test says what it saw, and whether that is what it looks for.
type test func(*Resource) (seen string, holds bool)

type tests = []test

func anyHolds(c *Resource, list []test) (string, bool) {
	for _, t := range list {
		if seen, ok := t(c); ok {
			return seen, true
		}
	}
	return "", false
}

func always(*Resource) (string, bool) { return "", true }

// has tests a condition, written as after `condition=`.
func has(text string) test {
	return func(c *Resource) (string, bool) {
		want, err := condition.ParseStatus(text)
		if err != nil {
			return err.Error(), false
		}
		v := want.(condition.Status).Evaluate(c.Subject)
		return v.Message, v.State == verdict.Met
	}
}

// field tests that a field has one of the values, in any letter case, or with none given that it is set.
func field(path string, values ...string) test {
	return func(c *Resource) (string, bool) {
		v := c.root.Get(path)
		if v.Empty() {
			return path + " is not set", false
		}
		return fmt.Sprintf("%s is %q", path, verdict.Brief(v.String())),
			len(values) == 0 || slices.ContainsFunc(values, func(want string) bool { return strings.EqualFold(want, v.Text()) })
	}
}

func phase(values ...string) test { return field("status.phase", values...) }

// same tests that two fields are equal. Go's omitempty leaves out a count of 0.
func same(a, b string) test {
	return func(c *Resource) (string, bool) {
		x, y := cmp.Or(c.root.Get(a).Text(), "0"), cmp.Or(c.root.Get(b).Text(), "0")
		return fmt.Sprintf("%s is %s, and %s is %s", a, verdict.Brief(x), b, verdict.Brief(y)), x == y
	}
}

// annotated tests that an annotation has one of the values, or with none given that it is set.
func annotated(name string, values ...string) test {
	return func(c *Resource) (string, bool) {
		value := c.Object.Annotation(name)
		return fmt.Sprintf("it is annotated %s=%s", name, verdict.Brief(value)), value != "" && (len(values) == 0 || hasWord(strings.Join(values, " "), value))
	}
}

func startsWith(path, prefix string) test {
	return func(c *Resource) (string, bool) {
		text := c.root.Get(path).Text()
		return fmt.Sprintf("%s is %q", path, verdict.Brief(text)), strings.HasPrefix(text, prefix)
	}
}

func not(t test) test {
	return func(c *Resource) (string, bool) {
		seen, ok := t(c)
		return seen, !ok
	}
}

// when applies t only to objects that guard holds for; for the others it holds.
func when(guard, t test) test {
	return func(c *Resource) (string, bool) {
		if _, ok := guard(c); !ok {
			return "", true
		}
		return t(c)
	}
}

func either(list ...test) test {
	return func(c *Resource) (string, bool) {
		if seen, ok := anyHolds(c, list); ok {
			return seen, true
		}
		return list[0](c)
	}
}

// each tests the conditions of every entry of a list in the status: those in needed must be True, and those in
// optional must be if they are there.
func each(list, needed, optional string) test {
	return func(c *Resource) (string, bool) {
		entries := c.entries(list)
		for i, entry := range entries {
			conditions := object.ConditionsOf(entry.Key("conditions"))
			for kind := range strings.FieldsSeq(needed + " " + optional) {
				cond := conditions.Get(kind)
				if v, stale := c.Stale(cond.Observed); stale {
					return fmt.Sprintf("status.%s[%d]: %s", list, i, v.Message), false
				}
				if cond.Type == "" && hasWord(needed, kind) {
					return fmt.Sprintf("status.%s[%d] has no %s condition", list, i, kind), false
				}
				if cond.Type != "" && !cond.True() {
					return fmt.Sprintf("status.%s[%d] has %s", list, i, cond), false
				}
			}
		}
		if len(entries) == 0 {
			return "status." + list + " is empty", false
		}
		return fmt.Sprintf("every entry of status.%s has %s=True", list, needed), true
	}
}

// entries returns a list of the status. Gateway controllers leave a route's former parents in it: those that the spec
// no longer names, and those that their controller passed over when it wrote this generation's.
func (c *Resource) entries(list string) []object.Value {
	all := c.status.Key(list).List()
	if list != "parents" {
		return all
	}
	stale := func(entry object.Value) bool {
		return object.ConditionsOf(entry.Key("conditions")).Get("Accepted").Observed.Behind(c.Object.Generation)
	}
	named, current := map[string]bool{}, map[string]bool{}
	for _, ref := range c.root.Get("spec.parentRefs").List() {
		named[ref.Key("name").Text()] = true
	}
	for _, entry := range all {
		controller := entry.Key("controllerName").Text()
		current[controller] = current[controller] || !stale(entry)
	}
	return slices.DeleteFunc(all, func(entry object.Value) bool {
		return stale(entry) && (current[entry.Key("controllerName").Text()] || !named[entry.Get("parentRef.name").Text()])
	})
}

// covers tests that a number, or the length of a list, reaches a sum over a list in the spec. With no item field,
// each item counts as one.
func covers(have, list, item string) test {
	return func(c *Resource) (string, bool) {
		got, isNumber := c.root.Get(have).Int()
		if !isNumber {
			got = int64(len(c.entries(strings.TrimPrefix(have, "status."))))
		}
		var wanted int64
		for _, entry := range c.root.Get(list).List() {
			n, _ := entry.Key(item).Int()
			if wanted += n; item == "" {
				wanted++
			}
		}
		return fmt.Sprintf("%s counts %d, of %d in %s", have, got, wanted, list), got >= wanted
	}
}

// wantedReplicas is spec.replicas, which is 1 if it is not set.
func (c *Resource) wantedReplicas() int64 {
	if wanted, set := c.root.Get("spec.replicas").Int(); set {
		return wanted
	}
	return 1
}

// replicas tests that a count in the status is spec.replicas.
func replicas(count string) test {
	return func(c *Resource) (string, bool) {
		got, _ := c.status.Get(count).Int()
		return fmt.Sprintf("status.%s is %d of %d", count, got, c.wantedReplicas()), got == c.wantedReplicas()
	}
}

func atLeastReplicas(count string) test {
	return func(c *Resource) (string, bool) {
		got, _ := c.status.Get(count).Int()
		seen, _ := replicas(count)(c)
		return seen, got >= c.wantedReplicas()
	}
}

// behind tests that a field in the status has not reached the generation in an annotation.
func behind(path, annotation string) test {
	return func(c *Resource) (string, bool) {
		observed, current := object.ParseGeneration(c.root.Get(path).Text()), object.ParseGeneration(c.Object.Annotation(annotation))
		return fmt.Sprintf("%s is %d, and the annotation %s is %d", path, observed.N, annotation, current.N), observed.Behind(current)
	}
}
