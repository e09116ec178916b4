package condition

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// MaxExpressionCost is the limit of one evaluation, in CEL's own units. The API server has the same limit for a
// validation rule.
const MaxExpressionCost = 1_000_000

// Expression is `cel=EXPR`.
type Expression struct {
	form
	text    string
	program cel.Program
	// reads are the fields that the expression names, to show what it saw.
	reads       []string
	statusReads statusReads
}

func celVariables() []string { return []string{"object", "metadata", "spec", "status"} }

func parseExpression(text string) (Condition, error) {
	if inner := unquote(text); inner != text && !strings.Contains(inner, text[:1]) {
		text = inner
	}
	if text == "" {
		return nil, errors.New("give an expression, as in cel=status.readyReplicas >= 3")
	}
	// The lists and sets extensions are left out, because CEL charges the cost of their quadratic functions only after
	// they have run.
	env, err := NewEnvironment()
	if err != nil {
		return nil, err
	}
	const usage = "an expression reads object, metadata, spec and status, as in cel=status.readyReplicas >= 3"
	env, checked, err := Check(env, text, celVariables(), cel.BoolType, usage)
	if err != nil {
		return nil, err
	}
	program, err := env.Program(checked, cel.CostLimit(MaxExpressionCost), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, err
	}
	e := &Expression{text: text, program: program}
	e.reads, e.statusReads = fieldsRead(checked.NativeRep().Expr())
	return e, nil
}

// NewEnvironment returns a CEL environment with the given options and the extensions that every expression may use.
func NewEnvironment(options ...cel.EnvOption) (*cel.Env, error) {
	return cel.NewEnv(append(options, cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings())...)
}

// Check parses an expression and checks its types. It also returns the environment with the variables declared.
func Check(env *cel.Env, text string, variables []string, result *cel.Type, usage string) (*cel.Env, *cel.Ast, error) {
	var declarations []cel.EnvOption
	for _, name := range variables {
		declarations = append(declarations, cel.Variable(name, cel.DynType))
	}
	env, err := env.Extend(declarations...)
	if err != nil {
		return nil, nil, err
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		return nil, nil, PointAt(text, issues.Errors()[0], usage)
	}
	if t := checked.OutputType(); !t.IsAssignableType(result) {
		wanted := "true or false"
		if result != cel.BoolType {
			wanted = "a " + result.String()
		}
		return nil, nil, fmt.Errorf("it gives a value of type %s, not %s; %s", t, wanted, usage)
	}
	return env, checked, nil
}

// PointAt shows where in an expression a fault is.
func PointAt(text string, fault *cel.Error, usage string) error {
	lines := strings.Split(text, "\n")
	line, column := lines[min(max(fault.Location.Line(), 1), len(lines))-1], max(fault.Location.Column(), 0)
	return fmt.Errorf("column %d: %s\n%s\n%s^\n%s",
		column+1, verdict.Brief(fault.Message), line, strings.Repeat(" ", column), usage)
}

// fieldsRead lists the longest chains of fields that start at a variable, such as "status.members".
func fieldsRead(root ast.Expr) (paths []string, reads statusReads) {
	selected := map[int64]bool{}
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if selected[e.ID()] { // it is part of a longer chain
			return
		}
		var fields []string
		for e.Kind() == ast.SelectKind {
			fields, e = slices.Insert(fields, 0, e.AsSelect().FieldName()), e.AsSelect().Operand()
			selected[e.ID()] = true
		}
		if e.Kind() != ast.IdentKind || !slices.Contains(celVariables(), e.AsIdent()) {
			return
		}
		path := strings.TrimPrefix(strings.Join(slices.Insert(fields, 0, e.AsIdent()), "."), "object.")
		reads.status = reads.status || path == "object" || strings.HasPrefix(path+".", "status.") && path != "status.observedGeneration"
		reads.generation = reads.generation || path == "metadata.generation"
		if len(fields) > 0 && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}))
	return paths, reads
}

// ReadsStatus implements Field.
func (e *Expression) ReadsStatus() bool { return e.statusReads.status && !e.statusReads.generation }

// Evaluate implements Field.
func (e *Expression) Evaluate(s Subject) verdict.Verdict {
	if v, stale := e.statusReads.stale(s, e.text); stale {
		return v
	}
	fields := s.Object.Unstructured(s.Kind)
	root := object.ValueOf(fields)
	out, _, err := e.program.Eval(Variables(fields))
	text, saw := verdict.Brief(e.text), e.saw(root)
	if s.IsSecret() {
		text, saw = "the expression", ""
	}
	readsNull := err != nil && slices.ContainsFunc(e.reads, func(path string) bool { return IsOrHasNull(root.Get(path)) })
	if misuse := EvaluationError(out, err, readsNull); misuse != "" {
		return verdict.Failedf(verdict.InvalidInput, "%s %s%s", text, misuse, saw)
	}
	if err == nil && out.Value() == true {
		return verdict.Metf("%s is true%s", text, saw)
	}
	if err == nil {
		return verdict.Pendingf(verdict.ExpressionFalse, "%s is false%s", text, saw)
	}
	if !s.IsSecret() {
		saw = ": " + verdict.Brief(err.Error()) + saw
	}
	v := verdict.Pendingf(verdict.FieldMissing, "%s has no value yet%s", text, saw)
	isSaid := func(words string) bool { return strings.Contains(err.Error(), words) }
	if !slices.ContainsFunc([]string{"no such key", "no such attribute", "index out of bounds"}, isSaid) {
		v.Hint = text + " cannot be evaluated on the object as it is now; check the types of its fields"
	}
	return v
}

// Variables returns an object's top-level fields, and the whole of it as object.
func Variables(fields map[string]any) map[string]any {
	variables := maps.Clone(fields)
	variables["object"] = fields
	for _, name := range celVariables()[1:] {
		if fields[name] == nil {
			variables[name] = map[string]any{} // so that has(status.x) can be asked before there is a status
		}
	}
	return variables
}

// EvaluationError tells a broken expression from an expression that reads a field that is not set yet. For a broken
// expression it returns the rest of a sentence about it, and otherwise "". It matches the error's text, because cel-go
// gives these errors no types.
func EvaluationError(out ref.Val, err error, readsNull bool) string {
	_, isCostly := errors.AsType[interpreter.EvalCancelledError](err)
	switch {
	case isCostly:
		return fmt.Sprintf("costs more than the limit of %d; loop over less, or nest fewer loops", MaxExpressionCost)
	case err != nil && strings.Contains(err.Error(), "no such overload") && !readsNull:
		return "uses a value as the wrong type; convert it, as in int(status.count) > 3"
	case err == nil && out.Type() != types.BoolType:
		return fmt.Sprintf("gives a value of type %s, not true or false; compare it with something", out.Type().TypeName())
	}
	return ""
}

// IsOrHasNull reports whether a value is missing or may contain a null. A type error on such a value may only mean that
// it is not filled in yet.
func IsOrHasNull(v object.Value) bool { return !v.Exists() || strings.Contains(v.String(), "null") }

func (e *Expression) saw(o object.Value) string {
	const maxValues = 6
	var values []string
	for _, path := range e.reads[:min(len(e.reads), maxValues)] {
		if v := o.Get(path); v.Exists() {
			values = append(values, path+" is "+verdict.Brief(v.String()))
		} else {
			values = append(values, path+" is missing")
		}
	}
	if len(values) == 0 {
		return ""
	}
	return " (" + strings.Join(values, ", ") + ")"
}
