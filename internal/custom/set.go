package custom

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
)

// Set is a list of rules for different kinds. A nil one has none.
type Set struct {
	// byName has the rules for a single kind, keyed by KIND.GROUP in lower case. patterns has the rules with a
	// wildcard.
	byName   map[string]*Rule
	patterns []*Rule
	refs     []kinds.Ref
}

// CompileRules checks the user's rules, or Flux's, and makes a set of them.
func CompileRules(sources []Source) (*Set, error) {
	for i := range sources {
		if err := sources[i].checkExpressions(); err != nil {
			return nil, err
		}
	}
	return newSet(sources, func(rule *Rule) { rule.userName = rule.source.name() })
}

// newSet builds a set, and calls finish on each rule. Expressions are compiled only when they are first evaluated.
func newSet(sources []Source, finish func(*Rule)) (*Set, error) {
	set, named := &Set{byName: map[string]*Rule{}}, map[string]bool{}
	for _, source := range sources {
		rule, err := source.rule()
		if err != nil {
			return nil, err
		}
		finish(rule)
		name := strings.ToLower(source.name())
		if named[name] {
			return nil, source.faultIn("kind", fmt.Errorf("%s has a rule already, and a rule holds for every version of its kind", source.name()))
		}
		named[name] = true
		if strings.Contains(name, "*") {
			set.patterns = append(set.patterns, rule)
		} else {
			set.byName[name] = rule
		}
		if !strings.Contains(source.APIVersion+source.Kind, "*") {
			set.refs = append(set.refs, source.ref())
		}
	}
	return set, nil
}

func (s *Source) ref() kinds.Ref {
	if s.group() == s.APIVersion { // the version was left out
		return kinds.Ref{APIVersion: s.APIVersion + "/*", Kind: s.Kind}
	}
	return kinds.Ref{APIVersion: s.APIVersion, Kind: s.Kind}
}

// rule turns each field into a step.
func (s Source) rule() (*Rule, error) {
	switch {
	case s.APIVersion == "":
		return nil, s.faultIn("apiVersion", errors.New("it is missing; give the kind's, as in example.com/v1"))
	case s.Current == "":
		return nil, s.faultIn("current", errors.New("it is missing; say when the object is ready, as in status.phase == 'Serving'"))
	}
	rule := &Rule{
		source: &s, Stale: stepOf("stale", s.Stale), InProgress: stepOf("inProgress", s.InProgress),
		Failures: []Failure{
			{Reason: TerminalState, When: stepOf("failed", s.Failed)},
			{Reason: "ReconciliationFailed", When: stepOf("error", s.Error), MayClear: true},
		},
		Paused: stepOf("paused", s.Paused), Current: stepOf("current", s.Current),
	}
	if s.Message != "" {
		rule.message = newExpression("message", s.Message)
	}
	if s.Settle != "" {
		var err error
		if rule.Settle, err = time.ParseDuration(s.Settle); err != nil || rule.Settle < 0 {
			return nil, s.faultIn("settle", errors.New("give a duration, as in 2s"))
		}
	}
	follows := true
	if err := cmp.Or(s.readFlag("follow", &follows), s.readFlag("ignoreGeneration", &rule.ignoresGeneration)); err != nil {
		return nil, err
	}
	if s.Follow != "" || s.ExplainedBy != "" {
		rule.Manages = func(c *Resource) Management {
			return Management{ByOwner: follows && c.Object.Namespace != "", ExplainedBy: kinds.Ref{Kind: s.ExplainedBy}}
		}
	}
	return rule, nil
}

// readFlag leaves the flag as it is if the field is not given.
func (s *Source) readFlag(field string, flag *bool) (err error) {
	text := *s.fields()[field]
	if text == "" {
		return nil
	}
	if *flag, err = strconv.ParseBool(strings.ToLower(text)); err != nil {
		return s.faultIn(field, errors.New("give true or false"))
	}
	return nil
}

func stepOf(field, text string) Step {
	if text == "" {
		return nil
	}
	return newExpression(field, text)
}

// Refs returns the kind of each rule that is not a pattern.
func (s *Set) Refs() []kinds.Ref {
	if s == nil {
		return nil
	}
	return s.refs
}

// For returns the rule that names the kind, or else the rule with the longest matching pattern, or nil. The API version
// is ignored, so a rule applies to every version of its kind.
func (s *Set) For(kind kinds.Resource) (found *Rule) {
	if s == nil || len(s.byName)+len(s.patterns) == 0 {
		return nil
	}
	if rule := s.byName[strings.ToLower(kind.ID())]; rule != nil {
		return rule
	}
	for _, rule := range s.patterns {
		source := rule.source
		covers := matches(source.group(), kind.Group) && (source.Kind == "" || matches(source.Kind, kind.Kind))
		if covers && (found == nil || len(source.name()) > len(found.source.name())) {
			found = rule
		}
	}
	return found
}

func matches(pattern, name string) bool {
	isMatch, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // a malformed pattern matches nothing
	return isMatch
}
