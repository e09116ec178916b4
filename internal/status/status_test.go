package status

import (
	"slices"
	"testing"
)

func TestMatchedListsTargetsAndAllWalksTheTree(t *testing.T) {
	node := func(name, state string, children ...Object) (o Object) {
		o.Name, o.State, o.Children = name, state, children
		return o
	}
	s := Status{Objects: []Object{node("release", "failed", node("web", Met), node("api", "failed")), node("lock", Met)}}
	var all []string
	for o := range s.All {
		all = append(all, o.Name)
	}
	if matched := s.Matched(); len(matched) != 1 || matched[0].Name != "lock" || !slices.Equal(all, []string{"release", "web", "api", "lock"}) {
		t.Errorf("matched %+v of %q", matched, all)
	}
}

func TestSecondsAreWrittenAsANumber(t *testing.T) {
	if data, err := Seconds(1500e6).MarshalJSON(); err != nil || string(data) != "1.5" {
		t.Errorf("got %s, %v", data, err)
	}
}
