package change

import "github.com/kubewait/kubewait/internal/verdict"

// Report is what one object shows of the versions that pass through it. Only the Tracker compares that with the
// expected change.
type Report struct {
	// Applied is the version that is in the cluster. Attempted is the latest that a controller has worked on.
	Applied, Attempted Version
	// Reused says that the applied version is an earlier one that has been taken up again.
	Reused bool
	// Undone is the version that the applied one has rolled back, where the deployer keeps that. Its Origin says why it failed.
	Undone Version
	// Unsettled is set while the applied version is known, but not yet its name or whether it is Reused.
	Unsettled verdict.Verdict
	// ImageIDs has the imageID of each started container, by the image in its spec.
	ImageIDs map[string][]string
	// NeverRun are the applied images that a finished pod was given too late to run them.
	NeverRun []string
	// Idle says that the object wants no pods at present, as a CronJob does not.
	Idle bool
	// Manifest says that the images are those of a manifest, so that other objects run them.
	Manifest bool
	// OnlyInManifest are its images that no other object may be able to show: those of a Job, which its TTL may have
	// removed, and those of a kind whose pod template kubewait does not judge.
	OnlyInManifest []string
}

// Version is one state of what an object deploys: a pod template, a commit, or a revision of a release.
type Version struct {
	// ID is equal for two reports of the same version. A version with no ID is not tracked.
	ID string
	// Name is for messages, as in "commit 4f2a9c1". Detail follows it where the expected revision is compared with it, and
	// Origin is the deployer's own account of how the version came about.
	Name, Detail, Origin string
	Revision             Revision
	Images               []string
	// Manifests is equal for two versions if the later one has left the object's manifests as they were. It is empty
	// where that is not known.
	Manifests string
	// Keeps is an earlier revision whose manifests the version is known to have left as they were.
	Keeps Revision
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
