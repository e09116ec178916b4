//go:build gitops

package gitops

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	"github.com/kubewait/kubewait/test/testcluster"
)

func TestCrashInAnotherClusterIsRead(t *testing.T) {
	withEachDeployerTo(t, (*Repo).FluxSpoke, (*Repo).ArgoSpoke, func(d deployer) {
		if d.env != nil { // Argo CD's API needs no context
			d.runner().Start(d.target + " --strict --expect-revision=" + d.Head()).Ends(result.Met)
			p := d.pushAndWait(Crashing("2"))
			d.look()
			p.Ends(result.Failed, CrashLog, "next: argocd app logs").Because("CrashLoopBackOff")
			return
		}
		proxy, proxied := d.Proxied(true)
		runner := harness.New(d.Scene)
		runner.Access = d.WithContexts(map[string]string{"spoke": proxied})
		line := d.target + harness.Quick + " --expect-revision="
		if unchecked := runner.Start(line + d.Head()).Ends(result.Met).Status.Unchecked; len(unchecked) != 1 || unchecked[0].Reason != "OtherCluster" {
			d.T.Errorf("with no mapping, unchecked is %+v", unchecked)
		}
		runner.Start(line + d.Head() + " --strict" + d.SpokeNames("spoke")).Ends(result.Met)

		p := runner.Start(line + d.Push(Folder("app", Crashing("2"))) + d.SpokeNames("spoke"))
		d.look()
		p.Ends(result.Failed, CrashLog, "next: kubectl --context spoke").Because("CrashLoopBackOff")
		if !slices.ContainsFunc(proxy.Requests(), func(line string) bool { return strings.Contains(line, "/log") }) {
			d.T.Error("the log was not read through the context")
		}
	})
}

func TestApplicationInAnotherClusterIsJudgedByItsStatus(t *testing.T) {
	t.Parallel()
	r := NewRepo(testcluster.NewScene(t))
	r.Push(Folder("app", Web("1")))
	r.StartArgo(r.Application("app", r.ArgoSpoke()))
	deploy := func(tag string, version testcluster.Fields) *harness.Process {
		r.Push(Folder("app", version))
		p := harness.New(r.Scene).Start(r.App("app") + " --expect-image=" + Image(tag) + " --error-grace=4s").Reports("is expected").Outlasts(patience)
		r.Refresh(r.App("app"))
		return p
	}
	deploy("2", Crashing("2").With(testcluster.Spec(testcluster.Fields{"progressDeadlineSeconds": 5}))).Ends(result.Failed).Because("Degraded")
	deploy("3", Web("3")).Ends(result.Met, "OtherCluster")
	r.RequireServing("3", 1)
}
