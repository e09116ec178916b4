package change

import "slices"

// Expectation is the change that one object has to have.
type Expectation struct {
	Images Images
	// Revision is empty for an object that expect-revision is not about.
	Revision string
	// OnChange says what becomes of the wait if the version changes, though the new one is as expected too.
	OnChange OnChange
}

// OnChange is what a new version does to a wait.
type OnChange int

// The wait adopts the new version, adopts it with a warning, or is pinned to the old one and so is Replaced.
const (
	Adopt OnChange = iota
	Warn
	Pin
)

// ImageMatch is how an object's images compare with expect-image.
type ImageMatch struct {
	// Repositories are the listed ones that the object uses.
	Repositories []string
	// Expected are the object's images that are expected. Other are those that are of a listed repository and are not.
	Expected, Other []string
	// Unproven is set while only its pods can show that an image has the expected digest, and none has started.
	Unproven bool
	// Latest is an expected image that only the tag latest identifies.
	Latest string
	// wanted are the expected images for Other.
	wanted Images
}

// NeedImageIDs reports whether only running containers can show that one of these images is expected.
func (list Images) NeedImageIDs(images []string) bool {
	return list.HasDigest() && slices.ContainsFunc(images, func(text string) bool {
		have := ParseImage(text)
		wanted := list.Of(have.Repository)
		return wanted.HasDigest() && !wanted.Name(have)
	})
}

// match compares the applied images with the list. matchedBefore are those that have been seen to be expected.
func (list Images) match(r *Report, matchedBefore []string) (m ImageMatch) {
	if len(list) == 0 { // parsing an image's name is slow
		return m
	}
	for _, text := range r.Applied.Images {
		have := ParseImage(text)
		wanted := list.Of(have.Repository)
		if len(wanted) == 0 {
			continue
		}
		m.Repositories = withRepositories(m.Repositories, wanted)
		matches := wanted.Name(have)
		if matches && have.Tag == "latest" && !wanted.HasDigest() {
			m.Latest = text
		}
		if ids := r.ImageIDs[text]; !matches && wanted.HasDigest() && r.ImageIDs != nil {
			// A tag that was listed with the digest, or has been seen to have it, stands until a pod shows otherwise.
			presumed := have.Digest == "" && wanted.HasTag(have.Tag) || slices.Contains(matchedBefore, text)
			differs := slices.ContainsFunc(ids, func(id string) bool { return !wanted.HasID(id) })
			matches = !differs && (len(ids) > 0 || presumed)
			m.Unproven = m.Unproven || matches && len(ids) == 0
		}
		if matches {
			m.Expected = append(m.Expected, text)
		} else {
			m.Other, m.wanted = append(m.Other, text), append(m.wanted, wanted...)
		}
	}
	return m
}

func withRepositories(set []string, images Images) []string {
	for _, image := range images {
		if !slices.Contains(set, image.Repository) {
			set = append(set, image.Repository)
		}
	}
	return set
}
