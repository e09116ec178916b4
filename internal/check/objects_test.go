package check_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects that this file writes are hand-made, not recorded from a cluster.

const (
	readyPod = `{phase: Running, conditions: [{type: Ready, status: "True"}],
		containerStatuses: [{name: web, ready: true, state: {running: {startedAt: "2029-01-01T00:00:00Z"}}}]}`
	creatingPod = `{phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: ContainerCreating}}}]}`

	terminating = `metadata: {deletionTimestamp: "2030-01-01T00:00:00Z"}`
)

func waitFor(t *testing.T, docs ...string) *judge.Wait {
	t.Helper()
	return judge.New(t, check.NewTable(), docs...)
}

// typeOf writes an object's apiVersion, kind and name, given as "Kind/name".
func typeOf(id string) (fields, name string) {
	kind, name, _ := strings.Cut(id, "/")
	apiVersion := "example.com/v1"
	switch kind {
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet":
		apiVersion = "apps/v1"
	case "Job":
		apiVersion = "batch/v1"
	case "Pod", "PersistentVolumeClaim", "Secret", "ConfigMap":
		apiVersion = "v1"
	}
	return fmt.Sprintf("apiVersion: %s, kind: %s", apiVersion, kind), name
}

// doc writes an object, given as "Kind/name", with an owner if one is given and with more fields.
func doc(id, owner, more string) string {
	fields, name := typeOf(id)
	if owner != "" {
		ownerFields, ownerName := typeOf(owner)
		name += fmt.Sprintf(", ownerReferences: [{%s, name: %s, uid: %s, controller: true}]", ownerFields, ownerName, owner)
	}
	return fmt.Sprintf("{%s, metadata: {name: %s}, %s}", fields, name, more)
}

func template(image string) string {
	return fmt.Sprintf("template: {spec: {containers: [{name: web, image: %q}]}}", image)
}

// pod writes a pod that has a claim named data.
func pod(name, owner, status string) string {
	return doc("Pod/"+name, owner, `spec: {containers: [{name: web, image: "web:1"}],
		volumes: [{persistentVolumeClaim: {claimName: data}}]}, status: `+status)
}

// deployment waits for Deployment/web, whose one pod is ready.
func deployment(t *testing.T) *judge.Wait {
	return waitFor(t,
		doc("Deployment/web", "", "spec: {"+template("web:1")+`},
			status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1}`),
		doc("ReplicaSet/web-1", "Deployment/web", "spec: {"+template("web:1")+"}"),
		pod("web-1-a", "ReplicaSet/web-1", readyPod))
}

func unschedulablePod(message string) string {
	return fmt.Sprintf(`{phase: Pending,
		conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: %q}]}`, message)
}

// underway is the delivery of a change that a parent began on at a time.
func underway(began time.Time) change.Delivery {
	return change.Delivery{Phase: change.Underway, Began: began}
}

// finishDelivery has the parent be done with the change now.
func finishDelivery(w *judge.Wait) {
	w.Input.Link.Delivery.Phase, w.Input.Link.Delivery.Done = change.Delivered, w.Now
}
