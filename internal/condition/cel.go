package condition

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/suggest"
	"github.com/kubewait/kubewait/internal/verdict"
)

// MaxExpressionCost is the limit of one evaluation, in CEL's own units. The API server allows a validation rule the same.
const MaxExpressionCost = 1_000_000

// Expression is `cel=EXPR`, or one part of a readiness rule.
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
	// Not the lists and sets extensions: their quadratic functions are charged only after they have run.
	return compile(text, celVariables(), "an expression reads object, metadata, spec and status, as in cel=status.readyReplicas >= 3")
}

// CompileRule compiles one part of a readiness rule. Its variables are the object's top-level fields, and it has the
// extensions that Flux gives its own rules.
func CompileRule(text string) (*Expression, error) {
	const usage = "a rule reads the object's top-level fields, as in status.phase == 'Serving'"
	if len(text) > MaxLength {
		return nil, fmt.Errorf("an expression is limited to %d characters", MaxLength)
	}
	env, err := cel.NewEnv(cel.OptionalTypes())
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return nil, pointAt(text, issues.Errors()[0], usage)
	}
	var variables []string
	reserved := strings.Fields("bool bytes double int list map null_type string type uint optional_type optional sets base64 strings")
	ast.PreOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.IdentKind && !slices.Contains(variables, e.AsIdent()) && !slices.Contains(reserved, e.AsIdent()) {
			variables = append(variables, e.AsIdent())
		}
	}))
	for _, name := range variables {
		if nearest, typo := suggest.Nearest(name, []string{"status", "metadata"}); typo && nearest != name && name != "state" {
			return nil, fmt.Errorf("%q is probably meant to be %s; %s", name, nearest, usage)
		}
	}
	e, err := compile(text, variables, usage, ext.Sets(), ext.Encoders())
	if err == nil {
		e.statusReads = statusReads{} // a rule has a generation gate of its own
	}
	return e, err
}

func compile(text string, variables []string, usage string, options ...cel.EnvOption) (*Expression, error) {
	options = append(options, cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings())
	for _, name := range variables {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		return nil, pointAt(text, issues.Errors()[0], usage)
	}
	if t := checked.OutputType(); !t.IsAssignableType(cel.BoolType) {
		return nil, fmt.Errorf("it gives a %s, not true or false; %s", t, usage)
	}
	program, err := env.Program(checked, cel.CostLimit(MaxExpressionCost), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, err
	}
	e := &Expression{text: text, program: program}
	e.reads, e.statusReads = fieldsRead(checked.NativeRep().Expr())
	return e, nil
}

func pointAt(text string, fault *cel.Error, usage string) error {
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
	variables := maps.Clone(fields)
	variables["object"] = fields
	for _, name := range celVariables()[1:] {
		if fields[name] == nil {
			variables[name] = map[string]any{} // so that has(status.x) can be asked before there is a status
		}
	}
	out, _, err := e.program.Eval(variables)
	text, saw := verdict.Brief(e.text), e.saw(object.ValueOf(fields))
	if s.IsSecret() {
		text, saw = "the expression", ""
	}
	if _, costly := errors.AsType[interpreter.EvalCancelledError](err); costly {
		return verdict.Failedf(verdict.InvalidInput, "%s costs more than the limit of %d; loop over less, or nest fewer loops", text, MaxExpressionCost)
	}
	if err != nil {
		if !s.IsSecret() {
			saw = ": " + verdict.Brief(err.Error()) + saw
		}
		return e.explainError(err, object.ValueOf(fields), text, saw)
	}
	switch holds, ok := out.Value().(bool); {
	case !ok:
		return verdict.Failedf(verdict.InvalidInput, "%s gives a %s, not true or false; compare it with something", text, out.Type().TypeName())
	case holds:
		return verdict.Metf("%s is true%s", text, saw)
	}
	return verdict.Pendingf(verdict.ExpressionFalse, "%s is false%s", text, saw)
}

// explainError tells a field that is not there yet from an expression that cannot work. cel-go gives these errors no types.
func (e *Expression) explainError(err error, o object.Value, text, detail string) verdict.Verdict {
	v := verdict.Pendingf(verdict.FieldMissing, "%s has no value yet%s", text, detail)
	missing := strings.Contains(err.Error(), "no such key") || strings.Contains(err.Error(), "no such attribute") || strings.Contains(err.Error(), "index out of bounds")
	sawNull := slices.ContainsFunc(e.reads, func(path string) bool { return !o.Get(path).Exists() || strings.Contains(o.Get(path).String(), "null") })
	switch {
	case missing:
	case strings.Contains(err.Error(), "no such overload") && !sawNull:
		return verdict.Failedf(verdict.InvalidInput, "%s uses a value as the wrong type%s; convert it, as in int(status.count) > 3", text, detail)
	default:
		v.Hint = text + " cannot be evaluated on the object as it is now; check the types of its fields"
	}
	return v
}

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
