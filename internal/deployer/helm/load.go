package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// decoded is the last record that was read, since decoding one is slow.
type decoded struct {
	storage *object.Object
	record  *Record
	err     error
}

// load makes the object that stands for a release. It lists the metadata of the release's records, and reads only the
// newest one whole.
func load(in *check.Input) (o *object.Object, v verdict.Verdict, ok bool) {
	kind, records, access := findRecords(in)
	switch {
	case access == check.Loading:
		return nil, check.Reading("records"), false
	case access == check.Denied:
		return nil, verdict.Skipped(verdict.Forbidden, "Helm's record of it may not be read"), false
	case len(records) == 0:
		return nil, v, true
	}
	number := func(o *object.Object) int {
		n, _ := strconv.Atoi(o.Labels["version"])
		return n
	}
	newest := slices.MaxFunc(records, func(a, b *object.Object) int { return cmp.Compare(number(a), number(b)) })
	r := &release{number: number(newest), storage: newest}
	if newest.Labels["status"] == Uninstalled {
		return nil, v, true
	}
	if !in.ReadsObject() {
		return r.object(in.Key), v, true
	}
	query := check.Query{Kind: kind, Namespace: in.Key.Namespace, Name: newest.Name, Whole: true, Purpose: purpose(in)}
	whole, access := in.Related.Find(query)
	if access != check.Known || len(whole) == 0 {
		return nil, check.Reading("record"), false
	}
	last := check.Memory[decoded](in)
	if last.storage != whole[0] {
		last.storage = whole[0]
		last.record, last.err = Read(kind, whole[0], len(in.ExpectImages) > 0)
	}
	if last.err != nil {
		what := fmt.Sprintf("the record %s of the Helm release %s cannot be read: %v", newest.Name, in.Key.Name, last.err)
		if !in.Managed {
			return nil, verdict.Pendingf(verdict.BadReleaseRecord, "%s", what), false
		}
		return nil, verdict.Skipped(verdict.BadReleaseRecord, what), false
	}
	r.record = last.record
	return r.object(in.Key), v, true
}

func purpose(in *check.Input) check.Purpose {
	if in.Managed {
		return check.Purpose{Followed: true}
	}
	return check.Purpose{Input: "helm-release"}
}

// findRecords looks among Secrets, and then among ConfigMaps, where HELM_DRIVER=configmap keeps the records.
func findRecords(in *check.Input) (kind kinds.Resource, records []*object.Object, access check.Access) {
	query := check.Query{Namespace: in.Key.Namespace, Labels: map[string]string{"owner": "helm", "name": in.Key.Name}}
	query.Optional = true
	for _, query.Kind = range []kinds.Resource{kinds.Secret, kinds.ConfigMap} {
		if records, access = in.Related.Find(query); access == check.Loading || len(records) > 0 {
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
		doc.Status.Phase, doc.Status.Description, doc.Status.Chart = r.record.Status, r.record.describe(), r.record.Chart
	}
	if doc.Status.Phase == Uninstalling {
		doc.Meta.Deleted = cmp.Or(r.storage.Created, "1970-01-01T00:00:00Z")
	}
	data, _ := json.Marshal(doc, object.Tolerant()) // a plain struct always encodes
	o, _ := object.Decode(data, Kind, true)
	return object.With(o, r)
}
