package change

import "slices"

// Expectation is the change that one object has to have.
type Expectation struct {
	Images Images
	// Revision is not set for an object that expect-revision is not about.
	Revision ExpectedRevision
	// StandIn is a later commit that is known to contain Revision, and counts as that.
	StandIn string
	// IsOffered says that the controller's source is at Revision itself. If the object has a later commit, that is about to be
	// rolled back, and so has not replaced the change.
	IsOffered bool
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
	// repositories are the listed ones that the object uses, and matched are those that it shows to be as expected.
	repositories, matched []string
	// Expected are the object's images that are expected. Other are those that are of a listed repository and are not.
	Expected, Other []string
	// Unproven is an image that only a running container can show to have the expected digest, while none has started.
	Unproven string
	// Latest is an expected image that only the tag latest identifies.
	Latest string
	// proven are the images whose containers have an expected digest.
	proven []string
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

// match compares the applied images with the list. matchedBefore are those that have been seen to be expected, and
// provenBefore those that a container has shown to have an expected digest.
func (list Images) match(r *Report, matchedBefore, provenBefore []string) (m ImageMatch) {
	if len(list) == 0 { // parsing an image's name is slow
		return m
	}
	for _, text := range r.Applied.Images {
		have := ParseImage(text)
		wanted := list.Of(have.Repository)
		if len(wanted) == 0 {
			continue
		}
		m.repositories = withRepositories(m.repositories, wanted)
		if slices.Contains(r.NeverRun, text) {
			m.Other, m.wanted = append(m.Other, text), append(m.wanted, wanted...)
			continue
		}
		matches := wanted.Name(have)
		if matches && have.Tag == "latest" && !wanted.HasDigest() {
			m.Latest = text
		}
		if ids := r.ImageIDs[text]; !matches && wanted.HasDigest() {
			// A tag that was listed with the digest, or has been seen to have it, stands until a pod shows otherwise.
			presumed := have.Digest == "" && wanted.HasTag(have.Tag) || slices.Contains(matchedBefore, text)
			differs := slices.ContainsFunc(ids, func(id string) bool { return !wanted.HasID(id) })
			matches = !r.Manifest && !differs && (len(ids) > 0 || presumed)
			// With no pod, nothing shows which tag has the digest. For a manifest, its objects' own pods will show that.
			untold := r.Idle && len(ids) == 0 && have.Digest == "" && slices.ContainsFunc(wanted, func(i Image) bool { return i.Tag == "" })
			switch {
			case matches && len(ids) > 0:
				m.proven = append(m.proven, text)
			case (matches || untold) && !slices.Contains(provenBefore, text):
				m.Unproven = text
			}
			if !matches && (r.Manifest || untold) {
				continue
			}
		}
		if !matches {
			m.Other, m.wanted = append(m.Other, text), append(m.wanted, wanted...)
			continue
		}
		if m.Expected = append(m.Expected, text); !r.Manifest || slices.Contains(r.OnlyInManifest, text) {
			m.matched = withRepositories(m.matched, wanted)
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
