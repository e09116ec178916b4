package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewait/kubewait/internal/config"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/report"
	"github.com/kubewait/kubewait/internal/result"
)

func run(t *testing.T, stdin io.Reader, args ...string) (code int, stdout, stderr string) {
	var out, log bytes.Buffer
	code = Run(t.Context(), Process{Args: args, Stdin: stdin, Stdout: &out, Stderr: &log})
	return code, out.String(), log.String()
}

func TestLocal(t *testing.T) {
	for _, c := range []struct {
		file, flag     string
		code           int
		stdout, stderr string
	}{
		{"job-complete", "-oname", 0, "job.batch/done\npod/done-", "2 objects met"},
		{"deployment-ready", "-ojsonpath={.kind},", 0, "Deployment,ReplicaSet,Pod,Pod,", ""},
		{"deployment-rolling", "-q", 1, "replicaset.apps/web-", "timed out waiting for the condition on deployments/web"},
		{"job-failed", "-q", 3, "", "BackoffLimitExceeded"},
		{"deployment-ready", "--for=log=x", 2, "", "local has no cluster"},
		{"pod-ready", "--for=log=x", 2, "", "local has no cluster"},
		{"pod-ready", "--stable-for=1s", 1, "", "stable-for"},
		{"pod-ready", "-owide", 2, "", `"wide" is not a format`},
		{"pod-ready", "-ogo-template={{index .spec.containers 5}}", 4, "", "out of range"},
	} {
		code, stdout, stderr := run(t, nil, "--local", "-f", "../check/testdata/"+c.file+".json", c.flag)
		if code != c.code || !strings.HasPrefix(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%+v: got %d, %q, %q", c, code, stdout, stderr)
		}
	}
}

func TestUnusableKubeconfigIsRefused(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1") // a runner's own cluster, which must not be fallen back on
	t.Setenv("KUBERNETES_SERVICE_PORT", "1")
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	two := "{contexts: [{name: staging, context: {cluster: a}}, {name: prod, context: {cluster: a}}], users: [{name: a, user: {token: s3cr3t-token}}]}"
	for flags, want := range map[string]string{
		"-q":                                      "none",
		"--kubeconfig=nowhere":                    "nowhere",
		"--kubeconfig=" + os.DevNull:              "no cluster is configured",
		"--kubeconfig=" + two:                     "give it as kubeconfig-data",
		"--kubeconfig-data=" + two:                "no current context; set context to one of: prod, staging",
		"--context=dev|--kubeconfig-data=" + two:  `no context "dev"`,
		"--kubeconfig-data=users: [s3cr3t-token]": "neither a kubeconfig's text nor its base64",
	} {
		if code, _, stderr := run(t, nil, strings.Split("pod/a|"+flags, "|")...); code != 2 || !strings.Contains(stderr, want) || strings.Contains(stderr, "s3cr3t") {
			t.Errorf("%s: got %d, %q", flags, code, stderr)
		}
	}
}

func TestStandardInputCannotOutlastTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		defer func() { _ = w.Close() }()
		start := time.Now()
		if code, _, stderr := run(t, r, "--local", "-f", "-", "--timeout=1m"); code != 1 || time.Since(start) != time.Minute {
			t.Errorf("got %d after %s: %s", code, time.Since(start), stderr)
		}
	})
}

func TestHelpAndVersion(t *testing.T) {
	if code, stdout, _ := run(t, nil, "--nope", "-h"); code != 0 || !strings.Contains(stdout, "kubewait deploy/web") || !strings.Contains(stdout, "--max-restarts") {
		t.Errorf("got %d, %q", code, stdout)
	}
	if code, stdout, _ := run(t, nil, "--version"); code != 0 || !strings.HasPrefix(stdout, "kubewait 0.") {
		t.Errorf("got %d, %q", code, stdout)
	}
}

// TestCompatibility holds what pipelines depend on. testdata/released.txt may gain lines, and never loses or changes one.
func TestCompatibility(t *testing.T) {
	var have []string
	add := func(format string, args ...any) { have = append(have, strings.TrimSpace(fmt.Sprintf(format, args...))) }
	for _, in := range config.Declared() {
		add("input %s %s %s list=%t default=%s", in.Name, in.Variable(), in.ActionVariable(), in.List, in.Default)
		if in.Short != "" {
			add("flag -%s %s", in.Short, in.Name)
		}
	}
	for _, out := range report.Outputs() {
		add("output %s", out.Name)
	}
	for _, outcome := range []result.Outcome{result.Met, result.Timeout, result.Invalid, result.Failed, result.Error, result.Cancelled} {
		add("exit %d %s", ExitCode(outcome), outcome)
	}
	var schema any
	data, _ := os.ReadFile("../../docs/status.schema.json")
	if err := yaml.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	var walk func(path string, v object.Value)
	walk = func(path string, v object.Value) {
		for _, key := range slices.DeleteFunc(v.Keys(), func(key string) bool { return key == "description" || key == "title" }) {
			walk(path+"/"+key, v.Key(key))
		}
		for _, item := range v.List() {
			walk(path, item)
		}
		if v.Text() != "" {
			add("schema %s %s", path, v.Text())
		}
	}
	walk("", object.ValueOf(schema))

	data, _ = os.ReadFile("testdata/released.txt")
	released := strings.Split(strings.TrimSpace(string(data)), "\n")
	for _, line := range released {
		if !slices.Contains(have, line) {
			t.Errorf("this was released, and pipelines depend on it: %s", line)
		}
	}
	for _, line := range have {
		if !slices.Contains(released, line) {
			t.Errorf("add to testdata/released.txt: %s", line)
		}
	}
}

func TestUnknownOutcomeIsAnError(t *testing.T) {
	for _, outcome := range []result.Outcome{"", "paused"} {
		if code := ExitCode(outcome); code != 4 {
			t.Errorf("%q exits with %d", outcome, code)
		}
	}
}

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{"help": "Giving up:", "Version": "kubewait 0.", "completion bash": " --expect-image ", "completion fish": "-l follow"} {
		if code, stdout, _ := run(t, nil, strings.Fields(line)...); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: got %d, %q", line, code, stdout)
		}
	}
	for line := range strings.Lines(config.Help()) {
		if len(line) > 101 {
			t.Errorf("this is wider than 100 columns: %s", line)
		}
	}
}

func TestHelpOnRules(t *testing.T) {
	for name, want := range map[string]string{
		"": "Certificate.cert-manager.io", "prometheuses.monitoring.coreos.com": "kind: Prometheus", "clusterissuer": "kind: ClusterIssuer",
		"Deployment": "is part of Kubernetes", "Canary": "its rule is in Go",
	} {
		if code, stdout, _ := run(t, nil, strings.Fields("help rules "+name)...); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: got %d, %q", name, code, stdout)
		}
	}
}

func TestStalledLogDoesNotHoldUpTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, log := io.Pipe()
		defer func() { _ = unread.Close() }()
		var out bytes.Buffer
		code := Run(t.Context(), Process{Args: []string{"--local", "-f", "../check/testdata/pod-ready.json"}, Stdout: &out, Stderr: log})
		if code != 0 || !strings.Contains(out.String(), "condition met") {
			t.Errorf("got %d, %q", code, &out)
		}
	})
}

func TestSlowLogLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		log := newLogWriter(w)
		for _, line := range []string{"a", "b", "c"} {
			_, _ = io.WriteString(log, line)
		}
		go func() { _ = w.CloseWithError(map[bool]error{false: io.ErrShortWrite}[log.flush(flushPatience)]) }()
		if got, err := io.ReadAll(r); err != nil || string(got) != "abc" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
