package gitops

import (
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/kubewait/kubewait/test/testcluster"
)

// The accounts of the test cluster's Argo CD. CI may get the project default's Applications, ApplicationSets and logs, and
// NoLogs only its Applications.
const (
	Admin  = "admin"
	CI     = "ci"
	NoLogs = "no-logs"
)

// ArgoAPI is how one account reaches Argo CD's API. Authority is the path of a certificate.
type ArgoAPI struct{ Address, Token, Authority string }

// Inputs are the variables that have kubewait read through it.
func (a ArgoAPI) Inputs() []string {
	return []string{"KUBEWAIT_ARGOCD_SERVER=" + a.Address, "KUBEWAIT_ARGOCD_TOKEN=" + a.Token, "KUBEWAIT_CERTIFICATE_AUTHORITY=" + a.Authority}
}

// ArgoAPI returns the test cluster's.
func (r *Repo) ArgoAPI(account string) ArgoAPI {
	r.T.Helper()
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(r.controllers, name))
		if err != nil {
			r.T.Fatal(err)
		}
		return strings.TrimSpace(string(data))
	}
	return ArgoAPI{Address: read("argocd.address"), Token: read(account + ".token"), Authority: filepath.Join(r.controllers, "..", "tls.crt")}
}

// ArgoProxy starts a proxy in front of the API, which adds the token of CI.
func (r *Repo) ArgoProxy() (*testcluster.Proxy, ArgoAPI) {
	r.T.Helper()
	api := r.ArgoAPI(CI)
	config := &rest.Config{Host: "https://" + api.Address, BearerToken: api.Token, TLSClientConfig: rest.TLSClientConfig{CAFile: api.Authority}}
	proxy, err := testcluster.ProxyTo(config, false)
	if err != nil {
		r.T.Fatal(err)
	}
	r.T.Cleanup(proxy.Stop)
	return proxy, ArgoAPI{Address: proxy.URL, Token: "the-proxy-has-its-own", Authority: r.Write("proxy.crt", string(proxy.CA()))}
}

// ArgoCommand is the start of a command line that runs argocd as the administrator of the test cluster's Argo CD.
func (r *Repo) ArgoCommand() []string {
	api := r.ArgoAPI(Admin)
	return []string{
		"argocd", "--server=" + api.Address, "--server-crt=" + api.Authority, "--auth-token=" + api.Token, "--config=" + filepath.Join(r.Dir, "argocd.yaml"),
	}
}
