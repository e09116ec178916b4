package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// yaml reads a stream of YAML documents. before is the number of lines in the file that precede text.
func (r *Reader) yaml(name string, text []byte, before int) error {
	meter := &nodeMeter{Reader: bytes.NewReader(text)}
	dec := yaml.NewDecoder(meter)
	lastLine := before + 1
	for documents := 0; documents <= 4*MaxObjects; documents++ {
		var doc yaml.Node
		switch err := dec.Decode(&doc); {
		case meter.nodes > MaxNodes:
			return fmt.Errorf("%s: %w", name, errTooManyValues)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return syntaxError(name, err, before, lastLine)
		}
		root := doc.Content[0]
		lastLine = before + root.Line
		where := fmt.Sprintf("%s, line %d", name, lastLine)
		if err := r.checkKeys(root, before); err != nil {
			return fmt.Errorf("%s, %w", name, err)
		}
		c := converter{spent: &r.expanded}
		if err := c.node(root, 0); err != nil {
			return fmt.Errorf("%s: %w", where, err)
		}
		// The parser keeps every anchored node to the end of the stream.
		if !c.anchored {
			meter.nodes = meter.kept
		}
		meter.kept = meter.nodes
		if err := r.object(where, c.out, header{}); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s: there are more than %d documents, which is the limit", name, 4*MaxObjects)
}

// syntaxError adds the file's line number to a parser error. If the parser gives no line, the error names the line of
// the last good document.
func syntaxError(name string, err error, before, lastLine int) error {
	text, where := strings.TrimPrefix(err.Error(), "yaml: "), fmt.Sprintf("line %d or later", lastLine)
	var line int
	if _, err := fmt.Sscanf(text, "line %d:", &line); err == nil {
		_, text, _ = strings.Cut(text, ": ")
		where = fmt.Sprint("line ", before+line)
	}
	switch {
	case strings.Contains(text, "unknown anchor"): // the "anchor" may be a password that starts with *
		text = "a value starts with * and is not an alias; put it in quotes"
	case strings.Contains(text, "max depth"):
		text = errTooDeep.Error()
	case strings.Contains(text, "cannot start any token"):
		text += "; indent with spaces and not tabs, and quote a value that starts with @ or `"
	default:
		text += "; it must be YAML, JSON or lines of kind/name"
	}
	return fmt.Errorf("%s, %s: %s", name, where, text)
}

// nodeMeter stops the parser before it has made too many nodes, since a node takes about a hundred times the memory of
// its text. The meter estimates the nodes from the punctuation that each node needs. It does not parse, so a comma
// counts as two nodes even inside a string.
type nodeMeter struct {
	io.Reader
	nodes, kept int
	last        byte
}

func (m *nodeMeter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	for _, c := range p[:n] {
		switch spaced := c == ' ' || c == '\n' || c == '\r' || c == '\t'; {
		case c == ',' || c == '{' || spaced && (m.last == ':' || m.last == '?'):
			m.nodes += 2
		case c == '[' || spaced && m.last == '-':
			m.nodes++
		}
		m.last = c
	}
	if m.nodes > MaxNodes {
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

// converter writes a YAML document as JSON, counting what its aliases expand to.
type converter struct {
	out      []byte
	spent    *expansion
	anchored bool
}

func (c *converter) spend(n *yaml.Node, depth int) error {
	if c.anchored = c.anchored || n.Anchor != ""; depth > MaxDepth {
		return errTooDeep
	}
	return c.spent.add(n.Value)
}

func (c *converter) node(n *yaml.Node, depth int) error {
	if err := c.spend(n, depth); err != nil {
		return err
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.node(n.Alias, depth+1)
	case yaml.MappingNode:
		c.out = append(c.out, '{')
		if err := c.pairs(n, depth); err != nil {
			return err
		}
		c.end('}')
	case yaml.SequenceNode:
		c.out = append(c.out, '[')
		for _, item := range n.Content {
			if err := c.node(item, depth+1); err != nil {
				return err
			}
			c.out = append(c.out, ',')
		}
		c.end(']')
	default:
		c.scalar(n)
	}
	return nil
}

func (c *converter) end(closer byte) {
	c.out = append(bytes.TrimSuffix(c.out, []byte(",")), closer)
}

// pairs writes a mapping's keys and values. Merged mappings (<<) come first, since the later of two equal keys wins.
func (c *converter) pairs(n *yaml.Node, depth int) error {
	for _, merged := range []bool{true, false} {
		for i := 0; i+1 < len(n.Content); i += 2 {
			key, value := n.Content[i], n.Content[i+1]
			if (key.Tag == "!!merge") != merged {
				continue
			}
			write := c.pair
			if merged {
				write = c.merge
			}
			if err := write(key, value, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *converter) pair(key, value *yaml.Node, depth int) error {
	if key.Kind == yaml.AliasNode {
		key = key.Alias
	}
	if key.Kind != yaml.ScalarNode {
		return fmt.Errorf("the key on line %d is not text; if it is {{ … }}, render the template first", key.Line)
	}
	if err := c.spend(key, depth); err != nil {
		return err
	}
	c.out, _ = jsontext.AppendQuote(c.out, key.Value)
	c.out = append(c.out, ':')
	err := c.node(value, depth)
	c.out = append(c.out, ',')
	return err
}

func (c *converter) merge(key, from *yaml.Node, depth int) error {
	if err := c.spend(from, depth); err != nil {
		return err
	}
	switch from.Kind {
	case yaml.AliasNode:
		return c.merge(key, from.Alias, depth+1)
	case yaml.MappingNode:
		return c.pairs(from, depth)
	case yaml.SequenceNode:
		for i := len(from.Content) - 1; i >= 0; i-- {
			if err := c.merge(key, from.Content[i], depth+1); err != nil {
				return err
			}
		}
		return nil
	default:
		return fmt.Errorf("<< on line %d must merge a mapping", key.Line)
	}
}

func (c *converter) scalar(n *yaml.Node) {
	var truth bool
	var whole int64
	var number float64
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		c.out = append(c.out, "null"...)
	case tag == "!!bool" && n.Decode(&truth) == nil:
		c.out = strconv.AppendBool(c.out, truth)
	case tag == "!!int" && n.Decode(&whole) == nil:
		c.out = strconv.AppendInt(c.out, whole, 10)
	case tag == "!!float" && n.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number):
		c.out = strconv.AppendFloat(c.out, number, 'g', -1, 64)
	default:
		c.out, _ = jsontext.AppendQuote(c.out, n.Value)
	}
}
