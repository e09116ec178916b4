package kube

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/files"
)

// Connection is how the user said to reach the cluster.
type Connection struct {
	Kubeconfig, KubeconfigData string
	Overrides                  clientcmd.ConfigOverrides
}

// Settings are a Connection resolved by kubectl's rules.
type Settings struct {
	Namespace string
	// Context is empty where no kubeconfig is used.
	Context string
	// Name is the context's name in events and in reports. It is set only if an input names a context.
	Name string
	// InCluster is set when there is no kubeconfig, so the pod's own service account is used.
	InCluster bool
	// Given are the credentials that came in inputs. Stored are the credentials from kubeconfig files.
	Given, Stored []string
	// Dial, if it is set, opens the connections in place of the network.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)

	rest     *rest.Config
	fromData bool
}

// InContext returns the connection to another context of the same kubeconfig. It drops the server and the credentials
// that the inputs give, so that one cluster's token is never sent to another cluster. Impersonation (--as and related
// flags) applies to every context.
func (c Connection) InContext(name string) Connection {
	user := c.Overrides.AuthInfo
	c.Overrides = clientcmd.ConfigOverrides{CurrentContext: name, AuthInfo: api.AuthInfo{
		Impersonate: user.Impersonate, ImpersonateUID: user.ImpersonateUID,
		ImpersonateGroups: user.ImpersonateGroups, ImpersonateUserExtra: user.ImpersonateUserExtra,
	}}
	return c
}

// Load resolves the connection without a request. The credentials in Settings are set even with an error.
func (c Connection) Load() (Settings, error) {
	overrides := c.Overrides
	s := Settings{Name: overrides.CurrentContext, Given: append(credentials(&overrides.AuthInfo), c.KubeconfigData), fromData: c.KubeconfigData != ""}
	if ca := overrides.ClusterInfo.CertificateAuthority; strings.Contains(ca, "-----BEGIN") {
		overrides.ClusterInfo.CertificateAuthority, overrides.ClusterInfo.CertificateAuthorityData = "", []byte(ca)
	}
	file, rules, err := c.read()
	if err != nil {
		return s, err
	}
	for _, user := range file.AuthInfos {
		if c.KubeconfigData != "" {
			s.Given = append(s.Given, credentials(user)...)
		} else {
			s.Stored = append(s.Stored, credentials(user)...)
		}
	}

	if err := prepareContext(file, &overrides); err != nil {
		return s, fmt.Errorf("kubeconfig: %w", err)
	}
	var loader clientcmd.ClientConfig
	if api.IsConfigEmpty(file) && s.Name+c.Kubeconfig+c.KubeconfigData+os.Getenv(clientcmd.RecommendedConfigPathEnvVar) == "" {
		// The in-cluster config is used only if no kubeconfig was given, since a CI runner's own cluster is usually not
		// the cluster that was deployed to.
		s.InCluster = overrides.ClusterInfo.Server == ""
		loader = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(&clientcmd.ClientConfigLoadingRules{}, &overrides)
	} else {
		if s.Context, err = chooseContext(file, &overrides); err != nil {
			return s, err
		}
		loader = clientcmd.NewNonInteractiveClientConfig(*file, s.Context, &overrides, rules)
	}
	if s.rest, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return s, errors.New("kubeconfig: no cluster is configured; set kubeconfig, kubeconfig-data or KUBECONFIG to one that names a server, or give server and token, or argocd-server and argocd-token")
	} else if err != nil {
		return s, fmt.Errorf("kubeconfig: %w", err)
	}
	s.Stored = append(s.Stored, s.rest.BearerToken)
	s.Namespace, _, err = loader.Namespace()
	return s, err
}

func (c Connection) read() (*api.Config, *clientcmd.ClientConfigLoadingRules, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil // migration would write to the home folder
	if c.KubeconfigData != "" {
		if c.Kubeconfig != "" {
			return nil, nil, errors.New("kubeconfig and kubeconfig-data are both set; give one")
		}
		file, err := parseData(c.KubeconfigData)
		return file, rules, err
	}
	if path := c.Kubeconfig + os.Getenv(clientcmd.RecommendedConfigPathEnvVar); strings.ContainsAny(path, "\n{") ||
		strings.HasPrefix(path, "YXBpVmVyc2lvb") { // "apiVersion" in base64
		return nil, nil, errors.New("kubeconfig: this is a file's text and not its path; give it as kubeconfig-data")
	}
	if rest, ok := strings.CutPrefix(c.Kubeconfig, "~/"); ok { // no shell expands ~ in an action's input
		home, _ := os.UserHomeDir()
		c.Kubeconfig = filepath.Join(home, rest)
	}
	rules.ExplicitPath = c.Kubeconfig
	var missing error
	rules.Warner = func(err error) { missing = err }
	file, err := loadLimited(rules)
	if err == nil && c.Kubeconfig == "" && c.Overrides.ClusterInfo.Server == "" {
		err = missing
	}
	if err != nil {
		return nil, nil, fmt.Errorf("kubeconfig: %w", err)
	}
	return file, rules, nil
}

func parseData(text string) (*api.Config, error) {
	if _, err := os.Stat(strings.TrimSpace(text)); err == nil { // a GitLab File variable holds a path
		data, err := files.Read(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("kubeconfig-data: %w", err)
		}
		text = string(data)
	}
	data := []byte(text)
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")); err == nil {
		data = decoded
	}
	file, err := parse(data)
	switch {
	case errors.Is(err, errNoKubeconfig):
		return nil, errors.New("kubeconfig-data: it is neither a kubeconfig's text nor its base64, and no file has that path; make it with `kubectl config view --raw --minify --flatten`")
	case err != nil:
		return nil, fmt.Errorf("kubeconfig-data: %w", err)
	}
	return file, nil
}

func chooseContext(file *api.Config, overrides *clientcmd.ConfigOverrides) (string, error) {
	names := slices.Sorted(maps.Keys(file.Contexts))
	name := overrides.CurrentContext
	if name == "" {
		name = file.CurrentContext
	}
	switch {
	case name != "" && file.Contexts[name] == nil:
		return "", fmt.Errorf("context: the kubeconfig has no context %q; it has: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
	case name != "" || len(names) == 0 || overrides.ClusterInfo.Server != "" || overrides.Context.Cluster != "":
		return name, nil
	case len(names) == 1:
		return names[0], nil
	}
	return "", fmt.Errorf("context: the kubeconfig has no current context; set context to one of: %s", strings.Join(names, ", "))
}

func credentials(user *api.AuthInfo) []string {
	found := []string{user.Token, user.Password, base64.StdEncoding.EncodeToString(user.ClientKeyData)}
	if user.AuthProvider != nil {
		for _, name := range []string{"id-token", "refresh-token", "client-secret"} {
			found = append(found, user.AuthProvider.Config[name])
		}
	}
	if user.Exec != nil {
		for _, variable := range user.Exec.Env {
			if name := strings.ToUpper(variable.Name); strings.Contains(name, "SECRET") || strings.HasSuffix(name, "TOKEN") || strings.HasSuffix(name, "PASSWORD") {
				found = append(found, variable.Value)
			}
		}
	}
	return found
}
