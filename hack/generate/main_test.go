package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, generate := range generators() {
		have, err := os.ReadFile(root + path)
		if diff := cmp.Diff(generate(string(have)), string(have)); diff != "" || err != nil {
			t.Errorf("%s has drifted; run `make generate` (-want +have): %v\n%s", path, err, diff)
		}
	}
}
