// Package change names the change that a pipeline waits for, by its images or its revision, and compares that with
// what a cluster reports.
package change

import (
	_ "crypto/sha256" // a digest is valid only if its algorithm is linked
	_ "crypto/sha512"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"github.com/kubewait/kubewait/internal/verdict"
)

// Image is a container image's name, in the form that a container runtime gives it.
type Image struct {
	// Text is the name as it was written.
	Text string
	// Repository has its registry, as in docker.io/library/nginx. That of an expected image may be */PATH.
	Repository, Tag, Digest string
}

// ParseExpected reads an item of expect-image.
func ParseExpected(text string) (Image, error) {
	const usage = "use repo:tag, repo@sha256:DIGEST or both, as in ghcr.io/acme/api:1.4.2"
	const standIn = "registry.invalid/"
	path, anyRegistry := strings.CutPrefix(text, "*/")
	image, err := parse(text)
	if anyRegistry {
		image, err = parse(standIn + path)
		image.Text, image.Repository = text, "*/"+strings.TrimPrefix(image.Repository, standIn)
	}
	switch {
	case isHash(strings.TrimPrefix(text, "@")) && err != nil || strings.HasPrefix(strings.ToLower(text), "sha256:"):
		return image, fmt.Errorf("%.300q is a digest with no repository; use repo@sha256:DIGEST, as in ghcr.io/acme/api@sha256:%s",
			text, verdict.Cut(withoutAlgorithm(text), 64))
	case err != nil && strings.HasSuffix(text, ":"):
		return image, fmt.Errorf("%q has an empty tag; check that its variable is set, and %s", text, usage)
	case err != nil:
		return image, fmt.Errorf("%.300q: %w; %s", text, err, usage)
	case image.Tag == "" && image.Digest == "":
		return image, fmt.Errorf("%q has no tag and no digest; %s", text, usage)
	}
	return image, nil
}

// ParseImage reads the image of a container. A malformed image has no Repository.
func ParseImage(text string) Image {
	image, _ := parse(text)
	if image.Tag == "" && image.Digest == "" {
		image.Tag = "latest"
	}
	return image
}

func parse(text string) (Image, error) {
	image := Image{Text: text}
	named, err := reference.ParseNormalizedNamed(text)
	if err != nil {
		return image, err
	}
	image.Repository = strings.ToLower(reference.Domain(named)) + "/" + reference.Path(named)
	if tagged, ok := named.(reference.Tagged); ok {
		image.Tag = tagged.Tag()
	}
	if digested, ok := named.(reference.Digested); ok {
		image.Digest = digested.Digest().String()
	}
	return image, nil
}

// Name is the repository as it was written.
func (i Image) Name() string {
	name, _, _ := strings.Cut(i.Text, "@")
	return strings.TrimSuffix(name, ":"+i.Tag)
}

// Images are the items of expect-image. Several images of the same repository are alternatives.
type Images []Image

// Covers reports whether the expected image is of this repository. */PATH matches the path under any registry.
func (i Image) Covers(repository string) bool {
	path, anyRegistry := strings.CutPrefix(i.Repository, "*")
	return i.Repository == repository || anyRegistry && strings.HasSuffix(repository, path)
}

// UnderAnyRegistry returns the expected image in its */PATH form.
func (i Image) UnderAnyRegistry() Image {
	path := i.Text
	if first, rest, ok := strings.Cut(path, "/"); ok && (strings.ContainsAny(first, ".:*") || first == "localhost") {
		path = rest
	}
	image, _ := ParseExpected("*/" + path)
	return image
}

// IsOrMirrors reports whether a container's image is the image that a manifest gives. A webhook may have moved the
// image to a mirror, which keeps the end of the path, or pinned its tag with a digest.
func (i Image) IsOrMirrors(given Image) bool {
	_, path, _ := strings.Cut(given.Repository, "/")
	samePlace := path != "" && strings.HasSuffix(i.Repository, "/"+strings.TrimPrefix(path, "library/"))
	return i.Text == given.Text || samePlace && (given.Digest == "" && given.Tag == i.Tag || given.Digest != "" && given.Digest == i.Digest)
}

// Of returns the images of the list that cover a repository.
func (list Images) Of(repository string) Images {
	return slices.DeleteFunc(slices.Clone(list), func(i Image) bool { return !i.Covers(repository) })
}

// Name reports whether a container's image matches an image of the list by its name alone, without an imageID.
func (list Images) Name(have Image) bool {
	return slices.ContainsFunc(list, func(want Image) bool {
		return want.Covers(have.Repository) && (want.Digest != "" && want.Digest == have.Digest || want.Digest == "" && want.Tag == have.Tag)
	})
}

// matchAny reports whether any of the given images matches an image of the list by name.
func (list Images) matchAny(images []string) bool {
	return slices.ContainsFunc(images, func(text string) bool { return list.Name(ParseImage(text)) })
}

// HasDigest reports whether an image of the list is pinned by a digest.
func (list Images) HasDigest() bool {
	return slices.ContainsFunc(list, func(want Image) bool { return want.Digest != "" })
}

// HasID reports whether a running container's imageID has the digest of an image of the list.
func (list Images) HasID(imageID string) bool {
	return slices.ContainsFunc(list, func(want Image) bool { return want.Digest != "" && strings.HasSuffix(imageID, want.Digest) })
}

// HasTag reports whether an image of the list has this tag, whatever its digest.
func (list Images) HasTag(tag string) bool {
	return tag != "" && slices.ContainsFunc(list, func(want Image) bool { return want.Tag == tag })
}

func (list Images) String() string {
	texts := make([]string, len(list))
	for i, image := range list {
		texts[i] = image.Text
	}
	return strings.Join(texts, " or ")
}
