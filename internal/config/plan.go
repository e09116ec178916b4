package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/deployer"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/manifest"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/wait"
)

const (
	maxTargets = manifest.MaxObjects
	maxNotes   = 100
	// MaxLogLines bounds the evidence for one container.
	MaxLogLines = 5000
)

// Plan checks the inputs against each other, compiles the conditions and reads the manifests, which can block. The
// notes describe inputs that are probably mistakes, and documents in the manifests that were skipped.
func (c *Config) Plan(ctx context.Context, stdin io.Reader) (plan wait.Plan, notes []result.Note, err error) {
	if c.LogLines > MaxLogLines {
		return plan, nil, invalid("log-lines", "%d is past the limit of %d", c.LogLines, MaxLogLines)
	}
	entries, err := c.entries()
	if err != nil {
		return plan, nil, err
	}
	plan.Kinds = deployer.Table()
	plan.ConnectTimeout = cmp.Or(time.Duration(c.ConnectTimeout), time.Duration(c.Timeout), time.Minute)
	kindRules, err := readRules(string(c.Rules))
	if err != nil {
		return plan, nil, err
	}
	clusterContexts, err := c.clusterContexts()
	if err != nil {
		return plan, nil, err
	}
	for _, e := range entries {
		w, err := c.compile(&e.Entry)
		if err != nil {
			return plan, nil, e.locate(err)
		}
		if w.ClusterContexts = clusterContexts; e.line > 0 && e.Context != "" && !w.Local && e.hasObjects() {
			w.Context, c.Contexts = e.Context, append(c.Contexts, NamedContext{e.Context, e.locate})
		}
		if err := c.useHelmSettings(&e, &w); err != nil {
			return plan, nil, e.locate(err)
		}
		if bool(e.Refresh.Value) && w.Once {
			notes = append(notes, result.Note{Level: result.Warning, Text: "refresh is ignored, since kubewait checks only once"})
		}
		w.IsAfterOthers = e.line == 0 && !e.hasObjects()
		w.KindRules, notes = kindRules, append(notes, c.warnOfMergeCommit(w.ExpectRevision)...)
		plan.Waits = append(plan.Waits, w)
	}
	if err := c.allowLaterCommits(ctx, entries, plan.Waits); err != nil {
		return plan, nil, err
	}
	reader := &manifest.Reader{Stdin: stdin, Whole: bool(c.Local)}
	for i, e := range entries {
		err := e.addManifests(ctx, reader, &plan.Waits[i])
		if err == nil && c.ThroughArgoCD() {
			err = checkForArgoCD(&e, &plan.Waits[i])
		}
		if err != nil {
			return plan, nil, e.locate(err)
		}
	}
	if c.ArgoCDToken != "" && !c.ThroughArgoCD() {
		notes = append(notes, result.Note{Level: result.Warning, Text: "argocd-token is not used, since argocd-server is empty and argocd is not set"})
	}
	c.Kustomizations = reader.Kustomizations
	for _, text := range reader.Warnings {
		notes = append(notes, result.Note{Level: result.Warning, Text: text})
	}
	for _, text := range reader.Notes {
		notes = append(notes, result.Note{Text: "note: " + text})
	}
	return plan, notes[:min(len(notes), maxNotes)], nil
}

// entries returns the top level's wait, if there is one, and the entries of waits.
func (c *Config) entries() ([]locatedEntry, error) {
	entries, err := parseWaits(string(c.Waits), c.given)
	top := locatedEntry{Entry: c.Entry}
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 0:
		top.All = top.All || c.ReportOnly && Bool(!top.hasObjects() && len(top.URL) == 0)
		return []locatedEntry{top}, nil
	case top.hasObjects():
		return slices.Insert(entries, 0, top), nil
	case len(top.URL) > 0:
		return append(entries, top), nil
	case top.needsObjects() || top.ExpectText != "":
		return nil, errors.New("waits: the top level has a condition, a selector or an expected change but no targets, and entries do not inherit those inputs; move them into the entries")
	}
	return entries, nil
}

func (c *Config) compile(e *Entry) (w wait.Wait, err error) {
	w = wait.Wait{
		AllNamespaces: bool(e.AllNamespaces), MinCount: int(e.MinCount),
		Timeout: time.Duration(min(e.Timeout, c.Timeout)), AppearTimeout: time.Duration(e.AppearTimeout),
	}
	if w.Rules, err = e.rules(); err != nil {
		return w, err
	}
	w.Local, w.Once, w.IsReport = bool(c.Local), bool(c.Local) || w.Timeout == 0, bool(c.ReportOnly)
	if err := e.addURLs(&w); err != nil || !e.hasObjects() && len(w.URLs) > 0 {
		return w, err
	}
	// A single check cannot wait for a refresh to finish, and a wait for deletion needs no refresh.
	refreshes := bool(e.Refresh.Value) || !e.Refresh.Set && c.ThroughArgoCD()
	if w.Refresh = refreshes && !w.Once && !w.Deletes(); w.Refresh && !w.ExpectRevision.IsSet() {
		w.ExpectRevision = change.Latest()
	}
	w.LiveLogs, w.KeepLogs = bool(c.LiveLogs), c.LogLines > 0
	if w.Namespace, err = normaliseNamespace(e.Namespace); err != nil {
		return w, &inputError{"namespace", err}
	}
	if w.Selector, w.Fields, err = e.selectors(); err != nil {
		return w, err
	}
	for _, line := range e.Targets {
		targets, err := parseTargets(line)
		if err != nil {
			return w, err
		}
		w.Targets = append(w.Targets, targets...)
	}
	if bool(e.All) && !e.hasTargets() {
		if len(e.FieldSelector) > 0 {
			return w, invalid("field-selector", "each kind has its own fields, so name the kinds in targets")
		}
		w.Targets = []wait.Target{{Kind: wait.Everything}}
	}
	releases, err := e.releases(w.Local)
	if err != nil {
		return w, err
	}
	err = e.checkTargets(&w)
	w.Targets = append(w.Targets, releases...)
	return w, err
}

func (e *Entry) rules() (r check.Rules, err error) {
	r = check.Rules{
		Quorum: e.Quorum, NoProbeDelay: time.Duration(e.NoProbeDelay), StableFor: time.Duration(e.StableFor),
		WaitForOldPods: bool(e.WaitForOldPods), AcceptStale: bool(e.IgnoreGeneration), Strict: bool(e.Strict),
		MaxRestarts: int(e.MaxRestarts), ErrorGrace: time.Duration(e.ErrorGrace), FailOnGrace: time.Duration(e.FailOnGrace),
	}
	wanted := e.For
	if len(e.For)+len(e.ForAny) == 0 {
		wanted = List{"ready"}
	}
	for _, list := range []struct {
		input string
		texts List
		into  *[]condition.Condition
	}{{"for", wanted, &r.For}, {"for-any", e.ForAny, &r.ForAny}, {"fail-on", e.FailOn, &r.FailOn}} {
		for _, text := range list.texts {
			parsed, err := condition.Parse(strings.TrimPrefix(text, "- "))
			if err != nil {
				return r, &inputError{list.input, err}
			}
			*list.into = append(*list.into, parsed)
		}
	}
	if err := e.addExpectations(&r); err != nil {
		return r, err
	}
	r.FailFast = bool(e.FailFast.Value) || !e.FailFast.Set && r.WantsHealth()
	return r, r.Validate()
}

func (e *Entry) selectors() (labels.Selector, string, error) {
	selector := labels.NewSelector()
	for _, text := range e.Selector {
		requirements, err := labels.ParseToRequirements(text)
		if err != nil {
			return nil, "", invalid("selector", "%q: %v; use app=web, or tier in (web,api),!canary", text, err)
		}
		selector = selector.Add(requirements...)
	}
	var terms []string
	for _, text := range e.FieldSelector {
		parsed, err := fields.ParseAndTransformSelector(text, func(field, value string) (string, string, error) {
			return strings.TrimSpace(field), strings.TrimSpace(value), nil
		})
		if err != nil || parsed.Empty() {
			return nil, "", invalid("field-selector", "%q is not a field selector; use status.phase=Running, or metadata.name!=web", text)
		}
		terms = append(terms, parsed.String())
	}
	return selector, strings.Join(terms, ","), nil
}

func isSelection(t wait.Target) bool { return t.Name == "" }

func (e *Entry) checkTargets(w *wait.Wait) error {
	selection := slices.IndexFunc(w.Targets, isSelection)
	switch narrowed := len(e.Selector)+len(e.FieldSelector) > 0; {
	case len(w.Targets)+len(e.HelmRelease) == 0 && !e.hasManifests():
		return invalid("targets", "there is nothing to wait for; give targets, as in deploy/web, or manifests, helm-release, all, url or waits")
	case w.Local && len(w.Targets) > 0:
		return invalid("local", "it judges saved objects and takes no targets; give them in manifests, as in --local -f saved.yaml")
	case selection >= 0 && !narrowed && !bool(e.All):
		kind := w.Targets[selection].Kind.Kind
		return invalid("targets", "%q names no object; use %s/NAME, or add a selector (-l app=web) or all (--all)", kind, kind)
	case selection < 0 && (len(e.FieldSelector) > 0 || narrowed && (len(w.Targets) > 0 || !e.hasManifests())):
		return invalid("selector", "it cannot be combined with names; give only the kind, as in deploy -l app=web")
	case selection < 0 && w.AllNamespaces && len(w.Targets) > 0:
		return invalid("all-namespaces", "an object cannot be named across namespaces; give its namespace, or use --field-selector=metadata.name=NAME")
	}
	return nil
}

// hasObjects reports whether the entry is for any object.
func (e *Entry) hasObjects() bool { return e.hasTargets() || bool(e.All) }

// hasTargets reports whether the entry says which objects or kinds it is for.
func (e *Entry) hasTargets() bool { return len(e.Targets)+len(e.HelmRelease) > 0 || e.hasManifests() }

// needsObjects reports whether the entry has a condition, a selector or an expected change, all of which need objects.
func (e *Entry) needsObjects() bool {
	return len(e.For)+len(e.ForAny)+len(e.FailOn)+len(e.Selector)+len(e.FieldSelector)+len(e.ExpectImage)+len(e.ExpectRevision) > 0
}

// hasManifests reports whether the entry has manifests to read or to build.
func (e *Entry) hasManifests() bool { return len(e.Manifests)+len(e.Kustomize) > 0 }

func (e *Entry) addManifests(ctx context.Context, reader *manifest.Reader, w *wait.Wait) error {
	found, err := reader.Build(ctx, e.Kustomize)
	if err == nil && len(e.Manifests) > 0 {
		var read []manifest.Entry
		read, err = reader.Read(ctx, e.Manifests, bool(e.Recursive))
		found = append(found, read...)
	}
	if err != nil || len(found) == 0 {
		return err
	}
	if !w.Selector.Empty() && len(e.Targets) == 0 { // as in kubectl, the selector filters the manifests' objects
		found = slices.DeleteFunc(found, func(m manifest.Entry) bool { return !w.Selector.Matches(labels.Set(m.Labels)) })
		if len(found) == 0 {
			return invalid("selector", "%q matches no object in the manifests", w.Selector)
		}
	}
	// A missing Job with a TTL may have finished and been deleted, or may never have been created. Only a permanent
	// object from the same manifests can show that they were applied. Without such an object, the TTL is ignored.
	hasPermanentObject := slices.ContainsFunc(found, func(m manifest.Entry) bool {
		return !m.Hook && !m.Workload.HasTTL && !w.Excludes(kinds.Of(m.APIVersion, m.Kind), m.Name, nil)
	})
	for _, m := range found {
		t := wait.Target{
			Kind: kinds.Ref{APIVersion: m.APIVersion, Kind: m.Kind}, Namespace: m.Namespace, Name: m.Name, Manifest: true, Optional: m.Hook,
			Declared: m.Workload,
		}
		t.Declared.HasTTL = t.Declared.HasTTL && hasPermanentObject
		switch {
		case !w.Local:
			err = normaliseTarget(&t)
		case m.JSON == nil:
			err = errors.New("is only a name, and local needs the whole object, as from kubectl get -o yaml")
		default:
			if t.Saved, err = object.Decode(m.JSON, kinds.Of(m.APIVersion, m.Kind), true); err != nil {
				err = fmt.Errorf("is malformed: %w", err)
			}
		}
		if err != nil {
			return invalid("manifests", "%s: it %v", m.Source, err)
		}
		w.Targets = append(w.Targets, t)
	}
	return nil
}
