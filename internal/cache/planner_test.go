package cache

import (
	"errors"
	"fmt"
	"testing"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
)

func times[T any](n int, item func(suffix string) T) (items []T) {
	for i := range n {
		items = append(items, item(fmt.Sprint(i)))
	}
	return items
}

func TestFirstNeedsShareTheNarrowestStream(t *testing.T) {
	pods := func(selector string) Need { return labelled(kinds.Pod, selector) }
	web, api := named(kinds.Deployment, "shop", "web"), named(kinds.Deployment, "shop", "api")
	app := func(i string) Need { return pods("app=" + i) }
	secret := func(i string) Need { return named(kinds.Secret, "shop", "s"+i) }
	wholeSecret := func(i string) Need {
		n := secret(i)
		n.Whole = true
		return n
	}
	listSecret := func(i string) string { return "list secrets shop s" + i }
	alone := named(kinds.ConfigMap, "shop", "record")
	alone.Alone = true
	for name, test := range map[string]struct {
		needs []Need
		calls []string
	}{
		"one name":       {[]Need{web}, []string{"list deployments shop web"}},
		"one name twice": {[]Need{web, web}, []string{"list deployments shop web"}},
		"two names":      {[]Need{web, api}, []string{"list deployments shop"}},
		"two kinds":      {[]Need{web, pods("app=web")}, []string{"list deployments shop web", "list pods shop app=web"}},
		"two namespaces": {
			[]Need{web, named(kinds.Deployment, "blog", "web")},
			[]string{"list deployments shop web", "list deployments blog web"},
		},
		"selectors are merged by the keys that all have": {
			[]Need{pods("app=web,env=prod,tier=front"), pods("app=api,env=prod")},
			[]string{"list pods shop app in (api,web),env in (prod)"},
		},
		"selectors with no key in common": {[]Need{pods("app=web"), pods("tier=front")}, []string{"list pods shop"}},
		"a selector beside a name": {
			[]Need{pods("app=web"), named(kinds.Pod, "shop", "debug")}, []string{"list pods shop"},
		},
		"the most selectors": {times(maxMerged, app), []string{"list pods shop app in (0,1,2,3,4,5,6,7)"}},
		"too many selectors": {times(maxMerged+1, app), []string{"list pods shop"}},
		"Secrets by name":    {times(maxNamedSecrets, secret), times(maxNamedSecrets, listSecret)},
		"Secrets by label": {
			[]Need{labelled(kinds.Secret, "name=api"), labelled(kinds.Secret, "name=web")},
			[]string{"list secrets shop name=api", "list secrets shop name=web"},
		},
		"the metadata of too many Secrets": {times(maxNamedSecrets+1, secret), []string{"list secrets shop"}},
		"the data of too many Secrets":     {times(maxNamedSecrets+1, wholeSecret), times(maxNamedSecrets+1, listSecret)},
		"a need that asks to be alone": {
			[]Need{alone, named(kinds.ConfigMap, "shop", "settings")},
			[]string{"list configmaps shop record", "list configmaps shop settings"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.serve(test.needs...)
			f.requiresCalls(test.calls...)
		})
	}
}

func TestNeedWaitsForGrant(t *testing.T) {
	f, l := newFixture(t), &listener{}
	if s := f.Serve(named(kinds.Pod, "shop", "web"), l); s != nil {
		t.Errorf("got the stream %d before Grant", s.ID)
	}
	f.requiresCalls()
	if first, second := f.Grant(), f.Grant(); !first || second {
		t.Errorf("Grant reported %t and then %t", first, second)
	}
	f.requiresHeard(l, "stream")
}

func TestLaterNeedsShareOneUnfilteredStream(t *testing.T) {
	f := newFixture(t)
	narrow := f.serve(labelled(kinds.Pod, "app=web"))[0]
	wide := f.serve(labelled(kinds.Pod, "app=api"))[0]
	got := f.serve(labelled(kinds.Pod, "app=web"), labelled(kinds.Pod, "app=db"), named(kinds.Pod, "shop", "debug"))
	f.requiresCalls("list pods shop app=web", "list pods shop")
	if got[0] != narrow || got[1] != wide || got[2] != wide {
		t.Errorf("got the streams %d, %d and %d", got[0].ID, got[1].ID, got[2].ID)
	}
}

func TestPodsAreListedAlongsideManyDeployments(t *testing.T) {
	deployment := func(name string) Need {
		n := named(kinds.Deployment, "shop", name)
		n.Next = named(kinds.Pod, "shop", "").Scope
		return n
	}
	pods := func(i string) Need { return labelled(kinds.Pod, "app="+i) }

	few := newFixture(t)
	few.serve(times(maxMerged, deployment)...)
	few.requiresCalls("list deployments shop")

	many := newFixture(t)
	many.serve(times(maxMerged+1, deployment)...)
	many.requiresCalls("list deployments shop", "list pods shop")
	many.serve(times(maxMerged+1, pods)...)
	many.requiresCalls()

	all := newFixture(t)
	all.serve(deployment(""))
	all.serve(pods("web"))
	all.requiresCalls("list deployments shop", "list pods shop", "stop 2", "list pods shop app=web")

	arrived := newFixture(t)
	arrived.serve(deployment(""))
	ahead := arrived.prefetched[deployment("").Next]
	ahead.Listed(cluster.List{})
	for _, app := range []string{"web", "api"} {
		if arrived.ServeLabelled(Need{Scope: ahead.Scope, Labels: map[string]string{"app": app}}, &listener{}) != ahead {
			t.Errorf("the pods of %s are not served at once by the list that has arrived", app)
		}
	}
	arrived.requiresCalls("list deployments shop", "list pods shop")

	unused := newFixture(t)
	unused.serve(deployment(""))
	unused.after(idleLimit).Maintain(false)
	if s := unused.serve(times(maxMerged+1, pods)...)[0]; s.State() != Opening {
		t.Errorf("pods that are needed late get a stream in the state %d", s.State())
	}
}

func TestLaterSecretsAreStillReadByName(t *testing.T) {
	f := newFixture(t)
	f.serve(named(kinds.Secret, "shop", "tls"))
	f.serve(named(kinds.Secret, "shop", "token"))
	f.requiresCalls("list secrets shop tls", "list secrets shop token")
}

func TestStreamOfMetadataDoesNotServeWholeObjects(t *testing.T) {
	f, whole := newFixture(t), named(kinds.ConfigMap, "shop", "record")
	whole.Whole = true
	f.serve(named(kinds.ConfigMap, "shop", ""))
	if s := f.serve(whole)[0]; !s.Scope.Whole {
		t.Errorf("got a stream of %+v", s.Scope)
	}
}

func TestDeniedNamespaceFallsBackToNames(t *testing.T) {
	f := newFixture(t)
	needs := []Need{named(kinds.Deployment, "shop", "web"), named(kinds.Deployment, "shop", "api")}
	f.serve(needs...)[0].Deny("list", errors.New("forbidden"))
	f.serve(needs...)[0].Deny("list", errors.New("forbidden"))
	got := f.serve(needs...)
	f.requiresCalls("list deployments shop", "list deployments shop web", "list deployments shop api")
	if got[0].State() != Denied || got[1].State() != Opening {
		t.Errorf("got the states %d and %d", got[0].State(), got[1].State())
	}
}

func TestManyNamespacesShareOneList(t *testing.T) {
	across := func(kind kinds.Resource, n int) ([]Need, []string) {
		return times(n, func(i string) Need { return named(kind, "team"+i, "web") }),
			times(n, func(i string) string { return "list " + kind.Plural + " team" + i + " web" })
	}
	for kind, namespaces := range map[kinds.Resource]int{kinds.Pod: manyNamespaces - 1, kinds.Secret: manyNamespaces} {
		f := newFixture(t)
		needs, separately := across(kind, namespaces)
		f.serve(needs...)
		f.requiresCalls(separately...)
	}

	f := newFixture(t)
	needs, separately := across(kinds.Deployment, manyNamespaces)
	shared := f.serve(needs...)[0]
	f.serve(named(kinds.Deployment, "later", "web"))
	f.requiresCalls("list deployments limited")

	shared.Deny("list", errors.New("forbidden"))
	f.serve(needs...)
	f.requiresCalls(separately...)

	// The list was perhaps denied only for its limit, so a need for the whole cluster gets one without a limit.
	f.serve(named(kinds.Deployment, "", ""))
	f.requiresCalls("list deployments")
}
