package custom

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Gateway API, checked against gateway.networking.k8s.io/v1 (its API types at 4564255ac), and Istio's configuration,
// whose status has no readiness (istio.io/api at b8f8791d9).
func gatewayRules() Rules {
	listening := Rule{
		Ready: Tests{
			Has("Accepted"), Has("Programmed"),
			When(Field("status.listeners"), each("listeners", entryRule{ifPresent: "Accepted Programmed ResolvedRefs", never: "Conflicted"})),
		},
		Unless: Tests{Has("ResolvedRefs=False")},
	}
	return Rules{
		"gateway.networking.k8s.io GatewayClass":                                   {Ready: Tests{Has("Accepted")}, Manages: Nothing},
		"gateway.networking.k8s.io Gateway ListenerSet":                            listening,
		"gateway.networking.x-k8s.io XListenerSet":                                 listening,
		"gateway.networking.k8s.io HTTPRoute GRPCRoute TCPRoute TLSRoute UDPRoute": {Ready: Tests{parentsAccept}, Manages: Nothing},
		"gateway.networking.k8s.io BackendTLSPolicy": {
			Ready: Tests{each("ancestors", entryRule{needed: "Accepted", ifPresent: "ResolvedRefs"})}, Manages: Nothing,
		},
		"gateway.networking.k8s.io ReferenceGrant": Static(),
		"networking.istio.io *":                    Static(),
		"security.istio.io *":                      Static(),
		"telemetry.istio.io *":                     Static(),
	}
}

// parentsAccept tests that every parent in a route's spec has accepted it. The status may also hold parents that the
// spec does not name, and entries that a controller has left behind at an earlier generation.
func parentsAccept(c *Resource) (string, bool) {
	want := entryRule{needed: "Accepted", ifPresent: "ResolvedRefs Programmed", never: "PartiallyInvalid"}
	refs := c.Root.Get("spec.parentRefs").List()
	if len(refs) == 0 {
		return each("parents", want)(c)
	}
	isStale := func(entry object.Value) bool {
		return object.ConditionsOf(entry.Key("conditions")).Get("Accepted").Observed.Behind(c.Object.Generation)
	}
	for _, ref := range refs {
		where := "its parent " + verdict.Brief(ref.Key("name").Text())
		entries := slices.DeleteFunc(c.Status.Key("parents").List(), func(entry object.Value) bool { return !c.sameParent(ref, entry.Key("parentRef")) })
		// A controller writes all of a Gateway's entries at once, so those of this generation are its whole answer.
		current := slices.DeleteFunc(c.Status.Key("parents").List(), func(entry object.Value) bool {
			return isStale(entry) || entry.Get("parentRef.name").Text() != ref.Key("name").Text()
		})
		if len(entries) > 0 && len(current) > 0 && !slices.ContainsFunc(entries, func(entry object.Value) bool { return !isStale(entry) }) {
			entries = current
		}
		if len(entries) == 0 {
			return where + " has not answered", false
		}
		for _, entry := range entries {
			renewed := slices.ContainsFunc(entries, func(other object.Value) bool {
				return !isStale(other) && other.Key("controllerName").Text() == entry.Key("controllerName").Text()
			})
			if fault := want.check(c, entry); fault != "" && (!isStale(entry) || !renewed) {
				return where + fault, false
			}
		}
	}
	return "every parent has accepted it", true
}

// sameParent allows for controllers that leave out the optional fields of a reference, or fill them in.
func (c *Resource) sameParent(spec, status object.Value) bool {
	if namespace := status.Key("namespace").Text(); namespace != "" && namespace != cmp.Or(spec.Key("namespace").Text(), c.Object.Namespace, namespace) {
		return false
	}
	return !slices.ContainsFunc([]string{"name", "kind", "sectionName", "port"}, func(name string) bool {
		return spec.Key(name).Exists() && status.Key(name).Exists() && spec.Key(name).Text() != status.Key(name).Text()
	})
}
