package custom

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/kubewait/kubewait/internal/object"
)

// field is the path from the root of an object to one of its fields.
type field []string

func fieldAt(path string) field { return strings.Split(path, ".") }

func (f field) in(c *Resource) object.Value {
	value := c.Root
	for _, name := range f {
		value = value.Key(name)
	}
	return value
}

// words names the field for a message: status.currentPhase becomes "current phase".
func (f field) words() string {
	names := f
	if len(f) > 1 && slices.Contains([]string{"spec", "status", "metadata"}, f[0]) {
		names = f[1:]
	}
	var words strings.Builder
	previous := ' '
	for _, r := range strings.Join(names, " ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteRune(' ')
		}
		words.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Join(slices.Compact(strings.Fields(words.String())), " ")
}

// subject names the field at the start of a sentence.
func (f field) subject() string {
	switch {
	case len(f) == 3 && f[0] == "metadata" && (f[1] == "annotations" || f[1] == "labels"):
		return "its " + strings.TrimSuffix(f[1], "s") + " " + f[2]
	case f[0] == "spec" && len(f) > 1:
		return "its " + f.words() + " setting"
	}
	return "its " + f.words()
}

// isCount reports whether the field is in the status and has a plural name, such as readyReplicas.
func (f field) isCount() bool {
	name := strings.ToLower(f[len(f)-1])
	return f[0] == "status" && strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "status") && !strings.HasSuffix(name, "ss")
}

// describe says in a sentence what the field holds.
func (f field) describe(c *Resource) string {
	value := f.in(c)
	_, isNumber := value.Int()
	switch {
	case value.Empty() && f.isCount():
		return "it reports no " + f.words()
	case value.Empty():
		return f.subject() + " is not set"
	case f[0] == "status" && (value.Text() == "true" || value.Text() == "false"):
		return "it reports " + f.words() + " as " + value.Text()
	case isNumber && f.isCount():
		return "its count of " + f.words() + " is " + value.Text()
	case value.Text() == "" && f.isCount():
		return "it reports " + f.words()
	}
	return f.subject() + " is " + cmp.Or(c.Object.Quote(value.Text()), "set")
}

// fieldsIn returns the full field paths that a term reads, except paths that start at a loop variable.
func fieldsIn(root ast.Expr) (fields []field) {
	isInChain := map[int64]bool{}
	loopVariables := []string{resourceVariable}
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			loopVariables = append(loopVariables, e.AsComprehension().IterVar(), e.AsComprehension().AccuVar())
		}
		if isInChain[e.ID()] {
			return
		}
		var f field
		for operand, name := selection(e); operand != nil; operand, name = selection(e) {
			f, e = slices.Insert(f, 0, name), operand
			isInChain[e.ID()] = true
		}
		if e.Kind() != ast.IdentKind || len(f) == 0 || slices.Contains(loopVariables, e.AsIdent()) {
			return
		}
		if e.AsIdent() != "object" {
			f = slices.Insert(f, 0, e.AsIdent())
		}
		if !slices.ContainsFunc(fields, func(other field) bool { return slices.Equal(f, other) }) {
			fields = append(fields, f)
		}
	}))
	return fields
}

// selection takes apart a.b, a.?b, a['b'] and a[?'b']. The operand is nil for any other term.
func selection(e ast.Expr) (operand ast.Expr, name string) {
	if e.Kind() == ast.SelectKind {
		return e.AsSelect().Operand(), e.AsSelect().FieldName()
	}
	if isCallOf(e, operators.OptSelect) || isCallOf(e, operators.Index) || isCallOf(e, operators.OptIndex) {
		if args := e.AsCall().Args(); textOf(args[1]) != "" {
			return args[0], textOf(args[1])
		}
	}
	return nil, ""
}
