package change

import "github.com/kubewait/kubewait/internal/verdict"

// Report is what one object shows of its versions. Only the Tracker compares a Report with the expected change.
type Report struct {
	// Applied is the version that is in the cluster. Attempted is the latest that a controller has worked on.
	Applied, Attempted Version
	// Reused says that the object has gone back to a version that it had before.
	Reused bool
	// Undone is the version that was rolled back to reach Applied, if the deployer records it. Undone.Origin says why
	// that version failed.
	Undone Version
	// Unsettled is set while the applied version is known, but not yet its name or whether it is Reused.
	Unsettled verdict.Verdict
	// ImageIDs has the imageID of each started container, by the image in its spec.
	ImageIDs map[string][]string
	// UnusedImages are images that were set in a pod's spec after the pod had finished, so the pod never ran them.
	UnusedImages []string
	// Idle says that the object wants no pods at present, like a CronJob.
	Idle bool
	// Manifest says that the images come from a manifest, so other objects run them.
	Manifest bool
	// OnlyInManifest are the manifest's images that no other object may be able to show. They are the images of a Job,
	// which its TTL may have deleted, and of kinds whose pod template kubewait does not judge.
	OnlyInManifest []string
}

// Version is one state of what an object deploys: a pod template, a commit, or a revision of a release.
type Version struct {
	// ID is equal for two reports of the same version. A version with no ID is not tracked.
	ID string
	// Name is for messages, as in "commit 4f2a9c1". Detail is appended to Name in a message that compares the version
	// with the expected revision. Origin is the deployer's own description of how the version came about.
	Name, Detail, Origin string
	Revision             Revision
	Images               []string
	// Manifests identifies the object's manifests: two versions with equal values have the same manifests. It is empty
	// if the deployer cannot tell.
	Manifests string
	// SameManifestsAs is an earlier revision that is known to have the same manifests as this version.
	SameManifestsAs Revision
	// Number is set where the deployer counts its versions, as Helm does.
	Number int
}

// content is equal for two versions that deploy the same thing, such as two releases of one chart version.
func (v Version) content() string {
	if v.Number == 0 && len(v.Images) == 0 {
		return v.Revision.Text
	}
	return v.ID
}

// VersionOf returns the version that a GitOps controller knows by its revision alone.
func VersionOf(revision Revision) Version {
	if revision.Text == "" {
		return Version{}
	}
	return Version{ID: revision.Text, Name: revision.String(), Revision: revision}
}
