package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tc "github.com/kubewait/kubewait/test/testcluster"
)

// features times each feature on a small and a large input, through the command and through the action.
func (b *bench) features() {
	b.launcher()
	b.bothWays("`all`, 1 Deployment", 9, "all=true", "namespace=one")
	b.bothWays("`all`, 200 Deployments", 9, "all=true", "namespace=two-hundred")
	b.addresses()
	b.certificates()
	b.canaries()
	b.children()
	b.laterCommits()
}

func (b *bench) addresses() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, commit) }))
	defer site.Close()
	for _, n := range []int{1, 100} {
		var addresses []string
		for i := range n {
			addresses = append(addresses, fmt.Sprint(site.URL, "/", i))
		}
		b.bothWays(fmt.Sprintf("`url`, %d", n), 3, "url="+strings.Join(addresses, ","), "expect-text="+commit)
	}
}

func (b *bench) certificates() {
	certificate := b.define("cert-manager.io", "v1", "Certificate", "certificates")
	b.each(1000, func(i int) { certificate(fmt.Sprint("c", i), tc.Fields{"status": tc.Conditions("Ready", "True")}) })
	b.bothWays("a built-in rule, 1 Certificate", 9, "targets=certificate/c0", "namespace=gitops")
	b.bothWays("a built-in rule, 1,000 Certificates", 9, "targets=certificates", "all=true", "namespace=gitops")
}

// canaries waits for Deployments that have no pods, whose Canaries have promoted them to primaries that are ready.
func (b *bench) canaries() {
	const n = 100
	canary := b.define("flagger.app", "v1beta1", "Canary", "canaries")
	b.deploymentsNamed("gitops", "d%d-primary", n)
	var targets []string
	for i := range n {
		name := fmt.Sprint("d", i)
		b.send("POST", fmt.Sprintf(deployments, "gitops"), tc.Deployment(name, tc.Unprobed(tc.Idle), tc.PodSpec(unscheduled()), tc.Spec(tc.Fields{"replicas": 0})))
		canary(name, tc.Fields{
			"spec":   tc.Fields{"targetRef": tc.Fields{"apiVersion": "apps/v1", "kind": "Deployment", "name": name}},
			"status": tc.Conditions("Promoted", "True").With(tc.Fields{"phase": "Succeeded", "lastAppliedSpec": "a", "lastPromotedSpec": "a"}),
		})
		targets = append(targets, "deploy/"+name)
	}
	b.bothWays("Flagger, 1 Canary", 9, "targets="+targets[0], "namespace=gitops", "strict=true")
	b.bothWays("Flagger, 100 Canaries", 9, "targets="+strings.Join(targets, ","), "namespace=gitops", "strict=true")
}

// children waits for a Kustomization whose parent has applied it among other objects.
func (b *bench) children() {
	for _, n := range []int{10, 5000} {
		parent, child := fmt.Sprint("parent", n), fmt.Sprint("child", n)
		inventory := append(entries("gitops_c%d__ConfigMap", 0, n-1), tc.Fields{"id": "gitops_" + child + "_kustomize.toolkit.fluxcd.io_Kustomization", "v": "v1"})
		b.kustomization(parent, applied("repo", commit, inventory))
		b.kustomization(child, applied("repo", commit, entries("two-hundred_d%d_apps_Deployment", 0, 1)).With(tc.Fields{"metadata": tc.Fields{
			"labels": tc.Fields{"kustomize.toolkit.fluxcd.io/name": parent, "kustomize.toolkit.fluxcd.io/namespace": "gitops"},
		}}))
		b.bothWays(fmt.Sprintf("a child of a parent of %d objects", n), 9, "targets=kustomization/"+child, "namespace=gitops", "expect-revision="+commit)
	}
}

// laterCommits waits for the second commit of a repository, while the controller has the last.
func (b *bench) laterCommits() {
	for _, size := range []struct{ later, files int }{{1, 10}, {1000, 20_000}} {
		name := fmt.Sprint("later", size.later)
		checkout := filepath.Join(b.dir, name)
		yours, latest := b.repository(checkout, size.later, size.files)
		b.source(name, fetched(latest))
		b.kustomization(name, applied(name, latest, entries("two-hundred_d%d_apps_Deployment", 0, 1)))
		b.bothWays(fmt.Sprintf("%d later commits, %d files", size.later, size.files), 9,
			"targets=kustomization/"+name, "namespace=gitops", "expect-revision="+yours, "checkout="+checkout)
	}
}

// repository has a first commit with all the files, and then commits that each change another file.
func (b *bench) repository(folder string, later, files int) (second, last string) {
	var history strings.Builder
	change := func(file, version int) {
		fmt.Fprintf(&history, "M 644 inline team%d/f%d\ndata <<END\n%d\nEND\n", file%100, file, version)
	}
	for i := range later + 2 {
		fmt.Fprintf(&history, "commit refs/heads/main\ncommitter dev%d <dev%[1]d@example.com> %d +0000\ndata <<END\nA change\nEND\n", i%7, 1_800_000_000+i)
		if i > 0 {
			change(i, i)
			continue
		}
		for file := range files {
			change(file, 0)
		}
	}
	must(exec.Command("git", "init", "--initial-branch=main", folder).Output())
	load := exec.Command("git", "-C", folder, "fast-import", "--quiet")
	load.Stdin, load.Stderr = strings.NewReader(history.String()), os.Stderr
	must(0, load.Run())
	commits := strings.Fields(string(must(exec.Command("git", "-C", folder, "rev-list", "--reverse", "main").Output())))
	return commits[1], commits[len(commits)-1]
}
