package custom

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/parser"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/suggest"
	"github.com/kubewait/kubewait/internal/verdict"
)

// expression is one field of a rule that is written in CEL. It is compiled when it is first evaluated.
type expression struct {
	field, source string
	compile       func() (compiled, error)
}

type compiled struct {
	root    ast.Expr
	program cel.Program
}

func newExpression(field, source string) *expression {
	return &expression{field: field, source: source, compile: sync.OnceValues(func() (compiled, error) { return compile(source) })}
}

// compile skips the type check: checkExpressions has checked the user's rules, and a test checks the built-in rules. It
// uses CEL's Pratt parser, because the default parser takes 3 ms to start.
func compile(source string) (compiled, error) {
	env, err := environment()
	if err != nil {
		return compiled{}, err
	}
	pratt, err := parser.NewParser(
		parser.EnablePrattParser(true), parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true), parser.Macros(env.Macros()...))
	if err != nil {
		return compiled{}, err
	}
	parsed, faults := pratt.Parse(common.NewTextSource(source))
	if len(faults.GetErrors()) > 0 {
		return compiled{}, fmt.Errorf("it cannot be parsed: %s", faults.GetErrors()[0].Message)
	}
	// Every term is evaluated, so that the message can name all that an object lacks.
	program, err := env.PlanProgram(parsed, cel.CostLimit(condition.MaxExpressionCost), cel.EvalOptions(cel.OptExhaustiveEval))
	return compiled{parsed.Expr(), program}, err
}

func variablesOf(c *Resource) map[string]any {
	variables := condition.Variables(c.fields)
	variables[resourceVariable] = resourceValue{Resource: c}
	return variables
}

// ask implements Step. An expression that reads a field that is not there does not hold.
func (e *expression) ask(c *Resource) verdict.Verdict {
	code, err := e.compile()
	if err != nil {
		return verdict.Failedf(verdict.InvalidInput, "%s: %v", e.field, err)
	}
	out, details, err := code.program.Eval(variablesOf(c))
	holds := err == nil && out.Value() == true
	// A type error is invalid input only in a user's rule. In a built-in rule it means that the object has a field of
	// an unexpected type.
	if c.rule.userName != "" && !holds {
		if misuse := condition.EvaluationError(out, err, readsNull(c, code.root)); misuse != "" {
			return verdict.Failedf(verdict.InvalidInput, "%s %s", e.field, misuse)
		}
	}
	isCurrent := e.field == "current"
	if !holds && !isCurrent {
		return verdict.Verdict{}
	}
	var message string
	if !c.IsSecret() && details != nil {
		message = explainer{c, details.State(), holds && isCurrent}.explain(code.root, holds).String()
	}
	switch {
	case message != "":
	case holds && isCurrent && e.source == "true":
		message = "it exists, and its kind reports no readiness"
	case holds && isCurrent:
		message = "it is ready"
	case c.IsSecret():
		message = fmt.Sprintf("the expression %s is %t", e.field, holds)
	case err != nil:
		message = fmt.Sprintf("the expression %s has no value yet: %s", verdict.Brief(e.source), c.Object.Quote(err.Error()))
	default:
		message = fmt.Sprintf("the expression %s is %t", verdict.Brief(e.source), holds)
	}
	if holds {
		return verdict.Metf("%s", message)
	}
	return verdict.Pendingf(verdict.NotReady, "%s", message)
}

// text evaluates a rule's message. It returns "" if the expression fails, as when it reads a missing field.
func (e *expression) text(c *Resource) string {
	code, err := e.compile()
	if err != nil {
		return ""
	}
	out, _, err := code.program.Eval(variablesOf(c))
	if err != nil {
		return ""
	}
	text, _ := out.Value().(string)
	return text
}

func readsNull(c *Resource, root ast.Expr) bool {
	return slices.ContainsFunc(fieldsIn(root), func(f field) bool { return condition.IsOrHasNull(f.in(c)) })
}

// checkExpressions finds the errors in a rule's expressions that can be found without an object.
func (s *Source) checkExpressions() error {
	fields := s.fields()
	for _, name := range []string{"stale", "inProgress", "failed", "error", "paused", "current", "message"} {
		result := cel.BoolType
		if name == "message" {
			result = cel.StringType
		}
		if text := *fields[name]; text != "" {
			if err := check(text, result); err != nil {
				return s.faultIn(name, err)
			}
		}
	}
	return nil
}

// check parses and type-checks an expression. As in Flux, every identifier is taken for a top-level field of the
// object.
func check(text string, result *cel.Type) error {
	const usage = "a rule reads the object's top-level fields, as in status.phase == 'Serving'"
	if len(text) > condition.MaxLength {
		return fmt.Errorf("an expression is limited to %d characters", condition.MaxLength)
	}
	env, err := environment()
	if err != nil {
		return err
	}
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return condition.PointAt(text, issues.Errors()[0], usage)
	}
	var variables, loopVariables []string
	reserved := strings.Fields("bool bytes double int list map null_type string type uint optional_type optional sets base64 strings")
	ast.PreOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			loopVariables = append(loopVariables, e.AsComprehension().IterVar(), e.AsComprehension().IterVar2())
		}
		if e.Kind() == ast.IdentKind && !slices.Contains(variables, e.AsIdent()) && !slices.Contains(reserved, e.AsIdent()) {
			variables = append(variables, e.AsIdent())
		}
	}))
	for _, name := range variables {
		switch {
		case slices.Contains(loopVariables, name):
		case name == "self":
			return fmt.Errorf("there is no self; %s", usage)
		case unicode.IsUpper(rune(name[0])): // an unquoted string would read as a missing field, and never match
			return fmt.Errorf("%s needs quotes; %s", name, usage)
		}
		if nearest, typo := suggest.Nearest(name, []string{"status", "metadata"}); typo && nearest != name && name != "state" {
			return fmt.Errorf("%q is probably meant to be %s; %s", name, nearest, usage)
		}
	}
	env, checked, err := condition.Check(env, text, variables, result, usage)
	if err == nil { // this finds a regular expression that does not compile
		_, err = env.Program(checked, cel.EvalOptions(cel.OptOptimize))
	}
	return err
}
