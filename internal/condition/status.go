package condition

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Status is `condition=TYPE[=STATUS][,reason=REASON]`.
type Status struct {
	form
	Type, Status, Reason string
}

// ParseStatus reads the text after `condition=`.
func ParseStatus(text string) (Condition, error) {
	malformed := errors.New("use condition=TYPE[=STATUS][,reason=REASON], as in condition=Ready or condition=Ready=False,reason=Paused")
	head, tail, hasReason := strings.Cut(unquote(text), ",")
	kind, status, hasStatus := strings.Cut(head, "=")
	key, reason, _ := strings.Cut(tail, "=")
	tidy := func(s string) string { return unquote(strings.TrimSpace(s)) }
	c := Status{Type: tidy(kind), Status: tidy(status), Reason: tidy(reason)}
	if c.Type == "" || hasStatus && (c.Status == "" || strings.Contains(c.Status, "=")) ||
		hasReason && (c.Reason == "" || !strings.EqualFold(tidy(key), "reason")) {
		return nil, malformed
	}
	c.Status = cmp.Or(c.Status, "True")
	return c, nil
}

// IsTrue returns a test for `condition=` with that type and the status True.
func IsTrue(kind string) func(Condition) bool {
	return func(c Condition) bool {
		want, ok := c.(Status)
		return ok && strings.EqualFold(want.Type, kind) && strings.EqualFold(want.Status, "True")
	}
}

func (want Status) String() string {
	if want.Reason != "" {
		return fmt.Sprintf("%s=%s with reason %s", want.Type, want.Status, want.Reason)
	}
	return want.Type + "=" + want.Status
}

// Evaluate gives a verdict that is met when the object has the condition for its present generation.
func (want Status) Evaluate(s Subject) verdict.Verdict {
	status := s.Object.Status()
	got := status.Conditions.Get(want.Type)
	if got.Type == "" {
		return verdict.Pendingf(verdict.ConditionMissing, "it has no %s condition%s", want.Type, listConditions("; it has ", status.Conditions))
	}
	if v, stale := s.Stale(observedBy(got, status.Observed)); stale {
		return v
	}
	if !strings.EqualFold(got.Status, want.Status) || want.Reason != "" && !strings.EqualFold(got.Reason, want.Reason) {
		return verdict.Pendingf(verdict.ConditionNotMet, "it has %s, not %s", got, want)
	}
	return verdict.Metf("it has %s", got)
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
