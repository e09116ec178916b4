// Command bench measures whole kubewait processes beside kubectl and curl on the throwaway cluster, and prints the
// figures that docs/performance.md quotes, and then some ratios beside their goals. Its argument is the binary.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/hack/runner"
	"github.com/kubewait/kubewait/test/testcluster"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	b := newBench(must(testcluster.Open()), os.Args[1])
	fmt.Printf("%s, %d cores\n\n", strings.Fields(must(b.Kubectl("", "version", "--client")))[2], runtime.NumCPU())
	fmt.Println("| work | command | median | peak memory | requests | received |\n|---|---|--:|--:|--:|--:|")
	b.runner = must(runner.New(b.dir))
	b.few()
	b.many()
	b.features()
	b.load()
	b.remote()
	b.growing()
	b.inputs()
	fmt.Println("\n| ratio | measured | bar | |\n|---|--:|--:|---|")
	fmt.Print(b.bars.String())
}

const deployments, pods = "/apis/apps/v1/namespaces/%s/deployments", "/api/v1/namespaces/%s/pods"

func (b *bench) oneDeployment(namespace string) []command {
	return []command{
		b.kubewait("deploy/d0 -n " + namespace),
		b.kubectl("wait deploy/d0 --for=condition=Available -n " + namespace),
		b.kubectl("rollout status deploy/d0 -n " + namespace),
		b.curl(fmt.Sprintf(deployments, namespace) + "/d0"),
	}
}

func (b *bench) few() {
	b.deployments("one", 1)
	one := b.compare("1 ready Deployment", 31, b.oneDeployment("one")...)
	b.bar("1 Deployment: time ÷ `kubectl wait`", ratio(one[0].time, one[1].time), 0.5)
	b.bar("1 Deployment: time ÷ `kubectl rollout status`", ratio(one[0].time, one[2].time), 0.5)
	b.bar("1 Deployment: memory ÷ kubectl's", one[0].megabytes/min(one[1].megabytes, one[2].megabytes), 0.75)
	b.bar("1 Deployment: time ÷ `curl`", ratio(one[0].time, one[3].time), 1.15)

	const line = "deploy/d0 -n one --for=jsonpath={.metadata.annotations.go}=yes"
	reaction := b.reactions(21, fmt.Sprintf(deployments, "one")+"/d0", b.kubewait(line), b.kubectl("wait "+line))
	b.bar("write to exit ÷ `kubectl wait`", ratio(reaction[0], reaction[1]), 1.5)

	b.namespace("names")
	line60 := "-n names --for=create cm"
	b.each(60, func(i int) {
		b.send("POST", "/api/v1/namespaces/names/configmaps", testcluster.ConfigMap(fmt.Sprint("c", i)))
	})
	for i := range 60 {
		line60 += fmt.Sprint(" c", i)
	}
	named := b.compare("60 named ConfigMaps", 3, b.kubewait(line60), b.curl("/api/v1/namespaces/names/configmaps"))
	b.bar("60 named objects: requests", float64(named[0].requests), 8)
	idle, _ := b.traffic("60 named ConfigMaps and an absent one, 45 s idle", b.kubewait(line60+" absent"), true, 45*time.Second, nil)
	lists := slices.DeleteFunc(idle, func(r string) bool { return strings.Contains(r, "watch=true") })
	const forTypo = 3 // the other names, the namespace, and that name in other namespaces
	b.bar("60 named objects: requests while idle, beyond the list, the watches and the look for a typo", float64(len(lists)-1-forTypo), 0)
}

func (b *bench) many() {
	b.deployments("two-hundred", 200)
	all := b.compare("200 ready Deployments", 31, b.kubewait("deploy --all -n two-hundred"), b.curl(fmt.Sprintf(deployments, "two-hundred")))
	slow := b.compare("", 1, b.kubectl("wait deploy --all --for=condition=Available --timeout=5m -n two-hundred"))
	b.bar("200 Deployments: time ÷ `kubectl wait`", ratio(all[0].time, slow[0].time), 0.02)
	b.bar("200 Deployments: time ÷ `curl`", ratio(all[0].time, all[1].time), 1.2)
	b.release("two-hundred", 200)
	b.defineFlux()
	b.gitOps("two-hundred")

	selection := func(n int, namespace string) []measure {
		b.pods(namespace, n)
		return b.compare(fmt.Sprintf("%d ready pods", n), 31, b.kubewait("pods -l app=many -n "+namespace),
			b.curl(fmt.Sprintf(pods, namespace)+"?labelSelector=app%3Dmany"))
	}
	small, large := selection(500, "small"), selection(5000, "large")
	b.bar("5,000 pods: time ÷ `curl`", ratio(large[0].time, large[1].time), 0.5)
	b.bar("5,000 pods: MB", large[0].megabytes, 55)
	b.bar("5,000 pods: time ÷ that of 500", ratio(large[0].time, small[0].time), 12)

	b.deployments("large", 1)
	crowded, empty := b.kubewait("deploy/d0 -n large"), b.kubewait("deploy/d0 -n one")
	crowded.name, empty.name = "kubewait, beside 5,000 pods", "kubewait, alone"
	both := b.compare("1 named Deployment", 21, crowded, empty, b.curl(fmt.Sprintf(deployments, "large")+"/d0"))
	b.bar("beside 5,000 pods: time ÷ `curl`", ratio(both[0].time, both[2].time), 1.15)
	b.bar("beside 5,000 pods: time ÷ alone", ratio(both[0].time, both[1].time), 2)
	b.bar("beside 5,000 pods: memory ÷ alone", both[0].megabytes/both[1].megabytes, 2)
}

func (b *bench) remote() {
	b.each(200, func(i int) {
		b.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", testcluster.CRD(fmt.Sprintf("g%d.example.com", i)))
	})
	b.kubectlUntil("wait crd/widgets.g199.example.com --for=jsonpath={.status.acceptedNames.kind}=Widget")
	near := b.server
	defer func() { b.server = near }()
	b.server = delayed(near, 50*time.Millisecond)
	far := b.compare("1 ready Deployment, 200 CRDs, 50 ms a round trip", 9, b.oneDeployment("one")...)
	b.bar("200 CRDs and 50 ms: time ÷ the faster kubectl", ratio(far[0].time, min(far[1].time, far[2].time)), 1)
	b.bar("200 CRDs and 50 ms: whole round trips", math.Floor(ratio(far[0].time, 50*time.Millisecond)), 3)
}
