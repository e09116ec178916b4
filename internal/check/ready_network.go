package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// exposed is a Service or an Ingress.
type exposed struct {
	Spec struct {
		Type     string            `json:"type"`
		Selector map[string]string `json:"selector"`
		Ports    []struct {
			Name   string             `json:"name"`
			Target intstr.IntOrString `json:"targetPort"`
		} `json:"ports"`
	} `json:"spec"`
	Status struct {
		LoadBalancer struct {
			Ingress []struct {
				IP       string `json:"ip"`
				Hostname string `json:"hostname"`
			} `json:"ingress"`
		} `json:"loadBalancer"`
	} `json:"status"`
}

func (x *exposed) address() string {
	for _, ingress := range x.Status.LoadBalancer.Ingress {
		if address := cmp.Or(ingress.Hostname, ingress.IP); address != "" {
			return address
		}
	}
	return ""
}

func loadBalancerAddress(in *Input) string {
	x, _ := object.As[exposed](in.Object)
	return x.address()
}

// ingressReady requires only an address in the status. It does not check that the address answers. A missing backend
// Service is a gap, and does not hold up the wait.
func ingressReady(in *Input, ingress *exposed) verdict.Verdict {
	if ingress.address() == "" {
		v := verdict.Pendingf(verdict.NoAddress, "it has no address")
		v.Advice = "some ingress controllers never write an address; with those, use for: create"
		return v
	}
	v := verdict.Metf("it has the address %s", ingress.address())
	missing := slices.DeleteFunc(backendServices(in.Object), func(name string) bool {
		found, access := in.Related.Find(lookup.Query{Kind: kinds.Service, Namespace: in.Key.Namespace, Name: name, Purpose: lookup.Purpose{Optional: true}})
		return access != lookup.Known || len(found) > 0
	})
	if len(missing) > 0 {
		v = v.WithGap(verdict.MissingBackend, "it sends requests to a Service that does not exist: %s", strings.Join(missing, ", "))
	}
	return v
}

// backendServices returns the Services that an Ingress names.
func backendServices(ingress *object.Object) (names []string) {
	spec := object.ValueOf(ingress.Unstructured(kinds.Ingress)).Key("spec")
	backends := []object.Value{spec.Key("defaultBackend")}
	for _, rule := range spec.Key("rules").List() {
		for _, path := range rule.Get("http.paths").List() {
			backends = append(backends, path.Key("backend"))
		}
	}
	for _, backend := range backends {
		// With the port name use-annotation, the AWS load balancer controller reads the name as an annotation's, not a
		// Service's.
		name, annotation := backend.Get("service.name").Text(), backend.Get("service.port.name").Text() == "use-annotation"
		if len(validation.IsDNS1123Label(name)) == 0 && !annotation && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func serviceReady(in *Input, service *exposed) verdict.Verdict {
	v := verdict.Metf("it exists")
	if len(service.Spec.Selector) > 0 && service.Spec.Type != "ExternalName" {
		v = checkEndpoints(in, service)
	}
	if service.Spec.Type == "LoadBalancer" {
		if service.address() == "" {
			return verdict.Pendingf(verdict.NoAddress, "its load balancer has no address")
		}
		v.Message = "it has the address " + service.address() + "; " + v.Message
	}
	return v
}

func checkEndpoints(in *Input, service *exposed) verdict.Verdict {
	switch ports, access := servedPorts(in, in.Key); {
	case access == lookup.Loading:
		return lookup.Reading("endpoints")
	case access == lookup.Denied:
		return verdict.Metf("it exists").WithNote("its endpoints were not checked")
	case ports != nil:
		return checkTargetPorts(in, service, ports)
	}
	pods, access := servicePods(in, lookup.Purpose{Advisory: in.Origin == Named})
	selector := labels.Set(service.Spec.Selector).String()
	v := verdict.Pendingf(verdict.NoEndpoints, "it has no ready endpoint")
	switch {
	case access != lookup.Known:
	case len(pods) > 0:
		v.Message += "; it selects " + namePods(pods)
	case in.Origin == Named:
		v.Message += "; no running pod has the labels " + selector
		v.Advice = nearSelector(in, service.Spec.Selector)
	case selectsIdleWorkload(in, service.Spec.Selector):
		return verdict.Metf("it exists").WithNote("the workload that it selects wants no pods")
	default: // charts ship Services for components that are switched off
		note := "it selects no running pod (" + selector + ")"
		return verdict.Metf("it exists").WithNote(note).WithGap(verdict.MissingBackend, "%s", note)
	}
	return v
}

// selectsIdleWorkload reports whether the selector matches the pod template of at least one workload, and every such
// workload wants zero pods.
func selectsIdleWorkload(in *Input, selector map[string]string) (isIdle bool) {
	selects := labels.SelectorFromValidatedSet(selector).Matches
	for _, kind := range []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet} {
		found, _ := in.Related.Find(lookup.Query{Kind: kind, Namespace: in.Key.Namespace, Purpose: lookup.Purpose{Optional: true}})
		for _, o := range found {
			w, _ := object.As[workload.Replicated](o)
			if !selects(labels.Set(w.Spec.Template.Meta.Labels)) {
				continue
			}
			if wanted, _ := w.Wanted(kind.Kind); wanted > 0 {
				return false
			}
			isIdle = true
		}
	}
	return isIdle
}

// checkTargetPorts looks for a named targetPort that no container declares. Such a Service still has ready endpoints,
// but they lack that port.
func checkTargetPorts(in *Input, service *exposed, served map[string]bool) verdict.Verdict {
	v := verdict.Metf("it has a ready endpoint")
	for _, port := range service.Spec.Ports {
		if port.Target.Type != intstr.String || served[port.Name] {
			continue
		}
		missing := fmt.Sprintf("no ready pod has a container port named %q, which is its targetPort", port.Target.StrVal)
		if in.Origin == Named || len(served) == 0 {
			return verdict.Pendingf(verdict.NoEndpoints, "%s", missing).WithAdvice("correct the targetPort, or give the container's port that name")
		}
		v.Warning = missing // charts ship ports, such as for metrics, of components that are switched off
	}
	return v
}

// servicePods returns the pods that a Service selects and that can still serve it.
func servicePods(in *Input, why lookup.Purpose) ([]*object.Object, lookup.Access) {
	service, _ := object.As[exposed](in.Object)
	if len(service.Spec.Selector) == 0 {
		return nil, lookup.Known
	}
	pods, access := in.Related.Find(lookup.Query{Kind: kinds.Pod, Namespace: in.Key.Namespace, Labels: service.Spec.Selector, Purpose: why})
	return slices.DeleteFunc(pods, func(pod *object.Object) bool { return pod.Pod == nil || pod.Pod.Finished() }), access
}

type endpointSlice struct {
	Endpoints []endpoint `json:"endpoints"`
	Ports     []struct {
		Name string `json:"name"`
	} `json:"ports"`
}

type endpoint struct {
	Conditions struct {
		Ready       *bool `json:"ready"`
		Serving     *bool `json:"serving"`
		Terminating bool  `json:"terminating"`
	} `json:"conditions"`
}

// serves checks the serving condition as well as ready, because under publishNotReadyAddresses every endpoint is ready.
// The API defines a missing value of either as true.
func (p endpoint) serves() bool {
	c := p.Conditions
	return (c.Ready == nil || *c.Ready) && (c.Serving == nil || *c.Serving) && !c.Terminating
}

// servedPorts returns the names of a Service's ports that have an endpoint. It is nil if no endpoint serves at all.
func servedPorts(in *Input, service object.Key) (ports map[string]bool, access lookup.Access) {
	found, access := in.Related.Find(lookup.Query{
		Kind: kinds.EndpointSlice, Namespace: service.Namespace, Labels: map[string]string{"kubernetes.io/service-name": service.Name},
	})
	for _, o := range found {
		slice, _ := object.As[endpointSlice](o)
		if !slices.ContainsFunc(slice.Endpoints, endpoint.serves) {
			continue
		}
		if ports == nil {
			ports = map[string]bool{}
		}
		for _, port := range slice.Ports {
			ports[port.Name] = true
		}
	}
	return ports, access
}

// isExternalName reports whether a Service is only a DNS name, and so never has endpoints.
func isExternalName(in *Input, key object.Key) bool {
	found, _ := in.Related.Find(lookup.Query{Kind: kinds.Service, Namespace: key.Namespace, Name: key.Name})
	return slices.ContainsFunc(found, func(o *object.Object) bool {
		service, _ := object.As[exposed](o)
		return service.Spec.Type == "ExternalName"
	})
}

type webhooks struct {
	Webhooks []struct {
		Name   string `json:"name"`
		Client struct {
			CABundle string `json:"caBundle"`
			Service  *struct {
				Namespace string `json:"namespace"`
				Name      string `json:"name"`
			} `json:"service"`
		} `json:"clientConfig"`
	} `json:"webhooks"`
}

func webhooksReady(in *Input, config *webhooks) verdict.Verdict {
	parts := []verdict.Verdict{verdict.Metf("its webhooks can be called")}
	for _, hook := range config.Webhooks {
		service := hook.Client.Service
		if service == nil {
			continue
		}
		switch ports, access := servedPorts(in, object.Key(*service)); {
		case hook.Client.CABundle == "":
			parts = append(parts, verdict.Pendingf(verdict.NoCABundle, "webhook %q has no caBundle", hook.Name))
		case access == lookup.Loading:
			parts = append(parts, lookup.Reading("endpoints"))
		case access == lookup.Denied:
			parts[0].Note = "its endpoints were not checked"
		case ports == nil && !isExternalName(in, object.Key(*service)):
			parts = append(parts, verdict.Pendingf(verdict.NoEndpoints, "Service %s/%s has no ready endpoint", service.Namespace, service.Name))
		}
	}
	return verdict.Join(parts, "; ")
}
