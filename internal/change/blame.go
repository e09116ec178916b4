package change

import "time"

// Owner says which change caused a fault. Only a fault that is Yours ends a wait.
type Owner int

const (
	// Unknown is a fault that may belong to the change or to what the change replaces.
	Unknown Owner = iota
	// Earlier is a fault of another version, which is usually the one that the change replaces.
	Earlier
	// Yours is a fault of the change that the wait is for.
	Yours
)

// Subject says what has failed: something that runs, a version, a spec or a branch.
type Subject int

const (
	// OfRun is the fault of something that runs, such as a pod or a Job.
	OfRun Subject = iota
	// OfVersion is a controller's fault that names the version which it was working on.
	OfVersion
	// OfSpec is a controller's fault with the object's current spec, whichever version brought that spec.
	OfSpec
	// OfBranch is a controller's fault with whatever commit it found at its last fetch. The fault names no commit.
	OfBranch
)

// Fault is what the cluster shows about the origin of an error.
type Fault struct {
	Of Subject
	// Version is the version that the controller names in the error. For OfBranch it may be only the branch's name.
	Version Version
	// Overtaken says that the controller has been offered a newer version than Version.
	Overtaken bool
	// After is the last version that worked with the same spec, if that is known.
	After Version
	// Made is when the pod or the Job was created.
	Made time.Time
	// At is a time at which the last failed attempt is known to have read its inputs.
	At time.Time
	// GaveUp says that the controller will not try again.
	GaveUp bool
	// Unapplied says that what has failed is not in the cluster: it was never applied, or it has been rolled back.
	Unapplied bool
}

// Phase says how far the controllers above an object have got with the change. A higher value means less progress.
type Phase int

const (
	// Delivered means that the object has its part of the change, and so does every object that is applied with it.
	Delivered Phase = iota
	// Partial means that the object has its part of the change, but its controller has yet to apply other objects.
	Partial
	// Underway means that a controller is at work, so that the object may be of either version.
	Underway
	// Outstanding means that the object still has what the change replaces.
	Outstanding
)

// Delivery says how far and when the controllers above an object have applied the change to it. The zero value means
// that the object has always had the change.
type Delivery struct {
	Phase Phase
	// Began is when a controller started to apply the change, and Done is when it finished.
	Began, Done time.Time
}

// Join combines two deliveries that an object needs. The result has the later times and the less advanced phase.
func (d Delivery) Join(other Delivery) Delivery {
	if other.Began.After(d.Began) {
		d.Began = other.Began
	}
	if other.Done.After(d.Done) {
		d.Done = other.Done
	}
	d.Phase = max(d.Phase, other.Phase)
	return d
}

// Predates reports whether something that was made at this time is older than the change.
func (d Delivery) Predates(made time.Time) bool { return made.Before(d.Began) }

// Arrival is all that is known of the change at the object that has a fault.
type Arrival struct {
	Delivery
	// Wanted is the revision that the object must get from its own source. It is not set if the object need not.
	Wanted Wanted
	// Offered says that the object's source has had that revision.
	Offered bool
	// PushedBy is the earliest time at which the change is known to have been in its repository.
	PushedBy time.Time
	// ByImage says that the wait names the change only by images, so no controller can show that it is working on the
	// change.
	ByImage bool
}

// Blame is the only code that decides which change caused a fault. A fault is yours if it names your revision, or if it
// is still there after your change has arrived. Under expect-revision the times are the cluster's own, so a job that is
// run again gets the same verdict.
func Blame(f Fault, a Arrival) Owner {
	yoursHasWorked := a.Wanted.Is(&f.After)
	switch {
	case a.Phase == Outstanding:
		return Earlier
	case f.Of == OfRun:
		// The change may have fixed the ConfigMap or a dependency of an older pod. So an older pod's fault is yours
		// only if the pod has failed again since the change was applied.
		return yoursIf(!a.Predates(f.Made) || a.Phase == Delivered && !f.At.Before(a.Done))
	case a.Phase == Underway:
		return Unknown
	case f.Overtaken && yoursHasWorked:
		return Earlier
	case a.Wanted.IsSet() && f.namesComparableRevision(a.Wanted.ExpectedRevision):
		return yoursOrEarlier(a.Wanted.Is(&f.Version))
	case f.Overtaken:
		return Earlier
	case a.ByImage:
		// A failed build, sync or hook may be the previous commit's, since nothing ties it to an image. It is yours
		// only if the controller has given up during the wait on something that it has applied.
		return yoursIf(f.GaveUp && !f.Unapplied && !f.At.Before(a.PushedBy))
	case yoursHasWorked && !a.Wanted.Later.AllowsAny(): // a later commit has failed
		return Earlier
	case f.Of == OfBranch:
		return yoursIf(!f.At.Before(a.PushedBy))
	case a.Wanted.IsSet() && !a.Offered:
		return Earlier
	}
	return yoursIf(f.GaveUp || !f.At.Before(a.Began))
}

// namesComparableRevision reports whether the fault names a revision that can be compared with the expected revision.
func (f *Fault) namesComparableRevision(expected ExpectedRevision) bool {
	return f.Version.ID != "" && (f.Of == OfVersion || f.Version.Revision.ComparesWith(expected))
}

func yoursIf(known bool) Owner {
	if known {
		return Yours
	}
	return Unknown
}

func yoursOrEarlier(yours bool) Owner {
	if yours {
		return Yours
	}
	return Earlier
}
