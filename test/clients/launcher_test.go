//go:build clients

package clients

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// releaseServer stands in for GitHub.
func releaseServer(s *shell, release, archive string, private *atomic.Bool) http.HandlerFunc {
	const api = "/api/v3/repos/OWNER/kubewait/releases/"
	assets := map[string]string{"1": "checksums.txt", "2": archive}
	return func(w http.ResponseWriter, r *http.Request) {
		id, isAsset := strings.CutPrefix(r.URL.Path, api+"assets/")
		switch {
		case !private.Load():
			http.ServeFile(w, r, filepath.Join(s.Dir, "site", r.URL.Path))
		case r.Header.Get("Authorization") != "Bearer reader":
			_, _ = io.WriteString(w, "<!DOCTYPE html><title>Sign in</title>")
		case r.URL.Path == api+"tags/v9.9.9":
			_, _ = fmt.Fprintf(w, `{"name": "v9.9.9", "assets": [{"url": "%sassets/1", "id": 1, "name": %q}, {"url": "%[1]sassets/2", "name":%[3]q}]}`, api, assets["1"], assets["2"])
		case isAsset && r.Header.Get("Accept") == "application/octet-stream":
			http.ServeFile(w, r, filepath.Join(s.Dir, release, assets[id]))
		default:
			http.NotFound(w, r)
		}
	}
}

func TestLauncher(t *testing.T) {
	s := newShell(t)
	s.Apply(ConfigMap("a"))
	const action, release = "_actions/OWNER/kubewait/v9", "site/OWNER/kubewait/releases/download/v9.9.9"
	archive := fmt.Sprintf("kubewait_9.9.9_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	s.copySource(action)
	s.Write(action+"/internal/version/VERSION", "9.9.9\r\n")
	s.Write(release+"/kubewait", "#!/bin/sh\necho \"released, as process $$\"\n")
	s.run(0, "cd "+release+"; tar -czf "+archive+" kubewait; sha256sum "+archive+" >checksums.txt")
	var private atomic.Bool
	server := httptest.NewServer(releaseServer(s, release, archive, &private))
	defer server.Close()
	s.env = append(s.env, "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH="+filepath.Join(s.Dir, action), "GITHUB_SERVER_URL="+server.URL,
		"GITHUB_OUTPUT="+s.Write("outputs", ""), "RUNNER_TEMP="+s.Dir, "RUNNER_TOOL_CACHE="+filepath.Join(s.Dir, "cache"), "INPUT_TARGETS=cm/a",
		"RUNNER_OS="+map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS], "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH])
	// This curl sends what is meant for github.com to the test's server, which has it under /connect.
	s.run(0, `mkdir tools; printf '#!/bin/bash\nexec %s "${@/#https:\\/\\/github.com/%s}"\n' "$(command -v curl)" `+server.URL+`/connect >tools/curl; chmod +x tools/curl`)
	const launch = `PATH=$PWD/tools:$PATH exec bash "$GITHUB_ACTION_PATH/internal/action/launch.sh"`

	if out := strings.Fields(s.run(0, "echo $$; "+launch, "released")); out[0] != out[len(out)-1] {
		t.Errorf("the launcher did not exec: %q", out)
	}

	// A private repository answers with a sign-in page, and gives its assets through the API.
	private.Store(true)
	const noGo = `mkdir -p stub; printf '#!/bin/sh\nexit 1\n' >stub/go; chmod +x stub/go; PATH=$PWD/stub:$PATH; `
	s.run(4, "rm -r cache; "+noGo+launch, "could not be downloaded; .* set github-token")
	s.run(1, "grep ChecksumMismatch outputs")
	s.run(0, "GITHUB_API_URL="+server.URL+"/api/v3 WORKFLOW_TOKEN=reader "+launch, "released")
	private.Store(false)

	// Under GitHub Connect only github.com has the release. It is not asked for another owner's action.
	s.run(0, "rm -r cache; mkdir site/connect; mv site/OWNER site/connect; cp -r site/connect/OWNER site/connect/corp; "+launch, "released")
	s.run(4, `cp -r _actions/OWNER _actions/corp; export GITHUB_ACTION_PATH=$PWD/_actions/corp/kubewait/v9; `+noGo+launch, "could not be downloaded")
	s.run(0, "mv site/connect/OWNER site")

	// A pin by commit runs the binary that the commit names, whatever the release and the cache hold now.
	pin := `export GITHUB_ACTION_PATH=$PWD/_actions/OWNER/kubewait/` + strings.Repeat("a", 40) + "; "
	s.run(4, pin+`cp -r `+action+` "$GITHUB_ACTION_PATH"; : >"$GITHUB_ACTION_PATH/internal/action/checksums.txt"; `+noGo+launch, "names no binary", "building")
	s.run(0, pin+`"$ROOT/hack/binary-checksums.sh" `+release+`/*.gz >"$GITHUB_ACTION_PATH/internal/action/checksums.txt"; `+launch, "released")
	s.run(0, pin+`echo 'echo forged' >cache/kubewait/OWNER/kubewait/9.9.9/*/kubewait; `+launch, "released")
	s.run(0, pin+`mv site away; trap 'mv away site' EXIT; (`+launch+`)`, "released") // from the cache
	s.run(0, pin+`echo 'echo forged' >cache/kubewait/OWNER/kubewait/9.9.9/*/kubewait
		mv site away; trap 'mv away site' EXIT; (`+launch+`)`, "building", "configmap/a condition met")
	s.run(4, pin+`(cd `+release+`; echo >>kubewait; tar -czf `+archive+` kubewait; sha256sum `+archive+` >checksums.txt)
		cp `+release+`/kubewait cache/kubewait/OWNER/kubewait/9.9.9/*/; `+launch, "pins the release")

	s.run(0, "echo corrupt >>"+release+"/"+archive+"; "+launch, "released") // from the cache
	s.run(4, "rm -r cache; "+launch, "does not match the checksum")
	s.run(4, "echo >"+release+"/checksums.txt; "+launch, "does not match the checksum")
	s.run(0, "grep -x reason=ChecksumMismatch outputs; test ! -e cache")
	s.run(0, "INPUT_BINARY=kubewait "+launch, "^waiting up to")
	s.run(2, "INPUT_BINARY=./nowhere "+launch, "binary: ")
	s.run(0, `echo 9.9.9-dev >"$GITHUB_ACTION_PATH/internal/version/VERSION"; `+launch, "^building", "configmap/a condition met")
	s.run(0, `echo 9.9.8 >"$GITHUB_ACTION_PATH/internal/version/VERSION"; `+launch, "could not be downloaded", "configmap/a condition met")
}
