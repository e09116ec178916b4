package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// releaseName is the annotation that Helm puts on each object of a release.
const releaseName = "meta.helm.sh/release-name"

// decoded caches the last record that was read. Decoding is slow, and the record is still needed after an uninstall.
type decoded struct {
	storage *object.Object
	record  *Record
	err     error
	// undone caches the record of the revision that was rolled back.
	undone *decoded
}

// load builds the object that stands for a release. It lists the metadata of the release's records, and reads only the
// newest record in full.
func load(v *deploy.View) (*object.Object, verdict.Verdict, bool) {
	kind, records, access := findRecords(v)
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
	needed := v.ReadsObject && status != Uninstalled
	if r.storage != nil && (needed || v.Deletes && !v.HasGone) {
		last := deploy.Remembered[decoded](v)
		known := last.read(v, kind, r.storage.Name)
		switch {
		case !known:
			return nil, lookup.Reading("record"), false
		case last.err != nil && needed:
			what := fmt.Sprintf("the record %s of the Helm release %s cannot be read: %v", r.storage.Name, v.Name, last.err)
			if v.Managed {
				return nil, verdict.Skipped(verdict.BadReleaseRecord, what), false
			}
			return nil, verdict.Pendingf(verdict.BadReleaseRecord, "%s", what), false
		}
		r.record = last.record
	}
	if status == Uninstalled {
		return nil, verdict.Verdict{}, true
	}
	r.undone = readUndone(v, kind, r, records)
	r.hooks = unfinishedHooks(v, r)
	return r.object(v.Key), verdict.Verdict{}, true
}

// readUndone returns the record of the revision that was rolled back, if the newest revision is a rollback. A release
// that is a target needs that record's images. A release that a HelmRelease is working on needs its hooks.
func readUndone(v *deploy.View, kind kinds.Resource, r *release, records []*object.Object) *Record {
	needed := v.Managed && v.ParentIsAtWork || !v.Managed && v.ReadsImages
	i := slices.IndexFunc(records, func(o *object.Object) bool { return o.Labels["version"] == strconv.Itoa(r.number-1) })
	if !needed || r.record == nil || !r.record.IsRollback() || i < 0 {
		return nil
	}
	kept := deploy.Remembered[decoded](v)
	kept.undone = cmp.Or(kept.undone, &decoded{})
	if !kept.undone.read(v, kind, records[i].Name) {
		return nil
	}
	return kept.undone.record
}

// unfinishedHooks returns the release's hook Jobs and Pods that are running or have failed. While a HelmRelease is
// working on the release, the result also includes tests, and the hooks of the revision that was rolled back.
func unfinishedHooks(v *deploy.View, r *release) []Hook {
	atWork := v.Managed && v.ParentIsAtWork
	if r.record == nil || r.record.Status == Deployed && !atWork {
		return nil
	}
	hooks := slices.Clone(r.record.Hooks)
	if atWork && r.undone != nil {
		hooks = append(hooks, r.undone.Hooks...)
	}
	return slices.DeleteFunc(hooks, func(hook Hook) bool {
		kind := hook.Kind.Guess()
		return !kind.Is(kinds.Job) && !kind.Is(kinds.Pod)
	})
}

// read decodes a record unless it is cached, and reports whether the record's Secret or ConfigMap has been fetched.
func (last *decoded) read(v *deploy.View, kind kinds.Resource, name string) bool {
	whole, _ := v.Related.Find(lookup.Query{Kind: kind, Namespace: v.Namespace, Name: name, Whole: true, Purpose: purpose(v)})
	if len(whole) == 1 && last.storage != whole[0] {
		last.storage = whole[0]
		last.record, last.err = Read(kind, whole[0], v.ReadsImages || v.Deletes)
	}
	return len(whole) == 1
}

// remains returns the objects that an uninstall deletes.
func remains(v *deploy.View) (custom.Management, []verdict.Gap) {
	record := deploy.Remembered[decoded](v).record
	if record == nil {
		return remainsWithoutRecord(v)
	}
	m := custom.Management{Manifest: true}
	for _, o := range record.Objects {
		if o.Namespace = cmp.Or(o.Namespace, record.Namespace, v.Namespace); !o.Kept && !wasRecreated(v, record, o) {
			m.Required = append(m.Required, custom.Managed{Kind: o.Kind, Key: o.Key})
		}
	}
	return m, nil
}

// remainsWithoutRecord is for a release whose record was deleted before the wait began, as helm uninstall does unless
// it is given --keep-history. It finds the objects of some common kinds that are still terminating and have the
// release's annotation. It finds pods by the label app.kubernetes.io/instance. Objects of other kinds are missed.
func remainsWithoutRecord(v *deploy.View) (custom.Management, []verdict.Gap) {
	m := custom.Management{Manifest: true}
	addTerminating := func(kind kinds.Resource, label, value string) {
		found, _ := v.Related.Find(lookup.Query{
			Kind: kind, Namespace: v.Namespace, Labels: map[string]string{label: value},
			Purpose: lookup.Purpose{Followed: v.Follow, Optional: !v.Follow},
			Whole:   kind.Is(kinds.ConfigMap), // its annotations are not kept otherwise
		})
		for _, o := range found {
			if o.Terminating() && (kind.Is(kinds.Pod) || o.Annotation(releaseName) == v.Name) {
				m.Required = append(m.Required, custom.Managed{Kind: kind.Ref(), Key: o.Key()})
			}
		}
	}
	for _, kind := range deploy.LeftoverKinds() {
		addTerminating(kind, "app.kubernetes.io/managed-by", "Helm")
	}
	if !v.WaitForOldPods {
		return m, nil
	}
	addTerminating(kinds.Pod, "app.kubernetes.io/instance", v.Name)
	return m, []verdict.Gap{verdict.Gapf(verdict.NotApplied, "it has no record, so wait-for-old-pods knows its pods only "+
		"by the label app.kubernetes.io/instance; uninstall with --keep-history, or start the wait first")}
}

// wasRecreated reports whether something else has created an object of the same name since the release was uninstalled.
func wasRecreated(v *deploy.View, record *Record, o Object) bool {
	if record.Status != Uninstalled || record.Deleted.IsZero() {
		return false
	}
	kind, access := v.Related.Resolve(o.Kind)
	if access != lookup.Known {
		return false
	}
	query := lookup.Query{Kind: kind, Name: o.Name, Purpose: lookup.Purpose{Optional: true}}
	if kind.Namespaced {
		query.Namespace = o.Namespace
	}
	found, _ := v.Related.Find(query)
	return slices.ContainsFunc(found, func(o *object.Object) bool {
		return o.Created.Time().After(record.Deleted) || cmp.Or(o.Annotation(releaseName), v.Name) != v.Name
	})
}

func purpose(v *deploy.View) lookup.Purpose {
	if v.Managed {
		return lookup.Purpose{Followed: true}
	}
	return lookup.Purpose{Input: "helm-release"}
}

// findRecords searches Secrets, and then ConfigMaps, where HELM_DRIVER=configmap keeps the records.
func findRecords(v *deploy.View) (kind kinds.Resource, records []*object.Object, access lookup.Access) {
	query := lookup.Query{Namespace: v.Namespace, Labels: map[string]string{"owner": "helm", "name": v.Name}}
	query.Optional = true
	for _, query.Kind = range []kinds.Resource{kinds.Secret, kinds.ConfigMap} {
		if records, access = v.Related.Find(query); access == lookup.Loading || len(records) > 0 {
			return query.Kind, records, access
		}
	}
	query.Kind, query.Purpose = kinds.Secret, purpose(v) // now a missing permission matters
	records, access = v.Related.Find(query)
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
