package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Rule is all that kubewait knows of one custom kind.
type Rule struct {
	// Stale tests find a status that describes an earlier spec, where no observedGeneration shows that.
	Stale []Test
	// Failed are the states that end a wait. Those whose reason is in Clears can clear, and get error-grace.
	Failed []Failure
	Clears []string
	// Unless tests keep the object pending.
	Unless []Test
	// Static tests find objects that no controller reports readiness for.
	Static []Test
	// Ready tests must all hold. With none, Judge decides, or else the general rule.
	Ready []Test
	Judge func(*Resource) verdict.Verdict
	// JudgesPauses leaves it to Judge to say what a pause means.
	JudgesPauses bool

	// Pods says what the object's pods must show, where its status runs ahead of them.
	Pods func(*Resource) PodCheck
	// Manages says what the object manages. Without it, that is what the object owns.
	Manages func(*Resource) Management
}

// Rules has rules by an API group and its kinds, separated by spaces. A * stands for any text. An empty rule leaves the
// kind to the general one, and says that it does get a status.
type Rules map[string]Rule

// Failure is a state that ends a wait, and its reason.
type Failure struct {
	Reason string
	Test   Test
}

// Terminal makes failures of the states that a kind's API calls final.
func Terminal(states ...Test) (list []Failure) {
	for _, t := range states {
		list = append(list, Failure{"TerminalState", t})
	}
	return list
}

// Static is the rule for a kind that is only configuration, and is ready when it exists.
func Static() Rule { return Rule{Static: Tests{always}, Manages: Nothing} }

// Test says what it saw, and whether that is what it looks for.
type Test func(*Resource) (seen string, holds bool)

// Tests is a list of tests.
type Tests = []Test

func anyHolds(c *Resource, list []Test) (string, bool) {
	for _, t := range list {
		if seen, ok := t(c); ok {
			return seen, true
		}
	}
	return "", false
}

func always(*Resource) (string, bool) { return "", true }

// Has tests a condition, written as after `condition=`.
func Has(text string) Test {
	return func(c *Resource) (string, bool) {
		want, err := condition.ParseStatus(text)
		if err != nil {
			return err.Error(), false
		}
		v := want.(condition.Status).Evaluate(c.Subject)
		return v.Message, v.State == verdict.Met
	}
}

// Field tests that a field has one of the values, in any letter case, or with none given that it is set.
func Field(path string, values ...string) Test {
	return func(c *Resource) (string, bool) {
		v := c.Root.Get(path)
		if v.Empty() {
			return inWords(path) + " is not set", false
		}
		seen := inWords(path) + " is " + cmp.Or(c.Object.Quote(v.Text()), "set")
		return seen, len(values) == 0 || slices.ContainsFunc(values, func(want string) bool { return strings.EqualFold(want, v.Text()) })
	}
}

// Phase tests that status.phase has one of the values.
func Phase(values ...string) Test { return Field("status.phase", values...) }

// Same tests that two fields are equal. Go's omitempty leaves out a count of 0.
func Same(a, b string) Test {
	return func(c *Resource) (string, bool) {
		x, y := cmp.Or(c.Root.Get(a).Text(), "0"), cmp.Or(c.Root.Get(b).Text(), "0")
		return fmt.Sprintf("%s is %s, and %s is %s", inWords(a), verdict.Brief(x), inWords(b), verdict.Brief(y)), x == y
	}
}

// Annotated tests that an annotation has one of the values, or with none given that it is set.
func Annotated(name string, values ...string) Test {
	return func(c *Resource) (string, bool) {
		value := c.Object.Annotation(name)
		return fmt.Sprintf("it is annotated %s=%s", name, verdict.Brief(value)), value != "" && (len(values) == 0 || slices.ContainsFunc(values, func(want string) bool { return strings.EqualFold(want, value) }))
	}
}

// StartsWith tests that a field starts with a text.
func StartsWith(path, prefix string) Test {
	return func(c *Resource) (string, bool) {
		text := c.Root.Get(path).Text()
		return inWords(path) + " is " + c.Object.Quote(text), strings.HasPrefix(text, prefix)
	}
}

// Says gives a test other words for when it holds.
func Says(t Test, words string) Test {
	return func(c *Resource) (string, bool) {
		if seen, ok := t(c); !ok {
			return seen, false
		}
		return words, true
	}
}

// inWords names a field for a person, as "its current phase" does status.currentPhase.
func inWords(path string) string {
	words := "its "
	previous := '.'
	for _, r := range strings.TrimPrefix(strings.TrimPrefix(path, "status."), "spec.") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words += " "
		}
		words, previous = words+strings.Replace(string(unicode.ToLower(r)), ".", " ", 1), r
	}
	if strings.HasPrefix(path, "spec.") {
		return words + " setting"
	}
	return words
}

// Not holds when t does not.
func Not(t Test) Test {
	return func(c *Resource) (string, bool) {
		seen, ok := t(c)
		return seen, !ok
	}
}

// When applies t only to objects that guard holds for; for the others it holds.
func When(guard, t Test) Test {
	return func(c *Resource) (string, bool) {
		if _, ok := guard(c); !ok {
			return "", true
		}
		return t(c)
	}
}

// Either holds when any of the tests does.
func Either(list ...Test) Test {
	return func(c *Resource) (string, bool) {
		if seen, ok := anyHolds(c, list); ok {
			return seen, true
		}
		return list[0](c)
	}
}

// WantedReplicas is spec.replicas, which is 1 if it is not set.
func (c *Resource) WantedReplicas() int64 {
	if wanted, set := c.Root.Get("spec.replicas").Int(); set {
		return wanted
	}
	return 1
}

// Replicas tests that a count in the status is spec.replicas.
func Replicas(count string) Test {
	return func(c *Resource) (string, bool) {
		got, _ := c.Status.Get(count).Int()
		return fmt.Sprintf("%s are %d of %d", inWords(count), got, c.WantedReplicas()), got == c.WantedReplicas()
	}
}

// AtLeastReplicas tests that a count in the status is spec.replicas or more.
func AtLeastReplicas(count string) Test {
	return func(c *Resource) (string, bool) {
		got, _ := c.Status.Get(count).Int()
		seen, _ := Replicas(count)(c)
		return seen, got >= c.WantedReplicas()
	}
}

// Behind tests that a field in the status has not reached the generation in an annotation.
func Behind(path, annotation string) Test {
	return func(c *Resource) (string, bool) {
		observed, current := object.ParseGeneration(c.Root.Get(path).Text()), object.ParseGeneration(c.Object.Annotation(annotation))
		return fmt.Sprintf("%s is %d, and the annotation %s is %d", inWords(path), observed.N, annotation, current.N), observed.Behind(current)
	}
}

// ifPresent tests that a condition is True, unless the object has none of that type.
func ifPresent(kind string) Test {
	return func(c *Resource) (string, bool) {
		if c.Conditions.Get(kind).Type == "" {
			return "", true
		}
		return Has(kind)(c)
	}
}

// differs tests that two fields are both set, and are not equal.
func differs(a, b string) Test {
	return func(c *Resource) (string, bool) {
		x, y := c.Root.Get(a).Text(), c.Root.Get(b).Text()
		if x == "" || y == "" || x == y {
			return "", false
		}
		return fmt.Sprintf("%s is %s, and %s is still %s", inWords(a), verdict.Brief(x), inWords(b), verdict.Brief(y)), true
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
func each(list string, want entryRule) Test {
	return func(c *Resource) (string, bool) {
		entries := c.Status.Key(list).List()
		for i, entry := range entries {
			if fault := want.check(c, entry); fault != "" {
				return fmt.Sprintf("number %d of %s%s", i+1, inWords(list), fault), false
			}
		}
		if len(entries) == 0 {
			return inWords(list) + " are not reported", false
		}
		return fmt.Sprintf("none of %s reports trouble", inWords(list)), true
	}
}
