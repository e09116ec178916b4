package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

type applicationSet struct{}

var applicationKind = kinds.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "Application"}

// generated is what an ApplicationSet needs to know of one version of one of its Applications.
type generated struct {
	object *object.Object
	// places are where it is fed from. Beside other sources, a chart is left out.
	places   []change.Place
	expected sighting
	// differs is a field that it does not have from the template yet.
	differs string
	trouble string
}

// sighting is the expected revision as an Application has it, and its place. It is the zero value if it has not.
type sighting struct {
	version change.Version
	place   change.Place
}

// setMemory is what is kept of an ApplicationSet from one judgement to the next.
type setMemory struct {
	// byUID saves decoding each Application again whenever one of them changes. It is of this generation's template,
	// and of this many answers from git.
	byUID      map[string]generated
	generation object.Generation
	answers    int
	// found is where the expected revision was first seen.
	found sighting
	// differsSince is when an Application was first seen to differ from the template.
	differsSince time.Time
	// specPassedDown is for awaitParents.
	specPassedDown bool
}

// applicationsOf finds them by their owner, since status.resources is cut short when there are many.
func applicationsOf(in *check.Input) (list []generated, access lookup.Access) {
	why := lookup.Purpose{Followed: true}
	if in.ExpectRevision.IsSet() && !in.Managed {
		why.Input = "expect-revision on an ApplicationSet"
	} else if !in.Follow || in.Local || !in.WantsHealth() && !in.Expects() {
		return nil, lookup.Denied
	}
	kind, access := in.Related.Resolve(applicationKind)
	if access != lookup.Known {
		return nil, access
	}
	found, access := in.Related.Find(lookup.Query{Kind: kind, Namespace: in.Key.Namespace, Owner: in.Object.UID, Purpose: why})
	slices.SortFunc(found, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	kept := check.Memory[setMemory](in)
	before := kept.byUID
	answers := in.ExpectRevision.Later.Answers()
	if kept.generation != in.Object.Generation || kept.answers != answers {
		before = nil
	}
	kept.byUID, kept.generation, kept.answers = make(map[string]generated, len(found)), in.Object.Generation, answers
	for _, o := range found {
		app := before[o.UID]
		if app.object != o {
			app = readGenerated(in, custom.Read(condition.Subject{Kind: kind, Object: o}, nil))
		}
		if kept.byUID[o.UID] = app; !o.Terminating() && !in.Excludes(kind, o.Name, in.Catalog) {
			list = append(list, app)
		}
	}
	return list, access
}

func readGenerated(in *check.Input, c *custom.Resource) generated {
	r := versions(c, in.ExpectRevision)
	app := generated{object: c.Object}
	for i, spec := range sourceSpecs(c) {
		if len(r.Sources) == 1 || !spec.Key("chart").Exists() {
			app.places = append(app.places, r.Sources[i].Place)
		}
	}
	dry := change.VersionOf(change.NewRevision(c.Status.Get("sourceHydrator.lastComparedDryRevision").Text()))
	for _, version := range []change.Version{dry, operationOf(c).version, r.Applied, r.Attempted} {
		if version.Revision.Is(in.ExpectRevision) {
			app.expected = sighting{version, r.SourceOf(in.ExpectRevision).Place}
		}
	}
	if r.Applied.Revision.Reverts(in.ExpectRevision) {
		app.expected = sighting{r.Applied, r.SourceOf(in.ExpectRevision).Place}
	}
	if seen, has := hasError(c); has {
		app.trouble = seen
	}
	if spec := in.Custom.Root.Key("spec"); followsTemplate(spec) {
		for _, part := range []string{"source", "sources"} {
			app.differs = cmp.Or(app.differs, subset{ofTemplate: true}.firstLacking(part, spec.Get("template.spec").Key(part), c.Root.Key("spec").Key(part)))
		}
	}
	return app
}

// followsTemplate reports whether the controller gives every Application the fields of spec.template.
func followsTemplate(spec object.Value) bool {
	overrides := anyGenerator(spec.Key("generators"), func(_ string, generator object.Value) bool { return !generator.Get("template.spec").Empty() })
	return spec.Key("templatePatch").Empty() && !strings.Contains(spec.Key("ignoreApplicationDifferences").String(), "source") &&
		!slices.Contains([]string{"create-only", "create-delete"}, spec.Get("syncPolicy.applicationsSync").Text()) && !overrides
}

// Report has the expected revision once one of the Applications has, and passes that one's place down. Until then it
// passes down the only place that they all share, so that an error in a commit that none can render is seen.
func (applicationSet) Report(in *check.Input) (r change.Report) {
	apps, access := applicationsOf(in)
	if access == lookup.Loading {
		r.Behind = lookup.Reading("Applications")
		return r
	}
	kept := check.Memory[setMemory](in)
	if failed := in.Custom.Current("ErrorOccurred"); failed.True() {
		r = withSetError(in, r, failed)
	} else {
		r = withTemplate(in, r, apps, kept)
	}
	if in.Managed || !in.ExpectRevision.IsSet() {
		return r
	}
	var trouble string
	for _, app := range apps {
		if kept.found.place == (change.Place{}) {
			kept.found = app.expected
		}
		if app.trouble != "" && trouble == "" {
			trouble = "application/" + app.object.Name + ": " + app.trouble
		}
	}
	if found := kept.found; found.place != (change.Place{}) {
		r.Sources, r.Applied = []change.Source{{Place: found.place}}, found.version
	} else if place, shared := onlyPlace(apps); shared && trouble != "" && !r.Failure.Reason.IsSet() {
		r.Sources, r.Attempted = []change.Source{{Place: place}}, change.VersionOf(change.NewRevision(in.ExpectRevision.Text))
	} else {
		r.WaitsFor = cmp.Or(trouble, fmt.Sprintf("none of its %s has seen that yet", verdict.Count(len(apps), "Application")))
		if readsOtherRepository(in.Custom.Root.Get("spec.generators"), apps) {
			r.WaitsFor += "; none ever will if only a generator reads that commit, so then use expect-image"
		}
	}
	return awaitParents(in, r, &kept.specPassedDown)
}

// anyGenerator reports whether a test holds for one of the generators, or for one that they combine.
func anyGenerator(generators object.Value, holds func(kind string, generator object.Value) bool) bool {
	return slices.ContainsFunc(generators.List(), func(entry object.Value) bool {
		return slices.ContainsFunc(entry.Keys(), func(kind string) bool {
			return holds(kind, entry.Key(kind)) || anyGenerator(entry.Key(kind).Key("generators"), holds)
		})
	})
}

// readsOtherRepository reports whether a git generator reads a repository that no Application is fed from.
func readsOtherRepository(generators object.Value, apps []generated) bool {
	return anyGenerator(generators, func(kind string, generator object.Value) bool {
		repository := change.RepositoryOf(generator.Key("repoURL").Text())
		return kind == "git" && !slices.ContainsFunc(apps, func(app generated) bool {
			return slices.ContainsFunc(app.places, func(place change.Place) bool { return place.Repository == repository })
		})
	})
}

// withSetError adds the set's own error, which names no revision and so counts only by its time. A generator that fails
// is taken for an outage of what it asks.
func withSetError(in *check.Input, r change.Report, failed object.Condition) change.Report {
	text, changed := failed.Said(), failed.Changed.Time()
	if failed.Reason == "ApplicationGenerationFromParamsError" {
		r.Stuck = verdict.Pendingf(verdict.SourceNotReady, "%s", text)
		return r
	}
	r.Failure = verdict.Pendingf(verdict.Fault(cmp.Or(failed.Reason, "ErrorOccurred")), "%s", text)
	if r.OfChange = !in.ChangeSince.IsZero() && !changed.Before(in.ChangeSince); !r.OfChange {
		r.OfChange, r.Stuck.Recheck = cameWithWait(in, changed)
	}
	return r
}

// withTemplate holds the set back while an Application lacks a part of the template. A set has no observedGeneration, so
// nothing else shows that it has yet to act on a new one. The controller's own policy can forbid updates, so the hold ends.
func withTemplate(in *check.Input, r change.Report, apps []generated, kept *setMemory) change.Report {
	const updatesWithin = 30 * time.Second
	i := slices.IndexFunc(apps, func(app generated) bool { return app.differs != "" })
	if i < 0 {
		kept.differsSince = time.Time{}
		return r
	}
	kept.differsSince = cmp.Or(kept.differsSince, in.Now)
	text := fmt.Sprintf("application/%s does not have the template's %s", apps[i].object.Name, apps[i].differs)
	if left := updatesWithin - in.Now.Sub(kept.differsSince); left > 0 {
		r.Behind = verdict.Pendingf(verdict.StaleStatus, "%s yet", text)
		r.Behind.Recheck = left
	} else {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.NotApplied, "%s", text))
	}
	return r
}

// awaitsGenerators tests for a request to run the generators. The controller leaves it there if one of them fails.
func awaitsGenerators(c *custom.Resource) (string, bool) {
	seen, requested := custom.Annotated("argocd.argoproj.io/application-set-refresh")(c)
	return seen, requested && !c.Current("ErrorOccurred").True()
}

// onlyPlace returns the one place that all the Applications are fed from.
func onlyPlace(apps []generated) (place change.Place, shared bool) {
	for _, app := range apps {
		for _, other := range app.places {
			if shared && !other.SameAs(place) {
				return place, false
			}
			place, shared = other, true
		}
	}
	return place, shared
}

// Manages has the Applications judged under follow: false too when a revision is expected, since only they can have it.
func (applicationSet) Manages(in *check.Input) custom.Management {
	apps, _ := applicationsOf(in)
	m := custom.Management{Manifest: !in.Follow && len(apps) > 0}
	for _, app := range apps {
		m.Required = append(m.Required, custom.Managed{Kind: applicationKind, Key: app.object.Key()})
	}
	return m
}
