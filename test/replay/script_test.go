package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/test/recording"
)

// Some layouts and timings are in no recording, so the tests write them as scripts. Their objects have the fields that the
// recordings show. A commit is given as its one repeated digit, and commit 2 is the expected one.

const (
	shop    = "shop"
	anHour  = -time.Hour
	yours   = " --expect-revision=2222222"
	timeout = 5 * time.Minute
)

func commit(digit string) string { return strings.Repeat(digit, 40) }

// ending is how a wait on a script has to end.
type ending struct {
	result result.Outcome
	reason string
	// says is a part of the message, of a note, or of an entry of unchecked.
	says string
	// The wait ends in the ten seconds from this time of the script.
	from time.Duration
	// unchecked has the reasons of what a pass lists.
	unchecked []string
}

func passes(from time.Duration, unchecked ...string) ending {
	return ending{result: result.Met, from: from, unchecked: unchecked}
}

func fails(from time.Duration, reason, says string) ending {
	return ending{result: result.Failed, reason: reason, says: says, from: from}
}

func timesOut(reason, says string) ending {
	return ending{result: result.Timeout, reason: reason, says: says, from: timeout}
}

func (e ending) saying(text string) ending {
	e.says = text
	return e
}

// requires runs a line of arguments from the start of a script.
func requires(t *testing.T, script *recording.Script, line string, want ending) status.Status {
	t.Helper()
	return requiresWithGit(t, script, nil, line, want)
}

func requiresWithGit(t *testing.T, script *recording.Script, git *checkout, line string, want ending) status.Status {
	t.Helper()
	s := scenario{Recording: &script.Recording, pushed: recording.Values{"namespace": script.Namespace}, git: git}
	got, end := s.run(t, fmt.Sprintf("--timeout=%s %s", timeout, line), 0)
	var unchecked []string
	said := got.Message + notesOf(got.Objects)
	for _, gap := range got.Unchecked {
		unchecked, said = append(unchecked, gap.Reason), said+"\n"+gap.Message
	}
	if got.Result != want.result || want.reason != "" && got.Reason != want.reason || !strings.Contains(said, want.says) ||
		end < want.from || end > want.from+10*time.Second || got.Result == result.Met && !slices.Equal(unchecked, want.unchecked) {
		t.Errorf("%s:\nwant %+v\ngot %s (%s) at %s with the gaps %q: %s", line, want, got.Result, got.Reason, end, unchecked, said)
	}
	return got
}

func notesOf(objects []status.Object) (notes string) {
	for _, o := range objects {
		notes += "\n" + o.Note + notesOf(o.Children)
	}
	return notes
}

// deployment returns a Deployment with its ReplicaSet and one pod that is ready.
func deployment(name string) []string {
	template := fmt.Sprintf(`selector: {matchLabels: {app: %s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: "acme/%[1]s:1"}]}}`, name)
	meta := func(owner string) string {
		return fmt.Sprintf(`labels: {app: %s}, annotations: {deployment.kubernetes.io/revision: "1"},
			ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %[1]s, uid: %[2]s/%[1]s, controller: true}]`, name, owner)
	}
	return []string{
		fmt.Sprintf(`{kind: Deployment, metadata: {name: %s, annotations: {deployment.kubernetes.io/revision: "1"}}, spec: {replicas: 1, %s},
			status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}`, name, template),
		fmt.Sprintf(`{kind: ReplicaSet, metadata: {name: %s, %s}, spec: {replicas: 1, %s}, status: {replicas: 1}}`, name, meta("Deployment"), template),
		fmt.Sprintf(`{kind: Pod, metadata: {name: %s, %s}, spec: {containers: [{name: main, image: "acme/%[1]s:1", readinessProbe: {tcpSocket: {port: 80}}}]},
			status: %[3]s}`, name, meta("ReplicaSet"), runningPod),
	}
}

const runningPod = `{phase: Running, conditions: [{type: Ready, status: "True"}],
	containerStatuses: [{name: main, ready: true, state: {running: {}}}]}`

// crash has the pod of a Deployment end a run with an error at a time, after this many restarts.
func crash(s *recording.Script, name string, at time.Duration, restarts int) {
	s.Patch("Deployment/"+name, `status: {readyReplicas: 0, availableReplicas: 0}`)
	s.Patch("Pod/"+name, fmt.Sprintf(`status: {conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: main, restartCount: %d,
		state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, startedAt: %s, finishedAt: %[2]s}}}]}`, restarts, s.Timestamp(at)))
}

func heal(s *recording.Script, name string) {
	s.Patch("Deployment/"+name, `status: {readyReplicas: 1, availableReplicas: 1}`).Patch("Pod/"+name, "status: "+runningPod)
}
