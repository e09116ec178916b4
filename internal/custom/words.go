package custom

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// The vocabulary of the general rule. docs/custom-resources.md describes it for users.
const (
	goodWords = `ready running active available healthy succeeded successful success successfully complete completed bound
		deployed established provisioned installed synced synchronized insync reconciled applied online green ok up uptodate
		operational valid done finished connected accepted admitted programmed published stable normal serving issued
		configured passed true enabled exists compliant updated activated live converged enforced`
	// doneWords are the good ones that can end a longer phrase, as in "ClusterReady".
	doneWords = `ready running healthy succeeded successful successfully success complete completed available deployed reconciled ok`
	// wholeWords may come before one of doneWords, because they stand for all of the object or all of its work. Any other
	// word there names one step, as in "ValidationSucceeded".
	wholeWords = `all the is are has been was in and up fully cluster resource resources service services component components
		instance instances node nodes pods replicas app application server status health state phase
		create creation created update updated upgrade upgraded install installation installed deploy deployment deployed
		reconcile reconciliation reconciled sync synced synchronized provision provisioning provisioned apply applied rollout setup`
	// undoWords say that the change was taken back or the object removed, however well that went.
	undoWords = `rollback rolledback rolled revert reverted delete deletion uninstall uninstalled destroy destroyed teardown cleanup
		remove removal removed cancel cancellation abort stop shutdown termination suspend pause`
	badWords = `fail failed failure failing failures error errors errored erred invalid degraded unhealthy unavailable unready
		unknown red yellow down offline lost broken crash crashed stalled stuck blocked denied rejected refused aborted
		cancelled canceled expired timeout timedout exceeded missing unreachable disconnected conflict conflicted terminal
		terminated deleted stopped paused suspended hibernated inactive disabled partial partially outofsync unsynced
		unschedulable unrecoverable irrecoverable inconclusive misconfigured unsupported false err warn
		recoverable noncompliant non hibernation fallback`
	busyWords = `pending progressing progress inprogress reconciling creating updating upgrading provisioning initializing
		initialising installing deploying starting restarting scaling waiting wait queued deleting terminating stopping
		processing syncing applying configuring preparing building issuing migrating restoring recovering rolling
		resizing rebalancing bootstrapping draining disrupting finalizing promoting retrying new`
)

// meaning is what a phase says of readiness.
type meaning int

const (
	unknown meaning = iota
	good
	busy
	bad
)

// meaningOf reads a phase of a kind, in any style: "Ready", "NOT_READY", "Cluster in healthy state". Its worst word decides.
func meaningOf(phase, kind string) meaning {
	parts := words(phase)
	if len(parts) == 0 || len(parts) > 8 { // in a sentence, a word proves nothing
		return unknown
	}
	whole := strings.Join(parts, "")
	result, ownWords := unknown, words(kind)
	for _, word := range append(parts, whole) {
		switch {
		case word == "not" || word == "no" || hasWord(badWords, word) || hasWord(undoWords, word) && !slices.Contains(ownWords, word) ||
			strings.HasPrefix(word, "not") && hasWord(goodWords, word[3:]):
			return bad
		case hasWord(busyWords, word) || strings.HasSuffix(word, "ing") && word == parts[0] && !hasWord(goodWords, word):
			result = busy
		}
	}
	// A good word must be all of the phase or its last word: "SettingUp" and "ReadyForUpgrade" are not ready.
	if parts[len(parts)-1] == "state" {
		parts = parts[:len(parts)-1]
	}
	n := len(parts)
	namesAStep := n > 0 && slices.ContainsFunc(parts[:n-1], func(word string) bool { return !hasWord(wholeWords, word) && !slices.Contains(ownWords, word) })
	if result == unknown && (hasWord(goodWords, whole) || n > 1 && hasWord(doneWords, parts[n-1]) && !namesAStep) {
		return good
	}
	return result
}

// class is the part that a type of condition plays.
type class int

const (
	neutral class = iota
	// summary conditions speak for the whole object.
	summary
	// milestone conditions are enough where there is no summary.
	milestone
	// acceptance conditions say only that the controller has taken the spec.
	acceptance
	// part conditions count against readiness when they are not True, but never for it.
	part
	negative
	transitional
)

// typeWords are the words of a condition's type, after any prefix such as "example.com/" or "ACK.".
func typeWords(c object.Condition) []string {
	return words(c.Type[strings.LastIndexAny(c.Type, "/.")+1:])
}

func classify(c object.Condition, kind string) class {
	parts := typeWords(c)
	if len(parts) == 0 {
		return neutral
	}
	whole, last := strings.Join(parts, ""), parts[len(parts)-1]
	switch {
	case hasWord("ready available healthy succeeded", whole):
		return summary
	case parts[0] == "no" || hasWord("warning warnings unknown disabled inactive expired", last) && len(parts) > 1:
		return neutral
	case whole == "progressing": // as on a Deployment, it may stay True with a reason that says it is done
		if reason := words(c.Reason); len(reason) > 0 && hasWord(doneWords, reason[len(reason)-1]) && meaningOf(c.Reason, kind) != bad {
			return neutral
		}
		return transitional
	case slices.Contains(parts, "not") && hasWord(goodWords, last), hasWord(badWords, last),
		hasWord("failed error invalid partially degraded", parts[0]):
		return negative
	case hasWord(busyWords, last) && (len(parts) == 1 || hasWord("progress progressing pending", last)):
		return transitional
	case hasWord("running active", whole) && runsToCompletion(kind):
		return neutral
	case hasWord("enabled updated", whole) && !c.True():
		return neutral
	case hasWord("synced accepted admitted valid configured", whole) && !strings.Contains(c.Type, "/"):
		return acceptance
	case hasWord(goodWords, whole), hasWord("synced synchronized reconciled applied", last), strings.HasSuffix(whole, "uptodate") && c.True(),
		strings.HasPrefix(whole, "reconcil") && hasWord(doneWords, last),
		hasWord("allreplicasready podsready deploymentready deploymentavailable clusterready", whole):
		return milestone
	case !hasWord("ready available healthy succeeded valid accepted resolved refs installed deployed", last):
		return neutral
	case len(parts) > 1 && strings.HasSuffix(strings.ToLower(kind), strings.TrimSuffix(whole, last)): // a Dashboard's DashboardReady
		return milestone
	}
	return part
}

// contradicts reports whether the reason of a True condition takes it back, as in Complete=True with the reason JobFailed.
func contradicts(reason string) bool {
	parts := words(reason)
	if len(parts) == 0 || hasWord("no not without", parts[0]) {
		return false
	}
	return hasWord("failed failure error suspended paused stopped", parts[len(parts)-1]) ||
		len(parts) == 1 && hasWord("updating upgrading creating provisioning deleting pending", parts[0])
}

// vetoes reports whether the condition's being False outweighs Ready=True: the last change was not applied, or what
// was applied does not work.
func vetoes(c object.Condition) bool {
	return hasWord("available healthy succeeded synced resourcesynced reconciled reconcilesuccess valid accepted installed uptodate", strings.Join(typeWords(c), ""))
}

// runsToCompletion reports whether a kind's name says that Running is not yet done.
func runsToCompletion(kind string) bool {
	parts := words(kind)
	return len(parts) > 0 && !slices.Contains(parts, "cron") && !slices.Contains(parts, "scheduled") &&
		hasWord("job run workflow backup restore build migration snapshot task test import export request execution experiment", parts[len(parts)-1])
}

// words splits CamelCase, snake_case and phrases into lower-case words.
func words(text string) []string {
	var spaced strings.Builder
	runes := []rune(verdict.Brief(text))
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasWord(list, word string) bool {
	for each := range strings.FieldsSeq(list) {
		if strings.EqualFold(each, word) {
			return true
		}
	}
	return false
}
