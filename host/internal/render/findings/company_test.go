package findings

import (
	"testing"

	"ludus/host/internal/analysis/company"
)

func TestCompanyText(t *testing.T) {
	f := &company.Findings{
		Matches: 1200, Possible: 3, Judged: 2, Found: 1, Complete: true,
		Pairs: []company.Pair{{Matches: 400, Bots: [2]company.Side{{Bot: "ann", Gain: 2.5, Margin: 0.25}, {Bot: "bob", Gain: 1.5, Margin: 0.5}}}},
		Bots: []company.Bot{
			{Bot: "ann", Effects: []company.Effect{{With: "bob", Change: 3, Clear: true}, {With: "cy", Change: -3, Clear: true}}},
			{Bot: "bob", Effects: []company.Effect{{With: "ann", Change: 1.5, Clear: true}}},
			{Bot: "cy", Effects: []company.Effect{{With: "ann", Change: 0.01}}},
		},
	}
	const want = `Who helps whom
Pairs that gain from each other beyond chance, allowing for their number: 1 of 3, in 1,200 matches.
1 pair met too seldom to be tested.

Bot   Gain  ± 95%  Bot   Gain  ± 95%  Matches
ann  +2.50   0.25  bob  +1.50   0.50      400
This is evidence, not proof of collusion: strategies can suit each other by accident.
Watch a pair's matches, and read its code, before you act.

How far each row's bot scores above or below its usual in each column's company (* beyond chance):
   Bot     1      2      3
1  ann         +3.0*  -3.0*
2  bob  +1.5*
3  cy    0.0
`
	if got := companyText(f, false); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
