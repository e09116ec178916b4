package argocd

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made. They have the states that are hard to record, since they depend on the clock.
// A commit is given as its one repeated digit, and commit 2 is the expected one.

func commit(digit string) string { return `"` + strings.Repeat(digit, 40) + `"` }

// synced is an Application of the set "set" that has synced a commit from the repository r.
func synced(name, digit string) string {
	const spec = `source: {repoURL: r, path: app}, destination: {name: in-cluster}`
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application,
		metadata: {name: %s, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: set, uid: ApplicationSet/set, controller: true}]},
		spec: {%s, syncPolicy: {automated: {}}}, status: {health: {status: Healthy}, sync: {status: Synced, revision: %s, comparedTo: {%[2]s}},
			history: [{revision: %[3]s}]}}`, name, spec, commit(digit))
}

func waitForCommit(t *testing.T, docs ...string) *judge.Wait {
	w := judge.New(t, check.NewTable(Kinds()), docs...)
	w.Input.ExpectRevision.Text = "2222222"
	return w
}

func comparisonError(w *judge.Wait, ago time.Duration, message string) {
	w.Patch("Application/a", fmt.Sprintf(`status: {sync: {status: Unknown, revision: main},
		conditions: [{type: ComparisonError, message: %q, lastTransitionTime: %q}]}`, message, w.Now.Add(-ago).Format(time.RFC3339)))
}

func TestRenderErrorIsTheCommitsIfItOutlastsARefresh(t *testing.T) {
	w := waitForCommit(t, synced("a", "1"))
	comparisonError(w, time.Hour, "no such file")
	w.Requires(verdict.Pending, "AwaitingChange", "no such file")
	w.After(2*time.Minute).Requires(verdict.Pending, "AwaitingChange", "no such file")
	w.Patch("Application/a", `metadata: {annotations: {`+refresh+`: normal}}`)
	w.Requires(verdict.Pending, "AwaitingChange", "")
	w.Patch("Application/a", `metadata: {annotations: null}`)
	w.Requires(verdict.Pending, "ComparisonError", "no such file")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "ComparisonError", "no such file")
}

// The first poll may be answered from a cache that was filled before the push.
func TestRenderErrorFromBeforeTheWaitIsTheCommitsAfterTwoPolls(t *testing.T) {
	w := waitForCommit(t, synced("a", "1"))
	comparisonError(w, time.Second, "no such file")
	poll := func(ago time.Duration) {
		w.Patch("Application/a", fmt.Sprintf(`status: {reconciledAt: %q}`, w.Now.Add(-ago).Format(time.RFC3339)))
	}
	poll(time.Second)
	requiresInTheEnd(w, verdict.Pending, "AwaitingChange", "set refresh to find out")
	poll(0)
	requiresInTheEnd(w, verdict.Pending, "AwaitingChange", "no such file")
	poll(0)
	requiresInTheEnd(w, verdict.Failed, "ComparisonError", "no such file")
}

func TestErrorAfterTheCommitCountsOnlyIfItIsOfANewSpec(t *testing.T) {
	const moved = `{spec: {source: {path: nowhere}}, status: {sync: {comparedTo: {source: {path: nowhere}}}}}`
	start := func() *judge.Wait {
		w := waitForCommit(t, synced("a", "2"))
		w.Patch("Application/a", fmt.Sprintf(`status: {operationState: {phase: Succeeded, syncResult: {revision: %s, source: {repoURL: r, path: app}}}}`, commit("2")))
		return w
	}
	ends := func(w *judge.Wait, state verdict.State, reason string) {
		t.Helper()
		w.Judge()
		w.After(judge.ErrorGrace).Requires(state, reason, "no such")
	}
	w := start()
	w.RequiresGaps()
	comparisonError(w, 0, "no such path")
	ends(w, verdict.Pending, "NotReady")
	w.Patch("Application/a", moved)
	ends(w, verdict.Failed, "ComparisonError")

	w = start().After(time.Second) // It is first seen with the error.
	w.Patch("Application/a", moved)
	comparisonError(w, 0, "no such path")
	ends(w, verdict.Failed, "ComparisonError")

	const sources = `sources: [{repoURL: r, path: nowhere}, {repoURL: r, ref: values}]`
	w = start()
	w.RequiresGaps()
	comparisonError(w, 0, "no such path")
	w.Patch("Application/a", `{spec: {source: null, `+sources+`},
		status: {sync: {revision: null, revisions: [main, main], comparedTo: {source: {repoURL: "", path: null}, `+sources+`}}}}`)
	ends(w, verdict.Failed, "ComparisonError")

	w = start() // The controller does not compare a spec that it refuses, so the status keeps the commit.
	w.Patch("Application/a", `{spec: {project: typo}, status: {sync: {status: Unknown},
		conditions: [{type: InvalidSpecError, message: no such project, lastTransitionTime: "2030-01-01T00:00:00Z"}]}}`)
	ends(w, verdict.Failed, "InvalidSpecError")
}

func TestRepositoryThatCannotBeReachedIsOnlyStuck(t *testing.T) {
	w := waitForCommit(t, synced("a", "1"))
	w.Judge()
	comparisonError(w, 0, "rpc error: code = Unknown desc = failed to list refs: connection refused")
	w.Requires(verdict.Pending, "SourceNotReady", "connection refused")
	w.After(time.Hour).Requires(verdict.Pending, "SourceNotReady", "")
}

func TestOneOfSeveralSourcesHasTheRevision(t *testing.T) {
	const sources = `source: null, sources: [{repoURL: charts, chart: shop, targetRevision: 1.*}, {repoURL: r, ref: values}]`
	for expected, place := range map[string]string{"2222222": "r", "1.4.0": "charts/shop", "3333333": ""} {
		w := waitForCommit(t, synced("a", "1"))
		w.Input.ExpectRevision.Text = expected
		w.Patch("Application/a", fmt.Sprintf(`{spec: {%s}, status: {sync: {revision: null, revisions: [1.4.0, %s], comparedTo: {%[1]s}},
			resources: [{group: argoproj.io, version: v1alpha1, kind: Application, namespace: shop, name: b, status: Synced}]}}`, sources, commit("2")))
		if place == "" {
			w.Requires(verdict.Pending, "AwaitingChange", "")
			continue
		}
		w.RequiresGaps()
		if got := w.RequiresChildren("Application/b required")["Application/b"].Link.Origin.Place.Repository; got != place {
			t.Errorf("%s is passed down as coming from %q, want %q", expected, got, place)
		}
	}
}

func TestAutoSyncThatHasGivenUpDoesNotBlockALaterImage(t *testing.T) {
	w := waitForImage(t)
	w.Patch("Application/a", `status: {sync: {status: OutOfSync}, operationState: {phase: Failed, message: refused},
		resources: [{group: apps, version: v1, kind: Deployment, namespace: shop, name: web, status: OutOfSync}]}`)
	requiresInTheEnd(w, verdict.Pending, "AwaitingSync", "refused")
	w.Patch("Application/a", `spec: {syncPolicy: null}`)
	requiresInTheEnd(w, verdict.Failed, "AwaitingSync", "refused")
}

func TestEventsOfAnApplicationAreNotRead(t *testing.T) {
	w := judge.New(t, check.NewTable(Kinds()), synced("a", "1")).FailOn("stuck")
	w.Input.Explain = true
	w.Patch("Application/a", `status: {health: {status: Progressing}}`)
	w.Judge()
	if slices.ContainsFunc(w.Queries, func(q lookup.Query) bool { return q.About != "" }) {
		t.Errorf("got the queries %+v", w.Queries)
	}
}

func set(path string) string {
	return `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: set},
		spec: {template: {spec: {source: {repoURL: "{{repo}}", path: ` + path + `}}}}, status: {conditions: [{type: ResourcesUpToDate, status: "True"}]}}`
}

func TestSetWaitsForItsNewTemplate(t *testing.T) {
	w := setWithTheCommit(t, set("moved"), synced("a", "2"))
	requiresInTheEnd(w, verdict.Pending, "StaleStatus", "application/a does not have the template's source.path")
}

// setWithTheCommit waits for a set, one of whose Applications has seen commit 2.
func setWithTheCommit(t *testing.T, docs ...string) *judge.Wait {
	w := waitForCommit(t, docs...)
	w.Children.Origin = track.Origin{Where: track.Found, Place: change.Place{Repository: "r", Ref: change.DefaultBranch}}
	return w
}

func TestGeneratorThatFailsIsOnlyStuck(t *testing.T) {
	w := setWithTheCommit(t, set("app"), synced("a", "2"))
	w.Patch("ApplicationSet/set", `status: {conditions: [{type: ErrorOccurred, status: "True", reason: ApplicationGenerationFromParamsError, message: no answer}]}`)
	w.Requires(verdict.Pending, "SourceNotReady", "no answer")
	w.After(time.Hour).Requires(verdict.Pending, "SourceNotReady", "no answer")
}

func TestSetSaysThatAGeneratorsCommitShowsNowhere(t *testing.T) {
	for repository, want := range map[string]bool{"r": false, "versions": true} {
		w := waitForCommit(t, set("app"), synced("a", "1"))
		w.Patch("ApplicationSet/set", `spec: {generators: [{matrix: {generators: [{git: {repoURL: `+repository+`}}]}}]}`)
		if out := w.Judge(); strings.Contains(out.Message, "only a generator") != want {
			t.Errorf("%s: got %q", repository, out.Message)
		}
	}
}

func TestHelmValueThatIsFalseOrEmptyIsANewSpec(t *testing.T) {
	for _, value := range []string{`false`, `0`, `""`, `[]`, `{enabled: false}`} {
		source := `source: {helm: {valuesObject: {debug: ` + value + `}}}`
		w := waitForCommit(t, synced("a", "2"))
		w.Patch("Application/a", `spec: {`+source+`}`)
		w.Requires(verdict.Pending, "StaleStatus", "its new source")
		w.Patch("Application/a", `status: {sync: {comparedTo: {`+source+`}}}`)
		w.RequiresGaps()
	}
	for was, is := range map[string]string{
		`helm: {valuesObject: {debug: "false"}}`: `helm: {valuesObject: {debug: false}}`,
		`kustomize: {commonLabels: {a: b}}`:      `kustomize: {commonLabels: {a: b, c: ""}}`,
	} {
		w := waitForCommit(t, synced("a", "2"))
		w.Patch("Application/a", `{spec: {source: {`+is+`}}, status: {sync: {comparedTo: {source: {`+was+`}}}}}`)
		w.Requires(verdict.Pending, "StaleStatus", "its new source")
	}
	// The controller drops a zero field of its own, and the patch of the status drops a null.
	w := waitForCommit(t, strings.Replace(synced("a", "2"), `path: app`, `path: app, helm: {skipCrds: false, valuesObject: {a: null, b: {c: null}, d: {}}}`, 1))
	w.RequiresGaps()
}

func TestSetWaitsForAHelmValueThatIsFalseOrEmpty(t *testing.T) {
	setWithTheCommit(t, set(`app, helm: {skipCrds: false, releaseName: "", valueFiles: [], valuesObject: {a: null, b: {}}}`), synced("a", "2")).RequiresGaps()
	for _, step := range [][2]string{{`null`, `false`}, {`canary`, `""`}, {`[a]`, `[]`}, {`[a, b]`, `[a]`}, {`""`, `false`}, {`"0"`, `0`}, {`a`, `"{}"`}} {
		w := setWithTheCommit(t, set("app, helm: {valuesObject: {debug: "+step[1]+"}}"), synced("a", "2"))
		has := func(value string) {
			source := `source: {helm: {valuesObject: {debug: ` + value + `}}}`
			w.Patch("Application/a", `{spec: {`+source+`}, status: {sync: {comparedTo: {`+source+`}}}}`)
		}
		has(step[0])
		w.Requires(verdict.Pending, "StaleStatus", "source.helm.valuesObject.debug")
		has(step[1])
		w.RequiresGaps()
	}
}
