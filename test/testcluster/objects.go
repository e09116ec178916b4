package testcluster

import (
	"encoding/json"
	"maps"
)

// Fields is an unstructured object, or a part of one.
type Fields map[string]any

// With returns a copy with more fields. Maps are merged, and all else is replaced.
func (f Fields) With(more ...Fields) Fields {
	merged := maps.Clone(f)
	for _, other := range more {
		for name, value := range other {
			old, wasMap := merged[name].(Fields)
			if add, isMap := value.(Fields); wasMap && isMap {
				value = old.With(add)
			}
			merged[name] = value
		}
	}
	return merged
}

func (f Fields) String() string {
	data, _ := json.Marshal(f)
	return string(data)
}

// Scripts for containers.
const (
	Idle     = "trap 'exit 0' TERM; sleep 100000 & wait"
	Crash    = "echo cannot reach the database; exit 1"
	SlowExit = "trap 'sleep 6; exit 0' TERM; sleep 100000 & wait"
)

// Object is labelled app=name.
func Object(apiVersion, kind, name string, more ...Fields) Fields {
	return Fields{"apiVersion": apiVersion, "kind": kind, "metadata": Fields{"name": name, "labels": Fields{"app": name}}}.With(more...)
}

// Spec sets fields of an object's spec.
func Spec(fields Fields) Fields { return Fields{"spec": fields} }

// PodSpec sets fields of a workload's pods.
func PodSpec(fields Fields) Fields { return Spec(Fields{"template": Spec(fields)}) }

// Labelled sets an object's app label.
func Labelled(app string) Fields { return Fields{"metadata": Fields{"labels": Fields{"app": app}}} }

// Unprobed is a container with no readiness probe.
func Unprobed(script string, more ...Fields) Fields {
	return Fields{
		"name": "main", "image": "busybox:1.36", "command": []string{"sh", "-c", script},
		"volumeMounts": []Fields{{"name": "keep", "mountPath": "/keep"}},
	}.With(more...)
}

// Container is one that is ready once it has run for that many seconds.
func Container(script string, readyAfter int, more ...Fields) Fields {
	probe := Fields{"exec": Fields{"command": []string{"true"}}, "initialDelaySeconds": readyAfter, "periodSeconds": 2, "timeoutSeconds": 10}
	return Unprobed(script, Fields{"readinessProbe": probe}).With(more...)
}

func podSpec(container Fields) Fields {
	return Fields{"containers": []Fields{container}, "volumes": []Fields{{"name": "keep", "emptyDir": Fields{}}}, "terminationGracePeriodSeconds": 1}
}

// Pod has one container.
func Pod(name string, container Fields, more ...Fields) Fields {
	return Object("v1", "Pod", name, Spec(podSpec(container))).With(more...)
}

// Workload is a Deployment, a StatefulSet, a DaemonSet or a ReplicaSet.
func Workload(kind, name string, container Fields, more ...Fields) Fields {
	template := Labelled(name).With(Spec(podSpec(container)))
	return Object("apps/v1", kind, name, Spec(Fields{"selector": Fields{"matchLabels": Fields{"app": name}}, "template": template})).With(more...)
}

// Deployment has one replica.
func Deployment(name string, container Fields, more ...Fields) Fields {
	return Workload("Deployment", name, container, more...)
}

// Job is never retried.
func Job(name, script string, more ...Fields) Fields {
	template := Labelled(name).With(Spec(podSpec(Unprobed(script))), Spec(Fields{"restartPolicy": "Never"}))
	return Object("batch/v1", "Job", name, Spec(Fields{"backoffLimit": 0, "template": template})).With(more...)
}

// Service selects app=name.
func Service(name string, more ...Fields) Fields {
	return Object("v1", "Service", name, Spec(Fields{"selector": Fields{"app": name}, "ports": []Fields{{"port": 8080}}})).With(more...)
}

// ConfigMap is empty.
func ConfigMap(name string, more ...Fields) Fields { return Object("v1", "ConfigMap", name, more...) }

// CRD defines widgets in a group, with any fields and a status subresource.
func CRD(group string) Fields {
	version := Fields{
		"name": "v1", "served": true, "storage": true, "subresources": Fields{"status": Fields{}},
		"schema": Fields{"openAPIV3Schema": Fields{"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
	}
	return Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets."+group, Spec(Fields{
		"group": group, "scope": "Namespaced", "names": Fields{"plural": "widgets", "kind": "Widget"}, "versions": []Fields{version},
	}))
}

// List holds objects.
func List(items ...Fields) Fields { return Fields{"apiVersion": "v1", "kind": "List", "items": items} }

// Conditions is a status of conditions, given as type, status, type, status.
func Conditions(pairs ...string) Fields {
	var list []Fields
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, Fields{"type": pairs[i], "status": pairs[i+1]})
	}
	return Fields{"conditions": list}
}
