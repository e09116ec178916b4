package replay

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/status"
)

// outcome is how a wait ends that starts at the push.
type outcome struct {
	result, reason string
	// message is a part of the message of the result or of one of its objects.
	message string
	// log is a line in the log of a container that the result blames.
	log string
	// unchecked is the reason of the one thing that a pass has left out.
	unchecked string
	// flags are more arguments for the wait.
	flags string
}

func met(message string) outcome {
	return outcome{result: "met", reason: "ConditionsMet", message: message}
}

func failed(reason, message string) outcome {
	return outcome{result: "failed", reason: reason, message: message}
}

func timedOut(reason, message string) outcome {
	return outcome{result: "timeout", reason: reason, message: message}
}

// stuck is a state that ends a wait only under fail-on: stuck.
func stuck(reason, message string) outcome {
	return failed(reason, message).under(failOnStuck)
}

const failOnStuck = "--fail-on=stuck"

func (o outcome) logging(line string) outcome {
	o.log = line
	return o
}

func (o outcome) under(flags string) outcome {
	o.flags = flags
	return o
}

func (o outcome) without(reason string) outcome {
	o.unchecked = reason
	return o
}

func either(o outcome) map[string]outcome { return map[string]outcome{byRevision: o, byImage: o} }

var (
	updated    = met("1 of 1 pods are ready in rollout 2")
	fixed      = met("1 of 1 pods are ready in rollout 3")
	promoted   = met("Flagger has promoted it")
	crashed    = failed("CrashLoopBackOff", "exited with code 1").logging("cannot reach the database")
	superseded = failed("Superseded", "was replaced by")
	rolledBack = failed("RolledBack", "which is older")
)

const (
	hookLog     = "migration 42 failed"
	missingFile = "nowhere.yaml: no such file"
)

var (
	doesNotBuild  = map[string]outcome{byRevision: failed("BuildFailed", missingFile), byImage: timedOut("AwaitingChange", missingFile)}
	doesNotRender = map[string]outcome{byRevision: failed("ComparisonError", missingFile), byImage: timedOut("AwaitingChange", missingFile)}
)

// outcomes has each recording's outcome for the ways to name its change. An image that never reaches the cluster cannot
// be tied to a controller's error, so the wait for one names that error and runs to its timeout.
var outcomes = map[string]map[string]outcome{
	"deployment-updated":  {byImage: met("2 of 2 pods are ready in rollout 2")},
	"statefulset-updated": {byImage: met("2 of 2 pods")},
	"daemonset-updated":   {byImage: met("1 of 1 pods")},
	"job-runs-again":      {byImage: met("it is complete")},

	"flux-arrives":        {byRevision: updated, byImage: updated},
	"flux-crashes":        {byRevision: crashed, byImage: crashed},
	"flux-fix":            {byRevision: fixed, byImage: fixed},
	"flux-does-not-build": doesNotBuild,
	"flux-undone":         {byRevision: superseded, byImage: rolledBack},
	"flux-wait-arrives":   {byRevision: updated, byImage: updated},
	"flux-wait-crashes":   {byRevision: crashed, byImage: crashed},
	"flux-wait-fix":       {byRevision: fixed, byImage: fixed},
	"flux-child-arrives":  {byRevision: updated, byImage: updated},
	"flux-child-fix":      {byRevision: fixed, byImage: fixed},
	"flux-child-wait-fix": {byRevision: fixed, byImage: fixed},
	"flux-source":         {byRevision: met("it has fetched commit")},

	"flux-second-source":           either(updated),
	"flux-source-is-bumped":        either(updated),
	"flux-child-gets-new-spec":     either(updated),
	"flux-path-is-restored":        either(updated),
	"flux-ignores-objects":         either(updated),
	"flux-artifact-arrives":        either(updated),
	"flux-child-is-suspended":      either(updated.without("Suspended")),
	"flux-child-does-not-build":    doesNotBuild,
	"flux-artifact-does-not-build": doesNotBuild,
	"flux-path-is-renamed":         {byRevision: failed("ArtifactFailed", "path not found"), byImage: timedOut("AwaitingChange", "path not found")},
	"flux-dependency-crashes":      {byRevision: crashed},
	"flux-source-fails":            either(stuck("SourceNotReady", "couldn't find remote ref")),
	"flux-source-is-suspended":     either(stuck("Suspended", "gitrepository/repo is suspended")),

	"helmrelease-upgrades":    {byRevision: updated, byImage: updated},
	"helmrelease-crashes":     {byRevision: crashed, byImage: crashed},
	"helmrelease-hook-fails":  {byRevision: failed("UpgradeFailed", "pre-upgrade hooks failed").logging(hookLog)},
	"helmrelease-rolled-back": {byRevision: failed("UpgradeFailed", "timeout waiting for"), byImage: rolledBack},
	"helmrelease-under-root":  {byRevision: updated, byImage: updated},

	"helmrelease-takes-a-commit":      either(updated),
	"helmrelease-chart-in-git":        either(updated),
	"helmrelease-values-files":        either(updated),
	"helmrelease-oci-is-bumped":       either(updated),
	"helmrelease-test-is-ignored":     either(updated),
	"helmrelease-fix-during-upgrade":  either(fixed),
	"helmrelease-chart-is-broken":     {byRevision: failed("InvalidChartReference", "Chart.yaml"), byImage: timedOut("SourceNotReady", "Chart.yaml")},
	"helmrelease-version-is-missing":  {byRevision: failed("InvalidChartReference", "'9.9.9'"), byImage: timedOut("SourceNotReady", "'9.9.9'")},
	"helmrelease-oci-is-missing":      {byRevision: failed("OCIArtifactPullFailed", "9.9.9"), byImage: timedOut("SourceNotReady", "9.9.9")},
	"helmrelease-values-are-missing":  {byRevision: failed("ValuesError", `"nowhere" not found`), byImage: timedOut("AwaitingChange", "ValuesError")},
	"helmrelease-is-never-installed":  {byRevision: failed("InstallFailed", "a tenant is needed")},
	"helmrelease-test-fails":          {byRevision: failed("PodFailed", "exited with code 7").logging(hookLog), byImage: failed("TestFailed", "test")},
	"helmrelease-hook-is-rolled-back": {byRevision: failed("BackoffLimitExceeded", "exited with code 7").logging(hookLog)},

	"argocd-arrives":          {byRevision: updated, byImage: updated},
	"argocd-crashes":          {byRevision: crashed, byImage: crashed},
	"argocd-fix":              {byRevision: fixed, byImage: fixed},
	"argocd-sync-fails":       {byRevision: failed("SyncFailed", "spec.replicas: Invalid value")},
	"argocd-undone":           {byRevision: superseded, byImage: rolledBack},
	"argocd-child-arrives":    {byRevision: updated, byImage: updated},
	"argocd-sibling-moves-on": {byRevision: updated, byImage: updated},
	"argocd-child-fix":        {byRevision: fixed, byImage: fixed},

	"argocd-renders-again":          either(updated),
	"argocd-skips-objects":          either(updated),
	"argocd-hook-has-failed-before": either(updated.without("LastSyncFailed")),
	"argocd-does-not-render":        doesNotRender,
	"argocd-child-does-not-render":  doesNotRender,
	"argocd-sync-is-retried":        {byRevision: failed("SyncFailed", "spec.replicas: Invalid value"), byImage: timedOut("AwaitingChange", "Invalid value")},
	"argocd-hook-fails":             {byRevision: failed("BackoffLimitExceeded", "exited with code 7").logging(hookLog)},
	"argocd-retry-deletes-its-hook": {byRevision: failed("SyncFailed", "exited with code 7").logging(hookLog).under("--error-grace=1m")},
	"argocd-hook-image-is-missing":  {byRevision: failed("ImagePullBackOff", "missing:1"), byImage: timedOut("ImagePullBackOff", "missing:1")},
	"argocd-is-refreshed-often":     either(failed("ImagePullBackOff", "web:missing").under("--timeout=20s")),
	"argocd-branch-is-gone":         {byRevision: stuck("SourceNotReady", "unable to resolve 'gone'"), byImage: timedOut("SourceNotReady", "'gone'")},
	"argocd-has-no-auto-sync":       either(stuck("AwaitingSync", "auto-sync is off")),
	"argocd-prune-is-refused":       either(updated),
	"argocd-waits-behind-a-sync":    {byRevision: stuck("BlockedByEarlierSync", "waiting for healthy state"), byImage: timedOut("CrashLoopBackOff", "an earlier sync")},
	"argocd-prune-is-held":          either(timedOut("NotReady", "held by 1 finalizer: example.com/hold")),
	"argocd-canary-pauses":          either(timedOut("AwaitingPromotion", "it waits for a promotion")),
	"argocd-canary-crashes":         either(crashed),

	"flux-parent-is-early":     either(updated),
	"flux-parent-is-late":      either(updated),
	"flux-parent-has-the-fix":  either(updated),
	"flux-child-is-pinned":     either(updated),
	"flux-parent-fails":        {byRevision: failed("BuildFailed", missingFile)},
	"flux-parent-is-suspended": {byRevision: stuck("Suspended", "kustomization/root: it has commit")},

	"argocd-parent-is-early":     either(updated),
	"argocd-parent-is-late":      either(updated),
	"argocd-parent-has-the-fix":  either(updated),
	"argocd-child-is-pinned":     either(updated),
	"argocd-parent-fails":        {byRevision: failed("ComparisonError", missingFile)},
	"argocd-parent-is-suspended": {byRevision: stuck("AwaitingSync", "auto-sync is off")},

	"argocd-hook-is-reverted": {byRevision: met("it has synced commit").under("--strict")},
	"helmrelease-is-reverted": either(met("it has deployed chart")),

	"applicationset-arrives":         either(updated),
	"applicationset-crashes":         either(crashed),
	"applicationset-does-not-render": doesNotRender,

	"flagger-promotes":            {byImage: promoted},
	"flagger-target-has-replicas": {byImage: promoted},
	"flagger-config-changes":      {byImage: promoted},
	"flagger-fix":                 {byImage: promoted},
	"flagger-under-flux":          either(promoted),
	"flagger-is-reverted":         {byImage: met("gone back to what was promoted")},
	"flagger-crashes":             {byImage: crashed},
	"flagger-analysis-fails":      {byImage: failed("CanaryFailed", "its analysis has failed")},

	"prometheus-updated":          {byImage: met("it has Available=True")},
	"prometheus-rejects-its-spec": {byImage: timedOut("ReconciliationFailed", `"absent" not found`)},

	"rollout-promoted":       {byImage: met("2 of 2 pods are ready")},
	"rollout-workload-ref":   {byImage: met("2 of 2 pods are ready")},
	"rollout-aborted":        {byImage: failed("RolloutAborted", "abort")},
	"rollout-analysis-fails": {byImage: failed("RolloutAborted", `Metric "smoke"`).logging(hookLog)},
}

func TestOutcomes(t *testing.T) {
	for name, ways := range outcomes {
		for by, want := range ways {
			t.Run(name+"/"+by, func(t *testing.T) {
				t.Parallel()
				s := load(t, name)
				got, at := s.wait(t, by, 0, want.flags)
				messages, logs := evidence(got)
				if string(got.Result) != want.result || got.Reason != want.reason || !strings.Contains(messages, want.message) {
					t.Errorf("it ends at %s as %s %q, want %s %q with %q:\n%s",
						at, got.Result, got.Reason, want.result, want.reason, want.message, messages)
				}
				if want.log != "" && !slices.Contains(logs, want.log) {
					t.Errorf("the blamed containers have logged %q, want %q", logs, want.log)
				}
				for o := range got.All {
					if got.Result == "met" && o.Step.State == "met" && len(o.Stages) > 0 && o.Stages[len(o.Stages)-1].Name != "serving" {
						t.Errorf("%s has passed, and its stages are %v", o.Label, o.Stages)
					}
				}
				var unchecked string
				for _, entry := range got.Unchecked {
					unchecked += entry.Reason
				}
				if unchecked != want.unchecked {
					t.Errorf("it has not checked %+v, want %q", got.Unchecked, want.unchecked)
				}
				if want.flags != failOnStuck {
					return
				}
				got, at = s.wait(t, by, 0)
				if messages, _ = evidence(got); got.Result != "timeout" || !strings.Contains(messages, want.message) {
					t.Errorf("without %s it ends at %s as %s %q: %s", want.flags, at, got.Result, got.Reason, messages)
				}
			})
		}
	}
}

// evidence returns all the messages of a status, and the logs of the containers that it names.
func evidence(got status.Status) (messages string, logs []string) {
	messages = got.Message
	for o := range got.All {
		messages += "\n" + o.Message
		for _, pod := range o.Pods {
			logs = append(logs, pod.Logs...)
		}
	}
	return messages, logs
}

func TestEveryRecordingHasAnOutcome(t *testing.T) {
	files, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if outcomes[strings.TrimSuffix(file.Name(), ".jsonl")] == nil {
			t.Errorf("%s is in no test", file.Name())
		}
	}
}
