package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/recording"
)

// fluxScript has the GitRepository repo at commit 1, and the Kustomization root, which applies the Kustomization app, which
// applies the Deployment web.
type fluxScript struct{ *recording.Script }

const (
	child = "kustomization/app"
	web   = "shop_web_apps_Deployment"
	app   = "shop_app_kustomize.toolkit.fluxcd.io_Kustomization"
)

func newFluxScript() fluxScript {
	s := fluxScript{recording.NewScript(shop, deployment("web")...)}
	s.addSource("repo", "https://git.example.com/shop", "main", "1")
	s.addKustomization("root", "", app)
	s.addKustomization("app", "root", web)
	return s
}

func (s fluxScript) condition(kind, status, reason, message string) string {
	return fmt.Sprintf(`{type: %s, status: %q, reason: %s, message: %q, lastTransitionTime: %s}`, kind, status, reason, message, s.Timestamp(s.Now()))
}

// sets gives an object these conditions.
func (s fluxScript) sets(name string, conditions ...string) {
	s.Patch(name, `status: {conditions: [`+strings.Join(conditions, ", ")+`]}`)
}

func (s fluxScript) addSource(name, url, branch, digit string) {
	s.Create(fmt.Sprintf(`{kind: GitRepository, metadata: {name: %s}, spec: {url: %q, ref: {branch: %s}}, status: {observedGeneration: 1}}`, name, url, branch))
	s.fetches(name, digit)
}

func (s fluxScript) fetches(name, digit string) {
	s.Patch("GitRepository/"+name, fmt.Sprintf(`status: {artifact: {revision: "main@sha1:%s", lastUpdateTime: %s}}`, commit(digit), s.Timestamp(s.Now())))
	s.sets("GitRepository/"+name, s.condition("Ready", "True", "Succeeded", "stored artifact"))
}

func inventory(ids ...string) string {
	var entries []string
	for _, id := range ids {
		entries = append(entries, "{id: "+id+", v: v1}")
	}
	return "inventory: {entries: [" + strings.Join(entries, ", ") + "]}"
}

func appliedBy(parent string) string {
	return fmt.Sprintf(`labels: {kustomize.toolkit.fluxcd.io/name: %q, kustomize.toolkit.fluxcd.io/namespace: shop}`, parent)
}

func (s fluxScript) addKustomization(name, parent string, lists ...string) {
	s.Create(fmt.Sprintf(`{kind: Kustomization, metadata: {name: %s, %s}, spec: {sourceRef: {kind: GitRepository, name: repo}},
		status: {observedGeneration: 1, %s}}`, name, appliedBy(parent), inventory(lists...)))
	s.applies(name, "1")
}

func (s fluxScript) applies(name, digit string) {
	revision := "main@sha1:" + commit(digit)
	s.Patch("Kustomization/"+name, fmt.Sprintf(`status: {lastAppliedRevision: %q, lastAttemptedRevision: %[1]q}`, revision))
	s.sets("Kustomization/"+name, s.condition("Ready", "True", "ReconciliationSucceeded", "Applied revision: "+revision))
}

func (s fluxScript) checksHealth(name, digit string) {
	revision := "main@sha1:" + commit(digit)
	message := "Running health checks for revision " + revision + " with a timeout of 5m0s"
	s.Patch("Kustomization/"+name, fmt.Sprintf(`status: {lastAttemptedRevision: %q}`, revision))
	s.sets("Kustomization/"+name, s.condition("Reconciling", "True", "Progressing", message),
		s.condition("Ready", "Unknown", "Progressing", "Reconciliation in progress"), s.condition("Healthy", "Unknown", "Progressing", message))
}

func (s fluxScript) failsOn(name, digit, reason, message string) {
	s.Patch("Kustomization/"+name, fmt.Sprintf(`status: {lastAttemptedRevision: "main@sha1:%s"}`, commit(digit)))
	s.sets("Kustomization/"+name, s.condition("Ready", "False", reason, message))
}

func (s fluxScript) awaits(name, dependency string) {
	s.Patch("Kustomization/"+name, `spec: {dependsOn: [{name: `+dependency+`}]}`)
	s.sets("Kustomization/"+name, s.condition("Ready", "False", "DependencyNotReady", "dependency 'shop/"+dependency+"' is not ready"))
}

// childIsFirst has the commit fetched, and applied by the child alone.
func childIsFirst() fluxScript {
	s := newFluxScript()
	s.At(0)
	s.fetches("repo", "2")
	s.applies("app", "2")
	return s
}

func TestChildWaitsWhileItsParentEndsAnEarlierHealthCheck(t *testing.T) {
	s := childIsFirst()
	s.checksHealth("root", "1")
	crash(s.Script, "web", 0, 9)
	requires(t, s.Script, child+yours, timesOut("", "it must first finish an earlier health check"))

	s.At(3 * time.Minute)
	s.applies("root", "2")
	heal(s.Script, "web")
	requires(t, s.Script, child+yours, passes(3*time.Minute))
}

func TestParentNeedNotBeHealthyOnceItHasAppliedTheCommit(t *testing.T) {
	s := childIsFirst()
	s.At(time.Minute)
	s.checksHealth("root", "2")
	requires(t, s.Script, child+yours+" --strict", passes(time.Minute))
}

func TestChildWaitsForWhatItsParentDependsOn(t *testing.T) {
	start := func() fluxScript {
		s := newFluxScript()
		s.addKustomization("infra", "")
		s.At(0)
		s.fetches("repo", "2")
		s.applies("app", "2")
		s.awaits("root", "infra")
		s.failsOn("infra", "1", "BuildFailed", "an earlier mistake")
		s.At(time.Minute)
		return s
	}
	s := start()
	s.applies("infra", "2")
	s.At(2 * time.Minute)
	s.applies("root", "2")
	requires(t, s.Script, child+yours, passes(2*time.Minute))

	s = start()
	s.failsOn("infra", "2", "BuildFailed", "no such file")
	requires(t, s.Script, child+yours, fails(time.Minute, "BuildFailed", "kustomization/infra: commit 2222222 has failed: no such file"))
}

func TestParentThatIsOffThePath(t *testing.T) {
	s := childIsFirst()
	requires(t, s.Script, child+yours, timesOut("", "kustomization/root"))
	requires(t, s.Script, child+yours+" --exclude=kustomization/root --strict", passes(0))

	s.addSource("fleet", "https://git.example.com/fleet", "main", "7")
	s.Patch("Kustomization/root", `spec: {sourceRef: {name: fleet}}`)
	s.failsOn("root", "7", "BuildFailed", "someone else's mistake")
	requires(t, s.Script, child+yours+" --strict", passes(0))
}

func TestUpstreamThatMayNotBeReadIsUnchecked(t *testing.T) {
	s := childIsFirst()
	s.Patch("Kustomization/app", `metadata: {labels: {kustomize.toolkit.fluxcd.io/name: null,
		resourceset.fluxcd.controlplane.io/name: tenants, resourceset.fluxcd.controlplane.io/namespace: shop}}`)
	s.Forbid("ResourceSet")
	requires(t, s.Script, child+yours, passes(0, "Forbidden"))
	requires(t, s.Script, child+yours+" --strict", fails(0, "Forbidden", "resourceset/tenants"))
}

func TestChildFromElsewhereTakesItsParentsCommit(t *testing.T) {
	start := func(url, branch string) fluxScript {
		s := newFluxScript()
		s.addSource("own", url, branch, "7")
		s.Patch("Kustomization/app", `spec: {sourceRef: {name: own}}`)
		s.applies("app", "7")
		s.At(time.Minute)
		s.fetches("repo", "2")
		s.applies("root", "2")
		return s
	}
	requires(t, start("https://git.example.com/web", "main").Script, child+yours+" --strict", passes(time.Minute))

	// The commit may be merged into the child's own branch, and then the parent's having it shows nothing.
	s := start("https://git.example.com/shop", "production")
	requires(t, s.Script, child+yours, timesOut("AwaitingChange", "it has commit 7777777"))
	s.At(2 * time.Minute)
	s.fetches("own", "2")
	s.applies("app", "2")
	requires(t, s.Script, child+yours, passes(2*time.Minute))
}

func TestCommitThatAlreadyCrashesFailsAgain(t *testing.T) {
	s := newFluxScript()
	s.At(-20 * time.Minute)
	s.fetches("repo", "2")
	s.applies("root", "2")
	s.applies("app", "2")
	crash(s.Script, "web", -time.Minute, 9)
	for _, target := range []string{child, "kustomization/root"} {
		requires(t, s.Script, target+yours, fails(0, "CrashLoopBackOff", "deployment/web"))
	}
}

func TestRequestToReconcileHidesNoFault(t *testing.T) {
	s := childIsFirst()
	s.applies("root", "2")
	s.checksHealth("app", "2")
	s.Patch("Kustomization/app", `metadata: {annotations: {reconcile.fluxcd.io/requestedAt: now}}`)
	s.Patch("Deployment/web", `status: {readyReplicas: 0, availableReplicas: 0}`)
	s.Patch("Pod/web", `{metadata: {creationTimestamp: `+s.Timestamp(0)+`}, status: {phase: Pending, conditions: null,
		containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff, message: "acme/web:2: not found"}}}]}}`)
	requires(t, s.Script, child+yours, fails(0, "ImagePullBackOff", "deployment/web"))
}

func TestResourceSetIsFollowedInBothDirections(t *testing.T) {
	start := func() fluxScript {
		s := newFluxScript()
		s.Create(`{kind: ResourceSet, metadata: {name: tenants, ` + appliedBy("root") + `}, status: {observedGeneration: 1, ` + inventory(app) + `}}`)
		s.sets("ResourceSet/tenants", s.condition("Ready", "True", "ReconciliationSucceeded", "Reconciliation finished"))
		s.Patch("Kustomization/root", `status: {`+inventory("shop_tenants_fluxcd.controlplane.io_ResourceSet")+`}`)
		s.Patch("Kustomization/app", `metadata: {labels: {kustomize.toolkit.fluxcd.io/name: null,
			resourceset.fluxcd.controlplane.io/name: tenants, resourceset.fluxcd.controlplane.io/namespace: shop}}`)
		s.At(0)
		s.fetches("repo", "2")
		return s
	}
	for _, target := range []string{"kustomization/root", "resourceset/tenants", child} {
		for _, late := range [][2]string{{"root", "app"}, {"app", "root"}} {
			s := start()
			s.applies(late[0], "2")
			s.At(time.Minute)
			s.applies(late[1], "2")
			requires(t, s.Script, target+yours+" --strict", passes(time.Minute))

			crash(s.Script, "web", time.Minute, 9)
			requires(t, s.Script, target+yours, fails(time.Minute, "CrashLoopBackOff", "deployment/web"))
		}
	}
}

func TestParentIsAwaitedThoughNothingIsFollowedDownwards(t *testing.T) {
	requires(t, childIsFirst().Script, child+yours+" --follow=false", timesOut("AwaitingChange", "kustomization/root"))
}

func TestParentOnAnotherBranchOrArtifactMustGetTheCommit(t *testing.T) {
	for _, kind := range []string{"branch", "oci"} {
		t.Run(kind, func(t *testing.T) {
			s := newFluxScript()
			s.addSource("own", "https://git.example.com/web", "main", "7")
			s.Patch("Kustomization/app", `{metadata: {`+appliedBy("mid")+`}, spec: {sourceRef: {name: own}}}`)
			s.applies("app", "7")
			s.addKustomization("mid", "root", app)
			if kind == "branch" {
				s.addSource("prod", "https://git.example.com/shop", "production", "1")
				s.Patch("Kustomization/mid", `spec: {sourceRef: {name: prod}}`)
			} else {
				rev := "latest@sha256:" + commit("a") + "aaaaaaaaaaaaaaaaaaaaaaaa"
				s.Create(fmt.Sprintf(`{kind: OCIRepository, metadata: {name: built}, spec: {url: "oci://r.example.com/shop", ref: {tag: latest}},
					status: {observedGeneration: 1, conditions: [{type: Ready, status: "True"}], artifact: {revision: %q,
					metadata: {org.opencontainers.image.revision: "main@sha1:%s", org.opencontainers.image.source: "https://git.example.com/shop"}}}}`, rev, commit("1")))
				s.Patch("Kustomization/mid", fmt.Sprintf(`{spec: {sourceRef: {kind: OCIRepository, name: built}}, status: {lastAppliedRevision: %q, lastAttemptedRevision: %[1]q}}`, rev))
			}
			s.At(0)
			s.fetches("repo", "2")
			s.applies("root", "2")
			requires(t, s.Script, "kustomization/mid"+yours+" --strict", timesOut("", ""))
			requires(t, s.Script, child+yours+" --strict", timesOut("", ""))
		})
	}
}

func TestParentMayBeSuspendedAfterItHasAppliedTheCommit(t *testing.T) {
	s := childIsFirst()
	s.applies("root", "2")
	s.Patch("Kustomization/root", `{metadata: {generation: 2}, spec: {suspend: true},
		status: {conditions: [{type: Ready, status: "True", reason: ReconciliationSucceeded, observedGeneration: 1}]}}`)
	requires(t, s.Script, child+yours, passes(0))
}

func TestCommitMayGiveTheChildAnotherSource(t *testing.T) {
	for _, pinnedAt := range []time.Duration{-time.Minute, time.Minute} {
		s := newFluxScript()
		s.At(-2 * time.Minute)
		s.fetches("repo", "2")
		s.applies("app", "2")
		s.At(pinnedAt)
		s.addSource("own", "https://git.example.com/web", "main", "7")
		s.Patch("Kustomization/app", `spec: {sourceRef: {name: own}}`)
		s.applies("root", "2")
		s.applies("app", "7")
		requires(t, s.Script, child+yours, passes(max(0, pinnedAt)))
	}
}

func TestResourceSetNeedNotBeHealthy(t *testing.T) {
	s := newFluxScript()
	s.Create(`{kind: ResourceSet, metadata: {name: tenants, ` + appliedBy("root") + `}, spec: {wait: true}, status: {observedGeneration: 1, ` + inventory(app) + `}}`)
	s.Patch("Kustomization/app", `metadata: {labels: {kustomize.toolkit.fluxcd.io/name: null,
		resourceset.fluxcd.controlplane.io/name: tenants, resourceset.fluxcd.controlplane.io/namespace: shop}}`)
	s.At(0)
	s.fetches("repo", "2")
	s.applies("root", "2")
	s.applies("app", "2")
	s.sets("ResourceSet/tenants", s.condition("Ready", "False", "ReconciliationFailed", "health check failed: timeout waiting for: [Kustomization/other/other]"))
	requires(t, s.Script, child+yours, passes(0))
}

func TestChainOfParentsPastTheLimitIsAGap(t *testing.T) {
	s := childIsFirst()
	s.applies("root", "2")
	below := "root"
	for i := range 6 {
		name := fmt.Sprint("up", i)
		s.addKustomization(name, "")
		s.Patch("Kustomization/"+below, "metadata: {"+appliedBy(name)+"}")
		if below = name; i < 5 {
			s.applies(name, "2")
		}
	}
	requires(t, s.Script, child+yours, passes(0, "TooDeep"))
}

func TestCommitThatGivesTheChildsSourceAMissingTagFails(t *testing.T) {
	s := newFluxScript()
	s.addSource("own", "https://git.example.com/web", "main", "7")
	s.Patch("Kustomization/app", `spec: {sourceRef: {name: own}}`)
	s.applies("app", "7")
	s.At(time.Minute)
	s.fetches("repo", "2")
	s.Patch("GitRepository/own", `{metadata: {generation: 2}, spec: {ref: {tag: v9}}}`)
	s.Patch("GitRepository/own", `status: {conditions: [{type: Ready, status: "False", observedGeneration: 2, reason: GitOperationFailed,
		message: no such tag, lastTransitionTime: `+s.Timestamp(s.Now())+`}]}`)
	s.applies("root", "2")
	requires(t, s.Script, child+yours, fails(time.Minute, "SourceNotReady", "gitrepository/own is not ready: no such tag"))
}

func TestParentThatHadTheCommitOnlyUnderItsPreviousSpecIsAwaited(t *testing.T) {
	s := newFluxScript()
	s.addKustomization("top", "")
	s.Patch("Kustomization/root", "metadata: {"+appliedBy("top")+"}")
	s.At(0)
	s.fetches("repo", "2")
	s.applies("root", "2")
	s.applies("app", "2")
	s.At(time.Minute)
	s.Patch("Kustomization/root", `{metadata: {generation: 2}, status: {lastAttemptedRevision: "main@sha1:`+commit("3")+`",
		conditions: [{type: Ready, status: Unknown, reason: Progressing, observedGeneration: 2}]}}`)
	s.applies("top", "2")
	requires(t, s.Script, child+yours, timesOut("", ""))
}
