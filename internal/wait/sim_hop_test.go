package wait_test

import (
	"fmt"

	"github.com/kubewait/kubewait/internal/kinds"
)

// How a hop of the simulation looks as a Kustomization and as an Application.

func hopName(i int) string { return fmt.Sprint("hop", i) }

func (w *world) writeHop(i int) {
	listed, next := w.path.kind, hopName(i+1)
	if i == w.path.length-1 {
		listed, next = kinds.Deployment, "web"
	}
	repository := "shop"
	if w.path.elsewhere && i > 0 {
		repository = "charts"
	}
	write := w.asKustomization
	if w.path.kind == applicationKind {
		write = w.asApplication
	}
	meta, body := write(i, repository, listed, next)
	w.record(w.path.kind, hopName(i), hopName(i), meta, body, false)
}

func (w *world) asKustomization(i int, repository string, listed kinds.Resource, next string) (meta, body string) {
	hop := w.now.hops[i]
	meta = fmt.Sprintf(`,"generation":%d`, hop.spec)
	if i > 0 {
		meta += fmt.Sprintf(`,"labels":{"kustomize.toolkit.fluxcd.io/name":%q,"kustomize.toolkit.fluxcd.io/namespace":"shop"}`, hopName(i-1))
	}
	ready := `"status":"Unknown","reason":"Progressing"`
	if hop.failing {
		ready = `"status":"False","reason":"BuildFailed"`
	} else if hop.attempted == hop.applied {
		ready = `"status":"True"`
	}
	return meta, fmt.Sprintf(`,"spec":{"sourceRef":{"kind":"GitRepository","name":%q}},"status":{"observedGeneration":%d,`+
		`"lastAttemptedRevision":"main@sha1:%s","lastAppliedRevision":"main@sha1:%s",`+
		`"conditions":[{"type":"Ready",%s,"observedGeneration":%d,"lastTransitionTime":%q}],`+
		`"inventory":{"entries":[{"id":"shop_%s_%s_%s","v":%q}]}}`,
		repository, hop.applied.spec, commitHash(hop.attempted.commit), commitHash(hop.applied.commit),
		ready, hop.attempted.spec, timestamp(hop.changedAt), next, listed.Group, listed.Kind, listed.Version)
}

func (w *world) asApplication(i int, repository string, listed kinds.Resource, next string) (meta, body string) {
	hop := w.now.hops[i]
	if i > 0 {
		meta = fmt.Sprintf(`,"annotations":{"argocd.argoproj.io/tracking-id":"%s:argoproj.io/Application:shop/%s"}`, hopName(i-1), hopName(i))
	}
	source := func(spec int) string { return fmt.Sprintf(`"source":{"repoURL":%q,"path":"spec%d"}`, repository, spec) }
	sync, resource, phase := "OutOfSync", "OutOfSync", `"phase":"Running"`
	finished := fmt.Sprintf(`,"finishedAt":%q`, timestamp(hop.changedAt))
	if hop.failing { // between two tries
		phase += finished
	} else if hop.attempted == hop.applied {
		sync, phase = "Synced", `"phase":"Succeeded"`+finished
	}
	if w.isPassedOn(i) && !hop.failing {
		resource = "Synced"
	}
	const destination = `"destination":{"name":"in-cluster"}`
	attempted, compared := commitHash(hop.attempted.commit), source(hop.attempted.spec)
	return meta, fmt.Sprintf(`,"spec":{%s,%s,"syncPolicy":{"automated":{}}},"status":{"health":{"status":"Healthy"},`+
		`"sync":{"revision":%q,"status":%q,"comparedTo":{%s,%s}},"history":[{"revision":%q}],`+
		`"operationState":{%s,"startedAt":%q,"syncResult":{"revision":%q,%s}},`+
		`"resources":[{"namespace":"shop","name":%q,"group":%q,"kind":%q,"version":%q,"status":%q}]}`,
		source(hop.spec), destination, attempted, sync, compared, destination, commitHash(hop.applied.commit),
		phase, timestamp(hop.beganAt), attempted, compared, next, listed.Group, listed.Kind, listed.Version, resource)
}

// writeRepository writes the source of a path of Kustomizations, which fetches each commit at once.
func (w *world) writeRepository(name string, commit int) {
	if w.path.kind != kustomizationKind {
		return
	}
	w.record(repositoryKind, name, name, "", fmt.Sprintf(`,"spec":{"url":"https://git.example.com/%s"},"status":{`+
		`"conditions":[{"type":"Ready","status":"True"}],"artifact":{"revision":"main@sha1:%s","lastUpdateTime":%q}}`,
		name, commitHash(commit), timestamp(w.now.at)), false)
}
