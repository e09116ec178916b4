package custom

import (
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"github.com/kubewait/kubewait/internal/condition"
)

// function is a test in Go that an expression can call. withText is set if the function takes a string argument, and
// test is set otherwise.
type function struct {
	test     Test
	withText func(string) Test
}

func functions() map[string]function {
	return map[string]function{
		"condition":           {withText: Has},
		"reports":             {withText: reports},
		"isPaused":            {test: isPaused},
		"parentsAccept":       {test: parentsAccept},
		"listenersAccept":     {test: listenersAccept},
		"ancestorsAccept":     {test: ancestorsAccept},
		"machinesAreChanging": {test: machinesAreChanging},
	}
}

func (f function) call(c *Resource, text ref.Val) (seen string, holds bool) {
	if f.test != nil {
		return f.test(c)
	}
	argument, _ := text.(types.String)
	return f.withText(string(argument))(c)
}

// says names the CEL function that attaches a message to a term: says(TEST, 'a sentence').
const says = "says"

// resourceVariable holds the judged object. A CEL function sees only its arguments, so a macro inserts this variable as
// the first argument. The name is not a valid identifier, so no expression can refer to it.
const resourceVariable = "@resource"

type resourceValue struct {
	types.Null
	Resource *Resource
}

// environment has the functions of a rule, with the extensions that Flux gives its own rules.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		ext.Sets(), ext.Encoders(),
		cel.Function(says, cel.Overload(says, []*cel.Type{cel.BoolType, cel.StringType}, cel.BoolType,
			cel.OverloadIsNonStrict(), cel.BinaryBinding(func(test, _ ref.Val) ref.Val { return test }))),
		cel.Function("sum", cel.Overload("sum", []*cel.Type{cel.ListType(cel.DynType)}, cel.IntType, cel.UnaryBinding(sum))),
	}
	for name, f := range functions() {
		options = append(options, f.declare(name)...)
	}
	return condition.NewEnvironment(options...)
})

// sum adds up a list of whole numbers.
func sum(list ref.Val) ref.Val {
	items, isList := list.(traits.Lister)
	if !isList {
		return types.MaybeNoSuchOverloadErr(list)
	}
	var total types.Int
	for each := items.Iterator(); each.HasNext() == types.True; {
		n, isInt := each.Next().(types.Int)
		if !isInt {
			return types.NoSuchOverloadErr()
		}
		total += n
	}
	return total
}

func (f function) declare(name string) []cel.EnvOption {
	parameters := []*cel.Type{cel.DynType}
	if f.withText != nil {
		parameters = append(parameters, cel.StringType)
	}
	expand := func(build cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		return build.NewCall(name, append([]ast.Expr{build.NewIdent(resourceVariable)}, args...)...), nil
	}
	call := func(args ...ref.Val) ref.Val {
		resource, isResource := args[0].(resourceValue)
		if !isResource {
			return types.NoSuchOverloadErr()
		}
		_, holds := f.call(resource.Resource, args[len(args)-1])
		return types.Bool(holds)
	}
	return []cel.EnvOption{
		cel.Macros(cel.GlobalMacro(name, len(parameters)-1, expand)),
		cel.Function(name, cel.Overload(name, parameters, cel.BoolType, cel.FunctionBinding(call))),
	}
}
