package main

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/hack/runner"
	tc "github.com/kubewait/kubewait/test/testcluster"
)

// record writes the record of a Helm release "shop" that has n objects, and returns its manifest.
func (b *bench) record(namespace string, n int, object func(int) tc.Fields) string {
	var manifest strings.Builder
	for i := range n {
		fmt.Fprintf(&manifest, "---\n%s", must(yaml.Marshal(object(i))))
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, tc.Fields{"name": "shop", "namespace": namespace, "version": 1, "info": tc.Fields{"status": "deployed"}, "manifest": manifest.String()}.String()))
	must(0, w.Close())
	b.send("POST", "/api/v1/namespaces/"+namespace+"/secrets", tc.Object("v1", "Secret", "sh.helm.release.v1.shop.v1", tc.Fields{
		"metadata": tc.Fields{"labels": tc.Fields{"owner": "helm", "name": "shop", "version": "1", "status": "deployed"}},
		"type":     "helm.sh/release.v1", "stringData": tc.Fields{"release": base64.StdEncoding.EncodeToString(packed.Bytes())},
	}))
	return manifest.String()
}

// release compares a Helm release of Deployments that are ready with the same objects from a manifest.
func (b *bench) release(namespace string, n int) {
	manifest := b.record(namespace, n, func(i int) tc.Fields { return tc.Deployment(fmt.Sprint("d", i), tc.Unprobed(tc.Idle)) })
	byName, byFile := b.kubewait("--helm-release=shop -n "+namespace), b.kubewait("-n "+namespace+" -f "+b.file("shop.yaml", []byte(manifest)))
	byName.name, byFile.name = "kubewait --helm-release", "kubewait -f"
	both := b.compare(fmt.Sprintf("a release of %d Deployments", n), 15, byName, byFile)
	b.bar("a release: time ÷ its manifest's", ratio(both[0].time, both[1].time), 1.5)
}

// load measures the waits whose cost is in requests and bytes.
func (b *bench) load() {
	b.namespace("secrets")
	b.each(300, func(i int) {
		b.send("POST", "/api/v1/namespaces/secrets/secrets", tc.Object("v1", "Secret", fmt.Sprint("s", i), tc.Fields{"stringData": tc.Fields{"a": strings.Repeat(rand.Text(), 6000)}}))
	})
	b.bar("2 Secrets among 300: kB", b.compare("2 Secrets among 300 of 156 kB", 9, b.kubewait("secret/s1 secret/s2 -n secrets"))[0].kilobytes, 200)

	b.send("POST", fmt.Sprintf(pods, "large"), tc.Pod("leaving", tc.Unprobed(tc.Idle), tc.Spec(unscheduled())))
	_, kilobytes := b.traffic("`-l` with `--for=delete`, 1 pod among 5,000", b.kubewait("pods -l app=leaving --for=delete -n large"), true, time.Minute, func() {
		b.send("DELETE", fmt.Sprintf(pods, "large")+"/leaving", tc.Fields{})
	})
	b.bar("1 deletion among 5,000 pods: kB", kilobytes, 50)

	var spread []tc.Fields
	for i := range 500 {
		spread = append(spread, tc.ConfigMap(fmt.Sprint("c", i), tc.Fields{"metadata": tc.Fields{"namespace": fmt.Sprint("team-", i%50)}}))
	}
	b.each(50, func(i int) {
		b.send("POST", "/api/v1/namespaces", tc.Object("v1", "Namespace", fmt.Sprint("team-", i)))
	})
	b.each(500, func(i int) { b.send("POST", fmt.Sprintf("/api/v1/namespaces/team-%d/configmaps", i%50), spread[i]) })
	requests, _ := b.traffic("500 objects in 50 namespaces, HTTP/1.1", b.kubewait("-f "+b.file("spread.json", []byte(tc.List(spread...).String()))), false, time.Minute, nil)
	b.bar("500 objects in 50 namespaces: requests", float64(len(requests)), 300)

	b.namespace("quiet")
	b.each(50, func(i int) {
		b.send("POST", fmt.Sprintf(pods, "quiet"), tc.Pod(fmt.Sprint("p", i), tc.Unprobed(tc.Idle)))
	})
	run(b.direct(b.kubewait("pods --all --min-count=50 -n quiet")))
	requests, _ = b.traffic("`log=` on 50 quiet pods, 30 s", b.kubewait("pods --all --for=log=never -n quiet"), true, 30*time.Second, nil)
	b.bar("50 quiet logs: requests", float64(len(requests)), 150)
	must(b.Kubectl("", "delete", "pods", "--all", "-n", "quiet"))
	b.report()
}

// report measures report-only on pods that really run, and have each logged more than is saved.
func (b *bench) report() {
	const script = `yes "GET /orders/17 200 12ms, from a client with a long name, as access logs have them" | head -n 6000; ` + tc.Idle
	b.namespace("report")
	b.each(20, func(i int) {
		b.send("POST", fmt.Sprintf(deployments, "report"), tc.Deployment(fmt.Sprint("d", i), tc.Unprobed(script), tc.Spec(tc.Fields{"replicas": 5})))
	})
	run(b.direct(b.kubewait("--all --min-count=20 --timeout=10m -n report")))
	plain, saving := b.kubewait("--report-only -n report"), b.kubewait("--report-only -n report --diagnostics-dir="+filepath.Join(b.dir, "report"))
	saving.name = "kubewait --diagnostics-dir"
	for i, m := range b.compare("a report of 100 pods", 3, plain, saving, b.action(runner.ByTag, "report-only=true", "namespace=report")) {
		name := []string{"a report of 100 pods", "the same with its folder", "the same through the action"}[i]
		b.bar(name+": seconds", m.time.Seconds(), 5)
		b.bar(name+": MB", m.megabytes, 60)
	}
	must(b.Kubectl("", "delete", "deployments", "--all", "-n", "report", "--cascade=foreground"))
}
