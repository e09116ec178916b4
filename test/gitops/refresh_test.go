//go:build gitops

package gitops

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	"github.com/kubewait/kubewait/test/testcluster"
)

// The controllers poll once an hour, so only a refresh can bring these commits.
func TestRefreshFindsTheCommit(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		commit := d.Push(Folder("app", Web("2")))
		d.runner().Start(d.target+" --refresh --strict").Ends(result.Met, commit[:7])
		d.RequireServing("2", 1)

		d.Push(Folder("app", Crashing("2")))
		d.runner().Start(d.target+" --refresh --expect-image="+Image("2")+harness.Quick).Ends(result.Failed, CrashLog)
	})
}

func TestTwoWaitsRefreshOneObject(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		commit := d.Push(Folder("app", Web("2")))
		first, second := d.runner().Start(d.target+" --refresh"), d.runner().Start(d.target+" --refresh")
		first.Ends(result.Met, commit[:7])
		second.Ends(result.Met, commit[:7])
	})
}

func TestRefreshWritesOnlyItsPatch(t *testing.T) {
	withEachDeployer(t, func(d deployer) {
		run := d.runner()
		var proxy *testcluster.Proxy
		if d.env == nil {
			proxy, run.Access = d.Proxied(true)
		} else {
			var api ArgoAPI
			proxy, api = d.ArgoProxy()
			run.Env = append(run.Env, api.Inputs()...)
		}
		writes := func() (lines []string) {
			for _, line := range proxy.Requests() {
				if !strings.HasPrefix(line, http.MethodGet) {
					lines = append(lines, line)
				}
			}
			return lines
		}
		commit := d.Push(Folder("app", Web("2")))
		run.Start(d.target+" --timeout=12s --expect-revision="+commit).Ends(result.Timeout, "--refresh")
		if lines := writes(); len(lines) > 0 {
			d.T.Errorf("without refresh it has sent %q", lines)
		}
		run.Start(d.target + " --refresh --expect-revision=" + commit).Ends(result.Met)
		for _, line := range writes() {
			isPoller := strings.Contains(line, "/gitrepositories/repo") || strings.Contains(line, "/applications/"+d.AppName("app"))
			if !strings.HasPrefix(line, http.MethodPatch) || !isPoller || d.env != nil {
				d.T.Errorf("it has sent %q", line)
			}
		}
	})
}

// The chart's repository cannot have the commit that changes the values, so that is the parent's.
func TestRefreshOfAHelmReleaseTakesItsParentsCommit(t *testing.T) {
	t.Parallel()
	r := NewRepo(testcluster.NewScene(t))
	r.NeedsHelmController()
	release := func(tag string) Files {
		return Folder("root", r.HelmRelease(testcluster.Fields{"tag": tag}, testcluster.Fields{
			"chart": testcluster.Spec(testcluster.Fields{"sourceRef": testcluster.Fields{"name": "charts"}}),
		}))
	}
	r.Push(Chart("1.0.0", Web("{{ .Values.tag }}")), release("1"))
	r.Tag("v1.0.0")
	r.Push()
	r.StartFlux(r.GitRepository("charts", testcluster.Fields{"ref": testcluster.Fields{"tag": "v1.0.0"}}), r.Kustomization("root"))
	r.UntilServing("1")
	r.Push(release("2"))
	harness.New(r.Scene).Start("helmrelease/shop --refresh --strict").Ends(result.Met)
	r.RequireServing("2", 1)
}
