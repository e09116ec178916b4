package change

import "slices"

// Expectation is the change that one object has to have.
type Expectation struct {
	Images Images
	// Revision is not set for an object that does not need to have expect-revision.
	Revision ExpectedRevision
	// StandIn is a later commit that is known to contain Revision, and counts as Revision.
	StandIn string
	// IsOffered says that the controller's source is at Revision itself. If the object has a later commit, the
	// controller is about to go back to Revision, so the later commit has not replaced the change.
	IsOffered bool
	// OnChange says what the wait does when the object gets a new version that also meets the expectation.
	OnChange OnChange
}

// OnChange is what a new version does to a wait.
type OnChange int

// Under Adopt the wait continues with the new version, and under Warn it also warns. Under Pin the wait stays with the
// old version, so the stage becomes Replaced.
const (
	Adopt OnChange = iota
	Warn
	Pin
)

// ImageMatch is how an object's images compare with expect-image.
type ImageMatch struct {
	// repositories are the expected repositories that the object uses. matched are the repositories for which the
	// object is seen to have an expected image.
	repositories, matched []string
	// Expected are the object's images that match. Other are its images of an expected repository that do not match.
	Expected, Other []string
	// Unproven is an image whose digest only a running container could confirm, while no container has started. A
	// CronJob or a workload with no replicas has no container, so it can match repo:tag@digest by the tag alone.
	Unproven string
	// Latest is an expected image that only the tag latest identifies.
	Latest string
	// proven are the images whose containers have an expected digest.
	proven []string
	// wanted are the expected images of the repositories in Other.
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

// match compares the applied images with the list. matchedBefore are the images that matched in an earlier report.
// provenBefore are the images that a container has already shown to have an expected digest.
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
		if slices.Contains(r.UnusedImages, text) {
			m.Other, m.wanted = append(m.Other, text), append(m.wanted, wanted...)
			continue
		}
		matches := wanted.Name(have)
		if matches && have.Tag == "latest" && !wanted.HasDigest() {
			m.Latest = text
		}
		if ids := r.ImageIDs[text]; !matches && wanted.HasDigest() {
			// A tag that is listed with the digest, or has matched before, is presumed to match until a pod shows
			// another digest.
			presumed := have.Digest == "" && wanted.HasTag(have.Tag) || slices.Contains(matchedBefore, text)
			differs := slices.ContainsFunc(ids, func(id string) bool { return !wanted.HasID(id) })
			matches = !r.Manifest && !differs && (len(ids) > 0 || presumed)
			// With no pod, nothing shows which tag has the digest. For a manifest, the pods of its objects will show
			// it.
			cannotVerify := r.Idle && len(ids) == 0 && have.Digest == "" && slices.ContainsFunc(wanted, func(i Image) bool { return i.Tag == "" })
			switch {
			case matches && len(ids) > 0:
				m.proven = append(m.proven, text)
			case (matches || cannotVerify) && !slices.Contains(provenBefore, text):
				m.Unproven = text
			}
			if !matches && (r.Manifest || cannotVerify) {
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
