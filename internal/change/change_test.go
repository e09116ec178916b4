package change

import (
	"strings"
	"testing"
)

func TestImagesCompareAsARuntimeDoes(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for _, c := range []struct {
		expected, running string
		same              bool
	}{
		{"nginx:1", "docker.io/library/nginx:1", true},
		{"nginx:latest", "nginx", true},
		{"nginx:1", "nginx:1.2", false},
		{"nginx:1", "ghcr.io/nginx:1", false},
		{"localhost:5000/api:1", "localhost:5000/api:1" + digest, true},
		{"api" + digest, "api:2" + digest, true},
		{"api:2" + digest, "api:2", false},
		{"*/acme/web:2", "mirror.example.com:5000/cache/acme/web:2", true},
		{"*/acme/web:2", "acme/web:2", true},
		{"*/acme/web:2", "ghcr.io/acme/web:3", false},
		{"*/acme/web:2", "ghcr.io/notacme/web:2", false},
		{"*/web" + digest, "ghcr.io/acme/web" + digest, true},
	} {
		want, err := ParseExpected(c.expected)
		if got := (Images{want}).Name(ParseImage(c.running)); err != nil || got != c.same {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
}

func TestMalformedImagesAreRefused(t *testing.T) {
	for _, text := range []string{"api", "api:", "Api:1", "api@sha256:abc", "a b:1", "*/web", "*:1"} {
		if _, err := ParseExpected(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestBareDigestIsRefusedWithTheRightForm(t *testing.T) {
	digits := strings.Repeat("a", 64)
	for _, text := range []string{"sha256:" + digits, "@sha256:" + digits, "SHA256:" + digits, digits} {
		if _, err := ParseExpected(text); err == nil || !strings.Contains(err.Error(), "api@sha256:"+digits) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

const fullCommit = "4f2a9c1d00000000000000000000000000000000"

func TestRevisions(t *testing.T) {
	for _, c := range []struct {
		reported, expected string
		same               bool
	}{
		{"main@sha1:" + fullCommit, "4F2A9C1", true},
		{"main@sha1:" + fullCommit, "4f2a9c", false},
		{"main/" + fullCommit, fullCommit, true},
		{"refs/tags/v1.2@sha1:" + fullCommit, "v1.2", true},
		{"v1.2.3", "v1.2", false},
		{"20301231", "2030123", false},
		{"1.0.0+4f2a9c1d0000", fullCommit, true},
		{"", "", false},
		{"main@sha1:" + fullCommit, "sha1:4f2a9c1", true},
		{fullCommit, "SHA1:" + fullCommit, true},
		{"v1.2@sha1:" + fullCommit, "refs/tags/v1.2", true},
		{"refs/heads/stable@sha1:" + fullCommit, "refs/tags/stable", false},
		{"1.2.3", "v1.2.3", true},
		{"v1.2.3", "1.2.3", true},
		{"1.2.3+2", "1.2.3", true},
		{"1.2.3+build.2", "1.2.3+build", true},
		{"1.2.3+a", "1.2.3+b", false},
		{"1.2.3-rc.1", "1.2.3", false},
		{"1.2.30", "1.2.3", false},
		{"12", "1", false},
	} {
		if got := NewRevision(c.reported).Is(ExpectedRevision{Text: c.expected}); got != c.same {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestWhichExpectationsMoveWithTheBranch(t *testing.T) {
	for _, c := range []struct {
		reported, expected string
		moves              bool
	}{
		{"main@sha1:" + fullCommit, "main", true},
		{"release/1.2@sha1:" + fullCommit, "refs/heads/release/1.2", true},
		{"main@sha1:" + fullCommit, fullCommit[:7], false},
		{"main@sha1:" + fullCommit, "main@sha1:" + fullCommit, false},
		{"v1.2.0-rc.1@sha1:" + fullCommit, "v1.2.0-rc.1", false},
		{"123-fix-login@sha1:" + fullCommit, "123-fix-login", true},
		{"2.4@sha1:" + fullCommit, "2.4", true},
		{"12", "12", false},
		{"stable@sha1:" + fullCommit, "refs/tags/stable", false},
		{"main@sha1:" + fullCommit, "other", false},
	} {
		if got := NewRevision(c.reported).MovesWith(c.expected); got != c.moves {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestReleaseNumberIsNoBranch(t *testing.T) {
	if r := NewRevision("1.2.3+0123456789ab").InRelease("7"); !r.Is(ExpectedRevision{Text: "7"}) || r.MovesWith("7") || r.Is(ExpectedRevision{Text: "8"}) {
		t.Errorf("%+v is not named by its number alone", r)
	}
}

func TestCommitOfASHA256RepositoryIsNoArtifact(t *testing.T) {
	digits := strings.Repeat("4f2a", 16)
	for text, want := range map[string]string{digits: "commit 4f2a4f2", "latest@sha256:" + digits: "artifact latest@sha256:4f2a4f2"} {
		if have, expected := NewRevision(text).String(), (ExpectedRevision{Text: text}).String(); have != want || expected != want {
			t.Errorf("%s is called %q and %q, want %q", text, have, expected, want)
		}
	}
}
