package replay

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/status"
)

// outcome is how a wait ends that starts at the push.
type outcome struct {
	result, reason string
	// message is a part of the message of the result or of one of its objects.
	message string
	// log is a line in the log of a container that the result blames.
	log string
}

func met(message string) outcome { return outcome{"met", "ConditionsMet", message, ""} }

func failed(reason, message string) outcome { return outcome{"failed", reason, message, ""} }

var (
	updated    = met("1/1 replicas of revision 2 are available")
	fixed      = met("1/1 replicas of revision 3 are available")
	crashed    = outcome{"failed", "CrashLoopBackOff", "exited with code 1", "cannot reach the database"}
	superseded = failed("Superseded", "was replaced by")
	rolledBack = failed("RolledBack", "which is an earlier")
)

// outcomes has each recording's outcome for the ways to name its change. An image that never reaches the cluster cannot
// be tied to a controller's error, so such a change is named only by its revision.
var outcomes = map[string]map[string]outcome{
	"deployment-updated":  {byImage: met("2/2 replicas of revision 2 are available")},
	"statefulset-updated": {byImage: met("2/2")},
	"daemonset-updated":   {byImage: met("1/1")},
	"job-runs-again":      {byImage: met("it is complete")},

	"flux-arrives":        {byRevision: updated, byImage: updated},
	"flux-crashes":        {byRevision: crashed, byImage: crashed},
	"flux-fix":            {byRevision: fixed, byImage: fixed},
	"flux-does-not-build": {byRevision: failed("BuildFailed", "nowhere.yaml: no such file")},
	"flux-undone":         {byRevision: superseded, byImage: rolledBack},
	"flux-wait-arrives":   {byRevision: updated, byImage: updated},
	"flux-wait-crashes":   {byRevision: crashed, byImage: crashed},
	"flux-wait-fix":       {byRevision: fixed, byImage: fixed},
	"flux-child-arrives":  {byRevision: updated, byImage: updated},
	"flux-child-fix":      {byRevision: fixed, byImage: fixed},
	"flux-child-wait-fix": {byRevision: fixed, byImage: fixed},
	"flux-source":         {byRevision: met("stored artifact for revision")},

	"helmrelease-upgrades":    {byRevision: updated, byImage: updated},
	"helmrelease-crashes":     {byRevision: crashed, byImage: crashed},
	"helmrelease-hook-fails":  {byRevision: {"failed", "UpgradeFailed", "pre-upgrade hooks failed", "migration 42 failed"}},
	"helmrelease-rolled-back": {byRevision: failed("UpgradeFailed", "timeout waiting for"), byImage: rolledBack},
	"helmrelease-under-root":  {byRevision: updated, byImage: updated},

	"argocd-arrives":          {byRevision: updated, byImage: updated},
	"argocd-crashes":          {byRevision: crashed, byImage: crashed},
	"argocd-fix":              {byRevision: fixed, byImage: fixed},
	"argocd-sync-fails":       {byRevision: failed("SyncFailed", "spec.replicas: Invalid value")},
	"argocd-undone":           {byRevision: superseded, byImage: rolledBack},
	"argocd-child-arrives":    {byRevision: updated, byImage: updated},
	"argocd-sibling-moves-on": {byRevision: updated, byImage: updated},
	"argocd-child-fix":        {byRevision: fixed, byImage: fixed},

	"rollout-promoted":     {byImage: met("2/2 replicas are available")},
	"rollout-workload-ref": {byImage: met("2/2 replicas are available")},
	"rollout-aborted":      {byImage: failed("RolloutAborted", "abort")},
}

func TestOutcomes(t *testing.T) {
	for name, ways := range outcomes {
		for by, want := range ways {
			t.Run(name+"/"+by, func(t *testing.T) {
				t.Parallel()
				s := load(t, name)
				got, at := s.wait(t, by, 0)
				messages, logs := s.evidence(got, at)
				if string(got.Result) != want.result || got.Reason != want.reason || !strings.Contains(messages, want.message) {
					t.Errorf("it ends at %s as %s %q, want %s %q with %q:\n%s",
						at, got.Result, got.Reason, want.result, want.reason, want.message, messages)
				}
				if want.log != "" && !slices.Contains(logs, want.log) {
					t.Errorf("the blamed containers have logged %q, want %q", logs, want.log)
				}
			})
		}
	}
}

// evidence returns all the messages of a status, and the recorded logs of the containers that it names.
func (s scenario) evidence(got status.Status, at time.Duration) (messages string, logs []string) {
	messages = got.Message
	for o := range got.All {
		messages += "\n" + o.Message
		for _, pod := range o.Pods {
			logs = append(logs, s.Log(o.Namespace, pod.Name, pod.Container, at)...)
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
