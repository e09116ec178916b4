package kube

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMistakeInAKubeconfigIsNamedAndNotQuoted(t *testing.T) {
	const good = `current-context: ci
contexts: [{name: ci, context: {cluster: ci, user: ci}}]
clusters:
- name: ci
  cluster:
    server: https://127.0.0.1:1
users:
- name: other
  user:
    token: hunter2-other
- name: ci
  user:
    token: hunter2
`
	const token, server = "token: hunter2\n", "server: https://127.0.0.1:1"
	for _, c := range []struct{ old, new, want string }{
		{"name: other", "name: ci", `line 11 names the user "ci" twice`},
		{token, "password: *hunter2\n", "line 13 has a value that starts with *"},
		{token, "token: {{hunter2}}\n", `on line 13, the user "ci" has a value of the wrong form in token`},
		{token, "token: !!int hunter2\n", "wrong form in token"},
		{token, "client-key-data: hunter2!\n", "wrong form in client-key-data"},
		{token, "token: @hunter2\n", "line 13 it is not valid YAML"},
		{token, "client-certificate-data: YQ==\n    client-key: hunter2\n", "give it as client-key-data"},
		{token, "tokenFile: hunter2\n", "tokenFile is not a readable file"},
		{server, server + "\n    proxy-url: http://bot:hunter2%x y@127.0.0.1:1", "proxy-url is not an http"},
		{server, server + "\n    proxy-url: bot:hunter2@127.0.0.1:1", "proxy-url is not an http"},
		{server, "server: https://bot:hunter2 x@127.0.0.1:1", "server is not an address"},
		{good, "kind: hunter2", "a kubeconfig"},
	} {
		text, path := strings.Replace(good, c.old, c.new, 1), filepath.Join(t.TempDir(), "config")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, connection := range []Connection{{Kubeconfig: path}, {KubeconfigData: text}} {
			if _, err := connection.Load(); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: want %q, got %v", c.new, c.want, err)
			}
		}
	}
}
