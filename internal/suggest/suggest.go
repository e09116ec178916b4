// Package suggest finds the word that a mistyped one was meant to be.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice closest to word, and whether it is close enough to be a typo.
func Nearest(word string, choices []string) (nearest string, typo bool) {
	const longest = 300 // no name is longer, and the distance is quadratic
	word = word[:min(len(word), longest)]
	best := 0
	for _, choice := range choices {
		if d := Distance(word, choice); nearest == "" || d < best {
			nearest, best = choice, d
		}
	}
	return nearest, nearest != "" && (best <= 1 || best == 2 && len(word) >= 8)
}

// Similar is Nearest for the names of objects, which also differ by a prefix or a suffix, as api does from shop-api.
func Similar(name string, choices []string) (nearest string, alike bool) {
	choices = slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == name })
	nearest, alike = Nearest(name, choices)
	if alike || nearest != "" && Distance(name, nearest) <= len(name)/4 {
		return nearest, true
	}
	nearest, _ = Nearest(name, slices.DeleteFunc(choices, func(choice string) bool {
		return min(len(choice), len(name)) < 3 || !strings.Contains(choice, name) && !strings.Contains(name, choice)
	}))
	return nearest, nearest != ""
}

// Distance is the edit distance. It counts two swapped letters as one edit.
func Distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return d
}
