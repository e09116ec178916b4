package wait

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	discoveryInterval = time.Second
	// absenceDelay is how long a kind must stay missing from discovery before it counts as removed. The delay applies
	// if the kind was served before or the server has had an outage, because a starting server lists its CRDs late.
	absenceDelay = 3 * time.Second
)

// discovery is the state of one cluster's API discovery, and of the targets' kinds that depend on it.
type discovery struct {
	// wanted says that another answer is needed, and inFlight that one has been asked for.
	wanted, inFlight bool
	// catalog is the last answer.
	catalog *kinds.Catalog
	kinds   []*kindState
	byRef   map[kinds.Ref]*kindState
	// waiting are the members to judge again after the next answer.
	waiting map[*member]struct{}
}

type kindPresence int

const (
	// kindUnknown means that discovery has not answered.
	kindUnknown kindPresence = iota
	kindServed
	// kindMissing means that discovery lacks the kind, which is not yet proof that the kind is not there.
	kindMissing
	// kindAbsent means that the server is believed not to have the kind.
	kindAbsent
)

// kindState is a kind as the user gave it, and the resources that it resolves to in one cluster.
type kindState struct {
	ref     kinds.Ref
	targets []*target
	state   kindPresence
	// resources are what the kind last resolved to. They are kept when it goes missing.
	resources    []kinds.Resource
	missingSince time.Time
	// failedGroup is an API group whose discovery fails, and which may hold the kind or more kinds of the category.
	// While it is set, the kind never counts as absent, so its targets do not count as deleted. Targets that cannot be
	// in the group are not held up.
	failedGroup string
}

func (d *discovery) want() { d.wanted = true }

// mayServe is false only if discovery has shown that the server lacks the kind.
func (d *discovery) mayServe(ref kinds.Ref) bool {
	if d.catalog == nil {
		return true
	}
	_, unsure := d.catalog.Doubt(ref)
	return unsure || d.catalog.Serves(ref)
}

func (d *discovery) markOnAnswer(m *member) {
	if d.waiting == nil {
		d.waiting = map[*member]struct{}{}
	}
	d.waiting[m] = struct{}{}
}

func (d *discovery) stateOf(ref kinds.Ref) *kindState {
	if d.byRef[ref] == nil {
		if d.byRef == nil {
			d.byRef = map[kinds.Ref]*kindState{}
		}
		d.byRef[ref] = &kindState{ref: ref}
		d.kinds = append(d.kinds, d.byRef[ref])
	}
	return d.byRef[ref]
}

func (k *kindState) whyMissing() string {
	if k.failedGroup != "" {
		return fmt.Sprintf("the kind %s is not known, and the API group %s, which may hold it, fails discovery", k.ref, k.failedGroup)
	}
	return fmt.Sprintf("the server has no kind %s", k.ref)
}

func (k *kindState) serve(resources []kinds.Resource) {
	k.state, k.resources, k.missingSince = kindServed, resources, time.Time{}
	for _, t := range k.targets {
		t.bind(resources)
	}
}

// resolveBuiltinKinds binds the targets whose kinds are known without discovery, and requests discovery if any other
// kind remains.
func (k *kubeContext) resolveBuiltinKinds() {
	for _, kind := range k.discovery.kinds {
		if found := k.engine.plan.Kinds.Resolve(kind.ref); found != nil {
			kind.serve(found)
		} else {
			k.discovery.want()
		}
	}
}

func (k *kubeContext) askDiscovery() {
	d, heardAt := &k.discovery, k.cache.Discovery.HeardAt
	if d.wanted && !d.inFlight && (heardAt.IsZero() || k.engine.due(heardAt.Add(discoveryInterval))) {
		d.inFlight, d.wanted = true, false
		k.server.Discover()
	}
}

func (k *kubeContext) discovered(catalog *kinds.Catalog) {
	d := &k.discovery
	k.cache.Discovery.Heard()
	d.catalog, d.inFlight, k.engine.urgent = catalog, false, true
	for _, kind := range d.kinds {
		unsure := kind.resources == nil || kind.failedGroup != "" || len(k.unservedStreams(kind)) > 0
		if unsure && slices.ContainsFunc(kind.targets, func(t *target) bool { return t.run.phase != phaseMet }) {
			k.resolve(kind)
		}
	}
	for m := range d.waiting {
		k.engine.mark(m)
	}
	clear(d.waiting)
	k.engine.checkExpectations()
}

func (k *kubeContext) hasStayedUnserved(s *cache.Stream) bool {
	return s.State() == cache.Unserved && k.engine.now.Sub(s.UnservedSince) >= absenceDelay
}

// warnIfUnserved warns about a stream that keeps answering 404 although discovery lists its kind.
func (k *kubeContext) warnIfUnserved(s *cache.Stream) {
	if k.hasStayedUnserved(s) && k.discovery.catalog != nil && k.discovery.catalog.Serves(s.Scope.Kind.Ref()) {
		k.note(result.Warning, "%s; retrying", missingPermission(s))
	}
}

// unservedStreams returns the kind's streams that have been answered with 404.
func (k *kubeContext) unservedStreams(kind *kindState) (streams []*cache.Stream) {
	for s := range k.cache.Streams() {
		if (s.State() == cache.Unserved || s.State() == cache.Absent) && slices.Contains(kind.resources, s.Scope.Kind) {
			streams = append(streams, s)
		}
	}
	return streams
}

func (k *kubeContext) resolve(kind *kindState) {
	catalog := k.discovery.catalog
	found := catalog.Resolve(kind.ref)
	kind.failedGroup = ""
	// --all ignores a group that fails discovery, since that group is nearly always the metrics API.
	if kind.ref == Everything {
		found = k.engine.kindsForAll(catalog)
	} else if group, ok := catalog.Doubt(kind.ref); ok && len(found) != 1 {
		kind.failedGroup = group
		k.discovery.want()
		k.note(result.Warning, "discovery of the API group %s fails, and it may hold %s; retrying", group, kind.ref)
	}
	if len(found) == 0 {
		k.kindNotListed(kind)
		return
	}
	for _, s := range k.unservedStreams(kind) { // one kind of a category may have been removed
		if s.State() == cache.Unserved && !slices.ContainsFunc(found, s.Scope.Kind.Is) && kind.failedGroup == "" {
			s.ConfirmAbsent()
		}
	}
	kind.serve(found)
}

func (k *kubeContext) kindNotListed(kind *kindState) {
	k.discovery.want()
	firstAnswer := kind.state == kindUnknown
	if kind.missingSince.IsZero() || kind.failedGroup != "" {
		kind.missingSince = k.engine.now
	}
	mayComeBack := kind.resources != nil || !k.cache.Health.BackAt.IsZero()
	kind.state = kindMissing
	if kind.failedGroup == "" && (!mayComeBack || k.engine.now.Sub(kind.missingSince) >= absenceDelay) {
		kind.state = kindAbsent
	}
	for _, s := range k.unservedStreams(kind) {
		if kind.state == kindAbsent && s.State() == cache.Unserved {
			s.ConfirmAbsent()
		}
	}
	if firstAnswer {
		k.reportUnknownKind(kind)
	}
	for _, t := range kind.targets {
		if t.member != nil {
			k.engine.mark(t.member)
		}
	}
}

// reportUnknownKind warns about a kind that is not served. Under for: delete, a mistyped kind would pass at once, so a
// likely typo is invalid input.
func (k *kubeContext) reportUnknownKind(kind *kindState) {
	nearest, typo := k.discovery.catalog.Nearest(kind.ref)
	// A custom kind in a manifest is not a typo: it may have been removed with its CRD.
	deletes := slices.ContainsFunc(kind.targets, func(t *target) bool { return t.run.AcceptsAbsence() && (!t.Manifest || !kind.ref.Guess().Custom()) })
	// Reports show a Helm release as release/NAME, so users may type that. Other APIs also have a kind of that name.
	isRelease := kind.ref.APIVersion == "" && strings.TrimSuffix(strings.ToLower(kind.ref.Kind), "s") == "release"
	switch {
	case isRelease && kind.failedGroup == "":
		k.engine.abort(result.Invalid, verdict.InvalidInput, k.Says("targets: the server has no kind release; for a Helm release give "+
			"helm-release, or the target release.helm.sh/NAME, and for a kind whose CRD is still to come add its API group"))
	case typo && deletes:
		k.engine.abort(result.Invalid, verdict.InvalidInput,
			k.Says(fmt.Sprintf("targets: the server has no kind %q, so for: delete would pass at once; did you mean %q?", kind.ref.Kind, nearest)))
	case kind.failedGroup == "":
		k.note(result.Warning, "the server has no kind %q at present; the nearest that it serves is %q", kind.ref.String(), nearest)
	}
}
