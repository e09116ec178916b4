//go:build record

package record

import (
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

var doesNotBuild = gitops.Files{"app/kustomization.yaml": "resources: [nowhere.yaml]\n"}

// TestFluxPath has what can lie between a commit and the Kustomization that applies its workloads.
func TestFluxPath(t *testing.T) {
	record(t, map[string]func(scene){
		"flux-second-source": func(s scene) {
			again := s.GitRepository("again", Fields{"url": strings.Replace(s.URL, "://", "://git@", 1), "ref": Fields{"name": "refs/heads/main"}})
			d := s.tree(again, s.Kustomization("app", gitops.FedBy("GitRepository", "again")))
			d.look = func() {
				s.Fetch()
				s.Until("kustomization/root", "{.status.lastAppliedRevision}", s.Head())
				time.Sleep(pause)
				s.Reconcile("gitrepository/again")
			}
			d.arrives()
		},
		"flux-source-is-bumped": func(s scene) {
			pinned := func(tag string) []Fields {
				s.Push(gitops.Folder("app", gitops.Web(tag)))
				s.Tag("v" + tag)
				source := s.GitRepository("pinned", Fields{"ref": Fields{"tag": "v" + tag}})
				return []Fields{source, s.Kustomization("app", gitops.FedBy("GitRepository", "pinned"))}
			}
			s.Push(gitops.Folder("root", pinned("1")...))
			s.StartFlux(s.Kustomization("root"))
			s.UntilServing("1")
			s.flux("kustomization/root").deploy("2", gitops.Folder("root", pinned("2")...))
			s.UntilServing("2")
		},
		"flux-child-gets-new-spec": func(s scene) {
			child := func(tag string) Fields {
				return s.Kustomization("app", Fields{"images": []Fields{{"name": "acme/web", "newTag": tag}}})
			}
			d := s.tree(child("1"))
			d.target = "kustomization/app"
			d.deploy("2", gitops.Folder("root", child("2")))
			s.UntilServing("2")
		},
		"flux-child-does-not-build": func(s scene) {
			s.tree(s.Kustomization("app")).deploy("2", doesNotBuild)
			s.untilReason("kustomization/app", "BuildFailed")
		},
		"flux-child-is-suspended": func(s scene) {
			s.Write("repo/tools/all.yaml", "# ConfigMap\n"+ConfigMap("tools").String())
			d := s.tree(s.Kustomization("app"), s.Kustomization("tools"))
			s.UntilCondition("kustomization/tools", "Ready", "True")
			s.Kubectl("patch --type=merge --field-manager=flux kustomization/tools -p", Spec(Fields{"suspend": true}).String())
			d.arrives()
		},
		"flux-path-is-renamed": func(s scene) {
			d := s.kustomization()
			s.Remove("app")
			d.deploy("2", gitops.Folder("shop", gitops.Web("2")))
			s.untilReason("kustomization/app", "ArtifactFailed")
		},
		"flux-path-is-restored": func(s scene) {
			d := s.kustomization(Fields{"retryInterval": "2s"})
			s.Remove("app")
			s.Push()
			s.Fetch()
			s.untilReason("kustomization/app", "ArtifactFailed")
			d.arrives()
		},
		"flux-source-fails": func(s scene) {
			d := s.kustomization()
			s.Patch("gitrepository/repo", Spec(Fields{"ref": Fields{"branch": "gone"}}))
			d.deploy("2", gitops.Folder("app", gitops.Web("2")))
		},
		"flux-source-is-suspended": func(s scene) {
			d := s.kustomization()
			s.Patch("gitrepository/repo", Spec(Fields{"suspend": true}))
			d.deploy("2", gitops.Folder("app", gitops.Web("2")))
		},
		"flux-dependency-crashes": func(s scene) {
			s.Push(gitops.Folder("infra", gitops.Named("db", Idle)), gitops.Folder("app", gitops.Web("1")))
			s.StartFlux(s.Kustomization("infra", Fields{"wait": true}), s.Kustomization("app", Fields{"dependsOn": []Fields{{"name": "infra"}}}))
			s.Write("repo/app/more.yaml", "# ConfigMap\n"+ConfigMap("more").String())
			s.flux("kustomization/app").deploy("2", gitops.Folder("infra", gitops.Named("db", Crash)))
			s.Until("pods -l app=db", "{.items[*].status.containerStatuses[0].restartCount}", "2")
		},
		"flux-ignores-objects": func(s scene) {
			d := s.kustomization()
			s.Apply(gitops.Named("disabled", Crash).With(gitops.Annotated("kustomize.toolkit.fluxcd.io/reconcile", "disabled")))
			absent := gitops.Named("absent", Idle).With(gitops.Annotated("kustomize.toolkit.fluxcd.io/ssa", "Ignore"))
			d.deploy("2", gitops.Folder("app", gitops.Web("2"), gitops.Named("disabled", Idle), absent))
			s.UntilServing("2")
		},
		"flux-artifact-arrives": func(s scene) { s.fromArtifact().arrives() },
		"flux-artifact-does-not-build": func(s scene) {
			s.fromArtifact().deploy("2", doesNotBuild)
			s.untilReason("kustomization/app", "BuildFailed")
		},
	})
}

func (s scene) untilReason(what, reason string) {
	s.Until(what, `{.status.conditions[?(@.type=="Ready")].reason}`, reason)
}

// tree is the layout of `flux bootstrap`: a root that applies itself, its own source and these objects.
func (s scene) tree(objects ...Fields) deployer {
	root := s.Kustomization("root")
	commit := s.Push(gitops.Folder("root", append(objects, root, s.GitRepository("repo"))...), gitops.Folder("app", gitops.Web("1")))
	s.StartFlux(root)
	d := s.flux("kustomization/root")
	d.settled(commit)
	return d
}

// fromArtifact is a Kustomization that gets each commit as an OCI artifact.
func (s scene) fromArtifact() deployer {
	s.Push(gitops.Folder("app", gitops.Web("1")))
	s.PushArtifact(".", "shop", "latest")
	s.StartFlux(s.OCIRepository("shop", "latest"), s.Kustomization("app", gitops.FedBy("OCIRepository", "shop"), Fields{"wait": true}))
	return deployer{s, "kustomization/app", func() {
		s.PushArtifact(".", "shop", "latest")
		s.Reconcile("ocirepository/shop")
	}, func(commit string) { s.Until("kustomization/app", "{.status.lastAppliedOriginRevision}", commit) }}
}
