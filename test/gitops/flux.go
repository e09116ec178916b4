package gitops

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/kubewait/kubewait/test/testcluster"
)

var fromRepo = Fields{"kind": "GitRepository", "name": "repo"}

func (r *Repo) fluxObject(apiVersion, kind, name string, spec Fields) Fields {
	placed := Fields{"metadata": Fields{"namespace": r.Namespace}}
	return Object(apiVersion, kind, name, placed, Spec(Fields{"interval": "1h"}), Spec(spec))
}

// Source is an object of one of source-controller's kinds.
func (r *Repo) Source(kind, name string, spec Fields) Fields {
	return r.fluxObject("source.toolkit.fluxcd.io/v1", kind, name, spec)
}

// GitRepository fetches the branch main. Its spec also gets these fields.
func (r *Repo) GitRepository(name string, spec ...Fields) Fields {
	return r.Source("GitRepository", name, Fields{"url": r.URL, "ref": Fields{"branch": "main"}}.With(spec...))
}

// OCIRepository fetches a tag of the artifacts of the same name.
func (r *Repo) OCIRepository(name, tag string) Fields {
	return r.Source("OCIRepository", name, Fields{"url": r.ArtifactURL(name), "insecure": true, "ref": Fields{"tag": tag}})
}

// FedBy is the part of a Kustomization's spec that names its source.
func FedBy(kind, name string) Fields { return Fields{"sourceRef": Fields{"kind": kind, "name": name}} }

// Kustomization applies the folder of the same name. Its spec also gets these fields.
func (r *Repo) Kustomization(name string, spec ...Fields) Fields {
	return r.fluxObject("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, Fields{
		"path": "./" + name, "sourceRef": fromRepo, "targetNamespace": r.Namespace, "prune": false,
		"retryInterval": "10s", "timeout": "40s",
	}.With(spec...))
}

// HelmRelease is the release "shop" of the Chart. Its spec also gets these fields.
func (r *Repo) HelmRelease(values Fields, spec ...Fields) Fields {
	return r.fluxObject("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop", Fields{
		"chart": Spec(Fields{"chart": "./chart", "sourceRef": fromRepo}), "values": values, "timeout": "40s",
	}.With(spec...))
}

// Chart is a chart in the folder "chart". It has these objects, and its value `tag` is 1 by default.
func Chart(version string, objects ...Fields) Files {
	return Files{
		"chart/Chart.yaml":         "apiVersion: v2\nname: shop\nversion: " + version + "\n",
		"chart/values.yaml":        "tag: 1\n",
		"chart/templates/all.yaml": documents(objects...),
	}
}

// NeedsHelmController skips the test where the controllers were started without one, also under CI.
func (r *Repo) NeedsHelmController() {
	r.T.Helper()
	if _, err := os.Stat(filepath.Join(r.controllers, "with-helm")); err != nil {
		r.T.Skip("the PATH has no helm-controller")
	}
}

// StartFlux applies the GitRepository "repo" and these objects, and waits until each is ready.
func (r *Repo) StartFlux(objects ...Fields) {
	r.T.Helper()
	for _, o := range append([]Fields{r.GitRepository("repo")}, objects...) {
		r.Apply(o)
		r.UntilCondition(o["kind"].(string)+"/"+o["metadata"].(Fields)["name"].(string), "Ready", "True")
	}
}

// UntilCondition waits until an object's condition has the status.
func (r *Repo) UntilCondition(what, condition, status string) {
	r.T.Helper()
	r.Until(what, `{.status.conditions[?(@.type=="`+condition+`")].status}`, status)
}

// Fetch asks Flux to fetch the repository.
func (r *Repo) Fetch() {
	r.T.Helper()
	r.Reconcile("gitrepository/repo")
}

// Reconcile asks Flux to look at one of its objects.
func (r *Repo) Reconcile(what string) {
	r.T.Helper()
	r.Kubectl("annotate --overwrite " + what + " reconcile.fluxcd.io/requestedAt=" + rand.Text()[:8])
}

// ArtifactURL is the address of the scene's artifacts of that name.
func (r *Repo) ArtifactURL(name string) string {
	return "oci://" + Registry + "/" + r.Namespace + "/" + name
}

// Inside is the start of a command line that runs where the registry can be reached.
func Inside() []string {
	return []string{filepath.Join(Root(), "test", "testcluster", "controllers"), "inside"}
}

// PushArtifact publishes a folder of the work tree as an OCI artifact that names the last commit.
func (r *Repo) PushArtifact(folder, name, tag string) {
	r.T.Helper()
	line := append(Inside(), "flux", "push", "artifact", r.ArtifactURL(name)+":"+tag, "--insecure-registry", "--kubeconfig", r.Kubeconfig,
		"--path", filepath.Join(r.Dir, "repo", folder), "--source", "shop", "--revision", "main@sha1:"+r.Head())
	if out, err := exec.Command(line[0], line[1:]...).CombinedOutput(); err != nil {
		r.T.Fatalf("push %s: %v: %s", folder, err, out)
	}
}
