// Package suggest finds the word that a mistyped one was meant to be.
package suggest

import (
	"slices"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice closest to word, and whether it is close enough to be a slip of the fingers.
func Nearest(word string, choices []string) (nearest string, slip bool) {
	const longest = 300 // no name is longer, and the distance is quadratic
	word = word[:min(len(word), longest)]
	best := 0
	for _, choice := range choices {
		if d := distance(word, choice); nearest == "" || d < best {
			nearest, best = choice, d
		}
	}
	return nearest, nearest != "" && (best <= 1 || best == 2 && len(word) >= 8)
}

// distance counts two swapped letters as one slip.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return d
}
