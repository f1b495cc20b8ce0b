// Package text makes strangers' text safe to show, and suggests corrections.
package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Printable spells out, as Go escapes, whatever could steer a terminal or
// reorder a line: control characters, direction marks and invalid UTF-8.
func Printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// Shorten cuts s to at most limit bytes, between characters, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Nearest returns the choice that is fewest edits from word; the first, in a
// tie. If word is a part of some choices, it is taken to be short for one of those.
func Nearest(word string, choices []string) string {
	const longestWord = 200 // the distance takes quadratic time
	word = strings.ToLower(Shorten(word, longestWord))
	const shortestPart = 3
	lacksWord := func(choice string) bool { return !strings.Contains(strings.ToLower(choice), word) }
	if longer := slices.DeleteFunc(slices.Clone(choices), lacksWord); len(word) >= shortestPart && len(longer) > 0 {
		choices = longer
	}
	nearest, least := "", 0
	for i, choice := range choices {
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(choice)); i == 0 || edits < least {
			nearest, least = choice, edits
		}
	}
	return nearest
}
