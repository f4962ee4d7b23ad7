// Package spell suggests the name that a person probably meant.
package spell

import (
	"fmt"
	"strings"
)

// Nearest returns the known name that is closest to word, or "" if none is close.
func Nearest(word string, known []string) string {
	const longest = 200 // nobody has typed more by hand, and the distance takes quadratic time
	nearest, least := "", 2+len(word)/4
	for _, name := range known {
		if len(word) > min(longest, len(name)+least) || len(name) > len(word)+least {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(name)); d < least {
			nearest, least = name, d
		}
	}
	return nearest
}

// Hint ends an error about an unknown word: it offers the nearest name, or else a few that exist.
func Hint(word string, known []string) string {
	const listable = 12
	if nearest := Nearest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %s?", nearest)
	}
	if len(known) == 0 || len(known) > listable {
		return ""
	}
	return "; known are " + strings.Join(known, ", ")
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	var older, last, row []int
	for i := range len(a) + 1 {
		older, last, row = last, row, make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], last[j], row[j-1])
			default:
				row[j] = 1 + min(last[j-1], last[j], row[j-1])
			}
		}
	}
	return row[len(b)]
}
