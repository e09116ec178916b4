package replay

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestExamplesOfTheReadmeAreRecipes(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	recipes, recipesErr := os.ReadFile("../../docs/recipes.md")
	examples := regexp.MustCompile("(?s)\\*\\*(With [^*]*)\\*\\*(\n```yaml\n.*?```)").FindAllStringSubmatch(string(readme), -1)
	if err != nil || recipesErr != nil || len(examples) != 4 {
		t.Fatalf("found %d examples: %v, %v", len(examples), err, recipesErr)
	}
	for _, example := range examples {
		if !strings.Contains(string(recipes), "### "+example[1]+example[2]) {
			t.Errorf("the recipe %q differs from the README's", example[1])
		}
	}
}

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
