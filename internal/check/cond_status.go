package check

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// statusCondition is `condition=TYPE[=STATUS][,reason=REASON]`.
type statusCondition struct{ kind, status, reason string }

func parseStatusCondition(text string) (Condition, error) {
	malformed := errors.New("use condition=TYPE[=STATUS][,reason=REASON], as in condition=Ready or condition=Ready=False,reason=Paused")
	head, tail, hasReason := strings.Cut(unquote(text), ",")
	kind, status, hasStatus := strings.Cut(head, "=")
	key, reason, _ := strings.Cut(tail, "=")
	tidy := func(s string) string { return unquote(strings.TrimSpace(s)) }
	c := statusCondition{kind: tidy(kind), status: tidy(status), reason: tidy(reason)}
	if c.kind == "" || hasStatus && (c.status == "" || strings.Contains(c.status, "=")) ||
		hasReason && (c.reason == "" || !strings.EqualFold(tidy(key), "reason")) {
		return nil, malformed
	}
	c.status = cmp.Or(c.status, "True")
	return c, nil
}

func isTrue(kind string) func(Condition) bool {
	return func(c Condition) bool {
		want, ok := c.(statusCondition)
		return ok && strings.EqualFold(want.kind, kind) && strings.EqualFold(want.status, "True")
	}
}

func (want statusCondition) String() string {
	if want.reason != "" {
		return fmt.Sprintf("%s=%s with reason %s", want.kind, want.status, want.reason)
	}
	return want.kind + "=" + want.status
}

func (want statusCondition) evaluate(s *scene) verdict.Verdict {
	status := s.Object.Status()
	got := status.Conditions.Get(want.kind)
	if got.Type == "" {
		v := verdict.Pendingf("ConditionMissing", "it has no %s condition%s", want.kind, listConditions("; it has ", status.Conditions))
		if strings.EqualFold(want.kind, "Ready") && !s.Kind.Custom() && s.Kind.Kind != "Pod" && s.Kind.Kind != "Node" {
			v.Hint = fmt.Sprintf("a %s never has a Ready condition; use --for=ready", s.Kind.Kind)
		}
		return v
	}
	if v, stale := s.stale(observedBy(got, status.Observed)); stale {
		return v
	}
	if !strings.EqualFold(got.Status, want.status) || want.reason != "" && !strings.EqualFold(got.Reason, want.reason) {
		return verdict.Pendingf("ConditionNotMet", "it has %s, not %s", got, want)
	}
	v := verdict.Metf("it has %s", got)
	if s.Kind.Is(kinds.Deployment) && isTrue("Available")(want) && !s.wants(is[ready]) && view(deploymentStatus)(s).State != verdict.Met {
		v.Hint = "condition=Available holds in mid-rollout, while old pods still serve; --for=ready waits for the new revision"
	}
	return v
}

func listConditions(intro string, list object.Conditions) string {
	if len(list) == 0 {
		return ""
	}
	var names []string
	for _, c := range list {
		names = append(names, c.Type+"="+c.Status)
	}
	return intro + verdict.Brief(strings.Join(names, ", "))
}
