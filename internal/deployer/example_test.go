package deployer

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestExampleOfTheDocsCompiles(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```go\n")
	example, _, _ = strings.Cut(example, "```")

	// The overlay puts the example where it may import internal packages.
	source, overlay := filepath.Join(t.TempDir(), "bundle.go"), filepath.Join(t.TempDir(), "overlay.json")
	place, _ := filepath.Abs("bundle/bundle.go")
	replace, _ := json.Marshal(map[string]map[string]string{"Replace": {place: source}})
	for name, data := range map[string]string{source: example, overlay: string(replace)} {
		if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "./bundle").CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
}
