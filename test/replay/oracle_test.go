package replay

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/status"
)

// gate is what must have happened before a wait passes.
type gate struct {
	// pods is how many must serve the new image.
	pods int
	// mark names one that a pass must follow.
	mark string
	// startsBefore names a mark after which a new wait cannot know that the change was there.
	startsBefore string
}

// gates has the recordings that need something else than one pod.
var gates = map[string]gate{
	"deployment-updated":          {pods: 2},
	"statefulset-updated":         {pods: 2},
	"argocd-sibling-moves-on":     {pods: 1, startsBefore: "later"},
	"flux-undone":                 {startsBefore: "reverted"},
	"argocd-undone":               {startsBefore: "reverted"},
	"flux-source":                 {mark: "fetched"},
	"flagger-promotes":            {pods: 1, mark: "promoted"},
	"flagger-target-has-replicas": {pods: 1, mark: "promoted"},
	"flagger-config-changes":      {pods: 1, mark: "promoted"},
	"flagger-fix":                 {pods: 1, mark: "promoted"},
	"flagger-under-flux":          {pods: 1, mark: "promoted"},
	"rollout-promoted":            {pods: 2, mark: "promoted"},
	"rollout-workload-ref":        {pods: 2, mark: "promoted"},
}

// decidedByWhatFollows has the recordings that end before a late wait has its evidence, and what such a wait says meanwhile.
// The evidence is the controller's next look at the repository, its next reconciliation, or a container's next crash.
var decidedByWhatFollows = map[string]string{
	"argocd-does-not-render":         missingFile,
	"argocd-parent-fails":            missingFile,
	"applicationset-does-not-render": missingFile,
	"flux-ignores-objects":           "deployment/absent: it does not exist",
	"argocd-canary-crashes":          "exited with code 1",
}

func isUndecided(name string, got status.Status) bool {
	says := decidedByWhatFollows[name]
	return says != "" && got.Result == "timeout" && strings.Contains(got.Message, says)
}

// momentsFor returns the moments from which a wait can know that the change was there.
func (s scenario) momentsFor(t *testing.T, g gate) []time.Duration {
	t.Helper()
	if g.startsBefore == "" {
		return s.Moments()
	}
	last := s.mark(t, g.startsBefore).At
	return slices.DeleteFunc(s.Moments(), func(at time.Duration) bool { return at >= last })
}

// A pipeline can start its wait at any moment after the push, also in a state that lasts a millisecond.
func TestPassComesOnlyOnceThePodsServe(t *testing.T) {
	for name, ways := range outcomes {
		for by, want := range ways {
			if want.result == "met" {
				t.Run(name+"/"+by, func(t *testing.T) {
					t.Parallel()
					load(t, name).passesFromEveryMoment(t, name, by, cmp.Or(gates[name], gate{pods: 1}))
				})
			}
		}
	}
}

// A broken change never passes. Under expect-revision a job that is run again also gets the same verdict.
func TestBrokenChangeEndsAlikeFromEveryMoment(t *testing.T) {
	for name, ways := range outcomes {
		for by, want := range ways {
			if want.result == "met" {
				continue
			}
			t.Run(name+"/"+by, func(t *testing.T) {
				t.Parallel()
				s := load(t, name)
				knowable := s.momentsFor(t, gates[name])
				for _, from := range s.Moments() {
					switch got, at := s.wait(t, by, from, want.flags); {
					case got.Result == "met":
						t.Fatalf("a wait from %s passes at %s", from, at)
					case by == byRevision && slices.Contains(knowable, from) && string(got.Result) != want.result && !isUndecided(name, got):
						t.Fatalf("a wait from %s ends at %s as %s, and one from the push as %s: %s", from, at, got.Result, want.result, got.Message)
					}
				}
			})
		}
	}
}

func (s scenario) passesFromEveryMoment(t *testing.T, name, by string, want gate) {
	earliest := s.mark(t, cmp.Or(want.mark, "pushed"))
	for _, from := range s.momentsFor(t, want) {
		got, at := s.wait(t, by, from)
		switch serving := s.serving(t, at); {
		case from > 0 && isUndecided(name, got):
		case got.Result != "met":
			t.Fatalf("a wait from %s ends at %s as %s: %s: %s", from, at, got.Result, got.Reason, got.Message)
		case serving < want.pods:
			t.Fatalf("a wait from %s passes at %s, when %d pods serve %s", from, at, serving, s.pushed[byImage])
		case at < earliest.At:
			t.Fatalf("a wait from %s passes at %s, before the mark %q at %s", from, at, earliest.Name, earliest.At)
		}
	}
}

// serving counts the pods of the pushed image that are Ready at a time, or have succeeded. It shares no code with the
// engine's rules.
func (s scenario) serving(t *testing.T, at time.Duration) (count int) {
	t.Helper()
	type condition struct{ Type, Status string }
	for _, version := range s.Objects(kinds.Pod, at) {
		var pod struct {
			Metadata struct{ DeletionTimestamp string }
			Spec     struct{ Containers []struct{ Image string } }
			Status   struct {
				Phase      string
				Conditions []condition
			}
		}
		if err := json.Unmarshal(version.JSON, &pod); err != nil {
			t.Fatal(err)
		}
		ready := slices.Contains(pod.Status.Conditions, condition{"Ready", "True"}) && pod.Metadata.DeletionTimestamp == ""
		if (ready || pod.Status.Phase == "Succeeded") && pod.Spec.Containers[0].Image == s.pushed[byImage] {
			count++
		}
	}
	return count
}

func TestRolloutsChangeIsShownForwards(t *testing.T) {
	s, shown := load(t, "rollout-aborted"), false
	for _, from := range s.Moments() {
		got, _ := s.wait(t, byImage, from)
		for _, text := range got.Objects[0].Changes {
			if shown = true; strings.Contains(text, "image") && text != "image acme/web:1 → 2" {
				t.Fatalf("a wait from %s shows %q", from, text)
			}
		}
	}
	if !shown {
		t.Error("no wait shows what has changed")
	}
}
