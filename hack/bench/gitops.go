package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	tc "github.com/kubewait/kubewait/test/testcluster"
)

var commit, previousCommit = strings.Repeat("2", 40), strings.Repeat("1", 40)

// define installs a kind whose objects are made with their status, and returns a function that makes or changes one.
func (b *bench) define(group, version, kind, plural string) func(name string, fields tc.Fields) {
	b.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", tc.CRD(group).With(
		tc.Fields{"metadata": tc.Fields{"name": plural + "." + group}},
		tc.Spec(tc.Fields{"names": tc.Fields{"plural": plural, "kind": kind}, "versions": []tc.Fields{{
			"name": version, "served": true, "storage": true,
			"schema": tc.Fields{"openAPIV3Schema": tc.Fields{"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
		}}}),
	))
	b.kubectlUntil("wait --for=jsonpath={.status.acceptedNames.kind}=" + kind + " crd/" + plural + "." + group)
	settle()
	path := fmt.Sprintf("/apis/%s/%s/namespaces/gitops/%s", group, version, plural)
	return func(name string, fields tc.Fields) {
		b.send("POST", path, tc.Object(group+"/"+version, kind, name, fields))
		b.send("PATCH", path+"/"+name, fields)
	}
}

// defineFlux installs Flux's kinds, and a source that has the commit.
func (b *bench) defineFlux() {
	b.namespace("gitops")
	b.source = b.define("source.toolkit.fluxcd.io", "v1", "GitRepository", "gitrepositories")
	b.kustomization = b.define("kustomize.toolkit.fluxcd.io", "v1", "Kustomization", "kustomizations")
	b.source("repo", fetched(commit))
}

// fetched is a GitRepository that has a commit.
func fetched(revision string) tc.Fields {
	return tc.Fields{"status": tc.Conditions("Ready", "True").With(tc.Fields{"artifact": tc.Fields{"revision": revision}})}
}

// applied is a Kustomization that has applied a commit.
func applied(source, revision string, inventory []tc.Fields) tc.Fields {
	return tc.Fields{
		"spec": tc.Fields{"sourceRef": tc.Fields{"kind": "GitRepository", "name": source}},
		"status": tc.Conditions("Ready", "True").With(tc.Fields{
			"lastAppliedRevision": revision, "lastAttemptedRevision": revision, "inventory": tc.Fields{"entries": inventory},
		}),
	}
}

// entries are n items of an inventory, whose ids are numbered.
func entries(format string, from, n int) (list []tc.Fields) {
	for i := range n {
		list = append(list, tc.Fields{"id": fmt.Sprintf(format, from+i), "v": "v1"})
	}
	return list
}

// gitOps measures a tree of each controller's objects above the 200 Deployments of a namespace.
func (b *bench) gitOps(namespace string) {
	b.kustomization("root", applied("repo", commit, append(entries("gitops_k%d_kustomize.toolkit.fluxcd.io_Kustomization", 0, 50),
		tc.Fields{"id": "gitops_repo_source.toolkit.fluxcd.io_GitRepository", "v": "v1"})))
	b.tree("a root with 50 Kustomizations and 500 objects", "kustomization/root", 50, func(i int, revision string) {
		inventory := append(entries(namespace+"_d%d_apps_Deployment", 4*i, 4), entries(namespace+"_c%d__ConfigMap", 6*i, 6)...)
		b.kustomization(fmt.Sprint("k", i), applied("repo", revision, inventory))
	})

	b.define("argoproj.io", "v1alpha1", "ApplicationSet", "applicationsets")("set", tc.Fields{"status": tc.Conditions("ResourcesUpToDate", "True")})
	application := b.define("argoproj.io", "v1alpha1", "Application", "applications")
	owner := tc.Fields{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "name": "set", "controller": true,
		"uid": must(b.Kubectl("", "get", "-n", "gitops", "applicationset/set", "-o", "jsonpath={.metadata.uid}")),
	}
	b.tree("an ApplicationSet of 100 Applications", "applicationset/set", 100, func(i int, revision string) {
		resource := tc.Fields{"group": "apps", "version": "v1", "kind": "Deployment", "namespace": namespace, "status": "Synced"}
		application(fmt.Sprint("a", i), tc.Fields{
			"metadata": tc.Fields{"ownerReferences": []tc.Fields{owner}},
			"spec":     tc.Fields{"source": tc.Fields{"repoURL": "https://git.example.com/shop"}, "destination": tc.Fields{"name": "in-cluster"}},
			"status": tc.Fields{
				"sync": tc.Fields{"status": "Synced", "revision": revision}, "health": tc.Fields{"status": "Healthy"},
				"resources": []tc.Fields{resource.With(tc.Fields{"name": fmt.Sprint("d", 2*i)}), resource.With(tc.Fields{"name": fmt.Sprint("d", 2*i+1)})},
			},
		})
	})
}

// tree measures a target whose n children have the commit, and then a wait in which one of them does not get it.
func (b *bench) tree(work, target string, n int, write func(child int, revision string)) {
	b.each(n, func(i int) { write(i, commit) })
	c := b.kubewait(target + " -n gitops --expect-revision=" + commit)
	b.compare(work, 9, c)
	write(0, previousCommit)
	requests, _ := b.traffic("the same, with one child that is late for 20 s", c, true, 20*time.Second, nil)
	lists, watches := map[string]int{}, map[string]int{}
	for _, request := range requests {
		path, query, _ := strings.Cut(request, "?")
		switch {
		case strings.Contains(query, "metadata.name%3D"+target[strings.Index(target, "/")+1:]): // the target is read by its name
		case strings.Contains(query, "watch=true"):
			watches[path]++
		default:
			lists[path]++
		}
	}
	b.bar(work+": most lists of one kind and namespace", float64(slices.Max(slices.Collect(maps.Values(lists)))), 1)
	b.bar(work+": most watches of one", float64(slices.Max(slices.Collect(maps.Values(watches)))), 1)
}
