package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatToolsPrint(t *testing.T) {
	const web, hook = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n", "apiVersion: v1\nkind: Pod\nmetadata: {name: hook}\n"
	for text, want := range map[string]string{
		"Pulled: example.com/shop:1\nDigest: sha256:00\n---\n" + web: "Service/web",
		"Release \"shop\" does not exist. Installing it now.\nNAME: shop\nLAST DEPLOYED: Mon 10:00\nHOOKS:\n---\n" + hook + "MANIFEST:  \n---\n" + web + "\nNOTES:\n1. Run: [\nMANIFEST:\n{": "Pod/hook, Service/web",
		"Warning: v1 Endpoints is deprecated\npod/a replaced\npod \"b\" deleted from shop namespace\npod/c pruned\npod/d patched (no change)\n":                                              "pod/a, pod/d",
		"deployment.apps/a image updated\r\ndeployment.apps/b rolled back\r\n":                                                                                                               "deployment.apps/a, deployment.apps/b",
	} {
		if got, err := read(t, strings.NewReader(text)); err != nil || got != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"pod/c pruned\n", "Warning: nothing\n", "pod/a created\nError from server (Forbidden): no\n"} {
		if got, err := read(t, strings.NewReader(text)); err == nil {
			t.Errorf("%q read as %q", text, got)
		}
	}
}

func TestOtherFilesAreSkippedOnlyInAFolder(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("shop.yaml", chart)
	write("values.yaml", "replicas: 2\n")
	write("Chart.yaml", "apiVersion: v2\nname: shop\n")
	write("kustomization.yaml", "namePrefix: a-\n")
	r := &Reader{}
	if entries, err := r.Read(t.Context(), []string{folder}, false); err != nil || len(entries) != 2 || len(r.Notes) != 3 || len(r.Kustomizations) != 1 {
		t.Errorf("got %v, %v, %q", entries, err, r.Notes)
	}
	if _, err := r.Read(t.Context(), []string{folder, filepath.Join(folder, "values.yaml")}, false); err == nil {
		t.Error("a values.yaml that was named was accepted")
	}
	write("typo.yaml", "apiVersion: v1\nknd: Pod\nmetadata: {name: a}\n")
	if _, err := r.Read(t.Context(), []string{folder}, false); err == nil {
		t.Error("an object with no kind was skipped")
	}
}
