package quote

import (
	"strings"
	"testing"
)

func TestCredentialsAreHiddenInAnyText(t *testing.T) {
	for text, want := range map[string]string{
		`unable to clone oauth2:hunter2@gitlab.example.com/shop: denied`:         `unable to clone ***@gitlab.example.com/shop: denied`,
		`cannot reach "bot:hun/ter2@git"`:                                        `cannot reach "***@git"`,
		`bot:hunter2@git.example.com:acme/shop, :hunter2@10.0.0.1`:               `***@git.example.com:acme/shop, ***@10.0.0.1`,
		`sent Authorization: Basic Ym90Omh1bnRlcjI= to it`:                       `sent Authorization: Basic *** to it`,
		`{"Authorization":["Basic abcd"],"password":"two words"}`:                `{"Authorization":["Basic ***"],"password":"***"}`,
		`PRIVATE-TOKEN: glpat-hunter2 was refused`:                               `PRIVATE-TOKEN: *** was refused`,
		`token: hunter2, clientSecret: "two words", api_key=abc`:                 `token: ***, clientSecret: ***, api_key=***`,
		`login failed: password: sesame`:                                         `login failed: password: ***`,
		"[oauth2:hunter2@git] `me@example.com:hunter2@git` app:hunter2@***:5432": "[***@git] `***@git` ***@***:5432",
		`Authorization:Basic abc, Authorization: [ApiKey abc]`:                   `Authorization:Basic ***, Authorization: [ApiKey ***]`,
		`{'password': 'a b'} {Password:abc} password = abc token:  a1`:           `{'password': ***} {Password:*** password = *** token:  ***`,
		`"export DB_PASSWORD=\"a b\""`:                                           `"export DB_PASSWORD=***"`,
		strings.Repeat("MHcC", 16):                                               `***`,
		`Config{Password:"a b"} {"password"=>"a b"} {:password=>"a b"}`:          `Config{Password:***} {"password"=>***} {:password=>***}`,
		`--password abc, WITH PASSWORD 'a b'`:                                    `--password *** WITH PASSWORD ***`,
		`--token=abc AWS_SECRET_ACCESS_KEY=abc DB_PASS=abc`:                      `--token=*** AWS_SECRET_ACCESS_KEY=*** DB_PASS=***`,
		"key -----BEGIN EC PRIVATE KEY-----\nMHcCAQEE":                           `key -----BEGIN EC PRIVATE KEY-----***`,
		`toomanyrequests: you have reached your limit as 'bot': dckr_jti_a`:      `toomanyrequests: you have reached your limit as ***`,
	} {
		if got := Scrub(text); got != want || Scrub(got) != got {
			t.Errorf("%s\nbecomes %s\nand then %s", text, got, Scrub(got))
		}
	}
}

func TestScrubLeavesNamesAndCausesAlone(t *testing.T) {
	for _, text := range []string{
		`job/reset-password: 0 of 1 pods are ready`, `container "reset-password": exited`, `secret/api-token: it exists`,
		`it has the image reset-password:1.4 and web:2@sha256:` + strings.Repeat("4f2a", 16), `main@sha1:1234567`,
		`failed to fetch anonymous token: unexpected status: 403`, `cannot fetch token: 401 Unauthorized`, `get token: oauth2: EOF`,
		`Post https://login.example.com/token: x509-error`, `git@git.example.com:acme/shop`, `Bearer token is missing`,
		`secretName=db, topologyKey=zone, bypass=true, author=me, expected key=value`, `failed to get secret: secrets "db" not found`,
		`invalid credentials: token has expired`, `spec.auth.password: Required value`, `DB_PASSWORD: not set`, `(using password: NO)`,
		`credentials: AccessDenied`, `token: i/o timeout`, `failed to get secret: db-creds`, `app=web,auth=enabled`, strings.Repeat("4f2a", 16),
	} {
		if got := Scrub(text); got != text {
			t.Errorf("%s\nbecomes %s", text, got)
		}
	}
}

func TestOnlyWordsAndCountsArePlain(t *testing.T) {
	for value, want := range map[string]bool{
		"ready": true, "InProgress": true, "NOT_READY": true, "Waiting for pods": true, "3": true,
		"hunter2": false, "xKqPzLmW": false, "7770001234": false, "db.example.com": false, "": false,
	} {
		if IsPlain("phase", value) != want || IsPlain("admin.password", value) {
			t.Errorf("%q: want %t, and false for a password", value, want)
		}
	}
}
