package wait_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// The simulated cluster: a Deployment with its ReplicaSets and pods, a Job, some ConfigMaps, and some custom resources,
// of which the first owns a Deployment that comes and goes. Its history is a list of changes to one object each.
// The oracle reads the plain structs below, and none of the rules.

var widgetKind = kinds.Resource{Group: "example.com", Version: "v1", Kind: "Widget", Plural: "widgets", Namespaced: true}

const (
	simReplicas = 2
	simGrace    = 10 * time.Second
)

// simEpoch is the time at which a history begins.
var simEpoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

func timestamp(at time.Duration) string { return simEpoch.Add(at).Format(time.RFC3339) }

type simPod struct {
	name            string
	revision        int
	ready, crashed  bool
	restarts, image int
	// createdAt is when the pod was made, and ranAt when its last run began.
	createdAt, ranAt time.Duration
	// fatal is set once the pod's log has the line that fail-on looks for.
	fatal bool
}

type simWidget struct {
	exists, ready, unlabelled bool
	generation, observed      int
}

type jobState int

const (
	jobAbsent jobState = iota
	jobActive
	jobComplete
	jobFailed
)

// truth is the cluster at one moment.
type truth struct {
	at time.Duration
	// revision is also the Deployment's generation, and sets how many ReplicaSets there are.
	revision, observed, sets  int
	total, updated, available int
	pods                      []simPod
	widgets                   [3]simWidget
	// image is the tag in the Deployment's template.
	image int
	child simWidget
	job   jobState
	// commit is the latest that has been pushed, and hops are the controllers on its way.
	commit int
	hops   [3]simHop
	// locks holds the UID of each ConfigMap, and 0 where there is none.
	locks [2]int
}

func (t *truth) deploymentReady() bool {
	return t.observed == t.revision && t.total == simReplicas && t.updated == simReplicas && t.available == simReplicas
}

func (w simWidget) isReady() bool { return w.exists && w.ready && w.observed == w.generation }

type change struct {
	at   time.Duration
	kind kinds.Resource
	name string
	json string
	gone bool
}

func (c *change) object() *object.Object {
	o, err := object.Decode([]byte(c.json), c.kind, true)
	if err != nil {
		panic(err)
	}
	return o
}

// leaves reports whether the object is out of a scope after the change: deleted, or without the selector's labels.
func (c *change) leaves(scope cluster.Scope) bool {
	selector, _ := labels.Parse(scope.Selector)
	return c.gone || !selector.Matches(labels.Set(c.object().Labels))
}

type world struct {
	rand    *rand.Rand
	now     truth
	past    []truth
	changes []change
	serial  int
	path    simPath
	// keepWidgets rules out an object that comes and goes between two looks, which nothing could see.
	keepWidgets bool
}

func (w *world) record(kind kinds.Resource, name, uid, meta, body string, gone bool) {
	w.now.at += time.Duration(150+w.rand.IntN(1500)) * time.Millisecond
	text := fmt.Sprintf(`{"metadata":{"name":%q,"namespace":"shop","uid":%q,"resourceVersion":"%d"%s}%s}`, name, uid, len(w.changes)+1, meta, body)
	w.changes = append(w.changes, change{w.now.at, kind, name, text, gone})
	snapshot := w.now
	snapshot.pods = slices.Clone(snapshot.pods)
	w.past = append(w.past, snapshot)
}

func (t *truth) template() string {
	return fmt.Sprintf(`"selector":{"matchLabels":{"app":"web"}},"template":{"spec":{"containers":[{"name":"main","image":"web:%d","args":["%d"]}]}}`, t.image, t.revision)
}

// revisionAnnotation names the newest ReplicaSet. The controller writes it on that ReplicaSet and on the Deployment.
func (t *truth) revisionAnnotation() string {
	return fmt.Sprintf(`,"annotations":{"deployment.kubernetes.io/revision":"%d"}`, t.sets)
}

func ownedBy(kind, name string) string {
	return fmt.Sprintf(`,"labels":{"app":"web"},"ownerReferences":[{"kind":%q,"name":%q,"uid":%[2]q,"controller":true}]`, kind, name)
}

func (w *world) writeDeployment() {
	t := &w.now
	w.record(kinds.Deployment, "web", "web", fmt.Sprintf(`,"generation":%d`, t.revision)+t.revisionAnnotation(), fmt.Sprintf(
		`,"spec":{"replicas":%d,%s},"status":{"observedGeneration":%d,"replicas":%d,"updatedReplicas":%d,"availableReplicas":%d}`,
		simReplicas, t.template(), t.observed, t.total, t.updated, t.available), false)
}

func (w *world) writePod(p simPod, gone bool) {
	state := `{"running":{"startedAt":"2000-01-01T00:00:00Z"}}`
	if p.crashed {
		state = fmt.Sprintf(`{"terminated":{"exitCode":1,"startedAt":%q}}`, timestamp(p.ranAt))
	}
	meta := fmt.Sprintf(`,"creationTimestamp":%q`, timestamp(p.createdAt)) + ownedBy("ReplicaSet", fmt.Sprint("web-", p.revision))
	w.record(kinds.Pod, p.name, p.name, meta, fmt.Sprintf(
		`,"spec":{"containers":[{"name":"main","image":"web:%[4]d","readinessProbe":{}}]},"status":{"phase":"Running","conditions":[{"type":"Ready","status":"%[1]t"}],`+
			`"containerStatuses":[{"name":"main","ready":%[1]t,"restartCount":%d,"state":%s}]}`, p.ready, p.restarts, state, p.image), gone)
}

func (w *world) writeWidget(i int, gone bool) {
	x, name := w.now.widgets[i], fmt.Sprint("w", i)
	w.record(widgetKind, name, name, fmt.Sprintf(`,"generation":%d,"labels":{"picked":"%t"}`, x.generation, !x.unlabelled),
		fmt.Sprintf(`,"status":{"observedGeneration":%d,"conditions":[{"type":"Ready","status":"%t"}]}`, x.observed, x.ready), gone)
}

// writeChild writes a Deployment with no pods, which is ready when it wants none.
func (w *world) writeChild(exists, ready bool) {
	w.now.child = simWidget{exists: exists, ready: ready}
	w.record(kinds.Deployment, "child", "child", `,"generation":1`+ownedBy("Widget", "w0"), fmt.Sprintf(
		`,"spec":{"replicas":%d,"selector":{"matchLabels":{"app":"child"}}},"status":{"observedGeneration":1}`, map[bool]int{false: 1}[ready]), !exists)
}

func (w *world) writeJob(state jobState) {
	w.now.job = state
	w.record(kinds.Job, "migrate", "migrate", "", fmt.Sprintf(`,"spec":{"selector":{"matchLabels":{"app":"migrate"}}},"status":{"conditions":[{"type":%q,"status":"True"}]}`,
		map[jobState]string{jobActive: "Other", jobComplete: "Complete", jobFailed: "Failed"}[state]), false)
}

func (w *world) toggleLock(i int) {
	uid := w.now.locks[i]
	if w.now.locks[i] = 0; uid == 0 {
		w.serial++
		uid, w.now.locks[i] = w.serial, w.serial
	}
	w.record(kinds.ConfigMap, fmt.Sprint("lock", i), fmt.Sprint("lock-", uid), `,"labels":{"app":"web"}`, "", w.now.locks[i] == 0)
}

func (w *world) observe() (changed bool) {
	t := &w.now
	before := [4]int{t.observed, t.total, t.updated, t.available}
	t.observed, t.total, t.updated, t.available = t.revision, len(t.pods), 0, 0
	for _, p := range t.pods {
		if p.revision == t.revision {
			t.updated++
		}
		if p.ready {
			t.available++
		}
	}
	if changed = before != [4]int{t.observed, t.total, t.updated, t.available}; changed {
		w.writeDeployment()
	}
	return changed
}

// reconcile takes the Deployment one step toward ready, and reports whether there was one to take.
func (w *world) reconcile() bool {
	t := &w.now
	current := len(slices.DeleteFunc(slices.Clone(t.pods), func(p simPod) bool { return p.revision != t.revision }))
	unready := slices.IndexFunc(t.pods, func(p simPod) bool { return p.revision == t.revision && !p.ready })
	old := slices.IndexFunc(t.pods, func(p simPod) bool { return p.revision != t.revision })
	switch {
	case t.sets < t.revision:
		t.sets = t.revision
		name := fmt.Sprint("web-", t.revision)
		w.record(kinds.ReplicaSet, name, name, ownedBy("Deployment", "web")+t.revisionAnnotation(), `,"spec":{`+t.template()+`}`, false)
	case current < simReplicas:
		w.serial++
		t.pods = append(t.pods, simPod{name: fmt.Sprintf("web-%d-%d", t.revision, w.serial), revision: t.revision, image: t.image, createdAt: t.at})
		w.writePod(t.pods[len(t.pods)-1], false)
	case unready >= 0:
		t.pods[unready].ready, t.pods[unready].crashed = true, false
		w.writePod(t.pods[unready], false)
	case old >= 0:
		p := t.pods[old]
		t.pods = slices.Delete(t.pods, old, old+1)
		w.writePod(p, true)
	default:
		return w.observe()
	}
	return true
}

func (w *world) settleWidget(i int) {
	if x := &w.now.widgets[i]; !x.isReady() {
		x.generation++
		x.exists, x.ready, x.observed = true, true, x.generation
		w.writeWidget(i, false)
	}
}

func (w *world) settle() {
	for more := true; more; {
		more = w.reconcile()
	}
	for i := range w.now.widgets {
		w.settleWidget(i)
	}
	if w.now.child.exists && !w.now.child.ready {
		w.writeChild(true, true)
	}
}

// stir makes one thing happen at random.
func (w *world) stir() {
	t := &w.now
	i := w.rand.IntN(len(t.widgets))
	switch x, roll := &t.widgets[i], w.rand.IntN(26); {
	case w.path.length > 0 && (roll < 2 || roll >= 14):
		w.stirPath()
	case roll < 2:
		t.revision, t.image = t.revision+1, 1+w.rand.IntN(3)
		w.writeDeployment()
	case roll < 8:
		w.reconcile()
	case roll < 10:
		w.observe()
	case roll < 12 && len(t.pods) > 0:
		p := &t.pods[w.rand.IntN(len(t.pods))]
		p.ready, p.crashed, p.restarts, p.ranAt = false, true, p.restarts+1, t.at
		w.writePod(*p, false)
	case roll < 14:
		w.settleWidget(i)
	case roll < 15 && x.exists:
		x.generation++
		w.writeWidget(i, false)
	case roll < 16:
		x.exists, x.ready, x.generation = true, false, x.generation+1
		w.writeWidget(i, false)
	case roll < 17 && x.exists && !w.keepWidgets:
		x.exists = false
		w.writeWidget(i, true)
	case roll == 20 && t.job < jobComplete:
		w.writeJob(t.job + 1 + t.job*jobState(w.rand.IntN(2)))
	case roll == 21 && x.exists && !w.keepWidgets:
		x.unlabelled = !x.unlabelled
		w.writeWidget(i, false)
	case roll == 22:
		w.writeChild(true, w.rand.IntN(2) == 0)
	case roll == 23 && t.child.exists && !w.keepWidgets:
		w.writeChild(false, false)
	case roll == 24 && len(t.pods) > 0:
		p := &t.pods[w.rand.IntN(len(t.pods))]
		p.fatal = true
		w.writePod(*p, false)
	default:
		w.toggleLock(w.rand.IntN(len(t.locks)))
	}
}

// list returns the objects of a kind at a moment, and the index of the first change after it.
func (w *world) list(scope cluster.Scope, at time.Duration) (objects []*object.Object, next int) {
	latest := map[string]*change{}
	for ; next < len(w.changes) && w.changes[next].at <= at; next++ {
		if c := &w.changes[next]; c.kind == scope.Kind && (scope.Name == "" || scope.Name == c.name) {
			latest[c.name] = c
		}
	}
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		if !latest[name].leaves(scope) {
			objects = append(objects, latest[name].object())
		}
	}
	return objects, next
}

// during returns the states that the cluster was in between two moments.
func (w *world) during(from, to time.Duration) []truth {
	first, last := 0, 0
	for i, t := range w.past {
		if t.at <= from {
			first = i
		}
		if t.at <= to {
			last = i
		}
	}
	return w.past[first : last+1]
}

// loggedFatal reports whether a pod had logged the line by a moment.
func (w *world) loggedFatal(pod string, by time.Duration) bool {
	return slices.ContainsFunc(w.past, func(t truth) bool {
		return t.at <= by && slices.ContainsFunc(t.pods, func(p simPod) bool { return p.name == pod && p.fatal })
	})
}
