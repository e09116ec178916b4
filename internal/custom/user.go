package custom

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

// RuleSource is a readiness rule as it is written: an entry of the input rules, or of Flux's healthCheckExprs.
type RuleSource struct {
	APIVersion, Kind            string
	InProgress, Failed, Current string
}

// RuleError is a fault in one field of one rule.
type RuleError struct {
	Index int
	Field string
	Err   error
}

func (e *RuleError) Error() string { return fmt.Sprintf("%s: %v", e.Field, e.Err) }

// UserRules are compiled rules. A nil one has none.
type UserRules struct {
	byKind map[string]*UserRule
	refs   []kinds.Ref
}

// UserRule replaces kubewait's own rule for one group and kind.
type UserRule struct {
	name                        string
	inProgress, failed, current *condition.Expression
}

// CompileRules checks and compiles rules. Its error is a *RuleError.
func CompileRules(sources []RuleSource) (*UserRules, error) {
	rules := &UserRules{byKind: map[string]*UserRule{}}
	for i, source := range sources {
		group, _, _ := strings.Cut(source.APIVersion, "/")
		if source.APIVersion == "v1" {
			group = ""
		}
		ref := kinds.Ref{APIVersion: source.APIVersion, Kind: source.Kind}
		if group == source.APIVersion { // the version was left out
			ref.APIVersion += "/*"
		}
		rule := &UserRule{name: strings.TrimSuffix(cmp.Or(source.Kind, "*")+"."+group, ".")}
		switch key := strings.ToLower(rule.name); {
		case source.APIVersion == "":
			return nil, &RuleError{i, "apiVersion", errors.New("it is missing; give the kind's, as in example.com/v1")}
		case source.Current == "":
			return nil, &RuleError{i, "current", errors.New("it is missing; say when the object is ready, as in status.phase == 'Serving'")}
		case rules.byKind[key] != nil:
			return nil, &RuleError{i, "kind", fmt.Errorf("%s has a rule already, and a rule holds for every version of its kind", rule.name)}
		default:
			rules.byKind[key], rules.refs = rule, append(rules.refs, ref)
		}
		for _, part := range []struct {
			field, text string
			into        **condition.Expression
		}{{"inProgress", source.InProgress, &rule.inProgress}, {"failed", source.Failed, &rule.failed}, {"current", source.Current, &rule.current}} {
			if part.text == "" {
				continue
			}
			var err error
			if *part.into, err = condition.CompileRule(part.text); err != nil {
				return nil, &RuleError{i, part.field, err}
			}
		}
	}
	return rules, nil
}

// Refs returns the kind of each rule.
func (r *UserRules) Refs() []kinds.Ref {
	if r == nil {
		return nil
	}
	return r.refs
}

// For returns the rule for a kind, or else the one for all of its group, or nil.
func (r *UserRules) For(kind kinds.Resource) *UserRule {
	if r == nil || len(r.byKind) == 0 {
		return nil
	}
	return cmp.Or(r.byKind[strings.ToLower(kind.ID())], r.byKind[strings.TrimSuffix("*."+kind.Group, ".")])
}

// Judge evaluates, once the status is of the current generation: inProgress, failed, and current. The first that is true decides. One
// that reads a field that is not there is not true.
func (r *UserRule) Judge(s condition.Subject) verdict.Verdict {
	if v, stale := s.StatusIsStale(); stale {
		return v
	}
	var v verdict.Verdict
	for _, step := range []struct {
		name       string
		expression *condition.Expression
		state      verdict.State
		reason     verdict.Reason
	}{{"inProgress", r.inProgress, verdict.Pending, verdict.NotReady}, {"failed", r.failed, verdict.Failed, verdict.Fault("TerminalState")}, {"current", r.current, verdict.Met, verdict.Reason{}}} {
		if step.expression == nil {
			continue
		}
		v = step.expression.Evaluate(s)
		v.Rule, v.Message = "user", fmt.Sprintf("by your rule for %s, %s: %s", r.name, step.name, v.Message)
		if v.Reason == verdict.InvalidInput {
			return v
		}
		if v.State == verdict.Met {
			v.State, v.Reason = step.state, step.reason
			return v
		}
	}
	v.Reason = verdict.NotReady
	return v
}
