package change

import "github.com/kubewait/kubewait/internal/verdict"

// Report is what one object shows of the versions that pass through it. A kind fills in what it has. Only the
// Tracker compares that with the expected change.
type Report struct {
	// Sources are where the object takes its versions from.
	Sources []Source
	// Applied is the version that is in the cluster. Attempted is the latest that a controller has worked on.
	Applied, Attempted Version
	// Failure is the attempted version's. It is failed if the controller has given up, and pending if it retries.
	Failure verdict.Verdict
	// OfChange says that the failure has come with the expected revision, though Attempted does not name that. It may
	// be that of a spec that a parent has applied, or of a commit that could not be read.
	OfChange bool
	// Behind is set while the status is of an earlier state of what the object is made from, such as its chart.
	Behind verdict.Verdict
	// Stuck is what keeps the object from going on until someone acts. WaitsFor is a hold-up that ends by itself.
	Stuck    verdict.Verdict
	WaitsFor string
	// Blocked is a stuck state that keeps any new revision from the object, whichever one is expected.
	Blocked verdict.Verdict
	// MayBlock keeps only some changes from the object, so it is named and ends nothing.
	MayBlock string
	// SpecMayChange says that whatever applies the object's spec has the expected revision still before it.
	SpecMayChange bool
	// Suspended says that the controller is told to leave the object alone.
	Suspended bool
	// Unfinished says that the controller is still at work, or has failed, though the status names a version as applied.
	Unfinished bool
	// Reused says that the applied version is an earlier one that has been taken up again.
	Reused bool
	// Stale is set while the status is of an earlier spec, so that the rest of the report proves nothing.
	Stale verdict.Verdict
	// Unsettled is set while the applied version is known, but not yet its name or whether it is Reused.
	Unsettled verdict.Verdict
	// ImageIDs has the imageID of each started container, by the image in its spec.
	ImageIDs map[string][]string
	// NeverRun are the applied images that a finished pod was given too late to run them.
	NeverRun []string
	// Idle says that the object wants no pods at present, as a CronJob does not.
	Idle bool
	// Gaps are what the object shows to be wrong though it may be ready.
	Gaps []verdict.Gap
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
