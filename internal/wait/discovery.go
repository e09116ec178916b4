package wait

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	discoveryInterval = time.Second
	// absenceDelay is how long a kind must stay missing to be believed gone, when it was served before or the server
	// has just come back: a starting server lists its CRDs late.
	absenceDelay = 3 * time.Second
)

type discovery struct {
	link
	wanted, asking bool
	kinds          []*kindState
}

// kindState is a kind as the user gave it, and what the cluster makes of it.
type kindState struct {
	ref       kinds.Ref
	targets   []*target
	resources []kinds.Resource
	// missingSince is set while discovery lacks the kind, and absent once that is believed.
	missingSince time.Time
	absent       bool
	// doubt is a failed API group that may hold the kind, or more kinds of the category.
	doubt string
	// looked is set once there is an answer, even one that is only doubt.
	looked bool
}

func (k *kindState) why() string {
	if k.doubt != "" {
		return fmt.Sprintf("the kind %s is not known, and the API group %s, which may hold it, fails discovery", k.ref, k.doubt)
	}
	return fmt.Sprintf("the server has no kind %s", k.ref)
}

func (e *Engine) askDiscovery() {
	d := &e.discovery
	if d.wanted && !d.asking && (d.heardAt.IsZero() || e.due(d.heardAt.Add(discoveryInterval))) {
		d.asking, d.wanted = true, false
		e.cluster.Discover()
	}
}

func (ev Discovered) apply(e *Engine) {
	d := &e.discovery
	e.heard(&d.link, live)
	d.asking, e.urgent = false, true
	for _, k := range d.kinds {
		unsure := k.resources == nil || k.doubt != "" || slices.ContainsFunc(e.streamsOf(k), func(s *stream) bool { return s.state >= unserved })
		if unsure && slices.ContainsFunc(k.targets, func(t *target) bool { return !t.run.done }) {
			e.resolve(k, ev.Catalog)
		}
	}
}

func (e *Engine) streamsOf(k *kindState) (streams []*stream) {
	for _, s := range e.streams {
		if slices.Contains(k.resources, s.scope.Kind) {
			streams = append(streams, s)
		}
	}
	return streams
}

func (e *Engine) resolve(k *kindState, catalog *kinds.Catalog) {
	found := catalog.Resolve(k.ref)
	first := !k.looked
	k.looked, k.doubt = true, ""
	if doubt, ok := catalog.Doubt(k.ref); ok && len(found) != 1 {
		k.doubt, e.discovery.wanted = doubt, true
		e.note(result.Warning, "discovery of the API group %s fails, and it may hold %s; retrying", doubt, k.ref)
	}
	if len(found) > 0 {
		k.missingSince, k.absent = time.Time{}, false
		for _, s := range e.streamsOf(k) {
			if s.state == unserved && !slices.ContainsFunc(found, s.scope.Kind.Is) && k.doubt == "" {
				e.believeAbsent(s) // one kind of a category
			}
		}
		e.bind(k, found)
		return
	}

	e.discovery.wanted = true
	if k.missingSince.IsZero() || k.doubt != "" {
		k.missingSince = e.now
	}
	shaky := k.resources != nil || !e.backAt.IsZero()
	k.absent = k.doubt == "" && (!shaky || e.now.Sub(k.missingSince) >= absenceDelay)
	for _, s := range e.streamsOf(k) {
		if k.absent && s.state == unserved {
			e.believeAbsent(s)
		}
	}
	if first {
		e.unknownKind(k, catalog)
	}
	for _, t := range k.targets {
		if t.Name != "" {
			e.mark(t.members[0])
		}
	}
}

func (e *Engine) believeAbsent(s *stream) {
	s.state = absent
	e.replace(s, nil)
	e.markUsers(s)
}

// unknownKind warns of a kind that is not served. Under delete a mistyped one would pass at once, so it is refused.
func (e *Engine) unknownKind(k *kindState, catalog *kinds.Catalog) {
	if k.resources != nil {
		return
	}
	nearest, slip := catalog.Nearest(k.ref)
	// A manifest's custom kind was served once, and has gone with its CRD.
	deletes := slices.ContainsFunc(k.targets, func(t *target) bool { return t.run.AcceptsAbsence() && (!t.Manifest || !k.ref.Guess().Custom()) })
	switch {
	case slip && deletes:
		e.abort(result.Invalid, verdict.InputError, fmt.Sprintf("targets: the server has no kind %q, so for: delete would pass at once; did you mean %q?", k.ref.Kind, nearest))
	case k.doubt == "":
		e.note(result.Warning, "the server has no kind %q at present; the nearest that it serves is %q", k.ref.String(), nearest)
	}
}
