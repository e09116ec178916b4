package check

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

var (
	httpRouteKind      = kinds.Resource{Group: "gateway.networking.k8s.io", Kind: "HTTPRoute"}
	openShiftRouteKind = kinds.Resource{Group: "route.openshift.io", Kind: "Route"}
)

// urlOf is the address of an Ingress, an HTTPRoute or an OpenShift Route as a person would open it, or "".
func urlOf(in *Input) string {
	var address url.URL
	switch {
	case in.Kind.Is(kinds.Ingress):
		address = ingressURL(in)
	case in.Kind.Is(httpRouteKind):
		address = httpRouteURL(in)
	case in.Kind.Is(openShiftRouteKind):
		spec := in.Custom.Root.Key("spec")
		address = url.URL{Scheme: schemeFor(spec.Key("tls").Exists()), Host: spec.Key("host").Text(), Path: spec.Key("path").Text()}
		for _, admitted := range in.Custom.Status.Key("ingress").List() {
			address.Host = cmp.Or(address.Host, admitted.Key("host").Text())
		}
	default:
		return ""
	}
	if !isHost(address.Hostname()) {
		return ""
	}
	address.Path = strings.TrimSuffix(address.Path, "/")
	return address.String()
}

func schemeFor(hasTLS bool) string {
	if hasTLS {
		return "https"
	}
	return "http"
}

// isHost reports whether name is an IP address or a DNS name. It is false for a wildcard, which a browser cannot open.
func isHost(name string) bool {
	return net.ParseIP(name) != nil || len(validation.IsDNS1123Subdomain(name)) == 0
}

func inBrackets(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}

// covers reports whether name matches host. An empty name matches every host, and a name may start with a wildcard.
func covers(name, host string) bool {
	suffix, isWildcard := strings.CutPrefix(name, "*")
	return name == "" || name == host || isWildcard && strings.HasSuffix(host, suffix)
}

// entryPath returns the first path. It returns "" if the root is served too, or if the first path is a pattern.
func entryPath(paths []string) string {
	if len(paths) == 0 || slices.Contains(paths, "/") || slices.Contains(paths, "") || strings.ContainsAny(paths[0], `*()[]{}|$^?+\`) {
		return ""
	}
	return paths[0]
}

func ingressURL(in *Input) url.URL {
	spec := object.ValueOf(in.Object.Unstructured(kinds.Ingress)).Key("spec")
	rules := spec.Key("rules").List()
	host := ""
	if i := slices.IndexFunc(rules, func(rule object.Value) bool { return isHost(rule.Key("host").Text()) }); i >= 0 {
		host = rules[i].Key("host").Text()
	}
	var paths []string
	for _, rule := range rules {
		for _, entry := range rule.Get("http.paths").List() {
			if rule.Key("host").Text() == host {
				paths = append(paths, entry.Key("path").Text())
			}
		}
	}
	if host == "" && len(paths) == 0 && len(rules) > 0 { // all its hosts are wildcards
		return url.URL{}
	}
	hasTLS := slices.ContainsFunc(spec.Key("tls").List(), func(entry object.Value) bool {
		names := entry.Key("hosts").List()
		return len(names) == 0 || slices.ContainsFunc(names, func(name object.Value) bool { return covers(name.Text(), host) })
	})
	return url.URL{Scheme: schemeFor(hasTLS), Host: cmp.Or(host, inBrackets(loadBalancerAddress(in))), Path: entryPath(paths)}
}

// httpRouteURL takes the scheme and the port from the route's Gateway. If the Gateway cannot be read, it assumes HTTPS.
func httpRouteURL(in *Input) url.URL {
	spec := in.Custom.Root.Key("spec")
	var paths []string
	for _, rule := range spec.Key("rules").List() {
		matches := rule.Key("matches").List()
		if len(matches) == 0 {
			paths = append(paths, "/")
		}
		for _, match := range matches {
			paths = append(paths, match.Get("path.value").Text())
		}
	}
	address := url.URL{Scheme: "https", Path: entryPath(paths)}
	names := spec.Key("hostnames").List()
	if i := slices.IndexFunc(names, func(name object.Value) bool { return isHost(name.Text()) }); i >= 0 {
		address.Host = names[i].Text()
	}
	listener, gateway := listenerOf(in, address.Host)
	if !listener.Exists() {
		return address
	}
	if len(names) == 0 {
		address.Host = listener.Key("hostname").Text()
		for _, each := range gateway.Get("status.addresses").List() {
			address.Host = cmp.Or(address.Host, inBrackets(each.Key("value").Text()))
		}
	}
	address.Scheme = strings.ToLower(listener.Key("protocol").Text())
	if port := listener.Key("port").Text(); address.Scheme+port != "http80" && address.Scheme+port != "https443" {
		address.Host += ":" + port
	}
	return address
}

// listenerOf returns a listener that the route attaches to, and its Gateway. It prefers HTTPS to HTTP.
func listenerOf(in *Input, host string) (listener, gateway object.Value) {
	kind := kinds.Resource{Group: in.Kind.Group, Version: in.Kind.Version, Kind: "Gateway", Plural: "gateways", Namespaced: true}
	for _, parent := range in.Custom.Root.Get("spec.parentRefs").List() {
		key := object.Key{Namespace: cmp.Or(parent.Key("namespace").Text(), in.Key.Namespace), Name: parent.Key("name").Text()}
		if cmp.Or(parent.Key("kind").Text(), kind.Kind) != kind.Kind || !key.IsValid() {
			continue
		}
		found, _ := in.Related.Find(lookup.Query{Kind: kind, Namespace: key.Namespace, Name: key.Name, Purpose: lookup.Purpose{Optional: true}})
		for _, o := range found {
			root := object.ValueOf(o.Unstructured(kind))
			for _, each := range root.Get("spec.listeners").List() {
				name, port, protocol := each.Key("name").Text(), each.Key("port").Text(), each.Key("protocol").Text()
				attaches := cmp.Or(parent.Key("sectionName").Text(), name) == name && cmp.Or(parent.Key("port").Text(), port) == port &&
					(host == "" || covers(each.Key("hostname").Text(), host))
				if attaches && protocol == "HTTPS" {
					return each, root
				}
				if attaches && protocol == "HTTP" && !listener.Exists() {
					listener, gateway = each, root
				}
			}
		}
	}
	return listener, gateway
}
