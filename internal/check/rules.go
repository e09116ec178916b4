package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Rules are what a wait asks of each of its objects.
type Rules struct {
	For, ForAny, FailOn []condition.Condition
	// Quorum applies here to a named workload's pods; a selection's objects are counted by the caller.
	Quorum         Quorum
	NoProbeDelay   time.Duration
	WaitForOldPods bool
	// AcceptStale is ignore-generation.
	AcceptStale bool
	FailFast    bool
	// MaxRestarts is negative for no limit.
	MaxRestarts int
	ErrorGrace  time.Duration
	// StableFor, if set, makes a pass depend on the pods' restart counts too.
	StableFor time.Duration
	// ExpectImages and ExpectRevision are the change that the wait is for.
	ExpectImages   change.Images
	ExpectRevision change.ExpectedRevision
	// Refresh asks the controllers on the change's path to check their sources now.
	Refresh bool
	Follow  bool
	Exclude []Exclusion
	// ClusterContexts say how to follow a controller into another cluster.
	ClusterContexts ClusterContexts
	// KindRules are the user's own readiness rules.
	KindRules *custom.Set
	// FailOnGrace is how long a fail-on condition must hold.
	FailOnGrace time.Duration
	// LiveLogs prints the pods' logs, and KeepLogs keeps the last lines of a Job's.
	LiveLogs, KeepLogs bool
	// Strict fails the wait where its pass would have a gap.
	Strict bool
	// Managed is set in the rules for children.
	Managed bool
	// Once is set for a single check (timeout: 0 or local), in which no state has time to clear. Local is set if there
	// is no cluster.
	Once, Local bool
	// IsReport is report-only: a single check that shows all the objects and their pods, whatever their state.
	IsReport bool
}

// Validate refuses conditions that can never hold together.
func (r *Rules) Validate() error {
	if slices.ContainsFunc(r.For, condition.IsTrue("Complete")) && slices.ContainsFunc(r.For, condition.IsTrue("Failed")) {
		return errors.New("for: condition=Complete and condition=Failed never hold together; to wait for either, give both to for-any")
	}
	if slices.ContainsFunc(r.For, condition.Is[condition.Delete]) && slices.ContainsFunc(r.For, needsObject) {
		return errors.New("for: delete never holds together with a condition on the object; give them to for-any, or use two entries of waits")
	}
	for _, c := range r.wanted() {
		if word := condition.Word(c); word != "" && !condition.Is[condition.Log](c) {
			return fmt.Errorf("for: %q is only for fail-on, as in --fail-on=%[1]s", word)
		}
	}
	if r.Deletes() && len(r.ForAny) == 0 && r.Expects() {
		return errors.New("for: delete waits for objects to go, so it takes no expect-image or expect-revision; use two entries of waits")
	}
	return nil
}

func (r *Rules) wanted() []condition.Condition { return slices.Concat(r.For, r.ForAny) }

func (r *Rules) wants(match func(condition.Condition) bool) bool {
	return slices.ContainsFunc(r.For, match) || slices.ContainsFunc(r.ForAny, match)
}

func (r *Rules) uses(match func(condition.Condition) bool) bool {
	return r.wants(match) || slices.ContainsFunc(r.FailOn, match)
}

// ReadsObject reports whether the wait asks more of an object than whether it is there.
func (r *Rules) ReadsObject() bool {
	return r.uses(needsObject) || r.Expects()
}

// Expects reports whether the wait names a change.
func (r *Rules) Expects() bool { return r.ExpectRevision.IsSet() || len(r.ExpectImages) > 0 }

// ExpectsOnlyImages reports whether the change is named by its images alone, so that only workloads can show it.
func (r *Rules) ExpectsOnlyImages() bool { return !r.ExpectRevision.IsSet() && len(r.ExpectImages) > 0 }

// WantsHealth reports whether the wait is for a condition that a crash prevents. fail-fast: auto is on for such a wait.
func (r *Rules) WantsHealth() bool {
	return r.wants(condition.Is[condition.Ready]) || r.wants(condition.IsTrue("Ready")) || r.wants(condition.IsTrue("Available")) || r.wants(condition.IsTrue("Complete"))
}

func (r *Rules) grace() verdict.Grace {
	return verdict.Grace{Length: r.ErrorGrace, FailFast: r.FailFast, Once: r.Once}
}

// Deletes reports whether for or for-any has delete.
func (r *Rules) Deletes() bool { return r.wants(condition.Is[condition.Delete]) }

// AcceptsAbsence reports whether an object that never existed meets the wait. Such an object never meets a wait with an
// expectation.
func (r *Rules) AcceptsAbsence() bool {
	isOther := func(c condition.Condition) bool { return !condition.Is[condition.Delete](c) }
	return r.Deletes() && !r.Expects() && !slices.ContainsFunc(r.For, isOther)
}

// onlyDeletes reports whether deletion is the only way to meet the wait.
func (r *Rules) onlyDeletes() bool { return r.AcceptsAbsence() && len(r.ForAny) == 0 }

// ReadsWhole reports whether a condition may read any field of an object.
func (r *Rules) ReadsWhole() bool { return r.uses(condition.Is[condition.Field]) }

// FailsOnDelete reports whether the deletion of an object fails the wait.
func (r *Rules) FailsOnDelete() bool {
	return slices.ContainsFunc(r.FailOn, condition.Is[condition.Delete])
}

// Quorum is how many of a set are enough. The zero value is all of them.
type Quorum struct {
	N       int
	Percent bool
}

// UnmarshalText reads "all", "N" or "N%".
func (q *Quorum) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "all") {
		*q = Quorum{}
		return nil
	}
	number, percent := strings.CutSuffix(string(text), "%")
	n, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || n < 1 || percent && n > 100 {
		return errors.New("use a number from 1 (3), a percentage up to 100 (50%), or all")
	}
	*q = Quorum{N: n, Percent: percent}
	return nil
}

// Of is how many of total are enough.
func (q Quorum) Of(total int) int {
	switch {
	case q.N == 0:
		return total
	case q.Percent:
		return (total*q.N + 99) / 100
	}
	return q.N
}

func (q Quorum) String() string {
	if q.Percent {
		return fmt.Sprintf("%d%%", q.N)
	}
	return strconv.Itoa(q.N)
}

// podQuorum returns the quorum to apply to the object's own pods. In a selection the quorum counts objects instead, so
// podQuorum reports false.
func podQuorum(in *Input) (Quorum, bool) {
	if in.Quorum.N == 0 || in.Origin == Selected || in.rule.status == nil {
		return Quorum{}, false
	}
	return in.Quorum, true
}
