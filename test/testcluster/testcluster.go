// Package testcluster is the Go side of the throwaway cluster that the `cluster` script starts: a handle on it,
// builders for objects, and a proxy that injects faults.
package testcluster

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// ErrNone says that no throwaway cluster is running. No other cluster is ever used.
var ErrNone = errors.New("there is no test cluster; run this through make")

// Cluster is the running throwaway cluster.
type Cluster struct {
	Kubeconfig string
	Config     *rest.Config
}

// Open finds the cluster by TEST_CLUSTER.
func Open() (*Cluster, error) {
	folder := os.Getenv("TEST_CLUSTER")
	if folder == "" {
		return nil, ErrNone
	}
	c := &Cluster{Kubeconfig: filepath.Join(folder, "kubeconfig")}
	file, err := clientcmd.LoadFromFile(c.Kubeconfig)
	if err != nil {
		return nil, err
	}
	c.Config, err = clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	return c, err
}

// Root is the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Kubectl runs kubectl against the cluster and returns its standard output.
func (c *Cluster) Kubectl(stdin string, args ...string) (string, error) {
	cache := filepath.Join(filepath.Dir(c.Kubeconfig), "kubectl-cache")
	cmd := exec.Command("kubectl", append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", cache}, args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), err
}

// Send makes one write with no kubectl, which takes a tenth of a second to start. A PATCH is a merge patch. An object
// that exists already is no error.
func (c *Cluster) Send(method, path string, body Fields) error {
	client, err := rest.HTTPClientFor(c.Config)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, c.Config.Host+path, strings.NewReader(body.String()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 && response.StatusCode != http.StatusConflict {
		return fmt.Errorf("%s %s: %s", method, path, text)
	}
	return err
}

// StopAPI kills the API server, and keeps it down until StartAPI.
func (c *Cluster) StopAPI() error { return script("api-stop") }

// StartAPI lets the API server start again. It does not wait for it.
func (c *Cluster) StartAPI() error { return script("api-start") }

func script(verb string) error {
	if out, err := exec.Command(filepath.Join(Root(), "test", "testcluster", "cluster"), verb).CombinedOutput(); err != nil {
		return fmt.Errorf("cluster %s: %w: %s", verb, err, out)
	}
	return nil
}
