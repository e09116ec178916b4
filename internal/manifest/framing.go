package manifest

import (
	"bytes"
	"slices"
)

// blankToolOutput blanks the lines that Helm and kubectl print around manifests, such as warnings and release notes.
// Line numbers do not change.
func blankToolOutput(text []byte) []byte {
	release := hasLine(text, "NAME: ") && hasLine(text, "MANIFEST:") // helm --dry-run, or helm get all
	remarks := []string{"Pulled: ", "Digest: ", "Warning: ", "WARNING: "}
	if !release && !slices.ContainsFunc(remarks, func(prefix string) bool { return hasLine(text, prefix) }) {
		return text
	}
	kept := make([]byte, 0, len(text))
	inManifests, pastManifests := !release, false
	for line := range bytes.Lines(text) {
		switch word := string(bytes.TrimRight(line[:min(len(line), 20)], " \n")); {
		case release && !pastManifests && (word == "HOOKS:" || word == "MANIFEST:"):
			inManifests, line = true, []byte("---\n")
		case release && inManifests && word == "NOTES:":
			inManifests, pastManifests, line = false, true, []byte("\n")
		case !inManifests || slices.ContainsFunc(remarks, func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }):
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return kept
}

func hasLine(text []byte, prefix string) bool {
	return bytes.HasPrefix(text, []byte(prefix)) || bytes.Contains(text, []byte("\n"+prefix))
}
