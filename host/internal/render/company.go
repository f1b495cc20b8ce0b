package render

import (
	"fmt"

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
