package main

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	tc "github.com/kubewait/kubewait/test/testcluster"
)

func (b *bench) send(method, path string, body tc.Fields) { must(0, b.Send(method, path, body)) }

func (b *bench) each(n int, do func(int)) {
	const workers = 8
	var all sync.WaitGroup
	for worker := range workers {
		all.Go(func() {
			for i := worker; i < n; i += workers {
				do(i)
			}
		})
	}
	all.Wait()
}

func (b *bench) kubectlUntil(line string) {
	must(b.Kubectl("", strings.Fields(line+" --timeout=5m")...))
}

// settle lets the controllers finish with what has just been made.
func settle() { time.Sleep(5 * time.Second) }

func (b *bench) namespace(name string) {
	b.send("POST", "/api/v1/namespaces", tc.Object("v1", "Namespace", name))
	b.kubectlUntil("wait --for=create serviceaccount/default -n " + name)
}

// One node cannot run thousands of pods, so no scheduler takes these, and markReady writes the status that a kubelet would.
func unscheduled() tc.Fields { return tc.Fields{"schedulerName": "none"} }

func (b *bench) markReady(namespace, pod string) {
	const since = "2020-01-01T00:00:00Z"
	var conditions []tc.Fields
	for _, kind := range []string{"PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"} {
		conditions = append(conditions, tc.Fields{"type": kind, "status": "True", "lastTransitionTime": since})
	}
	b.send("PATCH", fmt.Sprintf(pods, namespace)+"/"+pod+"/status", tc.Fields{"status": tc.Fields{
		"phase": "Running", "conditions": conditions, "startTime": since, "podIP": "192.0.2.1",
		"containerStatuses": []tc.Fields{{
			"name": "main", "ready": true, "started": true, "image": "busybox:1.36", "imageID": "sha256:" + strings.Repeat("0", 64),
			"state": tc.Fields{"running": tc.Fields{"startedAt": since}},
		}},
	}})
}

func (b *bench) pods(namespace string, n int) {
	b.namespace(namespace)
	b.each(n, func(i int) {
		name := fmt.Sprint("p", i)
		b.send("POST", fmt.Sprintf(pods, namespace), tc.Pod(name, tc.Unprobed(tc.Idle), tc.Labelled("many"), tc.Spec(unscheduled())))
		b.markReady(namespace, name)
	})
}

func (b *bench) deployments(namespace string, n int) { b.deploymentsNamed(namespace, "d%d", n) }

func (b *bench) deploymentsNamed(namespace, format string, n int) {
	b.namespace(namespace)
	b.each(n, func(i int) {
		b.send("POST", fmt.Sprintf(deployments, namespace), tc.Deployment(fmt.Sprintf(format, i), tc.Unprobed(tc.Idle), tc.PodSpec(unscheduled())))
	})
	var names []string
	for len(names) < n {
		time.Sleep(time.Second)
		names = strings.Fields(must(b.Kubectl("", "get", "pods", "-n", namespace, "-l", "pod-template-hash", "-o", "jsonpath={.items[*].metadata.name}")))
	}
	b.each(n, func(i int) { b.markReady(namespace, names[i]) })
	b.kubectlUntil("wait --for=condition=Available -n " + namespace + " deploy/" + fmt.Sprintf(format, n-1))
}

// delayed relays to a server on loopback, and adds to each round trip, those of the TLS handshake too.
func delayed(server string, roundTrip time.Duration) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		for {
			client, upstream := must(listener.Accept()), must(net.Dial("tcp", strings.TrimPrefix(server, "https://")))
			tc.Relay(client, upstream, roundTrip)
		}
	}()
	return "https://" + listener.Addr().String()
}
