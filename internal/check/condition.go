package check

import (
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/verdict"
)

// Condition is one item of for, for-any or fail-on.
type Condition interface {
	// evaluate gives Met when the condition holds. Only create and delete are asked about an absent object.
	evaluate(s *scene) verdict.Verdict
}

// MaxConditionLength bounds the work of parsing a condition.
const MaxConditionLength = 10_000

const conditionForms = "ready, create, delete, condition=Ready, jsonpath={.status.phase}=Running, cel=status.replicas > 1 or log=REGEX"

// Parse reads and compiles a condition.
func Parse(text string) (Condition, error) {
	if len(text) > MaxConditionLength {
		return nil, fmt.Errorf("%q: a condition is limited to %d characters", verdict.Brief(text), MaxConditionLength)
	}
	form, argument, hasArgument := strings.Cut(unquote(strings.TrimSpace(text)), "=")
	form, argument = strings.ToLower(strings.TrimSpace(form)), strings.TrimSpace(argument)
	words := map[string]Condition{"ready": ready{}, "create": created{}, "delete": deleted{}, "unschedulable": unschedulable{}}
	parsers := map[string]func(string) (Condition, error){
		"condition": parseStatusCondition, "jsonpath": parsePath, "cel": parseExpression, "log": parseLogLine,
	}
	if c, ok := words[form]; ok && !hasArgument {
		return c, nil
	}
	parse, ok := parsers[form]
	if !ok {
		return nil, fmt.Errorf("%q is not a condition; use %s", text, conditionForms)
	}
	c, err := parse(argument)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	return c, nil
}

// unquote drops the quotes that a shell would have, since an action's input gets a command line's text as it is.
func unquote(text string) string {
	for _, quote := range []string{`'`, `"`} {
		if len(text) >= 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return text[1 : len(text)-1]
		}
	}
	return text
}

func is[T Condition](c Condition) bool {
	_, ok := c.(T)
	return ok
}

func needsObject(c Condition) bool { return !is[created](c) && !is[deleted](c) }
