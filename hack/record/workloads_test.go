//go:build record

package record

import (
	"testing"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// Each scenario gives one built-in kind a new image, as kubectl would.
func TestWorkloads(t *testing.T) {
	container := func(tag string) Fields { return Container(Idle, 3, Fields{"image": gitops.Image(tag)}) }
	workload := func(kind string, more ...Fields) func(string) Fields {
		return func(tag string) Fields { return Workload(kind, "web", container(tag), more...) }
	}
	twoPods := Spec(Fields{"replicas": 2})
	record(t, map[string]func(scene){
		"deployment-updated":  func(s scene) { s.update("deploy/web", workload("Deployment", twoPods)) },
		"statefulset-updated": func(s scene) { s.update("sts/web", workload("StatefulSet", twoPods)) },
		"daemonset-updated":   func(s scene) { s.update("ds/web", workload("DaemonSet")) },
		"job-runs-again": func(s scene) {
			job := func(name, tag string) Fields {
				work := Unprobed("sleep 3", Fields{"image": gitops.Image(tag)})
				return Job(name, "", PodSpec(Fields{"containers": []Fields{work}}))
			}
			s.Apply(bystander(), job("web", "1"), job("earlier", "1"))
			s.Kubectl("wait --timeout=3m --for=condition=Complete jobs --all")
			s.Kubectl("wait --timeout=3m --for=condition=Ready pod/other")
			s.pushed("job/web", "", "2")
			s.Kubectl("delete job/web")
			s.Apply(job("web", "2"))
			s.Kubectl("wait --timeout=3m --for=condition=Complete job/web")
		},
	})
}

// bystander is a pod that is ready and has nothing to do with the change.
func bystander() Fields { return Pod("other", Container(Idle, 0)) }

func (s scene) update(target string, version func(tag string) Fields) {
	s.Apply(bystander())
	s.RollOut(version("1"))
	s.Kubectl("wait --timeout=3m --for=condition=Ready pod/other")
	s.pushed(target, "", "2")
	s.RollOut(version("2"))
}
