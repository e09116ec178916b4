package config

import (
	"strings"
	"testing"
)

func TestEmptyExpectation(t *testing.T) {
	for _, c := range []struct {
		variable, value, flag string
		// named is what the gap has to name, or empty if there is to be none.
		named string
	}{
		{flag: "--expect-revision=", named: "--expect-revision is empty"},
		{flag: "--expect-image= , ", named: "--expect-image is empty"},
		{variable: "KUBEWAIT_EXPECT_IMAGE", value: " \r\n", named: "KUBEWAIT_EXPECT_IMAGE is empty"},
		{flag: "--waits=[{targets: pod/b, expect-image: ''}]", named: "expect-image is empty"},
		{flag: "--expect-image=web:1\t--expect-image=", named: "--expect-image is empty"},
		{variable: "KUBEWAIT_EXPECT_IMAGE", flag: "--expect-image=web:1"},
		{variable: "KUBEWAIT_EXPECT_IMAGE", value: "web:1", flag: "--expect-image="},
		{variable: "INPUT_EXPECT_IMAGE"}, // the action cannot tell empty from unset
	} {
		environment, args := map[string]string{c.variable: c.value}, []string{"pod/a"}
		if c.flag != "" {
			args = append(args, strings.Split(c.flag, "\t")...)
		}
		p, err := plan(t, environment, args...)
		if err != nil {
			t.Fatal(err)
		}
		gaps := p.Waits[len(p.Waits)-1].Gaps
		if len(gaps) != min(1, len(c.named)) || c.named != "" && !strings.HasPrefix(gaps[0].Message, c.named) {
			t.Errorf("%+v: got the gaps %+v", c, gaps)
		}
		if _, err := plan(t, environment, append(args, "--strict")...); (err != nil) != (c.named != "") {
			t.Errorf("%+v: under strict, got %v", c, err)
		}
	}
}

func TestQuotesAroundAnExpectationAreDropped(t *testing.T) {
	p, err := plan(t, nil, "pod/a", `--expect-revision="4f2a9c1"`, `--expect-image='web:2'`)
	if err != nil || p.Waits[0].ExpectRevision.Text != "4f2a9c1" || p.Waits[0].ExpectImages[0].Text != "web:2" {
		t.Errorf("got %+v, %v", p, err)
	}
	if _, err := plan(t, nil, "pod/a", `--expect-revision=""`); err == nil {
		t.Error("quotes around nothing are accepted")
	}
}

func TestClusterContextsAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{
		"prod=eu\nhttps://k8s.example.com=my us", "- PROD = eu\r\n- https://K8S.example.com:443/ = 'my us'\r\n",
		"prod=eu, https://k8s.example.com=my us", "\uFEFFprod=eu prod=eu\n\nk8s.example.com=my us",
	} {
		p, err := plan(t, map[string]string{"KUBEWAIT_CLUSTER_CONTEXTS": text}, "pod/a")
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		eu, _ := p.Waits[0].ClusterContexts.For("prod")
		if us, _ := p.Waits[0].ClusterContexts.For("https://k8s.example.com"); eu != "eu" || us != "my us" {
			t.Errorf("%q: got %v", text, p.Waits[0].ClusterContexts)
		}
	}
	for text, want := range map[string]string{"prod": "is not DESTINATION=CONTEXT", "prod=": "is not DESTINATION=CONTEXT", "a=eu,A=us": "has two contexts"} {
		if _, err := plan(t, nil, "pod/a", "--cluster-contexts="+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLaterCommitsNeedACommitAndACheckout(t *testing.T) {
	for flag, want := range map[string]string{"--timeout=1s": "it needs a git commit", "--expect-revision=4f2a9c1": "is no git checkout"} {
		_, err := plan(t, nil, "kustomization/a", "--allow-later-commits", "--checkout="+t.TempDir(), flag)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flag, err, want)
		}
	}
}
