package change

import (
	"testing"
	"time"
)

func TestBlame(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2030, time.January, 1, 0, minute, 0, 0, time.UTC) }
	// The change was pushed at minute 10, and applied from minute 20 to minute 30.
	arrival := func(phase Phase) Arrival {
		return Arrival{Delivery: Delivery{phase, at(20), at(30)}, PushedBy: at(10)}
	}
	wanting := func(phase Phase, offered bool) Arrival {
		a := arrival(phase)
		a.Wanted.Text, a.Offered = "2222222", offered
		return a
	}
	byImage := arrival(Delivered)
	byImage.ByImage = true
	branch := VersionOf(NewRevision("main"))
	for name, c := range map[string]struct {
		fault   Fault
		arrival Arrival
		want    Owner
	}{
		"a pod of a spec that is to be replaced":   {Fault{Made: at(25), At: at(40)}, arrival(Outstanding), Earlier},
		"a new pod while the change is applied":    {Fault{Made: at(25), At: at(25)}, arrival(Underway), Yours},
		"an old pod while the change is applied":   {Fault{Made: at(5), At: at(40)}, arrival(Partial), Unknown},
		"an old pod that has not run again":        {Fault{Made: at(5), At: at(25)}, arrival(Delivered), Unknown},
		"an old pod that has crashed again":        {Fault{Made: at(5), At: at(35)}, arrival(Delivered), Yours},
		"any pod where no change has been seen":    {Fault{Made: at(5)}, Arrival{}, Yours},
		"an error that names the commit":           {Fault{Of: OfVersion, Version: commit("2")}, wanting(Partial, true), Yours},
		"the same, while a parent is at work":      {Fault{Of: OfVersion, Version: commit("2")}, wanting(Underway, true), Unknown},
		"an error that names another commit":       {Fault{Of: OfVersion, Version: commit("1"), At: at(40)}, wanting(Delivered, true), Earlier},
		"an error of a commit that was overtaken":  {Fault{Of: OfVersion, Version: commit("7"), Overtaken: true, GaveUp: true}, arrival(Delivered), Earlier},
		"a branch that did not render before":      {Fault{Of: OfBranch, Version: branch, At: at(5)}, wanting(Delivered, false), Unknown},
		"a branch that does not render since":      {Fault{Of: OfBranch, Version: branch, At: at(15)}, wanting(Delivered, false), Yours},
		"a branch that rendered at the commit":     {Fault{Of: OfBranch, Version: branch, At: at(40), After: commit("2")}, wanting(Delivered, false), Earlier},
		"a spec, before the source has the commit": {Fault{Of: OfSpec, At: at(40), GaveUp: true}, wanting(Delivered, false), Earlier},
		"a spec that has not been tried again":     {Fault{Of: OfSpec, At: at(5)}, wanting(Delivered, true), Unknown},
		"a spec that has failed again":             {Fault{Of: OfSpec, At: at(25)}, wanting(Delivered, true), Yours},
		"a spec that will not be tried again":      {Fault{Of: OfSpec, At: at(5), GaveUp: true}, arrival(Delivered), Yours},
		"under an image, a failure in the wait":    {Fault{Of: OfVersion, At: at(15), GaveUp: true}, byImage, Yours},
		"under an image, one from before":          {Fault{Of: OfVersion, At: at(5), GaveUp: true}, byImage, Unknown},
		"under an image, one that is rolled back":  {Fault{Of: OfVersion, At: at(15), GaveUp: true, Unapplied: true}, byImage, Unknown},
	} {
		if got := Blame(c.fault, c.arrival); got != c.want {
			t.Errorf("%s: got the owner %d, want %d", name, got, c.want)
		}
	}
}
