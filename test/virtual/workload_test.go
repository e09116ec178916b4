package virtual

import (
	"fmt"
	"strconv"
	"time"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// deployment plays the controllers of one Deployment and the kubelet of its pods.
type deployment struct {
	s        *scene
	name     string
	revision int
	// generation is that of the Deployment's spec.
	generation int
	// pods are those of the newest ReplicaSet.
	pods []*pod
}

// pod plays the kubelet of a pod that has one container.
type pod struct {
	s    *scene
	name string
	// exits counts the runs that have ended.
	exits   int
	isReady bool
	// changed is called after each new status.
	changed func()
}

func ownedBy(apiVersion, kind, name string) Fields {
	owner := Fields{"apiVersion": apiVersion, "kind": kind, "name": name, "uid": kind + "/" + name, "controller": true}
	return Fields{"metadata": Fields{"ownerReferences": []Fields{owner}}}
}

func container(tag string) Fields { return Container(Idle, 0, Fields{"image": "busybox:" + tag}) }

// deploy creates a Deployment of busybox:1.36, whose pods have yet to start.
func (s *scene) deploy(name string, replicas int, more ...Fields) *deployment {
	s.Create(Deployment(name, container("1.36"), more...))
	d := &deployment{s: s, name: name, generation: 1}
	return d.rollOut("1.36", replicas)
}

// rollOut gives the Deployment a new template and new pods, which have yet to start. The earlier pods stay.
func (d *deployment) rollOut(tag string, replicas int) *deployment {
	d.revision++
	d.generation++
	hash := strconv.Itoa(d.revision)
	name := d.name + "-" + hash
	revised := Fields{"metadata": Fields{"annotations": Fields{"deployment.kubernetes.io/revision": hash}}}
	labelled := Fields{"metadata": Fields{"labels": Fields{"app": d.name, "pod-template-hash": hash}}}
	spec := Spec(Fields{"replicas": replicas}).With(PodSpec(Fields{"containers": []Fields{container(tag)}}))
	d.s.Patch("deploy/"+d.name, spec.With(revised))
	d.s.Create(Workload("ReplicaSet", d.name, container(tag), spec, revised, labelled, Spec(Fields{"template": labelled}),
		ownedBy("apps/v1", "Deployment", d.name), Fields{"metadata": Fields{"name": name}, "status": Fields{"replicas": replicas}}))
	d.pods = nil
	for i := range replicas {
		p := d.s.pod(fmt.Sprint(name, "-", i), tag, labelled, ownedBy("apps/v1", "ReplicaSet", name))
		p.changed = d.writeStatus
		d.pods = append(d.pods, p)
	}
	d.writeStatus()
	return d
}

// scaleToZero deletes the pods.
func (d *deployment) scaleToZero() {
	d.generation++
	d.s.Patch("deploy/"+d.name, Spec(Fields{"replicas": 0}))
	for _, p := range d.pods {
		d.s.Delete("pod/" + p.name)
	}
	d.pods = nil
	d.writeStatus()
}

func (d *deployment) writeStatus() {
	ready := 0
	for _, p := range d.pods {
		if p.isReady {
			ready++
		}
	}
	d.s.SetStatus("deploy/"+d.name, Fields{
		"observedGeneration": d.generation, "replicas": len(d.pods), "updatedReplicas": len(d.pods),
		"readyReplicas": ready, "availableReplicas": ready,
	})
}

// statefulSet creates one, and returns its pods, which have yet to start. Its status does not count them as ready.
func (s *scene) statefulSet(name string, replicas int) (pods []*pod) {
	s.Create(Workload("StatefulSet", name, container("1.36"), Spec(Fields{"replicas": replicas}), Fields{"status": Fields{
		"observedGeneration": 1, "replicas": replicas, "updatedReplicas": replicas, "updateRevision": "1",
	}}))
	labelled := Fields{"metadata": Fields{"labels": Fields{"app": name, "controller-revision-hash": "1"}}}
	for i := range replicas {
		pods = append(pods, s.pod(fmt.Sprint(name, "-", i), "1.36", labelled, ownedBy("apps/v1", "StatefulSet", name)))
	}
	return pods
}

// pod creates one that has yet to start.
func (s *scene) pod(name, tag string, more ...Fields) *pod {
	s.Create(Pod(name, container(tag), more...).With(Fields{"status": Fields{"phase": "Pending"}}))
	return &pod{s: s, name: name, changed: func() {}}
}

func (p *pod) writeStatus(restarts int, containerStatus Fields) {
	condition := Fields{"type": "Ready", "status": map[bool]string{true: "True", false: "False"}[p.isReady], "lastTransitionTime": now()}
	p.s.SetStatus("pod/"+p.name, Fields{"phase": "Running", "conditions": []Fields{condition}, "containerStatuses": []Fields{
		containerStatus.With(Fields{"name": "main", "ready": p.isReady, "restartCount": restarts}),
	}})
	p.changed()
}

// serve starts the container, which passes its probe.
func (p *pod) serve() {
	p.isReady = true
	p.writeStatus(p.exits, Fields{"state": Fields{"running": Fields{"startedAt": now()}}})
}

// crash ends a run of the container ten seconds from now, and the kubelet backs off.
func (p *pod) crash() {
	time.Sleep(10 * time.Second)
	p.isReady = false
	p.writeStatus(p.exits, Fields{
		"state":     Fields{"waiting": Fields{"reason": "CrashLoopBackOff"}},
		"lastState": Fields{"terminated": Fields{"exitCode": 1, "startedAt": now(), "finishedAt": now()}},
	})
	p.exits++
}

// crashLoop ends more runs than max-restarts allows by default.
func (p *pod) crashLoop() {
	for range 5 {
		p.crash()
	}
}

// operator creates widget/db, which is Ready and owns the Deployment that it returns.
func (s *scene) operator() *deployment {
	s.Create(Object(widgets.APIVersion(), "Widget", "db", Fields{"status": Conditions("Ready", "True")}))
	return s.deploy("db", 1, ownedBy(widgets.APIVersion(), "Widget", "db"))
}
