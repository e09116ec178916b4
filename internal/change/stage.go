package change

import "slices"

// Stage is how far the expected change has come in one object. Of several objects, the lowest stage holds the change
// up.
type Stage int

const (
	// Unrelated means that no expectation is about the object. It is judged as it stands.
	Unrelated Stage = iota
	// Awaited means that the object still has what the change replaces. Nothing in it or below it is blamed.
	Awaited
	// Applying means that a controller is at work on the change.
	Applying
	// Failed means that a controller has failed to apply the change. It may try again.
	Failed
	// Replaced means that the object had the change, and now has another version.
	Replaced
	// Applied means that the object has the change, so the wait's conditions are evaluated on it.
	Applied
	// Serving means that the object has the change and meets the conditions, and so do its required children.
	Serving
)

// String is the stage's name in a report.
func (s Stage) String() string {
	return [...]string{"", "awaited", "applying", "failed", "replaced", "applied", "serving"}[s]
}

// RevisionItem is the entry of Progress.Items that stands for expect-revision. The other entries are repositories of
// expect-image, which always have a slash and so cannot collide with it.
const RevisionItem = "revision"

// Progress is how far the expected change has come in an object and in what it manages.
type Progress struct {
	Stage Stage
	// Items are the parts of the expectation that apply to these objects. Shown are the items that at least one of the
	// objects has been seen to have. An object with no pod cannot show a digest.
	Items, Shown []string
	// Idle is set if all the objects that the change is about want no pods at present, like a CronJob or a Deployment
	// with no replicas. An object that has the expected revision is never idle.
	Idle bool
}

// Join adds the progress of a child that its parent has to wait for.
func (p Progress) Join(child Progress) Progress {
	if child.Stage != Unrelated {
		p.Idle = child.Idle && (p.Idle || p.Stage == Unrelated)
	}
	if p.Stage == Unrelated || child.Stage != Unrelated && child.Stage < p.Stage {
		p.Stage = child.Stage
	}
	p.Items, p.Shown = union(p.Items, child.Items), union(p.Shown, child.Shown)
	return p
}

func union(set, more []string) []string {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}

// WithConditionsMet moves between Applied and Serving, by whether the objects meet the wait's conditions.
func (p Progress) WithConditionsMet(met bool) Progress {
	switch {
	case p.Stage == Applied && met:
		p.Stage = Serving
	case p.Stage == Serving && !met:
		p.Stage = Applied
	}
	return p
}
