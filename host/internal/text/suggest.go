package text

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest ends a message with the choice that a wrong word was probably meant to
// be. It returns "" unless one is close: it holds the word, or about a third of the word is mistyped.
func Suggest(word string, choices []string) string {
	const longestWord, shortestPart = 200, 3 // the distance takes quadratic time
	word = strings.ToLower(Shorten(word, longestWord))
	suggestion, least := "", math.MaxInt
	for _, choice := range choices {
		edits := levenshtein.ComputeDistance(word, strings.ToLower(choice))
		if len(word) >= shortestPart && strings.Contains(strings.ToLower(choice), word) {
			edits -= math.MaxInt32 // a shortened choice is likelier than a mistyped one
		}
		if edits <= (len(word)+2)/3 && edits < least {
			suggestion, least = fmt.Sprintf("; did you mean %q?", choice), edits
		}
	}
	return suggestion
}

// SuggestOrList is Suggest, but lists the choices if none is close.
func SuggestOrList(word string, choices []string) string {
	const longest = 200
	if suggestion := Suggest(word, choices); suggestion != "" || len(choices) == 0 {
		return suggestion
	}
	return "; the choices are " + Shorten(strings.Join(choices, ", "), longest)
}
