package quote

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The messages in this file are hand-made, in the forms that the tools use.

func TestQuotedDataIsLeftOut(t *testing.T) {
	for message, kept := range map[string]string{
		`(shop/db; /v1, Kind=Secret): .stringData.pin: expected string, got &value.valueUnstructured{Value:7770001234}`:  ".stringData.pin: expected string",
		`Secret "db" is invalid: data[pin]: Invalid value: "hunter2": it is too long`:                                    `"db" is invalid: data[pin]: Invalid value: …: it is too long`,
		`spec.port: Invalid value: 7770001234: must be between 1 and 65535`:                                              "must be between",
		`cannot patch "db": patch: Invalid value: "{\"stringData\":{\"pin\":\"hunter2\"}}": cannot restore`:              "cannot restore",
		`loading KV pairs: literal sources [pin=7770001234 hunter2]: invalid literal source hunter2, expected key=value`: "invalid literal source …",
		`unable to parse SM or JSON patch from [patch: "- op: add\n  value: hunter2"]`:                                   "unable to parse",
		`yaml: invalid map key: map[string]interface {}{"hunter2":interface {}(nil)}`:                                    "invalid map key",
		"yaml: line 3: cannot unmarshal !!str `hunter2` into map":                                                        "line 3",
		"`helm template . --set db.pin=hunter2 --values /tmp/x` failed exit status 1":                                    "helm template failed",
		`- at '/db/password': 'hunter2' does not match pattern '^[a-z]+$'`:                                               "'/db/password': … does not match",
		`- at '/db/pin': maximum: got 7770001234, want 9999`:                                                             "want 9999",
		`failed parsing --set data: key "hunter2" has no value`:                                                          "has no value",
		`ReadString: expects " or n, error found in #10 byte of ...|pin":7770001234|..., bigger context ...|hunter2`:     "ReadString",
		`strconv.ParseInt: parsing "hunter2": invalid syntax`:                                                            "invalid syntax",
		`upgrade failed Last Helm logs: 2030-01-01T00:00:00Z: resetting values: hunter2`:                                 "upgrade failed",
		`unable to clone 'https://bot:hunter2@git.example.com/shop': not found`:                                          "https://***@git.example.com/shop",
		`GET https://bot:a/hunter2@git.example.com/shop`:                                                                 "git.example.com/shop",
		`Get "https://hunter2@files.example.com/a.yaml?ref=main&private_token=hunter2": EOF`:                             "files.example.com/a.yaml",
		`unable to clone 'https://bot:12345/hunter2@git.example.com/shop'`:                                               "***@git.example.com/shop",
		`clone https://bot:12345/hunter2@10.0.0.1/shop`:                                                                  "***@10.0.0.1/shop",
		`dial postgres://bot:12345/hunter2@db:5432`:                                                                      "***@db:5432",
		`unable to parse ${DB_PW:-hunter2} in "${DB_URL:=hunter2}"`:                                                      "unable to parse",
		`expected string; got map[db password:hunter2]`:                                                                  "expected string",
		`cannot convert key "hunter2" into string`:                                                                       "into string",
		`expected string, got []string{"hunter2"}`:                                                                       "expected string",
		`Helm upgrade failed for release a/b with chart c@1: failed to create typed patch object (shop/web; apps/v1, Kind=Deployment): ` +
			`.spec.replicas: expected numeric`: "Helm upgrade failed: Deployment web: .spec.replicas",
		`Helm upgrade failed: server-side apply failed for object shop/web apps/v1, Kind=Deployment: ` +
			`failed to create typed patch object (shop/web; apps/v1, Kind=Deployment): .spec.replicas: expected numeric`: "Helm upgrade failed: Deployment web: .spec.replicas",
		`dial bot:hunter2@tcp(db:3306)/shop`:                                                                  "db:3306",
		`refused "apiToken": "hunter2" with Authorization: Bearer hunter2`:                                    "refused",
		`yaml: unknown anchor 'hunter2' referenced`:                                                           "unknown anchor",
		`json: cannot unmarshal number 7770001234 into Go struct field`:                                       "cannot unmarshal number into",
		`wrong type for value; expected string; got map[a:b pin:hunter2]`:                                     "expected string",
		"trouble configuring builtin PatchTransformer with config: `\npatch: pin hunter2\n`: unable to parse": "PatchTransformer: unable to parse",
		`parse "http://bot:hunter2/x@git": invalid port ":hunter2" after host`:                                "invalid port after host",
		`error calling tpl: cannot parse template "{{hunter2}}": gotpl:1: function "hunter2" not defined`:     "not defined",
		`- at '/db/pin': maximum: got 7.770001234×10⁰⁹, want 9,999`:                                           "got …, want 9,999",
		`server-side apply failed for object shop/x /v1, Kind=ConfigMap: ConfigMap "x" is invalid: data: Invalid value: "hunter2!": ` +
			`a key has letters (e.g. 'key.name', or 'KEY', regex used for validation is '[-._a-z]+')`: "ConfigMap x: data: Invalid value: …: a key has letters",
		`data[hunter2!]: Invalid value: "hunter2!": a valid config key must consist of letters`: "data: Invalid value: …: a valid",
		`cannot parse "password: abc\nlicense: hunter2" as YAML`:                                "as YAML",
		`cannot connect with DB_PASSWORD=hunter2 host=db`:                                       "host=db",
	} {
		if got := Message(message); strings.Contains(got, "hunter2") || strings.Contains(got, "7770001234") || !strings.Contains(got, kept) {
			t.Errorf("%s\nbecomes %s", message, got)
		}
	}
}

func TestWhatExplainsIsKept(t *testing.T) {
	for _, message := range []string{
		`Deployment.apps "web" is invalid: spec.replicas: Invalid value: -1: must be greater than or equal to 0`,
		`failed to pull oci://registry.example.com:5000/shop@sha256:0123456: not found`,
		`namespaces "${TENANT}" not found`, `could not resolve the values: missing key "values.yaml"`,
		`you must provide labels: {"owner", "team"}`, `Get "https://git.example.com:8443/acme/shop@release-1.x": EOF`,
		`cannot unmarshal into map[string]string: line 5 of [a.yaml]`,
		`configmaps "nowhere" not found`, `timeout waiting for: [Deployment/shop/web status: 'InProgress']`,
		`cannot use the image acme/web:` + strings.Repeat("4f2a", 10), `failed to get token: connection refused`,
	} {
		if got := Message(message); got != message {
			t.Errorf("%s\nbecomes %s", message, got)
		}
	}
}

func TestYAMLErrorIsNotBuried(t *testing.T) {
	const cause = "yaml: line 4: did not find expected key"
	for message, want := range map[string]string{
		"`kustomize build <path to cached source>/app` failed exit status 1: Error: accumulating resources: " +
			"accumulating resources from 'a.yaml': MalformedYAMLError: " + cause + " in File: a.yaml": "kustomize build failed: " + cause + " in File: a.yaml",
		"failed to execute helm template command: failed running helm: `helm template . --name-template shop` failed exit status 1: " +
			"Error: YAML parse error on a.yaml: error converting YAML to JSON: " + cause: "helm template failed: YAML parse error on a.yaml: " + cause,
		`Failed to unmarshal "a.yaml": failed to unmarshal manifest: error converting YAML to JSON: ` + cause: "a.yaml: " + cause,
	} {
		if got := Message(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLongErrorKeepsWhatFailedAndWhy(t *testing.T) {
	got := Message("build of main@sha1:" + strings.Repeat("4f2a", 10) + " failed:\n  " + strings.Repeat("é: ", 500) + "it is empty")
	if !strings.HasPrefix(got, "build of main@sha1:4f2a4f2 failed: é") || !strings.HasSuffix(got, "it is empty") || utf8.RuneCountInString(got) > Longest+3 {
		t.Errorf("got %q", got)
	}
}

func TestSecretsAmongValues(t *testing.T) {
	secrets := SecretsIn(map[string]any{
		"db":    map[string]any{"password": "open", "seed": "hunter2", "pin": int64(7770001234), "mode": "replicated", "port": int64(5432)},
		"image": map[string]any{"tag": "1.4.2-rc1"}, "env": []any{map[string]any{"name": "API_TOKEN", "value": "sesame"}},
		"auth":   map[string]any{"passwordKey": "S3cr3t-Pw9", "userPasswordKey": "db-password"},
		"values": "tls:\n  key: 'Zm9vYmFy'\n",
	})
	for text, want := range map[string]bool{
		"open": true, "hunter2": true, "aHVudGVyMg==": true, "7770001234": true, "sesame": true, "Zm9vYmFy": true,
		"S3cr3t-Pw9": true, "db-password": false, "replicated": false, "5432": false, "1.4.2-rc1": false, "API_TOKEN": false,
	} {
		if slices.Contains(secrets, text) != want {
			t.Errorf("%s: want %t in %q", text, want, secrets)
		}
	}
}

func TestLongRefusalKeepsItsObjectAndBothEnds(t *testing.T) {
	const start = `Deployment/shop/web dry-run failed: admission webhook "policy" denied the request: running as root is not allowed. `
	got := Message(start + strings.Repeat("rule failed ", 40) + "unknown directive")
	if !strings.HasPrefix(got, start) || !strings.HasSuffix(got, "unknown directive") || utf8.RuneCountInString(got) > 2*Longest {
		t.Errorf("got %q", got)
	}
}

func TestPasswordThatIsAWordIsHiddenEverywhere(t *testing.T) {
	secrets := SecretsIn(map[string]any{"password": "sesame", "token": "open"})
	if got, want := Message("mysql -psesame db_sesame open open", secrets...), "mysql -p*** db_*** *** ***"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestValuesThatAreWordsLeaveNamesAndOtherRulesAlone(t *testing.T) {
	secrets := SecretsIn(map[string]any{"secretKey": "password", "key": "user"})
	if got, want := Message("user-api refuses user with password=hunter2", secrets...), "user-api refuses *** with password=***"; got != want {
		t.Errorf("got %q", got)
	}
}
