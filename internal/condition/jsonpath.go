package condition

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// path is `jsonpath=PATH[=VALUE]` or `jsonpath={PATH}!=VALUE`. Every selected value must equal VALUE, or differ from
// it. A missing field or index is pending for = and for != alike.
type path struct {
	form
	text     string
	compiled *jsonpath.JSONPath
	compare  bool
	negate   bool
	value    string
	reads    statusReads
}

const pathForms = `use jsonpath={.status.phase}=Running, jsonpath={.status.phase}!=Pending or jsonpath={.status.podIP}`

func parsePath(text string) (Condition, error) {
	if inner := unquote(text); inner != text && !strings.Contains(inner, text[:1]) {
		text = inner
	}
	left, right, compare := cutOutsideBrackets(text)
	left, negate := strings.CutSuffix(strings.TrimSpace(left), "!")
	right = strings.TrimSpace(right)
	inner := unquote(strings.TrimSpace(left))
	if braced, ok := strings.CutPrefix(inner, "{"); ok && strings.HasSuffix(braced, "}") {
		inner = strings.TrimSpace(strings.TrimSuffix(braced, "}"))
	}
	inner = strings.TrimPrefix(inner, "$")
	switch {
	case strings.Trim(inner, ".") == "" || compare && right == "" || negate && !compare:
		return nil, errors.New(pathForms)
	case strings.HasPrefix(right, "="):
		return nil, errors.New(`compare with one "="; if the value itself starts with "=", put it in quotes`)
	case strings.HasSuffix(inner, "<") || strings.HasSuffix(inner, ">") || strings.ContainsAny(afterPath(inner), "<>"):
		return nil, errors.New("a JSONPath is compared only with = or !=; for an order use CEL, as in cel=status.readyReplicas >= 3")
	case strings.HasPrefix(inner, "{") || strings.HasPrefix(inner, "range "):
		return nil, errors.New("it is not a single path in one pair of braces; " + pathForms)
	case !strings.HasPrefix(inner, ".") && !strings.HasPrefix(inner, "["):
		inner = "." + inner
	}
	p := &path{text: "{" + inner + "}", compare: compare, negate: negate, value: unquote(right)}
	if err := p.compile(); err != nil {
		return nil, fmt.Errorf("%w; %s", err, pathForms)
	}
	return p, nil
}

// afterPath is what follows the last bracket of a path, where a filter's operators cannot be.
func afterPath(text string) string { return text[strings.LastIndex(text, "]")+1:] }

func (p *path) compile() (err error) {
	defer asError(&err)
	parsed, err := jsonpath.Parse("for", p.text)
	if err != nil {
		return err
	}
	if len(parsed.Root.Nodes) != 1 || strings.ContainsAny(afterPath(p.text[1:len(p.text)-1]), "{}") {
		return errors.New("it is not a single path")
	}
	if err := supported(parsed.Root); err != nil {
		return err
	}
	p.reads = pathReads(parsed.Root)
	p.compiled = jsonpath.New("for").AllowMissingKeys(true)
	return p.compiled.Parse(p.text)
}

// pathReads says whether a path reads the status, from its first two steps. A path that starts with .. or * can reach
// the status too.
func pathReads(root *jsonpath.ListNode) statusReads {
	list, ok := root.Nodes[0].(*jsonpath.ListNode)
	if !ok || len(list.Nodes) == 0 {
		return statusReads{}
	}
	field := func(i int) string {
		if i < len(list.Nodes) {
			if node, ok := list.Nodes[i].(*jsonpath.FieldNode); ok {
				return node.Value
			}
		}
		return ""
	}
	return statusReads{status: field(0) == "" || field(0) == "status" && field(1) != "observedGeneration"}
}

// supported rejects syntax that the parser accepts, but that would fail at every evaluation.
func supported(node jsonpath.Node) error {
	var children []jsonpath.Node
	switch n := node.(type) {
	case *jsonpath.IdentifierNode:
		return fmt.Errorf("%q is neither a field nor a quoted string", n.Name)
	case *jsonpath.ListNode:
		children = n.Nodes
	case *jsonpath.FilterNode:
		if !slices.Contains([]string{"exists", "==", "!=", "<", "<=", ">", ">="}, n.Operator) {
			return fmt.Errorf("a filter has no operator %q", n.Operator)
		}
		children = []jsonpath.Node{n.Left, n.Right}
	}
	for _, child := range children {
		if err := supported(child); err != nil {
			return err
		}
	}
	return nil
}

// asError turns a panic of the JSONPath package, which has several on odd input, into an error.
func asError(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%v", r)
	}
}

// cutOutsideBrackets cuts at the first "=" that is not part of the path.
func cutOutsideBrackets(text string) (before, after string, found bool) {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth > 0 && (c == '"' || c == '\''):
			quote = c
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '=' && depth == 0:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

func (p *path) selectFrom(fields map[string]any) (values []string, err error) {
	defer asError(&err)
	results, err := p.compiled.FindResults(fields)
	for _, result := range results {
		for _, found := range result {
			if v := object.ValueOf(found.Interface()); v.Exists() {
				values = append(values, v.String())
			}
		}
	}
	return values, err
}

// ReadsStatus implements Field.
func (p *path) ReadsStatus() bool { return p.reads.status }

// Evaluate implements Field.
func (p *path) Evaluate(s Subject) verdict.Verdict {
	if v, stale := p.reads.stale(s, p.text); stale {
		return v
	}
	values, err := p.selectFrom(s.Object.Unstructured(s.Kind))
	if err != nil && !s.IsSecret() {
		return verdict.Pendingf(verdict.FieldMissing, "%s selects nothing: %s", p.text, verdict.Brief(err.Error()))
	}
	if err != nil || len(values) == 0 {
		return verdict.Pendingf(verdict.FieldMissing, "%s selects nothing", p.text)
	}
	value := strings.Join(values, " ")
	got, want := fmt.Sprintf("%q", verdict.Brief(value)), fmt.Sprintf("%q", p.value)
	if s.IsSecret() {
		got, want = "set", "the given value"
	}
	v := verdict.Metf("%s is %s", p.text, got)
	for _, each := range values {
		switch equal := strings.TrimSpace(each) == strings.TrimSpace(p.value); {
		case p.compare && p.negate && equal:
			v = verdict.Pendingf(verdict.ValueMismatch, "%s is %s, and must differ from %s", p.text, got, want)
		case p.compare && !p.negate && !equal:
			v = verdict.Pendingf(verdict.ValueMismatch, "%s is %s, not %s", p.text, got, want)
		}
	}
	v.Value = value
	return v
}
