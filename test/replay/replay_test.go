package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/explain"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/wait"
	"github.com/kubewait/kubewait/test/recording"
)

// The ways to name a change. Each is also the name of a value of the mark "pushed".
const (
	byRevision = "revision"
	byImage    = "image"
)

// scenario is a recording, with the values of the push that starts it.
type scenario struct {
	*recording.Recording
	pushed recording.Values
	// log, if it is set, gets the progress of a wait.
	log *report.Log
	// git has the answers about commits. With none, the wait runs where there is no checkout.
	git *checkout
}

// checkout is a wait.Git that answers at once.
type checkout struct {
	knows map[string]change.Answer
	asked []change.Question
	// answered counts those of asked that the engine has been given the answer to.
	answered int
}

func (c *checkout) Ask(questions ...change.Question) {
	for _, q := range questions {
		if !slices.Contains(c.asked, q) {
			c.asked = append(c.asked, q)
		}
	}
}

func (c *checkout) Answers() <-chan change.Answer { return nil }

// answer reports whether there was a question.
func (c *checkout) answer(engine *wait.Engine) bool {
	open := c.asked[c.answered:]
	for _, q := range open {
		answer := c.knows[q.Commit]
		if c.knows == nil {
			answer = change.Answer{Relation: change.NoCheckout, Doubt: `"." is not a git checkout; check the repository out before this step, or set checkout to its folder`}
		}
		answer.Question = q
		engine.Learn(answer)
	}
	c.answered = len(c.asked)
	return len(open) > 0
}

func load(t *testing.T, name string) scenario {
	t.Helper()
	r, err := recording.Load(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	s := scenario{Recording: r}
	s.pushed = s.mark(t, "pushed").Values
	return s
}

func (s scenario) mark(t *testing.T, name string) recording.Mark {
	t.Helper()
	mark, ok := s.Mark(name)
	if !ok {
		t.Fatalf("the recording has no mark %q", name)
	}
	return mark
}

// wait starts a wait for the pushed change at a time of the recording.
func (s scenario) wait(t *testing.T, by string, from time.Duration, flags ...string) (status.Status, time.Duration) {
	t.Helper()
	return s.run(t, strings.Join(append(flags, s.pushed["target"], "--expect-"+by+"="+s.pushed[by]), " "), from)
}

// run starts a line of arguments at a time of the recording. It returns the status, and the time of the end.
// Its limits are so short that a crash state ends it while a late controller has yet to look.
// A wait for one of Argo CD's kinds is also run as through Argo CD's API, where it has to end in the same way.
func (s scenario) run(t *testing.T, line string, from time.Duration) (status.Status, time.Duration) {
	t.Helper()
	line = "--max-restarts=2 --error-grace=3s " + line
	isPlain := s.IsPlain() && s.git == nil
	got, at := s.replay(t, line, from)
	if isPlain && suitsArgoCD.MatchString(line) && !differsThroughArgoCD.MatchString(line) {
		s.log = nil
		other, otherAt := s.replay(t, "--argocd --refresh=false "+line, from)
		if diff := gocmp.Diff(verdictsOf(got), verdictsOf(other)); diff != "" {
			t.Errorf("from %s, %q ends at %s, and through Argo CD's API at %s:\n%s", from, line, at, otherAt, diff)
		}
	}
	return got, at
}

var (
	suitsArgoCD = regexp.MustCompile(`(?i) application(set)?s?[./]`)
	// The API cannot tell a deleted Application from a hidden one, a script that is refreshed is good for one replay, and a
	// line may choose its transport itself.
	differsThroughArgoCD = regexp.MustCompile(`--for=delete|--refresh|--argocd`)
)

// verdictsOf is what a status says of the result and of each object, without the times.
func verdictsOf(s status.Status) []string {
	lines := []string{string(s.Result), s.Reason, fmt.Sprint(s.Unchecked)}
	for o := range s.All {
		lines = append(lines, fmt.Sprintln(o.Label, o.State, o.Reason, o.Message, o.Events))
		for _, pod := range o.Pods {
			lines = append(lines, fmt.Sprintln(pod.Name, pod.Message, pod.Logs))
		}
	}
	return lines
}

func (s scenario) replay(t *testing.T, line string, from time.Duration) (status.Status, time.Duration) {
	t.Helper()
	c, err := config.Load(strings.Fields(line), map[string]string{"KUBEWAIT_NAMESPACE": s.pushed["namespace"]})
	if err != nil {
		t.Fatal(err)
	}
	plan, _, err := c.Plan(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	replay := s.Replay(from)
	git := cmp.Or(s.git, &checkout{})
	sources, route := wait.Sources{Clusters: map[string]cluster.Cluster{"": replay}, Git: git}, func(ev cluster.Event) cluster.Event { return ev }
	if c.ThroughArgoCD() {
		gateway := replay.AsGateway()
		sources.Gateway, route = gateway, gateway.Route
	}
	engine := wait.New(plan, sources, replay.Now())
	for range 100_000 {
		res, wakeAt := engine.Step(replay.Now())
		if s.log != nil {
			wakeAt = engine.Report(s.log, wakeAt)
		}
		if res != nil {
			got := explain.Describe(*res)
			if res.Outcome == result.Failed || res.Outcome == result.Timeout {
				readers := map[string]explain.Reader{"": recorded{s.Recording, replay.Offset()}}
				for _, pair := range explain.Unmet(*res, &got) {
					readers[pair.Result.Context.Name] = readers[""]
				}
				explain.Gather(t.Context(), readers, *res, &got, 5)
			}
			return got, replay.Offset()
		}
		if git.answer(engine) {
			continue
		}
		if wakeAt.IsZero() {
			wakeAt = replay.Now().Add(time.Second)
		}
		if event := replay.Next(wakeAt); event != nil {
			engine.Apply(route(event), replay.Now())
		}
	}
	t.Fatalf("a wait from %s never ends", from)
	return status.Status{}, 0
}

// recorded is an explain.Reader that has the logs and the events of a recording at one time.
type recorded struct {
	recording *recording.Recording
	at        time.Duration
}

func (r recorded) LogTail(_ context.Context, tail cluster.Tail) ([]string, error) {
	return r.recording.Log(tail.Namespace, tail.Pod, tail.Container, r.at), nil
}

func (r recorded) Events(_ context.Context, _, uid string) (events []object.Event, err error) {
	for _, version := range r.recording.Objects(kinds.Event, r.at) {
		o, err := object.Decode(version.JSON, kinds.Event, false)
		if err != nil {
			return nil, err
		}
		if o.Event().Subject.UID == uid {
			events = append(events, *o.Event())
		}
	}
	slices.SortStableFunc(events, func(a, b object.Event) int { return a.Time().Compare(b.Time()) })
	return events, nil
}

func (recorded) Warnings(context.Context, string, []string) (map[string][]object.Event, error) {
	return nil, errors.ErrUnsupported
}

func (recorded) Pod(context.Context, object.Key) (*object.Object, error) {
	return nil, errors.ErrUnsupported
}

func (recorded) Metadata(context.Context, cluster.Scope) ([]object.Meta, error) {
	return nil, errors.ErrUnsupported
}
