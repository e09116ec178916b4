package replay

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The other recipes run against real controllers, in test/clients.
func TestHelmReleaseRecipe(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("## A HelmRelease\n```sh\nkubewait (.*)\n").FindSubmatch(page)
	if block == nil {
		t.Fatal("there is no such recipe")
	}
	for name, want := range map[string]string{"helmrelease-takes-a-commit": "met", "helmrelease-chart-is-broken": "failed"} {
		s := load(t, name)
		line := strings.NewReplacer("-n shop", "", `"$COMMIT"`, s.pushed[byRevision]).Replace(string(block[1]))
		if got, at := s.run(t, line, 0); string(got.Result) != want || want == "met" && s.serving(t, at) == 0 {
			t.Errorf("%s ends at %s as %s: %s", name, at, got.Result, got.Message)
		}
	}
}
