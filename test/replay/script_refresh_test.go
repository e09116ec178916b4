package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/recording"
)

// In these scripts no controller looks at a repository unless it is asked to. Each takes a second to answer.

const (
	refresh     = " --refresh"
	requestedAt = "reconcile.fluxcd.io/requestedAt"
)

// repository has the commit that each source or Application would find, by its name. The default is commit 2.
type repository map[string]string

func (r repository) head(name string) string {
	_, name, _ = strings.Cut(name, "/")
	if r[name] == "" {
		return "2"
	}
	return r[name]
}

// answers plays source-controller, and has the Kustomizations of each source apply what it has fetched.
func (s fluxScript) answers(heads repository, fed map[string][]string) fluxScript {
	s.OnRequest(func(r recording.Request) {
		_, source, _ := strings.Cut(r.Name, "/")
		s.After(time.Second, func() {
			digit := heads.head(r.Name)
			s.fetches(source, digit)
			s.Patch(r.Name, fmt.Sprintf("status: {lastHandledReconcileAt: %q}", r.Annotations[requestedAt]))
			s.After(time.Second, func() {
				for _, name := range fed[source] {
					s.applies(name, digit)
				}
			})
		})
	})
	return s
}

func oneSource() map[string][]string { return map[string][]string{"repo": {"root", "app"}} }

// twoSources has the child fed from the source own, whose repository may be the parent's.
func twoSources(url string, heads repository) fluxScript {
	s := newFluxScript()
	s.addSource("own", url, "main", "1")
	s.Patch("Kustomization/app", "spec: {sourceRef: {name: own}}")
	return s.answers(heads, map[string][]string{"repo": {"root"}, "own": {"app"}})
}

const (
	sameRepository  = "https://git.example.com/shop"
	otherRepository = "https://git.example.com/other"
)

// answers plays Argo CD's controllers.
func (s argoScript) answers(heads repository) argoScript {
	s.OnRequest(func(r recording.Request) {
		s.After(time.Second, func() {
			if kind, name, _ := strings.Cut(r.Name, "/"); kind == "Application" {
				s.syncs(name, heads.head(r.Name))
			}
			s.removesRequest(r)
		})
	})
	return s
}

func (s argoScript) removesRequest(r recording.Request) {
	for annotation := range r.Annotations {
		s.Patch(r.Name, fmt.Sprintf("metadata: {annotations: {%s: null}}", annotation))
	}
}

func requiresRequests(t *testing.T, s *recording.Script, want ...string) {
	t.Helper()
	var got []string
	for _, r := range s.Requests() {
		got = append(got, r.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("it has written to %v, want %v", got, want)
	}
}

// getsImage rolls the Deployment web over to another image at once.
func getsImage(s *recording.Script, tag string) {
	container := `containers: [{name: main, image: "acme/web:` + tag + `", readinessProbe: {tcpSocket: {port: 80}}}]`
	s.Patch("Pod/web", "spec: {"+container+"}")
	s.Patch("ReplicaSet/web", "spec: {template: {spec: {"+container+"}}}")
	s.Patch("Deployment/web", "spec: {template: {spec: {"+container+"}}}")
}

func TestNothingIsWrittenWithoutRefresh(t *testing.T) {
	s := newFluxScript().answers(nil, oneSource())
	requires(t, s.Script, child+yours, timesOut("AwaitingChange", ""))
	requiresRequests(t, s.Script)
}

func TestNothingIsWrittenForAChangeThatIsThere(t *testing.T) {
	s := newFluxScript().answers(nil, oneSource())
	requires(t, s.Script, "kustomization/root --expect-revision=1111111"+refresh, passes(0))
	requires(t, s.Script, "deploy/web --strict"+refresh, passes(0))
	requiresRequests(t, s.Script)
}

func TestSourcesAreAskedFromTheTop(t *testing.T) {
	for _, target := range []string{"kustomization/root", child} {
		for _, expects := range []string{yours, ""} {
			s := twoSources(sameRepository, nil)
			requires(t, s.Script, target+expects+refresh+" --strict", passes(2*time.Second))
			requiresRequests(t, s.Script, "GitRepository/repo", "GitRepository/own")

			a := newArgoScript(tracked).answers(nil)
			requires(t, a.Script, strings.Replace(target, "kustomization", "application", 1)+expects+refresh+" --strict", passes(2*time.Second))
			requiresRequests(t, a.Script, "Application/root", "Application/app")
		}
	}
}

func TestSourceOffThePathIsLeftAlone(t *testing.T) {
	for _, expects := range []string{yours, ""} {
		s := twoSources(otherRepository, nil)
		requires(t, s.Script, "kustomization/root"+expects+refresh, passes(2*time.Second))
		requiresRequests(t, s.Script, "GitRepository/repo")
	}
	s := twoSources(otherRepository, nil)
	requires(t, s.Script, child+yours+refresh, passes(2*time.Second))
	requiresRequests(t, s.Script, "GitRepository/own")
}

// With no commit named, nothing says which of the two repositories has had the push.
func TestParentFromAnotherRepositoryLooksFirst(t *testing.T) {
	for _, expects := range []string{"", " --expect-image=acme/web:1"} {
		s := twoSources(otherRepository, repository{"own": "1"})
		requires(t, s.Script, child+expects+refresh+" --strict", passes(3*time.Second))
		if requiresRequests(t, s.Script, "GitRepository/repo", "GitRepository/own"); s.Requests()[1].At < 2*time.Second {
			t.Error("the target was asked before its parent had applied its spec")
		}

		a := newArgoScript(tracked)
		a.OnRequest(func(r recording.Request) { a.After(time.Second, func() { a.removesRequest(r) }) })
		const source = `source: {repoURL: "https://git.example.com/shop", path: ., targetRevision: shop-v1.2.3}`
		a.Patch("Application/app", `{spec: {`+source+`}, status: {sync: {comparedTo: {`+source+`}}, operationState: {syncResult: {`+source+`}}}}`)
		requires(t, a.Script, application+expects+refresh+" --strict", passes(2*time.Second))
		requiresRequests(t, a.Script, "Application/root", "Application/app")
	}
}

func TestParentFromAnotherRepositoryThatIsInTroubleLeavesAGap(t *testing.T) {
	s := twoSources(otherRepository, nil)
	s.Patch("GitRepository/repo", "spec: {suspend: true}")
	requires(t, s.Script, child+refresh, passes(2*time.Second, "EmptyExpectation").saying("kustomization/root"))

	s = twoSources(otherRepository, nil).answers(nil, map[string][]string{"own": {"app"}})
	s.After(2*time.Second, func() { s.failsOn("root", "2", "BuildFailed", "no such file") })
	requires(t, s.Script, child+refresh, passes(4*time.Second, "EmptyExpectation").saying("no such file"))
}

func TestChildMayFindALaterCommitThanItsParentDid(t *testing.T) {
	for _, expects := range []string{"", " --expect-image=acme/web:1"} {
		a := newArgoScript(tracked).answers(repository{"app": "3"})
		requires(t, a.Script, "application/root"+expects+refresh+" --strict", passes(2*time.Second))
		s := twoSources(sameRepository, repository{"own": "3"})
		requires(t, s.Script, "kustomization/root"+expects+refresh+" --strict", passes(4*time.Second))
		requiresRequests(t, s.Script, "GitRepository/repo", "GitRepository/own")
	}
}

func TestFailureOfThePreviousCommitEndsNothingWhileTheImageIsAwaited(t *testing.T) {
	s := newFluxScript().answers(repository{"repo": "1"}, nil)
	crash(s.Script, "web", anHour, 9)
	s.failsOn("app", "1", "HealthCheckFailed", "timeout waiting for Deployment/shop/web")
	s.After(2*time.Minute, func() {
		s.fetches("repo", "2")
		s.applies("root", "2")
		getsImage(s.Script, "2")
		heal(s.Script, "web")
		s.applies("app", "2")
	})
	requires(t, s.Script, child+" --expect-image=acme/web:2"+refresh, passes(2*time.Minute))

	hasFailed := func() argoScript {
		a := newArgoScript(withNoParent)
		a.Patch("Application/app", `status: {sync: {status: OutOfSync}, operationState: {phase: Failed, message: "a hook has failed"}}`)
		a.OnRequest(a.removesRequest)
		return a
	}
	a := hasFailed()
	a.After(20*time.Second, func() { getsImage(a.Script, "2"); a.syncs("app", "2") })
	requires(t, a.Script, application+" --expect-image=acme/web:2"+refresh, passes(20*time.Second))
	requires(t, hasFailed().Script, application+" --expect-image=acme/web:1"+refresh, fails(0, "SyncFailed", "commit 1111111"))
}

func TestImageThatIsThereDoesNotStandInForAFetch(t *testing.T) {
	s := newFluxScript()
	s.addSource("own", otherRepository, "main", "1")
	s.Patch("Kustomization/app", "spec: {sourceRef: {name: own}}")
	s.OnRequest(func(r recording.Request) {
		if r.Name == "GitRepository/own" {
			s.sets(r.Name, s.condition("Ready", "False", "GitOperationFailed", "connection reset"))
		}
		s.Patch(r.Name, fmt.Sprintf("status: {lastHandledReconcileAt: %q}", r.Annotations[requestedAt]))
	})
	requires(t, s.Script, "kustomization/root --expect-image=acme/web:1"+refresh, timesOut("", "connection reset"))
}

func TestParentIsAskedOnceTheTargetsSourceLacksTheCommit(t *testing.T) {
	s := twoSources(otherRepository, repository{"own": "1"})
	requires(t, s.Script, child+yours+refresh, passes(3*time.Second))
	requiresRequests(t, s.Script, "GitRepository/own", "GitRepository/repo")
}

func TestPinnedTargetTakesItsParentsLatestCommit(t *testing.T) {
	s := pinnedChild(repository{"own": "1"})
	got := requires(t, s.Script, child+refresh+" --strict", passes(2*time.Second))
	requiresRequests(t, s.Script, "GitRepository/repo", "GitRepository/own")
	if version := got.Objects[0].Version; !strings.Contains(version, "2222222") {
		t.Errorf("it has passed on %s", version)
	}
}

func TestItAsksAgainAtDoublingIntervals(t *testing.T) {
	s := newFluxScript().answers(repository{"repo": "1"}, nil)
	requires(t, s.Script, "kustomization/root"+yours+refresh, timesOut("AwaitingChange", ""))
	var seconds []int
	for _, r := range s.Requests() {
		seconds = append(seconds, int(r.At.Seconds()))
	}
	if want := []int{0, 5, 15, 35, 75, 135, 195, 255}; !slices.Equal(seconds, want) {
		t.Errorf("it has asked at %v, want %v", seconds, want)
	}
}

func TestOpenRequestIsNotRepeated(t *testing.T) {
	s := newFluxScript()
	s.OnRequest(func(recording.Request) {})
	requires(t, s.Script, "kustomization/root"+refresh, timesOut("AwaitingChange", "gitrepository/repo has been asked to refresh"))
	requiresRequests(t, s.Script, "GitRepository/repo")
}

// The look that answers it may have begun before the push.
func TestRequestFromBeforeTheWaitIsNoEvidence(t *testing.T) {
	s := newArgoScript(withNoParent).answers(nil)
	s.Patch("Application/app", "metadata: {annotations: {argocd.argoproj.io/refresh: hard}}")
	s.After(20*time.Second, func() { s.Patch("Application/app", "metadata: {annotations: {argocd.argoproj.io/refresh: null}}") })
	got := requires(t, s.Script, application+refresh, passes(21*time.Second))
	if requests := s.Requests(); len(requests) != 1 || requests[0].At < 20*time.Second || got.Objects[0].Version != "commit 2222222" {
		t.Errorf("it has passed on %s after %+v", got.Objects[0].Version, requests)
	}
}

func TestAnswerToAnotherWaitsLaterRequestCounts(t *testing.T) {
	s := newFluxScript()
	s.OnRequest(func(r recording.Request) {
		s.Patch(r.Name, "metadata: {annotations: {"+requestedAt+": theirs}}")
		s.After(time.Second, func() {
			s.fetches("repo", "2")
			s.Patch(r.Name, "status: {lastHandledReconcileAt: theirs}")
			s.applies("root", "2")
			s.applies("app", "2")
		})
	})
	requires(t, s.Script, "kustomization/root"+refresh, passes(time.Second))
	requiresRequests(t, s.Script, "GitRepository/repo")
}

func TestSuspendedSourceIsNotAsked(t *testing.T) {
	for _, expects := range []string{yours, "", " --expect-image=acme/web:1"} {
		s := newFluxScript().answers(nil, oneSource())
		s.Patch("GitRepository/repo", "spec: {suspend: true}")
		requires(t, s.Script, "kustomization/root"+expects+refresh, timesOut("Suspended", "gitrepository/repo is suspended"))
		requiresRequests(t, s.Script)
	}
}

func TestFetchThatFailsGivesNoRevision(t *testing.T) {
	s := newFluxScript()
	s.OnRequest(func(r recording.Request) {
		s.sets(r.Name, s.condition("Ready", "False", "GitOperationFailed", "authentication required"))
		s.Patch(r.Name, fmt.Sprintf("status: {lastHandledReconcileAt: %q}", r.Annotations[requestedAt]))
	})
	requires(t, s.Script, "kustomization/root"+refresh, timesOut("SourceNotReady", "authentication required"))
	if len(s.Requests()) < 2 {
		t.Error("it has not asked again")
	}
}

func TestForbiddenRequest(t *testing.T) {
	s := newFluxScript()
	requires(t, s.Script, "kustomization/root"+refresh, ending{result: result.Error, reason: "Forbidden", says: "patch gitrepositories"})
	requires(t, s.Script, "kustomization/root --expect-image=acme/web:1"+refresh, passes(0, "EmptyExpectation"))
	s.At(time.Minute)
	s.fetches("repo", "2")
	s.applies("root", "2")
	s.applies("app", "2")
	requires(t, s.Script, "kustomization/root"+yours+refresh, passes(time.Minute))
	requiresRequests(t, s.Script, "GitRepository/repo", "GitRepository/repo", "GitRepository/repo")
}

func TestChangeOfConfigAloneIsWaitedFor(t *testing.T) {
	for _, url := range []string{sameRepository, otherRepository} {
		s := twoSources(url, nil)
		s.After(3*time.Second, func() { crash(s.Script, "web", s.Now(), 1) })
		s.After(20*time.Second, func() { crash(s.Script, "web", s.Now(), 5) })
		requires(t, s.Script, "kustomization/root --expect-image=acme/web:1"+refresh, fails(20*time.Second, "CrashLoopBackOff", ""))
		requiresRequests(t, s.Script, "GitRepository/repo", "GitRepository/own")
	}
}

// A bot commits the image some time after the pipeline has begun to wait.
func TestLatestRevisionMovesOnUntilTheImageComes(t *testing.T) {
	heads := repository{}
	s := newArgoScript(withNoParent).answers(heads)
	s.After(10*time.Second, func() { heads["app"] = "3" })
	s.After(16500*time.Millisecond, func() { getsImage(s.Script, "2") })
	got := requires(t, s.Script, application+" --expect-image=acme/web:2 --strict"+refresh, passes(16*time.Second))
	if version := got.Objects[0].Version; version != "commit 3333333" {
		t.Errorf("it has passed on %s", version)
	}
}

func TestLatestRevisionStaysOnceItIsKnown(t *testing.T) {
	for _, expects := range []string{"", " --expect-image=acme/web:1"} {
		s := newArgoScript(withNoParent).answers(nil)
		crash(s.Script, "web", anHour, 0)
		s.After(2*time.Second, func() {
			s.syncs("app", "3")
			heal(s.Script, "web")
		})
		requires(t, s.Script, application+expects+refresh, fails(2*time.Second, "Superseded", "commit 2222222"))
	}
}

func TestAnswerTiesARenderErrorToTheChange(t *testing.T) {
	for _, expects := range []string{yours, ""} {
		s := newArgoScript(withNoParent)
		s.Patch("Application/app", `status: {sync: {status: Unknown, revision: main},
			conditions: [{type: ComparisonError, message: "nowhere.yaml: no such file", lastTransitionTime: `+s.Timestamp(anHour)+`}]}`)
		s.OnRequest(s.removesRequest)
		requires(t, s.Script, application+expects+refresh, fails(3*time.Second, "ComparisonError", "no such file"))
	}
}

func TestRenderErrorFromBeforeTheWaitEndsNothingWhileTheImageIsAwaited(t *testing.T) {
	const failure = `status: {sync: {status: Unknown, revision: main}, conditions: [{type: ComparisonError, message: "no such file"}]}`
	broken := func(since time.Duration) argoScript {
		s := newArgoScript(withNoParent)
		s.OnRequest(func(r recording.Request) { s.After(time.Second, func() { s.removesRequest(r) }) })
		if since < 0 {
			s.Patch("Application/app", failure)
		} else {
			s.After(since, func() { s.Patch("Application/app", failure) })
		}
		return s
	}
	const awaited, running = application + refresh + " --expect-image=acme/web:2", application + refresh + " --expect-image=acme/web:1"
	s := broken(anHour)
	s.After(time.Minute, func() {
		getsImage(s.Script, "2")
		s.Patch("Application/app", `status: {conditions: null}`)
		s.syncs("app", "2")
	})
	requires(t, s.Script, awaited, passes(time.Minute))
	requires(t, broken(anHour).Script, awaited, timesOut("AwaitingChange", "no such file"))
	requires(t, broken(anHour).Script, running, fails(3*time.Second, "ComparisonError", "no such file"))
	requires(t, broken(time.Second/2).Script, awaited, fails(3*time.Second, "ComparisonError", "no such file"))
}

func TestHundredApplicationsAreAskedAFewAtATime(t *testing.T) {
	s := argoScript{recording.NewScript(shop)}
	var resources []string
	for i := range 100 {
		s.addApplication(fmt.Sprint("app", i), withNoParent)
		resources = append(resources, fmt.Sprint(appResource, i))
	}
	s.addApplication("root", withNoParent, resources...)
	requires(t, s.answers(nil).Script, "application/root"+yours+refresh, passes(21*time.Second))
	requests := s.Requests()
	if len(requests) != 101 {
		t.Fatalf("there are %d requests", len(requests))
	}
	for i := 5; i < len(requests); i++ {
		if requests[i].At-requests[i-5].At < time.Second {
			t.Fatalf("six requests are open at %s", requests[i].At)
		}
	}
}

func TestApplicationSetRunsItsGeneratorsFirst(t *testing.T) {
	for _, target := range []string{"applicationset/set", application} {
		for _, expects := range []string{yours, ""} {
			s := newArgoScript(ownedByASet).answers(nil)
			s.Create(`{kind: ApplicationSet, metadata: {name: set}, status: {conditions: [{type: ResourcesUpToDate, status: "True"}]},
				spec: {generators: [{git: {repoURL: "https://git.example.com/shop", revision: main}}], template: {spec: {` + argoSpec + `}}}}`)
			requires(t, s.Script, target+expects+refresh+" --strict", passes(2*time.Second))
			requiresRequests(t, s.Script, "ApplicationSet/set", "Application/app")
		}
	}
}

// Before Argo CD 3.5, a comparison can remove the request before the hydrator has seen it.
func TestHydratorIsAskedUntilItHasLooked(t *testing.T) {
	s := newArgoScript(withNoParent)
	const hydrator = `sourceHydrator: {drySource: {repoURL: "https://git.example.com/shop", targetRevision: main}}`
	hydrates := func(dry, hydrated string) {
		operation := fmt.Sprintf(`{phase: Hydrated, startedAt: %s, drySHA: %q, hydratedSHA: %q, %s}`, s.Timestamp(s.Now()), commit(dry), commit(hydrated), hydrator)
		s.Patch("Application/app", "status: {sourceHydrator: {currentOperation: "+operation+", lastSuccessfulOperation: "+operation+"}}")
		s.syncs("app", hydrated)
	}
	s.Patch("Application/app", "spec: {source: null, "+hydrator+"}")
	hydrates("1", "7")
	s.OnRequest(func(r recording.Request) {
		if len(s.Requests()) > 1 && r.Annotations["argocd.argoproj.io/hydrate"] == "normal" {
			hydrates("2", "8")
		}
		s.removesRequest(r)
	})
	requires(t, s.Script, application+refresh, passes(5*time.Second))
}

func TestDeletedApplicationLeavesItsPodsWithoutAFinalizer(t *testing.T) {
	const gone = application + " --for=delete --wait-for-old-pods"
	s := newArgoScript(withNoParent)
	s.At(time.Second).Delete("Application/app")
	requires(t, s.Script, application+" --for=delete", passes(time.Second))
	requires(t, s.Script, gone, timesOut("NotDeleted", "deployment/web"))
	s.At(time.Minute).Delete("Deployment/web").Delete("ReplicaSet/web").At(2 * time.Minute).Delete("Pod/web")
	requires(t, s.Script, gone+" --strict", passes(2*time.Minute))
	requires(t, s.Script, "application/other --for=delete --wait-for-old-pods", passes(0, "NotApplied").saying("finalizer"))
}

func TestRenderErrorOfAChildCountsOnceItsParentHasLooked(t *testing.T) {
	s := newArgoScript(tracked)
	s.OnRequest(func(r recording.Request) {
		if r.Name == "Application/root" {
			s.syncs("root", "2")
		} else {
			s.Patch(r.Name, `status: {sync: {status: Unknown, revision: main},
				conditions: [{type: ComparisonError, message: "nowhere.yaml: no such file", lastTransitionTime: `+s.Timestamp(0)+`}]}`)
		}
		s.removesRequest(r)
	})
	requires(t, s.Script, application+refresh, fails(3*time.Second, "ComparisonError", "no such file"))
}

func pinnedChild(heads repository) fluxScript {
	s := twoSources(otherRepository, heads)
	s.Patch("GitRepository/own", "spec: {ref: {branch: null, tag: v1.0.0}}")
	return s
}

func TestParentOfAPinnedTargetIsAskedUntilTheImageComes(t *testing.T) {
	heads := repository{"repo": "1", "own": "1"}
	s := pinnedChild(heads)
	s.After(10*time.Second, func() { heads["repo"] = "2" })
	s.After(17500*time.Millisecond, func() { getsImage(s.Script, "2") })
	got := requires(t, s.Script, child+" --expect-image=acme/web:2 --strict"+refresh, passes(17*time.Second))
	if version := got.Objects[0].Version; !strings.Contains(version, "2222222") {
		t.Errorf("it has passed on %s", version)
	}
}

func TestPinnedTargetKeepsItsParentsCommitWhileThatFetchesAgain(t *testing.T) {
	s := pinnedChild(repository{"own": "1"})
	crash(s.Script, "web", anHour, 0)
	s.After(2500*time.Millisecond, func() {
		s.sets("GitRepository/repo", s.condition("Reconciling", "True", "Progressing", "reconciliation in progress"))
		heal(s.Script, "web")
	})
	got := requires(t, s.Script, child+" --expect-image=acme/web:1 --strict"+refresh, passes(2*time.Second))
	if version := got.Objects[0].Version; !strings.Contains(version, "2222222") {
		t.Errorf("it has passed on %s", version)
	}
}
