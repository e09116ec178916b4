package gitops

import (
	. "github.com/kubewait/kubewait/test/testcluster"
)

// FlaggerCanary has Flagger analyse each change to the Deployment "web" in a few seconds.
func FlaggerCanary(more ...Fields) Fields {
	return Object("flagger.app/v1beta1", "Canary", "web", Spec(Fields{
		"provider": "kubernetes", "progressDeadlineSeconds": 60, "service": Fields{"port": 8080},
		"targetRef": Fields{"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
		"analysis":  Fields{"interval": "10s", "threshold": 1, "iterations": 1},
	})).With(more...)
}

// FailingAnalysis gives a Canary a webhook that nothing answers.
func FailingAnalysis() Fields {
	webhook := Fields{"name": "smoke", "type": "pre-rollout", "url": "http://localhost:1/smoke"}
	return Spec(Fields{"analysis": Fields{"webhooks": []Fields{webhook}}})
}

// UntilCanary waits until the Canary "web" has the phase.
func (r *Repo) UntilCanary(phase string) {
	r.T.Helper()
	r.Until("canary/web", "{.status.phase}", phase)
}

// Prometheus is one whose containers only answer the operator's probes.
func Prometheus(tag string, more ...Fields) Fields {
	const answers = "mkdir -p /dev/shm/www/-; echo ok | tee /dev/shm/www/-/ready >/dev/shm/www/-/healthy; exec httpd -f -p 9090 -h /dev/shm/www"
	runs := func(name, script string) Fields {
		return Fields{"name": name, "image": Image(tag), "command": []string{"sh", "-c", script, "--"}}
	}
	return Object("monitoring.coreos.com/v1", "Prometheus", "main", Spec(Fields{
		"image": Image(tag), "terminationGracePeriodSeconds": 1, "serviceMonitorSelector": Fields{},
		"initContainers": []Fields{runs("init-config-reloader", "true")},
		"containers":     []Fields{runs("prometheus", answers), runs("config-reloader", Idle)},
	})).With(more...)
}

// UntilPrometheus waits until the Prometheus "main" has a condition with that status, for its present generation.
func (r *Repo) UntilPrometheus(condition, status string) {
	r.T.Helper()
	at := `{.status.conditions[?(@.type=="` + condition + `")]`
	generation := r.Kubectl("get prometheus/main -o jsonpath={.metadata.generation}")
	r.Until("prometheus/main", at+".status} "+at+".observedGeneration}", status+" "+generation)
}
