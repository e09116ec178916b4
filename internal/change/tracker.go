package change

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewait/kubewait/internal/verdict"
)

// maxVersions is how many of an object's versions are remembered.
const maxVersions = 10

// Tracker follows the expected change through one object, from one Report to the next. It says whether the
// object has the change, and leaves faults to Blame. The zero value has seen nothing.
type Tracker struct {
	stage Stage
	// held is the version that the wait is for. It is set once the object has had that version.
	held struct {
		id, name, content, manifests string
		number                       int
		// images are the version's images that match expect-image.
		images []string
	}
	// attempted is set once a controller has started on the expected revision. replaces is the ID of the version that
	// was applied at that time.
	attempted bool
	replaces  string
	// earlier are the contents of the versions before the held version. A return to any of them is a rollback.
	earlier []string
	// proven are the images that a container has shown to have an expected digest.
	proven []string
	// revisions are the names of the revisions that have been seen, for the message of a timeout.
	revisions []string
}

// Observation is what a Tracker makes of one Report.
type Observation struct {
	Progress
	// Verdict stands in place of the wait's conditions at the stages from Awaited to Replaced.
	Verdict verdict.Verdict
	Images  ImageMatch
	// Arrived names the expected change once the object has it, as in "image nginx:2".
	Arrived string
	// Later describes a later commit that counts as the expected commit.
	Later string
	// Change describes a version that has replaced the held version. BrokePin says that the new version also meets the
	// expectation, so the stage is Replaced only because of Pin.
	Change   string
	BrokePin bool
}

// Stage returns the stage of the last report.
func (t *Tracker) Stage() Stage { return t.stage }

// Holds reports whether the object has had the version that the wait is for.
func (t *Tracker) Holds() bool { return t.held.id != "" }

// HoldsOtherThan reports whether the object has had the version that the wait is for, and that version has another ID.
func (t *Tracker) HoldsOtherThan(id string) bool { return t.held.id != "" && t.held.id != id }

// Observe takes the object's next report.
func (t *Tracker) Observe(want Expectation, r *Report) (o Observation) {
	o.Images = want.Images.match(r, t.held.images, t.proven)
	for _, image := range o.Images.proven {
		t.proven = remember(t.proven, image)
	}
	if o.Items, o.Shown, o.Idle = o.Images.repositories, o.Images.matched, r.Idle; want.Revision.IsSet() {
		o.Items, o.Shown = append(o.Items, RevisionItem), append(o.Shown, RevisionItem)
	}
	if !want.Revision.IsSet() && r.Applied.ID == "" {
		return o
	}
	wanted := t.Wanted(want)
	attempted, reverted := wanted.Is(&r.Attempted), !want.IsOffered && r.Applied.Revision.Reverts(want.Revision)
	applied := (!wanted.IsSet() || wanted.Is(&r.Applied)) &&
		len(o.Images.Other) == 0 && (len(o.Images.Expected) > 0 || len(t.held.images) == 0)
	if want.Revision.IsSet() {
		t.revisions = remember(remember(t.revisions, r.Applied.Name), r.Attempted.Name)
	}
	switch {
	case reverted:
		o.Stage, o.Verdict = Replaced, verdict.Failedf(verdict.RolledBack, "it has %s, which reverts %s", r.Applied.Name, want.Revision)
	case len(o.Images.Other) > 0 && !wanted.IsSet() && o.Images.wanted.matchAny(r.Undone.Images):
		o.Stage, o.Verdict = Replaced, rolledBackFrom(o.Images.wanted, r)
	case !applied && !attempted && !want.IsOffered && r.Applied.Revision.Displaces(want.Revision):
		o.Stage, o.Verdict = Replaced, supersededInFile(want.Revision, r)
	case !applied && !attempted && t.hasLostChange(want, r):
		t.becomeReplaced(&o, want, r)
	case want.OnChange == Pin && t.HoldsOtherThan(r.Applied.ID):
		t.becomeReplaced(&o, want, r)
		o.BrokePin = true
	case applied:
		t.becomeApplied(&o, want, r)
	case attempted:
		t.becomeApplying(&o, want, r)
	default:
		t.becomeAwaited(&o, want, r)
	}
	if r.Manifest && o.Stage == Applied && len(o.Shown) == 0 { // its objects will say whether they run pods
		o.Idle = true
	}
	if t.stage = o.Stage; o.Stage != Replaced && !r.Applied.Revision.isInDoubt(want.Revision) {
		t.earlier = remember(t.earlier, r.Applied.content())
	}
	return o
}

// Wanted is the expected revision, together with what one object has shown to be equivalent to it. The zero value
// matches no version.
type Wanted struct {
	ExpectedRevision
	id, manifests, standIn string
}

// Wanted returns the revision of an expectation as this object knows it.
func (t *Tracker) Wanted(want Expectation) Wanted {
	return Wanted{want.Revision, t.held.id, t.held.manifests, want.StandIn}
}

// Is reports whether a version is the expected revision, or a later revision with the same manifests. A version that
// has once matched the expected name still matches by its ID when the controller reports it under another name.
func (w Wanted) Is(v *Version) bool {
	if !w.IsSet() || v.Revision.Reverts(w.ExpectedRevision) {
		return false
	}
	return v.Revision.Is(w.ExpectedRevision) || v.SameManifestsAs.Is(w.ExpectedRevision) || v.Revision.Is(ExpectedRevision{Text: w.standIn}) ||
		w.id != "" && w.id == v.ID || w.manifests != "" && w.manifests == v.Manifests
}

// describeLater names both commits if the version is a later commit that counts as the expected commit.
func describeLater(expected ExpectedRevision, v *Version) string {
	switch match := v.Revision.Match(expected); {
	case match == expected.Text || len(v.Revision.commits) == 0:
		return ""
	case match != "":
		return fmt.Sprintf("the later commit %.7s contains %s", match, expected)
	}
	return fmt.Sprintf("%s leaves the manifests of %s as they were", v.Name, expected)
}

// AmongPods returns the observation of an object that only lists the images of its pods, such as an Application whose
// destination cannot be read. Pods come and go, so an expected image that has left the list is awaited again, and the
// wait times out instead of failing as Superseded. The list includes finished pods, so a finished pod with an earlier
// tag holds up the wait until it is deleted, and a CronJob that has not run shows no image.
func (list Images) AmongPods(images []string) (o Observation) {
	o.Images = list.match(&Report{Applied: Version{Images: images}}, nil, nil)
	o.Items, o.Shown = o.Images.repositories, o.Images.matched
	other := strings.Join(o.Images.Other, ", ")
	switch {
	case len(o.Items) == 0:
	case len(o.Shown) < len(o.Items):
		o.Stage, o.Verdict = Awaited, verdict.Pendingf(verdict.AwaitingChange, "its pods have the image %s, and %s is expected", other, o.Images.wanted)
	case other != "":
		o.Stage, o.Verdict = Applying, verdict.Pendingf(verdict.RollingOut, "some of its pods still have the image %s", other).
			WithAdvice("finished pods count too, such as those of a CronJob's earlier runs; cluster-contexts lets kubewait tell them apart")
	default:
		o.Stage = Applied
	}
	if o.Stage > Awaited {
		o.Arrived = "image " + strings.Join(o.Images.Expected, ", ")
	}
	return o
}

func remember(list []string, text string) []string {
	if text == "" || len(list) == maxVersions || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// hasLostChange reports whether an object that lacks the expected change had the change earlier, or has skipped it.
func (t *Tracker) hasLostChange(want Expectation, r *Report) bool {
	const maxDigits = 6 // seven digits may be a commit
	number, _ := strconv.Atoi(want.Revision.Text)
	switch {
	case r.Applied.ID == "" || r.Applied.Revision.isInDoubt(want.Revision):
		return false
	case len(t.held.images) > 0 && !r.Manifest: // the same images with another digest are not a new version
		return slices.ContainsFunc(t.held.images, func(image string) bool { return !slices.Contains(r.Applied.Images, image) })
	case t.held.id != "":
		return t.HoldsOtherThan(r.Applied.ID)
	case t.attempted:
		return r.Applied.ID != t.replaces
	}
	return len(want.Revision.Text) <= maxDigits && number > 0 && number < r.Applied.Number
}

func (t *Tracker) becomeAwaited(o *Observation, want Expectation, r *Report) {
	if !t.attempted && !t.Holds() {
		t.earlier = remember(t.earlier, r.Attempted.content())
	}
	o.Stage, o.Verdict = Awaited, awaitedVerdict(want, r, o.Images, t.revisions)
}

func (t *Tracker) becomeApplying(o *Observation, want Expectation, r *Report) {
	if !t.attempted {
		t.attempted, t.replaces = true, r.Applied.ID
	}
	t.held.manifests = cmp.Or(r.Attempted.Manifests, t.held.manifests)
	o.Later = describeLater(want.Revision, &r.Attempted)
	o.Stage, o.Verdict = Applying, verdict.Pendingf(verdict.RollingOut, "it is applying %s", r.Attempted.Name)
}

// becomeApplied also handles an object that no expectation applies to, which stays Unrelated. With no expectation at
// all, the wait is for the version that the object has.
func (t *Tracker) becomeApplied(o *Observation, want Expectation, r *Report) {
	if len(o.Items) > 0 {
		o.Stage = Applied
	}
	switch expected := o.Images.Expected; {
	case want.Revision.IsSet() || r.Manifest && len(expected) > 0:
		o.Arrived, o.Later = r.Applied.Name, describeLater(want.Revision, &r.Applied)
	case len(expected) > 0:
		o.Arrived = "image " + strings.Join(expected, ", ")
	case len(want.Images) > 0 || want.OnChange == Adopt:
		return
	}
	t.held.images = o.Images.Expected
	if want.OnChange == Warn && t.HoldsOtherThan(r.Applied.ID) {
		if r.Unsettled.Reason.IsSet() { // the warning waits for the new version's name
			return
		}
		o.Change = describeChange(t.held.name, r)
	}
	t.held.id, t.held.name, t.held.content, t.held.number = r.Applied.ID, r.Applied.Name, r.Applied.content(), r.Applied.Number
	t.held.manifests = cmp.Or(r.Applied.Manifests, t.held.manifests)
}

func (t *Tracker) becomeReplaced(o *Observation, want Expectation, r *Report) {
	o.Stage, o.Change = Replaced, describeChange(cmp.Or(t.held.name, want.Revision.String()), r)
	switch {
	case r.Unsettled.Reason.IsSet():
		o.Verdict = r.Unsettled
	case r.Reused || slices.Contains(t.earlier, r.Applied.content()) && r.Applied.content() != t.held.content || r.Applied.Number < t.held.number:
		o.Verdict = verdict.Failedf(verdict.RolledBack, "%s", o.Change)
		if r.Applied.Origin == "" {
			o.Verdict.Message += ", which is older"
		}
	default:
		o.Verdict = verdict.Failedf(verdict.Superseded, "%s", o.Change).
			WithAdvice("something else has changed it since: another pipeline, a person or a controller" + laterAdvice(want.Revision, r))
	}
}

func rolledBackFrom(expected Images, r *Report) verdict.Verdict {
	v := verdict.Failedf(verdict.RolledBack, "%s has rolled back %s, which had the image %s", r.Applied.Name, r.Undone.Name, expected)
	if r.Undone.Origin != "" {
		v.Message += ": " + r.Undone.Origin
	}
	return v.WithAdvice("to wait for a later upgrade, give its number in expect-revision too")
}

// supersededInFile is the verdict on an object whose later commit has changed a file of the expected one.
func supersededInFile(expected ExpectedRevision, r *Report) verdict.Verdict {
	if r.Unsettled.Reason.IsSet() { // its manifests may yet turn out to be the same
		return r.Unsettled
	}
	later := r.Applied.Revision.overwriting(expected)
	return verdict.Failedf(verdict.Superseded, "it has commit %.7s, which has changed %s again since %s", later.Commit, verdict.Brief(later.File), expected).
		WithAdvice("if any later commit that does not revert yours will do, set allow-later-commits: true")
}

func describeChange(held string, r *Report) string {
	text := held + " was replaced by " + r.Applied.Name
	if len(r.Applied.Images) > 0 && !r.Manifest {
		text = "it was changed again during the wait: " + text
	}
	return strings.TrimSuffix(text+": "+r.Applied.Origin, ": ")
}

func awaitedVerdict(want Expectation, r *Report, images ImageMatch, revisions []string) verdict.Verdict {
	if len(images.Other) > 0 && slices.Contains(r.UnusedImages, images.Other[0]) {
		return verdict.Pendingf(verdict.AwaitingChange, "it was given the image %s too late: it has finished, and will not run again", images.Other[0]).
			WithAdvice("delete the pod and create it again, or use a Job")
	}
	if !want.Revision.IsSet() || r.Applied.Revision.Is(want.Revision) {
		subject := "it"
		if r.Manifest {
			subject = r.Applied.Name
		}
		v := verdict.Pendingf(verdict.AwaitingChange, "%s has the image %s, and %s is expected",
			subject, strings.Join(images.Other, ", "), images.wanted)
		if r.Reused && r.Applied.Origin != "" {
			v.Message += "; it is a rollback: " + r.Applied.Origin
		}
		if images.wanted.HasDigest() {
			v.Advice = "its pods' imageID does not have the expected digest either"
		}
		return v
	}
	v := verdict.Pendingf(verdict.AwaitingChange, "it has %s, and %s is expected",
		cmp.Or(r.Applied.Name+r.Applied.Detail, "applied nothing"), want.Revision)
	if isTooShort(want.Revision.Text) && len(r.Applied.Revision.commits) > 0 {
		v.Message += fmt.Sprintf("; a commit needs at least %d hex digits", shortestCommit)
	}
	switch {
	case len(revisions) == 0 || r.Applied.Number > 0:
	case len(revisions) == 1 && len(r.Applied.Revision.commits) > 0:
		v.Advice = "it has seen no new commit during the wait; check that your commit is on the branch that it follows, then set refresh or wait for its next poll" +
			laterAdvice(want.Revision, r)
	default:
		v.Advice = "during the wait it has had " + strings.Join(revisions, ", ") + laterAdvice(want.Revision, r)
	}
	return v
}

// laterAdvice is for an object that has another commit than the expected one.
func laterAdvice(expected ExpectedRevision, r *Report) string {
	if !expected.IsSet() || len(r.Applied.Revision.commits) == 0 {
		return ""
	}
	return expected.Later.Advice()
}
