package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	tc "github.com/kubewait/kubewait/test/testcluster"
)

func (b *bench) send(method, path string, body tc.Fields) {
	request := must(http.NewRequest(method, b.Config.Host+path, strings.NewReader(body.String())))
	if request.Header.Set("Content-Type", "application/json"); method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := b.http.Do(request)
	if err != nil {
		log.Fatal(err)
	}
	text := must(io.ReadAll(response.Body))
	if _ = response.Body.Close(); response.StatusCode >= 300 && response.StatusCode != http.StatusConflict {
		log.Fatalf("%s %s: %s", method, path, text)
	}
}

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

func (b *bench) deployments(namespace string, n int) {
	b.namespace(namespace)
	b.each(n, func(i int) {
		b.send("POST", fmt.Sprintf(deployments, namespace), tc.Deployment(fmt.Sprint("d", i), tc.Unprobed(tc.Idle), tc.PodSpec(unscheduled())))
	})
	var names []string
	for len(names) < n {
		time.Sleep(time.Second)
		names = strings.Fields(must(b.Kubectl("", "get", "pods", "-n", namespace, "-l", "pod-template-hash", "-o", "jsonpath={.items[*].metadata.name}")))
	}
	b.each(n, func(i int) { b.markReady(namespace, names[i]) })
	b.kubectlUntil(fmt.Sprintf("wait deploy/d%d --for=condition=Available -n %s", n-1, namespace))
}

// delayed relays to a server on loopback, and adds to each round trip, those of the TLS handshake too.
func delayed(server string, roundTrip time.Duration) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		for {
			client, upstream := must(listener.Accept()), must(net.Dial("tcp", strings.TrimPrefix(server, "https://")))
			go copyLate(client, upstream, roundTrip/2)
			go copyLate(upstream, client, roundTrip/2)
		}
	}()
	return "https://" + listener.Addr().String()
}

func copyLate(to, from net.Conn, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 4096)
	go func() {
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data)
		}
		_ = to.Close()
	}()
	defer close(packets)
	for {
		data := make([]byte, 64<<10)
		n, err := from.Read(data)
		if packets <- (packet{data[:n], time.Now().Add(delay)}); err != nil {
			return
		}
	}
}
