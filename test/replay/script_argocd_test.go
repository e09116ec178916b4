package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/recording"
)

// argoScript has the Application root, which applies the Application app, which applies the Deployment web. Both have
// synced commit 1.
type argoScript struct{ *recording.Script }

const (
	application  = "application/app"
	argoSource   = `source: {repoURL: "https://git.example.com/shop", path: ., targetRevision: main}`
	argoSpec     = argoSource + `, destination: {name: in-cluster}`
	tracked      = `annotations: {argocd.argoproj.io/tracking-id: "root:argoproj.io/Application:shop/app"}`
	webResource  = `group: apps, kind: Deployment, name: web`
	appResource  = `group: argoproj.io, version: v1alpha1, kind: Application, name: app`
	ownedByASet  = `ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: set, uid: ApplicationSet/set, controller: true}]`
	withNoParent = `labels: {}`
)

// newArgoScript takes the metadata by which the child names its parent.
func newArgoScript(parent string) argoScript {
	s := argoScript{recording.NewScript(shop, deployment("web")...)}
	s.addApplication("root", withNoParent, appResource)
	s.addApplication("app", parent, webResource)
	return s
}

func (s argoScript) addApplication(name, metadata string, resources ...string) {
	s.Create(fmt.Sprintf(`{kind: Application, metadata: {name: %s, %s}, spec: {%s, syncPolicy: {automated: {prune: true}}}}`, name, metadata, argoSpec))
	s.lists(name, resources...)
	s.syncs(name, "1")
}

func (s argoScript) lists(name string, resources ...string) {
	entries := make([]string, len(resources))
	for i, resource := range resources {
		entries[i] = "{namespace: shop, status: Synced, " + resource + "}"
	}
	s.Patch("Application/"+name, "status: {resources: ["+strings.Join(entries, ", ")+"]}")
}

// sees has an Application find that a commit changes none of its manifests.
func (s argoScript) sees(name, digit string) {
	s.Patch("Application/"+name, fmt.Sprintf(`status: {reconciledAt: %s, health: {status: Healthy},
		sync: {status: Synced, revision: %q, comparedTo: {%s}}}`, s.Timestamp(s.Now()), commit(digit), argoSpec))
}

func (s argoScript) syncs(name, digit string) {
	s.sees(name, digit)
	s.Patch("Application/"+name, fmt.Sprintf(`status: {history: [{revision: %q}], operationState: {phase: Succeeded, startedAt: %s, finishedAt: %[2]s,
		operation: {initiatedBy: {automated: true}, sync: {prune: true}}, syncResult: {revision: %[1]q, %[3]s}}}`, commit(digit), s.Timestamp(s.Now()), argoSource))
}

func TestChildApplicationFindsItsParent(t *testing.T) {
	for _, parent := range []string{tracked, `labels: {argocd.argoproj.io/instance: root}`, `labels: {app.kubernetes.io/instance: root}`} {
		s := newArgoScript(parent)
		s.At(0)
		s.syncs("app", "2")
		requires(t, s.Script, application+yours, timesOut("AwaitingChange", "application/root: it has commit 1111111"))
		s.At(time.Minute)
		s.sees("root", "2")
		requires(t, s.Script, application+yours+" --strict", passes(time.Minute))
	}
}

func TestLabelOfAnotherChartNamesNoParent(t *testing.T) {
	for _, label := range []string{"root", "nothing"} {
		s := newArgoScript(`labels: {app.kubernetes.io/instance: ` + label + `}`)
		s.lists("root")
		s.syncs("app", "2")
		requires(t, s.Script, application+yours+" --strict --argocd=false", passes(0))
	}
}

func TestParentInArgoCDsOwnNamespace(t *testing.T) {
	s := argoScript{recording.NewScript(shop, deployment("web")...)}
	s.addApplication("root", "namespace: argocd", appResource)
	s.addApplication("app", tracked, webResource)
	s.Patch("Application/app", `status: {controllerNamespace: argocd}`)
	s.syncs("app", "2")
	s.At(time.Minute)
	s.syncs("root", "2")
	requires(t, s.Script, application+yours, passes(time.Minute))
}

func TestGeneratedApplicationWaitsForWhatAppliesItsSet(t *testing.T) {
	s := newArgoScript(ownedByASet)
	s.Create(`{kind: ApplicationSet, metadata: {name: set, ` + tracked + `}, spec: {template: {spec: {` + argoSpec + `}}},
		status: {conditions: [{type: ResourcesUpToDate, status: "True"}]}}`)
	s.lists("root", `group: argoproj.io, version: v1alpha1, kind: ApplicationSet, name: set`)
	s.syncs("app", "2")
	s.At(time.Minute)
	s.Patch("ApplicationSet/set", `{metadata: {generation: 2}, spec: {template: {spec: {source: {kustomize: {namePrefix: new}}}}}}`)
	s.syncs("root", "2")
	requires(t, s.Script, application+yours, timesOut("", "does not have the template's source.kustomize"))

	s.At(2 * time.Minute)
	s.Patch("ApplicationSet/set", `{metadata: {generation: 3}, spec: {template: {spec: {source: {kustomize: null}}}}}`)
	requires(t, s.Script, application+yours+" --strict", passes(2*time.Minute))
	s.Forbid("ApplicationSet")
	requires(t, s.Script, application+yours, passes(0, "Forbidden"))
}

func TestParentMayBeAtTheLaterCommitThatKeepsYours(t *testing.T) {
	s := newArgoScript(tracked)
	s.syncs("app", "2")
	s.At(-time.Minute)
	s.sees("app", "3")
	s.At(time.Minute)
	s.sees("root", "3")
	requires(t, s.Script, application+yours, passes(time.Minute))
}

// summedUpAs has the commit synced, and Argo CD call the Application unhealthy with no word on why.
func summedUpAs(health string, resources ...string) argoScript {
	s := newArgoScript(withNoParent)
	s.At(-time.Minute)
	s.syncs("app", "2")
	s.lists("app", append(resources, webResource)...)
	s.Patch("Application/app", `status: {health: {status: `+health+`}}`)
	return s
}

func TestSummaryThatNothingExplainsStaysPending(t *testing.T) {
	requires(t, summedUpAs("Degraded").Script, application+yours, timesOut("NotReady", "though all that it manages looks ready"))
}

func TestExcludedWorkloadDoesNotHoldTheWait(t *testing.T) {
	s := summedUpAs("Progressing", `group: apps, kind: Deployment, name: worker`)
	s.Create(deployment("worker")...)
	line := application + yours + " --exclude=deployment/worker"
	requires(t, s.Script, line, timesOut("NotReady", "it is Progressing"))
	crash(s.Script, "worker", 0, 9)
	requires(t, s.Script, line, passes(0).saying("it is Progressing because of deployment/worker, which is excluded"))
}

func TestIngressWithoutAnAddressIsNamed(t *testing.T) {
	s := summedUpAs("Progressing", `group: networking.k8s.io, kind: Ingress, name: web`)
	s.Create(`{kind: Ingress, metadata: {name: web}}`)
	requires(t, s.Script, application+yours, timesOut("", "ingress/web"))
	requires(t, s.Script, application+yours+" --exclude=ingress/web", passes(0))
}

func TestCronJobHoldsTheWaitOnlyForARunAfterTheChange(t *testing.T) {
	for ran, want := range map[time.Duration]ending{
		anHour: passes(0).saying("cronjob/report: its last run has failed"),
		0:      timesOut("", "cronjob/report: its last run has failed"),
	} {
		s := summedUpAs("Degraded", `group: batch, kind: CronJob, name: report`)
		s.Create(`{kind: CronJob, metadata: {name: report}, status: {lastScheduleTime: ` + s.Timestamp(ran) + `}}`)
		requires(t, s.Script, application+yours, want)
	}
}

func TestLeftoverOfPruneFalseIsANote(t *testing.T) {
	s := summedUpAs("Healthy")
	s.Patch("Application/app", `status: {sync: {status: OutOfSync},
		resources: [{kind: ConfigMap, namespace: shop, name: old, status: OutOfSync, requiresPruning: true}],
		operationState: {syncResult: {resources: [{kind: ConfigMap, namespace: shop, name: old, status: PruneSkipped}]}}}`)
	requires(t, s.Script, application+yours+" --fail-on=stuck --strict", passes(0).saying("Prune=false keeps configmap/old"))
}

func TestOutageOfTheDestinationIsNotTheCommitsFault(t *testing.T) {
	s := newArgoScript(withNoParent)
	s.At(time.Second)
	s.Patch("Application/app", fmt.Sprintf(`status: {sync: {status: Unknown, revision: %q}, conditions: [{type: ComparisonError,
		message: "Failed to load live state: failed to get cluster info: connection refused", lastTransitionTime: %s}]}`, commit("2"), s.Timestamp(s.Now())))
	requires(t, s.Script, application+yours, timesOut("DestinationNotReady", "connection refused"))
	s.At(2 * time.Minute)
	s.Patch("Application/app", `status: {conditions: null}`)
	s.syncs("app", "2")
	requires(t, s.Script, application+yours, passes(2*time.Minute))
}

func withSet(setMeta, generators string) argoScript {
	s := newArgoScript(ownedByASet)
	s.Create(`{kind: ApplicationSet, metadata: {name: set, ` + setMeta + `}, spec: {generators: [` + generators + `], template: {spec: {` + argoSpec + `}}},
		status: {conditions: [{type: ResourcesUpToDate, status: "True"}]}}`)
	s.lists("root", `group: argoproj.io, version: v1alpha1, kind: ApplicationSet, name: set`)
	s.At(0)
	return s
}

func setFails(s argoScript, reason string) {
	s.Patch("ApplicationSet/set", fmt.Sprintf(`status: {conditions: [{type: ErrorOccurred, status: "True", reason: %s, message: "map has no entry for key tag",
		lastTransitionTime: %s}, {type: ResourcesUpToDate, status: "False"}]}`, reason, s.Timestamp(s.Now())))
}

func TestBrokenSetHoldsItsApplication(t *testing.T) {
	for _, reason := range []string{"RenderTemplateParamsError", "ApplicationValidationError", "UpdateApplicationError", "ApplicationGenerationFromParamsError"} {
		s := withSet(tracked, `{list: {}}`)
		s.At(time.Second)
		s.Patch("ApplicationSet/set", `{metadata: {generation: 2}, spec: {template: {spec: {source: {path: "{{.tag}}"}}}}}`)
		setFails(s, reason)
		s.syncs("root", "2")
		s.sees("app", "2")
		want := fails(time.Second, reason, "applicationset/set")
		if reason == "ApplicationGenerationFromParamsError" {
			want = timesOut("SourceNotReady", "applicationset/set")
		}
		requires(t, s.Script, application+yours+" --strict", want)
	}
}

func TestSetWhoseGeneratorReadsTheCommitIsOnThePath(t *testing.T) {
	const git = `{git: {repoURL: "https://git.example.com/shop", revision: main, files: [{path: config.json}]}}`
	for name, then := range map[string]func(argoScript){
		"error": func(s argoScript) { setFails(s, "ApplicationGenerationFromParamsError") },
		"refresh": func(s argoScript) {
			s.Patch("ApplicationSet/set", `metadata: {annotations: {argocd.argoproj.io/application-set-refresh: "true"}}`)
		},
		"template": func(s argoScript) {
			s.Patch("ApplicationSet/set", `{metadata: {generation: 2}, spec: {template: {spec: {source: {path: new}}}}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSet(withNoParent, git)
			then(s)
			s.sees("app", "2")
			requires(t, s.Script, application+yours+" --strict", timesOut("", ""))
		})
	}
}

func TestFailedCronJobExcusesNoOtherSummary(t *testing.T) {
	for _, health := range []string{"Progressing", "Missing", "Suspended", "Unknown"} {
		s := summedUpAs(health, `group: batch, kind: CronJob, name: report`)
		s.Create(`{kind: CronJob, metadata: {name: report}, status: {lastScheduleTime: ` + s.Timestamp(anHour) + `}}`)
		requires(t, s.Script, application+yours+" --strict", timesOut("", ""))
	}
}

func TestExcludedIngressDoesNotExcuseDegraded(t *testing.T) {
	s := summedUpAs("Degraded", `group: networking.k8s.io, kind: Ingress, name: web`)
	s.Create(`{kind: Ingress, metadata: {name: web}}`)
	requires(t, s.Script, application+yours+" --strict --exclude=ingress/web", timesOut("", ""))
}

func TestLaterCommitDoesNotMakeACronJobsFailureEarlier(t *testing.T) {
	s := newArgoScript(withNoParent)
	s.At(-10 * time.Minute)
	s.syncs("app", "2")
	s.lists("app", `group: batch, kind: CronJob, name: report`, webResource)
	s.Create(`{kind: CronJob, metadata: {name: report}, status: {lastScheduleTime: ` + s.Timestamp(-5*time.Minute) + `}}`)
	s.Patch("Application/app", `status: {health: {status: Degraded}}`)
	requires(t, s.Script, application+yours, timesOut("", "cronjob/report"))
	s.At(-time.Minute)
	s.sees("app", "3") // another team's commit
	s.Patch("Application/app", `status: {health: {status: Degraded}}`)
	requires(t, s.Script, application+yours, timesOut("", "cronjob/report"))
}

func TestCommitMayPinTheApplicationToATag(t *testing.T) {
	for _, pinnedAt := range []time.Duration{-time.Minute, time.Minute} {
		s := newArgoScript(tracked)
		s.At(-2 * time.Minute)
		s.sees("app", "2")
		s.At(pinnedAt)
		s.Patch("Application/app", `spec: {source: {targetRevision: v1.0.0}}`)
		s.syncs("root", "2")
		s.At(pinnedAt + time.Second)
		s.syncs("app", "7")
		s.Patch("Application/app", `status: {sync: {comparedTo: {source: {targetRevision: v1.0.0}}}, operationState: {syncResult: {source: {targetRevision: v1.0.0}}}}`)
		requires(t, s.Script, application+yours, passes(max(0, pinnedAt)))
	}
}

func TestApplicationsMayApplyEachOther(t *testing.T) {
	s := newArgoScript(tracked)
	s.addApplication("argocd", `annotations: {argocd.argoproj.io/tracking-id: "root:argoproj.io/Application:shop/argocd"}`,
		`group: argoproj.io, version: v1alpha1, kind: Application, name: root`)
	s.Patch("Application/root", `metadata: {annotations: {argocd.argoproj.io/tracking-id: "argocd:argoproj.io/Application:shop/root"}}`)
	s.lists("root", appResource, `group: argoproj.io, version: v1alpha1, kind: Application, name: argocd`)
	s.syncs("app", "2")
	s.sees("root", "2")
	s.sees("argocd", "2")
	requires(t, s.Script, application+yours+" --strict", passes(0))
}

func TestParentWhoseNewSpecIsRefusedFailsTheWait(t *testing.T) {
	s := newArgoScript(`annotations: {argocd.argoproj.io/tracking-id: "mid:argoproj.io/Application:shop/app"}`)
	s.addApplication("mid", tracked, appResource)
	s.lists("root", `group: argoproj.io, version: v1alpha1, kind: Application, name: mid`)
	s.At(0)
	s.sees("app", "2")
	s.Patch("Application/mid", fmt.Sprintf(`{spec: {source: {repoURL: "https://git.example.com/other"}}, status: {sync: {status: Unknown}, health: {status: Unknown},
		conditions: [{type: InvalidSpecError, message: "application repo is not permitted in project", lastTransitionTime: %s}]}}`, s.Timestamp(0)))
	s.syncs("root", "2")
	requires(t, s.Script, application+yours+" --strict", fails(0, "InvalidSpecError", ""))
}

func TestAnnotatedParentCountsThoughItListsNothing(t *testing.T) {
	s := newArgoScript(tracked)
	s.At(0)
	s.sees("app", "2")
	s.Patch("Application/root", `status: {resources: null, sync: {status: Unknown}, conditions: [{type: ComparisonError, message: "Failed to load live state: failed to get cluster info"}]}`)
	requires(t, s.Script, application+yours+" --strict", timesOut("", ""))
}

func TestErrorThatNamesNoCommitWaitsForAParentOfTheSamePlace(t *testing.T) {
	start := func() argoScript {
		s := newArgoScript(tracked)
		s.At(time.Second)
		s.Patch("Application/app", `status: {sync: {status: Unknown, revision: main},
			conditions: [{type: ComparisonError, message: app path does not exist, lastTransitionTime: `+s.Timestamp(s.Now())+`}]}`)
		return s
	}
	s := start()
	requires(t, s.Script, application+yours, timesOut("AwaitingChange", "app path does not exist"))
	s.At(time.Minute)
	s.sees("root", "2")
	requires(t, s.Script, application+yours, fails(time.Minute, "ComparisonError", "app path does not exist"))

	s = start()
	s.Patch("Application/root", `{spec: {source: {repoURL: fleet}}, status: {sync: {comparedTo: {source: {repoURL: fleet}}}}}`)
	requires(t, s.Script, application+yours, fails(time.Second, "ComparisonError", "app path does not exist"))
}
