package replay

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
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
	"deployment-updated":      {pods: 2},
	"statefulset-updated":     {pods: 2},
	"argocd-sibling-moves-on": {pods: 1, startsBefore: "later"},
	"flux-source":             {mark: "fetched"},
	"rollout-promoted":        {pods: 2, mark: "promoted"},
	"rollout-workload-ref":    {pods: 2, mark: "promoted"},
}

// A pipeline can start its wait at any moment after the push, also in a state that lasts a millisecond.
func TestPassComesOnlyOnceThePodsServe(t *testing.T) {
	for name, ways := range outcomes {
		for by, want := range ways {
			if want.result == "met" {
				t.Run(name+"/"+by, func(t *testing.T) {
					t.Parallel()
					load(t, name).passesFromEveryMoment(t, by, cmp.Or(gates[name], gate{pods: 1}))
				})
			}
		}
	}
}

func TestBrokenChangeNeverPasses(t *testing.T) {
	for name, ways := range outcomes {
		for by, want := range ways {
			if want.result == "met" {
				continue
			}
			t.Run(name+"/"+by, func(t *testing.T) {
				t.Parallel()
				s := load(t, name)
				for _, from := range s.Moments() {
					if got, at := s.wait(t, by, from); got.Result == "met" {
						t.Fatalf("a wait from %s passes at %s", from, at)
					}
				}
			})
		}
	}
}

func (s scenario) passesFromEveryMoment(t *testing.T, by string, want gate) {
	earliest := s.mark(t, cmp.Or(want.mark, "pushed"))
	for _, from := range s.Moments() {
		if want.startsBefore != "" && from >= s.mark(t, want.startsBefore).At {
			break
		}
		got, at := s.wait(t, by, from)
		switch serving := s.serving(t, at); {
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
