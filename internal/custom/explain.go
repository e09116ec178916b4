package custom

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/kubewait/kubewait/internal/object"
)

// explainer says in sentences why an expression is true or false, so that a rule needs no message of its own. It cannot
// explain the inside of a loop, so a rule should wrap a loop in says().
type explainer struct {
	resource *Resource
	// state has the value of each term.
	state interpreter.EvalState
	// isReady says that the expression has found the object ready.
	isReady bool
}

// sentences describe the terms that decided an expression. Minor sentences describe guards, such as has(x), and are
// used only if there is no major sentence.
type sentences struct{ major, minor []string }

func sentence(text string) sentences {
	if text == "" {
		return sentences{}
	}
	return sentences{major: []string{text}}
}

func (s sentences) and(other sentences) sentences {
	return sentences{slices.Concat(s.major, other.major), slices.Concat(s.minor, other.minor)}
}

func (s sentences) asMinor() sentences { return sentences{minor: slices.Concat(s.major, s.minor)} }

func (s sentences) String() string {
	const most = 3
	list := s.major
	if len(list) == 0 {
		list = s.minor
	}
	var distinct []string
	for _, text := range list {
		if len(distinct) < most && !slices.ContainsFunc(distinct, func(said string) bool { return strings.Contains(said, text) }) {
			distinct = append(distinct, text)
		}
	}
	return strings.Join(distinct, "; ")
}

func (x explainer) value(e ast.Expr) ref.Val {
	if e.Kind() == ast.LiteralKind {
		return e.AsLiteral()
	}
	value, _ := x.state.Value(e.ID())
	return value
}

func (x explainer) holds(e ast.Expr) bool { return x.value(e) == types.True }

// explain says why a term holds, or why it does not.
func (x explainer) explain(e ast.Expr, holds bool) sentences {
	if e.Kind() != ast.CallKind {
		return x.describe(e)
	}
	name, args := e.AsCall().FunctionName(), e.AsCall().Args()
	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		return x.explainOperands(name, args, holds)
	case operators.LogicalNot:
		if !holds {
			return x.explain(args[0], true)
		}
		if x.isReady {
			return sentences{}
		}
		return x.explain(args[0], false).asMinor()
	case operators.Conditional:
		if x.holds(args[0]) {
			return x.explain(args[1], holds)
		}
		return x.explain(args[2], holds)
	case says:
		if x.isReady {
			return sentences{}
		}
		if text, isText := x.value(args[1]).(types.String); isText {
			return sentence(x.resource.Object.Quote(string(text)))
		}
		return x.explain(args[0], holds)
	case operators.Equals, operators.NotEquals, operators.GreaterEquals, operators.Less:
		if text := x.compareCounts(args[0], args[1]); text != "" {
			return sentence(text)
		}
	}
	if f, isOurs := functions()[name]; isOurs {
		seen, _ := f.call(x.resource, x.value(args[len(args)-1]))
		return sentence(seen)
	}
	return x.describe(e)
}

// explainOperands explains the operands of && or || that have the same value as the whole term.
func (x explainer) explainOperands(operator string, operands []ast.Expr, holds bool) (all sentences) {
	for _, operand := range operands {
		if x.holds(operand) != holds {
			continue
		}
		part := x.explain(operand, holds)
		// When every operand of || is false, two kinds are minor: a guard, as in !guard || test, and a missing
		// condition, which may exist only in another version of the operator.
		isMinor := isCallOf(operand, operators.LogicalNot) || strings.HasPrefix(part.String(), noCondition)
		if isMinor && operator == operators.LogicalOr && !holds {
			part = part.asMinor()
		}
		all = all.and(part)
	}
	if operator == operators.LogicalOr && !holds && len(all.major) == 0 {
		all.major = all.minor[:min(len(all.minor), 1)]
	}
	return all
}

// compareCounts describes a comparison of a count in the status with the wanted number, as in "it has 1 of 3 ready
// replicas". It returns "" for any other comparison.
func (x explainer) compareCounts(left, right ast.Expr) string {
	have, isCount := x.value(left).(types.Int)
	wanted, isWanted := x.value(right).(types.Int)
	fields := fieldsIn(left)
	if !isCount || !isWanted || right.Kind() == ast.LiteralKind || len(fields) != 1 || !fields[0].isCount() {
		return ""
	}
	return fmt.Sprintf("it has %d of %d %s", have, wanted, fields[0].words())
}

// describe gives the values that a term reads: its fields, and for a list of conditions the conditions whose types the
// term quotes.
func (x explainer) describe(e ast.Expr) sentences {
	c := x.resource
	var parts []string
	for _, f := range fieldsIn(e) {
		switch value := f.in(c); {
		case f[len(f)-1] == "conditions" && value.Exists():
			for _, cond := range conditionsQuotedIn(e, object.ConditionsOf(value)) {
				parts = append(parts, "it has "+cond.About(c.Object).String())
			}
		case value.Text() != "" || value.Empty() || isPresenceTest(e):
			parts = append(parts, f.describe(c))
		}
	}
	described := sentence(strings.Join(slices.Compact(parts), ", and "))
	// A has() test or a missing field is never given as the reason why an object is ready.
	isReported := func(f field) bool { return f[0] != "spec" && f[0] != "metadata" && f.in(c).Exists() }
	if x.isReady && (isPresenceTest(e) || !slices.ContainsFunc(fieldsIn(e), isReported)) {
		return sentences{}
	}
	if isPresenceTest(e) && x.holds(e) && !x.isMessage(e) {
		return described.asMinor()
	}
	return described
}

// isMessage reports whether a term tests for a field that holds a text of several words, such as an error.
func (x explainer) isMessage(e ast.Expr) bool {
	return slices.ContainsFunc(fieldsIn(e), func(f field) bool { return strings.Contains(f.in(x.resource).Text(), " ") })
}

func conditionsQuotedIn(e ast.Expr, conditions object.Conditions) (quoted []object.Condition) {
	ast.PreOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		if cond := conditions.Get(textOf(e)); cond.Type != "" {
			quoted = append(quoted, cond)
		}
	}))
	return quoted
}

func isCallOf(e ast.Expr, function string) bool {
	return e.Kind() == ast.CallKind && e.AsCall().FunctionName() == function
}

func isPresenceTest(e ast.Expr) bool { return e.Kind() == ast.SelectKind && e.AsSelect().IsTestOnly() }

// textOf is the value of a string literal, and "" for any other term.
func textOf(e ast.Expr) string {
	text, _ := e.AsLiteral().(types.String)
	return string(text)
}
