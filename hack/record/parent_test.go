//go:build record

package record

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/test/gitops"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// family is a parent that applies the spec of its child, which is the target. That spec has the image's tag, and each
// of the two looks at the repository by itself.
type family struct {
	scene
	target string
	// root returns the parent's folder, with the child's spec for a tag.
	root func(tag string) gitops.Files
	// parentLooks and childLooks make one of them look at the repository, and wait until it has.
	parentLooks, childLooks func()
	// stop keeps the parent from applying anything more.
	stop func()
}

// TestChildAsTarget has each order in which a commit can come to a parent and its child.
func TestChildAsTarget(t *testing.T) {
	scenarios := map[string]func(scene){}
	for tool, start := range map[string]func(s scene, tag, pinnedTo string) family{"flux": fluxFamily, "argocd": argoFamily} {
		for name, scenario := range map[string]func(family){
			"parent-is-early":     family.parentIsEarly,
			"parent-is-late":      func(f family) { f.parentIsLate("2") },
			"parent-fails":        family.parentFails,
			"parent-is-suspended": family.parentIsSuspended,
		} {
			scenarios[tool+"-"+name] = func(s scene) { scenario(start(s, "1", "")) }
		}
		scenarios[tool+"-parent-has-the-fix"] = func(s scene) { start(s, "missing", "").parentIsLate("2") }
		scenarios[tool+"-child-is-pinned"] = func(s scene) { start(s, "1", "v1.0.0").onlyParentLooks() }
	}
	record(t, scenarios)
}

func (f family) push(tag string, more ...gitops.Files) {
	f.pushed(f.target, f.Push(append(more, f.root(tag))...), tag)
}

func (f family) onlyParentLooks() {
	f.push("2")
	f.parentLooks()
	f.UntilServing("2")
}

func (f family) parentIsEarly() {
	f.onlyParentLooks()
	f.childLooks()
}

func (f family) parentIsLate(tag string) {
	f.push(tag)
	f.childLooks()
	time.Sleep(2 * pause) // which makes it longer than a replay's error-grace
	f.parentLooks()
	f.UntilServing(tag)
}

func (f family) parentFails() {
	f.push("2", gitops.Files{"root/kustomization.yaml": "resources: [nowhere.yaml]\n"})
	f.childLooks()
	f.parentLooks()
}

func (f family) parentIsSuspended() {
	f.stop()
	f.push("2")
	f.childLooks()
	f.parentLooks()
}

// pushManifests pushes the child's own folder, with the tag v1.0.0.
func (s scene) pushManifests() {
	s.Push(gitops.Folder("app", gitops.Web("0")), gitops.Files{"app/kustomization.yaml": "resources: [all.yaml]\n"})
	s.Tag("v1.0.0")
}

// untilStarted waits until the first version serves or, if its image is missing, cannot be pulled.
func (s scene) untilStarted(tag string) {
	if tag == "missing" {
		s.Until("pods", "{.items[*].status.containerStatuses[0].state.waiting.reason}", "Image")
		return
	}
	s.UntilServing(tag)
}

func fluxFamily(s scene, tag, pinnedTo string) family {
	own := s.GitRepository("again")
	if pinnedTo != "" {
		own = s.GitRepository("again", Fields{"ref": Fields{"tag": pinnedTo}})
	}
	fetch := func(source string) {
		s.Reconcile(source)
		s.Until(source, "{.status.artifact.revision}", s.Head())
	}
	f := family{
		scene: s, target: "kustomization/app",
		root: func(tag string) gitops.Files {
			images := Fields{"images": []Fields{{"name": "acme/web", "newTag": tag}}}
			return gitops.Folder("root", own, s.Kustomization("app", gitops.FedBy("GitRepository", "again"), images))
		},
		parentLooks: func() { fetch("gitrepository/repo") },
		childLooks: func() {
			fetch("gitrepository/again")
			s.Until("kustomization/app", "{.status.lastAppliedRevision}", s.Head())
		},
		stop: func() { s.Patch("kustomization/root", Spec(Fields{"suspend": true})) },
	}
	s.pushManifests()
	s.Push(f.root(tag))
	s.StartFlux(s.Kustomization("root"))
	s.untilStarted(tag)
	return f
}

func argoFamily(s scene, tag, pinnedTo string) family {
	refresh := func(folder string) {
		s.Refresh(s.App(folder))
		s.Until(s.App(folder), `[{.metadata.annotations.argocd\.argoproj\.io/refresh}]`, "[]")
	}
	f := family{
		scene: s, target: s.App("app"),
		root: func(tag string) gitops.Files {
			source := Fields{"kustomize": Fields{"images": []string{gitops.Image(tag)}}}
			if pinnedTo != "" {
				source["targetRevision"] = pinnedTo
			}
			return gitops.Folder("root", s.Application("app", Fields{"source": source}))
		},
		parentLooks: func() { refresh("root") },
		childLooks:  func() { refresh("app") },
		stop:        func() { s.Patch(s.App("root"), Spec(Fields{"syncPolicy": nil})) },
	}
	s.pushManifests()
	s.Push(f.root(tag))
	s.StartArgo(s.Application("root"))
	s.untilStarted(tag)
	return f
}
