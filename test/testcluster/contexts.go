package testcluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
)

// SecondCluster starts another API server, which has no node and no controllers, and returns a scene in its namespace
// of the same name.
func (s *Scene) SecondCluster() *Scene {
	s.T.Helper()
	if route, _ := os.ReadFile(filepath.Join(filepath.Dir(s.Kubeconfig), "route")); strings.TrimSpace(string(route)) != "native" {
		s.T.Skip("only the native cluster has a second API server")
	}
	folder := s.T.TempDir()
	server := exec.Command(filepath.Join(Root(), "test", "testcluster", "cluster"), "second", folder)
	stdin, err := server.StdinPipe()
	s.must("", err)
	s.must("", server.Start())
	s.T.Cleanup(func() {
		_ = stdin.Close()
		_ = server.Wait()
	})
	second := &Scene{Cluster: &Cluster{Kubeconfig: filepath.Join(folder, "kubeconfig")}, T: s.T, Namespace: s.Namespace, Dir: s.Dir}
	s.Eventually("the second API server is ready", func() bool {
		_, err := second.Cluster.Kubectl("", "get", "--raw", "/readyz")
		return err == nil
	})
	second.Apply(Object("v1", "Namespace", s.Namespace))
	return second
}

// WithContexts writes a kubeconfig that has the scene's current context, and that of each other kubeconfig under a name.
// All of them are in the scene's namespace.
func (s *Scene) WithContexts(kubeconfigs map[string]string) string {
	s.T.Helper()
	file, err := clientcmd.LoadFromFile(s.Kubeconfig)
	s.must("", err)
	file.Contexts[file.CurrentContext].Namespace = s.Namespace
	for name, path := range kubeconfigs {
		other, err := clientcmd.LoadFromFile(path)
		s.must("", err)
		context := other.Contexts[other.CurrentContext]
		file.Clusters[name], file.AuthInfos[name] = other.Clusters[context.Cluster], other.AuthInfos[context.AuthInfo]
		context.Cluster, context.AuthInfo, context.Namespace = name, name, s.Namespace
		file.Contexts[name] = context
	}
	path := filepath.Join(s.Dir, "contexts")
	return s.must(path, clientcmd.WriteToFile(*file, path))
}
