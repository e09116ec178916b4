package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"

	"github.com/kubewait/kubewait/internal/git"
	"github.com/kubewait/kubewait/internal/suggest"
)

// Config is the inputs of one invocation.
type Config struct {
	Inputs
	Kubectl
	Help, Version bool
	// RulesHelp asks for the list of built-in rules or, if RuleKind is set, for that kind's rule.
	RulesHelp bool
	RuleKind  string
	// Completion is the shell whose completion script is asked for, or "?" if none is named.
	Completion string
	Warnings   []string
	// Kustomizations is set by Plan: the folders in manifests that were probably meant for the kustomize input.
	Kustomizations []string
	// Contexts is set by Plan: the contexts named by entries of waits, by cluster-contexts or by HELM_KUBECONTEXT.
	Contexts []NamedContext
	// Git is set by Plan if a later commit may be accepted in place of the expected commit.
	Git *git.Checkout

	// given is the inputs' text by name, which the entries of waits inherit from.
	given values
	// blank maps each expectation that was given empty to the flag, action input or variable that gave it. A value from
	// a source with higher precedence removes the entry.
	blank map[string]string
	// environment has the variables, some of which are a CI system's or Helm's.
	environment map[string]string
}

// values maps input names to their text. An input that is unset is not in it.
type values map[string]string

// set stores an input's value from one source, unless the value is empty. A list keeps all the items, and any other
// input keeps the last item.
func (v values) set(in Input, items ...string) {
	var kept []string
	for _, item := range items {
		switch item = strings.TrimPrefix(item, "\uFEFF"); {
		case strings.TrimSpace(item) == "" || in.isNone(item):
		case in.verbatim:
			kept = append(kept, item)
		default:
			kept = append(kept, strings.TrimSpace(item))
		}
	}
	switch {
	case len(kept) == 0:
	case in.List:
		v[in.Name] = strings.Join(kept, itemSeparator)
	default:
		v[in.Name] = kept[len(kept)-1]
	}
}

func (in Input) isNone(text string) bool {
	return in.IsExpectation && strings.EqualFold(strings.Trim(text, "\uFEFF\"' \t\r\n"), None)
}

// isEmptyExpectation reports whether the input is an expectation and the text is empty, which would silently switch the
// check off.
func (in Input) isEmptyExpectation(text string) bool {
	return in.IsExpectation && len(items(List{strings.TrimPrefix(text, "\uFEFF")})) == 0
}

const emptyAdvice = "so any version would pass; check what fills it, or give " + None + " if that is meant"

// trackEmptyExpectation updates c.blank for one source of an input: a variable, an action input or a flag. It must be
// called in order of precedence, lowest first.
func (c *Config) trackEmptyExpectation(in Input, spelling string, texts ...string) {
	switch {
	case slices.ContainsFunc(texts, in.isEmptyExpectation):
		c.blank[in.Name] = spelling
	case slices.ContainsFunc(texts, func(text string) bool { return !in.isNone(text) }):
		delete(c.blank, in.Name)
	}
}

func (c *Config) refuseEmptyExpectations(declared []Input) error {
	for _, in := range declared {
		if spelling, isBlank := c.blank[in.Name]; isBlank {
			return fmt.Errorf("%s is empty, %s", spelling, emptyAdvice)
		}
	}
	return nil
}

// lines splits the text of a list into its items.
func (in Input) lines(text string) []string {
	if !in.List {
		return []string{text}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// Variable is the input's KUBEWAIT_ variable.
func (in Input) Variable() string { return "KUBEWAIT_" + in.upper() }

// ActionVariable is the variable in which the action passes the input.
func (in Input) ActionVariable() string { return "INPUT_" + in.upper() }

func (in Input) upper() string { return strings.ToUpper(strings.ReplaceAll(in.Name, "-", "_")) }

// Load reads the inputs. Flags override action inputs, which override KUBEWAIT_ variables. On an error it still returns
// the inputs that it could read, so that the reports can be written.
func Load(args []string, environment map[string]string) (*Config, error) {
	c := &Config{given: values{}, blank: map[string]string{}, environment: environment}
	if c.readCommand(args) {
		return c, nil
	}
	declared := Declared()
	for _, in := range declared {
		for _, name := range []string{in.Variable(), in.ActionVariable(), "INPUT_" + strings.ToUpper(in.Name)} {
			text, isSet := environment[name]
			if !isSet {
				continue
			}
			c.given.set(in, in.lines(text)...)
			if name != in.Variable() {
				name = "the input " + in.Name
			}
			c.trackEmptyExpectation(in, name, text)
		}
	}
	c.warnOfUnknown(declared, environment)
	flagErr := c.readFlags(declared, args)
	parseErr := parse(&c.Inputs, c.given)
	if c.ReportOnly {
		c.Timeout = 0
	}
	return c, cmp.Or(flagErr, parseErr, c.refuseEmptyExpectations(declared))
}

func parse[T Inputs | Entry](into *T, given values) error {
	err := env.ParseWithOptions(into, env.Options{Environment: given})
	if fault, ok := errors.AsType[env.ParseError](err); ok { // the error names the Go field, not the input
		declared := Declared()
		name := declared[slices.IndexFunc(declared, func(in Input) bool { return in.field == fault.Name })].Name
		return &inputError{name, fmt.Errorf("%q: %w", given[name], fault.Err)}
	}
	return err
}

// inputError is a fault in one input's value.
type inputError struct {
	input string
	err   error
}

func (e *inputError) Error() string { return e.input + ": " + e.err.Error() }

func invalid(input, format string, args ...any) error {
	return &inputError{input, fmt.Errorf(format, args...)}
}

func (c *Config) warnOfUnknown(declared []Input, environment map[string]string) {
	known := []string{"KUBEWAIT_BINARY"} // read by the action's launcher
	for _, in := range declared {
		known = append(known, in.Variable())
	}
	for _, name := range slices.Sorted(maps.Keys(environment)) {
		if strings.HasPrefix(strings.ToUpper(name), "KUBEWAIT_") && !slices.Contains(known, name) {
			nearest, _ := suggest.Nearest(strings.ToUpper(name), known)
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s is not an input, and is ignored; the nearest is %s", name, nearest))
		}
	}
}

// readCommand reports whether the arguments are a command, such as help or version, and not a wait. With other
// arguments, those words are read as kinds, as `kubectl wait` would read them.
func (c *Config) readCommand(args []string) bool {
	if (len(args) == 2 || len(args) == 3) && strings.EqualFold(args[0], "help") && strings.EqualFold(args[1], "rules") {
		c.RulesHelp, c.RuleKind = true, strings.TrimSpace(strings.Join(args[2:], ""))
		return true
	}
	switch line := strings.ToLower(strings.Join(args, " ")); line {
	case "help":
		c.Help = true
	case "version":
		c.Version = true
	case "completion", "completion bash", "completion zsh", "completion fish", "completion powershell":
		c.Completion = cmp.Or(strings.TrimSpace(strings.TrimPrefix(line, "completion")), "?")
	default:
		return false
	}
	return true
}
