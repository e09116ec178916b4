package wait_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	changes "github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/deployer"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/wait"
)

var (
	histories = flag.Int("histories", 3000, "how many histories to simulate")
	firstSeed = flag.Int("seed", 0, "the first history's seed")
	mutate    = flag.Bool("mutate", false, "check that the simulation catches broken gates")
)

var table = deployer.Table()

// scenario is a wait, and the oracle's reading of it.
type scenario struct {
	wait  wait.Wait
	holds func(start, now *truth) bool
	// mayFail reports whether the states since the start justify a failure other than a crash. It is nil if none can.
	mayFail func(states []truth) bool
	// mustFail reports whether a state that lasts has to fail the wait. It is nil if none has to.
	mustFail func(*truth) bool
	// also is a second wait, of the Job.
	also *wait.Wait
	// path is the controllers before the Deployment. settled reports whether they have all said that they are done.
	path    simPath
	settled func(*truth) bool
}

func conditions(texts ...string) (list []condition.Condition) {
	for _, text := range texts {
		c, err := condition.Parse(text)
		if err != nil {
			panic(err)
		}
		list = append(list, c)
	}
	return list
}

func target(kind, name string) wait.Target {
	return wait.Target{Kind: kinds.Ref{Kind: kind}, Name: name}
}

func expectedImage() changes.Images {
	image, _ := changes.ParseExpected("web:2")
	return changes.Images{image}
}

func pickScenario(r *rand.Rand) scenario {
	s := scenario{wait: wait.Wait{
		Rules:    check.Rules{For: conditions("ready"), FailFast: true, MaxRestarts: 2, ErrorGrace: simGrace, NoProbeDelay: time.Duration(r.IntN(2)) * time.Second},
		Selector: labels.Everything(), MinCount: 1, Timeout: 10 * time.Minute,
	}}
	w := &s.wait
	if r.IntN(4) == 0 {
		w.StableFor = 3 * time.Second
	}
	selected := func(t *truth) bool {
		return slices.ContainsFunc(t.widgets[:], func(x simWidget) bool { return x.exists }) &&
			!slices.ContainsFunc(t.widgets[:], func(x simWidget) bool { return x.exists && !x.isReady() })
	}
	web := []wait.Target{target("deploy", "web")}
	ever := func(holds func(truth) bool) func([]truth) bool {
		return func(states []truth) bool { return slices.ContainsFunc(states, holds) }
	}
	arrivedAndLeft := func(states []truth) bool {
		arrived := slices.IndexFunc(states, func(t truth) bool { return t.image == 2 })
		return arrived >= 0 && ever(func(t truth) bool { return t.image != 2 })(states[arrived:])
	}
	switch r.IntN(18) {
	case 13, 14, 15, 16:
		pathScenario(r, &s)
	case 17: // a quorum that another Deployment could make up
		w.Targets, w.ExpectImages, w.Quorum, w.StableFor = []wait.Target{target("deploy", "")}, expectedImage(), check.Quorum{N: 1}, 0
		s.holds, s.settled, s.mayFail = func(_, t *truth) bool { return t.serves(2) }, (*truth).deploymentReady, arrivedAndLeft
	case 6: // a label selector, which objects enter and leave, and at times a quorum
		w.Targets, w.Selector = []wait.Target{target("widgets", "")}, labels.SelectorFromSet(labels.Set{"picked": "true"})
		quorum := r.IntN(2) == 0
		if quorum {
			_ = w.Quorum.UnmarshalText([]byte("2"))
		}
		s.holds = func(_, t *truth) bool {
			picked := slices.DeleteFunc(slices.Clone(t.widgets[:]), func(x simWidget) bool { return !x.exists || x.unlabelled })
			all := len(picked)
			ready := len(slices.DeleteFunc(picked, func(x simWidget) bool { return !x.isReady() }))
			return quorum && ready >= 2 || !quorum && ready == all && all > 0
		}
	case 7: // a change that arrives late, is undone or is replaced
		w.Targets, w.ExpectImages, s.mayFail = web, expectedImage(), arrivedAndLeft
		s.holds = func(_, t *truth) bool { return t.deploymentReady() && t.image == 2 }
	case 8: // a child that comes and goes
		w.Targets, w.Follow, w.StableFor = []wait.Target{target("widgets", "w0")}, true, 0
		s.holds = func(_, t *truth) bool { return t.widgets[0].isReady() && (!t.child.exists || t.child.ready) }
	case 9:
		w.Targets, w.StableFor = []wait.Target{web[0], target("job", "migrate")}, 0
		s.holds = func(_, t *truth) bool { return t.deploymentReady() && t.job == jobComplete }
		s.mayFail = ever(func(t truth) bool { return t.job == jobFailed })
	case 10: // two waits
		w.Targets, w.StableFor = web, 0
		s.also = new(*w)
		s.also.Targets = []wait.Target{target("job", "migrate")}
		s.holds = func(_, t *truth) bool { return t.deploymentReady() }
		s.mayFail = ever(func(t truth) bool { return t.job == jobFailed })
	case 11:
		w.Targets, w.FailOn, w.StableFor = web, conditions("log=FATAL"), 0
		fatal := func(t truth) bool {
			return slices.ContainsFunc(t.pods, func(p simPod) bool { return p.fatal && p.revision == t.revision })
		}
		s.holds, s.mayFail = func(_, t *truth) bool { return t.deploymentReady() && !fatal(*t) }, ever(fatal)
	case 12:
		w.Targets, w.FailOn = web, conditions("jsonpath={.metadata.generation}=3")
		s.holds = func(_, t *truth) bool { return t.deploymentReady() && t.revision != 3 }
		s.mayFail = ever(func(t truth) bool { return t.revision == 3 })
	case 0:
		w.Targets, s.holds = []wait.Target{target("deploy", "web")}, func(_, t *truth) bool { return t.deploymentReady() }
	case 1, 2:
		w.Targets = []wait.Target{target("deploy", "web"), target("widgets", "w0"), target("widget", "w1")}
		s.holds = func(_, t *truth) bool { return t.deploymentReady() && t.widgets[0].isReady() && t.widgets[1].isReady() }
	case 3:
		w.Targets, s.holds = []wait.Target{target("widgets", "")}, func(_, t *truth) bool { return selected(t) }
	case 4:
		w.Targets = []wait.Target{target("widgets", ""), target("deploy", "web")}
		s.holds = func(_, t *truth) bool { return t.deploymentReady() && selected(t) }
	default:
		w.For, w.FailFast, w.StableFor = conditions("delete"), false, 0
		if w.Targets = []wait.Target{target("cm", "lock0"), target("cm", "lock1")}; r.IntN(2) == 0 {
			w.Targets = []wait.Target{target("cm", "")}
		}
		s.holds = func(start, t *truth) bool {
			return (start.locks[0] == 0 || t.locks[0] != start.locks[0]) && (start.locks[1] == 0 || t.locks[1] != start.locks[1])
		}
	}
	return s
}

// simulate runs one history, and returns what the oracle finds wrong with the result.
func simulate(seed int) (result.Outcome, error) {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	s := pickScenario(r)
	w := &world{rand: r, now: truth{revision: 1, image: 1, commit: 1}, keepWidgets: s.wait.StableFor > 0, path: s.path}
	w.startPath()
	w.writeDeployment()
	w.toggleLock(0)
	w.settle()
	for range r.IntN(12) {
		w.stir()
	}
	start := w.now.at + time.Duration(r.IntN(100))*time.Millisecond
	for range r.IntN(40) {
		w.stir()
	}
	if r.IntN(3) > 0 {
		w.settlePath()
		w.settle()
		for i, uid := range w.now.locks {
			if uid != 0 {
				w.toggleLock(i)
			}
		}
	}

	n := &network{rand: r, world: w, now: start, calmAt: w.now.at, feeds: map[cluster.ID]*feed{}}
	n.polls, n.deniesEvents = s.wait.StableFor == 0 && r.IntN(5) == 0, r.IntN(3) == 0
	n.isLossy = s.wait.StableFor == 0 && !n.polls && seed%4 == 1
	plan := wait.Plan{Kinds: table, Waits: []wait.Wait{s.wait}, Context: wait.Context{Namespace: "shop"}, ConnectTimeout: time.Minute}
	if s.also != nil {
		plan.Waits = append(plan.Waits, *s.also)
	}
	engine := wait.New(plan, only(n), simEpoch.Add(start))
	if seed%3 == 0 {
		engine.RestAsIfLarge()
	}
	res := n.drive(engine, simEpoch)
	if res == nil {
		return "", fmt.Errorf("seed %d: the engine never ended", seed)
	}
	if fault := s.judge(w, res, start, n.now); fault != "" {
		return res.Outcome, fmt.Errorf("seed %d: %s: %s at %s: %s", seed, fault, res.Outcome, n.now-start, res.Message)
	}
	return res.Outcome, nil
}

func (s *scenario) judge(w *world, res *result.Result, start, end time.Duration) (fault string) {
	states := w.during(start, end)
	// After the last change: a silent stream, its reconnection, and some slow lists.
	const slowest = 45 * time.Second
	final := &w.past[len(w.past)-1]
	holdsForGood := s.holds(&states[0], final) && (s.also == nil || final.job == jobComplete) && (!s.wait.Deletes() || final.locks == [2]int{}) &&
		(s.settled == nil || s.settled(final) && final.image == 2) &&
		!slices.ContainsFunc(final.pods, func(p simPod) bool { return !p.ready }) // a status that lags its pods is no lasting state
	switch res.Outcome {
	case result.Met:
		if !s.held(states, start, end) || s.also != nil && states[len(states)-1].job != jobComplete {
			return "false green"
		}
		if holdsForGood && end > max(start, final.at)+slowest {
			return "late"
		}
	case result.Failed:
		failed := slices.IndexFunc(res.Objects, func(o result.Object) bool { return o.State == verdict.Failed })
		o := res.Objects[failed]
		if s.mayFail != nil && s.mayFail(states) {
			return ""
		}
		if reason := o.Reason.String(); reason == "BuildFailed" || reason == "SyncFailed" {
			if !s.wait.ExpectRevision.IsSet() || !slices.ContainsFunc(w.during(max(start, end-2*slowestList), end), s.path.failsOnChange) {
				return "false red, for a controller's fault that is not the change's"
			}
			if !slices.ContainsFunc(w.during(start, end-simGrace), s.path.failsOnChange) || end-start < simGrace {
				return "false red, for a controller's fault that has not had its grace"
			}
			return ""
		}
		if o.Reason.String() != "CrashLoopBackOff" {
			return "false red"
		}
		path := o.Cause()
		pod := path[len(path)-1].Problems[0].Pod
		if !slices.ContainsFunc(w.during(max(start, end-2*slowestList), end), func(t truth) bool {
			return slices.ContainsFunc(t.pods, func(p simPod) bool {
				return p.name == pod && p.revision == t.revision && p.restarts >= s.wait.MaxRestarts &&
					(s.wait.ExpectImages == nil && !s.wait.ExpectRevision.IsSet() || p.image == 2)
			})
		}) {
			return "false red, for a pod of another revision or one that had not crashed"
		}
	case result.Timeout:
		if holdsForGood {
			return "false red, for a state that held for good"
		}
		if s.mustFail != nil && s.mustFail(final) {
			return "missed fault of the change"
		}
	default:
		return "false red, on a network that had long been well"
	}
	return ""
}

// held reports whether the conditions ever held for stable-for.
func (s *scenario) held(states []truth, start, end time.Duration) bool {
	since := time.Duration(-1)
	for i := range states {
		until := end
		if i+1 < len(states) {
			until = states[i+1].at
		}
		switch {
		case !s.holds(&states[0], &states[i]):
			since = -1
			continue
		case since < 0:
			since = max(start, states[i].at)
		}
		if until-since >= s.wait.StableFor {
			return true
		}
	}
	return false
}

func TestSimulation(t *testing.T) {
	var mu sync.Mutex
	var workers sync.WaitGroup
	outcomes, faults := map[result.Outcome]int{}, 0
	for worker := range runtime.NumCPU() {
		workers.Go(func() {
			for i := worker; i < *histories; i += runtime.NumCPU() {
				outcome, err := simulate(*firstSeed + i)
				mu.Lock()
				if outcomes[outcome]++; err != nil {
					if faults++; faults <= 10 {
						t.Error(err)
					}
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	t.Logf("%d histories, %d wrong: %v", *histories, faults, outcomes)
	for _, outcome := range []result.Outcome{result.Met, result.Failed, result.Timeout} {
		if *histories >= 1000 && outcomes[outcome] < *histories/100 {
			t.Errorf("only %d histories end in %s, so that outcome is hardly tested", outcomes[outcome], outcome)
		}
	}
}
