package gitops

import (
	. "github.com/kubewait/kubewait/test/testcluster"
)

// ArgoNamespace holds the Applications of all tests. Each has its test's namespace as its label `app`.
const ArgoNamespace = "argocd"

const argoVersion = "argoproj.io/v1alpha1"

// AppName is the name of the Application for a folder.
func (r *Repo) AppName(folder string) string { return r.Namespace + "-" + folder }

// App is the Application for a folder, as arguments for kubectl or for kubewait.
func (r *Repo) App(folder string) string { return appNamed(r.AppName(folder)) }

func appNamed(name string) string { return "-n " + ArgoNamespace + " application.argoproj.io/" + name }

// Application syncs a folder by itself once it is refreshed. Its spec also gets these fields.
func (r *Repo) Application(folder string, spec ...Fields) Fields {
	placed := Fields{"metadata": Fields{"namespace": ArgoNamespace}}
	return Object(argoVersion, "Application", r.AppName(folder), placed, Labelled(r.Namespace), Spec(Fields{
		"project":     "default",
		"source":      Fields{"repoURL": r.URL, "path": folder, "targetRevision": "main"},
		"destination": Fields{"server": "https://kubernetes.default.svc", "namespace": r.Namespace},
		"syncPolicy":  Fields{"automated": Fields{"prune": true}},
	}.With(spec...)))
}

// StartArgo applies an Application, and waits until it is synced and healthy.
func (r *Repo) StartArgo(application Fields) {
	r.T.Helper()
	r.createInArgo(application)
	r.UntilSynced(appNamed(application["metadata"].(Fields)["name"].(string)), r.Head(), "Healthy")
}

// createInArgo also frees the hooks at the end, whose finalizers nothing removes once their Application has gone.
func (r *Repo) createInArgo(o Fields) {
	r.T.Helper()
	r.T.Cleanup(func() {
		_, _ = r.Cluster.Kubectl("", "delete", "-n", ArgoNamespace, "--wait=false", "applicationsets,applications", "-l", "app="+r.Namespace)
		_, _ = r.Cluster.Kubectl("", "patch", "-n", r.Namespace, "job/migrate", "--type=merge", "-p", `{"metadata":{"finalizers":null}}`)
	})
	if _, err := r.Cluster.Kubectl(o.String(), "create", "-f", "-"); err != nil {
		r.T.Fatal(err)
	}
}

// StartSet applies an ApplicationSet that makes the Application of each folder, and waits until those are synced and
// healthy. It returns the set as arguments for kubectl or for kubewait.
func (r *Repo) StartSet(name string, folders ...string) string {
	r.T.Helper()
	var elements []Fields
	for _, folder := range folders {
		elements = append(elements, Fields{"folder": folder})
	}
	template := r.Application("{{folder}}")
	r.createInArgo(Object(argoVersion, "ApplicationSet", name, Fields{"metadata": Fields{"namespace": ArgoNamespace}}, Labelled(r.Namespace), Spec(Fields{
		"generators": []Fields{{"list": Fields{"elements": elements}}},
		"syncPolicy": Fields{"preserveResourcesOnDeletion": true},
		"template": Fields{
			"metadata": Fields{"name": r.AppName("{{folder}}"), "labels": Fields{"app": r.Namespace}},
			"spec":     template["spec"],
		},
	})))
	for _, folder := range folders {
		r.UntilSynced(r.App(folder), r.Head(), "Healthy")
	}
	return "-n " + ArgoNamespace + " applicationset.argoproj.io/" + name
}

// UntilSynced waits until an Application has synced a commit, has that health, and has no operation left.
func (r *Repo) UntilSynced(app, commit, health string) {
	r.T.Helper()
	const state = "{.status.sync.revision} {.status.sync.status} {.status.health.status} [{.operation}]"
	r.Until(app, state, commit+" Synced "+health+" []")
}

// Refresh asks Argo CD to compare an Application with the repository.
func (r *Repo) Refresh(app string) {
	r.T.Helper()
	r.Kubectl("annotate --overwrite " + app + " argocd.argoproj.io/refresh=normal")
}
