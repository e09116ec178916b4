package argocd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

var applicationKind = kinds.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "Application"}

// generated is what an ApplicationSet needs to know of one version of one of its Applications.
type generated struct {
	object       *object.Object
	repositories []string
	controlPlane string
	// differs is the path of a template field that the Application does not have yet.
	differs string
}

// setMemory caches the decoded Applications, so that a change to one Application does not have them all decoded again.
// It is valid for one metadata.generation of the ApplicationSet.
type setMemory struct {
	byUID      map[string]generated
	generation object.Generation
}

// readApplicationSet reports no revision, since a generator reports none. The Applications show whether they have the
// commit. So a commit that only a generator reads is never seen, and without refresh nothing shows that a generator has
// yet to create or change an Application.
func readApplicationSet(v *deploy.View) (s deploy.State) {
	c := v.Custom
	apps, access := applicationsOf(v)
	home := v.Namespace
	for _, app := range apps {
		home = app.controlPlane
		entry := custom.Managed{Kind: applicationKind, Key: app.object.Key()}
		if app.differs != "" {
			entry.Phase = change.Outstanding
		}
		s.Manages.Required = append(s.Manages.Required, entry)
	}
	s.Upstream, s.Poller = parents(c, home), setPoller(c)
	for _, g := range generatorsIn(c.Root.Get("spec.generators")) {
		if g.kind == "git" {
			s.Sources = append(s.Sources, deploy.Source{Place: placeOf(g.Value, "revision")})
		}
	}
	if access == lookup.Loading {
		s.Stale = lookup.Reading("Applications")
		return s
	}
	if seen, asked := awaitsGenerators(c); asked {
		s.Stale = condition.StaleStatus("%s", seen)
	}
	switch failed := c.Current("ErrorOccurred"); {
	case !failed.True():
		s = withTemplate(s, apps)
	case failed.Reason == "ApplicationGenerationFromParamsError":
		// This error is treated as an outage of the service that the generator queries.
		s.Holds = append(s.Holds, deploy.Stuck(verdict.SourceNotReady, deploy.AllWork, failed.SafeMessage(), ""))
	default:
		s.Faults = append(s.Faults, deploy.Fault{
			Reason: verdict.Fault(cmp.Or(failed.Reason, "ErrorOccurred")), Message: failed.SafeMessage(),
			Fault: change.Fault{Of: change.OfBranch, At: failed.Changed.Time(), Unapplied: true},
		})
	}
	feedsNoApplication := func(source deploy.Source) bool {
		return !slices.ContainsFunc(apps, func(app generated) bool { return slices.Contains(app.repositories, source.Place.Repository) })
	}
	if slices.ContainsFunc(s.Sources, feedsNoApplication) {
		s.Holds = append(s.Holds, deploy.Hold{
			Blocks: deploy.Fetching, Message: "if only a generator reads that commit, no Application will ever report it; then use expect-image",
		})
	}
	return s
}

// applicationsOf finds the set's Applications by owner UID, since status.resources is truncated when there are many.
func applicationsOf(v *deploy.View) (list []generated, access lookup.Access) {
	if v.Local || !v.Follow && v.Only.Name == "" || v.Followed.Advisory {
		return nil, lookup.Denied
	}
	kind, access := v.Related.Resolve(applicationKind)
	if access != lookup.Known {
		return nil, access
	}
	query := lookup.Query{Kind: kind, Namespace: v.Namespace, Name: v.Only.Name, Owner: v.Object.UID, Purpose: v.Followed}
	found, access := v.Related.Find(query)
	if access == lookup.Known && v.Only.Name == "" {
		found = append(found, unlisted(v, query, found)...)
	}
	slices.SortFunc(found, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	kept := deploy.Remembered[setMemory](v)
	before := kept.byUID
	if kept.generation != v.Object.Generation {
		before = nil
	}
	kept.byUID, kept.generation = make(map[string]generated, len(found)), v.Object.Generation
	for _, o := range found {
		app := before[o.UID]
		if app.object != o {
			app = readGenerated(v.Custom, custom.Read(condition.Subject{Kind: kind, Object: o}, nil))
		}
		kept.byUID[o.UID] = app
		if !o.Terminating() && (v.Only.Name != "" || !v.Excludes(object.Ref{Kind: applicationKind, Key: o.Key()})) {
			list = append(list, app)
		}
	}
	return list, access
}

// unlisted looks up by name each Application that is in status.resources but missing from the list. Argo CD's API lists
// from a cache, and omits Applications that the token may not get. The lookup reports those as a gap.
func unlisted(v *deploy.View, query lookup.Query, listed []*object.Object) (more []*object.Object) {
	isListed := make(map[string]bool, len(listed))
	for _, o := range listed {
		isListed[o.Name] = true
	}
	for _, entry := range v.Custom.Status.Key("resources").List() {
		query.Name = entry.Key("name").Text()
		ref := object.Ref{Kind: applicationKind, Key: object.Key{Namespace: v.Namespace, Name: query.Name}}
		if isListed[ref.Name] || !ref.IsValid() || v.Excludes(ref) {
			continue
		}
		if found, _ := v.Related.Find(query); len(found) == 1 && found[0].Controller().UID == v.Object.UID {
			more = append(more, found[0])
		}
	}
	return more
}

func readGenerated(set, c *custom.Resource) generated {
	app := generated{object: c.Object, controlPlane: controlPlane(c)}
	for _, spec := range sourceSpecs(c) {
		app.repositories = append(app.repositories, change.RepositoryOf(spec.Key("repoURL").Text()))
	}
	if spec := set.Root.Key("spec"); followsTemplate(spec) {
		for _, part := range []string{"source", "sources"} {
			app.differs = cmp.Or(app.differs, subset{ofTemplate: true}.firstLacking(part, spec.Get("template.spec").Key(part), c.Root.Key("spec").Key(part)))
		}
	}
	return app
}

// withTemplate marks the set as stale while an Application lacks a part of the template. An ApplicationSet has no
// status.observedGeneration, so nothing else shows that its controller has yet to act on a new template.
func withTemplate(s deploy.State, apps []generated) deploy.State {
	if i := slices.IndexFunc(apps, func(app generated) bool { return app.differs != "" }); i >= 0 {
		s.Stale = verdict.Pendingf(verdict.StaleStatus, "application/%s does not have the template's %s yet", apps[i].object.Name, apps[i].differs).
			WithAdvice("if the ApplicationSet controller's policy forbids updates, it never will: update that Application, or leave it out with exclude")
	}
	return s
}

// followsTemplate reports whether the controller gives every Application the fields of spec.template.
func followsTemplate(spec object.Value) bool {
	overrides := slices.ContainsFunc(generatorsIn(spec.Key("generators")), func(g generator) bool { return !g.Get("template.spec").Empty() })
	return spec.Key("templatePatch").Empty() && !strings.Contains(spec.Key("ignoreApplicationDifferences").String(), "source") &&
		!slices.Contains([]string{"create-only", "create-delete"}, spec.Get("syncPolicy.applicationsSync").Text()) && !overrides
}

// generator is the spec of a generator of a kind such as git or list.
type generator struct {
	kind string
	object.Value
}

// generatorsIn returns the generators of a list, including the nested generators of a matrix or a merge.
func generatorsIn(list object.Value) (all []generator) {
	for _, entry := range list.List() {
		for _, kind := range entry.Keys() {
			all = append(all, generator{kind, entry.Key(kind)})
			all = append(all, generatorsIn(entry.Key(kind).Key("generators"))...)
		}
	}
	return all
}

// awaitsGenerators tests for a request to run the generators. The controller leaves the annotation in place if a
// generator fails, so the request does not count while there is an error.
func awaitsGenerators(c *custom.Resource) (string, bool) {
	seen, requested := custom.Annotated(refreshSet)(c)
	return seen, requested && !c.Current("ErrorOccurred").True()
}
