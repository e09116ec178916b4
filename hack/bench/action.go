package main

import (
	"os"
	"strings"

	"github.com/kubewait/kubewait/hack/runner"
)

// action is the action's launcher with some inputs, each written as NAME=VALUE.
func (b *bench) action(ref string, inputs ...string) command {
	return command{"the action", func(server, ca string) []string {
		connection := []string{"kubeconfig=" + b.Kubeconfig, "server=" + server, "certificate-authority=" + ca}
		return b.runner.Step(ref, must(os.MkdirTemp(b.dir, "step")), append(connection, inputs...)...)
	}}
}

// bothWays times a wait through the command and through the action. No value may have a space.
func (b *bench) bothWays(work string, rounds int, inputs ...string) {
	b.compare(work, rounds, b.kubewait("--"+strings.Join(inputs, " --")), b.action(runner.ByTag, inputs...))
}

func (b *bench) launcher() {
	inputs := []string{"targets=deploy/d0", "namespace=one"}
	pinned := b.action(runner.ByCommit, inputs...)
	pinned.name = "the action, pinned by commit"
	all := b.compare("1 ready Deployment", 15, b.kubewait("deploy/d0 -n one"), b.action(runner.ByTag, inputs...), pinned)
	b.bar("the launcher: milliseconds that it adds", float64((all[1].time - all[0].time).Milliseconds()), 150)
	b.bar("the same, pinned by commit", float64((all[2].time - all[0].time).Milliseconds()), 150)
}
