package render

import (
	"fmt"
	"strings"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/text"
)

// Evidence goes with every list of pairs.
const Evidence = "This is evidence, not proof of collusion: strategies can suit each other by accident. Watch a pair's matches, and read its code, before you act."

// CompanyVerdict says in a sentence or two what the test of pairs found, and how much it could test.
func CompanyVerdict(f *company.Findings) string {
	switch {
	case f.AlwaysTogether:
		return "Every bot sits in every match, so there is nothing to compare."
	case f.Judged == 0:
		return "No two bots met often enough to be tested. That takes more matches for each bot."
	}
	found := "none"
	if f.Found > 0 {
		found = text.Count(f.Found)
	}
	verdict := fmt.Sprintf("Pairs that gain from each other beyond chance, allowing for their number: %s of %s, in %s.",
		found, text.Count(f.Possible), text.Plural(f.Matches, "match", "matches"))
	if untested := f.Possible - f.Judged; untested > 0 {
		verdict += fmt.Sprintf(" %s met too seldom to be tested.", text.Plural(untested, "pair", "pairs"))
	}
	return verdict
}

// Decimals returns how many decimals show a value to so many digits.
func Decimals(value float64, digits int) int {
	const most = 8
	decimals := digits - 1
	for ; value >= 10 && decimals > 0; value /= 10 {
		decimals--
	}
	for ; value > 0 && value < 1 && decimals < most; value *= 10 {
		decimals++
	}
	return decimals
}

// Signed writes a change with its sign, unless it rounds to 0.
func Signed(change float64, decimals int) string {
	digits := text.Number(change, decimals)
	if change > 0 && strings.ContainsAny(digits, "123456789") {
		return "+" + digits
	}
	return digits
}
