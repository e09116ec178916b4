package gitops

import (
	"fmt"
	"hash/crc32"
	"strings"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// The controllers take the scene's own namespace for another cluster here, since only the test cluster runs pods.

// SpokeAddress is one on loopback that no other scene gives the API server.
func (r *Repo) SpokeAddress() string {
	sum := crc32.ChecksumIEEE([]byte(r.Namespace))
	return fmt.Sprintf("https://127.0.%d.%d:6443", 1+sum%250, 1+sum/250%250)
}

// ArgoSpoke registers a cluster that has the namespace's name, and returns the part of a spec that deploys to it.
func (r *Repo) ArgoSpoke() Fields {
	r.T.Helper()
	config := Fields{"bearerToken": r.Token(Allow("*", "*")), "tlsClientConfig": Fields{"caData": r.Config.CAData, "serverName": "localhost"}}
	r.T.Cleanup(func() { _, _ = r.Cluster.Kubectl("", "delete", "-n", ArgoNamespace, "secret", r.Namespace) })
	r.createInArgo(Object("v1", "Secret", r.Namespace, Fields{
		"metadata":   Fields{"namespace": ArgoNamespace, "labels": Fields{"argocd.argoproj.io/secret-type": "cluster"}},
		"stringData": Fields{"name": r.Namespace, "server": r.SpokeAddress(), "namespaces": r.Namespace, "config": config.String()},
	}))
	return Fields{"destination": Fields{"server": r.SpokeAddress()}}
}

// FluxSpoke makes a kubeconfig Secret that has the namespace's name, and returns the part of a spec that deploys with it.
func (r *Repo) FluxSpoke() Fields {
	r.T.Helper()
	kubeconfig := strings.ReplaceAll(r.Kubectl("config view --raw --minify"), r.Config.Host, "https://127.0.0.1:6443")
	r.Apply(Object("v1", "Secret", r.Namespace, Fields{"stringData": Fields{"value": kubeconfig}}))
	return Fields{"kubeConfig": Fields{"secretRef": Fields{"name": r.Namespace}}}
}

// SpokeNames maps both of those clusters to a context, as an argument for kubewait.
func (r *Repo) SpokeNames(context string) string {
	return fmt.Sprintf(" --cluster-contexts=%s=%s,%s=%[2]s", r.SpokeAddress(), context, r.Namespace)
}
