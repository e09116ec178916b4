package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns the kind that stands for a release.
func Kinds() check.Kinds {
	return check.Kinds{Kind.Group + " " + Kind.Kind: {
		Load: load, Remains: remains, Ready: ready, Failure: failure, Deployer: deployer{}, ReportsRevision: true, Verb: "deployed",
		AbsentAdvice: "check the release's name and its namespace with helm list --all",
		Virtual: &kinds.Virtual{
			Resource: Kind, Storage: kinds.Secret, Selector: "owner=helm,status!=superseded", NameLabel: "name",
			Command: "helm -n %s history %s", ContextFlag: "--kube-context",
		},
	}}
}

// release is the newest revision of a Helm release.
type release struct {
	number  int
	storage *object.Object
	// record is nil where the wait needs only the labels.
	record *Record
	// hooks are those that can hold the release up.
	hooks []Hook
}

func releaseOf(in *check.Input) *release {
	r, _ := object.As[release](in.Object) // load has attached it
	return r
}

func ready(in *check.Input) verdict.Verdict {
	r := releaseOf(in)
	chart := r.record.Chart
	state := fmt.Sprintf("release %d, of chart %s %s, is %s", r.number, chart.Name, chart.Version, r.record.Status)
	switch {
	case in.Managed && len(r.hooks) > 0:
		return verdict.Pendingf(verdict.NotComplete, "%s, and the hook %s has not succeeded", state, r.hooks[0].Name)
	case r.record.Status == Deployed || in.Managed: // a HelmRelease reports the state of its release itself
		return verdict.Metf("%s", state)
	case r.record.Status == Failed:
		v := failure(in)
		return verdict.Pendingf(v.Reason, "%s", v.Message)
	}
	return verdict.Pendingf(verdict.NewReason("ReleasePending", verdict.InProgress), "%s", state).
		WithAdvice("if no helm command is running, one was interrupted: roll the release back")
}

func failure(in *check.Input) verdict.Verdict {
	r := releaseOf(in)
	if r.record == nil || r.record.Status != Failed || in.Managed {
		return verdict.Verdict{}
	}
	v := verdict.Failedf(verdict.Fault("ReleaseFailed"), "release %d has failed: %s", r.number, r.record.Description)
	v.KeepsReason = true
	return v
}

type deployer struct{}

// Report has only the number of a release that a HelmRelease manages, since that reports the versions itself.
func (deployer) Report(in *check.Input) change.Report {
	r := releaseOf(in)
	number := strconv.Itoa(r.number)
	// A wait with no expectation must not be pinned to a revision that is being uninstalled, since a new one may follow.
	if r.record == nil || in.Managed || in.Object.Terminating() && !in.Expects() {
		return change.Report{Applied: change.Version{Name: "release " + number, Revision: change.NewRevision(number)}}
	}
	var images, unjudged []string
	for _, o := range r.record.Objects {
		if len(o.Images) == 0 || in.ExcludesChild(o.Kind, o.Name) {
			continue
		}
		images = append(images, o.Images...)
		if kind := o.Kind.Guess(); kind.Is(kinds.Job) || in.Kinds.For(kind).Template == nil {
			unjudged = append(unjudged, o.Images...)
		}
	}
	slices.Sort(images)
	return change.Report{Manifest: true, OnlyInManifest: unjudged, Reused: r.record.IsRollback(), Applied: change.Version{
		ID: number + " " + r.storage.UID, Number: r.number, Images: slices.Compact(images),
		Name: "release " + number, Detail: ", of chart " + r.record.Chart.Version, Origin: r.record.Description,
		Revision: change.NewRevision(number, r.record.Chart.Version).InRelease(number),
	}}
}

// Manages returns the objects of the manifest, and the hooks that this revision is running or has seen fail.
func (deployer) Manages(in *check.Input) (m custom.Management) {
	r := releaseOf(in)
	if r.record == nil {
		return m
	}
	managed := func(o Object, pending bool) custom.Managed {
		o.Namespace = cmp.Or(o.Namespace, r.record.Namespace, in.Key.Namespace)
		expected := func(image string) bool { return len(in.ExpectImages.Of(change.ParseImage(image).Repository)) > 0 }
		other := len(o.Images) > 0 && !slices.ContainsFunc(o.Images, expected)
		return custom.Managed{Kind: o.Kind, Key: o.Key, Pending: pending, OtherImages: other}
	}
	m.Manifest, m.OnlyExplains, m.Since = !in.Managed, r.record.Status == Failed, r.storage.Created.Time()
	for _, hook := range r.hooks {
		m.Hooks = append(m.Hooks, managed(hook.Object, true))
	}
	if in.Managed {
		m.HookFailure = custom.Retried
	}
	if m.OnlyExplains && slices.ContainsFunc(r.record.Hooks, func(hook Hook) bool { return hook.Failed }) {
		return m // the manifest may never have been applied
	}
	for _, o := range r.record.Objects {
		m.Listed = append(m.Listed, managed(o, r.record.Status != Deployed && r.record.Status != Failed))
	}
	return m
}
