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
	// pods says what the object's pods must show, where its status runs ahead of them.
	pods func(*Resource) PodCheck
	// manages says what the object manages. Without it, that is what the object owns.
	manages func(*Resource) Management
}

// table has rules by an API group and its kinds, separated by spaces. A * stands for any text. An empty rule leaves the
// kind to the general one, and says that it does get a status.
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
		seen := fmt.Sprintf("%s is %q", path, verdict.Brief(v.String()))
		if v.Text() == "true" || v.Text() == "false" {
			seen = path + " is " + v.Text()
		}
		return seen, len(values) == 0 || slices.ContainsFunc(values, func(want string) bool { return strings.EqualFold(want, v.Text()) })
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

// ifPresent tests that a condition is True, unless the object has none of that type.
func ifPresent(kind string) test {
	return func(c *Resource) (string, bool) {
		if c.conditions.Get(kind).Type == "" {
			return "", true
		}
		return has(kind)(c)
	}
}

// differs tests that two fields are both set, and are not equal.
func differs(a, b string) test {
	return func(c *Resource) (string, bool) {
		x, y := c.root.Get(a).Text(), c.root.Get(b).Text()
		if x == "" || y == "" || x == y {
			return "", false
		}
		return fmt.Sprintf("%s is %s, and %s is still %s", a, verdict.Brief(x), b, verdict.Brief(y)), true
	}
}

// entryRule is what the conditions in one entry of a list must say. Each field has types of condition, separated by
// spaces: those that must be True, those that must be if they are there, and those that must not be.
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

// each tests every entry of a list in the status, which must have one.
func each(list string, want entryRule) test {
	return func(c *Resource) (string, bool) {
		entries := c.status.Key(list).List()
		for i, entry := range entries {
			if fault := want.check(c, entry); fault != "" {
				return fmt.Sprintf("status.%s[%d]%s", list, i, fault), false
			}
		}
		if len(entries) == 0 {
			return "status." + list + " is empty", false
		}
		return fmt.Sprintf("no entry of status.%s reports trouble", list), true
	}
}
