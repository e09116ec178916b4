package change

import "testing"

func TestAddressesOfOneRepositoryAreEqual(t *testing.T) {
	seen := map[string]bool{}
	for _, forms := range [][]string{
		{"https://github.com/acme/shop", " HTTPS://GitHub.com/Acme/Shop.git/", "git@github.com:acme/shop.git", "ssh://git@ssh.github.com:443/acme/shop"},
		{"https://github.com/acme/shop-config", "https://user:password@github.com/acme/shop-config.git"},
		{"https://gitlab.com/acme/shop", "oci://gitlab.com/acme/shop", "gitlab.com/acme/shop"},
		{"https://acme@dev.azure.com/acme/web/_git/shop", "git@ssh.dev.azure.com:v3/acme/web/shop"},
		{"https://git.example.com/scm/web/shop.git", "ssh://git@git.example.com:7999/web/shop.git"},
	} {
		want := RepositoryOf(forms[0])
		if seen[want] {
			t.Errorf("%s is taken for another repository, %s", forms[0], want)
		}
		seen[want] = true
		for _, form := range forms {
			if got := RepositoryOf(form); got != want {
				t.Errorf("%q gives %q, want %q", form, got, want)
			}
		}
	}
}

func TestPlacesThatGiveTheSameRevisions(t *testing.T) {
	at := func(ref string) Place { return Place{Repository: "r", Ref: ref} }
	for _, c := range []struct {
		a, b Place
		same bool
	}{
		{at("main"), at("main"), true},
		{at(DefaultBranch), at("master"), true},
		{at(DefaultBranch), at("staging"), false},
		{at("main"), at("master"), false},
		{at("main"), Place{Repository: "other", Ref: "main"}, false},
		{Place{Object: "a"}, Place{Object: "a", Repository: "r"}, true},
		{Place{Object: "a"}, Place{Object: "b"}, false},
		{Place{}, Place{}, false},
	} {
		if c.a.SameAs(c.b) != c.same || c.b.SameAs(c.a) != c.same {
			t.Errorf("%+v and %+v: want %t", c.a, c.b, c.same)
		}
	}
}
