package config

import (
	"strings"
	"testing"
)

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
	for flag, want := range map[string]string{"--timeout=1s": "it needs a git commit", "--expect-revision=4f2a9c1": "is not a git checkout"} {
		_, err := plan(t, nil, "kustomization/a", "--allow-later-commits", "--checkout="+t.TempDir(), flag)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flag, err, want)
		}
	}
}

func TestEmptyExpectationIsRefused(t *testing.T) {
	const variable, input = "KUBEWAIT_EXPECT_IMAGE", "INPUT_EXPECT_IMAGE"
	for _, c := range []struct {
		environment map[string]string
		flags       string
		// want is a part of the error, or else the image that is expected.
		want string
	}{
		{flags: "--expect-revision=", want: "--expect-revision is empty"},
		{flags: "--expect-image= , ", want: "--expect-image is empty"},
		{flags: "--expect-image=web:1\t--expect-image=", want: "--expect-image is empty"},
		{flags: "--waits=[{targets: pod/b, expect-image: ''}]", want: "line 1: expect-image is empty"},
		{flags: "--waits=[{targets: pod/b, expect-revision: }]", want: "line 1: expect-revision is empty"},
		{flags: "--waits=[{targets: pod/b, context: ' '}]", want: "line 1: context is empty"},
		{environment: map[string]string{variable: " \r\n"}, want: "KUBEWAIT_EXPECT_IMAGE is empty"},
		{environment: map[string]string{variable: "", input: "none"}, want: "KUBEWAIT_EXPECT_IMAGE is empty"},
		{environment: map[string]string{variable: "web:1", input: ""}, want: "the input expect-image is empty"},
		{environment: map[string]string{"INPUT_EXPECT-IMAGE": ""}, want: "the input expect-image is empty"},
		{environment: map[string]string{variable: ""}, flags: "--expect-image=web:1", want: "web:1"},
		{environment: map[string]string{variable: "web:1", input: "none"}, want: "web:1"},
		{environment: map[string]string{input: " None\n"}, flags: "--expect-revision=none"},
		{flags: "--waits=[&a {targets: pod/b, expect-image: 'web:1'}, {<<: *a, expect-image: none}]"},
	} {
		p, err := plan(t, c.environment, strings.Split(strings.TrimSuffix("pod/a\t"+c.flags, "\t"), "\t")...)
		if err != nil {
			if !strings.Contains(c.want, "empty") || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%+v: got %v", c, err)
			}
		} else if last := p.Waits[len(p.Waits)-1]; last.ExpectImages.String()+last.ExpectRevision.Text != c.want {
			t.Errorf("%+v: it expects %q and %q", c, last.ExpectImages, last.ExpectRevision.Text)
		}
	}
}

func TestTextThatCannotBeARevision(t *testing.T) {
	for text, want := range map[string]string{
		"$CI_COMMIT_SHA": "nothing has expanded", "${SHA}": "nothing has expanded", "%SHA%": "nothing has expanded",
		"“4f2a9c1”": "as in 4f2a9c1", "4f2a9c1,": "as in 4f2a9c1", "<commit>": "as in 4f2a9c1",
	} {
		if _, err := plan(t, nil, "kustomization/a", "--expect-revision="+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestMergeCommitOfAPullRequestGetsAWarning(t *testing.T) {
	for event, want := range map[string]int{"pull_request": 1, "pull_request_target": 0, "push": 0} {
		environment := map[string]string{"GITHUB_EVENT_NAME": event, "GITHUB_SHA": strings.Repeat("4f2a", 10)}
		c, _ := Load([]string{"kustomization/a", "--expect-revision=4F2A4F2"}, environment)
		if _, notes, err := c.Plan(t.Context(), nil); err != nil || len(notes) != want {
			t.Errorf("%s: got %v, %v", event, notes, err)
		}
	}
}

func TestReleaseIsLookedForWhereHelmWould(t *testing.T) {
	environment := map[string]string{"HELM_NAMESPACE": "shop", "HELM_KUBECONTEXT": "eu"}
	for line, want := range map[string]string{
		"--helm-release=a": "eu shop", "release.helm.sh/a": "eu shop", "--helm-release=a -n own --context=us": " own", "deploy/a": " ",
	} {
		p, err := plan(t, environment, strings.Fields(line)...)
		if err != nil || p.Waits[0].Context+" "+p.Waits[0].Namespace != want {
			t.Errorf("%s: got %+v, %v", line, p.Waits, err)
		}
	}
}

func TestOnlyACommitHasLaterOnesByDefault(t *testing.T) {
	t.Setenv("PATH", "") // so that no git can run
	for flags, want := range map[string]bool{
		"4f2a9c1": true, "main@sha1:4f2a9c1": true, "1.4.2": false, "sha256:4f2a9c1": false, "4f2a9c1 --allow-later-commits=false": false,
	} {
		p, err := plan(t, nil, strings.Fields("kustomization/a --expect-revision="+flags)...)
		if err != nil || (p.Waits[0].ExpectRevision.Later != nil) != want {
			t.Errorf("%s: got %+v, %v", flags, p.Waits, err)
		}
	}
}
