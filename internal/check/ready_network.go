package check

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// exposed is a Service or an Ingress.
type exposed struct {
	Spec struct {
		Type     string            `json:"type"`
		Selector map[string]string `json:"selector"`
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

func loadBalancerAddress(e *evaluation) string {
	x, _ := object.As[exposed](e.Object)
	return x.address()
}

func ingressReady(_ *evaluation, ingress *exposed) verdict.Verdict {
	if ingress.address() == "" {
		v := verdict.Pendingf("NoAddress", "it has no address")
		v.Advice = "some ingress controllers never write an address; with those, use for: create"
		return v
	}
	return verdict.Metf("it has the address %s", ingress.address())
}

func serviceReady(e *evaluation, service *exposed) verdict.Verdict {
	v := verdict.Metf("it exists")
	if len(service.Spec.Selector) > 0 && service.Spec.Type != "ExternalName" {
		v = e.checkEndpoints(service.Spec.Selector)
	}
	if service.Spec.Type == "LoadBalancer" {
		if service.address() == "" {
			return verdict.Pendingf("NoAddress", "its load balancer has no address")
		}
		v.Message = "it has the address " + service.address() + "; " + v.Message
	}
	return v
}

func (e *evaluation) checkEndpoints(selector map[string]string) verdict.Verdict {
	switch ready, access := e.hasEndpoint(e.Key); {
	case access == Loading:
		return loading("endpoints")
	case access == Denied:
		return verdict.Metf("it exists").WithNote("its endpoints were not checked")
	case ready:
		return verdict.Metf("it has a ready endpoint")
	}
	pods, access := e.Related.Find(Query{
		Kind: kinds.Pod, Namespace: e.Key.Namespace, Labels: selector, Purpose: Purpose{Advisory: e.Origin == Named},
	})
	v := verdict.Pendingf("NoEndpoints", "it has no ready endpoint")
	switch {
	case access != Known:
	case len(pods) > 0:
		v.Message += "; it selects " + namePods(pods)
	case e.Origin == Named:
		v.Message += "; no pod has the labels " + labels.Set(selector).String()
	default: // charts ship Services for components that are switched off
		return verdict.Metf("it exists").WithNote("it selects no pod (" + labels.Set(selector).String() + ")")
	}
	return v
}

func (e *evaluation) hasEndpoint(service object.Key) (bool, Access) {
	type endpoints struct {
		Endpoints []struct {
			Conditions struct {
				Ready *bool `json:"ready"`
			} `json:"conditions"`
		} `json:"endpoints"`
	}
	found, access := e.Related.Find(Query{
		Kind: kinds.EndpointSlice, Namespace: service.Namespace, Labels: map[string]string{"kubernetes.io/service-name": service.Name},
	})
	return slices.ContainsFunc(found, func(o *object.Object) bool {
		slice, _ := object.As[endpoints](o)
		for _, endpoint := range slice.Endpoints {
			if endpoint.Conditions.Ready == nil || *endpoint.Conditions.Ready { // the API reads a missing value as true
				return true
			}
		}
		return false
	}), access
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

func webhooksReady(e *evaluation, config *webhooks) verdict.Verdict {
	parts := []verdict.Verdict{verdict.Metf("its webhooks can be called")}
	for _, hook := range config.Webhooks {
		service := hook.Client.Service
		if service == nil {
			continue
		}
		switch ready, access := e.hasEndpoint(object.Key(*service)); {
		case hook.Client.CABundle == "":
			parts = append(parts, verdict.Pendingf("NoCABundle", "webhook %q has no caBundle", hook.Name))
		case access == Loading:
			parts = append(parts, loading("endpoints"))
		case access == Denied:
			parts[0].Note = "its endpoints were not checked"
		case !ready:
			parts = append(parts, verdict.Pendingf("NoEndpoints", "Service %s/%s has no ready endpoint", service.Namespace, service.Name))
		}
	}
	return verdict.Join(parts, "; ")
}
