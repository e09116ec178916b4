package custom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Test is a Step written in Go. It returns a description of what it saw, and whether the test holds.
type Test func(*Resource) (seen string, holds bool)

func (t Test) ask(c *Resource) verdict.Verdict {
	seen, holds := t(c)
	if !holds {
		return verdict.Pendingf(verdict.NotReady, "%s", seen)
	}
	return verdict.Metf("%s", seen)
}

// Any holds when one of its tests does.
type Any []Test

func (list Any) ask(c *Resource) verdict.Verdict {
	for _, test := range list {
		if seen, holds := test(c); holds {
			return verdict.Metf("%s", seen)
		}
	}
	return verdict.Verdict{}
}

// noCondition starts the sentence about a condition that is not there.
const noCondition = "it has no "

// Has tests a condition, written as after `condition=`.
func Has(text string) Test {
	return func(c *Resource) (string, bool) {
		parsed, err := condition.ParseStatus(text)
		if err != nil {
			return err.Error(), false
		}
		want := parsed.(condition.Status)
		v := want.Evaluate(c.Subject)
		switch v.Reason {
		case verdict.ConditionMissing:
			return noCondition + want.Type + " condition", false
		case verdict.ConditionNotMet:
			return "it has " + c.Conditions.Get(want.Type).String(), false
		}
		return v.Message, v.State == verdict.Met
	}
}

// reports tests that the object has a condition of a type, whatever its status.
func reports(conditionType string) Test {
	return func(c *Resource) (string, bool) { return "", c.Conditions.Get(conditionType).Type != "" }
}

// isPaused tests for the signs of a pause that many operators share.
func isPaused(c *Resource) (seen string, holds bool) {
	const flags = "spec.paused spec.pause spec.suspend spec.suspended spec.updateStrategy.paused status.paused status.suspended"
	for path := range strings.FieldsSeq(flags) {
		if c.Root.Get(path).True() {
			return fieldAt(path).describe(c), true
		}
	}
	for _, conditionType := range []string{"Paused", "Suspended", "Stopped", "Hibernated"} {
		if cond := c.Conditions.Get(conditionType); cond.True() {
			return cond.String(), true
		}
	}
	if synced := c.Conditions.Get("Synced"); synced.Reason == "ReconcilePaused" {
		return synced.String(), true
	}
	return "", false
}

// Field tests that a field has one of the values, in any letter case.
func Field(path string, values ...string) Test {
	return func(c *Resource) (string, bool) {
		isValue := func(want string) bool { return strings.EqualFold(want, c.Root.Get(path).Text()) }
		return fieldAt(path).describe(c), slices.ContainsFunc(values, isValue)
	}
}

// Phase tests that status.phase has one of the values.
func Phase(values ...string) Test { return Field("status.phase", values...) }

// Annotated tests that an annotation is set.
func Annotated(name string) Test {
	return func(c *Resource) (string, bool) {
		value := c.Object.Annotation(name)
		return fmt.Sprintf("it is annotated %s=%s", name, verdict.Brief(value)), value != ""
	}
}

// Says replaces the description that a test gives when it holds.
func Says(t Test, words string) Test {
	return func(c *Resource) (string, bool) {
		if seen, ok := t(c); !ok {
			return seen, false
		}
		return words, true
	}
}

// WantedReplicas is spec.replicas, which is 1 if it is not set.
func (c *Resource) WantedReplicas() int64 {
	if wanted, set := c.Root.Get("spec.replicas").Int(); set {
		return wanted
	}
	return 1
}
