package change

import "time"

// Owner says whose a fault is. Only a fault that is Yours ends a wait.
type Owner int

const (
	// Unknown is a fault that may belong to the change or to what the change replaces.
	Unknown Owner = iota
	// Earlier is a fault of another version, which is usually the one that the change replaces.
	Earlier
	// Yours is a fault of the change that the wait is for.
	Yours
)

// Subject is what a fault is a fault of.
type Subject int

const (
	// OfRun is the fault of something that runs, such as a pod or a Job.
	OfRun Subject = iota
	// OfVersion is a controller's fault that names the version which it was working on.
	OfVersion
	// OfSpec is a controller's fault with the object's present spec, whichever version that has come with.
	OfSpec
	// OfBranch is a controller's fault with whatever it found in the repository when it looked.
	OfBranch
)

// Fault is what the cluster shows of where something that has gone wrong comes from.
type Fault struct {
	Of Subject
	// Version is the one that a controller names. For OfBranch that may be only the branch.
	Version Version
	// Overtaken says that the controller has been offered a newer version than Version.
	Overtaken bool
	// After is the last version that worked with the same spec, if that is known.
	After Version
	// Made is when the pod or the Job was created.
	Made time.Time
	// At is when the last try that has failed is known to have read its inputs.
	At time.Time
	// GaveUp says that the controller will not try again.
	GaveUp bool
	// Unapplied says that what has failed is not in the cluster: it was never applied, or it has been rolled back.
	Unapplied bool
}

// Phase says how far the controllers above an object have come with the change. A higher one is further from the end.
type Phase int

const (
	// Delivered means that the object has its part of the change, and so has all that is applied with it.
	Delivered Phase = iota
	// Partial means that the object has its part, and that its controller has yet to apply others.
	Partial
	// Underway means that a controller is at work, so that the object may be of either version.
	Underway
	// Outstanding means that the object still has what the change replaces.
	Outstanding
)

// Delivery is how the change comes to an object from above. The zero value is a change that has always been there.
type Delivery struct {
	Phase Phase
	// Began is when a controller began on the change, and Done is when it had applied it.
	Began, Done time.Time
}

// Join returns the delivery of an object that needs both.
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
	// Wanted is the revision that the object must take from a source of its own. It is not set for any other object.
	Wanted Wanted
	// Offered says that the object's source has had that revision.
	Offered bool
	// PushedBy is the earliest time at which the change is known to have been in its repository.
	PushedBy time.Time
	// ByImage says that only images name the change, so that no controller can show that it is working on it.
	ByImage bool
}

// Blame is the only code that says whose a fault is. A fault is yours if it names your revision, or if it is still there
// after your change has arrived.
func Blame(f Fault, a Arrival) Owner {
	yoursHasWorked := a.Wanted.Is(&f.After)
	switch {
	case a.Phase == Outstanding:
		return Earlier
	case f.Of == OfRun:
		// The change may have fixed the ConfigMap or a dependency of an older pod, which only its next run will show.
		return yoursIf(!a.Predates(f.Made) || a.Phase == Delivered && !f.At.Before(a.Done))
	case a.Phase == Underway:
		return Unknown
	case f.Overtaken && yoursHasWorked:
		return Earlier
	case a.Wanted.IsSet() && f.names(a.Wanted.ExpectedRevision):
		return yoursOrEarlier(a.Wanted.Is(&f.Version))
	case f.Overtaken:
		return Earlier
	case a.ByImage:
		return yoursIf(f.GaveUp && !f.Unapplied && !f.At.Before(a.PushedBy))
	case yoursHasWorked && !a.Wanted.Later.AllowsAny(): // so it is a later commit that has failed
		return Earlier
	case f.Of == OfBranch:
		return yoursIf(!f.At.Before(a.PushedBy))
	case a.Wanted.IsSet() && !a.Offered:
		return Earlier
	}
	return yoursIf(f.GaveUp || !f.At.Before(a.Began))
}

// names reports whether the fault says which revision it is of, in a form that can be compared with the expected one.
func (f *Fault) names(expected ExpectedRevision) bool {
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
