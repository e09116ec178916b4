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
	// RulesHelp asks for the list of built-in rules, or for the one of the kind that RuleKind names.
	RulesHelp bool
	RuleKind  string
	// Completion is the shell whose completion script is asked for, or "?" if none is named.
	Completion string
	Warnings   []string
	// Kustomizations is set by Plan: the folders in manifests that were probably meant for the kustomize input.
	Kustomizations []string
	// Contexts is set by Plan: those that the entries of waits and cluster-contexts name.
	Contexts []NamedContext
	// Git is set by Plan if a later commit may count for an expected one.
	Git *git.Checkout

	// given is the inputs' text by name, which the entries of waits inherit from.
	given values
	// blank has the spelling in which an expectation was given empty, unless one that ranks higher has a value.
	blank map[string]string
	// environment has the variables, some of which are a CI system's or Helm's.
	environment map[string]string
}

// values maps input names to their text. An input that is unset is not in it.
type values map[string]string

// set stores one spelling of an input. A list may have several items, each with several lines.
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

// isEmptyExpectation reports whether the text of one spelling would switch a check off without a word.
func (in Input) isEmptyExpectation(text string) bool {
	return in.IsExpectation && len(items(List{strings.TrimPrefix(text, "\uFEFF")})) == 0
}

const emptyAdvice = "so any version would pass; check what fills it, or give " + None + " if that is meant"

// noteSpelling records how an input has been given. Spellings have to come from the lowest rank to the highest.
func (c *Config) noteSpelling(in Input, spelling string, texts ...string) {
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

// Load reads the inputs: flags first, then action inputs, then variables. With an error it still returns those that
// it could read, so that the reports can be written.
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
			c.noteSpelling(in, name, text)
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
	if fault, ok := errors.AsType[env.ParseError](err); ok { // it names the Go field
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
	known := []string{"KUBEWAIT_BINARY"} // the action's launcher reads that one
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

// readCommand reports whether the arguments ask for something other than a wait. Beside other arguments these words
// are kinds, as they are to kubectl.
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
