package change

import (
	"strconv"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/verdict"
)

func commit(digit string) Version {
	return VersionOf(NewRevision("main@sha1:" + strings.Repeat(digit, 40)))
}

func gitOps(applied, attempted string) Report {
	return Report{Applied: commit(applied), Attempted: commit(attempted)}
}

func chart(version, number string) Report {
	applied := VersionOf(NewRevision(version, number))
	applied.ID += number
	return Report{Applied: applied, Attempted: applied}
}

func workload(template string, images ...string) Report {
	return Report{Applied: Version{ID: template, Name: template, Images: images}}
}

func release(number int, images ...string) Report {
	text := strconv.Itoa(number)
	return Report{Manifest: true, Applied: Version{ID: text, Name: text, Number: number, Revision: NewRevision(text), Images: images}}
}

func TestTransitions(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("d", 64)
	images := func(text string) Images {
		image, _ := ParseExpected(text)
		return Images{image}
	}
	running := func(r Report, id string) Report {
		r.ImageIDs = map[string][]string{"web:2": {id}}
		return r
	}
	reused, unsettled := gitOps("0", "0"), workload("c", "web:3")
	reused.Reused = true
	unsettled.Unsettled = verdict.Pendingf(verdict.NotObserved, "unobserved")
	mine, web := Expectation{Revision: ExpectedRevision{Text: "2222222"}}, Expectation{Images: images("web:2")}
	names := []string{"unrelated", "awaited", "applying", "failed", "replaced", "applied"}
	for name, c := range map[string]struct {
		want    Expectation
		reports []Report
		stages  string
		last    string
	}{
		"a commit arrives":         {mine, []Report{{}, gitOps("1", "1"), gitOps("1", "2"), gitOps("2", "2")}, "awaited awaited applying applied", ""},
		"a later one is attempted": {mine, []Report{gitOps("2", "2"), gitOps("2", "3")}, "applied applied", ""},
		"a later one is applied":   {mine, []Report{gitOps("2", "2"), gitOps("2", "3"), gitOps("3", "3")}, "applied applied replaced", "Superseded"},
		"it is overtaken":          {mine, []Report{gitOps("1", "2"), gitOps("1", "3"), gitOps("3", "3")}, "applying awaited replaced", "Superseded"},
		"it is skipped":            {mine, []Report{gitOps("1", "1"), gitOps("3", "3")}, "awaited awaited", "AwaitingChange"},
		"it is undone":             {mine, []Report{gitOps("1", "1"), gitOps("2", "2"), gitOps("1", "1")}, "awaited applied replaced", "RolledBack"},
		"back to before the wait":  {mine, []Report{gitOps("2", "2"), reused}, "applied replaced", "RolledBack"},

		"a chart version is taken back": {
			Expectation{Revision: ExpectedRevision{Text: "1.1.0"}}, []Report{chart("1.0.0", "1"), chart("1.1.0", "2"), chart("1.0.0", "3")},
			"awaited applied replaced", "RolledBack",
		},
		"an image arrives":       {web, []Report{workload("a", "web:1"), workload("b", "web:2")}, "awaited applied", ""},
		"another repository":     {web, []Report{workload("a", "db:1"), workload("b", "db:2")}, "unrelated unrelated", ""},
		"the image is undone":    {web, []Report{workload("a", "web:1"), workload("b", "web:2"), workload("a", "web:1")}, "awaited applied replaced", "RolledBack"},
		"the repository goes":    {web, []Report{workload("b", "web:2"), workload("c", "db:1")}, "applied replaced", "Superseded"},
		"replaced by an unknown": {web, []Report{workload("b", "web:2"), unsettled}, "applied replaced", "NotObserved"},
		"a pod has another digest": {
			Expectation{Images: images("web:2" + digest)},
			[]Report{running(workload("b", "web:2"), "web"+digest), running(workload("b", "web:2"), "web@sha256:0")},
			"applied awaited", "AwaitingChange",
		},
		"a pinned template": {Expectation{OnChange: Pin}, []Report{workload("a", "web:1"), workload("b", "web:1")}, "unrelated replaced", "Superseded"},

		"a release's number is past": {Expectation{Revision: ExpectedRevision{Text: "2"}, OnChange: Pin}, []Report{release(3)}, "replaced", "Superseded"},
		"its record is deleted":      {Expectation{OnChange: Pin}, []Report{release(3), release(2)}, "unrelated replaced", "RolledBack"},
		"a release with the image": {
			Expectation{Images: web.Images, OnChange: Pin},
			[]Report{release(1, "web:1"), release(2, "web:2"), release(3, "web:2")}, "awaited applied replaced", "Superseded",
		},
	} {
		var tracker Tracker
		var stages []string
		var last Observation
		for _, r := range c.reports {
			last = tracker.Observe(c.want, &r)
			stages = append(stages, names[last.Stage])
		}
		if got := strings.Join(stages, " "); got != c.stages || last.Verdict.Reason.String() != c.last {
			t.Errorf("%s: got %s, and %+v", name, got, last.Verdict)
		}
	}
}

func TestANewTemplateIsWarnedOfOnce(t *testing.T) {
	var tracker Tracker
	unsettled := workload("b", "web:2")
	unsettled.Unsettled = verdict.Pendingf(verdict.NotObserved, "unobserved")
	for i, r := range []Report{workload("a", "web:1"), unsettled, workload("b", "web:2"), workload("b", "web:2")} {
		if o := tracker.Observe(Expectation{OnChange: Warn}, &r); (o.Change != "") != (i == 2) || o.Stage != Unrelated {
			t.Errorf("report %d: got %+v", i, o)
		}
	}
}

func TestTheLowestStageHoldsTheChangeUp(t *testing.T) {
	for _, c := range []struct {
		parent, child Stage
		met           bool
		want          Stage
	}{
		{Unrelated, Unrelated, true, Unrelated}, {Unrelated, Serving, true, Serving}, {Unrelated, Serving, false, Applied},
		{Applied, Unrelated, true, Serving}, {Applied, Awaited, true, Awaited}, {Applying, Serving, true, Applying},
	} {
		if got := (Progress{Stage: c.parent}).Join(Progress{Stage: c.child}).WithConditionsMet(c.met).Stage; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestParentIsIdleIfAllThatHasTheChangeIs(t *testing.T) {
	var tracker Tracker
	manifest := release(1)
	manifest.Applied.Images = []string{"web:2"}
	idle, running := Progress{Stage: Serving, Idle: true}, Progress{Stage: Serving}
	for name, parent := range map[string]Progress{
		"Kustomization": {}, "release": tracker.Observe(Expectation{Images: Images{ParseImage("web:2")}}, &manifest).Progress,
	} {
		if !parent.Join(idle).Join(Progress{}).Idle || parent.Join(idle).Join(running).Idle || parent.Join(running).Join(idle).Idle {
			t.Errorf("%s: it is not idle just when its children are", name)
		}
	}
	if running.Join(idle).Idle {
		t.Error("a parent that has the expected revision is idle")
	}
}
