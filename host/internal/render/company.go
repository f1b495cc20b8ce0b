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
	const advice = "More matches for each bot would test"
	switch {
	case f.Matches == 0:
		return "There is nothing to compare: that needs matches with a result, and more bots than a match has seats."
	case f.Judged == 0:
		return "No two bots met often enough to be tested. " + advice + " them."
	}
	among := fmt.Sprintf("allowing for %s. That is from %s.", text.Plural(f.Possible, "pair", "pairs"), text.Plural(f.Matches, "match", "matches"))
	verdict := "No two bots gain from each other beyond chance, " + among
	if f.Found > 0 {
		verdict = fmt.Sprintf("In %s both bots gain from each other beyond chance, %s", text.Plural(f.Found, "pair", "pairs"), strings.Replace(among, "for ", "for all ", 1))
	}
	if untested := f.Possible - f.Judged; untested > 0 {
		verdict += fmt.Sprintf(" %s met too seldom. %s more.", text.Plural(untested, "pair", "pairs"), advice)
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
