package argoapi

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const loginText = `
current-context: prod
contexts:
- {name: staging, server: "staging.example.com:443", user: staging}
- {name: prod, server: prod.example.com, user: prod}
servers:
- {server: "staging.example.com:443", insecure: true}
- {server: prod.example.com, grpc-web-root-path: cd}
users:
- {name: staging, auth-token: staging-token}
- {name: prod, auth-token: prod-token}
`

// homeWith returns a home folder that has the file of argocd login in a folder below it.
func homeWith(t *testing.T, folder, text string) string {
	home := t.TempDir()
	if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, folder, "config"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func TestSettingsComeFromInputsThenVariablesThenTheFile(t *testing.T) {
	home := homeWith(t, ".config/argocd", "\uFEFF"+strings.ReplaceAll(loginText, "\n", "\r\n"))
	for _, c := range []struct {
		server, token, variableServer, variableToken, opts string
		address, authorization                             string
		insecure                                           bool
	}{
		{address: "https://prod.example.com/cd", authorization: "Bearer prod-token"},
		{server: "Staging.example.com", address: "https://staging.example.com", authorization: "Bearer staging-token", insecure: true},
		{server: "other.example.com", address: "https://other.example.com"},
		{variableServer: "a.example.com", variableToken: "variable\r\n", address: "https://a.example.com", authorization: "Bearer variable"},
		{
			server: " HTTPS://b.example.com/cd/ ", token: "Bearer input", variableServer: "a.example.com", variableToken: "variable",
			opts: "--plaintext --grpc-web-root-path other", address: "https://b.example.com/cd", authorization: "Bearer input",
		},
		{server: "c:8080", opts: "--grpc-web --plaintext --loglevel debug --grpc-web-root-path=/cd/", address: "http://c:8080/cd"},
		{server: "d", opts: "--port-forward-namespace argocd --insecure", address: "https://d", insecure: true},
	} {
		s, err := Connection{Server: c.server, Token: c.token, Environment: map[string]string{
			"HOME": home, "ARGOCD_SERVER": c.variableServer, "ARGOCD_AUTH_TOKEN": c.variableToken, "ARGOCD_OPTS": c.opts,
		}}.Load()
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		if s.base.String() != c.address || s.header.Get("Authorization") != c.authorization || s.tls.InsecureSkipVerify != c.insecure {
			t.Errorf("%+v: got %s, %v, insecure=%t", c, s.base, s.header, s.tls.InsecureSkipVerify)
		}
	}
}

func TestLoginFileIsFoundAsArgocdFindsIt(t *testing.T) {
	legacy, other := homeWith(t, ".argocd", loginText), homeWith(t, "argocd", loginText)
	for _, environment := range []map[string]string{
		{"HOME": legacy, "XDG_CONFIG_HOME": t.TempDir()},
		{"HOME": t.TempDir(), "XDG_CONFIG_HOME": other},
		{"HOME": homeWith(t, ".argocd", "{"), "ARGOCD_CONFIG_DIR": filepath.Join(other, "argocd")},
	} {
		if s, err := (Connection{Environment: environment}).Load(); err != nil || !slices.Contains(s.Stored, "prod-token") {
			t.Errorf("%v: got %+v, %v", environment, s, err)
		}
	}
}

func TestHeadersAreCredentials(t *testing.T) {
	s, err := Connection{Server: "a", Token: "own-token", Environment: map[string]string{
		"HOME": t.TempDir(), "ARGOCD_OPTS": `--header "Authorization: Basic proxy-secret,X-Id: client-id" -H 'X-Key: key-secret'`,
	}}.Load()
	if err != nil || s.header.Get("Authorization") != "Basic proxy-secret" || s.header.Get("Cookie") != "argocd.token=own-token" {
		t.Fatalf("got %v, %v", s.header, err)
	}
	for _, secret := range []string{"own-token", "proxy-secret", "client-id", "key-secret"} {
		if !slices.Contains(s.Given, secret) {
			t.Errorf("%s would not be hidden", secret)
		}
	}
}

func TestBadSettingsAreNamedAndNotQuoted(t *testing.T) {
	const secret = "hunter2"
	for _, c := range []struct{ server, token, opts, file, want string }{
		{want: "there is no address"},
		{server: "bot:" + secret + "@a", want: "a user or a password"},
		{server: "grpc://a", want: "not an address"},
		{server: "a", token: secret + "\nmore", want: "line break"},
		{server: "a", opts: "--header 'X: " + secret, want: "check its quotes"},
		{server: "a", opts: "--header " + secret, want: "not a name and a value"},
		{server: "a", opts: "--client-crt-key " + secret, want: "--client-crt and"},
		{server: "a", opts: "--server-crt /dev/null", want: "no PEM certificate"},
		{file: "users: [*" + secret + "]", want: "run argocd login again"},
		{file: "{current-context: k, contexts: [{name: k, server: k}], servers: [{server: k, core: true}]}", want: "--core"},
	} {
		environment := map[string]string{"HOME": homeWith(t, ".argocd", c.file), "ARGOCD_OPTS": c.opts}
		_, err := Connection{Server: c.server, Token: c.token, Environment: environment}.Load()
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
