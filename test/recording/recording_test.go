package recording

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// pod is a watch event that arrives that many milliseconds after the start. An empty app leaves it without labels.
func pod(arrives int, name string, version int, app string) change {
	meta := map[string]any{"namespace": "shop", "name": name, "resourceVersion": fmt.Sprint(version)}
	if app != "" {
		meta["labels"] = map[string]any{"app": app}
	}
	return change{at: start.Add(time.Duration(arrives) * time.Millisecond), kind: kinds.Pod, doc: document{"metadata": meta}}
}

func deletion(c change) change {
	c.deleted = true
	return c
}

func roundTrip(t *testing.T, changes ...change) *Recording {
	t.Helper()
	text, err := encode([]timedLine{{start, line{Mark: "pushed"}}}, changes)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "test.jsonl")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	r, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestVersionsComeBackInTheOrderThatTheyWereWritten(t *testing.T) {
	r := roundTrip(t,
		pod(-40, "old", 1, ""), pod(-30, "a", 2, "db"), pod(-20, "a", 3, "web"), deletion(pod(-10, "old", 4, "")),
		pod(99, "b", 6, ""), pod(199, "a", 5, ""), deletion(pod(299, "b", 7, "")),
	)
	var got []string
	for _, v := range r.Versions {
		got = append(got, fmt.Sprint(v.At, " ", v.Deleted, " ", string(v.JSON)))
	}
	want := []string{
		`0s false {"metadata":{"labels":{"app":"web"},"name":"a","namespace":"shop","resourceVersion":"3"}}`,
		`100ms false {"metadata":{"name":"a","namespace":"shop","resourceVersion":"5"}}`,
		`100ms false {"metadata":{"name":"b","namespace":"shop","resourceVersion":"6"}}`,
		`300ms true {"metadata":{"name":"b","namespace":"shop","resourceVersion":"7"}}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReplayListsAndWatchesASelection(t *testing.T) {
	replay := roundTrip(t,
		pod(-1, "a", 1, "web"), pod(-1, "b", 2, "db"),
		pod(99, "b", 3, "db"), pod(199, "b", 4, "web"), pod(299, "a", 5, ""), deletion(pod(1999, "b", 6, "web")),
		pod(2999, "c", 7, "web"),
	).Replay(0)
	var got []string
	runUntil := func(offset time.Duration) {
		for event := replay.Next(start.Add(offset)); event != nil; event = replay.Next(start.Add(offset)) {
			switch event := event.(type) {
			case cluster.Listed:
				first, count := event.Objects[0].Name, len(event.Objects)
				got = append(got, fmt.Sprintf("%s round %d has %s of %d", replay.Offset(), event.Round, first, count))
			case cluster.Changed:
				got = append(got, fmt.Sprintf("%s %s gone=%t", replay.Offset(), event.Object.Name, event.Gone))
			}
		}
	}
	replay.List(1, cluster.Scope{Kind: kinds.Pod, Namespace: "shop", Selector: "app=web"})
	runUntil(250 * time.Millisecond)
	replay.Watch(1)
	runUntil(time.Second)
	replay.Refresh(1, 1)
	runUntil(2500 * time.Millisecond)
	replay.Stop(1)
	runUntil(time.Minute)
	want := []string{
		"2ms round 0 has a of 1", "250ms b gone=false", "300ms a gone=true", "1.002s round 1 has b of 1", "2s b gone=true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
