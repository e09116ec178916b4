// Package condition parses the items of for, for-any and fail-on, and evaluates those that read only the object itself.
package condition

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kubewait/kubewait/internal/verdict"
)

// Condition is one item of for, for-any or fail-on.
type Condition interface{ isCondition() }

// form makes a type a Condition.
type form struct{}

func (form) isCondition() {}

// The conditions that need more than the object itself. The check package evaluates them.
type (
	// Ready is `ready`: the rule for the object's kind says that this revision is done.
	Ready struct{ form }
	// Create is `create`.
	Create struct{ form }
	// Delete is `delete`.
	Delete struct{ form }
	// Unschedulable is fail-on's word for a current pod that the scheduler has found no node for.
	Unschedulable struct{ form }
	// Superseded is fail-on's word for a pod template that changes during the wait.
	Superseded struct{ form }
	// Stuck is fail-on's word for a state that does not clear by itself, such as a volume whose Secret is missing.
	Stuck struct{ form }
	// Log is `log=REGEX`.
	Log struct {
		form
		Pattern *regexp.Regexp
	}
)

// Field is a condition that can read any field of the object: `jsonpath=` or `cel=`.
type Field interface {
	Condition
	// ReadsStatus reports whether the condition can read the object's status.
	ReadsStatus() bool
	// Evaluate gives a verdict that is met when the condition holds.
	Evaluate(Subject) verdict.Verdict
}

// MaxLength bounds the work of parsing a condition.
const MaxLength = 10_000

const conditionForms = "ready, create, delete, condition=Ready, jsonpath={.status.phase}=Running, cel=status.replicas > 1 or log=REGEX"

// Parse reads and compiles a condition.
func Parse(text string) (Condition, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("%q: a condition is limited to %d characters", verdict.Brief(text), MaxLength)
	}
	name, argument, hasArgument := strings.Cut(unquote(strings.TrimSpace(text)), "=")
	name, argument = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(argument)
	words := map[string]Condition{
		"ready": Ready{}, "create": Create{}, "delete": Delete{}, "unschedulable": Unschedulable{}, "superseded": Superseded{}, "stuck": Stuck{},
	}
	parsers := map[string]func(string) (Condition, error){
		"condition": ParseStatus, "jsonpath": parsePath, "cel": parseExpression, "log": parseLog,
	}
	if c, ok := words[name]; ok && !hasArgument {
		return c, nil
	}
	parse, ok := parsers[name]
	if !ok {
		return nil, fmt.Errorf("%q is not a condition; use %s", text, conditionForms)
	}
	c, err := parse(argument)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	return c, nil
}

// unquote removes surrounding quotes, as a shell would. Users paste command lines into an action's input, where no
// shell removes the quotes.
func unquote(text string) string {
	for _, quote := range []string{`'`, `"`} {
		if len(text) >= 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return text[1 : len(text)-1]
		}
	}
	return text
}

// Word returns the name of a condition that is about pods or their template, and "" for any other.
func Word(c Condition) string {
	switch c.(type) {
	case Log:
		return "log="
	case Unschedulable:
		return "unschedulable"
	case Superseded:
		return "superseded"
	case Stuck:
		return "stuck"
	}
	return ""
}

// Is reports whether the condition has the type T.
func Is[T Condition](c Condition) bool {
	_, ok := c.(T)
	return ok
}

func parseLog(text string) (Condition, error) {
	const usage = "use a regular expression in RE2 syntax, as in log=listening on [0-9]+"
	if text == "" {
		return nil, errors.New(usage)
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, usage)
	}
	return Log{Pattern: pattern}, nil
}
