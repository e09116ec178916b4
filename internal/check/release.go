package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/helm"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// releaseHistory is what has been seen of a Helm release during the wait.
type releaseHistory struct {
	// held is the revision that the wait is for, once that is known, and heldUID is its record's.
	held    int
	heldUID string
	// record is the decoded form of storage, or err says why there is none.
	storage *object.Object
	record  *helm.Record
	err     error
}

// release is the newest revision of a Helm release.
type release struct {
	number  int
	storage *object.Object
	// record is nil under create and delete, which need only the labels.
	record *helm.Record
}

func releaseRule() kindRule {
	return kindRule{
		load: loadRelease, ready: releaseReady, failure: releaseFailure, children: releaseChildren,
		revision:     func(e *evaluation) string { return strconv.Itoa(e.release.number) },
		absentAdvice: "check the release's name and its namespace with helm list --all",
	}
}

// loadRelease makes the object that stands for a release. It lists the metadata of the release's records, and reads
// only the newest one whole.
func loadRelease(e *evaluation) (o *object.Object, v verdict.Verdict, ok bool) {
	kind, records, access := e.findRecords()
	switch {
	case access == Loading:
		return nil, loading("records"), false
	case access == Denied:
		return nil, verdict.Skipped("Helm's record of it may not be read"), false
	case len(records) == 0:
		return nil, v, true
	}
	number := func(o *object.Object) int {
		n, _ := strconv.Atoi(o.Labels["version"])
		return n
	}
	newest := slices.MaxFunc(records, func(a, b *object.Object) int { return cmp.Compare(number(a), number(b)) })
	e.release = release{number: number(newest), storage: newest}
	if newest.Labels["status"] == helm.Uninstalled {
		return nil, v, true
	}
	if !e.uses(needsObject) && e.ExpectRevision == "" {
		return e.releaseObject(), v, true
	}
	whole, access := e.Related.Find(Query{Kind: kind, Namespace: e.Key.Namespace, Name: newest.Name, Whole: true, Purpose: e.recordPurpose()})
	if access != Known || len(whole) == 0 {
		return nil, loading("record"), false
	}
	h := &e.History.release
	if h.storage != whole[0] {
		h.storage = whole[0]
		h.record, h.err = helm.Read(kind, whole[0], len(e.ExpectImages) > 0)
	}
	if h.err != nil {
		return nil, e.unreadableRecord(newest, h.err), false
	}
	e.release.record = h.record
	return e.releaseObject(), v, true
}

func (e *evaluation) recordPurpose() Purpose {
	if e.Managed {
		return Purpose{Followed: true}
	}
	return Purpose{Input: "helm-release"}
}

// findRecords looks among Secrets, and then among ConfigMaps, where HELM_DRIVER=configmap keeps the records.
func (e *evaluation) findRecords() (kind kinds.Resource, records []*object.Object, access Access) {
	query := Query{Kind: kinds.Secret, Namespace: e.Key.Namespace, Labels: map[string]string{"owner": "helm", "name": e.Key.Name}, Purpose: Purpose{Optional: true}}
	if records, access = e.Related.Find(query); access == Loading || len(records) > 0 {
		return kinds.Secret, records, access
	}
	other := query
	other.Kind = kinds.ConfigMap
	if records, otherAccess := e.Related.Find(other); otherAccess == Loading || len(records) > 0 {
		return kinds.ConfigMap, records, otherAccess
	}
	query.Purpose = e.recordPurpose() // now a missing permission matters
	records, access = e.Related.Find(query)
	return kinds.Secret, records, access
}

func (e *evaluation) unreadableRecord(storage *object.Object, err error) verdict.Verdict {
	what := fmt.Sprintf("the record %s of the Helm release %s cannot be read: %v", storage.Name, e.Key.Name, err)
	if !e.Managed {
		return verdict.Pendingf(verdict.BadReleaseRecord, "%s", what)
	}
	v := verdict.Skipped("its record cannot be read")
	v.Notices = []verdict.Notice{{Warning: true, Text: what}}
	return v
}

// releaseDocument is all that conditions and -o can see of a release.
type releaseDocument struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Meta       struct {
		Name      string           `json:"name"`
		Namespace string           `json:"namespace"`
		Deleted   object.Timestamp `json:"deletionTimestamp,omitzero"`
	} `json:"metadata"`
	Status struct {
		Revision    int        `json:"revision"`
		Phase       string     `json:"phase"`
		Description string     `json:"description,omitempty"`
		Chart       helm.Chart `json:"chart,omitzero"`
	} `json:"status"`
}

func (e *evaluation) releaseObject() *object.Object {
	doc := releaseDocument{APIVersion: helm.Kind.APIVersion(), Kind: helm.Kind.Kind}
	doc.Meta.Name, doc.Meta.Namespace = e.Key.Name, e.Key.Namespace
	doc.Status.Revision, doc.Status.Phase = e.release.number, e.release.storage.Labels["status"]
	if r := e.release.record; r != nil {
		doc.Status.Phase, doc.Status.Description, doc.Status.Chart = r.Status, describeRecord(r), r.Chart
	}
	if doc.Status.Phase == helm.Uninstalling {
		doc.Meta.Deleted = cmp.Or(e.release.storage.Created, "1970-01-01T00:00:00Z")
	}
	data, _ := json.Marshal(doc, object.Tolerant()) // a plain struct always encodes
	o, _ := object.Decode(data, helm.Kind, true)
	return o
}

// describeRecord cuts Helm's description where it goes on to quote a patch or a value from the manifest.
func describeRecord(r *helm.Record) string {
	text := r.Description
	for _, quoting := range []string{"Invalid value: ", "Unsupported value: ", "{", "map["} {
		if before, _, found := strings.Cut(text, quoting); found {
			text = before + strings.TrimRight(strings.TrimSuffix(quoting, "map["), "{") + "…"
		}
	}
	return verdict.Cut(text, 1000)
}

// checkRelease holds on to one revision of the release. It reports whether the verdict stands in place of the wait's
// own conditions, as it does before that revision is there and after another has replaced it.
func (e *evaluation) checkRelease() (v verdict.Verdict, decided bool) {
	h, r := &e.History.release, e.release
	if e.Managed || r.record == nil {
		return v, false
	}
	const longestNumber = 6 // seven digits may be a commit
	if number, err := strconv.Atoi(e.ExpectRevision); err == nil && len(e.ExpectRevision) <= longestNumber && number > 0 && number < r.number && h.held == 0 {
		h.held = number
	}
	if h.held != 0 && (r.number > h.held || r.number == h.held && r.storage.UID != h.heldUID) {
		reason := verdict.Superseded
		if r.record.IsRollback() {
			reason = verdict.RolledBack
		}
		v = verdict.Failedf(reason, "revision %d was replaced by revision %d: %s", h.held, r.number, describeRecord(r.record))
		return v, true
	}
	if e.ExpectRevision != "" && !change.NewRevision(strconv.Itoa(r.number), r.record.Chart.Version).Is(e.ExpectRevision) {
		return verdict.Pendingf(verdict.AwaitingChange, "it has revision %d, of chart version %s, and %s is expected", r.number, r.record.Chart.Version, e.ExpectRevision), true
	}
	var images []string
	for _, o := range r.record.Objects {
		images = append(images, o.Images...)
	}
	slices.Sort(images)
	m := e.matchImages(slices.Compact(images))
	e.images.repositories = m.repositories
	// Only pods can show a digest that the manifest does not write, so then the release's objects decide.
	if len(m.other) > 0 && !m.wanted.HasDigest() {
		return verdict.Pendingf(verdict.AwaitingChange, "revision %d has the image %s, and %s is expected", r.number, strings.Join(m.other, ", "), m.wanted), true
	}
	if e.ExpectRevision != "" || len(m.mine) > 0 {
		e.live.Arrived = fmt.Sprintf("revision %d", r.number)
	}
	if e.live.Arrived != "" || len(e.ExpectImages) == 0 && e.wants(condition.Is[condition.Ready]) {
		h.held, h.heldUID = r.number, r.storage.UID
	}
	return v, false
}

func releaseReady(e *evaluation) verdict.Verdict {
	r := e.release
	state := fmt.Sprintf("revision %d, of chart %s %s, is %s", r.number, r.record.Chart.Name, r.record.Chart.Version, r.record.Status)
	switch {
	case r.record.Status == helm.Deployed || e.Managed: // a HelmRelease reports the state of its release itself
		return verdict.Metf("%s", state)
	case r.record.Status == helm.Failed:
		return verdict.Pendingf(verdict.Fault("ReleaseFailed"), "%s", releaseFailure(e).Message)
	}
	return verdict.Pendingf(verdict.NewReason("ReleasePending", verdict.InProgress), "%s", state).WithAdvice("if no helm command is running, one was interrupted: roll the release back")
}

func releaseFailure(e *evaluation) verdict.Verdict {
	r := e.release
	if r.record == nil || r.record.Status != helm.Failed || e.Managed {
		return verdict.Verdict{}
	}
	return verdict.Failedf(verdict.Fault("ReleaseFailed"), "revision %d has failed: %s", r.number, describeRecord(r.record))
}

// releaseChildren are the objects of the manifest, and the hooks that this revision is running or has seen fail.
func releaseChildren(e *evaluation, _ *verdict.Verdict) (children []Child) {
	r := e.release
	if r.record == nil {
		return nil
	}
	add := func(o helm.Object, role verdict.Role, hook bool) {
		child := Child{Kind: o.Kind, Key: o.Key, Role: role, Origin: Manifest, Optional: hook}
		child.Namespace = cmp.Or(child.Namespace, r.record.Namespace, e.Key.Namespace)
		if e.Managed {
			child.Origin = Managed
		}
		if r.record.Status != helm.Deployed && (hook || r.record.Status != helm.Failed) {
			child.BlameFrom = r.storage.Created.Time()
		}
		children = append(children, child)
	}
	failed := r.record.Status == helm.Failed
	for _, hook := range r.record.Hooks {
		if kind := hook.Kind.Guess(); kind.Is(kinds.Job) || kind.Is(kinds.Pod) {
			add(hook.Object, verdict.CanFail, true)
		}
	}
	if failed && slices.ContainsFunc(r.record.Hooks, func(hook helm.Hook) bool { return hook.Failed }) {
		return children // the manifest may never have been applied
	}
	for _, o := range r.record.Objects {
		switch role, followed := e.listedRole(o.Kind); {
		case failed && followed:
			add(o, verdict.Explains, false)
		case failed:
		case !e.Managed:
			add(o, verdict.Required, false)
		case followed:
			add(o, role, false)
		}
	}
	return children
}
