package check

import "testing"

func TestURLIsAsAPersonWouldOpenIt(t *testing.T) {
	const (
		meta    = `metadata: {name: web, namespace: shop}, `
		ingress = `{apiVersion: networking.k8s.io/v1, kind: Ingress, ` + meta + `status: {loadBalancer: {ingress: [{ip: "2001:db8::1"}]}}, spec: `
		route   = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, ` + meta + `spec: `
		gateway = `{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
			status: {addresses: [{value: 192.0.2.7}]}, spec: {listeners: [{name: plain, port: 8080, protocol: HTTP},
			{name: secure, port: 443, protocol: HTTPS, hostname: "*.example.com"}]}}`
		openShift = `{apiVersion: route.openshift.io/v1, kind: Route, ` + meta
	)
	for doc, want := range map[string]string{
		ingress + `{tls: [{hosts: ["*.example.com"]}], rules: [{host: pr-7.example.com, http: {paths: [{path: /api}, {path: /}]}}]}}`:      "https://pr-7.example.com",
		ingress + `{tls: [{hosts: [b.example.com]}], rules: [{host: "*.x.com"}, {host: a.example.com, http: {paths: [{path: /pr-7/}]}}]}}`: "http://a.example.com/pr-7",
		ingress + `{rules: [{host: a.example.com, http: {paths: [{path: "/pr-7(/|$)(.*)"}]}}]}}`:                                           "http://a.example.com",
		ingress + `{defaultBackend: {}}}`:                                                                  "http://[2001:db8::1]",
		ingress + `{rules: [{host: "*.example.com", http: {paths: [{path: /}]}}]}}`:                        "",
		ingress + `{rules: [{host: "$(reboot)"}]}}`:                                                        "",
		route + `{parentRefs: [{name: edge}], hostnames: [a.example.com]}}`:                                "https://a.example.com",
		route + `{parentRefs: [{name: edge, sectionName: plain}], hostnames: [a.example.com]}}`:            "http://a.example.com:8080",
		route + `{parentRefs: [{name: edge}], hostnames: [a.example.org]}}`:                                "http://a.example.org:8080",
		route + `{parentRefs: [{name: edge, port: 8080}], rules: [{matches: [{path: {value: /shop}}]}]}}`:  "http://192.0.2.7:8080/shop",
		route + `{parentRefs: [{name: unread}], hostnames: [a.example.com]}}`:                              "https://a.example.com",
		openShift + `spec: {tls: {termination: edge}}, status: {ingress: [{host: web.apps.example.com}]}}`: "https://web.apps.example.com",
		openShift + `spec: {host: a.example.com, path: /shop}}`:                                            "http://a.example.com/shop",
	} {
		if got := newFixture(t, []byte(doc), []byte(gateway)).judge().URL; got != want {
			t.Errorf("%s: got %q, want %q", doc, got, want)
		}
	}
}
