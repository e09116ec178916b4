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
	} {
		want, err := ParseExpected(c.expected)
		if got := (Images{want}).Name(ParseImage(c.running)); err != nil || got != c.same {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
}

func TestMalformedImagesAreRefused(t *testing.T) {
	for _, text := range []string{"api", "api:", "Api:1", "api@sha256:abc", "a b:1"} {
		if _, err := ParseExpected(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestRevisions(t *testing.T) {
	const commit = "4f2a9c1d00000000000000000000000000000000"
	for _, c := range []struct {
		reported, expected string
		same               bool
	}{
		{"main@sha1:" + commit, "4F2A9C1", true},
		{"main@sha1:" + commit, "4f2a9c", false},
		{"main/" + commit, commit, true},
		{"refs/tags/v1.2@sha1:" + commit, "v1.2", true},
		{"v1.2.3", "v1.2", false},
		{"20301231", "2030123", false},
		{"1.0.0+4f2a9c1d0000", commit, true},
		{"", "", false},
	} {
		if got := NewRevision(c.reported).Is(c.expected); got != c.same {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
