package argocd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made, not recorded from Argo CD.

// state is a status of an Application. A commit is given as its one repeated digit.
type state struct{ sync, head, phase, synced string }

// waitThrough judges a child Application that is expected to have commit 2 in each state, and returns the last verdict.
func waitThrough(t *testing.T, states ...state) (out check.Output) {
	w := judge.New(t, check.NewTable(Kinds()), `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a},
		spec: {source: {repoURL: r}, destination: {name: in-cluster}}}`)
	w.FedFrom(change.Place{Repository: "r", Ref: "HEAD"}).Input.ExpectRevision.Text = "2222222"
	for i, s := range states {
		w.Patch("Application/a", fmt.Sprintf(`status: {health: {status: Healthy},
			sync: {status: %s, revision: %q, comparedTo: {source: {repoURL: r}, destination: {name: in-cluster}}},
			resources: [{group: apps, version: v1, kind: Deployment, namespace: shop, name: web, status: Synced}],
			operationState: {phase: %s, startedAt: "2030-01-01T00:00:0%dZ", syncResult: {revision: %q}}}`,
			s.sync, strings.Repeat(s.head, 40), s.phase, i, strings.Repeat(s.synced, 40)))
		out = w.Judge()
	}
	return out
}

func TestChildKeepsItsCommitUntilAnotherIsSynced(t *testing.T) {
	mine, hooks := state{"Synced", "2", "Succeeded", "2"}, state{"Synced", "2", "Running", "2"}
	for name, c := range map[string]struct {
		states []state
		want   verdict.State
		reason string
	}{
		"during its hooks":   {[]state{hooks, {"Synced", "3", "Running", "2"}}, verdict.Pending, "NotReady"},
		"its hooks succeed":  {[]state{hooks, {"Synced", "3", "Running", "2"}, {"Synced", "3", "Succeeded", "2"}}, verdict.Met, ""},
		"its hooks fail":     {[]state{hooks, {"Synced", "3", "Running", "2"}, {"Synced", "3", "Failed", "2"}}, verdict.Failed, "SyncFailed"},
		"after a self-heal":  {[]state{mine, mine, {"Synced", "3", "Succeeded", "2"}}, verdict.Met, ""},
		"a later sync":       {[]state{mine, {"Synced", "3", "Succeeded", "3"}}, verdict.Failed, "Superseded"},
		"a sync that begins": {[]state{mine, {"Synced", "2", "Running", "3"}, {"Synced", "3", "Succeeded", "3"}}, verdict.Failed, "Superseded"},
	} {
		if out := waitThrough(t, c.states...); out.State != c.want || out.Reason.String() != c.reason {
			t.Errorf("%s: got %+v", name, out.Verdict)
		}
	}
}

func TestSyncThatEndsDuringTheWaitMayMendAnEarlierCrash(t *testing.T) {
	mine := state{"Synced", "2", "Succeeded", "2"}
	endedInWait := func(states ...state) bool { return !waitThrough(t, states...).Children[0].Link.Delivery.Done.IsZero() }
	if endedInWait(mine) || !endedInWait(state{"OutOfSync", "2", "Running", "2"}, mine) {
		t.Error("the change has not arrived in the wait just when its sync has ended there")
	}
}
