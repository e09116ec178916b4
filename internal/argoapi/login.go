package argoapi

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewait/kubewait/internal/files"
)

// login is what `argocd login` has saved for one server.
type login struct {
	Address   string `yaml:"server"`
	Insecure  bool   `yaml:"insecure"`
	Plaintext bool   `yaml:"plain-text"`
	RootPath  string `yaml:"grpc-web-root-path"`
	// Core marks a login made with --core, which uses a kubeconfig and no Argo CD server.
	Core bool `yaml:"core"`
	// ClientCertificate and ClientKey are base64 in the file. readLogin decodes them to PEM text.
	ClientCertificate string `yaml:"client-certificate-data"`
	ClientKey         string `yaml:"client-certificate-key-data"`

	token string
}

type loginFile struct {
	Current  string `yaml:"current-context"`
	Contexts []struct {
		Name   string `yaml:"name"`
		Server string `yaml:"server"`
		User   string `yaml:"user"`
	} `yaml:"contexts"`
	Servers []login `yaml:"servers"`
	Users   []struct {
		Name  string `yaml:"name"`
		Token string `yaml:"auth-token"`
	} `yaml:"users"`
}

// loginPath is where the argocd command keeps its file.
func loginPath(environment map[string]string) string {
	home := cmp.Or(environment["HOME"], environment["USERPROFILE"])
	folder := environment["ARGOCD_CONFIG_DIR"]
	if _, err := os.Stat(filepath.Join(home, ".argocd")); folder == "" && err == nil {
		folder = filepath.Join(home, ".argocd")
	}
	if folder == "" {
		folder = filepath.Join(cmp.Or(environment["XDG_CONFIG_HOME"], filepath.Join(home, ".config")), "argocd")
	}
	return filepath.Join(folder, "config")
}

// readLogin returns the saved login for an address, or the current context's login if the address is empty. It never
// returns another server's login, since a token must not be sent to a different host. An expired token is not renewed.
func readLogin(environment map[string]string, address string) (found login, err error) {
	path := loginPath(environment)
	data, err := files.Read(path)
	if errors.Is(err, fs.ErrNotExist) || !filepath.IsAbs(path) && environment["ARGOCD_CONFIG_DIR"] == "" {
		return found, nil
	}
	if err != nil {
		return found, fmt.Errorf("the file of argocd login: %w", err)
	}
	var file loginFile
	if yaml.Unmarshal(data, &file) != nil { // the parser's error can quote a token
		return found, fmt.Errorf("the file of argocd login, %s, is not valid YAML of that form; run argocd login again", path)
	}
	var server, user string
	for _, context := range file.Contexts {
		isCurrent := context.Name == file.Current
		if address == "" && isCurrent || address != "" && hostOf(context.Server) == hostOf(address) && (isCurrent || server == "") {
			server, user = context.Server, context.User
		}
	}
	for _, each := range file.Servers {
		if each.Address == server {
			found = each
		}
	}
	for _, each := range file.Users {
		if each.Name == user && server != "" {
			found.token = each.Token
		}
	}
	if found.Core {
		return login{}, errors.New("argocd: the last login was with --core, which uses a kubeconfig; leave argocd out to use that too")
	}
	found.ClientCertificate, found.ClientKey = fromBase64(found.ClientCertificate), fromBase64(found.ClientKey)
	return found, nil
}

// hostOf normalises an address to its host, so that different spellings of one server compare equal.
func hostOf(address string) string {
	base, err := parseAddress(address, false, "")
	if err != nil {
		return address
	}
	return strings.TrimSuffix(base.Host, ":443")
}

func fromBase64(text string) string {
	data, _ := base64.StdEncoding.DecodeString(text) // invalid base64 fails later, as an invalid certificate
	return string(data)
}
