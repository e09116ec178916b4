package main

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/kubewait/kubewait/test/testcluster"
)

// recording is what the API server reported during one scene.
type recording struct {
	Start   time.Time `json:"start"`
	Changes []change  `json:"changes"`
	// Logs holds each pod's log at the end, by the pod's name.
	Logs map[string]string `json:"logs"`
}

// change is one watch event.
type change struct {
	After    time.Duration              `json:"after"`
	Resource string                     `json:"resource"`
	Type     string                     `json:"type"`
	Object   *unstructured.Unstructured `json:"object"`
}

// record notes the changes of the objects that belong to a Deployment while run runs.
func record(cluster *testcluster.Cluster, deployment string, run func() error) (*recording, error) {
	client, err := rest.HTTPClientFor(cluster.Config)
	if err != nil {
		return nil, err
	}
	r := &recording{Start: time.Now().UTC(), Logs: map[string]string{}}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var mu sync.Mutex
	var watches sync.WaitGroup
	for resource, group := range map[string]string{"deployments": "/apis/apps/v1", "replicasets": "/apis/apps/v1", "pods": "/api/v1", "events": "/api/v1"} {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, cluster.Config.Host+group+"/namespaces/"+namespace+"/"+resource+"?watch=true", nil)
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		watches.Go(func() {
			defer func() { _ = response.Body.Close() }()
			for dec := json.NewDecoder(response.Body); ; {
				c := change{Resource: resource}
				if dec.Decode(&c) != nil {
					return
				}
				c.Object.SetManagedFields(nil)
				mu.Lock()
				if c.After = time.Since(r.Start); strings.HasPrefix(c.Object.GetName(), deployment) {
					r.Changes = append(r.Changes, c)
				}
				mu.Unlock()
			}
		})
	}
	err = run()
	time.Sleep(time.Second) // a playback may look a little later than this run did
	stop()
	watches.Wait()
	for _, c := range r.Changes {
		if c.Resource == "pods" && c.Type == "ADDED" {
			r.Logs[c.Object.GetName()], _ = cluster.Kubectl("", "-n", namespace, "logs", c.Object.GetName())
		}
	}
	return r, err
}
