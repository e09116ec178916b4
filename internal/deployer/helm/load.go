package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// releaseName is the annotation that Helm puts on each object of a release.
const releaseName = "meta.helm.sh/release-name"

// decoded is the last record that was read. Decoding one is slow, and it is still needed when the release is gone.
type decoded struct {
	storage *object.Object
	record  *Record
	err     error
	// installed is set once the release has been seen in a state other than uninstalling.
	installed bool
	// sawPending is set once an install or an upgrade has been seen under way.
	sawPending bool
	// undone is the last record that was read of a revision that a rollback has followed.
	undone *decoded
}

// load makes the object that stands for a release. It lists the metadata of the release's records, and reads only the
// newest one whole.
func load(in *check.Input) (o *object.Object, v verdict.Verdict, ok bool) {
	kind, records, access := findRecords(in)
	switch access {
	case lookup.Loading:
		return nil, lookup.Reading("records"), false
	case lookup.Denied:
		return nil, verdict.Skipped(verdict.Forbidden, "Helm's record of it may not be read"), false
	}
	r, status := &release{}, Uninstalled
	for _, record := range records {
		if n, _ := strconv.Atoi(record.Labels["version"]); r.storage == nil || n > r.number {
			r.number, r.storage, status = n, record, record.Labels["status"]
		}
	}
	if kept := check.Memory[decoded](in); status != Uninstalled && status != Uninstalling {
		kept.installed, kept.sawPending = true, kept.sawPending || strings.HasPrefix(status, "pending-")
	} else if kept.installed && uninstallFails(in, kept) {
		return nil, verdict.Failedf(verdict.Fault("Uninstalled"), "it was uninstalled during the wait"), false
	}
	needed := in.ReadsObject() && status != Uninstalled
	if r.storage != nil && (needed || in.AcceptsAbsence() && !in.History.Gone()) {
		last := check.Memory[decoded](in)
		known := last.read(in, kind, r.storage.Name)
		switch {
		case !known:
			return nil, lookup.Reading("record"), false
		case last.err != nil && needed:
			what := fmt.Sprintf("the record %s of the Helm release %s cannot be read: %v", r.storage.Name, in.Key.Name, last.err)
			if in.Managed {
				return nil, verdict.Skipped(verdict.BadReleaseRecord, what), false
			}
			return nil, verdict.Pendingf(verdict.BadReleaseRecord, "%s", what), false
		}
		r.record = last.record
	}
	if status == Uninstalled {
		return nil, v, true
	}
	r.hooks = openHooks(in, kind, r, records)
	return r.object(in.Key), v, true
}

// openHooks returns the Jobs and Pods that are running or have failed as hooks of the release. Tests count only while a
// HelmRelease is at work on it, which also gets the hooks of the revision that it has rolled back.
func openHooks(in *check.Input, kind kinds.Resource, r *release, records []*object.Object) []Hook {
	atWork := in.Managed && !in.BlameFrom.IsZero()
	if r.record == nil || r.record.Status == Deployed && !atWork {
		return nil
	}
	hooks := slices.Clone(r.record.Hooks)
	i := slices.IndexFunc(records, func(o *object.Object) bool { return o.Labels["version"] == strconv.Itoa(r.number-1) })
	if kept := check.Memory[decoded](in); atWork && r.record.IsRollback() && i >= 0 {
		if kept.undone = cmp.Or(kept.undone, &decoded{}); kept.undone.read(in, kind, records[i].Name) && kept.undone.err == nil {
			hooks = append(hooks, kept.undone.record.Hooks...)
		}
	}
	return slices.DeleteFunc(hooks, func(hook Hook) bool {
		kind := hook.Kind.Guess()
		return !kind.Is(kinds.Job) && !kind.Is(kinds.Pod)
	})
}

// uninstallFails is false where an uninstall may be a step on the way to the expected change. A manifest does not show
// whether a tag has an expected digest, so then only a revision that was seen under way is taken for the change.
func uninstallFails(in *check.Input, kept *decoded) bool {
	if in.Managed || in.Deletes() { // a HelmRelease reports its own
		return false
	}
	return !in.Expects() || in.History.HasHadChange() && (kept.sawPending || in.ExpectRevision.IsSet() || !in.ExpectImages.HasDigest())
}

// read decodes a record unless it has done so already, and reports whether the record has come.
func (last *decoded) read(in *check.Input, kind kinds.Resource, name string) bool {
	whole, _ := in.Related.Find(lookup.Query{Kind: kind, Namespace: in.Key.Namespace, Name: name, Whole: true, Purpose: purpose(in)})
	if len(whole) == 1 && last.storage != whole[0] {
		last.storage = whole[0]
		last.record, last.err = Read(kind, whole[0], len(in.ExpectImages) > 0 || in.Deletes())
	}
	return len(whole) == 1
}

// remains returns the objects that an uninstall deletes.
func remains(in *check.Input) (children []check.Child, gaps []verdict.Gap) {
	record := check.Memory[decoded](in).record
	if record == nil {
		return remainsWithoutRecord(in)
	}
	for _, o := range record.Objects {
		if o.Namespace = cmp.Or(o.Namespace, record.Namespace, in.Key.Namespace); !o.Kept && !madeAgain(in, record, o) {
			children = append(children, mustGo(o.Kind, o.Key))
		}
	}
	return children, nil
}

func mustGo(kind kinds.Ref, key object.Key) check.Child {
	return check.Child{Kind: kind, Key: key, Role: verdict.Required, Origin: check.Manifest}
}

// remainsWithoutRecord is for a release whose record went before the wait began. It finds the objects of some common
// kinds that are still being deleted and have the release's annotation, or for pods the usual label.
func remainsWithoutRecord(in *check.Input) (children []check.Child, gaps []verdict.Gap) {
	addTerminating := func(kind kinds.Resource, label, value string) {
		found, _ := in.Related.Find(lookup.Query{
			Kind: kind, Namespace: in.Key.Namespace, Labels: map[string]string{label: value},
			Purpose: lookup.Purpose{Followed: in.Follow, Optional: !in.Follow},
			Whole:   kind.Is(kinds.ConfigMap), // its annotations are not kept otherwise
		})
		for _, o := range found {
			if o.Terminating() && (kind.Is(kinds.Pod) || o.Annotation(releaseName) == in.Key.Name) {
				children = append(children, mustGo(kind.Ref(), o.Key()))
			}
		}
	}
	for _, kind := range check.OftenSlowToDelete() {
		addTerminating(kind, "app.kubernetes.io/managed-by", "Helm")
	}
	if !in.WaitForOldPods {
		return children, nil
	}
	addTerminating(kinds.Pod, "app.kubernetes.io/instance", in.Key.Name)
	return children, []verdict.Gap{verdict.Gapf(verdict.NotApplied, "it has no record, so wait-for-old-pods knows its pods only "+
		"by the label app.kubernetes.io/instance; uninstall with --keep-history, or start the wait first")}
}

// madeAgain reports whether something else has made an object of the same name since the release was uninstalled.
func madeAgain(in *check.Input, record *Record, o Object) bool {
	if record.Status != Uninstalled || record.Deleted.IsZero() {
		return false
	}
	kind, access := in.Related.Resolve(o.Kind)
	if access != lookup.Known {
		return false
	}
	query := lookup.Query{Kind: kind, Name: o.Name, Purpose: lookup.Purpose{Optional: true}}
	if kind.Namespaced {
		query.Namespace = o.Namespace
	}
	found, _ := in.Related.Find(query)
	return slices.ContainsFunc(found, func(o *object.Object) bool {
		return o.Created.Time().After(record.Deleted) || cmp.Or(o.Annotation(releaseName), in.Key.Name) != in.Key.Name
	})
}

func purpose(in *check.Input) lookup.Purpose {
	if in.Managed {
		return lookup.Purpose{Followed: true}
	}
	return lookup.Purpose{Input: "helm-release"}
}

// findRecords looks among Secrets, and then among ConfigMaps, where HELM_DRIVER=configmap keeps the records.
func findRecords(in *check.Input) (kind kinds.Resource, records []*object.Object, access lookup.Access) {
	query := lookup.Query{Namespace: in.Key.Namespace, Labels: map[string]string{"owner": "helm", "name": in.Key.Name}}
	query.Optional = true
	for _, query.Kind = range []kinds.Resource{kinds.Secret, kinds.ConfigMap} {
		if records, access = in.Related.Find(query); access == lookup.Loading || len(records) > 0 {
			return query.Kind, records, access
		}
	}
	query.Kind, query.Purpose = kinds.Secret, purpose(in) // now a missing permission matters
	records, access = in.Related.Find(query)
	return query.Kind, records, access
}

// document is all that conditions and -o can see of a release.
type document struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Meta       struct {
		Name      string           `json:"name"`
		Namespace string           `json:"namespace"`
		Deleted   object.Timestamp `json:"deletionTimestamp,omitzero"`
	} `json:"metadata"`
	Status struct {
		Revision    int    `json:"revision"`
		Phase       string `json:"phase"`
		Description string `json:"description,omitempty"`
		Chart       Chart  `json:"chart,omitzero"`
	} `json:"status"`
}

func (r *release) object(key object.Key) *object.Object {
	doc := document{APIVersion: Kind.APIVersion(), Kind: Kind.Kind}
	doc.Meta.Name, doc.Meta.Namespace = key.Name, key.Namespace
	doc.Status.Revision, doc.Status.Phase = r.number, r.storage.Labels["status"]
	if r.record != nil {
		doc.Status.Phase, doc.Status.Description, doc.Status.Chart = r.record.Status, r.record.Description, r.record.Chart
	}
	if doc.Status.Phase == Uninstalling {
		doc.Meta.Deleted = cmp.Or(r.storage.Created, "1970-01-01T00:00:00Z")
	}
	data, _ := json.Marshal(doc, object.Tolerant()) // a plain struct always encodes
	o, _ := object.Decode(data, Kind, true)
	return object.With(o, r)
}
