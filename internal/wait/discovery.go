package wait

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	discoveryInterval = time.Second
	// absenceDelay is how long a kind must stay missing before it is believed gone, if it was served before or the
	// server has just come back. A starting server lists its CRDs late.
	absenceDelay = 3 * time.Second
)

// discovery is the requests for the server's kinds, and what they have shown of the targets' kinds.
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

// kindState is a kind as the user gave it, and what the cluster makes of it.
type kindState struct {
	ref     kinds.Ref
	targets []*target
	state   kindPresence
	// resources are what the kind last resolved to. They are kept when it goes missing.
	resources    []kinds.Resource
	missingSince time.Time
	// doubt is an API group that fails discovery, and may hold the kind or more kinds of the category.
	doubt string
}

func (d *discovery) want() { d.wanted = true }

func (d *discovery) tell(m *member) {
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
	if k.doubt != "" {
		return fmt.Sprintf("the kind %s is not known, and the API group %s, which may hold it, fails discovery", k.ref, k.doubt)
	}
	return fmt.Sprintf("the server has no kind %s", k.ref)
}

func (k *kindState) serve(resources []kinds.Resource) {
	k.state, k.resources, k.missingSince = kindServed, resources, time.Time{}
	for _, t := range k.targets {
		t.bind(resources)
	}
}

// resolveBuiltinKinds binds the targets that need no discovery, and asks for it if others are left.
func (e *Engine) resolveBuiltinKinds() {
	for _, k := range e.discovery.kinds {
		if found := e.plan.Kinds.Resolve(k.ref); found != nil {
			k.serve(found)
		} else {
			e.discovery.want()
		}
	}
}

func (e *Engine) askDiscovery() {
	d, heardAt := &e.discovery, e.cache.Discovery.HeardAt
	if d.wanted && !d.inFlight && (heardAt.IsZero() || e.due(heardAt.Add(discoveryInterval))) {
		d.inFlight, d.wanted = true, false
		e.server.Discover()
	}
}

func (e *Engine) discovered(catalog *kinds.Catalog) {
	d := &e.discovery
	e.cache.Discovery.Heard()
	d.catalog, d.inFlight, e.urgent = catalog, false, true
	for _, k := range d.kinds {
		unsure := k.resources == nil || k.doubt != "" || len(e.unservedStreams(k)) > 0
		if unsure && slices.ContainsFunc(k.targets, func(t *target) bool { return t.run.phase != phaseMet }) {
			e.resolve(k)
		}
	}
	for m := range d.waiting {
		e.mark(m)
	}
	clear(d.waiting)
	e.checkExpectations()
}

// unservedStreams returns the kind's streams that have been answered with 404.
func (e *Engine) unservedStreams(k *kindState) (streams []*cache.Stream) {
	for s := range e.cache.Streams() {
		if (s.State() == cache.Unserved || s.State() == cache.Absent) && slices.Contains(k.resources, s.Scope.Kind) {
			streams = append(streams, s)
		}
	}
	return streams
}

func (e *Engine) resolve(k *kindState) {
	catalog := e.discovery.catalog
	found := catalog.Resolve(k.ref)
	k.doubt = ""
	if group, ok := catalog.Doubt(k.ref); ok && len(found) != 1 {
		k.doubt = group
		e.discovery.want()
		e.note(result.Warning, "discovery of the API group %s fails, and it may hold %s; retrying", group, k.ref)
	}
	if len(found) == 0 {
		e.kindNotListed(k)
		return
	}
	for _, s := range e.unservedStreams(k) { // one kind of a category may have gone
		if s.State() == cache.Unserved && !slices.ContainsFunc(found, s.Scope.Kind.Is) && k.doubt == "" {
			s.ConfirmAbsent()
		}
	}
	k.serve(found)
}

func (e *Engine) kindNotListed(k *kindState) {
	e.discovery.want()
	firstAnswer := k.state == kindUnknown
	if k.missingSince.IsZero() || k.doubt != "" {
		k.missingSince = e.now
	}
	mayComeBack := k.resources != nil || !e.cache.Health.BackAt.IsZero()
	k.state = kindMissing
	if k.doubt == "" && (!mayComeBack || e.now.Sub(k.missingSince) >= absenceDelay) {
		k.state = kindAbsent
	}
	for _, s := range e.unservedStreams(k) {
		if k.state == kindAbsent && s.State() == cache.Unserved {
			s.ConfirmAbsent()
		}
	}
	if firstAnswer {
		e.reportUnknownKind(k)
	}
	for _, t := range k.targets {
		if t.member != nil {
			e.mark(t.member)
		}
	}
}

// reportUnknownKind warns of a kind that is not served. Under delete a mistyped one would pass at once, so it is refused.
func (e *Engine) reportUnknownKind(k *kindState) {
	nearest, typo := e.discovery.catalog.Nearest(k.ref)
	// A custom kind in a manifest was served once, and may have gone with its CRD.
	deletes := slices.ContainsFunc(k.targets, func(t *target) bool { return t.run.AcceptsAbsence() && (!t.Manifest || !k.ref.Guess().Custom()) })
	switch {
	case typo && deletes:
		e.abort(result.Invalid, verdict.InvalidInput,
			fmt.Sprintf("targets: the server has no kind %q, so for: delete would pass at once; did you mean %q?", k.ref.Kind, nearest))
	case k.doubt == "":
		e.note(result.Warning, "the server has no kind %q at present; the nearest that it serves is %q", k.ref.String(), nearest)
	}
}
