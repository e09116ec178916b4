package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// Kinds returns the kind that stands for a release.
func Kinds() deploy.Kinds {
	return deploy.Kinds{Kind.Group + " " + Kind.Kind: {
		Load: load, Remains: remains, Ready: ready, Failure: failure, Read: read, Reports: deploy.Revisions, Verb: "deployed",
		AbsentAdvice: "check the release's name and its namespace with helm list --all-namespaces",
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
	// hooks are the unfinished hooks, which can hold up the release.
	hooks []Hook
	// undone is the record of the revision that was rolled back. It is nil unless the wait needs it.
	undone *Record
}

func releaseOf(v *deploy.View) *release {
	r, _ := object.As[release](v.Object) // load has attached it
	return r
}

// ready always decides, since a release has no rule.
func ready(v *deploy.View) (verdict.Verdict, bool) { return readiness(v), true }

func readiness(v *deploy.View) verdict.Verdict {
	r := releaseOf(v)
	chart := r.record.Chart
	state := fmt.Sprintf("release %d, of chart %s %s, is %s", r.number, chart.Name, chart.Version, r.record.Status)
	switch {
	case v.Managed && len(r.hooks) > 0:
		return verdict.Pendingf(verdict.NotComplete, "%s, and the hook %s has not succeeded", state, r.hooks[0].Name)
	case r.record.Status == Deployed || v.Managed: // a HelmRelease reports the state of its release itself
		return verdict.Metf("%s", state)
	case r.record.Status == Failed:
		failed := failure(v)
		return verdict.Pendingf(failed.Reason, "%s", failed.Message)
	}
	return verdict.Pendingf(verdict.NewReason("ReleasePending", verdict.InProgress), "%s", state).
		WithAdvice("if no helm command is running, one was interrupted: roll the release back")
}

func failure(v *deploy.View) verdict.Verdict {
	r := releaseOf(v)
	if r.record == nil || r.record.Status != Failed || v.Managed {
		return verdict.Verdict{}
	}
	failed := verdict.Failedf(verdict.Fault("ReleaseFailed"), "release %d has failed: %s", r.number, r.record.Description)
	failed.KeepsReason = true
	return failed
}

// read reports only the number for a release that a HelmRelease manages, since the HelmRelease reports the versions.
func read(v *deploy.View) (s deploy.State) {
	r := releaseOf(v)
	number := strconv.Itoa(r.number)
	s.Applied = change.Version{Name: "release " + number, Revision: change.NewRevision(number)}
	if r.record == nil {
		return s
	}
	s.Work.Began = r.storage.Created.Time()
	if r.record.Status != Deployed && r.record.Status != Failed {
		s.Work.Phase = change.Underway
	}
	s.Manages = managed(v, r, s.Work.Phase)
	if v.Managed {
		return s
	}
	images, unjudged := imagesOf(v, r.record)
	s.Report = change.Report{Manifest: true, OnlyInManifest: unjudged, Reused: r.record.IsRollback(), Applied: change.Version{
		ID: number + " " + r.storage.UID, Number: r.number, Images: images,
		Name: "release " + number, Detail: ", of chart " + r.record.Chart.Version, Origin: r.record.Description,
		Revision: change.NewRevision(number, r.record.Chart.Version).InRelease(number),
	}}
	if r.undone != nil {
		s.Undone.Name = "release " + strconv.Itoa(r.number-1)
		s.Undone.Images, _ = imagesOf(v, r.undone)
		if r.undone.hasFailed() {
			s.Undone.Origin = r.undone.Description
		}
	}
	return s
}

// imagesOf returns all the images of a manifest. unjudged are the images of objects that kubewait may not be able to
// judge.
func imagesOf(v *deploy.View, record *Record) (images, unjudged []string) {
	for _, o := range record.Objects {
		if len(o.Images) == 0 || v.Excludes(object.Ref{Kind: o.Kind, Key: o.Key}) {
			continue
		}
		images = append(images, o.Images...)
		if kind := o.Kind.Guess(); kind.Is(kinds.Job) || kind.Custom() || workload.Builtin(kind.Kind).Template == nil {
			unjudged = append(unjudged, o.Images...)
		}
	}
	slices.Sort(images)
	return slices.Compact(images), unjudged
}

// managed returns the objects of the manifest, and the hooks that this revision is running or has seen fail.
func managed(v *deploy.View, r *release, phase change.Phase) (m custom.Management) {
	entry := func(o Object, phase change.Phase) custom.Managed {
		o.Namespace = cmp.Or(o.Namespace, r.record.Namespace, v.Namespace)
		return custom.Managed{Kind: o.Kind, Key: o.Key, Phase: phase, Images: o.Images}
	}
	m.Manifest, m.OnlyExplains = !v.Managed, r.record.Status == Failed
	for _, hook := range r.hooks {
		m.Hooks = append(m.Hooks, entry(hook.Object, change.Underway))
	}
	if v.Managed {
		m.HookFailure = custom.Retried
	}
	if m.OnlyExplains && slices.ContainsFunc(r.record.Hooks, func(hook Hook) bool { return hook.Failed }) {
		return m // the manifest may never have been applied
	}
	for _, o := range r.record.Objects {
		m.Listed = append(m.Listed, entry(o, phase))
	}
	return m
}
