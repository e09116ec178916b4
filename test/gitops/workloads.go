package gitops

import (
	"slices"
	"strconv"
	"strings"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// What a crashing container and a failing hook write to their logs.
const (
	CrashLog = "cannot reach the database"
	HookLog  = "migration 42 failed"
)

// Image is that of a version of the application.
func Image(tag string) string { return "acme/web:" + tag }

func web(tag, script string, readyAfter int) Fields {
	return Deployment("web", Container(script, readyAfter, Fields{"image": Image(tag)}))
}

// Web is a Deployment whose pod serves a few seconds after it starts.
func Web(tag string) Fields { return web(tag, Idle, 3) }

// Crashing is a version of Web that exits at once.
func Crashing(tag string) Fields { return web(tag, Crash, 30) }

// NeverReady is a version of Web that runs, and does not become ready while a test lasts.
func NeverReady(tag string) Fields { return web(tag, Idle, 3600) }

// Gated is a version of Web whose pod does not start until Ungate.
func Gated(tag string) Fields {
	return Web(tag).With(PodSpec(Fields{"schedulingGates": []Fields{{"name": "example.com/hold"}}}))
}

// FailingHook is a Job that fails, with the annotation that makes it a hook.
func FailingHook(annotation, value string) Fields {
	return Job("migrate", FailingScript, Annotated(annotation, value))
}

// FailingScript is that of a hook that fails.
const FailingScript = "echo " + HookLog + "; exit 7"

// Annotated sets one annotation of an object.
func Annotated(name, value string) Fields {
	return Fields{"metadata": Fields{"annotations": Fields{name: value}}}
}

// Named gives a version of Web another name and another image, so that it can run beside that.
func Named(name, script string) Fields {
	return Deployment(name, Container(script, 3, Fields{"image": "acme/" + name + ":1"}))
}

// ofPods is a JSONPath for a field of the pods that have a version.
func ofPods(tag, field string) string {
	return `{.items[?(@.spec.containers[0].image=="` + Image(tag) + `")]` + field + `}`
}

const readiness = ".status.containerStatuses[0].ready"

// UntilPod waits until a version has a pod.
func (r *Repo) UntilPod(tag string) {
	r.T.Helper()
	r.Until("pods", ofPods(tag, ".kind"), "Pod")
}

// UntilServing waits until a version has a pod that is ready.
func (r *Repo) UntilServing(tag string) {
	r.T.Helper()
	r.Until("pods", ofPods(tag, readiness), "true")
}

// UntilRestarts waits until a pod of a version has restarted that often.
func (r *Repo) UntilRestarts(tag string, times int) {
	r.T.Helper()
	r.Eventually("a pod of "+Image(tag)+" has restarted", func() bool {
		counts := r.Kubectl("get pods -o", "jsonpath="+ofPods(tag, ".status.containerStatuses[0].restartCount"))
		return slices.ContainsFunc(strings.Fields(counts), func(count string) bool {
			n, _ := strconv.Atoi(count)
			return n >= times
		})
	})
}

// Ungate lets the pod of a Gated version start.
func (r *Repo) Ungate(tag string) {
	r.T.Helper()
	r.Patch("pod/"+r.Kubectl("get pods -o", "jsonpath="+ofPods(tag, ".metadata.name")), Spec(Fields{"schedulingGates": nil}))
}

// RequireServing asks the cluster itself, once, whether that many pods of a version are ready.
func (r *Repo) RequireServing(tag string, pods int) {
	r.T.Helper()
	if got := strings.Count(r.Kubectl("get pods -o", "jsonpath="+ofPods(tag, readiness)), "true"); got != pods {
		r.T.Errorf("%d pods of %s are ready, want %d", got, Image(tag), pods)
	}
}
